"""An export as it will look, drawn to fit whatever room there is."""

from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mentalbm.charts import Figure

from ..widgets.controls import named
from .formats import LARGEST, SMALLEST, Sheet, image

_LONGER_SIDE = 1300  # pixels
_SQUARE = 10  # of the chequered ground that shows through a transparent picture


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(QSize(240, 160))
        self.picture = QImage()

    def display(self, figure: Figure, sheet: Sheet) -> None:
        # Every size of one shape has the same layout, so a small picture shows it truly.
        sides = (sheet.width, sheet.height)
        shrink = max(_LONGER_SIDE * self.devicePixelRatio() / max(sides), SMALLEST / min(sides))
        width, height = (min(max(round(side * shrink), SMALLEST), LARGEST) for side in sides)
        self.picture = image(figure, replace(sheet, width=width, height=height))
        self._squares = [QColor(sheet.theme[role]) for role in ("surface", "grid")]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture.isNull():
            return
        ratio = self.devicePixelRatio()
        fitted = self.picture.scaled(
            self.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        place = QRect(self.rect().topLeft(), fitted.size() * (1 / ratio))
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.setClipRect(place)
            for x in range(0, self.width(), _SQUARE):
                for y in range(0, self.height(), _SQUARE):
                    painter.fillRect(x, y, _SQUARE, _SQUARE, self._squares[(x + y) // _SQUARE % 2])
            painter.drawImage(place, fitted)
