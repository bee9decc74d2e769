"""Lets the mouse and the keys draw a prediction on the figure that shows it."""

import math

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from mentalbm.analysis.prediction import MOST_STEPS, SUMS, Point

from ...workspace.predictions import Predictions
from ..figure_view import FigureView


class SketchPad(QObject):
    def __init__(self, view: FigureView, predictions: Predictions) -> None:
        super().__init__(view)
        self._view, self._predictions = view, predictions
        self._last: Point | None = None  # of the stroke that is being drawn
        self.cursor: int | None = None  # the place in SUMS, once a key has been used
        view.canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and self._predictions.sketching):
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
        if not (prediction := self._predictions.current):
            return
        before = self.cursor or 0
        self.cursor = 0 if self.cursor is None else min(max(before + across, 0), len(SUMS) - 1)
        heights = (*prediction.sketch[[self.cursor, before]], MOST_STEPS / 2)
        height = next(each for each in heights if not math.isnan(each))
        point = (SUMS[self.cursor], height + up)
        self._predictions.draw(point, point)
