"""A condition is one code or model under one variation of the settings, with what came of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.analysis.study import Group
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.human.table import HumanTable
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Panel, Series

COLUMNS = ("right", "mastered", "epochs", "size r", "effect")
COLUMN_NOTES = f"{report.INTERVALS} Epochs: median of those that mastered. {report.GRADES}"
TUTOR_COLUMNS = ("right after reading", "epochs of tutoring")
_MISSING = Estimate(math.nan)
_NO_NETWORKS = Group("", ())


@dataclass(frozen=True)
class Condition:
    label: str
    summary: Summary
    right: Estimate  # percent
    group: Group = _NO_NETWORKS

    @staticmethod
    def of(label: str, group: Group | None, people: HumanTable | None = None) -> "Condition":
        """With no group, training diverged."""
        if group is None:
            nothing = Summary(
                "", 0, math.nan, 0, math.nan, _MISSING, _MISSING, _MISSING, _MISSING, 0
            )
            return Condition(label, nothing, _MISSING)
        return Condition(label, summarise(group, people), report.percent_of(group.correct), group)

    @property
    def r(self) -> float:
        return self.summary.size_r.value

    @property
    def grade(self) -> str:
        return report.grade(self.summary)

    @property
    def warning(self) -> str:
        return report.warning(self.summary.partial) if self.summary.networks else "diverged"

    def cells(self) -> list[str]:
        """Under `COLUMNS`."""
        summary = self.summary
        return [
            report.percent_text(self.right),
            f"{summary.mastered} of {summary.networks}" if summary.networks else "n/a",
            report.decimal(summary.median_epochs, 0),
            summary.size_r.text(),
            self.grade,
        ]

    def tutor_cells(self) -> list[str]:
        """Under `TUTOR_COLUMNS`: the mean share right, and the median epochs."""
        if not self.group.outcomes:
            return ["n/a", "n/a"]
        right = percent(self.group.right_after_reading.mean())
        return [right, f"{np.median(self.group.tutored_epochs):.0f}"]


def size_r_series(
    label: str,
    conditions: Sequence[Condition],
    x: Sequence[float] | None = None,
    code: str | None = None,
    muted: bool = False,
) -> Series:
    summaries = [each.summary for each in conditions]
    partial = [each.partial for each in summaries]
    return Series.of(label, [each.size_r for each in summaries], x, code, partial, muted)


def dots(
    title: str, conditions: Sequence[Condition], values: Sequence[Estimate], y: Axis, x_label: str
) -> Panel:
    """A row for each condition, with a dot at its value."""
    x = Axis(x_label, categories=tuple(each.label for each in conditions))
    series = Series.of("Networks", values, partial=[each.summary.partial for each in conditions])
    return Panel("dots", title, x, y, (series,))


def ranked_by_r(conditions: Sequence[Condition]) -> list[Condition]:
    """Those that have a size r, from the lowest to the highest."""
    return sorted((each for each in conditions if not math.isnan(each.r)), key=lambda each: each.r)
