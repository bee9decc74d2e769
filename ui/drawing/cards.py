"""Draws the panels that are mostly words: a Statement, a CodeTile and a Pattern."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.charts import CodeTile, Pattern, Statement

from .painter import RIGHT, Line, Painter, pen, shades, text_height, text_width, wrap
from .panel import Hit, PanelDrawing
from .units import draw_gauges, gauge_row


class StatementDrawing(PanelDrawing[Statement]):
    smallest = (12.0, 6.0)

    def lines(self) -> list[Line]:
        spec, width = self.spec, self.area.width()
        title = wrap(self.theme, Line(spec.title, "text", 1.1, True), width)
        title += [Line("", size=1.1)] * (2 - len(title))  # so that statements side by side line up
        text = wrap(self.theme, Line(spec.text, "text", 1), width)
        return [Line(spec.judgement, spec.tone, 1.6, True), *title, *text]

    def draw(self, painter: Painter) -> None:
        judgement, *others = self.lines()
        painter.lines(self.area.adjusted(0, 0, -self.reserved, 0), [judgement])
        painter.lines(self.area.adjusted(0, text_height(self.theme, [judgement]), 0, 0), others)

    def probe(self, point: QPointF) -> Hit | None:
        return Hit("", self.spec.pick)


def size_alike(statements: list[StatementDrawing]) -> None:
    """As large as all can be, or a short one would look more important than a long one."""
    usual = statements[0].theme.em if statements else 0
    for scale in np.linspace(1.15, 0.6, 12).tolist():
        for statement in statements:
            statement.theme = statement.theme.sized(scale * usual)
        if all(text_height(s.theme, s.lines()) <= s.area.height() for s in statements):
            return


class CodeTileDrawing(PanelDrawing[CodeTile]):
    smallest = (12.5, 5.0)

    def arrange(self) -> None:
        width, height = self.smallest  # its text grows a little in a gallery of few codes
        em = min(self.area.width() / width, self.area.height() / height, 1.3 * self.theme.em)
        self.theme = self.theme.sized(em)

    def draw(self, painter: Painter) -> None:
        tile, theme, inner = self.spec, self.theme, self.area.adjusted(2, 2, -2, -2)
        side = min(inner.height(), inner.width() - 8.2 * theme.em)
        picture = QRectF(inner.left(), inner.top(), side, side)
        painter.image(picture, shades(theme, tile.colour, tile.patterns))
        if 0 < tile.progress < 1:
            painter.box(picture.adjusted(0, side - 3, side * (tile.progress - 1), 0), "accent")
        words = self.area.adjusted(side + 0.6 * theme.em, 0, -2, 0)
        small = wrap(theme, Line(f"{tile.learning}\n{tile.reason}", size=0.75), words.width())
        result = Line(tile.result, tile.tone, bold=tile.tone == "good")
        lines = [Line(tile.title, "text", bold=True), result, *small]
        while lines and text_height(theme, lines) > words.height() + 0.4 * theme.em:
            lines.pop()
        painter.lines(words, lines)
        if tile.selected and not self.exporting:
            painter.box(self.area.adjusted(1, 1, -1, -1), None, pen(theme, "accent", 2.5), 3)

    def probe(self, point: QPointF) -> Hit | None:
        return Hit(self.spec.readout, self.spec.pick)


class PatternDrawing(PanelDrawing[Pattern]):
    smallest = (18.0, 5.0)

    def arrange(self) -> None:
        card, em, count = self.spec, self.theme.em, len(self.spec.activity)
        self._inner = self.area.adjusted(0.7 * em, 1.6 * em, -0.7 * em, -0.5 * em)
        self._note = [Line(card.note)]  # with no room for a second line, it shrinks to fit
        if self.area.height() >= 6.2 * em:
            self._note = wrap(self.theme, Line(card.note), self._inner.width())
        row = self._inner.adjusted(0, text_height(self.theme, self._note) + 0.35 * em, 0, 0)
        pitch = max(row.width() / 26, 1.3 * em if card.labels else 0)  # alike on every card
        row.setWidth(min(row.width(), count * pitch))
        self._gauges = gauge_row(row, count)

    def draw(self, painter: Painter) -> None:
        card, inner, em = self.spec, self._inner, painter.em
        ticked = card.selected and not self.exporting
        edge = pen(self.theme, card.colour, 2.5) if ticked else pen(self.theme, "border")
        painter.box(self.area, "surface", edge, 0.45 * em)
        tag, y = f"✓ {card.tag}" if ticked else card.tag, self.area.top() + em
        room = inner.width() - self.reserved - text_width(self.theme, tag) - 1.5 * em
        painter.marker(inner.left() + 0.35 * em, y, card.colour)
        painter.text(inner.left() + 1.1 * em, y, card.title, size=1, bold=True, room=room)
        painter.text(inner.right() - self.reserved, y, tag, RIGHT, "muted")
        painter.lines(inner, self._note)
        draw_gauges(painter, self._gauges, card.activity, card.colour, card.labels)

    def probe(self, point: QPointF) -> Hit | None:
        card = self.spec
        for index, place in enumerate(self._gauges):
            if place.contains(point):
                return Hit(f"Unit {index + 1}: activity {card.activity[index]:.2f}", card.pick)
        return Hit("", card.pick)
