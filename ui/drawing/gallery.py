"""Draws a Gallery: a small picture of the table for each hidden unit, over a key."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.arrays import Array
from mentalbm.charts import Gallery

from .grid import draw_image
from .painter import LINE, RIGHT, SMALL, Painter, pen, ramp, text_width, wrap
from .panel import Hit, Layer, PanelDrawing

_AXES = "first number ↓   second number →"


class GalleryDrawing(PanelDrawing[Gallery]):
    smallest = (21.0, 10.0)

    def arrange(self) -> None:
        area, em, count = self.area, self.theme.em, len(self.spec.order)
        self._note = wrap(self.theme, self.spec.note, area.width())
        room = area.adjusted(0, (len(self._note) * LINE * SMALL + 0.6) * em, 0, -1.5 * em)

        def pitch_of(across: int) -> float:
            return min(room.width() / across, room.height() / math.ceil(count / across))

        across = max(range(1, count + 1), key=pitch_of)
        pitch, stride = pitch_of(across), min(room.width() / across, 1.15 * pitch_of(across))
        first = QRectF(room.left(), room.top(), 0.88 * pitch, 0.88 * pitch)
        self._places = {
            unit: first.translated(place % across * stride, place // across * pitch)
            for place, unit in enumerate(self.spec.order)
        }

    def layers(self) -> list[Layer]:
        gallery = self.spec
        return [
            Layer(self.draw, (gallery.pictures, gallery.colour, len(self._note))),
            Layer(self._draw_marks, (gallery.note, gallery.marked, gallery.selected)),
        ]

    def _draw_activity(self, painter: Painter, place: QRectF, activity: Array) -> None:
        shades = ramp((self.theme["grid"], self.theme[self.spec.colour]))
        draw_image(painter, place, shades[np.rint(activity.clip(0, 1) * 254).astype(int)], 180)

    def draw(self, painter: Painter) -> None:
        for unit, place in self._places.items():
            self._draw_activity(painter, place, self.spec.pictures[unit])
        area, em = self.area, painter.em
        y, right = area.bottom() - 0.5 * em, area.right() - text_width(self.theme, " on")
        bar = QRectF(right - 3 * em, y - 0.3 * em, 3 * em, 0.6 * em)
        self._draw_activity(painter, bar, np.linspace(0, 1, 30)[None])
        painter.text(bar.left() - 0.3 * em, y, "off", RIGHT, "muted")
        painter.text(area.right(), y, "on", RIGHT, "muted")
        painter.text(area.left(), y, _AXES, role="muted", room=area.width() - 6.5 * em)

    def _draw_marks(self, painter: Painter) -> None:
        gallery = self.spec
        painter.lines(self.area, self._note)
        (row, column), (_, rows, columns) = gallery.marked, gallery.pictures.shape
        painter.set_style("text", pen(self.theme, "surface", 1))
        for place in self._places.values():
            within = QPointF((column + 0.5) / columns, (row + 0.5) / rows) * place.width()
            radius = 0.07 * place.width()
            painter.qt.drawEllipse(place.topLeft() + within, radius, radius)
        if gallery.selected is not None:
            place = self._places[gallery.selected].adjusted(-2, -2, 2, 2)
            painter.box(place, None, pen(self.theme, "positive", 2.5), 0.2 * painter.em)

    def probe(self, point: QPointF) -> Hit | None:
        for unit, place in self._places.items():
            if place.contains(point):
                return Hit(f"Hidden unit {unit + 1} {self.spec.habits[unit]}", ("hidden", unit))
        return None
