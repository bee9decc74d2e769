"""What the figures of a study share: their options, words and small print."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.summary import Summary, describe_people
from mentalbm.charts import Axis, Figure, Group, Panel, Plot, Series, code_colour, panels_of

from .. import repeat
from ..naming import code_word, listed, sentences
from ..size_effect import code_label

PEOPLE = "people"  # in `CompareOptions.hidden`, beside the codes
NOT_YET = "Not trained yet"


@dataclass(frozen=True)
class CompareOptions:
    view: str = "curves"
    predictor: str = "sum"
    leave_out_ties: bool = False
    single_networks: bool = False
    details: bool = False
    hidden: frozenset[str] = frozenset()


def shown_codes(c: Comparison, options: CompareOptions) -> list[Summary]:
    """Those that have a finished network."""
    return [summary for code, summary in c.summaries.items() if code not in options.hidden]


def colour_of(code: Summary) -> str:
    return code_colour(code.number_code)


def label_of(code: Summary) -> str:
    """The title, and a warning if the code's times cover only part of the table."""
    return code_label(code.number_code, code.partial)


def which_codes(verb: str, codes: Sequence[Summary], test: Callable[[Summary], bool]) -> str:
    """The start of a finding, such as "Only numerosity slows" or "No code learns"."""
    names = [code_word(code.number_code) for code in codes if test(code)]
    if len(codes) == 1:
        return f"{codes[0].number_code.title} {f'{verb}s' if names else f'does not {verb}'}"
    if len(names) in (0, len(codes)):
        return f"{'Every' if names else 'No'} code {verb}s"
    return f"Only {listed(names)} {verb}{'s' if len(names) == 1 else ''}"


def plot_by_code(title: str, x: Axis, codes: Sequence[Summary], marks: list[Series]) -> Plot:
    """A row for each code, with the first at the top."""
    names = tuple(enumerate(code.number_code.title for code in codes))
    y = Axis("", (len(codes) - 0.65, -0.35), names=names, shared=True)
    return Plot(title, x, y, marks)


def study_figure(
    c: Comparison,
    name: str,
    title: str,
    findings: Sequence[str],
    content: Panel | Group,
    details: str,
    shows_people: bool = False,
) -> Figure:
    if not any(panels_of(content)):
        why = "No code is shown. Choose some under Show." if c.summaries else NOT_YET
        content = Plot(title, Axis(""), Axis(""), empty=why)
    study, plan, method, caveat = c.study, c.study.plan, "", ""
    if study.outcomes:
        count = f"{plan.networks} of each code"
        if not study.complete:
            count = f"unfinished, with {len(study.outcomes)} of {plan.size}"
        method = f"{plan.in_words()}; {count}{'; ties left out' if c.leave_out_ties else ''}."
        caveat = sentences(study.remeasuring_note, plan.settings.origin.caveat)
    return Figure(
        name,
        title,
        f"{title}: {'; '.join(findings) or 'no networks yet'}.",
        content,
        caption=sentences(method, describe_people(c.people) if shows_people else ""),
        credit=f"{c.people.credit}." if shows_people else "",
        settings=plan.settings.record(),
        caveat=caveat,
        study=c.name,
        repeat=repeat.of_study(c),
        details=details,
    )
