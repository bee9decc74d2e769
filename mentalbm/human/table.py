"""A table of people's mean reaction times, one row a problem."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.human.false_trials import NO_FALSE_TRIALS, FalseTrials
from mentalbm.human.roster import Roster, from_times
from mentalbm.model.operations import OPERATIONS


@dataclass(frozen=True, eq=False)
class HumanTable:
    name: str  # unique among the tables in use
    title: str  # for legends; may be a user's text
    operation: str
    task: str  # what the people did, as it reads after "they": "verified answers"
    pooled: bool  # 7 + 8 and 8 + 7 share one row, with a <= b
    credit: str  # shown wherever the table is plotted
    people: int | None  # None where a file of means does not say
    operands: Array = field(repr=False)  # (problems, 2)
    rt_ms: Array = field(repr=False)  # (problems,), like the next two
    error_rate: Array = field(repr=False)  # NaN where unknown
    n: Array = field(repr=False)  # correct trials kept; 0 where unknown
    # (people, problems) mean RTs with NaN for gaps, where the trials are known
    by_person: Array | None = field(default=None, repr=False)
    tasks: tuple[str, ...] = field(default=(), repr=False)  # where `task` lists several
    added_later: bool = field(default=False, repr=False)  # `credit` says that files were added
    format: str = field(default="", repr=False)  # of imported problems: "digits", "words", ...
    roster: Roster | None = field(default=None, repr=False)  # also those who do not count
    false_trials: FalseTrials = field(default=NO_FALSE_TRIALS, repr=False)  # of those who count

    @property
    def terms(self) -> Array:
        """(problems, 2): what size and ties are measured on. For 15 − 8 that is 7 and 8."""
        return OPERATIONS[self.operation].terms(self.operands)

    @property
    def groups(self) -> list[str]:
        """The names of those that have someone in the table."""
        if not (roster := self.roster):
            return []
        return sorted({roster.groups[person] for person in np.flatnonzero(roster.in_table)} - {""})

    def with_roster(self, roster: Roster) -> "HumanTable":
        """With the means of those who count in it."""
        return replace(self, **means_of(roster))

    def part(self, who: str | int) -> "HumanTable":
        """Of a group or of one person, who goes by their number: a title reaches projectors."""
        roster = self.require_roster()
        if isinstance(who, int):
            among, title = np.arange(len(roster)) == who, roster.name_of(who, hidden=True)
        else:
            among, title = np.array(roster.groups) == who, who
        return replace(self.with_roster(roster.counting(~among, False)), title=title)

    def require_roster(self) -> Roster:
        if self.roster is None:
            raise InputError(f"{self.title} holds only means, so it lists no people.")
        return self.roster


def means_of(roster: Roster) -> dict[str, Any]:
    """The fields of a table that follow from its roster."""
    if not roster.in_table.any():
        raise InputError("At least one person with a time must count.")
    times = roster.times[roster.in_table]
    timed = ~np.isnan(times).all(axis=0)
    kept, judged, errors = roster.tallies.sum(axis=0, where=roster.counted[:, None, None])[:, timed]
    return {
        "roster": roster,
        "people": len(times),
        "operands": frozen(roster.operands[timed]),
        "by_person": frozen(times[:, timed]),
        "rt_ms": frozen(np.nanmean(times[:, timed], axis=0)),
        "error_rate": frozen(errors / np.where(judged, judged, np.nan)),
        "n": frozen(kept.round(), np.int64),
        "false_trials": roster.false_trials.of(roster.counted),
    }


def estimated_roster(table: HumanTable, by_person: Array) -> Roster:
    """For a table saved without one. Each problem's trials and errors are shared out evenly."""
    has, rate = ~np.isnan(by_person), table.error_rate
    people = np.maximum(has.sum(axis=0), 1)
    judged = np.where((table.n > 0) & (rate < 1), table.n / np.maximum(1 - rate, 1e-9), people)
    judged = np.where(np.isnan(rate), 0, judged)
    shares = np.array([table.n, judged, judged * np.nan_to_num(rate)]) / people
    return from_times(table.operands, by_person, has[:, None] * shares)


def several_formats(tables: Sequence[HumanTable]) -> bool:
    return len({table.format for table in tables}) > 1


def table_rows(tables: Sequence[HumanTable]) -> Iterator[tuple[object, ...]]:
    """For a CSV that imports again as means. What is unknown is empty."""
    width = 7 if several_formats(tables) else 6
    yield ("operation", "a", "b", "rt_ms", "error_rate", "n", "format")[:width]
    for table in tables:
        columns = (table.operands, table.rt_ms, table.error_rate, table.n)
        for (a, b), rt_ms, errors, n in zip(*(column.tolist() for column in columns), strict=True):
            yield (table.operation, a, b, rt_ms, errors, n or None, table.format)[:width]
