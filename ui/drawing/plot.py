"""Draws a Plot: its curves, markers and bars, on faint level lines and inside plain text."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from mentalbm.arrays import Array
from mentalbm.charts import Plot, Rule, Series

from ..style.theme import Theme
from . import labels
from .painter import CENTRE, RIGHT, Line, Painter, colour, luminance, pen, ramp, text_width, wrap
from .panel import Hit, PanelDrawing
from .scales import AxisScale

_LEAST_CONTRAST = 3.05  # 3:1, and a little for rounding


@lru_cache(maxsize=256)
def _faintest(ink: str, ground: str) -> QColor:
    """The palest shade of the ink that still stands out from the ground as a mark must."""
    shades = ramp((ink, ground))
    ratio = (luminance(shades[:150]) + 0.05) / (luminance(shades[-1]) + 0.05)
    palest = np.flatnonzero(np.maximum(ratio, 1 / ratio) >= _LEAST_CONTRAST).max(initial=0)
    return QColor(*shades[palest].tolist())


def series_pen(theme: Theme, series: Series) -> QPen:
    width = {"faint": 1, "dashed": 1.4}.get(series.line, 2.6)
    stroke = pen(theme, series.colour, width, series.line)
    if series.line == "faint":
        stroke.setColor(_faintest(theme[series.colour], theme["surface"]))
    return stroke


def _extent(plot: Plot, axis: str) -> Iterator[Array]:
    """Every value that the axis must reach."""
    for series in plot.series:
        yield series.x if axis == "x" else series.y
        if (series.interval == "across") == (axis == "x"):
            yield from (end for end in (series.low, series.high) if end is not None)
        if series.bars == ("across" if axis == "x" else "up"):
            yield np.zeros(1)
    yield np.array([rule.value for rule in plot.rules if rule.axis == axis])


class PlotDrawing(PanelDrawing[Plot]):
    @classmethod
    def least_room(cls, spec: Plot) -> tuple[float, float]:
        width = 9.5 if spec.y.shared or "\n" in spec.note else 12.5  # some are made to be narrow
        return width, 9.5 + 0.8 * spec.note.count("\n") + (0.9 if spec.headroom else 0)

    def arrange(self) -> None:
        plot, area, theme, em = self.spec, self.area, self.theme, self.theme.em
        headroom = plot.headroom or any(rule.axis == "x" and rule.label for rule in plot.rules)
        top = self.under_heading(plot.title, plot.note).top() + (1.3 if headroom else 0.4) * em
        bottom = max(area.bottom() - (2.6 if plot.x.label else 1.4) * em, top + 1)
        self.y = AxisScale(plot.y, _extent(plot, "y"), bottom, top, 0.06)
        apart = 0.8 * em if plot.y.names else max(1.6 * em, (bottom - top) / 7)
        self._y_ticks = self.y.ticks(lambda _: apart) if plot.series else []
        widest = max([em, *(text_width(theme, label) for _, label in self._y_ticks)])
        self._tick_room = 0 if plot.y.quiet else min(widest, 0.62 * area.width())
        left = area.left() + (1.8 if plot.y.label else 0.4) * em + self._tick_room
        self._ends = [s for s in plot.series if plot.end_labels and s.in_legend and s.label]
        self._end_room = min(labels.end_room(theme, self._ends), 0.35 * area.width())
        width = max(area.right() - 0.6 * em - self._end_room - left, 1)
        # A narrow plot needs a wider margin, or the markers at its ends are cut.
        margin = max(0.04, 0.7 * em / max(width, 7 * em))
        self.x = AxisScale(plot.x, _extent(plot, "x"), left, left + width, margin)
        self._inner = QRectF(left, top, width, bottom - top)

    def _places(self, series: Series) -> tuple[Array, Array]:
        return self.x.place(series.x), self.y.place(series.y + series.shift)

    def draw(self, painter: Painter) -> None:
        plot, inner, em = self.spec, self._inner, painter.em
        self.draw_heading(painter, plot.title, plot.note, plot.swatch, plot.headline)
        self._draw_axes(painter)
        placed = [(series, *self._places(series)) for series in plot.series]
        painter.qt.save()
        painter.qt.setClipRect(inner, Qt.ClipOperation.IntersectClip)
        for draw in (self._draw_bars, self._draw_interval, self._draw_line):
            for series, xs, ys in placed:
                draw(painter, series, xs, ys)
        painter.qt.restore()
        for series, xs, ys in placed:
            self._draw_markers(painter, series, xs, ys)
        for rule in plot.rules:
            self._draw_rule(painter, rule)
        for series, xs, ys in placed:
            labels.draw_tags(painter, inner, self.x, series, xs, ys)
        labels.name_points(painter, inner, placed)
        labels.name_ends(painter, inner, self._end_room, [p for p in placed if p[0] in self._ends])
        message = Line(plot.empty or ("" if self.exporting else plot.hint), size=1)
        middle = inner.adjusted(em, max(inner.height() / 2 - 1.5 * em, 0), -em, 0)
        painter.lines(middle, wrap(self.theme, message, middle.width()), CENTRE)

    def _draw_axes(self, painter: Painter) -> None:
        plot, area, inner, theme, em = self.spec, self.area, self._inner, self.theme, painter.em
        grid, gap = pen(theme, "grid"), (0.4 if plot.x.names else 1.6) * em
        for y, label in self._y_ticks:
            if not plot.y.names:
                painter.line(inner.left(), y, inner.right(), y, grid)
            if not plot.y.quiet:
                x = inner.left() - 0.4 * em
                painter.text(x, y, label, RIGHT, "muted", room=self._tick_room)
        for x, label in self.x.ticks(lambda t: text_width(theme, t) + gap) if plot.series else []:
            if plot.y.names:  # the values run across, so the grid lines stand upright
                painter.line(x, inner.top(), x, inner.bottom(), grid)
            self._write_centred(painter, x, inner.bottom() + 0.75 * em, label)
        self._write_centred(painter, inner.center().x(), inner.bottom() + 2.05 * em, plot.x.label)
        # A long label may run on past the foot of a short axis.
        room = area.bottom() - inner.top()
        length = min(text_width(theme, plot.y.label), room)
        middle = max(inner.center().y(), inner.top() + length / 2)
        painter.upright_text(area.left() + 0.55 * em, middle, plot.y.label, room)

    def _write_centred(
        self, painter: Painter, x: float, y: float, text: str, role: str = "muted"
    ) -> None:
        """As near to x as the panel's right edge allows."""
        room = self.area.width()
        x = min(x, self.area.right() - min(text_width(self.theme, text), room) / 2)
        painter.text(x, y, text, CENTRE, role, room=room)

    def _draw_rule(self, painter: Painter, rule: Rule) -> None:
        inner, em, stroke = self._inner, painter.em, pen(self.theme, rule.colour, 1, "dashed")
        x, y = self.x.place(rule.value), self.y.place(rule.value)
        if rule.axis == "y" and inner.top() <= y <= inner.bottom():
            painter.line(inner.left(), y, inner.right(), y, stroke)
            y += 0.65 * em if y + 1.1 * em < inner.bottom() else -0.65 * em
            painter.text(inner.left() + 0.3 * em, y, rule.label, role=rule.colour)
        if rule.axis == "x" and inner.left() <= x <= inner.right():
            painter.line(x, inner.top(), x, inner.bottom(), stroke)
            self._write_centred(painter, x, inner.top() - 0.65 * em, rule.label, rule.colour)

    def _draw_line(self, painter: Painter, series: Series, xs: Array, ys: Array) -> None:
        if series.line == "none":
            return
        painter.set_style(None, series_pen(self.theme, series))
        # Separate segments are far faster to paint, but break dashes and bloat a vector file.
        ends = np.column_stack([xs[:-1], ys[:-1], xs[1:], ys[1:]])
        if series.line == "dashed" or self.exporting:
            painter.qt.drawPath(arrayToQPath(xs, ys, connect="finite"))
        elif segments := [QLineF(*row) for row in ends[np.isfinite(ends).all(1)].tolist()]:
            painter.qt.drawLines(segments)

    def _draw_markers(self, painter: Painter, series: Series, xs: Array, ys: Array) -> None:
        if series.marker == "none":
            return
        places, inside = np.column_stack([xs, ys]), labels.within(self._inner, xs, ys)
        hollow = np.array(series.hollow or [series.marker == "hollow"] * len(places), bool)
        size = {"large": 1.15, "hollow": 0.62}.get(series.marker, 0.5 if len(places) > 9 else 0.7)
        edge = pen(self.theme, "surface" if series.marker == "large" else series.colour, 1.1)
        for fill, which in ((series.colour, ~hollow), ("surface", hollow)):
            painter.set_style(fill, edge)
            painter.symbols(places[inside & which].tolist(), series.colour, size)

    def _draw_bars(self, painter: Painter, series: Series, xs: Array, ys: Array) -> None:
        if series.bars == "none":
            return
        # A bar across has its row to itself, although a series may have only one.
        places = xs if series.bars == "up" else self.y.place(np.arange(2))
        gaps = np.diff(np.unique(places[np.isfinite(places)]))
        half = np.clip(0.35 * gaps.min(initial=np.inf), 0.75, painter.em)
        for i in np.flatnonzero(np.isfinite(xs + ys)).tolist():
            x, y, hollow = xs[i], ys[i], any(series.hollow[i : i + 1])
            if series.bars == "up":
                bar = QRectF(x - half, y, 2 * half, self.y.place(0) - y)
            else:
                bar = QRectF(x, y - half, self.x.place(0) - x, 2 * half)
            fill = colour(self.theme, series.colour, 0.12 if hollow else 1)
            edge = pen(self.theme, series.colour, 1.6) if hollow else None
            painter.box(bar.normalized() & self._inner, fill, edge)

    def _draw_interval(self, painter: Painter, series: Series, xs: Array, ys: Array) -> None:
        if series.low is None or series.high is None:
            return
        scale = self.x if series.interval == "across" else self.y
        lows, highs = scale.place(series.low), scale.place(series.high)
        if series.interval == "band":
            painter.set_style(colour(self.theme, series.colour, 0.18))
            known = np.flatnonzero(np.isfinite(lows + highs + xs))
            for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
                outline = np.r_[xs[run], xs[run[::-1]]], np.r_[lows[run], highs[run[::-1]]]
                painter.qt.drawPath(arrayToQPath(*outline))
            return
        stroke = pen(self.theme, series.colour if series.bars == "none" else "text", 1.6)
        ends = np.column_stack([lows, ys, highs, ys] if scale is self.x else [xs, lows, xs, highs])
        for x1, y1, x2, y2 in ends[np.isfinite(ends).all(axis=1)].tolist():
            painter.line(x1, y1, x2, y2, stroke)

    def probe(self, point: QPointF) -> Hit | None:
        if not self._inner.contains(point):
            return None
        nearest, hit = 3 * self.theme.em, None
        for series in (series for series in self.spec.series if not series.silent):
            xs, ys = self._places(series)
            away = np.nan_to_num(np.hypot(xs - point.x(), ys - point.y()), nan=np.inf)
            if len(away) and away.min() <= nearest:
                nearest, hit = away.min(), self._describe(series, int(away.argmin()))
        return hit

    def _describe(self, series: Series, i: int) -> Hit:
        lines = [series.names[i] if series.names else series.label]
        for scale, values in ((self.x, series.x), (self.y, series.y)):
            name, value = scale.axis.name or scale.axis.label, scale.label(values[i])
            lines.append(f"{name}: {value}" if name else value)
        if series.low is not None and series.high is not None and np.isfinite(series.low[i]):
            scale = self.x if series.interval == "across" else self.y
            lines.append(f"95%: {scale.label(series.low[i])} to {scale.label(series.high[i])}")
        return Hit("\n".join(filter(None, lines)), series.picks[i] if series.picks else None)
