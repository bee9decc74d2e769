"""Draws a CodeTile: a code's patterns as a small picture, beside a few words on its result."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.charts import CodeTile

from .grid import draw_image
from .painter import Painter, pen, ramp, wrap
from .panel import Hit, PanelDrawing

_WIDEST_TEXT = 8.2  # ems
_LARGEST = 1.3  # times the usual size of text, in a gallery of few codes


class CodeTileDrawing(PanelDrawing[CodeTile]):
    smallest = (12.5, 5.0)

    def draw(self, painter: Painter) -> None:
        tile, theme = self.spec, self.theme
        width, height = self.smallest
        size = min(self.area.width() / width, self.area.height() / height) / theme.em
        size = min(size, _LARGEST)
        em = size * theme.em
        inner = self.area.adjusted(2, 2, -2, -2)
        side = min(inner.height(), inner.width() - _WIDEST_TEXT * em)
        picture = QRectF(inner.left(), inner.top(), side, side)
        shades = ramp((theme["grid"], theme[tile.colour]))
        draw_image(painter, picture, shades[np.rint(tile.patterns * 254).astype(int)], 360)
        if 0 < tile.progress < 1:
            under = QRectF(picture.left(), picture.bottom() - 3, side * tile.progress, 3)
            painter.box(under, "accent")
        left, top = picture.right() + 0.5 * em, inner.top()
        room = inner.right() - left
        lines = [
            (tile.title, "text", 0.9, True),
            (tile.result, tile.tone, 0.9, tile.tone == "good"),
        ]
        small = [tile.learning, *wrap(theme, tile.reason, room, 0.78 * size)]
        lines += [(line, "muted", 0.78, False) for line in filter(None, small)]
        for text, role, scale, bold in lines:
            line_height = 1.17 * scale * em
            if top + line_height < self.area.bottom() + 2:
                painter.text(left, top + line_height / 2, text, 0, role, scale * size, bold, room)
            top += line_height
        if tile.selected and not self.exporting:
            painter.box(self.area.adjusted(1, 1, -1, -1), None, pen(theme, "accent", 2.5), 3)

    def probe(self, point: QPointF) -> Hit | None:
        return Hit(self.spec.readout, self.spec.pick)
