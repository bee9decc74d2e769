"""The grid that a code is painted on: a row for each number, and a column for each unit."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from mentalbm.arrays import Array
from mentalbm.model.drawn import LARGEST_OPERAND, NUMBERS

from ...drawing.painter import CENTRE, RIGHT, Painter, pen, ramp
from ...style.appearance import Appearance
from ...widgets.controls import named

Cell = tuple[int, int]  # row and column, from 0
_MOVES = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


def twins(matrix: Array) -> Array:
    """(numbers,): true for a number whose pattern is not its own."""
    return (matrix[:, None] == matrix[None]).all(axis=2).sum(axis=1) > 1


class PaintGrid(QFrame):
    """It holds a stroke until the button is let go, so that one Undo takes the whole of it back."""

    touched = Signal()  # `matrix` has changed in mid-stroke
    painted = Signal()  # a stroke has ended
    unit_wanted = Signal(int)  # at this column
    unit_unwanted = Signal(int)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        named(self, "Grid to paint the code on", role="card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._appearance = appearance
        self.matrix: Array = np.zeros((NUMBERS, 1))
        self.brush = 1.0
        self.cell: Cell = (0, 0)  # where the keyboard paints
        self._ink: float | None = None  # of the stroke under way
        appearance.changed.connect(self.update)

    def display(self, matrix: Array) -> None:
        if self._ink is None or matrix.shape != self.matrix.shape:
            self.matrix = matrix
            self._move_to(*self.cell)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 120)

    def place_of(self, row: int, column: int) -> QRectF:
        cells = self._cells()
        width, height = cells.width() / self.matrix.shape[1], cells.height() / NUMBERS
        return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

    def _cells(self) -> QRectF:
        em = self._appearance.theme.em
        return QRectF(self.rect()).adjusted(4.2 * em, 0.8 * em, -0.8 * em, -2.9 * em)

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
            self.touched.emit()

    def _end_stroke(self) -> None:
        if self._ink is not None:
            self._ink = None
            self.painted.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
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
        super().paintEvent(event)
        with QPainter(self) as qt:
            painter = Painter(qt, self._appearance.theme)
            self._draw_labels(painter)
            self._draw_cells(painter)

    def _draw_labels(self, painter: Painter) -> None:
        cells, one, em = self._cells(), self.place_of(0, 0), painter.em
        size = min(0.9, one.height() / em)
        shared = twins(self.matrix) & self.matrix.any()
        for row, twin in enumerate(shared.tolist()):
            x, y = cells.left() - 0.4 * em, self.place_of(row, 0).center().y()
            number = f"! {row + 1}" if twin else str(row + 1)
            painter.text(x, y, number, RIGHT, "bad" if twin else "muted", size)
        stride = next((step for step in (1, 2, 5) if step * one.width() > 1.4 * em), 10)
        for unit in range(stride, self.matrix.shape[1] + 1, stride):
            x = self.place_of(0, unit - 1).center().x()
            painter.text(x, cells.bottom() + 0.8 * em, str(unit), CENTRE, "muted")
        painter.text(cells.center().x(), cells.bottom() + 2 * em, "unit", CENTRE, "muted")
        for name, share in (("operands and sums", 0.25), ("sums only", 0.75)):
            y = cells.top() + share * cells.height()
            painter.upright_text(1.1 * em, y, name, cells.height() / 2 - em / 2)

    def _draw_cells(self, painter: Painter) -> None:
        cells, theme, units = self._cells(), painter.theme, self.matrix.shape[1]
        shades = ramp(theme.sequential)
        pixels = shades[np.rint(self.matrix * (len(shades) - 1)).astype(int)].tobytes()
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        picture = QImage(pixels, units, NUMBERS, 3 * units, QImage.Format.Format_RGB888)
        painter.qt.drawImage(cells, picture)
        faint, strong = pen(theme, "border"), pen(theme, "outline", 1.5)
        for x in np.linspace(cells.left(), cells.right(), units + 1).tolist():
            painter.line(x, cells.top(), x, cells.bottom(), faint)
        for row, y in enumerate(np.linspace(cells.top(), cells.bottom(), NUMBERS + 1).tolist()):
            stroke = strong if row == LARGEST_OPERAND else faint
            painter.line(cells.left(), y, cells.right(), y, stroke)
        if self.hasFocus():
            painter.box(self.place_of(*self.cell), None, pen(theme, "surface", 4))
            painter.box(self.place_of(*self.cell), None, pen(theme, "positive", 2))
