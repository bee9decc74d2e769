"""The grid that a code is painted on: a row for each number, and a column for each unit."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.arrays import Array
from mentalbm.model.drawn import NUMBERS

from ...drawing.painter import RIGHT, Painter, pen, ramp
from ...style.appearance import Appearance
from ...widgets.controls import named

Cell = tuple[int, int]  # row and column, from 0
_BY_MOUSE = (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
_MOVES = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


def twins(matrix: Array) -> Array:
    """(numbers,): true for a number whose pattern is not its own."""
    return (matrix[:, None] == matrix[None]).all(axis=2).sum(axis=1) > 1


class PaintGrid(QWidget):
    """It holds a stroke until the button is let go, so that one Undo takes the whole of it back."""

    painted = Signal()  # a stroke has ended
    unit_wanted = Signal(int)  # at this column
    unit_unwanted = Signal(int)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        named(self, "Grid to paint the code on")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._appearance = appearance
        self.matrix: Array = np.zeros((NUMBERS, 1))
        self.brush, self._colour = 1.0, "text"
        self._by_keys = False  # the cursor shows only once the keys have been used
        self.cell: Cell = (0, 0)  # where the keyboard paints
        self._ink: float | None = None  # of the stroke under way
        appearance.changed.connect(self.update)

    def display(self, matrix: Array, colour: str) -> None:
        same = colour == self._colour and np.array_equal(matrix, self.matrix)
        if not same and (self._ink is None or matrix.shape != self.matrix.shape):
            self.matrix, self._colour = matrix, colour
            self._move_to(*self.cell)

    def minimumSizeHint(self) -> QSize:
        return QSize(90, 72)

    def place_of(self, row: int, column: int) -> QRectF:
        cells = self._cells()
        # In whole pixels, so that the gaps between cells are all alike.
        width, height = cells.width() // self.matrix.shape[1], cells.height() // NUMBERS
        width, height = max(width, 1), max(height, 1)
        return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

    def _cells(self) -> QRectF:
        em = self._appearance.theme.em
        return QRectF(self.rect()).adjusted(1.7 * em, 2, -2, -2)

    def _cell_at(self, point: QPointF) -> Cell:
        """It may lie outside the grid."""
        first = self.place_of(0, 0)
        away = point - first.topLeft()
        return math.floor(away.y() / first.height()), math.floor(away.x() / first.width())

    def _inside(self, cell: Cell) -> bool:
        return 0 <= cell[0] < NUMBERS and 0 <= cell[1] < self.matrix.shape[1]

    def _move_to(self, row: int, column: int) -> None:
        last_row, last_column = (size - 1 for size in self.matrix.shape)
        self.cell = row, column = min(max(row, 0), last_row), min(max(column, 0), last_column)
        value = self.matrix[self.cell]
        self.setAccessibleDescription(f"Number {row + 1}, unit {column + 1}: {value:.2g}")
        self.update()

    def _toggled(self, cell: Cell) -> float:
        """A stroke that starts on the brush's own shade rubs out."""
        return 0 if self._inside(cell) and self.matrix[cell] == self.brush else self.brush

    def _fill(self, cells: list[Cell], ink: float) -> None:
        fresh = [cell for cell in cells if self._inside(cell) and self.matrix[cell] != ink]
        for cell in fresh:
            self.matrix[cell] = ink
        if fresh:
            self._move_to(*fresh[-1])

    def _end_stroke(self) -> None:
        if self._ink is not None:
            self._ink = None
            self.painted.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._by_keys = False
        self._last = cell = self._cell_at(event.position())
        self._ink = self._toggled(cell) if event.button() == Qt.MouseButton.LeftButton else 0
        self._fill([cell], self._ink)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._ink is not None:
            start, self._last = self._last, self._cell_at(event.position())
            # A quick hand skips cells between two events.
            count = np.abs(np.subtract(self._last, start)).max() + 1
            line = np.linspace(start, self._last, count).round().astype(int).tolist()
            self._fill([(row, column) for row, column in line], self._ink)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_stroke()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._end_stroke()
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._by_keys = event.reason() not in _BY_MOUSE
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._by_keys = True
        key, start, digit = Qt.Key(event.key()), self.cell, event.text()
        if key in _MOVES:
            self._move_to(start[0] + _MOVES[key][0], start[1] + _MOVES[key][1])
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._dab([start, self.cell], self.brush)
        elif key == Qt.Key.Key_Space:
            self._dab([start], self._toggled(start))
        elif len(digit) == 1 and digit.isdecimal():
            self._dab([start], int(digit) if int(digit) < 2 else int(digit) / 10)
        elif key == Qt.Key.Key_Plus:
            self.unit_wanted.emit(start[1] + 1)
        elif key == Qt.Key.Key_Minus:
            self.unit_unwanted.emit(start[1])
        else:
            event.ignore()

    def _dab(self, cells: list[Cell], ink: float) -> None:
        self._fill(cells, ink)
        self.painted.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qt:
            painter = Painter(qt, self._appearance.theme)
            self._draw_labels(painter)
            self._draw_cells(painter)

    def _draw_labels(self, painter: Painter) -> None:
        x, height = self._cells().left() - 0.4 * painter.em, self.place_of(0, 0).height()
        stride = math.ceil(0.95 * painter.em / height)
        shared = twins(self.matrix) & self.matrix.any(axis=1)
        for row, twin in enumerate(shared.tolist()):
            if twin or (row + 1) % stride == 0:
                y, ink = self.place_of(row, 0).center().y(), "bad" if twin else "muted"
                painter.text(x, y, str(row + 1), RIGHT, ink, 0.82, bold=twin)

    def _draw_cells(self, painter: Painter) -> None:
        theme, one = painter.theme, self.place_of(0, 0)
        shades = ramp((theme["grid"], theme[self._colour]))
        gap = min(1.1, min(one.width(), one.height()) / 12)
        cell, radius = one.adjusted(gap, gap, -gap, -gap), 2 * gap
        for activity in np.unique(self.matrix).tolist():
            shade = QColor(*shades[round(activity * (len(shades) - 1))].tolist())
            places = np.argwhere(self.matrix == activity)[:, ::-1]
            painter.boxes(cell, places * (one.width(), one.height()), shade, radius)
        if self.hasFocus() and self._by_keys:
            painter.box(self.place_of(*self.cell), None, pen(theme, "surface", 4))
            painter.box(self.place_of(*self.cell), None, pen(theme, "text", 2))
