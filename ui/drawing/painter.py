"""Small drawing tools in a theme's colours and sizes."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QTransform

from mentalbm.arrays import Array

from ..style.theme import BASE_EM, Theme, marker

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LINE = 1.3  # from one line of text to the next, in sizes of that text
SMALL = 0.9  # the size of ticks, notes and legends, in ems
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # an SVG cannot hold these
_SOLID = (Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
_DASHED = (Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)  # round dashes are slow to paint
_parsed = lru_cache(maxsize=256)(QColor.fromString)


class Line(NamedTuple):
    """A line of text, as one of several under each other."""

    text: str
    role: str = "muted"
    size: float = SMALL
    bold: bool = False


@lru_cache(maxsize=256)
def _font(pixels: int, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = QFont()
    font.setPixelSize(max(pixels, 1))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text keeps its width when an export is scaled.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=4096)
def _set_line(
    text: str, pixels: int, bold: bool, room: float | None = None
) -> tuple[str, QFont, float, float]:
    """The text as it fits its room, with its font, its width and the height of its capitals."""
    text = UNPRINTABLE.sub(" ", text)
    font, metrics = _font(pixels, bold)
    width = metrics.horizontalAdvance(text)
    if room is not None and width > room:
        font, metrics = _font(int(pixels * max(room / width, 0.72)), bold)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room + 2)
    return text, font, metrics.horizontalAdvance(text), metrics.capHeight()


def text_width(theme: Theme, text: str, size: float = SMALL, bold: bool = False) -> float:
    return _set_line(text, theme.px(size), bold)[2]


def wrap(theme: Theme, line: Line, width: float) -> list[Line]:
    """Broken between words to fit the width, and wherever the text has a break of its own."""
    texts: list[str] = []
    for first, *words in filter(None, map(str.split, line.text.splitlines())):
        texts.append(first)
        for word in words:
            if text_width(theme, f"{texts[-1]} {word}", line.size, line.bold) <= width:
                texts[-1] += f" {word}"
            else:
                texts.append(word)
    return [line._replace(text=text) for text in texts]


def text_height(theme: Theme, lines: Iterable[Line]) -> float:
    return LINE * theme.em * sum(line.size for line in lines)


def colour(theme: Theme, role: str, opacity: float = 1) -> QColor:
    result = QColor(_parsed(theme[role]))
    result.setAlphaF(opacity)
    return result


def pen(theme: Theme, role: str, width: float = 1, line: str = "solid") -> QPen:
    """`width` is in pixels at the usual text size, and grows with the text."""
    pixels = width * theme.weight * max(theme.em / BASE_EM, 1)
    style, cap = _DASHED if line == "dashed" else _SOLID
    return QPen(_parsed(theme[role]), pixels, style, cap, Qt.PenJoinStyle.RoundJoin)


@lru_cache(maxsize=64)
def ramp(stops: tuple[str, ...]) -> Array:
    """255 colours through the stops, as rows of red, green and blue."""
    channels = np.array([[c.red(), c.green(), c.blue()] for c in map(QColor, stops)]).T
    at, known = np.linspace(0, 1, 255), np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(at, known, row) for row in channels]).astype(np.uint8)


def shades(theme: Theme, role: str, activity: Array) -> Array:
    """Red, green and blue (..., 3), from the colour of a unit that is off to the role's."""
    return ramp((theme["grid"], theme[role]))[np.rint(activity.clip(0, 1) * 254).astype(int)]


def luminance(rgb: Array) -> Array:
    """WCAG's relative luminance (...) of colours (..., 3), whose channels run to 255."""
    linear = np.where(rgb <= 10, rgb / 255 / 12.92, ((rgb / 255 + 0.055) / 1.055) ** 2.4)
    return linear @ np.array([0.2126, 0.7152, 0.0722])


def inks_on(rgb: Array) -> list[QColor]:
    """Black or white for each of the colours, whichever stands out more: by at least 4.5 to 1."""
    return [_parsed("white" if dark else "black") for dark in (luminance(rgb) < 0.179).flat]


class Painter:
    """A QPainter (`qt`) that takes its colours as a theme's roles, and its sizes in ems."""

    def __init__(self, painter: QPainter, theme: Theme, exporting: bool = False) -> None:
        self.qt, self.theme, self.em, self.exporting = painter, theme, theme.em, exporting
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: float = LEFT,
        role: str | QColor = "text",
        size: float = SMALL,
        bold: bool = False,
        room: float | None = None,
    ) -> None:
        """One line, centred on y. To fit its `room` it shrinks a little, then is cut short."""
        if not text:
            return
        text, font, width, height = _set_line(text, self.theme.px(size), bold, room)
        self.qt.setFont(font)
        self.qt.setPen(_parsed(self.theme[role]) if isinstance(role, str) else role)
        self.qt.drawText(QPointF(x - align * width, y + height / 2), text)

    def upright_text(self, x: float, y: float, text: str, room: float, role: str = "muted") -> None:
        self.qt.save()
        self.qt.translate(x, y)
        self.qt.rotate(-90)
        self.text(0, 0, text, CENTRE, role, room=room)
        self.qt.restore()

    def lines(self, area: QRectF, lines: Iterable[Line], align: float = LEFT) -> None:
        """One under the other, from the top of the area."""
        x, top = area.left() + align * area.width(), area.top()
        for text, role, size, bold in lines:
            height = LINE * size * self.em
            self.text(x, top + height / 2, text, align, role, size, bold, area.width())
            top += height

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: QPen) -> None:
        self.qt.setPen(stroke)
        self.qt.drawLine(QPointF(x1, y1), QPointF(x2, y2))

    def set_style(self, fill: str | QColor | None, stroke: QPen | None = None) -> None:
        self.qt.setPen(stroke or Qt.PenStyle.NoPen)
        brush = _parsed(self.theme[fill]) if isinstance(fill, str) else fill
        self.qt.setBrush(brush or Qt.BrushStyle.NoBrush)

    def box(
        self, area: QRectF, fill: str | QColor | None, stroke: QPen | None = None, radius: float = 0
    ) -> None:
        self.set_style(fill, stroke)
        self.qt.drawRoundedRect(area, radius, radius)

    def image(self, area: QRectF, rgb: Array) -> None:
        """A cell for each colour of (rows, columns, 3)."""
        if self.exporting:  # viewers blur a small image when they enlarge it
            for axis, length in enumerate((area.height(), area.width())):
                rgb = rgb.repeat(max(int(3 * length) // rgb.shape[axis], 1), axis=axis)
        pixels, (height, width, _) = rgb.tobytes(), rgb.shape
        image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
        self.qt.drawImage(area, image.copy())  # a PDF keeps the image after `pixels` is gone

    def marker(self, x: float, y: float, role: str, hollow: bool = False) -> None:
        self.set_style("surface" if hollow else role, pen(self.theme, role, 1.3))
        self.symbols([(x, y)], role, 0.7)

    def symbols(self, places: Iterable[Sequence[float]], role: str, size: float) -> None:
        """The role's marker at each x and y, in the present style."""
        path = QTransform.fromScale(size * self.em, size * self.em).map(Symbols[marker(role)])
        for x, y in places:
            self.qt.drawPath(path.translated(x, y))
