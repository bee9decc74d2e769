"""Draws a Scorecard: in each row a name, two small plots with their figures, and a mark."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.arrays import Array
from mentalbm.charts import Series

from ..figures.scorecard import Score, Scorecard, Side
from .painter import CENTRE, LEFT, RIGHT, Painter, colour, pen, series_pen, text_width, wrap
from .panel import Hit, PanelDrawing
from .scales import AxisScale, number

_EDGES = np.array([0, 0.15, 0.48, 0.81, 1])  # of the columns, as shares of the width
_PLOT_SHARE = 0.47  # of a column; its figures take the rest
_HEADER = 1.5  # ems
_TICK, _MINOR = 0.72, 0.8  # sizes of text, in ems


class ScorecardDrawing(PanelDrawing[Scorecard]):
    @classmethod
    def least_room(cls, spec: Scorecard) -> tuple[float, float]:
        return 60, _HEADER + 3.4 * len(spec.scores)

    def _cells(self, top: float, height: float) -> list[QRectF]:
        edges = self.area.left() + _EDGES * self.area.width()
        return [
            QRectF(left, top, width - 0.5 * self.theme.em, height)
            for left, width in zip(edges[:-1], np.diff(edges), strict=True)
        ]

    def _rows(self) -> list[QRectF]:
        area = self.area
        top = area.top() + self.heading_height(self.spec.title, "") + _HEADER * self.theme.em
        height = (area.bottom() - top) / len(self.spec.scores)
        return [
            QRectF(area.left(), top + place * height, area.width(), height)
            for place in range(len(self.spec.scores))
        ]

    def draw(self, painter: Painter) -> None:
        self.draw_heading(painter, self.spec.title, "")
        rows, header = self._rows(), _HEADER * painter.em
        cells = self._cells(rows[0].top() - header, header)
        for cell, text in zip(cells, map(str, self.spec.rows[0]), strict=True):
            painter.text(cell.left(), cell.center().y(), text, size=1, bold=True, room=cell.width())
        for row, score in zip(rows, self.spec.scores, strict=True):
            rule = pen(self.theme, "outline" if row is rows[0] else "border")
            painter.line(row.left(), row.top(), row.right(), row.top(), rule)
            name, *sides, mark = self._cells(row.top(), row.height())
            lines = wrap(self.theme, score.title, name.width(), 0.95, bold=True)
            self._draw_lines(painter, name, [(line, 0.95, True) for line in lines])
            for cell, side in zip(sides, score.sides, strict=True):
                self._draw_side(painter, cell, side)
            self._draw_mark(painter, mark, score)

    def _draw_lines(
        self, painter: Painter, cell: QRectF, lines: list[tuple[str, float, bool]]
    ) -> None:
        """Each with its size and whether it is a main one, centred on the cell's height."""
        top = cell.center().y() - 0.58 * painter.em * sum(size for _, size, _ in lines)
        for text, size, main in lines:
            height, role = 1.16 * size * painter.em, "text" if main else "muted"
            painter.text(cell.left(), top + height / 2, text, LEFT, role, size, main, cell.width())
            top += height

    def _draw_mark(self, painter: Painter, cell: QRectF, score: Score) -> None:
        em, theme = painter.em, self.theme
        caveat = wrap(theme, score.caveat, cell.width() / 0.9, _MINOR)
        mark, step = f"{score.symbol} {score.mark}", 1.08 * _MINOR * em
        top = cell.center().y() - (1.2 * em + step * len(caveat)) / 2
        pill = QRectF(cell.left(), top, text_width(theme, mark, 0.9, True) + em, 1.2 * em)
        painter.box(pill, f"{score.tone}_fill", radius=0.6 * em)
        painter.text(pill.center().x(), pill.center().y(), mark, CENTRE, score.tone, 0.9, True)
        for place, line in enumerate(caveat):
            y = pill.bottom() + (place + 0.55) * step
            painter.text(cell.left(), y, line, LEFT, "muted", _MINOR, room=cell.width() + em / 2)

    def _draw_side(self, painter: Painter, cell: QRectF, side: Side) -> None:
        em, width = painter.em, _PLOT_SHARE * cell.width()
        figure, more = side.figure, side.detail
        words = cell.adjusted(width + 0.6 * em, 0, 0, 0)
        lines = [(line, _MINOR, False) for line in wrap(self.theme, more, words.width(), _MINOR)]
        self._draw_lines(painter, words, [(figure, 0.95, True), *lines])
        inner = QRectF(cell.left(), cell.top(), width, cell.height())
        inner.adjust(2.1 * em, 0.4 * em, 0, -1.05 * em)
        if any(np.isfinite(series.y).any() for series in side.plot.series):
            self._draw_plot(painter, inner, side)

    def _draw_plot(self, painter: Painter, inner: QRectF, side: Side) -> None:
        plot = side.plot
        xs = np.concatenate([each.x for each in plot.series])
        ys = np.concatenate([each.y for each in plot.series])
        bars = plot.series[0].bars != "none"
        low, high = plot.y.span or (0 if bars else np.nanmin(ys), np.nanmax(ys))
        across = AxisScale.fit(plot.x, [xs], 0.02)
        up = AxisScale(plot.y, low, high if high > low else low + 1)
        em, floor = painter.em, inner.bottom()
        painter.line(inner.left(), floor, inner.right(), floor, pen(self.theme, "outline"))
        for y, value in ((floor - 0.15 * em, up.low), (inner.top() + 0.15 * em, up.high)):
            text = number(round(value, 0 if up.high >= 10 else 1))
            painter.text(inner.left() - 0.25 * em, y, text, RIGHT, "muted", _TICK)

        def place(values: Array) -> Array:
            return inner.left() + across.share(values) * inner.width()

        for series in plot.series:
            heights = floor - up.share(series.y) * inner.height()
            self._draw_series(painter, series, place(series.x), heights, inner)
        y = floor + 0.55 * em
        for at, name in plot.x.names:
            painter.text(float(place(np.array(at))), y, name, CENTRE, "muted", _TICK)
        if plot.x.names:
            painter.text(inner.left() - 0.25 * em, y, side.up, RIGHT, "muted", _TICK)
        else:
            caption = f"{side.up} by {side.across}"
            room = inner.width() + 1.2 * em
            painter.text(inner.center().x(), y, caption, CENTRE, "muted", _TICK, room=room)

    def _draw_series(
        self, painter: Painter, series: Series, xs: Array, ys: Array, inner: QRectF
    ) -> None:
        points = [QPointF(x, y) for x, y in zip(xs, ys, strict=True) if np.isfinite(x + y)]
        ink = colour(self.theme, series.colour, 0.4 if any(series.hollow) else 1)
        if series.bars != "none":
            half = 0.3 * inner.width() / len(xs)
            for top in points:
                corner = QPointF(top.x() + half, inner.bottom())
                painter.box(QRectF(top - QPointF(half, 0), corner), ink)
        elif series.line == "none":
            painter.set_style(ink)
            for point in points:
                painter.qt.drawEllipse(point, 0.1 * painter.em, 0.1 * painter.em)
        else:
            painter.set_style(None, series_pen(self.theme, series))
            painter.qt.drawPolyline(points)

    def probe(self, point: QPointF) -> Hit | None:
        for place, (row, score) in enumerate(zip(self._rows(), self.spec.scores, strict=True)):
            if row.contains(point):
                return Hit(f"{score.rule}\nClick to see its plots in full.", place)
        return None
