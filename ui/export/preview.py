"""An export as it will look, drawn to fit whatever room there is."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.charts import Figure

from ..widgets.controls import named
from .formats import ExportOptions, paint

_SQUARE = 16  # of the chequered ground that shows through a transparent picture


class ExportPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 160)
        self._shown: tuple[Figure, ExportOptions] | None = None

    def display(self, figure: Figure, options: ExportOptions) -> None:
        self._shown = figure, options
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        figure, options = self._shown
        area = options.area.toRect()
        place = QRectF()
        place.setSize(area.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(self.rect().toRectF().center())
        with QPainter(self) as painter:
            painter.setViewport(place.toRect())
            painter.setWindow(area)
            painter.setClipRect(area)
            squares = [QColor(options.theme[role]) for role in ("surface", "grid")]
            for x in range(0, area.width(), _SQUARE):
                for y in range(0, area.height(), _SQUARE):
                    painter.fillRect(x, y, _SQUARE, _SQUARE, squares[(x + y) // _SQUARE % 2])
            paint(painter, figure, options)
