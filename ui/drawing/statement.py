"""Draws a Statement: text that wraps, and shrinks until it fits its place."""

import numpy as np

from mentalbm.charts import Statement

from .painter import Painter, wrap
from .panel import PanelDrawing

_LINE = 1.25  # times the size of its text
_SCALES: list[float] = np.linspace(1.15, 0.6, 12).tolist()


class StatementDrawing(PanelDrawing[Statement]):
    smallest = (12.0, 6.0)
    _scale = 1.0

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

    def _fitting_scale(self) -> float:
        def fits(scale: float) -> bool:
            ems = sum(size for _, _, size, _ in self._lines(scale))
            return ems * _LINE * self.theme.em <= self.area.height()

        return next(filter(fits, _SCALES), _SCALES[-1])

    @staticmethod
    def size_alike(statements: "list[StatementDrawing]") -> None:
        """Or a short one would look more important than a long one."""
        scale = min((each._fitting_scale() for each in statements), default=1)
        for each in statements:
            each._scale = scale
            each.back.update()

    def draw(self, painter: Painter) -> None:
        area, em = self.area, painter.em
        top = area.top()
        for text, role, size, bold in self._lines(self._scale):
            height = size * _LINE * em
            painter.text(area.left(), top + height / 2, text, 0, role, size, bold, area.width())
            top += height
