"""What the figures of a study share: their options, names and small print."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mentalbm.analysis.comparison import Comparison, remeasuring_note
from mentalbm.analysis.summary import describe_people
from mentalbm.charts import Axis, Figure, Group, Panel, Plot, Series, code_colour, panels_of

from .. import repeat
from ..naming import code_title, sentences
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


def shown_codes(c: Comparison, options: CompareOptions) -> list[str]:
    return [code for code in c.study.plan.names if code not in options.hidden]


def trained_codes(c: Comparison, options: CompareOptions) -> list[str]:
    return [code for code in shown_codes(c, options) if code in c.study.groups]


def title_of(c: Comparison, code: str) -> str:
    return code_title(c.code(code))


def colour_of(c: Comparison, code: str) -> str:
    return code_colour(c.code(code))


def label_of(c: Comparison, code: str) -> str:
    """The title, and a warning if the code's times cover only part of the table."""
    return code_label(c.code(code), c.summaries[code].partial)


def has_tutor(c: Comparison) -> bool:
    return c.study.plan.settings.longest_tutoring > 0


def code_axis(c: Comparison, codes: Sequence[str], quiet: bool = False) -> Axis:
    """Upright, with a row for each code and the first at the top."""
    names = tuple((place, title_of(c, code)) for place, code in enumerate(codes))
    return Axis("", (len(codes) - 0.65, -0.35), names=names, quiet=quiet, shared=True)


def waiting_plot(c: Comparison, code: str, x: Axis, y: Axis) -> Plot:
    """Empty axes for a code with no finished network."""
    title, colour = title_of(c, code), colour_of(c, code)
    return Plot(title, x, y, note=" ", swatch=colour, empty=NOT_YET)


def study_figure(
    c: Comparison,
    name: str,
    title: str,
    findings: list[str],
    content: Panel | Group,
    shows_people: bool = False,
    key: Sequence[Series] = (),
) -> Figure:
    if not any(panels_of(content)):
        content = Plot(title, Axis(""), Axis(""), empty="No code is shown. Choose some under Show.")
    plan = c.study.plan
    trained = replace(plan, settings=c.trained_under or plan.settings)
    warning = plan.settings.origin.caveat
    counts = sorted({len(group.outcomes) for group in c.study.groups.values()})
    networks = " to ".join(map(str, counts[:1] + counts[1:][-1:]))
    unfinished = "" if c.study.complete else ", unfinished"
    ties = "; ties left out" if c.leave_out_ties else ""
    method = f"{plan.in_words()}; {networks} of each code{unfinished}{ties}." if counts else ""
    return Figure(
        name,
        title,
        f"{title}: {'; '.join(findings) or 'no networks yet'}.",
        content,
        sentences(method, describe_people(c.people) if shows_people else ""),
        f"{c.people.credit}." if shows_people else "",
        key,
        plan.settings.record(),
        sentences(remeasuring_note(trained.settings, plan.settings), warning) if counts else "",
        study=c.name,
        repeat=repeat.of_study(c),
    )
