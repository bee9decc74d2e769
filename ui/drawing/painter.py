"""Small drawing tools in a theme's colours and sizes."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from mentalbm.arrays import Array
from mentalbm.charts import Series

from ..style.theme import BASE_EM, Theme, marker

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LINE = 1.3  # from one line of text to the next, in sizes of that text
SMALL = 0.9  # the size of ticks, notes and legends, in ems
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # an SVG cannot hold these
_LEAST_CONTRAST = 3.05  # 3:1, and a little for rounding
_SOLID = (Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
_DASHED = (Qt.PenStyle.DashLine, Qt.PenCapStyle.FlatCap)  # round dashes are slow to paint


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
        width = metrics.horizontalAdvance(text)
    return text, font, width, metrics.capHeight()


def text_width(theme: Theme, text: str, size: float = SMALL, bold: bool = False) -> float:
    return _set_line(text, theme.px(size), bold)[2]


def wrap(
    theme: Theme, text: str, width: float, size: float = SMALL, bold: bool = False
) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(theme, f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@lru_cache(maxsize=256)
def _named_colour(name: str) -> QColor:
    return QColor(name)


def colour(theme: Theme, role: str, opacity: float = 1) -> QColor:
    result = QColor(_named_colour(theme[role]))
    result.setAlphaF(opacity)
    return result


def pen(theme: Theme, role: str, width: float = 1, line: str = "solid", opacity: float = 1) -> QPen:
    """`width` is in pixels at the usual text size, and grows with the text."""
    pixels = width * theme.weight * max(theme.em / BASE_EM, 1)
    style, cap = _DASHED if line == "dashed" else _SOLID
    return QPen(colour(theme, role, opacity), pixels, style, cap, Qt.PenJoinStyle.RoundJoin)


def _luminance(rgb: Array) -> Array:
    """WCAG's relative luminance (...) of colours (..., 3), whose channels run from 0 to 1."""
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ np.array([0.2126, 0.7152, 0.0722])


def text_on(theme: Theme, role: str) -> QColor:
    """Black or white, whichever stands out more from this colour: by at least 4.5 to 1."""
    return QColor("white" if _luminance(ramp((theme[role],))[0] / 255) < 0.179 else "black")


@lru_cache(maxsize=256)
def _faintest(ink: str, ground: str) -> QColor:
    """The palest shade of the ink that still stands out from the ground as a mark must."""
    shades = ramp((ink, ground))[:150]
    ratio = (_luminance(shades / 255) + 0.05) / (_luminance(ramp((ground,))[0] / 255) + 0.05)
    palest = np.flatnonzero(np.maximum(ratio, 1 / ratio) >= _LEAST_CONTRAST).max(initial=0)
    return QColor(*shades[palest].tolist())


def series_pen(theme: Theme, series: Series) -> QPen:
    if series.line == "faint":
        stroke = pen(theme, series.colour)
        stroke.setColor(_faintest(theme[series.colour], theme["surface"]))
        return stroke
    return pen(theme, series.colour, 1.4 if series.line == "dashed" else 2.6, series.line)


@lru_cache(maxsize=16)
def ramp(stops: tuple[str, ...]) -> Array:
    """255 colours through the stops, as rows of red, green and blue."""
    channels = np.array([[c.red(), c.green(), c.blue()] for c in map(QColor, stops)]).T
    at, known = np.linspace(0, 1, 255), np.linspace(0, 1, len(stops))
    return np.column_stack([np.interp(at, known, row) for row in channels]).astype(np.uint8)


@lru_cache(maxsize=64)
def _symbol(role: str, size: float) -> QPainterPath:
    return QTransform.fromScale(size, size).map(Symbols[marker(role)])


@lru_cache(maxsize=128)
def _rounded_box(width: float, height: float, radius: float, rgba: int, scale: float) -> QImage:
    size = (max(round(side * scale), 1) for side in (width, height))
    picture = QImage(QSize(*size), QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(rgba))
        painter.drawRoundedRect(picture.rect(), radius * scale, radius * scale)
    picture.setDevicePixelRatio(scale)
    return picture


def legend_layout(
    theme: Theme, entries: Sequence[Series], width: float
) -> list[tuple[Series, float, int]]:
    """Each entry with its x and its line, wrapped to the width."""
    placed, x, line = [], 0.0, 0
    for entry in entries:
        needed = 2 * theme.em + text_width(theme, entry.label)
        if x and x + needed > width:
            x, line = 0, line + 1
        placed.append((entry, x, line))
        x += needed + 0.8 * theme.em
    return placed


def legend_height(theme: Theme, entries: Sequence[Series], width: float) -> float:
    return (legend_layout(theme, entries, width)[-1][2] + 1) * 1.3 * theme.em if entries else 0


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
        self.qt.setPen(_named_colour(self.theme[role]) if isinstance(role, str) else role)
        self.qt.drawText(QPointF(x - align * width, y + height / 2), text)

    def upright_text(self, x: float, y: float, text: str, room: float, role: str = "muted") -> None:
        self.qt.save()
        self.qt.translate(x, y)
        self.qt.rotate(-90)
        self.text(0, 0, text, CENTRE, role, room=room)
        self.qt.restore()

    def lines(
        self,
        area: QRectF,
        lines: Sequence[str],
        align: float = LEFT,
        size: float = SMALL,
        role: str = "muted",
        bold: bool = False,
    ) -> None:
        """One under the other, from the top of the area."""
        x = area.left() + align * area.width()
        for index, line in enumerate(lines):
            y = area.top() + (index + 0.5) * LINE * size * self.em
            self.text(x, y, line, align, role, size, bold, area.width())

    def paragraph(
        self, area: QRectF, text: str, align: float = LEFT, size: float = SMALL, role: str = "muted"
    ) -> None:
        self.lines(area, wrap(self.theme, text, area.width(), size), align, size, role)

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: QPen) -> None:
        self.qt.setPen(stroke)
        self.qt.drawLine(QPointF(x1, y1), QPointF(x2, y2))

    def set_style(self, fill: str | QColor | None, stroke: QPen | None = None) -> None:
        self.qt.setPen(stroke or Qt.PenStyle.NoPen)
        brush = _named_colour(self.theme[fill]) if isinstance(fill, str) else fill
        self.qt.setBrush(brush or Qt.BrushStyle.NoBrush)

    def box(
        self, area: QRectF, fill: str | QColor | None, stroke: QPen | None = None, radius: float = 0
    ) -> None:
        self.set_style(fill, stroke)
        if radius:
            self.qt.drawRoundedRect(area, radius, radius)
        else:
            self.qt.drawRect(area)

    def boxes(self, first: QRectF, shifts: Array, fill: QColor, radius: float) -> None:
        """Equal rounded boxes, at `shifts` (boxes, 2) from the first's place.

        The screen gets copies of one picture, which is far quicker than rounding each.
        """
        if self.exporting:
            for shift in shifts.tolist():
                self.box(first.translated(*shift), fill, None, radius)
            return
        scale = self.qt.deviceTransform().m11()
        picture = _rounded_box(first.width(), first.height(), radius, fill.rgba(), scale)
        for x, y in (shifts + first.topLeft().toTuple()).tolist():
            self.qt.drawImage(QPointF(x, y), picture)

    def marker(self, x: float, y: float, role: str, hollow: bool = False) -> None:
        self.set_style("surface" if hollow else role, pen(self.theme, role, 1.3))
        self.symbols([(x, y)], role, 0.7)

    def symbols(self, places: Iterable[Sequence[float]], role: str, size: float) -> None:
        """The role's marker at each x and y, in the present style."""
        path = _symbol(role, size * self.em)
        for x, y in places:
            self.qt.drawPath(path.translated(x, y))

    def legend(self, area: QRectF, entries: Sequence[Series]) -> None:
        em = self.em
        for entry, offset, line in legend_layout(self.theme, entries, area.width()):
            x, y = area.left() + offset, area.top() + (line + 0.5) * 1.3 * em
            if entry.low is not None and entry.interval == "band":
                band = QRectF(x, y - 0.4 * em, 1.6 * em, 0.8 * em)
                self.box(band, colour(self.theme, entry.colour, 0.2))
            if entry.bars != "none":
                self.box(QRectF(x + 0.4 * em, y - 0.4 * em, 0.8 * em, 0.8 * em), entry.colour)
            elif entry.line != "none":
                self.line(x, y, x + 1.6 * em, y, series_pen(self.theme, entry))
            if entry.marker != "none":
                self.marker(x + 0.8 * em, y, entry.colour, entry.marker == "hollow")
            self.text(x + 2 * em, y, entry.label, room=area.right() - x - 2 * em)
