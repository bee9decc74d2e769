"""Draws a Gallery: a small picture of the table for each hidden unit, over a key."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.charts import Gallery

from .painter import RIGHT, Line, Painter, pen, shades, text_height, wrap
from .panel import Hit, PanelDrawing
from .units import squares


class GalleryDrawing(PanelDrawing[Gallery]):
    smallest = (21.0, 10.0)

    def arrange(self) -> None:
        order, theme, em = self.spec.order, self.theme, self.theme.em
        self._note = wrap(theme, Line(self.spec.note), self.area.width())
        room = self.area.adjusted(0, text_height(theme, self._note) + 0.4 * em, 0, -1.3 * em)
        self._places = dict(zip(order, squares(room, len(order), ragged=1), strict=True))

    def draw(self, painter: Painter) -> None:
        gallery, area, theme, em = self.spec, self.area, self.theme, painter.em
        painter.lines(area, self._note)
        (row, column), (_, rows, columns) = gallery.marked, gallery.pictures.shape
        dot = QPointF((column + 0.5) / columns, (row + 0.5) / rows)
        for unit, place in self._places.items():
            side = place.width()
            painter.image(place, shades(theme, gallery.colour, gallery.pictures[unit]))
            painter.set_style("text", pen(theme, "surface"))
            painter.qt.drawEllipse(place.topLeft() + dot * side, 0.07 * side, 0.07 * side)
            if unit == gallery.selected:
                painter.box(place.adjusted(-2, -2, 2, 2), None, pen(theme, "positive", 2.5), 3)
        y, axes = area.bottom() - 0.5 * em, "first number ↓   second number →"
        bar = QRectF(area.right() - 4.4 * em, y - 0.3 * em, 3 * em, 0.6 * em)
        painter.image(bar, shades(theme, gallery.colour, np.linspace(0, 1, 30)[None]))
        painter.text(bar.left() - 0.3 * em, y, "off", RIGHT, "muted")
        painter.text(bar.right() + 0.3 * em, y, "on", role="muted")
        painter.text(area.left(), y, axes, role="muted", room=area.width() - 6.5 * em)

    def probe(self, point: QPointF) -> Hit | None:
        for unit, place in self._places.items():
            if place.contains(point):
                return Hit(f"Hidden unit {unit + 1} {self.spec.habits[unit]}", ("hidden", unit))
        return None
