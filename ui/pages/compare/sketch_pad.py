"""Lets the mouse and the keys draw a prediction on the figure that shows it."""

import math

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from mentalbm.analysis.prediction import MOST_STEPS, SUMS, Point

from ...workspace.comparing import Comparing
from ..figure_view import FigureView


class SketchPad(QObject):
    def __init__(self, view: FigureView, compare: Comparing) -> None:
        super().__init__(view)
        self._view, self._compare, self._predictions = view, compare, compare.predictions
        self._last: Point | None = None  # of the stroke that is being drawn
        self.cursor: int | None = None  # the place in SUMS, once a key has been used
        view.canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and self._compare.sketching):
            return False
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._last = None
            return False
        if point := self._view.drawing.values_at(event.position()):
            self.cursor = None
            self._predictions.draw(self._last or point, point)
            self._last = point
        return True

    def nudge(self, across: int, up: int) -> None:
        """Move to another sum, which starts as high as the last, or raise the sketch here."""
        sketch, before = self._predictions.kept[self._predictions.title].sketch, self.cursor or 0
        self.cursor = 0 if self.cursor is None else min(max(before + across, 0), len(SUMS) - 1)
        heights = (*sketch[[self.cursor, before]], MOST_STEPS / 2)
        height = next(height for height in heights if not math.isnan(height))
        point = (SUMS[self.cursor], height + up)
        self._predictions.draw(point, point)
