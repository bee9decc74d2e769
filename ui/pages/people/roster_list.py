"""A line for each person, with their figures, their flags and a tick if they count."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from mentalbm.analysis.effects import each_persons_effects
from mentalbm.human.roster import FLAGS, Roster
from mentalbm.human.table import HumanTable

from ...figures.people import short_name
from ...style.appearance import Appearance
from ...widgets.controls import Button, label, named
from ...widgets.layouts import flowing, vbox

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_HEADINGS = {
    "Who counts": "Only those who are ticked make up the table",
    "Flags": "Signs of trouble. A flag leaves nobody out",
    "Group": "Groups can be compared on one plot",
    "Trials": "All answers but practice, to true and false equations",
    "Right": "The share of those that were right",
    "Median": "The median time of those",
    "Slope": "Extra time for each unit of problem size, without ties",
    "Ties": "Ties such as 7 + 7, against other problems of their size",
}
_NAME, _FLAGS, _GROUP, _FIRST_FIGURE = range(4)
_FORMS = ("{:,.0f}", "{:.0%}", "{:,.0f} ms", "{:+z.0f} ms", "{:+z.0f} ms")
_WIDEST_EMS = 21  # three flags fit


class _Lines(QAbstractTableModel):
    """Only the lines in view are ever worded, so thousands of people cost nothing."""

    def __init__(self, parent: QWidget, tick: Callable[[Sequence[int], bool], None]) -> None:
        super().__init__(parent)
        self._tick = tick
        self.roster: Roster | None = None
        self.order: list[int] = []  # the person on each line
        self._hidden, self._figures = False, np.empty((len(_FORMS), 0))
        self._sorting = _FLAGS, Qt.SortOrder.DescendingOrder

    def display(self, table: HumanTable | None, hidden: bool) -> None:
        old, roster = self.roster, table.roster if table else None
        if old and roster and roster.times is old.times and hidden == self._hidden:
            self.roster = roster  # the same people: the lines and the selection stay
            self.dataChanged.emit(self.index(0, 0), self.index(len(roster) - 1, _GROUP))
            return
        self.roster, self._hidden = roster, hidden
        if table and roster:
            effects = each_persons_effects(roster, table.operation)
            self._figures = np.array([roster.trials, roster.accuracy, roster.median_ms, *effects])
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting, roster = (column, order), self.roster
        people = range(len(roster or ()))
        if column >= _FIRST_FIGURE:
            keys = np.nan_to_num(self._figures[column - _FIRST_FIGURE], nan=-math.inf).tolist()
        elif column == _FLAGS and roster:  # the graver ones come first in FLAGS
            keys = roster.flags.tolist()
        elif column == _NAME and self._hidden:
            keys = list(people)
        else:
            keys = [self._text(person, column).lower() for person in people]
        falling = order == Qt.SortOrder.DescendingOrder
        self.order = sorted(people, key=keys.__getitem__, reverse=falling)
        self.endResetModel()

    def _text(self, person: int, column: int) -> str:
        if column < _FIRST_FIGURE and (roster := self.roster):
            name, flags = roster.name_of(person, self._hidden), ", ".join(roster.flags_of(person))
            return (name, flags, roster.groups[person])[column]
        value = self._figures[column - _FIRST_FIGURE, person]
        return "–" if math.isnan(value) else _FORMS[column - _FIRST_FIGURE].format(value)

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(_HEADINGS)

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Horizontal and role in (Role.DisplayRole, Role.ToolTipRole):
            return list(_HEADINGS.items())[section][role == Role.ToolTipRole]
        return _alignment(section) if role == Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = super().flags(index)
        return usual | Qt.ItemFlag.ItemIsUserCheckable if index.column() == _NAME else usual

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not (self.roster and index.isValid()):
            return None
        person, column = self.order[index.row()], index.column()
        counts = bool(self.roster.counted[person])
        if role == Role.DisplayRole:
            return self._text(person, column)
        if role == Role.CheckStateRole and column == _NAME:
            return Qt.CheckState.Checked if counts else Qt.CheckState.Unchecked
        if role == Role.FontRole and (column == _FLAGS or (column == _NAME and not counts)):
            font = QFont()
            font.setBold(column == _FLAGS)
            font.setStrikeOut(column == _NAME)
            return font
        return _alignment(column) if role == Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self._tick([self.order[index.row()]], Qt.CheckState(value) == Qt.CheckState.Checked)
        return role == Role.CheckStateRole


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column >= _FIRST_FIGURE else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


class _View(QTableView):
    def __init__(self, toggle: Callable[[], None]) -> None:
        super().__init__()
        self._toggle = toggle
        named(self, "The people", role="roster")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(60)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSortIndicator(_FLAGS, Qt.SortOrder.DescendingOrder)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        else:
            super().keyPressEvent(event)


class RosterList(QWidget):
    """`source` gives the table as it is now; `count` ticks or unticks people by their numbers."""

    def __init__(
        self,
        appearance: Appearance,
        source: Callable[[], HumanTable | None],
        count: Callable[[Sequence[int], bool], object],
    ) -> None:
        super().__init__()
        self._appearance, self._source, self._count = appearance, source, count
        self._shown: tuple[HumanTable | None, object] = None, None
        self.lines = _Lines(self, self._tick)
        self.view = _View(self._toggle_selected)
        self.view.setModel(self.lines)
        self.view.setSortingEnabled(True)
        self.summary = label(role="strong")
        rules = " ".join(f"{flag.capitalize()}: {rule}." for flag, rule in FLAGS.items())
        self.rules = label(rules, "small", wrap=True)
        self._untick = Button("Untick the flagged", self._untick_flagged)
        self._all = Button("Tick all", lambda: self._tick(self.lines.order, True))
        top = flowing(self.summary, None, self._untick, self._all)
        self.setLayout(vbox(top, (self.view, 1), self.rules, gap=5))
        appearance.changed.connect(self.refresh)

    @property
    def selected(self) -> list[int]:
        """Nobody, if the table has changed since the lines were drawn."""
        rows = self.view.selectionModel().selectedRows() if self._up_to_date() else []
        return [self.lines.order[index.row()] for index in rows]

    def _up_to_date(self) -> bool:
        return self._shown[0] is self._source()

    def _tick(self, people: Sequence[int], counts: bool) -> None:
        if self._up_to_date() and people:
            self._count(list(people), counts)
        self.refresh()

    def _untick_flagged(self) -> None:
        if roster := self.lines.roster:
            self._tick(np.flatnonzero(roster.flagged).tolist(), False)

    def _toggle_selected(self) -> None:
        if (people := self.selected) and self.lines.roster:
            self._tick(people, not self.lines.roster.counted[people].all())

    def refresh(self) -> None:
        table, theme = self._source(), self._appearance.theme
        if table is self._shown[0] and theme == self._shown[1]:
            return
        self._shown = table, theme
        self.lines.display(table, self._appearance.projector)
        if not (table and (roster := table.roster)):
            return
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
