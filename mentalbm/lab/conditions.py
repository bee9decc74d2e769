"""A condition is one code or model under one variation of the settings, with what came of it.

Most experiments set a few side by side: as the rows of a table, and as the rows of plots.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.statistics import Cell, Estimate, Quantity, percent, signed
from mentalbm.analysis.study import CodeGroup
from mentalbm.analysis.summary import (
    PARTIAL,
    PARTIAL_BELOW,
    STRONG,
    STRONG_ABOVE,
    WEAK,
    WEAK_ABOVE,
    describe_people,
    effect_word,
)
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.charts import Axis, Plot, Rule, Series, series_colour
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable
from mentalbm.lab import plots
from mentalbm.lab.intervals import percent_of
from mentalbm.lab.result import Citation

CANNOT_TELL = "can't tell"
TOO_FEW = f"Can't tell: that needs {FEWEST_NETWORKS} networks or more that learn the table."
INTERVALS = "Brackets, bands and whiskers are 95% intervals."
GRADES = (
    f"Slowing with size, the size effect, is strong if the interval of r lies above {STRONG_ABOVE}"
    f", weak if above {WEAK_ABOVE}, reversed if below -{WEAK_ABOVE}, and else not clear. Fewer "
    f"than {FEWEST_NETWORKS} networks get no grade. Rounds of practice (epochs) are the median of "
    f"the networks that learnt it all. {INTERVALS}"
)
PARTIAL_NOTE = (
    f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right; hollow marks) was never fully learnt, so its "
    "other figures are no fair test."
)
NO_TUTOR_CAVEAT = "No tutor helped: this is what reading the table does."
OWN_CONSTANTS = "These are our rebuilds, with constants that your settings do not change."


@dataclass(frozen=True, eq=False)
class Condition:
    label: str
    group: CodeGroup  # with no networks if training diverged
    right: Estimate  # percent
    size_r: Estimate
    colour: str
    variant: Cell = ""  # what sets it apart from others of the same label

    @staticmethod
    def of(label: str, group: CodeGroup, colour: str = "", variant: Cell = "") -> "Condition":
        right = size_r = Estimate(math.nan)
        if group.outcomes:
            right, size_r = percent_of(group.correct), group.times.size_r()
        return Condition(label, group, right, size_r, colour or series_colour(0), variant)

    @property
    def networks(self) -> int:
        return len(self.group.outcomes)

    @property
    def partial(self) -> bool:
        return self.right.value < 100 * PARTIAL_BELOW

    @property
    def grade(self) -> str:
        """The size effect in a word, as `GRADES` explains."""
        unknown = self.networks < FEWEST_NETWORKS or math.isnan(self.size_r.low)
        return CANNOT_TELL if unknown else effect_word(self.size_r)

    @property
    def fair(self) -> bool:
        """Whether anything can be concluded from its times."""
        return not self.partial and self.grade != CANNOT_TELL

    @property
    def slows(self) -> bool:
        return self.grade in (STRONG, WEAK)

    @property
    def r_text(self) -> str:
        """For a sentence: "+0.42", or "+0.42 (partial table)"."""
        return signed(self.size_r.value) + (f" ({PARTIAL})" if self.partial else "")

    def people_r(self, people: HumanTable | None = None) -> Estimate:
        return match_people(self.group.times, people or default_people(self)).r()


def percent_text(estimate: Estimate) -> str:
    return percent(estimate.value / 100)


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def median_cell(counts: Iterable[float]) -> Quantity:
    known = [count for count in counts if not math.isnan(count)]
    median = float(np.median(known)) if known else math.nan
    return Quantity(f"{median:.0f}" if known else "n/a", median)


def _mastered(row: Condition) -> str:
    return f"{np.isfinite(row.group.mastery_epochs).sum()} of {row.networks}"


Measure = Callable[[Condition], Estimate]
Columns = Mapping[str, Callable[[Condition], Cell]]
LEARNING: dict[str, Callable[[Condition], Cell]] = {
    "right": lambda row: plots.cell(row.right.value),
    "learnt it all": _mastered,
    "rounds to learn": lambda row: median_cell(row.group.mastery_epochs),
}
COLUMNS: Columns = {
    **LEARNING,
    "slows with size (r)": lambda row: plots.cell(row.size_r, plots.SIZE_R),
    "effect": lambda row: row.grade,
}


def table(heading: str, rows: Iterable[Condition], columns: Columns) -> list[list[Cell]]:
    """A warning stands beside the name, where it is not missed."""

    def name(row: Condition) -> str:
        warning = "diverged" if not row.networks else PARTIAL if row.partial else ""
        return f"{row.label} [{warning}]" if warning else row.label

    body = ([name(row), *(cell(row) for cell in columns.values())] for row in rows)
    return [[heading, *columns], *body]


def series(
    label: str,
    rows: Sequence[Condition],
    measure: Measure,
    colour: str,
    places: Iterable[float] | None = None,
) -> Series:
    """A point for each condition."""
    return plots.series(label, [*map(measure, rows)], colour, places, [row.partial for row in rows])


def compare(
    title: str,
    rows: Sequence[Condition],
    axis: Axis,
    measure: Measure,
    heading: str = "Code",
    rules: Sequence[Rule] = (),
) -> Plot:
    """A dot or a bar for each condition."""
    marks = [series(row.label, [row], measure, row.colour, [at]) for at, row in enumerate(rows)]
    names = plots.categories(heading, (row.label for row in rows))
    return plots.row_plot(title, names, axis, marks, rules)


def tutoring_caveat(rows: Iterable[Condition]) -> str:
    """Tutoring is a confound, so it is never left unsaid."""
    labels = dict.fromkeys(row.label for row in rows if row.group.tutored_epochs.any())
    return f"After reading the table, a tutor had to help {listing(labels)}." if labels else ""


def default_people(row: Condition) -> HumanTable:
    return builtin_tables(row.group.task.operation)[0]


def source(people: HumanTable) -> Citation:
    """Who they are, and how well the plain sum fits them: the figure for a model to beat."""
    size_r = Times.of_people(people).size_r().value
    return Citation(
        people.credit,
        f"{people.title}, {people.operation}: {describe_people(people)} The sum of the operands "
        f"alone fits them at r = {signed(size_r)}. {people.credit}.",
    )


def best_fit(rows: Sequence[Condition]) -> str:
    """For a sentence: which fits people best, of those that learnt the table."""
    fits = [(row.people_r().value, row.label) for row in rows if not row.partial]
    if not (fits := [fit for fit in fits if not math.isnan(fit[0])]):
        return "none learnt enough of the table for a fair comparison with people"
    r, label = max(fits)
    sum_r = Times.of_people(default_people(rows[0])).size_r().value
    return f"{label} fits people best (r = {signed(r)}; the sum alone gives {signed(sum_r)})"
