"""Draws a Plot: its curves, markers and bars, on faint level lines and inside plain text."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from mentalbm.arrays import Array
from mentalbm.charts import Plot, Rule, Series

from . import end_labels
from .painter import (
    CENTRE,
    LEFT,
    RIGHT,
    Painter,
    colour,
    legend_height,
    pen,
    series_pen,
    text_on,
    text_width,
)
from .panel import Hit, Layer, PanelDrawing
from .scales import AxisScale

_MANY_POINTS = 60
_FAR = 1e6  # pixels; Qt cannot draw to a point much further outside a narrowed range
_HEADROOM = 0.9  # ems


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
        width, height = cls.smallest
        if spec.y.shared or "\n" in spec.note:  # made to be narrow
            width, height = 9.5, height + 0.8 * spec.note.count("\n")
        return width, height + _HEADROOM * spec.headroom

    def arrange(self) -> None:
        plot, area, theme, em = self.spec, self.area, self.theme, self.theme.em
        # A narrow plot needs a wider margin, or the markers at its ends are cut.
        margin = max(0.04, 0.85 * em / max(self.tile_width, 9 * em))
        self._x = AxisScale.fit(plot.x, _extent(plot, "x"), margin)
        self._y = AxisScale.fit(plot.y, _extent(plot, "y"), 0.06)
        named = [series for series in plot.series if series.in_legend and series.label]
        self._entries = named if plot.legend else []
        self._ends = [line for line in named if plot.end_labels and np.isfinite(line.y).any()]
        self._strip_height = 0
        self._legend_top = area.top() + self.heading_height(plot.title, plot.note)
        top = self._legend_top + legend_height(theme, self._entries, area.width()) + 0.4 * em
        top += _HEADROOM * em * plot.headroom
        bottom = area.bottom() - (2.6 if plot.x.label else 1.4) * em - self._strip_height
        bottom = max(bottom, top + 1)
        apart = 0.8 * em if plot.y.names else max(1.6 * em, (bottom - top) / 7)
        self._y_ticks = self._y.ticks(bottom - top, lambda _: apart) if plot.series else []
        if plot.y.quiet:
            self._y_ticks = [(share, "") for share, _ in self._y_ticks]
        widths = [text_width(theme, label) for _, label in self._y_ticks]
        least = 0 if plot.y.quiet else em
        self._tick_room = min(max([*widths, least]), area.width() * 0.62)
        left = area.left() + (1.4 * em if plot.y.label else 0) + self._tick_room + 0.4 * em
        self._end_room = min(end_labels.width(theme, self._ends), 0.35 * area.width())
        right = area.right() - 0.6 * em - self._end_room
        self._inner = QRectF(left, top, max(right - left, 1), bottom - top)

    def layers(self) -> list[Layer]:
        plot = self.spec
        legend = [(s.label, s.colour, s.line, s.marker, s.bars) for s in self._entries]
        frame = (self._x, self._y, self._inner, legend, not plot.series)
        layers = [Layer(self.draw, (frame, plot.rules if plot.headroom else ()))]
        for draw, drawn in (
            (self._draw_bars, [series for series in plot.series if series.bars != "none"]),
            (self._draw_interval, [series for series in plot.series if series.low is not None]),
            (self._draw_line, [series for series in plot.series if series.line != "none"]),
            (self._draw_markers, [series for series in plot.series if series.marker != "none"]),
        ):
            layers += [Layer(partial(draw, series), (draw.__name__, series)) for series in drawn]
        heading = self.heading_layer(plot.title, plot.note, plot.swatch, plot.headline)
        worded = [series for series in plot.series if series.tags or series.show_names]
        words = (plot.rules, plot.empty, plot.hint, worded, self._ends)
        return [*layers, Layer(self._draw_words, words), heading]

    def _across(self, x: Array | float) -> Any:
        return self._inner.left() + self._x.share(x) * self._inner.width()

    def _up(self, y: Array | float) -> Any:
        return self._inner.bottom() - self._y.share(y) * self._inner.height()

    def values_at(self, point: QPointF) -> tuple[float, float]:
        inner = self._inner
        across, up = point.x() - inner.left(), inner.bottom() - point.y()
        return self._x.value(across / inner.width()), self._y.value(up / inner.height())

    def _places(self, series: Series) -> tuple[Array, Array]:
        return self._across(series.x), self._up(series.y + series.shift)

    def draw(self, painter: Painter) -> None:
        plot, area, inner, em = self.spec, self.area, self._inner, painter.em
        painter.legend(QRectF(area.left(), self._legend_top, area.width(), 0), self._entries)
        grid = pen(self.theme, "grid")
        for share, label in self._y_ticks:
            y = inner.bottom() - share * inner.height()
            if not plot.y.names:
                painter.line(inner.left(), y, inner.right(), y, grid)
            painter.text(inner.left() - 0.4 * em, y, label, RIGHT, "muted", room=self._tick_room)
        floor, gap = inner.bottom() + self._strip_height, (0.4 if plot.x.names else 1.6) * em
        x_ticks = self._x.ticks(inner.width(), lambda label: text_width(self.theme, label) + gap)
        for share, label in x_ticks if plot.series else []:
            x = inner.left() + share * inner.width()
            if plot.y.names:  # the values run across, so the grid lines stand upright
                painter.line(x, inner.top(), x, floor, grid)
            overhang = max(x + text_width(self.theme, label) / 2 - area.right(), 0)
            painter.text(x - overhang, floor + 0.75 * em, label, CENTRE, "muted")
        for rule in (rule for rule in plot.rules if plot.headroom and rule.axis == "x"):
            half = text_width(self.theme, rule.label) / 2
            x = min(self._across(rule.value), area.right() - half)
            painter.text(x, inner.top() - 0.65 * em, rule.label, CENTRE, rule.colour)
        room = 2 * (area.right() - inner.center().x())
        painter.text(
            inner.center().x(), floor + 2.05 * em, plot.x.label, CENTRE, "muted", room=room
        )
        # A long label may run on past the foot of a short axis.
        room = area.bottom() - inner.top()
        length = min(text_width(self.theme, plot.y.label), room)
        middle = max(inner.center().y(), inner.top() + length / 2)
        painter.upright_text(area.left() + 0.55 * em, middle, plot.y.label, room)

    def _draw_line(self, series: Series, painter: Painter) -> None:
        xs, ys = (places.clip(-_FAR, _FAR) for places in self._places(series))
        painter.qt.save()
        painter.qt.setClipRect(self._inner, Qt.ClipOperation.IntersectClip)
        stroke = series_pen(self.theme, series)
        if len(xs) > _MANY_POINTS and series.line != "dashed":
            stroke.setCapStyle(Qt.PenCapStyle.SquareCap)  # quicker, and no corner is seen
        painter.set_style(None, stroke)
        # Separate segments are far faster to paint, but break dashes and bloat a vector file.
        if series.line != "dashed" and not self.exporting:
            ends = np.column_stack([xs[:-1], ys[:-1], xs[1:], ys[1:]])
            if segments := [QLineF(*row) for row in ends[np.isfinite(ends).all(1)].tolist()]:
                painter.qt.drawLines(segments)
        else:
            painter.qt.drawPath(arrayToQPath(xs, ys, connect="finite"))
        painter.qt.restore()

    def _draw_markers(self, series: Series, painter: Painter) -> None:
        places, inner = np.column_stack(self._places(series)), self._inner
        inside = np.array([inner.contains(x, y) and not math.isnan(x + y) for x, y in places], bool)
        hollow = np.array(series.hollow or [series.marker == "hollow"] * len(places), bool)
        size = {"large": 1.15, "hollow": 0.62}.get(series.marker, 0.5 if len(places) > 9 else 0.7)
        edge = pen(self.theme, "surface" if series.marker == "large" else series.colour, 1.1)
        for fill, which in ((series.colour, ~hollow), ("surface", hollow)):
            painter.set_style(fill, edge)
            painter.symbols(places[inside & which].tolist(), series.colour, size)

    def _bar_width(self, places: Array) -> float:
        gaps = np.diff(np.unique(places[np.isfinite(places)]))
        return float(np.clip(0.7 * gaps.min(initial=np.inf), 1.5, 2 * self.theme.em))

    def _draw_bars(self, series: Series, painter: Painter) -> None:
        xs, ys = self._places(series)
        half = self._bar_width(xs if series.bars == "up" else ys) / 2
        if series.bars == "across" and self.spec.y.names:
            half = min(half, 0.35 * abs(self._up(1) - self._up(0)))
        for x, y, hollow in zip(xs, ys, series.hollow or [False] * len(xs), strict=True):
            if series.bars == "up":
                bar = QRectF(QPointF(x - half, y), QPointF(x + half, float(self._up(0))))
            else:
                bar = QRectF(QPointF(float(self._across(0)), y - half), QPointF(x, y + half))
            if np.isfinite(x + y):
                fill = colour(self.theme, series.colour, 0.12 if hollow else 1)
                edge = pen(self.theme, series.colour, 1.6) if hollow else None
                painter.box(bar.normalized() & self._inner, fill, edge)

    def _draw_interval(self, series: Series, painter: Painter) -> None:
        inner, low, high = self._inner, series.low, series.high
        assert low is not None and high is not None
        xs, ys = self._places(series)
        stroke = pen(self.theme, series.colour if series.bars == "none" else "text", 1.6)
        if series.interval == "across":
            left, right = (self._across(e).clip(inner.left(), inner.right()) for e in (low, high))
            for i in np.flatnonzero(np.isfinite(left + right + ys)):
                painter.line(left[i], ys[i], right[i], ys[i], stroke)
            return
        lows, highs = (self._up(e).clip(inner.top(), inner.bottom()) for e in (low, high))
        known = np.flatnonzero(np.isfinite(lows + highs + xs))
        if series.interval == "whiskers":
            for i in known:
                painter.line(xs[i], lows[i], xs[i], highs[i], stroke)
            return
        painter.set_style(colour(self.theme, series.colour, 0.18))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            outline = np.r_[xs[run], xs[run[::-1]]], np.r_[lows[run], highs[run[::-1]]]
            painter.qt.drawPath(arrayToQPath(*outline))

    def _draw_words(self, painter: Painter) -> None:
        """The rules with their labels, and whatever else is written among the marks."""
        plot, inner, em = self.spec, self._inner, painter.em
        for rule in plot.rules:
            stroke = pen(self.theme, rule.colour, 1, "dashed")
            if rule.axis == "y" and inner.top() <= (y := self._up(rule.value)) <= inner.bottom():
                painter.line(inner.left(), y, inner.right(), y, stroke)
                under = y + 1.1 * em < inner.bottom()
                offset = 0.65 * em if under or y - 1.2 * em <= inner.top() else -0.65 * em
                painter.text(inner.left() + 0.3 * em, y + offset, rule.label, LEFT, rule.colour)
            if (
                rule.axis == "x"
                and inner.left() <= (x := self._across(rule.value)) <= inner.right()
            ):
                painter.line(x, inner.top(), x, inner.bottom(), stroke)
                if not plot.headroom:
                    self._label_rule(painter, x, rule)
        for series in (series for series in plot.series if series.tags):
            self._draw_tags(painter, series)
        named = [series for series in plot.series if series.show_names]
        points = (point for series in named for point in zip(*self._places(series), strict=True))
        taken = [QRectF(x - em / 3, y - em / 3, em / 1.5, em / 1.5) for x, y in points]
        for series in plot.series if named else ():  # a name must not cover a line either
            if series.line == "solid":
                places = np.column_stack(self._places(series))
                along = np.concatenate(np.linspace(places[:-1], places[1:], 4))
                taken += [QRectF(x, y, 1, 1) for x, y in along[np.isfinite(along).all(1)].tolist()]
        for series in named:
            xs, ys = self._across(series.x), self._up(series.y)
            for x, y, name in zip(xs, ys, series.names, strict=True):
                if np.isfinite(x + y):
                    self._name_point(painter, x, y, name, taken)
        margin = QRectF(inner.right(), inner.top(), self._end_room, inner.height())
        end_labels.draw(painter, margin, [(line, *self._places(line)) for line in self._ends])
        if message := plot.empty or ("" if self.exporting else plot.hint):
            words = inner.adjusted(em, max(inner.height() / 2 - 1.5 * em, 0), -em, 0)
            painter.paragraph(words, message, CENTRE, 1)

    def _draw_tags(self, painter: Painter, series: Series) -> None:
        """After the point's interval, or before it where the plot ends too soon."""
        xs, ys = self._places(series)
        ends = [xs, *(self._across(e) for e in (series.low, series.high) if e is not None)]
        starts, stops, gap = np.fmin.reduce(ends), np.fmax.reduce(ends), 0.6 * painter.em
        for i in np.flatnonzero(np.isfinite(xs + ys)).tolist():
            width = text_width(self.theme, series.tags[i])
            fits = stops[i] + gap + width <= self._inner.right()
            left = stops[i] + gap if fits else starts[i] - gap - width
            if left < self._inner.left():
                continue
            solid = series.bars == "across" and not any(series.hollow[i : i + 1])
            if solid and self._across(0) <= left < xs[i]:
                painter.text(left, ys[i], series.tags[i], role=text_on(self.theme, series.colour))
            else:
                ground = QRectF(left - 2, ys[i] - 0.6 * painter.em, width + 4, 1.2 * painter.em)
                painter.box(ground, "surface", radius=0.2 * painter.em)
                painter.text(left, ys[i], series.tags[i])

    def _label_rule(self, painter: Painter, x: float, rule: Rule) -> None:
        gap, y = 0.4 * painter.em, self._inner.bottom() - 0.7 * painter.em
        fits = x + gap + text_width(self.theme, rule.label) < self._inner.right()
        x, align = (x + gap, LEFT) if fits else (x - gap, RIGHT)
        painter.text(x, y, rule.label, align, rule.colour)

    def _name_point(
        self, painter: Painter, x: float, y: float, name: str, taken: list[QRectF]
    ) -> None:
        """Write the name at the first free corner of its point."""
        em, width = painter.em, text_width(self.theme, name, bold=True)
        places = [
            QRectF(x + dx, y + dy * em - em / 2, width, em)
            for dy in (-1, 1, -1.9, 1.9)
            for dx in (0.5 * em, -0.5 * em - width)
        ]
        inside = [place for place in places if self._inner.contains(place)] or places
        place = next((p for p in inside if not any(p.intersects(t) for t in taken)), inside[0])
        taken.append(place)
        painter.box(place, colour(self.theme, "surface", 0.8))
        painter.text(place.left(), place.center().y(), name, bold=True)

    def probe(self, point: QPointF) -> Hit | None:
        plot, inner = self.spec, self._inner
        if not inner.adjusted(0, 0, 0, self._strip_height).contains(point):
            return None
        nearest, hit = 3 * self.theme.em, None
        for series in (series for series in plot.series if not series.silent):
            xs, ys = self._places(series)
            away = np.hypot(xs - point.x(), ys - point.y())
            away = np.nan_to_num(away, nan=np.inf)
            if len(away) and away.min() <= nearest:
                nearest, hit = away.min(), self._describe(series, int(away.argmin()))
        return hit

    def _describe(self, series: Series, i: int) -> Hit:
        lines = [series.names[i] if series.names else series.label]
        for scale, values in ((self._x, series.x), (self._y, series.y)):
            lines.append(
                f"{scale.axis.name or scale.axis.label}: {scale.label(values[i])}".removeprefix(
                    ": "
                )
            )
        if series.low is not None and series.high is not None and np.isfinite(series.low[i]):
            scale = self._x if series.interval == "across" else self._y
            lines.append(f"95%: {scale.label(series.low[i])} to {scale.label(series.high[i])}")
        return Hit("\n".join(filter(None, lines)), series.picks[i] if series.picks else None)
