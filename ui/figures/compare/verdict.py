"""The paper's three claims, each with its verdict, the reason and a picture of the evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import Estimate, signed
from mentalbm.analysis.summary import INTERVALS, STRONG_ABOVE, Summary
from mentalbm.analysis.verdicts import CANT_TELL, GREY_HANDICAP, HELD, NOT_HELD, PARTLY, caveats
from mentalbm.charts import Axis, Figure, Group, Plot, Rule, Series, Statement, Table, legend_entry

from ..naming import listed, sentences
from ..size_effect import ONLY_PART
from .frame import CompareOptions, colour_of, label_of, plot_by_code, study_figure
from .learning import reading_plot

_TONES = {HELD: "good", PARTLY: "warning", NOT_HELD: "bad", CANT_TELL: "muted"}
_AS_VERBS = {NOT_HELD: "did not hold", CANT_TELL: "cannot be judged here"}
_GREY = "The two number lines start with a handicap, since grey units break numerosity too."
_PARTIAL_KEY = legend_entry(f"{ONLY_PART} of the table", line="none", marker="hollow")
# For the terminal's short headings.
_PLAIN_HEADINGS = {
    "epochs of tutoring": "rounds of tutoring",
    "right": "right in the end",
    "epochs": "rounds to mastery",
    "size r": "slows with size (r)",
    "slope": "steps per unit of sum",
    "tie effect": "ties minus the rest",
    "r with people": "like people (r)",
    "n": "shared facts",
}


def _correlations(title: str, codes: Sequence[Summary], rs: Sequence[Estimate]) -> Plot:
    dots = []
    for place, (code, r) in enumerate(zip(codes, rs, strict=True)):
        x, y, low, high = np.array([[r.value], [place], [r.low], [r.high]])
        dot = Series(
            label_of(code), x, y, colour_of(code), "none", "hollow" if code.partial else "large",
            low=low, high=high, interval="across", tags=[signed(r.value)],
        )  # fmt: skip
        dots.append(dot)
    plot = plot_by_code(title, Axis("correlation", (-1, 1)), codes, dots)
    return replace(plot, rules=[Rule("x", 0)])


def _table(codes: Sequence[Summary]) -> Table:
    headings = [_PLAIN_HEADINGS.get(heading, heading) for heading in codes[0].cells()]
    rows = [[label_of(code), *code.cells().values()] for code in codes]
    return Table("", [["code", *headings], *rows], [colour_of(code) for code in codes])


def _finding(c: Comparison) -> str:
    counts = Counter(_AS_VERBS.get(verdict.result, verdict.result) for verdict in c.verdicts)
    if len(counts) == 1:
        return f"The paper's three claims {'all held' if HELD in counts else next(iter(counts))}"
    tallies = [f"{count} {verb}" for verb, count in counts.most_common()]
    return f"Of the paper's three claims, {listed(tallies)}"


def verdict_figure(c: Comparison, options: CompareOptions) -> Figure:
    """With Details open, the table of numbers takes the whole place, so that it can be read."""
    everyone, said = list(c.summaries.values()), caveats(c.study.plan)
    codes = [code for code in everyone if not code.number_code.matrix]
    size = _correlations("Slows with size", codes, [code.size_r for code in codes])
    pictures = (
        reading_plot(codes, c.study.plan.settings.longest_tutoring > 0),
        replace(size, rules=[*size.rules, Rule("x", STRONG_ABOVE, "strong")]),
        _correlations("Is like people", codes, [code.people_r for code in codes]),
    )
    statements = [
        Statement(f"{number}. {v.claim}", v.result.capitalize(), _TONES[v.result], v.reason)
        for number, v in enumerate(c.verdicts, start=1)
    ]
    # Three columns with the words above the pictures; where that is too narrow, three rows.
    claims = [
        # The rule's word stands above its plot, clear of the numbers, and the others keep in line.
        Group("row", [statement, replace(picture, headroom=True)], (1, 1.35), row_from=2)
        for statement, picture in zip(statements, pictures, strict=True)
    ]
    content = Group("row", claims, row_from=1.55) if codes else Group("row", statements)
    found = [f"{verdict.claim}: {verdict.result}" for verdict in c.verdicts]
    evidence = [verdict.evidence for verdict in c.verdicts]
    details = sentences(*said[1:], *evidence, INTERVALS, "Rounds are medians.")
    figure = study_figure(c, "verdicts", _finding(c), found, content, details, shows_people=True)
    if GREY_HANDICAP in said:
        figure = replace(figure, caveat=sentences(figure.caveat, _GREY))
    if everyone and options.details:
        return replace(figure, content=_table(everyone))
    key = [_PARTIAL_KEY] if any(code.partial for code in codes) else []
    return replace(figure, key=key, detail_panels=_table(everyone) if everyone else None)
