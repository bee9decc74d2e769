"""Giving a role to a column by its name and its values, and asking where several fit."""

from collections.abc import Callable, Sequence

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import own_test
from mentalbm.human.reading.choices import (
    NO_COLUMN,
    ROLES,
    Candidate,
    Choices,
    OpenQuestion,
    Question,
    Recognised,
)
from mentalbm.human.reading.names import column_called, suggests
from mentalbm.human.reading.sample import Sample
from mentalbm.human.timed_test.run import RUN_COLUMN

FEWEST_ROWS = 8  # in fewer, values could go together by chance


class ColumnSearch:
    """One sheet's columns, as they are given their roles in `found`."""

    def __init__(self, sample: Sample, choices: Choices, found: Recognised) -> None:
        self.sample, self.choices, self.found = sample, choices, found
        self.columns = found.columns
        found.own_test = column_called(sample.header, RUN_COLUMN) is not None
        wishes = {**(own_test.ROLE_COLUMNS if found.own_test else {}), **choices.columns}
        if choices.columns.keys() & {"a", "b"} and "problem" not in choices.columns:
            wishes.pop("problem", None)
        self.decided = set()  # the roles on which the user has spoken
        for role, wish in wishes.items():
            if name := column_called(sample.header, wish):
                self.columns[role] = name
            if name or wish.casefold() == NO_COLUMN:
                self.decided.add(role)

    def free(self) -> list[str]:
        return [name for name in self.sample.header if name not in self.columns.values()]

    def named(self, *kinds: str, unless: tuple[str, ...] = ()) -> list[str]:
        """The columns still free whose names suggest one of these kinds."""
        return [n for n in self.free() if suggests(n, *kinds) and not suggests(n, *unless)]

    def choose(
        self, role: str, candidates: Sequence[str], read: Callable[[str], Array] | None = None
    ) -> None:
        """Take the one candidate. Copies of a column count as one; between others, ask."""
        if role in self.decided or role in self.columns or not candidates:
            return
        distinct: dict[object, str] = {}
        for name in sorted(candidates, key=len):
            content = read(name).tobytes() if read else tuple(self.sample.texts(name))
            distinct.setdefault(content, name)
        if len(distinct) > 1:
            self.ask(role, [name for name in candidates if name in distinct.values()])
        self.columns[role] = next(iter(distinct.values()))

    def ask(self, role: str, candidates: Sequence[str], why: str = "") -> None:
        answers = [*candidates, *([] if role == "rt" else [NO_COLUMN])]
        raise OpenQuestion(Question.about(role, f"{why}Which column holds {ROLES[role]}?", answers))

    def unknown_values(self, role: str, read: Callable[[str], float]) -> list[str]:
        """The values in the role's column that cannot be read so, unless they are rare."""
        name = self.columns[role]
        if self.sample.holds(name, read):
            return []
        return [value for value in self.sample.values(name) if np.isnan(read(value))]

    def ask_meanings(
        self, role: str, values: Sequence[str], what: str, meanings: Sequence[str]
    ) -> None:
        """Ask about the first of these values that the user has not explained."""
        name, explained = self.columns[role], self.choices.meant(role)
        for value in sorted(set(values) - explained.keys()):
            listed = ", ".join(sorted(self.sample.values(name))[:10])
            text = f"{name} holds {listed}. {what} does {value} stand for?"
            answers = Question.about("meaning", text, (f"{value}={each}" for each in meanings))
            unrelated = Candidate(NO_COLUMN, {role: NO_COLUMN})
            raise OpenQuestion(Question("meaning", text, (*answers.candidates, unrelated)))

    def in_use(self, candidates: list[str]) -> list[str]:
        """Without the columns of other tasks, which are empty beside nearly every problem."""
        filled = {name: self.sample.filled(name) for name in candidates}
        return [name for name in candidates if filled[name] > 0.2 * max(filled.values())]

    def reader(self, read: Callable[[str], float]) -> Callable[[str], Array]:
        return lambda name: self.sample.read(name, read)

    def holding(self, read: Callable[[str], float], candidates: list[str]) -> list[str]:
        """The candidates in use whose cells can mostly be read so."""
        return self.in_use([name for name in candidates if self.sample.holds(name, read)])
