"""Draws units: visible ones as gauges, hidden ones as dots, and the handle of a number."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mentalbm.arrays import Array

from .painter import CENTRE, Painter, pen, shades, text_width
from .panel import tiled


def gauge_row(area: QRectF, count: int) -> list[QRectF]:
    pitch = area.width() / count
    gap = max(0.16 * pitch, min(1, pitch / 3))
    first = QRectF(area.left() + gap / 2, area.top(), pitch - gap, area.height())
    return [first.translated(index * pitch, 0) for index in range(count)]


def squares(area: QRectF, count: int, ragged: float = 0.65) -> list[QRectF]:
    """In rows, as large as they can be while clear of each other."""
    cells = tiled(area, count, ragged=ragged)
    half = 0.43 * min(cells[0].width(), cells[0].height()) if cells else 0
    return [QRectF(-half, -half, 2 * half, 2 * half).translated(cell.center()) for cell in cells]


def draw_gauges(
    painter: Painter, places: Sequence[QRectF], levels: Array, role: str, labels: Sequence[str] = ()
) -> None:
    """Each unit fills from the bottom with its activity, from 0 to 1."""
    for place, level in zip(places, levels.clip(0, 1).tolist(), strict=True):
        radius = min(0.15 * place.width(), 0.25 * painter.em)
        if level < 0.995:
            painter.box(place, "grid", radius=radius)
        if level > 0.005:
            painter.box(place.adjusted(0, place.height() * (1 - level), 0, 0), role, radius=radius)
    for place, level, label in zip(places, levels.tolist(), labels, strict=False):
        middle, ink = place.center(), "surface" if level > 0.6 else "text"
        if len(label) > 1 and text_width(painter.theme, label, 1, True) > place.width():
            painter.upright_text(middle.x(), middle.y(), label, place.height(), ink)
        else:
            painter.text(middle.x(), middle.y(), label, CENTRE, ink, 1, True, place.width() + 1)


def draw_dots(painter: Painter, places: Sequence[QRectF], levels: Array) -> None:
    """Each unit darkens with its activity, from 0 to 1."""
    painter.set_style(None)
    for place, shade in zip(places, shades(painter.theme, "muted", levels).tolist(), strict=True):
        painter.qt.setBrush(QColor(*shade))
        painter.qt.drawEllipse(place)


def draw_handle(painter: Painter, x: float, y: float, text: str, active: bool) -> None:
    """A number that can be dragged. It is filled while the keys would move it."""
    painter.set_style("text" if active else "surface", pen(painter.theme, "text", 1.6))
    painter.qt.drawEllipse(QPointF(x, y), 0.72 * painter.em, 0.72 * painter.em)
    painter.text(x, y, text, CENTRE, "surface" if active else "text", bold=True)
