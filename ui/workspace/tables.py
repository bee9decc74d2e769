"""The tables of people's reaction times, built in and the user's own, and which is chosen."""

from dataclasses import replace

from PySide6.QtCore import Signal

from mentalbm.errors import InputError
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.roster import Roster, one_line
from mentalbm.human.table import HumanTable

from .state import Part, known
from .work import MAX_NAME, OpenWork, new_id


class Tables(Part):
    renamed = Signal(str, object)  # a table's old name, and its new one or None if it is gone

    @property
    def own(self) -> tuple[HumanTable, ...]:
        return tuple(self._state.work.tables.values())

    @property
    def chosen(self) -> str:
        """The name of the table to compare with; empty for the default."""
        tables, people = self._state.work.tables, self._state.work.people
        if isinstance(people, str):
            return people
        return tables[people].name if people in tables else ""

    def offered(self, operation: str | None = None) -> list[HumanTable]:
        """The first is the default."""
        every = *builtin_tables(), *self.own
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
        if name:
            known("table of people", name, [table.name for table in self.offered()])
        self._state.put(people=self._ids().get(name, name))

    def add(self, table: HumanTable) -> None:
        """Keep and choose it, under its title or the nearest that is free."""
        title = table.title[:MAX_NAME].strip()
        self._keep(new_id(), replace(table, name=title, title=title))

    def put(self, name: str, table: HumanTable, action: str = "addition to the table") -> None:
        """Keep and choose it, in the place of one of the user's tables. Undo names the action."""
        with self._state.undoable(action):
            self._keep(self._id_of(name), table)

    def rename(self, title: str) -> None:
        table, title = self.current, one_line(title)
        if not 0 < len(title) <= MAX_NAME:
            raise InputError(f"A table's name needs 1 to {MAX_NAME} characters.")
        if any(title in (t.name, t.title) for t in self.offered() if t is not table):
            raise InputError(f"There is already a table called {title!r}.")
        # The credit of a table from an older file may name the student whose file it was.
        renamed = replace(table, name=title, title=title, credit=f"Data: {title}")
        self.put(table.name, renamed, "renaming of the table")

    def remove(self) -> None:
        tables = dict(self._state.work.tables)
        del tables[self._id_of(self.current.name)]
        with self._state.undoable("removal of the table"):
            self._state.put(tables=tables, people=max(tables, default=""))

    def put_roster(self, roster: Roster, action: str) -> None:
        """Give the present table another roster, and so other means."""
        self.put(self.current.name, self.current.with_roster(roster), action)

    def _keep(self, table_id: int, table: HumanTable) -> None:
        self._state.put(tables={**self._state.work.tables, table_id: table}, people=table_id)

    def _ids(self) -> dict[str, int]:
        return {table.name: table_id for table_id, table in self._state.work.tables.items()}

    def _id_of(self, name: str) -> int:
        if name not in self._ids():
            raise InputError("Only a table of your own can be changed.")
        return self._ids()[name]

    def _follow_work(self, before: OpenWork) -> None:
        work = self._state.work
        for table_id, old in before.tables.items():
            name = work.tables[table_id].name if table_id in work.tables else None
            if name != old.name:
                self.renamed.emit(old.name, name)
        if (work.tables, work.people) != (before.tables, before.people):
            self.changed.emit()
