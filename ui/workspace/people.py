"""The tables of people's reaction times: the built-in ones and the user's own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mentalbm.errors import unknown_name
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable

if TYPE_CHECKING:
    from .core import Workspace


class People:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.own: tuple[HumanTable, ...] = ()  # imported or collected; saved with the work
        self.chosen = ""  # the name of the table to compare with

    def tables(self, operation: str | None = None) -> list[HumanTable]:
        own = [table for table in self.own if operation in (None, table.operation)]
        return [*builtin_tables(operation), *own]

    def table_for(self, operation: str) -> HumanTable:
        """The chosen table if it is of this operation, else that operation's first."""
        tables = self.tables(operation)
        return next((table for table in tables if table.name == self.chosen), tables[0])

    def choose(self, name: str) -> None:
        names = [table.name for table in self.tables()]
        if name not in names:
            raise unknown_name("table of people", name, names)
        self.chosen = name
        self._workspace.changed.emit("people")

    def restore(self, tables: Sequence[HumanTable]) -> None:
        self.own, self.chosen = tuple(tables), ""
        self._workspace.changed.emit("people")
