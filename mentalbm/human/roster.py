"""Everyone who is behind a table of means: their own figures, and whether they count."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.human.false_trials import NO_FALSE_TRIALS, FalseTrials

GUESSING_BELOW = 0.75  # as for the built-in table of the course; chance is 0.5
FEWEST_JUDGED = 8
HASTY_MS, HASTY_SHARE = 300, 0.2
UNFINISHED_BELOW = 0.8
MOST_GROUPS = 5  # each has a colour of its own
LONGEST_GROUP = 40  # characters
# Each flag with its rule. A flag leaves nobody out; the instructor decides.
FLAGS = {
    "guessing": f"under {GUESSING_BELOW:.0%} right, in {FEWEST_JUDGED} trials or more",
    "too fast": f"over {HASTY_SHARE:.0%} of the answers took under {HASTY_MS} ms",
    "unfinished": "stopped before the end of the timed test; in other data, has under "
    f"{UNFINISHED_BELOW:.0%} of the usual number of trials",
    "retake": "an earlier or more complete run has the same name",
}
_JOINERS = "\u200c\u200d"  # Persian and Indic names are misspelt without them


def one_line(name: str) -> str:
    """With single spaces, and without control characters."""
    kept = (c if c.isprintable() or c in _JOINERS else " " for c in name)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


@dataclass(frozen=True, eq=False)
class Roster:
    operands: Array  # (problems, 2)
    times: Array  # (people, problems) mean RTs, with NaN for gaps
    tallies: Array  # (people, 3, problems): trials kept, trials judged, and errors among those
    # (people,) over all answers but practice, before any cleaning. NaN where unknown.
    trials: Array
    accuracy: Array
    median_ms: Array
    flags: Array  # (people, FLAGS), true where the rule applies
    counted: Array  # (people,) true for those who make up the table
    names: tuple[str, ...]  # empty text where unknown, like the next two
    groups: tuple[str, ...]
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # that could group them
    save_names: bool = False
    false_trials: FalseTrials = NO_FALSE_TRIALS

    def __len__(self) -> int:
        return len(self.times)

    @property
    def flagged(self) -> Array:
        return self.flags.sum(axis=1) > 0

    @property
    def in_table(self) -> Array:
        """(people,): true for those who count and have a time."""
        return self.counted & ~np.isnan(self.times).all(axis=1)

    def name_of(self, person: int, hidden: bool = False) -> str:
        return ("" if hidden else self.names[person]) or f"Person {person + 1}"

    def flags_of(self, person: int) -> list[str]:
        return [flag for flag, raised in zip(FLAGS, self.flags[person], strict=True) if raised]

    def counting(self, people: Sequence[int] | Array, counts: bool) -> "Roster":
        """With these people, given by their numbers or a mask, ticked or unticked."""
        counted = self.counted.copy()
        counted[people] = counts
        return replace(self, counted=frozen(counted))

    def grouped_by(self, column: str) -> "Roster":
        return replace(self, groups=self.columns[column])

    def with_group(self, people: Iterable[int], group: str) -> "Roster":
        """With these people in that group, or in none if its name is empty."""
        moved, group = set(people), " ".join(group.split())
        if len(group) > LONGEST_GROUP:
            raise InputError(f"A group's name can have at most {LONGEST_GROUP} characters.")
        groups = tuple(group if person in moved else old for person, old in enumerate(self.groups))
        if len(set(groups) - {""}) > MOST_GROUPS:
            raise InputError(f"There can be at most {MOST_GROUPS} groups.")
        return replace(self, groups=groups)

    def can_group_by(self) -> list[str]:
        """The columns that sort people into a few groups."""
        counts = {name: len(set(values) - {""}) for name, values in self.columns.items()}
        return [name for name, count in counts.items() if 1 < count <= MOST_GROUPS]

    def columns_to_save(self) -> dict[str, tuple[str, ...]]:
        """Any column may hold names, so without leave to save those only the groups' is saved."""
        return {
            name: values
            for name, values in self.columns.items()
            if self.save_names or (values == self.groups and any(values))
        }


def with_retakes(roster: Roster) -> Roster:
    """Of the runs under one name, all are flagged but the first that was finished."""
    flags, seen = roster.flags.copy(), set()
    unfinished, retake = (flags[:, list(FLAGS).index(flag)] for flag in ("unfinished", "retake"))
    for person in np.argsort(unfinished, kind="stable"):
        if name := roster.names[person].casefold():
            retake[person] = name in seen
            seen.add(name)
    return replace(roster, flags=frozen(flags))


def from_times(operands: Array, times: Array, tallies: Array) -> Roster:
    """People of whom nothing is known but their times."""
    count = len(times)
    unknown = frozen(np.full(count, np.nan))
    return Roster(
        frozen(operands, np.int64), frozen(times), frozen(tallies), unknown, unknown, unknown,
        flags=frozen(np.zeros((count, len(FLAGS)), bool)),
        counted=frozen(np.ones(count, bool)),
        names=("",) * count,
        groups=("",) * count,
    )  # fmt: skip
