"""Draws what stands around a figure's panels: its title above, its key and small print below."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from mentalbm.charts import Figure, Series

from ..style.theme import Theme
from .painter import LINE, Line, Painter, colour, pen, text_height, text_width, wrap
from .panel import PanelDrawing
from .plot import series_pen

_MOST_LINES = 4  # of small print; only the caveat and the credit may need more


def _key_places(theme: Theme, key: Sequence[Series], width: float) -> list[QRectF]:
    """From the top left corner, wrapped to the width."""
    places, x, y, height = [], 0.0, 0.0, LINE * theme.em
    for entry in key:
        needed = 2 * theme.em + text_width(theme, entry.label)
        if x and x + needed > width:
            x, y = 0, y + height
        places.append(QRectF(x, y, width - x, height))
        x += needed + 0.8 * theme.em
    return places


class Margin(PanelDrawing[tuple[list[Line], Sequence[Series]]]):
    """Lines of text under a key, either of which may be empty."""

    def draw(self, painter: Painter) -> None:
        (lines, key), area, em = self.spec, self.area, painter.em
        for entry, place in zip(key, _key_places(self.theme, key, area.width()), strict=True):
            x, y = area.left() + place.left(), area.top() + place.center().y()
            if entry.low is not None and entry.interval == "band":
                band = QRectF(x, y - 0.4 * em, 1.6 * em, 0.8 * em)
                painter.box(band, colour(self.theme, entry.colour, 0.2))
            if entry.bars != "none":
                fill = None if entry.marker == "hollow" else entry.colour
                bar = QRectF(x + 0.4 * em, y - 0.4 * em, 0.8 * em, 0.8 * em)
                painter.box(bar, fill, pen(self.theme, entry.colour))
            elif entry.line != "none":
                painter.line(x, y, x + 1.6 * em, y, series_pen(self.theme, entry))
            if entry.marker != "none" and entry.bars == "none":
                painter.marker(x + 0.8 * em, y, entry.colour, entry.marker == "hollow")
            painter.text(x + 2 * em, y, entry.label, room=place.width() - 2 * em)
        painter.lines(area.adjusted(0, area.height() - text_height(self.theme, lines), 0, 0), lines)


def header(title: str, area: QRectF, theme: Theme) -> Margin:
    """At the top of the area. With no title it still takes a line."""
    line = Line(title, "text", 1.15, True)
    lines = wrap(theme, line, area.width()) or [line]
    # Two lines are made about equally long, so that no word is left by itself.
    while len(lines) == 2:
        longer = max(text_width(theme, half.text, half.size, half.bold) for half in lines)
        narrower = wrap(theme, line, longer - 1)
        if len(narrower) > 2 or narrower == lines:
            break
        lines = narrower
    place = QRectF(area.left(), area.top(), area.width(), text_height(theme, lines))
    return Margin((lines, ()), place, theme, False)


def footer(figure: Figure, area: QRectF, theme: Theme, exporting: bool) -> Margin:
    """At the foot of the area."""
    width = area.width()
    lines = wrap(theme, Line(f"{figure.caveat} {figure.credit}", size=0.8), width)
    if exporting and (spare := min(_MOST_LINES - len(lines), 2)) > 0:
        caption = wrap(theme, Line(figure.caption, size=0.8), width)
        if len(caption) > spare:  # the whole of it is in the file's metadata
            caption[spare - 1] = Line(f"{caption[spare - 1].text} …", size=0.8)
        lines = caption[:spare] + lines
    key_height = _key_places(theme, figure.key, width)[-1].bottom() if figure.key else 0
    place = area.adjusted(0, area.height() - key_height - text_height(theme, lines), 0, 0)
    return Margin((lines, figure.key), place, theme, exporting)
