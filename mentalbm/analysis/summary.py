"""One code of a study in numbers, as Compare shows them and `mentalbm study` prints them."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from mentalbm.analysis.curves import Match, Times, match_people
from mentalbm.analysis.statistics import Cell, Estimate, Quantity, percent, signed
from mentalbm.analysis.study import CodeGroup
from mentalbm.human.table import HumanTable
from mentalbm.model.codes import Code
from mentalbm.model.drawn import likely_handicap

PARTIAL_BELOW = 0.9  # accuracy; under it, RT statistics rest on a biased part of the table
PARTIAL = "partial table"
STRONG, WEAK, UNCLEAR, REVERSED = "strong", "weak", "not clear", "reversed"
STRONG_ABOVE, WEAK_ABOVE = 0.5, 0.2
INTERVALS = (
    "Brackets are 95% intervals: a slope's is over networks, and an r's is over facts, stretched "
    "where the networks are few and noisy."
)


def effect_word(r: Estimate) -> str:
    """The grade that the whole interval of a correlation earns."""
    if r.low > WEAK_ABOVE:
        return STRONG if r.low > STRONG_ABOVE else WEAK
    return REVERSED if r.high < -WEAK_ABOVE else UNCLEAR


@dataclass(frozen=True)
class Summary:
    code: str
    networks: int
    accuracy: float
    mastered: int
    median_epochs: float  # of the networks that mastered; NaN if none did
    right_after_reading: float  # the accuracy before any tutoring
    tutored: int  # how many networks were
    tutored_epochs: float  # the median of all the networks
    size_r: Estimate
    slope: Estimate  # steps for each unit of the sum
    tie_effect: Estimate  # steps
    people_r: Estimate
    people_n: int  # the problems that people_r rests on
    group: CodeGroup = field(repr=False, compare=False)
    times: Times = field(repr=False, compare=False)  # those that size_r and the slope rest on
    match: Match | None = field(repr=False, compare=False)

    # Documented names from when an r had a second interval.
    size_r_over_facts = property(lambda self: self.size_r)
    people_r_over_facts = property(lambda self: self.people_r)

    @property
    def number_code(self) -> Code:
        return self.group.outcomes[0].network.number_code

    @property
    def partial(self) -> bool:
        return self.accuracy < PARTIAL_BELOW

    @property
    def size_word(self) -> str:
        return effect_word(self.size_r)

    @property
    def size_effect(self) -> str:
        """As the API grades it, where an effect that is neither strong nor weak is absent."""
        return self.size_word if self.size_word in (STRONG, WEAK) else "absent"

    @property
    def slows(self) -> bool:
        """Does it know the table, and take longer for larger problems?"""
        return not self.partial and self.size_effect != "absent"

    @property
    def why_failed(self) -> str:
        """For a drawn code that does not: the likely reason, if its patterns show one."""
        failed = self.number_code.matrix and not self.slows
        cause = likely_handicap(self.number_code) if failed else ""
        return f"“{self.code}”: {cause}" if cause else ""

    def cells(self) -> dict[str, Cell]:
        """Its row of a study's table, by heading."""
        tutoring: dict[str, Cell] = {
            "right after reading": _share(self.right_after_reading),
            "epochs of tutoring": _count(self.tutored_epochs),
        }
        return (tutoring if self.group.networks[0].settings.longest_tutoring else {}) | {
            "right": _share(self.accuracy),
            "mastered": Quantity(f"{self.mastered} of {self.networks}", self.mastered),
            "epochs": _count(self.median_epochs),
            "size r": Quantity.of(self.size_r),
            "slope": Quantity.of(self.slope),
            "tie effect": Quantity(signed(self.tie_effect.value), self.tie_effect.value),
            "r with people": Quantity.of(self.people_r),
            "n": _count(self.people_n),
        }


def _share(share: float) -> Quantity:
    return Quantity(percent(share), share)


def _count(value: float) -> Quantity:
    return Quantity("n/a" if math.isnan(value) else f"{value:.0f}", value)


@lru_cache(maxsize=16)  # a running study changes one code at a time, and a tab changes none
def summarise(group: CodeGroup, people: HumanTable | None, leave_out_ties: bool = False) -> Summary:
    """A table of another operation than the group's is not compared with it."""
    times = group.times.without_ties(leave_out_ties)
    epochs = group.mastery_epochs[~np.isnan(group.mastery_epochs)]
    match = None
    if people is not None and people.operation == group.task.operation:
        match = match_people(group.times, people, leave_out_ties)
    return Summary(
        code=group.code,
        networks=len(group.outcomes),
        accuracy=group.accuracy,
        mastered=len(epochs),
        median_epochs=float(np.median(epochs)) if len(epochs) else math.nan,
        right_after_reading=float(group.right_after_reading.mean()),
        tutored=int(np.count_nonzero(group.tutored_epochs)),
        tutored_epochs=float(np.median(group.tutored_epochs)),
        size_r=times.size_r(),
        slope=times.slope(),
        tie_effect=group.times.tie_effect(),
        people_r=match.r() if match else Estimate(math.nan),
        people_n=match.n if match else 0,
        group=group,
        times=times,
        match=match,
    )


def people_and_task(table: HumanTable) -> str:
    """Such as "33 people verified answers", with no full stop."""
    who = {None: "People", 1: "One person"}.get(table.people, f"{table.people} people")
    orders = ", both operand orders pooled" if table.pooled else ""
    return f"{who} {table.task}{orders}"


def describe_people(table: HumanTable) -> str:
    return f"{people_and_task(table)}; the networks produce answers."
