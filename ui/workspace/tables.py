"""The tables of people's reaction times, built in and the user's own, and which is chosen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import Signal

from mentalbm.errors import InputError
from mentalbm.files import write_table
from mentalbm.human.builtin import COURSE, builtin_table, builtin_tables
from mentalbm.human.roster import Roster
from mentalbm.human.table import HumanTable, table_rows

from .state import Part, State, known

MAX_NAME = 80


class Tables(Part):
    renamed = Signal(str, object)  # a table's old name, and its new one or None if it is gone

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.own: tuple[HumanTable, ...] = ()  # imported or collected; saved with the work
        self.chosen = ""  # the name of the table to compare with

    def offered(self, operation: str | None = None) -> list[HumanTable]:
        """The course's adults come first, being the largest sample, and so are the default."""
        every = dict.fromkeys([builtin_table(COURSE), *builtin_tables(), *self.own])
        return [table for table in every if operation in (None, table.operation)]

    def for_operation(self, operation: str | None) -> HumanTable:
        """The chosen table if it is of this operation, else that operation's first."""
        tables = self.offered(operation)
        return next((table for table in tables if table.name == self.chosen), tables[0])

    @property
    def current(self) -> HumanTable:
        """The one on the People page."""
        return self.for_operation(None if self.chosen else self._state.settings.operation)

    def choose(self, name: str) -> None:
        """An empty name stands for the default."""
        self.chosen = name and known("table of people", name, [t.name for t in self.offered()])
        self.changed.emit()

    def add(self, table: HumanTable) -> None:
        """Keep and choose it, under its title or the nearest that is free."""
        self.own += (self._with_free_name(table, table.title),)
        self.chosen = self.own[-1].name
        self.changed.emit()
        self._state.edited.emit()

    def put(self, name: str, table: HumanTable, action: str = "addition to the table") -> None:
        """Keep and choose it, in the place of one of the user's tables. Undo names the action."""
        old = self._own(name)
        self._state.undoable(action)
        self.own = tuple(table if each is old else each for each in self.own)
        self.chosen = table.name
        self.changed.emit()
        self._state.edited.emit()

    def rename(self, title: str) -> None:
        from mentalbm.human.reading.cells import printable  # the importer loads late

        table, title = self._own(self.current.name), printable(title)
        if not 0 < len(title) <= MAX_NAME:
            raise InputError(f"A table's name needs 1 to {MAX_NAME} characters.")
        if any(title in (t.name, t.title) for t in self.offered() if t is not table):
            raise InputError(f"There is already a table called {title!r}.")
        # The credit of a table from an older file may name the student whose file it was.
        renamed = replace(table, name=title, title=title, credit=f"Data: {title}")
        self.put(table.name, renamed, "renaming of the table")
        self.renamed.emit(table.name, title)

    def remove(self) -> None:
        table = self._own(self.current.name)
        self._state.undoable("removal of the table")
        self.own = tuple(each for each in self.own if each is not table)
        self.chosen = self.own[-1].name if self.own else ""
        self.renamed.emit(table.name, None)
        self.changed.emit()
        self._state.edited.emit()

    def count(self, people: Sequence[int], counts: bool) -> None:
        """Tick or untick people of the present table, by their numbers in its roster."""
        self._put_roster(self._roster().counting(people, counts), "change of who counts")

    def group_by(self, column: str | None) -> None:
        """None dissolves the groups."""
        roster = self._roster()
        grouped = roster.grouped_by(column) if column else roster.with_group(range(len(roster)), "")
        self._put_roster(grouped, "change of groups")

    def put_in_group(self, people: Sequence[int], group: str) -> None:
        self._put_roster(self._roster().with_group(people, group), "change of groups")

    def set_save_names(self, on: bool) -> None:
        self._put_roster(replace(self._roster(), save_names=on), "choice about names")

    def save_roster(self, path: Path) -> None:
        from mentalbm.analysis.effects import roster_rows  # loads late, like the importer

        write_table(path, roster_rows([self.current]))
        self._state.tell(f"Saved {path}")

    def _roster(self) -> Roster:
        if not self.current.roster:
            raise InputError(f"{self.current.title} holds only means, so it lists no people.")
        return self.current.roster

    def _put_roster(self, roster: Roster, action: str) -> None:
        self.put(self.current.name, self.current.with_roster(roster), action)

    def save_means(self, path: Path) -> None:
        write_table(path, table_rows([self.current]))
        self._state.tell(f"Saved {path}")

    def restore(self, tables: Sequence[HumanTable]) -> None:
        """One that was not there, as after an undo, is chosen."""
        gone, self.own = self.own, ()
        for table in tables:
            taken = any(table.name == each.name for each in self.offered())
            self.own += (self._with_free_name(table, table.title) if taken else table,)
        back = [table.name for table in self.own if table not in gone]
        names = [table.name for table in self.offered()]
        self.chosen = next(name for name in (*back, self.chosen, "") if name in (*names, ""))
        for table in gone:
            self.renamed.emit(table.name, None)
        self.changed.emit()

    def _own(self, name: str) -> HumanTable:
        for table in self.own:
            if table.name == name:
                return table
        raise InputError("Only a table of your own can be changed.")

    def _with_free_name(self, table: HumanTable, wanted: str) -> HumanTable:
        taken = {text for each in self.offered() for text in (each.name, each.title)}
        wanted = wanted[: MAX_NAME - 5].strip()
        names = chain([wanted], (f"{wanted} ({n})" for n in count(2)))
        name = next(each for each in names if each not in taken)
        return replace(table, name=name, title=name)
