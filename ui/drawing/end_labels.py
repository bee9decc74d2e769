"""Names each line of a plot in the margin beside its end, so that no legend is needed."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from mentalbm.arrays import Array
from mentalbm.charts import Series

from ..style.theme import Theme
from .painter import Painter, pen, text_width

_INDENT = 2.0  # ems, for the leader and the marker


def width(theme: Theme, lines: Sequence[Series]) -> float:
    widths = (text_width(theme, series.label, 1, series.line == "solid") for series in lines)
    return max(widths) + _INDENT * theme.em if lines else 0


def spread(wanted: Array, gap: float, top: float, bottom: float) -> Array:
    """Heights near the wanted ones, which are in order, but a gap apart and within bounds."""
    steps = gap * np.arange(len(wanted))
    pushed_down = np.maximum.accumulate(wanted - steps)
    pushed_up = np.minimum.accumulate((wanted - steps)[::-1])[::-1]
    return ((pushed_down + pushed_up) / 2).clip(top, bottom - steps[-1]) + steps


def draw(painter: Painter, margin: QRectF, lines: Sequence[tuple[Series, Array, Array]]) -> None:
    """Each line comes with the places of its points, across and down the figure."""
    ends = [(line, xs[np.isfinite(ys)][-1], ys[np.isfinite(ys)][-1]) for line, xs, ys in lines]
    if not ends:
        return
    ends.sort(key=lambda end: end[2])
    em, left = painter.em, margin.left()
    gap = min(1.2 * em, margin.height() / len(ends))
    wanted = np.array([y for _, _, y in ends])
    heights = spread(wanted, gap, margin.top() + gap / 2, margin.bottom() - gap / 2)
    for (series, x, y), height in zip(ends, heights.tolist(), strict=True):
        if margin.top() <= y <= margin.bottom() and left - 0.1 * margin.left() < x <= left:
            leader = pen(painter.theme, "outline", 0.7, "dashed")
            painter.line(x + 0.5 * em, y, left + 0.7 * em, height, leader)
        painter.marker(left + 1.2 * em, height, series.colour, series.marker == "hollow")
        size, strong = min(gap / em, 1), series.line == "solid"
        role, room = "text" if strong else "muted", margin.width() - (_INDENT - 0.2) * em
        painter.text(left + _INDENT * em, height, series.label, 0, role, size, strong, room)
