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
        groups: dict[str, dict[str, str]] = {}
        for table in tables:
            heading = f"Your own {table.operation}" if table in own else HEADINGS[table.name]
            people = f" · {table.people:,} people" if (table.people or 0) > 1 else ""
            differs = table in own and any(other.operation != table.operation for other in own)
            title = f"{table.title} ({table.operation})" if differs else table.title
            groups.setdefault(heading, {})[table.name] = title + people
        options: dict[object, str] = dict(first.items())
        for heading, titles in groups.items():
            options[heading,] = heading  # a tuple is no table's name
            options.update(titles.items())
        self.offer(options)
        bold = QFont()
        bold.setBold(True)
        for index, value in enumerate(options):
            if isinstance(value, tuple):
                # Not through model().item(): PySide's wrapper would outlive the item, and crash.
                self.setItemData(index, 0, _FLAGS_ROLE)
                self.setItemData(index, bold, Qt.ItemDataRole.FontRole)
