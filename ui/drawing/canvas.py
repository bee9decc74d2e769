"""Shows a figure's drawing on the screen, and paints again only what has changed."""

import os
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QRegion, QTransform
from PySide6.QtWidgets import QWidget

from mentalbm.charts import alike

from .painter import Painter
from .panel import Layer, PanelDrawing

_OVERHANG = 3  # pixels that an outline may reach beyond its panel

# Qt would share large fills among threads, and then wait for cores that a study is using.
os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")


class _CachedPanel:
    """A panel, with one picture of its lower layers: those under the first that keeps changing."""

    def __init__(self, drawing: PanelDrawing[Any]) -> None:
        self.drawing, self._layers = drawing, drawing.layers()
        self.bounds = drawing.area.toRect().adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)
        self._changed: set[int] = set()  # the layers that the last change touched
        self._still = len(self._layers)  # how many layers belong in the picture
        self._pictured = 0  # how many are in it
        self._picture, self._transform = QImage(), QTransform()

    def follow(self, before: "_CachedPanel") -> bool:
        """Take over what can be kept of the panel that was here. Returns whether all can."""
        if _place(before.drawing) != _place(self.drawing):
            return False
        pairs = enumerate(zip_longest(self._layers, before._layers))
        changed = {
            i for i, (new, old) in pairs if not (new and old and alike(new.shows, old.shows))
        }
        self._changed = changed or before._changed
        self._still = min([self._still, *changed & before._changed]) if changed else before._still
        self._picture, self._transform = before._picture, before._transform
        self._pictured = before._pictured if all(i >= before._pictured for i in changed) else 0
        return not changed

    def paint(self, screen: QPainter) -> None:
        # In the device's own pixels, or a screen scaled by a fraction would shift the picture.
        transform = screen.deviceTransform()
        pixels = transform.mapRect(self.bounds.toRectF()).toAlignedRect()
        if transform != self._transform or pixels.size() != self._picture.size():
            self._picture = QImage(pixels.size(), QImage.Format.Format_RGB32)
            self._transform, self._pictured = transform, 0
        if not self._pictured:
            self._picture.fill(QColor(self.drawing.theme["surface"]))
        with QPainter(self._picture) as painter:
            painter.setTransform(transform * QTransform.fromTranslate(-pixels.x(), -pixels.y()))
            self._draw(painter, self._layers[self._pictured : self._still])
        self._pictured = self._still
        screen.setWorldTransform(transform.inverted()[0])
        screen.drawImage(pixels.topLeft(), self._picture)
        screen.setWorldTransform(QTransform())
        self._draw(screen, self._layers[self._still :])

    def _draw(self, painter: QPainter, layers: list[Layer]) -> None:
        painter.save()
        painter.setClipRect(self.bounds)
        for layer in layers:
            layer.draw(Painter(painter, self.drawing.theme))
        painter.restore()


def _place(drawing: PanelDrawing[Any]) -> object:
    return type(drawing), drawing.area, drawing.theme


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self._panels: list[_CachedPanel] = []
        self._ground = ""

    def display(self, drawings: list[PanelDrawing[Any]], ground: str) -> None:
        before, self._panels = self._panels, [_CachedPanel(drawing) for drawing in drawings]
        for old, new in zip(before, self._panels, strict=False):
            if not new.follow(old):
                self.update(QRegion(old.bounds) + new.bounds)
        if len(before) != len(drawings) or ground != self._ground:
            self._ground = ground
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ground = event.region()
            for panel in self._panels:
                if panel.bounds.isValid() and event.region().intersects(panel.bounds):
                    panel.paint(painter)
                    ground -= QRegion(panel.bounds)
            painter.setClipRegion(ground)
            painter.fillRect(event.rect(), QColor(self._ground))

    def hideEvent(self, event: QHideEvent) -> None:
        """A hidden page keeps no pictures."""
        self._panels = [_CachedPanel(panel.drawing) for panel in self._panels]
