"""A condition is one code or model under one variation of the settings, with what came of it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mentalbm.analysis.curves import Times, match_people, size_curve
from mentalbm.analysis.statistics import Cell, Estimate, percent
from mentalbm.analysis.study import CodeGroup
from mentalbm.analysis.summary import PARTIAL, PARTIAL_BELOW, STRONG, WEAK, effect_word
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.arrays import Array
from mentalbm.charts import Series
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable
from mentalbm.lab import plots
from mentalbm.lab.intervals import percent_of

CANNOT_TELL = "can't tell"
TOO_FEW = f"Can't tell: that needs {FEWEST_NETWORKS} networks or more that learn the table"
_UNKNOWN = Estimate(math.nan)


@dataclass(frozen=True, eq=False)
class Row:
    """One line of a table, and one bar or curve of a plot."""

    heading: str  # what the labels name, such as "Code"
    label: str
    colour: str
    warning: str = ""  # stands beside the label, where it is not missed

    @property
    def partial(self) -> bool:
        return self.warning == PARTIAL

    def line(self, values: Sequence[Estimate], places: Iterable[float] | None = None) -> Series:
        return plots.series(self.label, values, self.colour, places, [self.partial] * len(values))

    def curve(self, times: Times) -> Series:
        """Reaction time by the sum of the operands."""
        found = size_curve(times)
        return self.line([*map(Estimate, found.means, found.low, found.high)], found.sizes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Condition(Row):
    group: CodeGroup  # with no networks if training diverged
    right: Estimate = _UNKNOWN  # percent
    size_r: Estimate = _UNKNOWN
    variant: Cell = ""  # what sets it apart from others of the same label

    @staticmethod
    def of(
        heading: str, label: str, colour: str, group: CodeGroup, among: Array | bool = True
    ) -> "Condition":
        """`among` marks the facts that count as its table."""
        if not group.outcomes:
            return Condition(heading, label, colour, "diverged", group=group)
        right, size_r = percent_of(group.correct, among), group.times.size_r()
        warning = PARTIAL if right.value < 100 * PARTIAL_BELOW else ""
        return Condition(heading, label, colour, warning, group=group, right=right, size_r=size_r)

    @property
    def networks(self) -> int:
        return len(self.group.outcomes)

    @property
    def grade(self) -> str:
        """The size effect in a word."""
        unknown = self.networks < FEWEST_NETWORKS or math.isnan(self.size_r.low)
        return CANNOT_TELL if unknown else effect_word(self.size_r)

    @property
    def fair(self) -> bool:
        """Whether anything can be concluded from its times."""
        return not self.partial and self.grade != CANNOT_TELL

    @property
    def slows(self) -> bool:
        return self.fair and self.grade in (STRONG, WEAK)

    @property
    def people(self) -> HumanTable:
        """The default ones for its operation."""
        return builtin_tables(self.group.task.operation)[0]

    def people_r(self, people: HumanTable | None = None) -> Estimate:
        return match_people(self.group.times, people or self.people).r()


def percent_text(estimate: Estimate) -> str:
    return percent(estimate.value / 100)


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"; empty if there are none."""
    *most, last = [*items] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def tutoring_caveat(rows: Iterable[Condition]) -> str:
    """Tutoring is a confound, so it is never left unsaid."""
    labels = dict.fromkeys(row.label for row in rows if row.group.tutored_epochs.any())
    return f"After reading the table, a tutor had to help {listing(labels)}." if labels else ""
