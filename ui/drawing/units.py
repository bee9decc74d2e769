"""Draws a row of units as gauges, and the card that shows one pattern."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF

from mentalbm.arrays import Array
from mentalbm.charts import Pattern

from .painter import CENTRE, RIGHT, Painter, pen, text_width, wrap
from .panel import Hit, PanelDrawing


def gauge_row(area: QRectF, count: int, pitch: float) -> list[QRectF]:
    gap = max(0.16 * pitch, min(1, pitch / 3))
    return [
        QRectF(area.left() + index * pitch + gap / 2, area.top(), pitch - gap, area.height())
        for index in range(count)
    ]


def draw_gauges(painter: Painter, places: Sequence[QRectF], levels: Array, role: str) -> None:
    """Each unit fills from the bottom with its activity, from 0 to 1."""
    for place, level in zip(places, levels.tolist(), strict=True):
        radius = min(0.15 * place.width(), 0.25 * painter.em)
        if level < 0.995:
            painter.box(place, "grid", radius=radius)
        if level > 0.005:
            painter.box(place.adjusted(0, place.height() * (1 - level), 0, 0), role, radius=radius)


def draw_labels(
    painter: Painter, places: Sequence[QRectF], levels: Array, labels: Sequence[str]
) -> None:
    """On gauges that have been drawn, in whichever colour stands out from each."""
    for place, level, label in zip(places, levels.tolist(), labels, strict=False):
        middle, role = place.center(), "surface" if level > 0.6 else "text"
        if len(label) > 1 and text_width(painter.theme, label, 1, True) > place.width():
            painter.upright_text(middle.x(), middle.y(), label, place.height(), role)
        else:
            painter.text(middle.x(), middle.y(), label, CENTRE, role, 1, True, place.width() + 1)


def draw_handle(painter: Painter, at: QPointF, text: str, active: bool) -> None:
    """A number that can be dragged. It is filled while the keys would move it."""
    painter.set_style("text" if active else "surface", pen(painter.theme, "text", 1.6))
    painter.qt.drawEllipse(at, 0.72 * painter.em, 0.72 * painter.em)
    painter.text(at.x(), at.y(), text, CENTRE, "surface" if active else "text", bold=True)


class PatternDrawing(PanelDrawing[Pattern]):
    smallest = (18.0, 5.0)

    def _note_lines(self) -> list[str]:
        em, card = self.theme.em, self.spec
        if self.area.height() < 6.2 * em:  # no room for a second line, so it shrinks to fit
            return [card.note]
        return wrap(self.theme, card.note, self.area.width() - 1.4 * em)

    def _gauges(self) -> list[QRectF]:
        em, count = self.theme.em, len(self.spec.activity)
        top = 1.9 + 1.2 * len(self._note_lines())
        row = self.area.adjusted(0.6 * em, top * em, -0.6 * em, -0.5 * em)
        pitch = row.width() / max(count, 26)
        if self.spec.labels:  # wide enough for them
            pitch = max(pitch, min(1.3 * em, row.width() / count))
        return gauge_row(row, count, pitch)

    def draw(self, painter: Painter) -> None:
        card, area, em = self.spec, self.area, painter.em
        ticked = card.selected and not self.exporting
        edge = pen(self.theme, card.colour, 2.5) if ticked else pen(self.theme, "border")
        painter.box(area, "surface", edge, 0.45 * em)
        left, right, y = area.left() + 0.7 * em, area.right() - 0.7 * em, area.top() + em
        painter.marker(left + 0.35 * em, y, card.colour)
        tag = f"✓ {card.tag}" if ticked else card.tag
        room = right - left - self.reserved - text_width(self.theme, tag) - 1.5 * em
        painter.text(left + 1.1 * em, y, card.title, size=1, bold=True, room=room)
        painter.text(right - self.reserved, y, tag, RIGHT, "muted")
        for number, line in enumerate(self._note_lines(), start=1):
            painter.text(left, y + 1.2 * number * em, line, role="muted", room=right - left)
        draw_gauges(painter, self._gauges(), card.activity, card.colour)
        draw_labels(painter, self._gauges(), card.activity, card.labels)

    def probe(self, point: QPointF) -> Hit | None:
        card = self.spec
        for index, place in enumerate(self._gauges()):
            if place.contains(point):
                return Hit(f"Unit {index + 1}: activity {card.activity[index]:.2f}", card.pick)
        return Hit("", card.pick)
