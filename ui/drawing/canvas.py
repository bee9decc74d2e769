"""Shows a figure's drawing on the screen, and paints again only the panels that have changed."""

import os
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from mentalbm.charts import Panel, Series

from .painter import Painter
from .panel import PanelDrawing

# Qt would share large fills among threads, and then wait for cores that a study is using.
os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")


def _alike(a: object, b: object) -> bool:
    """Whether two panels, or parts of them, would be drawn the same."""
    if a is b or type(a) is not type(b):
        return a is b
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return (a.dtype, a.shape) == (b.dtype, b.shape) and a.tobytes() == b.tobytes()
    if isinstance(a, Panel | Series):
        return all(map(_alike, vars(a).values(), vars(b).values()))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_alike, a, b))
    return callable(a) or bool(a == b)  # a function only serves the pointer


def _looks(part: PanelDrawing[Any]) -> object:
    return part.area, part.theme, part.reserved, part.spec


def _backdrops(parts: list[PanelDrawing[Any]]) -> object:
    return [(part.area, part.theme, part.backdrop) for part in parts if part.backdrop]


def _bounds(part: PanelDrawing[Any]) -> QRect:
    """An outline may reach a little beyond its panel."""
    return part.area.toRect().adjusted(-3, -3, 3, 3)


class Canvas(QWidget):
    """It keeps a picture, so that a readout moving over it costs no drawing."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self._parts: list[PanelDrawing[Any]] = []
        self._ground, self._stale = "", QRegion()
        self._picture, self._backdrop = QImage(), QImage()

    def display(self, parts: list[PanelDrawing[Any]], ground: str) -> None:
        if len(parts) != len(self._parts) or ground != self._ground:
            self._stale += self.rect()
        if ground != self._ground or _backdrops(parts) != _backdrops(self._parts):
            self._backdrop = QImage()
        for old, new in zip(self._parts, parts, strict=False):
            if not _alike(_looks(old), _looks(new)):
                self._stale += _bounds(old) | _bounds(new)
        self._parts, self._ground = parts, ground
        self.update(self._stale)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatio()
        if self._picture.size() != self.size() * ratio:
            self._picture = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
            self._picture.setDevicePixelRatio(ratio)
            self._stale, self._backdrop = QRegion(self.rect()), QImage()
        if self._backdrop.isNull():
            self._backdrop = self._picture.copy()
            self._backdrop.fill(QColor(self._ground))
            with QPainter(self._backdrop) as painter:
                for part in self._parts:
                    painter.setClipRect(_bounds(part))
                    part.draw_backdrop(Painter(painter, part.theme))
        stale, self._stale = self._stale, QRegion()
        with QPainter(self._picture) as painter:
            painter.setClipRegion(stale)
            painter.drawImage(0, 0, self._backdrop)
            for part in self._parts:
                if stale.intersects(_bounds(part)):
                    painter.setClipRegion(stale & _bounds(part))
                    part.draw(Painter(painter, part.theme))
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture)

    def hideEvent(self, event: QHideEvent) -> None:
        """A hidden page keeps no pictures."""
        self._picture, self._backdrop = QImage(), QImage()
