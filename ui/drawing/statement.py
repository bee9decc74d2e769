"""Draws a Statement: text that wraps, and shrinks until it fits its place."""

import numpy as np

from ..figures.spec import Statement
from .painter import Painter, wrap
from .panel import PanelDrawing

_LINE = 1.25  # times the size of its text


class StatementDrawing(PanelDrawing[Statement]):
    smallest = (12.0, 6.0)

    def _lines(self, scale: float) -> list[tuple[str, str, float, bool]]:
        """Each with its colour, its size and whether it is bold."""
        spec, width = self.spec, self.area.width() - self.reserved
        title = wrap(self.theme, spec.title, width, 1.1 * scale, bold=True)
        title += [""] * (2 - len(title))  # so that statements side by side line up
        return [
            (spec.judgement, spec.tone, 1.6 * scale, True),
            *((line, "text", 1.1 * scale, True) for line in title),
            *((line, "text", scale, False) for line in wrap(self.theme, spec.text, width, scale)),
        ]

    def draw(self, painter: Painter) -> None:
        area, em = self.area, painter.em
        for scale in np.linspace(1.15, 0.6, 12).tolist():
            lines = self._lines(scale)
            if sum(size for _, _, size, _ in lines) * _LINE * em <= area.height():
                break
        top = area.top()
        for text, role, size, bold in lines:
            height = size * _LINE * em
            painter.text(area.left(), top + height / 2, text, 0, role, size, bold, area.width())
            top += height
