"""A condition is one code under one variation of the settings, with what came of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Study
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Series

COLUMNS = ("right", "mastered", "epochs", "size r", "effect", "note")
DIVERGED = "diverged"
NOTES = (f"{report.INTERVALS} Epochs: median of those that mastered. {report.GRADES}",)
_MISSING = Estimate(math.nan)


@dataclass(frozen=True)
class Condition:
    label: str
    summary: Summary
    right: Estimate  # percent

    @staticmethod
    def of(label: str, study: Study | None, code: str) -> "Condition":
        """With no study, training diverged."""
        if study is None:
            nothing = Summary(
                code, 0, math.nan, 0, math.nan, _MISSING, _MISSING, _MISSING, _MISSING, 0
            )
            return Condition(label, nothing, _MISSING)
        group = study.groups[code]
        return Condition(label, summarise(group, None), report.percent_of(group.correct))

    @property
    def r(self) -> float:
        return self.summary.size_r.value

    @property
    def grade(self) -> str:
        return report.grade(self.summary)

    def cells(self) -> list[str]:
        """Under `COLUMNS`."""
        summary = self.summary
        return [
            report.percent_text(self.right),
            f"{summary.mastered} of {summary.networks}" if summary.networks else "n/a",
            report.decimal(summary.median_epochs, 0),
            summary.size_r.text(),
            self.grade,
            report.flag(summary.partial) if summary.networks else DIVERGED,
        ]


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


def with_r(conditions: Sequence[Condition]) -> list[Condition]:
    """Those that have a size r, from the lowest to the highest."""
    return sorted((each for each in conditions if not math.isnan(each.r)), key=lambda each: each.r)
