"""Giving columns their roles: a name proposes, and where several fit, the user is asked."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import limits, own_test
from mentalbm.human.reading.choices import NO_COLUMN, ROLES, Choices, Question, Recognised
from mentalbm.human.reading.columns import Column, Reader, Sheet
from mentalbm.human.reading.left_out import LeftOut
from mentalbm.human.reading.names import column_called, suggests
from mentalbm.human.timed_test.run import RUN_COLUMN
from mentalbm.model.operations import OPERATIONS

FEW_VALUES = 20  # a column with more is a measurement or a counter, and no code


@dataclass(frozen=True, eq=False)
class Problems:
    """Each array is (rows,)."""

    a: Array
    b: Array
    operation: Array
    shown: Array  # the answer proposed for verification, or NaN

    @cached_property
    def results(self) -> Array:
        """NaN where the operation is none of ours."""
        results = [operation.result(self.a, self.b) for operation in OPERATIONS.values()]
        return np.select([self.operation == n for n in range(len(results))], results, np.nan)

    @cached_property
    def numbers(self) -> Array:
        """The same for the rows of one problem, counting from 0."""
        base = limits.LARGEST_OPERAND + 1
        keys = (np.nan_to_num(self.operation) * base + self.a) * base + self.b
        return np.unique(keys, return_inverse=True)[1]


class ColumnSearch:
    """One sheet, while its columns are given their roles in `found`."""

    def __init__(self, sheet: Sheet, choices: Choices, title: str) -> None:
        self.sheet, self.choices = sheet, choices
        self.title = title  # the names of its file and of itself
        self.found = Recognised(own_test=column_called(sheet.header, RUN_COLUMN) is not None)
        self.roles = self.found.columns
        self.left_out: Counter[LeftOut] = Counter()  # the rows that `sheet` has lost
        self.decided: set[str] = set()  # the roles on which the user has spoken
        self.take_wishes()

    def take_wishes(self) -> None:
        wishes = {**(own_test.ROLE_COLUMNS if self.found.own_test else {}), **self.choices.columns}
        if "problem" not in self.choices.columns and wishes.keys() & {"a", "b"}:
            wishes.pop("problem", None)
        for role, wish in wishes.items():
            if name := column_called(self.sheet.header, wish):
                self.roles[role] = name
            if name or wish.casefold() == NO_COLUMN:
                self.decided.add(role)

    def __getitem__(self, name: str) -> Column:
        return self.sheet.columns[name]

    def read(self, role: str, reader: Reader) -> Array:
        """(rows,): NaN throughout if no column has the role."""
        name = self.roles.get(role)
        return self[name].read(reader) if name else np.full(self.sheet.rows, np.nan)

    def people(self) -> Column:
        name = self.roles.get("participant")
        return self[name].labels if name else Column([""], np.zeros(self.sheet.rows, np.uint8))

    def free(self) -> list[str]:
        return [name for name in self.sheet.columns if name not in self.roles.values()]

    def coded(self) -> list[str]:
        """The free columns with few values."""
        return [name for name in self.free() if self[name].distinct <= FEW_VALUES]

    def named(
        self, *kinds: str, unless: tuple[str, ...] = (), holding: Reader | None = None
    ) -> list[str]:
        """The free columns whose names suggest one of these kinds."""
        names = [n for n in self.free() if suggests(n, *kinds) and not suggests(n, *unless)]
        names = [name for name in names if not holding or self[name].holds(holding)]
        if holding and len(names) == 1:
            return names
        # The columns of other screens and tasks are empty beside nearly every problem.
        filled = {name: self[name].filled.sum() for name in names}
        return [name for name in names if filled[name] > max(filled.values()) / 5]

    def choose(
        self, role: str, candidates: Sequence[str], read: Callable[[str], Array] | None = None
    ) -> str | None:
        """The role's column. Copies count as one candidate; between others, it asks."""
        if candidates and role not in self.decided and role not in self.roles:
            distinct: dict[object, str] = {}
            for name in sorted(candidates, key=len):
                content = read(name).tobytes() if read else tuple(self[name].at(slice(None)))
                distinct.setdefault(content, name)
            if len(distinct) > 1:
                raise which_column(role, [name for name in candidates if name in distinct.values()])
            self.roles[role] = next(iter(distinct.values()))
        return self.roles.get(role)


def which_column(role: str, candidates: Sequence[str], why: str = "") -> Question:
    answers = candidates if role in ("rt", "a", "b") else [*candidates, NO_COLUMN]
    return Question.about(role, f"{why}Which column holds {ROLES[role]}?", answers)
