"""How one sheet is read: which column has which role, and what its rows then say."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells, limits
from mentalbm.human.reading.choices import NO_COLUMN, Choices, Question
from mentalbm.human.reading.cleaning import LeftOut
from mentalbm.human.reading.columns import Column, Reader, Sheet
from mentalbm.human.reading.roles import ROLES, column_called, suggests
from mentalbm.human.reading.sheets import DataFile
from mentalbm.human.timed_test.run import RUN_COLUMN
from mentalbm.model.operations import OPERATIONS

_FEW_VALUES = 20  # a column with more is a measurement or a counter, and no code
_SAMPLE_ROWS = 8
_NO_SHEET = Sheet(None, {}, np.zeros(0), np.zeros(0))
# Of the files that "Take the test" writes. Two students may pick the same nickname.
_OWN_COLUMNS = {
    "participant": RUN_COLUMN, "problem": "problem", "practice": "phase",
    "discarded": "discarded", "rt": "rt_ms", "correct": "correct",
}  # fmt: skip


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


class Reading:
    """One text file, or one sheet. It is filled in step by step, as far as the first question."""

    def __init__(self, file: DataFile, choices: Choices, sheet: Sheet = _NO_SHEET) -> None:
        self.file, self.choices, self.whole_sheet = file, choices, sheet
        self.name = (
            f"{file.name}, sheet {sheet.name}" if file.sheets[1:] and sheet.name else file.name
        )
        self.sheet = sheet  # only the rows with a problem, once those are found
        self.own_test = column_called(self.header, RUN_COLUMN) is not None
        self.question: Question | None = None
        self.error: str | None = None  # why it cannot be read; the rest are imported without it
        self.skipped: str | None = None  # why it has nothing to add
        self.notes: list[str] = []  # what was assumed, as sentences
        self.left_out: Counter[LeftOut] = Counter()
        self.columns: dict[str, str] = {}  # by role
        self.decided: set[str] = set()  # the roles on which the user has spoken
        self.unit: str | None = None
        self.doubtful_unit = False  # the times alone leave it open
        self.operation: str | None = None  # None where each row names its own
        self.rows: str | None = None  # "trials" or "means"
        self.typed = False  # the answers were numbers, which allows for slower times
        self.verified = False  # true equations can be told from false ones
        # Each of these is (rows,), with NaN where unknown. False equations are among the rows.
        self.problems = Problems(*np.zeros((4, 0)))
        self.rt_ms = self.true = np.zeros(0)
        self.practice = self.discarded = np.zeros(0, bool)
        self.wrong = np.zeros(0)  # 1 or 0 for a trial, and a rate for a mean
        self.formats = Column.of([])
        self.take_choices()

    @property
    def usable(self) -> bool:
        return not (self.question or self.error or self.skipped)

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(self.sheet.columns)

    @property
    def sample(self) -> tuple[tuple[str, ...], ...]:
        columns = (column.at(slice(_SAMPLE_ROWS)) for column in self.sheet.columns.values())
        return tuple(tuple(map(cells.printable, row)) for row in zip(*columns, strict=True))

    def skip(self, why: str) -> None:
        self.question, self.error, self.skipped = None, None, why

    def take_choices(self) -> None:
        chosen = {**(_OWN_COLUMNS if self.own_test else {}), **self.choices.columns}
        if "problem" not in self.choices.columns and chosen.keys() & {"a", "b"}:
            chosen.pop("problem", None)
        for role, wish in chosen.items():
            if name := column_called(self.header, wish):
                self.columns[role] = name
            if name or wish.casefold() == NO_COLUMN:
                self.decided.add(role)

    def __getitem__(self, name: str) -> Column:
        return self.sheet.columns[name]

    def column(self, role: str) -> Column:
        """Of empty cells, if none has the role."""
        name = self.columns.get(role)
        return self[name] if name else Column([""], np.zeros(self.sheet.rows))

    def free(self, *kinds: str) -> list[str]:
        """The columns without a role; with `kinds`, those whose names suggest one of them."""
        names = (name for name in self.sheet.columns if name not in self.columns.values())
        return [name for name in names if not kinds or suggests(name, *kinds)]

    def coded(self) -> list[str]:
        return [name for name in self.free() if self[name].distinct <= _FEW_VALUES]

    def named(
        self, *kinds: str, unless: tuple[str, ...] = (), reader: Reader | None = None
    ) -> list[str]:
        """The free columns of these kinds, without those of other screens, which are near empty."""
        names = [name for name in self.free(*kinds) if not suggests(name, *unless)]
        filled = {n: self[n].filled.sum() for n in names if not reader or self[n].holds(reader)}
        return [name for name in filled if filled[name] > max(filled.values()) / 5]

    def candidates(self, role: str) -> list[str]:
        return self.named(role, unless=ROLES[role].unless, reader=ROLES[role].reader)

    def resolve(
        self,
        role: str,
        among: Sequence[str] | None = None,
        content: Callable[[str], Array] | None = None,
    ) -> str | None:
        """The role's column, none, or a Question. Columns of equal content count as one."""
        if role not in self.decided and role not in self.columns:
            names = self.candidates(role) if among is None else among
            distinct: dict[object, str] = {}
            for name in sorted(names, key=len):
                key = names[1:] and (content(name).tobytes() if content else self[name].at())
                distinct.setdefault(tuple(key), name)
            if len(distinct) > 1:
                raise which_column(role, [name for name in names if name in distinct.values()])
            self.columns.update((role, name) for name in distinct.values())
        return self.columns.get(role)


def which_column(role: str, candidates: Sequence[str], why: str = "") -> Question:
    answers = candidates if role in ("rt", "a", "b") else [*candidates, NO_COLUMN]
    return Question.about(role, f"{why}Which column holds {ROLES[role].holds}?", answers)
