"""A line for each person, with their figures, their flags and a tick if they count."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from mentalbm.analysis.effects import personal_figures
from mentalbm.human.roster import FLAGS, Roster
from mentalbm.human.table import HumanTable

from ...commands import attempt
from ...figures.people import short_name
from ...style.appearance import Appearance
from ...widgets.controls import Button, label, named
from ...widgets.layouts import flowing, vbox

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Tick = Callable[[Sequence[int], bool], object]  # ticks or unticks people, given by their numbers
_COLUMNS = (  # each with its tip and its format
    ("Who counts", "Only those who are ticked make up the table", "{}"),
    ("Flags", "Signs of trouble. A flag leaves nobody out", "{}"),
    ("Group", "Groups can be compared on one plot", "{}"),
    ("Trials", "All answers but practice, to true and false equations", "{:,.0f}"),
    ("Right", "The share of those that were right", "{:.0%}"),
    ("Median", "The median time of those", "{:,.0f} ms"),
    ("Slope", "Extra time for each unit of problem size, without ties", "{:+z.0f} ms"),
    ("Ties", "Ties such as 7 + 7, against other problems of their size", "{:+z.0f} ms"),
)
_NAME, _FLAGS, _GROUP = range(3)
_WIDEST_EMS = 21  # three flags fit


class _Lines(QAbstractTableModel):
    """Only the lines in view are ever worded, so thousands of people cost nothing."""

    def __init__(self, parent: QWidget, tick: Tick) -> None:
        super().__init__(parent)
        self._tick = tick
        self.roster: Roster  # once there are lines
        self.order: list[int] = []  # the person on each line
        self._hidden, self._sorting = False, (_FLAGS, Qt.SortOrder.DescendingOrder)

    def display(self, table: HumanTable, hidden: bool) -> None:
        roster = table.require_roster()
        same_people = self.order and roster.times is self.roster.times and hidden == self._hidden
        self.roster, self._hidden = roster, hidden
        if same_people:  # the lines and the selection stay
            self.dataChanged.emit(self.index(0, 0), self.index(len(roster) - 1, _GROUP))
            return
        self._figures = np.nan_to_num(personal_figures(roster, table.operation), nan=-math.inf)
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(person: int) -> Any:
            name = "" if self._hidden else roster.names[person].lower()
            flags = roster.flags[person].tolist()  # the graver ones come first in FLAGS
            return (name, flags, roster.groups[person], *self._figures[person])[column]

        self.beginResetModel()
        self._sorting, roster = (column, order), self.roster
        falling = order == Qt.SortOrder.DescendingOrder
        self.order = sorted(range(len(roster)), key=key, reverse=falling)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Horizontal and role in (Role.DisplayRole, Role.ToolTipRole):
            return _COLUMNS[section][role == Role.ToolTipRole]
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        roster, person, column = self.roster, self.order[index.row()], index.column()
        if role == Role.DisplayRole:
            name, flags = roster.name_of(person, self._hidden), ", ".join(roster.flags_of(person))
            value = (name, flags, roster.groups[person], *self._figures[person].tolist())[column]
            return "–" if value == -math.inf else _COLUMNS[column][2].format(value)
        if role == Role.CheckStateRole and column == _NAME:
            return Qt.CheckState.Checked if roster.counted[person] else Qt.CheckState.Unchecked
        if role == Role.TextAlignmentRole and column > _GROUP:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        """Only a tick can be changed."""
        attempt(
            self._tick, [self.order[index.row()]], Qt.CheckState(value) == Qt.CheckState.Checked
        )
        return True


class RosterList(QWidget):
    """`source` gives the table as it is now."""

    def __init__(
        self, appearance: Appearance, source: Callable[[], HumanTable | None], count: Tick
    ) -> None:
        super().__init__()
        self._appearance, self._source, self._count = appearance, source, count
        self._shown: HumanTable | None = None
        self._theme = appearance.theme
        self.lines = _Lines(self, self._tick)
        self.view = view = named(QTableView(), "The people", role="roster")
        view.setModel(self.lines)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setTabKeyNavigation(False)
        view.setWordWrap(False)
        view.setShowGrid(False)
        view.verticalHeader().hide()
        header = view.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(60)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSortIndicator(_FLAGS, Qt.SortOrder.DescendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.lines.sort)
        space = QShortcut(Qt.Key.Key_Space, view, context=Qt.ShortcutContext.WidgetShortcut)
        space.activated.connect(lambda: attempt(self._toggle_selected))
        self.summary = label(role="strong")
        self._untick = Button("Untick the flagged", self._untick_flagged)
        self._all = Button("Tick all", lambda: self._tick(self.lines.order, True))
        top = flowing(self.summary, None, self._untick, self._all)
        rules = " ".join(f"{flag.capitalize()}: {rule}." for flag, rule in FLAGS.items())
        self.setLayout(vbox(top, (view, 1), label(rules, "small", wrap=True), gap=5))

    @property
    def selected(self) -> list[int]:
        """Nobody, if the table has changed since the lines were drawn."""
        rows = self.view.selectionModel().selectedRows() if self._shown is self._source() else []
        return [self.lines.order[index.row()] for index in rows]

    def _tick(self, people: Sequence[int], counts: bool) -> None:
        if self._shown is self._source() and people:
            self._count(list(people), counts)
            self.refresh()

    def _untick_flagged(self) -> None:
        self._tick(np.flatnonzero(self.lines.roster.flagged).tolist(), False)

    def _toggle_selected(self) -> None:
        self._tick(self.selected, not self.lines.roster.counted[self.selected].all())

    def refresh(self) -> None:
        table, theme = self._source(), self._appearance.theme
        if not (table and (roster := table.roster)) or (table, theme) == (self._shown, self._theme):
            return
        self._shown, self._theme = table, theme
        self.lines.display(table, self._appearance.projector)
        flagged = int(roster.flagged.sum())
        summary = f"{roster.in_table.sum():,} of {len(roster):,} count; {flagged or 'none'} flagged"
        if empty := int((roster.counted & ~roster.in_table).sum()):
            summary += f"; {empty:,} with no usable time"
        self.summary.setText(f"{short_name(table.title)}: {summary}")
        self._untick.setEnabled(bool((roster.flagged & roster.counted).any()))
        self._all.setEnabled(not roster.counted.all())
        self.view.setColumnHidden(_GROUP, not any(roster.groups))
        self.view.verticalHeader().setDefaultSectionSize(theme.px(1.7))
        self.view.horizontalHeader().setMaximumSectionSize(theme.px(_WIDEST_EMS))
