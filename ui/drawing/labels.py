"""Writes among a plot's marks, clear of them: tags, the names of points, and those of lines."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from mentalbm.arrays import Array
from mentalbm.charts import Series

from ..style.theme import Theme
from .painter import Painter, colour, inks_on, pen, ramp, text_width
from .scales import AxisScale

Placed = Sequence[tuple[Series, Array, Array]]  # with the places of their points, across and down
_INDENT = 2.0  # ems before a line's name, for the leader and the marker


def within(area: QRectF, xs: Array, ys: Array) -> Array:
    return (area.left() <= xs) & (xs <= area.right()) & (area.top() <= ys) & (ys <= area.bottom())


def draw_tags(
    painter: Painter, inner: QRectF, across: AxisScale, series: Series, xs: Array, ys: Array
) -> None:
    """After the point's interval, or before it where the plot ends too soon."""
    em, theme = painter.em, painter.theme
    for i in np.flatnonzero(np.isfinite(xs + ys)).tolist() if series.tags else []:
        ends = [xs[i], *(across.place(e[i]) for e in (series.low, series.high) if e is not None)]
        ends += [across.place(0)] if series.bars == "across" and series.x[i] < 0 else []
        left, width = np.nanmax(ends) + 0.6 * em, text_width(theme, series.tags[i])
        if left + width > inner.right():
            left = np.nanmin(ends) - 0.6 * em - width
        solid = series.bars == "across" and not any(series.hollow[i : i + 1])
        if solid and across.place(0) <= left < xs[i]:
            (ink,) = inks_on(ramp((theme[series.colour],))[:1])
            painter.text(left, ys[i], series.tags[i], role=ink)
        elif left >= inner.left():
            painter.box(QRectF(left - 2, ys[i] - 0.6 * em, width + 4, 1.2 * em), "surface")
            painter.text(left, ys[i], series.tags[i])


def name_points(painter: Painter, inner: QRectF, placed: Placed) -> None:
    """Each at the first corner of its point that covers no named point, name or line."""
    em, named = painter.em, [(series, xs, ys) for series, xs, ys in placed if series.show_names]
    points = [point for s, xs, ys in named for point in zip(s.names, xs, ys, strict=True)]
    points = [(name, x, y) for name, x, y in points if np.isfinite(x + y)]
    taken = [QRectF(x - em / 3, y - em / 3, em / 1.5, em / 1.5) for _, x, y in points]
    for series, xs, ys in placed if points else []:
        if series.line == "solid":
            corners = np.column_stack([xs, ys])
            along = np.concatenate(np.linspace(corners[:-1], corners[1:], 4))
            taken += [QRectF(x, y, 1, 1) for x, y in along[np.isfinite(along).all(1)].tolist()]
    for name, x, y in points:
        width = text_width(painter.theme, name, bold=True)
        places = [
            QRectF(x + dx, y + dy * em - em / 2, width, em)
            for dy in (-1, 1, -1.9, 1.9)
            for dx in (0.5 * em, -0.5 * em - width)
        ]
        inside = [place for place in places if inner.contains(place)] or places
        place = next((p for p in inside if not any(map(p.intersects, taken))), inside[0])
        taken.append(place)
        painter.box(place, colour(painter.theme, "surface", 0.8))
        painter.text(place.left(), place.center().y(), name, bold=True)


def end_room(theme: Theme, lines: Sequence[Series]) -> float:
    widths = (text_width(theme, series.label, 1, series.line == "solid") for series in lines)
    return max(widths) + _INDENT * theme.em if lines else 0


def spread(wanted: Array, gap: float, top: float, bottom: float) -> Array:
    """Heights near the wanted ones, which are in order, but a gap apart and within bounds."""
    steps = gap * np.arange(len(wanted))
    pushed_down = np.maximum.accumulate(wanted - steps)
    pushed_up = np.minimum.accumulate((wanted - steps)[::-1])[::-1]
    return ((pushed_down + pushed_up) / 2).clip(top, bottom - steps[-1]) + steps


def name_ends(painter: Painter, inner: QRectF, room: float, lines: Placed) -> None:
    """Beside the plot, level with each line's last point in sight, so that no key is needed."""
    seen = ((line, xs, ys, within(inner, xs, ys)) for line, xs, ys in lines)
    ends = [(line, xs[shown][-1], ys[shown][-1]) for line, xs, ys, shown in seen if shown.any()]
    ends.sort(key=lambda end: end[2])
    if not ends:
        return
    em, left = painter.em, inner.right()
    gap, wanted = min(1.2 * em, inner.height() / len(ends)), np.array([y for _, _, y in ends])
    heights = spread(wanted, gap, inner.top() + gap / 2, inner.bottom() - gap / 2)
    leader, size = pen(painter.theme, "outline", 0.7, "dashed"), min(gap / em, 1)
    for (series, x, y), height in zip(ends, heights.tolist(), strict=True):
        if left - x < 0.2 * inner.width():  # a longer leader would pass for a line
            painter.line(x + 0.5 * em, y, left + 0.7 * em, height, leader)
        painter.marker(left + 1.2 * em, height, series.colour, series.marker == "hollow")
        strong = series.line == "solid"
        role, width = "text" if strong else "muted", room - (_INDENT - 0.2) * em
        painter.text(left + _INDENT * em, height, series.label, 0, role, size, strong, width)
