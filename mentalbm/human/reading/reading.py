"""How one sheet is read: which column has which role, and what its rows then say."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading.choices import NO_COLUMN, Choices, Question
from mentalbm.human.reading.cleaning import LeftOut
from mentalbm.human.reading.columns import Column, Reader, Sheet
from mentalbm.human.reading.roles import ROLES, column_called, suggests
from mentalbm.human.reading.sheets import DataFile
from mentalbm.human.timed_test.run import RUN_COLUMN

_FEW_VALUES = 20  # a column with more is a measurement or a counter, and no code
_NO_SHEET = Sheet(None, {}, np.zeros(0), np.zeros(0))
# Of the files that "Take the test" writes. Two students may pick the same nickname.
_OWN_COLUMNS = {
    "participant": RUN_COLUMN,
    "problem": "problem",
    "practice": "phase",
    "discarded": "discarded",
    "rt": "rt_ms",
    "correct": "correct",
}


class Reading:
    """One text file, or one sheet. It is filled in step by step, as far as the first question."""

    # What the steps find. Each is (rows,), with NaN where unknown.
    a: Array
    b: Array
    problem: Array  # the same for the rows of one pair of operands, counting from 0
    operations: Array
    results: Array
    shown: Array  # the answer proposed for verification
    true: Array  # 1 or 0
    rt_ms: Array
    wrong: Array  # 1 or 0 for a trial, and a rate for a mean
    practice: Array
    discarded: Array
    formats: Column

    def __init__(
        self,
        file: DataFile,
        choices: Choices,
        values_in_all_files: Callable[[str], set[str]],  # by a column's name
        sheet: Sheet = _NO_SHEET,
    ) -> None:
        self.file, self.choices, self.whole_sheet = file, choices, sheet
        self.values_in_all_files = values_in_all_files
        self.name = (
            f"{file.name}, sheet {sheet.name}" if sheet.name and file.sheets[1:] else file.name
        )
        self.sheet = sheet  # only the rows with a problem, once those are found
        self.own_test = column_called(self.header, RUN_COLUMN) is not None
        self.question: Question | None = None
        self.error = file.error  # why it adds nothing; the rest are imported without it
        self.notes: list[str] = []  # what was assumed, as sentences
        self.left_out: Counter[LeftOut] = Counter()
        self.columns: dict[str, str] = {}  # by role
        self.decided: set[str] = set()  # the roles on which the user has spoken
        self.unit: str | None = None
        self.operation: str | None = None  # None where each row names its own
        self.rows: str | None = None  # "trials" or "means"
        self.typed = False  # the answers were numbers, which allows for slower times
        self.verified = False  # true equations can be told from false ones
        self.take_choices()

    @property
    def usable(self) -> bool:
        return not (self.question or self.error)

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(self.sheet.columns)

    @property
    def judged(self) -> bool:
        """Whether anything tells right from wrong."""
        return "correct" in self.columns or "response" in self.columns

    def anew(self, sheet: Sheet | None = None, **changes: str) -> "Reading":
        """From the start: of another sheet, or with other choices."""
        choices, sheet = self.choices.changed(**changes), sheet or self.whole_sheet
        return Reading(self.file, choices, self.values_in_all_files, sheet)

    def skip(self, why: str) -> None:
        self.question, self.error = None, why

    def take_choices(self) -> None:
        chosen = {**(_OWN_COLUMNS if self.own_test else {}), **self.choices.columns}
        for role, wish in chosen.items():
            if name := column_called(self.header, wish):
                self.columns[role] = name
            if name or wish.casefold() == NO_COLUMN:
                self.decided.add(role)

    def __getitem__(self, name: str) -> Column:
        return self.sheet.columns[name]

    def put(self, name: str, column: Column) -> None:
        self.sheet = replace(self.sheet, columns=self.sheet.columns | {name: column})

    def column(self, role: str) -> Column:
        """Of empty cells, if none has the role."""
        name = self.columns.get(role)
        return self[name] if name else Column([""], np.zeros(self.sheet.rows))

    def free(self) -> list[str]:
        """The columns without a role."""
        return [name for name in self.sheet.columns if name not in self.columns.values()]

    def coded(self) -> list[str]:
        return [name for name in self.free() if self[name].distinct <= _FEW_VALUES]

    def named(self, *kinds: str, reader: Reader | None = None) -> list[str]:
        """The free columns of these kinds, without those of other screens, which are near empty."""
        names = [name for name in self.free() if suggests(name, *kinds)]
        filled = {n: self[n].filled.sum() for n in names if not reader or self[n].holds(reader)}
        return [name for name in filled if filled[name] > max(filled.values()) / 5]

    def resolve(
        self,
        role: str,
        among: Sequence[str] | None = None,
        content: Callable[[str], Array] | None = None,
    ) -> str | None:
        """The role's column, none, or a Question. Columns of equal content count as one."""
        if role not in self.decided and role not in self.columns:
            names = self.named(role, reader=ROLES[role].reader) if among is None else among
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
