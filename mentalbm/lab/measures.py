"""What is measured of each condition. A measure gives a column of the table, a note and a plot."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import Cell, Estimate, Quantity, signed
from mentalbm.analysis.summary import (
    PARTIAL,
    PARTIAL_BELOW,
    REVERSED,
    STRONG_ABOVE,
    UNCLEAR,
    WEAK_ABOVE,
    effect_word,
)
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.charts import Axis, Plot, Rule, Series
from mentalbm.human.table import HumanTable
from mentalbm.lab import plots
from mentalbm.lab.conditions import CANNOT_TELL, Condition, Row
from mentalbm.lab.result import Chart, Citation, Findings

_PARTIAL_NOTE = (
    f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right; hollow marks) was never fully learnt, so its "
    "other figures are no fair test."
)


@dataclass(frozen=True)
class TableColumn:
    heading: str
    cell: Callable[[Any], Cell]
    note: str = ""  # how to read it


@dataclass(frozen=True)
class Measure:
    heading: str
    of: Callable[[Any], Estimate]
    axis: Axis = plots.RIGHT
    brief: bool = False  # its column leaves out the interval
    note: str = ""
    words: Sequence[str] = ()  # beside the bar of an r that is above 0, below it, or not clearly so

    def cell(self, row: Row) -> Cell:
        found = self.of(row)
        return plots.cell(Estimate(found.value) if self.brief else found, self.axis)

    def series(self, name: Row, rows: Sequence[Row], at: Iterable[float] | None = None) -> Series:
        """A point for each of the rows, with the label and the colour of `name`."""
        partial = [row.partial for row in rows]
        return plots.series(name.label, [*map(self.of, rows)], name.colour, at, partial)

    def plot(self, title: str, rows: Sequence[Row], rules: Sequence[Rule] = ()) -> Plot:
        """A bar for each row."""
        bars = [
            replace(row.line([self.of(row)], [place]), tags=self._tags(row))
            for place, row in enumerate(rows)
        ]
        names = plots.categories(rows[0].heading, (row.label for row in rows))
        return plots.row_plot(title, names, self.axis, bars, rules)

    def _tags(self, row: Any) -> list[str]:
        """With none, the bar gets its number."""
        if not self.words:
            return []
        if not row.fair:
            return ["does not learn it" if row.partial else CANNOT_TELL]
        above, below, unclear = self.words
        return [{UNCLEAR: unclear, REVERSED: below}.get(effect_word(self.of(row)), above)]


def _median(counts: Iterable[float]) -> Quantity:
    known = [count for count in counts if not math.isnan(count)]
    median = float(np.median(known)) if known else math.nan
    return Quantity(f"{median:.0f}" if known else "n/a", median)


def _mastered(row: Condition) -> str:
    return f"{np.isfinite(row.group.mastery_epochs).sum()} of {row.networks}"


def _after_reading(row: Condition) -> Estimate:
    return Estimate(100 * row.group.right_after_reading.mean() if row.networks else math.nan)


def fit_to(heading: str, people: HumanTable | None = None) -> Measure:
    words = "alike", "unlike", "unclear"
    return Measure(heading, lambda row: row.people_r(people), plots.PEOPLE_R, words=words)


RIGHT = Measure("right", lambda row: row.right, brief=True)
_SLOWING = "slows down", "speeds up", "no clear slowing"
SIZE_R = Measure("slows with size (r)", lambda row: row.size_r, plots.SIZE_R, words=_SLOWING)
LEARNING: tuple[TableColumn | Measure, ...] = (
    RIGHT,
    TableColumn("learnt it all", _mastered),
    TableColumn(
        "rounds to learn",
        lambda row: _median(row.group.mastery_epochs),
        "Rounds of practice (epochs) are the median of the networks that learnt it all.",
    ),
)
_GRADE = TableColumn(
    "effect",
    lambda row: row.grade,
    f"Slowing with size, the size effect, is strong if the interval of r lies above {STRONG_ABOVE}"
    f", weak if above {WEAK_ABOVE}, reversed if below -{WEAK_ABOVE}, and else not clear. Fewer "
    f"than {FEWEST_NETWORKS} networks get no grade.",
)
TUTORING = (
    Measure("right after reading", _after_reading),
    TableColumn("rounds of tutoring", lambda row: _median(row.group.tutored_epochs)),
)
USUAL = (*LEARNING, SIZE_R, _GRADE)
FIT = fit_to("fit to people (r)")


def _cite(people: HumanTable) -> Citation:
    """With how well the plain sum fits them: the figure for a model to beat."""
    cited, r = Citation.of(people), signed(Times.of_people(people).size_r().value)
    beside = (
        f"The sum of the operands alone fits them at r = {r}. The networks produce answers, and "
        f"count as “alike” if the interval of their r lies above {WEAK_ABOVE}."
    )
    return replace(cited, note=f"{cited.note} {beside}")


def report(
    headline: str,
    rows: Sequence[Row],
    columns: Sequence[TableColumn | Measure],
    *charts: Chart,
    detail: str = "",
    note: str = "",
    caveat: str = "",
    people: Iterable[HumanTable] = (),
) -> Findings:
    """Findings with a table of these rows and columns, and the notes that it needs."""
    table: list[list[Cell]] = [[rows[0].heading.lower(), *(column.heading for column in columns)]]
    for row in rows:
        name = f"{row.label} [{row.warning}]" if row.warning else row.label
        table.append([name, *(column.cell(row) for column in columns)])
    notes = [note, " ".join(column.note for column in columns if column.note)]
    notes.append("Brackets, bands and whiskers are 95% intervals.")
    if any(row.partial for row in rows):
        notes.append(_PARTIAL_NOTE)
    return Findings(f"{headline}.", detail, table, charts, notes, caveat, [*map(_cite, people)])
