"""The paper's three claims, each with its verdict, the reason and a picture of the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import Estimate, signed
from mentalbm.analysis.summary import STRONG_ABOVE, Summary
from mentalbm.analysis.verdicts import HELD, NOT_HELD, PARTLY, Verdict, caveats
from mentalbm.charts import (
    Axis,
    Figure,
    Group,
    Plot,
    Rule,
    Series,
    Statement,
    legend_entry,
    row,
    with_panels,
)
from mentalbm.model.codes import BUILT_IN_CODES

from ..size_effect import ONLY_PART
from .frame import Options, code_axis, colour_of, intervals_are_over, label_of, study_figure
from .learning import learnability_plots

_TONES = {HELD: "good", PARTLY: "warning", NOT_HELD: "bad"}
_PARTIAL_KEY = legend_entry(f"{ONLY_PART} of the table", line="none", marker="hollow")


def _statement(number: int, verdict: Verdict) -> Statement:
    tone = _TONES.get(verdict.result, "muted")
    return Statement(
        f"{number}. {verdict.claim}", verdict.result.capitalize(), tone, verdict.reason
    )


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
    x_axis = Axis(f"r, 95% interval over {intervals_are_over(c)}", (-1, 1))
    return Plot(title, x_axis, code_axis(c, codes), series, [Rule("x", 0)])


def verdict_figure(c: Comparison, options: Options) -> Figure:
    codes = [code for code in c.study.plan.names if code in BUILT_IN_CODES]
    size = _correlations(c, codes, "Slows with size", lambda each: each.size_r)
    pictures: tuple[Group | Plot, ...] = (
        row(*learnability_plots(c, codes), weights=(1.35, 1)),
        replace(size, rules=[*size.rules, Rule("x", STRONG_ABOVE, "strong")]),
        _correlations(c, codes, "Is like people", lambda each: each.people_r),
    )
    # Three columns with the words above the pictures; where that is too narrow, three rows.
    claims = [
        Group("row", [_statement(number, verdict), picture], (1, 1.35), row_from=2)
        for number, (verdict, picture) in enumerate(zip(c.verdicts, pictures, strict=True), 1)
    ]
    findings = [f"{each.claim}: {each.result}" for each in c.verdicts]
    key = [_PARTIAL_KEY] * any(s.partial for name, s in c.summaries.items() if name in codes)
    title = "Did the paper's claims hold?"
    content = Group("row", claims, (1.35, 1, 1), row_from=1.55)
    warning = " ".join(caveats(c.study.plan))
    figure = study_figure(c, "verdicts", title, findings, content, True, key, warning)
    # The rule's word stands above its plot, clear of the numbers, and the others keep in line.
    return with_panels(figure, lambda p: replace(p, headroom=True) if isinstance(p, Plot) else p)
