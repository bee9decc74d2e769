"""A list of tables of people, under headings that say who did what."""

from collections.abc import Callable, Collection, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from mentalbm.human.builtin import HEADINGS
from mentalbm.human.table import HumanTable

from ...widgets.controls import Choice

_FLAGS_ROLE = Qt.ItemDataRole.UserRole - 1  # where a combo box's model keeps an item's flags


class TableChoice(Choice):
    def __init__(self, name: str, command: Callable[[str], object]) -> None:
        super().__init__(name, command)
        self.fit_characters(12)
        self.setMaxVisibleItems(24)

    def offer_tables(
        self, tables: Iterable[HumanTable], own: Collection[HumanTable], first: dict[str, str]
    ) -> None:
        """`first` are other options, which stand above the tables."""
        options: dict[object, str] = dict(first.items())
        mixed = len({table.operation for table in own}) > 1
        for table in tables:
            heading = "Your own" if table in own else HEADINGS[table.name]
            operation = f" ({table.operation})" if mixed and table in own else ""
            people = f" · {table.people:,} people" if (table.people or 0) > 1 else ""
            options.setdefault((heading,), heading)  # a tuple is no table's name
            options[table.name] = table.title + operation + people
        self.offer(options)
        bold = QFont()
        bold.setBold(True)
        for index, value in enumerate(options):
            if isinstance(value, tuple):
                # Not through model().item(): PySide's wrapper would outlive the item, and crash.
                self.setItemData(index, 0, _FLAGS_ROLE)
                self.setItemData(index, bold, Qt.ItemDataRole.FontRole)
