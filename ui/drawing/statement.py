"""Draws a Statement: text that wraps, and shrinks until it fits its place."""

import numpy as np
from PySide6.QtCore import QPointF

from mentalbm.charts import Statement

from .painter import Painter, wrap
from .panel import Hit, Layer, PanelDrawing

_LINE = 1.25  # times the size of its text
_SCALES: list[float] = np.linspace(1.15, 0.6, 12).tolist()


class StatementDrawing(PanelDrawing[Statement]):
    smallest = (12.0, 6.0)
    _scale = 1.0

    def _lines(self, scale: float) -> list[tuple[str, str, float, bool]]:
        """Each with its colour, its size and whether it is bold."""
        spec, width = self.spec, self.area.width()
        title = wrap(self.theme, spec.title, width, 1.1 * scale, bold=True)
        title += [""] * (2 - len(title))  # so that statements side by side line up
        text = (wrap(self.theme, part, width, scale) for part in spec.text.splitlines())
        return [
            (spec.judgement, spec.tone, 1.6 * scale, True),
            *((line, "text", 1.1 * scale, True) for line in title),
            *((line, "text", scale, False) for lines in text for line in lines),
        ]

    def _fitting_scale(self) -> float:
        def fits(scale: float) -> bool:
            ems = sum(size for _, _, size, _ in self._lines(scale))
            return ems * _LINE * self.theme.em <= self.area.height()

        return next(filter(fits, _SCALES), _SCALES[-1])

    @staticmethod
    def size_alike(statements: "list[StatementDrawing]") -> None:
        """Or a short one would look more important than a long one."""
        scale = min((statement._fitting_scale() for statement in statements), default=1)
        for statement in statements:
            statement._scale = scale

    def layers(self) -> list[Layer]:
        return [Layer(self.draw, (self.spec, self._scale, self.reserved))]

    def draw(self, painter: Painter) -> None:
        area, top, room = self.area, self.area.top(), self.area.width() - self.reserved
        for text, role, size, bold in self._lines(self._scale):
            height = size * _LINE * painter.em
            painter.text(area.left(), top + height / 2, text, 0, role, size, bold, room)
            top, room = top + height, area.width()

    def probe(self, point: QPointF) -> Hit | None:
        return Hit("", self.spec.pick)
