"""The grid that a code is painted on: a row for each number, and a column for each unit."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.charts import code_colour
from mentalbm.model.drawn import NUMBERS

from ...commands import attempt
from ...drawing.painter import RIGHT, Painter, pen, shades
from ...widgets.controls import named
from ...workspace import Workspace

Cell = tuple[int, int]  # row and column, from 0
_LABELS = 1.7  # ems of width
_MOVES = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class PaintGrid(QWidget):
    """It holds a stroke until the button is let go, so that one Undo takes the whole of it back."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        named(self, "Grid to paint the code on")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._state, self._codes = workspace.state, workspace.codes
        self._code, self.matrix, self.brush = self._codes.shown, self._codes.matrix, 1.0
        self.cell: Cell = (0, 0)  # where the keyboard paints
        self._pointer: Cell | None = None  # the mouse's last cell; the keys' cursor hides meanwhile
        self._ink: float | None = None  # of the stroke under way

    def refresh(self) -> None:
        if self._ink is None and self._codes.shown is not self._code:
            self._code, self.matrix = self._codes.shown, self._codes.matrix
            self._move_to(*self.cell)

    def minimumSizeHint(self) -> QSize:
        return QSize(90, 72)

    def place_of(self, row: int, column: int) -> QRectF:
        cells = QRectF(self.rect()).adjusted(_LABELS * self._state.appearance.theme.em, 2, -2, -2)
        # In whole pixels, so that the gaps between cells are all alike.
        width = max(cells.width() // self.matrix.shape[1], 1)
        height = max(cells.height() // NUMBERS, 1)
        return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

    def _cell_at(self, point: QPointF) -> Cell:
        """It may lie outside the grid."""
        first = self.place_of(0, 0)
        away = point - first.topLeft()
        return math.floor(away.y() / first.height()), math.floor(away.x() / first.width())

    def _inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < NUMBERS and 0 <= cell[1] < self.matrix.shape[1]

    def _move_to(self, row: int, column: int) -> None:
        row, column = min(max(row, 0), NUMBERS - 1), min(max(column, 0), self.matrix.shape[1] - 1)
        self.cell, value = (row, column), self.matrix[row, column]
        self.setAccessibleDescription(f"Number {row + 1}, unit {column + 1}: {value:.2g}")
        self.update()

    def _toggled(self, cell: Cell) -> float:
        """A stroke that starts on the brush's own shade rubs out."""
        return 0 if self._inside(cell) and self.matrix[cell] == self.brush else self.brush

    def _fill(self, cells: Iterable[Cell], ink: float) -> None:
        self._ink = ink
        for cell in filter(self._inside, cells):
            self.matrix[cell] = ink
            self._move_to(*cell)

    def _end_stroke(self) -> None:
        if self._ink is not None:
            self._ink = None
            attempt(self._codes.set_matrix, self.matrix)
            self.matrix = self._codes.matrix  # a stroke that was refused is taken off
            self._move_to(*self.cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = cell = self._cell_at(event.position())
        self._fill(
            [cell], self._toggled(cell) if event.button() == Qt.MouseButton.LeftButton else 0
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._ink is not None and (start := self._pointer):
            self._pointer = end = self._cell_at(event.position())
            # A quick hand skips cells between two events.
            line = np.linspace(start, end, np.abs(np.subtract(end, start)).max() + 1).round()
            self._fill([(int(row), int(column)) for row, column in line], self._ink)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_stroke()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._end_stroke()
        self._pointer = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, start, digit, self._pointer = Qt.Key(event.key()), self.cell, event.text(), None
        if key in _MOVES:
            self._move_to(start[0] + _MOVES[key][0], start[1] + _MOVES[key][1])
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._fill([start, self.cell], self.brush)
        elif key == Qt.Key.Key_Space:
            self._fill([start], self._toggled(start))
        elif len(digit) == 1 and digit.isdecimal():
            self._fill([start], int(digit) if int(digit) < 2 else int(digit) / 10)
        elif key == Qt.Key.Key_Plus:
            attempt(self._codes.add_unit, start[1] + 1)
        elif key == Qt.Key.Key_Minus:
            attempt(self._codes.remove_unit, start[1])
        else:
            event.ignore()
        self._end_stroke()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qt:
            painter = Painter(qt, self._state.appearance.theme)
            self._draw_labels(painter)
            self._draw_cells(painter)

    def _draw_labels(self, painter: Painter) -> None:
        """A number whose pattern is not its own stands out."""
        first, matrix = self.place_of(0, 0), self.matrix
        stride = math.ceil(0.95 * painter.em / first.height())
        for row, pattern in enumerate(matrix):
            twin = bool(pattern.any() and (matrix == pattern).all(axis=1).sum() > 1)
            if twin or (row + 1) % stride == 0:
                x, y = first.left() - 0.4 * painter.em, self.place_of(row, 0).center().y()
                painter.text(x, y, str(row + 1), RIGHT, "bad" if twin else "muted", 0.82, bold=twin)

    def _draw_cells(self, painter: Painter) -> None:
        theme, first = painter.theme, self.place_of(0, 0)
        width, height = first.width(), first.height()
        gap = min(1.1, width / 12, height / 12)
        cell = first.adjusted(gap, gap, -gap, -gap)
        for activity in np.unique(self.matrix):
            shade = shades(theme, code_colour(self._code), activity)
            painter.set_style(QColor(*shade.tolist()), None)
            for y, x in (np.argwhere(self.matrix == activity) * (height, width)).tolist():
                painter.qt.drawRoundedRect(cell.translated(x, y), 2 * gap, 2 * gap)
        if self.hasFocus() and not self._pointer:
            painter.box(self.place_of(*self.cell), None, pen(theme, "surface", 4))
            painter.box(self.place_of(*self.cell), None, pen(theme, "text", 2))
