"""The paper's three claims, each with its verdict, the reason and a picture of the evidence."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import Estimate, signed
from mentalbm.analysis.summary import INTERVALS, STRONG_ABOVE, Summary, summary_tables
from mentalbm.analysis.verdicts import (
    CANT_TELL,
    GREY_HANDICAP,
    HELD,
    NOT_HELD,
    PARTLY,
    Verdict,
    caveats,
)
from mentalbm.charts import (
    Axis,
    Figure,
    Group,
    Plot,
    Rule,
    Series,
    Statement,
    Table,
    legend_entry,
    row,
)
from mentalbm.model.codes import BUILT_IN_CODES

from ..naming import listed, sentences
from ..size_effect import ONLY_PART
from .frame import CompareOptions, code_axis, colour_of, label_of, study_figure, title_of
from .learning import reading_plot

_TONES = {HELD: "good", PARTLY: "warning", NOT_HELD: "bad"}
_TALLIED = {
    HELD: "held",
    PARTLY: "partly held",
    NOT_HELD: "did not hold",
    CANT_TELL: "cannot be judged",
}
_UNANIMOUS = {
    HELD: "All three of the paper's claims held",
    PARTLY: "All three of the paper's claims held only in part",
    NOT_HELD: "None of the paper's three claims held",
    CANT_TELL: "The paper's three claims cannot be judged from this study",
}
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


def _statement(number: int, verdict: Verdict) -> Statement:
    tone = _TONES.get(verdict.result, "muted")
    title, judgement = f"{number}. {verdict.claim}", verdict.result.capitalize()
    return Statement(title, judgement, tone, verdict.reason)


def _correlations(
    c: Comparison, codes: Sequence[str], title: str, r_of: Callable[[Summary], Estimate]
) -> Plot:
    series = []
    for place, code in enumerate(codes):
        summary = c.summaries.get(code)
        r = r_of(summary) if summary else Estimate(np.nan)
        x, y, low, high = np.array([[r.value], [place], [r.low], [r.high]])
        dot = Series(
            label_of(c, code) if summary else "", x, y, colour_of(c, code), "none",
            "hollow" if summary and summary.partial else "large",
            low=low, high=high, interval="across", tags=[signed(r.value)],
        )  # fmt: skip
        series.append(dot)
    x_axis = Axis("correlation", (-1, 1))
    return Plot(title, x_axis, code_axis(c, codes), series, [Rule("x", 0)])


def _table(c: Comparison) -> Table:
    learning, times = summary_tables(list(c.summaries.values()))
    header, *rows = (left + right[1:] for left, right in zip(learning, times, strict=True))
    for cells, (code, summary) in zip(rows, c.summaries.items(), strict=True):
        cells[0] = f"{title_of(c, code)} [{ONLY_PART}]" if summary.partial else title_of(c, code)
    headings = [_PLAIN_HEADINGS.get(str(heading), heading) for heading in header]
    return Table("", [headings, *rows], [colour_of(c, code) for code in c.summaries])


def _finding(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.result for verdict in verdicts)
    if len(counts) == 1:
        return _UNANIMOUS[verdicts[0].result]
    tallies = [f"{count} {_TALLIED[result]}" for result, count in counts.most_common()]
    return f"Of the paper's three claims, {listed(tallies)}"


def verdict_figure(c: Comparison, options: CompareOptions) -> Figure:
    """With Details open, the table of numbers takes the place of the pictures."""
    codes = [code for code in c.study.plan.names if code in BUILT_IN_CODES]
    size = _correlations(c, codes, "Slows with size", lambda summary: summary.size_r)
    pictures = (
        reading_plot(c, codes),
        replace(size, rules=[*size.rules, Rule("x", STRONG_ABOVE, "strong")]),
        _correlations(c, codes, "Is like people", lambda summary: summary.people_r),
    )
    statements = [_statement(number, verdict) for number, verdict in enumerate(c.verdicts, 1)]
    # Three columns with the words above the pictures; where that is too narrow, three rows.
    claims = [
        # The rule's word stands above its plot, clear of the numbers, and the others keep in line.
        Group("row", [statement, replace(picture, headroom=True)], (1, 1.35), row_from=2)
        for statement, picture in zip(statements, pictures, strict=True)
    ]
    content = row(*statements) if options.details else Group("row", claims, row_from=1.55)
    found = [f"{verdict.claim}: {verdict.result}" for verdict in c.verdicts]
    partial = any(c.summaries[code].partial for code in codes if code in c.summaries)
    key = [_PARTIAL_KEY] if partial and not options.details else []
    figure = study_figure(c, "verdicts", _finding(c.verdicts), found, content, True, key)
    said = caveats(c.study.plan)
    caveat = sentences(figure.caveat, _GREY if GREY_HANDICAP in said else "")
    reasons = [verdict.evidence for verdict in c.verdicts]
    details = sentences(*said[1:], *reasons, INTERVALS, "Rounds are medians.")
    return replace(figure, caveat=caveat, details=details, detail_panels=_table(c))
