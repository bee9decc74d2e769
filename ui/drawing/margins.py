"""Draws what stands around a figure's panels: its title above, its key and small print below."""

from PySide6.QtCore import QRectF

from mentalbm.charts import Figure

from .painter import LINE, Painter, legend_height, text_width, wrap
from .panel import Layer, PanelDrawing

_TITLE, _SMALL_PRINT = 1.15, 0.8  # sizes of text, in ems
_MOST_LINES = 4  # of small print; only the caveat and the credit may need more


class HeaderDrawing(PanelDrawing[Figure]):
    def fit(self, buttons: float) -> float:
        """Shrink to the top of the figure's area, beside its buttons. Returns the height."""
        width = self.area.width() - buttons
        self._lines = wrap(self.theme, self.spec.title, width, _TITLE, bold=True)
        if len(self._lines) == 2:  # of about one length, so that no word is left by itself
            words = self.spec.title.split()
            cuts = ([" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, len(words)))
            self._lines = min(cuts, key=lambda lines: max(map(self._width, lines)))
        height = LINE * _TITLE * self.theme.em * max(len(self._lines), 1)
        self.area = QRectF(self.area.left(), self.area.top(), width, height)
        return height

    def _width(self, line: str) -> float:
        return text_width(self.theme, line, _TITLE, True)

    def layers(self) -> list[Layer]:
        return [Layer(self.draw, self._lines)]

    def draw(self, painter: Painter) -> None:
        painter.lines(self.area, self._lines, size=_TITLE, role="text", bold=True)


class FooterDrawing(PanelDrawing[Figure]):
    def fit(self) -> float:
        """Shrink to the foot of the figure's area. Returns the height."""
        figure, theme, width = self.spec, self.theme, self.area.width()
        self._lines = wrap(theme, f"{figure.caveat} {figure.credit}", width, _SMALL_PRINT)
        if self.exporting:  # the whole caption is in the file's metadata
            caption = wrap(theme, figure.caption, width, _SMALL_PRINT)
            spare = min(max(_MOST_LINES - len(self._lines), 0), 2)
            if 0 < spare < len(caption):
                caption[spare - 1] += " …"
            self._lines = caption[:spare] + self._lines
        self._key_height = legend_height(theme, figure.key, width)
        height = self._key_height + len(self._lines) * LINE * _SMALL_PRINT * theme.em
        self.area = QRectF(self.area.left(), self.area.bottom() - height, width, height)
        return height

    def layers(self) -> list[Layer]:
        return [Layer(self.draw, (self.spec.key, self._lines))]

    def draw(self, painter: Painter) -> None:
        painter.legend(self.area, self.spec.key)
        painter.lines(self.area.adjusted(0, self._key_height, 0, 0), self._lines, size=_SMALL_PRINT)
