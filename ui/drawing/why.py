"""Draws a Why: a lane for each racer, with its units over time and the change in each step."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from mentalbm.charts import Axis, Lane, Why, legend_entry

from .grid import edge_name
from .painter import CENTRE, LEFT, RIGHT, Painter, colour, pen, ramp, text_width, wrap
from .panel import Hit, PanelDrawing
from .scales import AxisScale, number

_HIDDEN, _FREE = "positive", "negative"  # the colours of the two layers' parts of the change
_ANSWER_SIZE = 1.1  # ems
_AXIS_ROOM = 2.9  # ems, left of a plot


class WhyDrawing(PanelDrawing[Why]):
    smallest = (42.0, 25.0)

    def arrange(self, before: Why | None) -> None:
        why, area, em = self.spec, self.area, self.theme.em
        # Room for the answer is kept from the start, so that nothing moves when it comes.
        self._answer_lines = math.ceil(66 * em / area.width())
        self._headings_y = area.top() + (3.2 + 1.3 * _ANSWER_SIZE * self._answer_lines) * em
        top = self._headings_y + 0.8 * em
        height = (area.bottom() - 2.9 * em - top) / len(why.lanes)
        width = (area.width() + em) / 2
        self._places = [
            [
                QRectF(area.left() + side * width, top + lane * height, width, height).adjusted(
                    _AXIS_ROOM * em, 2.6 * em, -1.2 * em, 0
                )
                for side in (0, 1)
            ]
            for lane in range(len(why.lanes))
        ]
        self._change = AxisScale.fit(Axis("", why.change_span, log=True), [], 0)
        super().arrange(before)

    def _across(self, place: QRectF, step: float) -> float:
        """Each step has a column, from step 0."""
        return place.left() + (step + 0.5) / (self.spec.last_step + 1) * place.width()

    def _up(self, place: QRectF, change: float) -> float:
        share = np.nan_to_num(self._change.share(change)).clip(0, 1)
        return place.bottom() - float(share) * place.height()

    def draw(self, painter: Painter) -> None:
        why, area, em = self.spec, self.area, painter.em
        room = area.width() - self.reserved
        painter.text(area.left(), area.top() + em, why.title, size=1.6, bold=True, room=room)
        below_title = area.adjusted(0, 2.1 * em, 0, 0)
        size = _ANSWER_SIZE
        while (
            size > 0.7
            and len(wrap(self.theme, why.answer, area.width(), size)) > self._answer_lines
        ):
            size -= 0.05
        painter.paragraph(below_title, why.answer, size=size, role="text")
        for lane, (units, change) in zip(why.lanes, self._places, strict=True):
            self._draw_words(painter, lane, units, change)
            self._draw_units(painter, lane, units)
            self._draw_front(painter, lane, units)
            self._draw_change(painter, lane, change)
        self._draw_headings(painter)
        for place in self._places[-1]:
            self._draw_steps(painter, place)
        self._draw_keys(painter)

    def _draw_headings(self, painter: Painter) -> None:
        why, y = self.spec, self._headings_y
        titles = f"{why.free_name.capitalize()} units over time", "What is still changing?"
        for place, title in zip(self._places[0], titles, strict=True):
            painter.text(
                place.left(), y, title, role="muted", size=1, bold=True, room=place.width()
            )
            under = y + 0.75 * painter.em
            painter.line(place.left(), under, place.right(), under, pen(self.theme, "border"))

    def _draw_words(self, painter: Painter, lane: Lane, units: QRectF, change: QRectF) -> None:
        """The lane's name, then its notes: beside the name if they fit there, else under it."""
        em, y = painter.em, units.top() - painter.em
        taken = text_width(self.theme, lane.title, 1.25, True) + 0.8 * em
        beside = taken + text_width(self.theme, lane.front_note) <= units.width()
        name_y, note_x = (y, units.left() + taken) if beside else (y - 0.8 * em, units.left())
        painter.text(units.left(), name_y, lane.title, size=1.25, bold=True, room=units.width())
        painter.text(note_x, y + 0.35 * em * (not beside), lane.front_note, room=units.width())
        lines = wrap(self.theme, lane.change_note, change.width())
        top = y + 0.35 * em * (len(lines) > 1) - 1.05 * em * (len(lines) - 1)
        for index, line in enumerate(lines):
            painter.text(change.left(), top + 1.05 * em * index, line)

    def _draw_units(self, painter: Painter, lane: Lane, place: QRectF) -> None:
        em, count = painter.em, lane.activity.shape[1]
        wide, tall = place.width() / (self.spec.last_step + 1), place.height() / count
        shades = ramp(self.theme.sequential[:-1])
        levels = (
            (lane.activity[: lane.shown + 1].clip(0, 1) * (len(shades) - 1)).round().astype(int)
        )
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for step, column in enumerate(levels):
            # One box for each run of a shade, which keeps a wide layer quick to paint.
            edges = [0, *(np.flatnonzero(np.diff(column)) + 1).tolist(), count]
            for low, high in pairwise(edges):
                left, top = place.left() + step * wide, place.bottom() - high * tall
                cells = QRectF(left, top, wide + 0.5, (high - low) * tall + 0.5)
                painter.qt.fillRect(cells, QColor(*shades[column[low]].tolist()))
        painter.qt.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.box(place, None, pen(self.theme, "border"))
        stride = math.ceil(1.05 * em / tall)
        for unit in range(len(lane.units.names) - 1, -1, -stride):
            y = place.bottom() - (unit + 0.5) * tall
            painter.text(place.left() - 0.3 * em, y, lane.units.names[unit], RIGHT, "muted")
        label = lane.units.label or ", then ".join(name for name, _ in lane.units.groups)
        painter.upright_text(place.left() - 2.3 * em, place.center().y(), label, place.height())

    def _draw_front(self, painter: Painter, lane: Lane, place: QRectF) -> None:
        front, em, tall = lane.front, painter.em, place.height() / lane.activity.shape[1]
        points = [
            QPointF(self._across(place, step), place.bottom() - (unit + 0.5) * tall)
            for unit, step in zip(front.units.tolist(), front.steps.tolist(), strict=True)
            if step <= lane.shown
        ]
        if front.travels:
            for role, width in (("surface", 5.5), ("text", 2.5)):
                painter.set_style(None, pen(self.theme, role, width))
                painter.qt.drawPolyline(QPolygonF(points))
            points = points[front.at_once - 1 :]
        painter.set_style("text", pen(self.theme, "surface", 1.4))
        for point in points:
            painter.qt.drawEllipse(point, 0.33 * em, 0.33 * em)
        if front.travels and len(points) > 1:
            below = points[-1].y() < place.center().y()
            self._tag(
                painter, points[-1].x(), points[-1].y() + (1.3 if below else -1.3) * em, "front"
            )

    def _tag(self, painter: Painter, x: float, y: float, text: str) -> None:
        """A word that can be read on any ground."""
        em, width = painter.em, text_width(self.theme, text, bold=True) + 0.5 * painter.em
        ground = QRectF(x - width / 2, y - 0.6 * em, width, 1.2 * em)
        painter.box(ground, colour(self.theme, "surface", 0.9), radius=0.25 * em)
        painter.text(x, y, text, CENTRE, bold=True)

    def _draw_change(self, painter: Painter, lane: Lane, place: QRectF) -> None:
        why, em = self.spec, painter.em
        for share, label in self._change.ticks(place.height(), lambda _: 1.3 * em):
            y = place.bottom() - share * place.height()
            painter.line(place.left(), y, place.right(), y, pen(self.theme, "grid"))
            painter.text(place.left() - 0.3 * em, y, label, RIGHT, "muted", room=2.2 * em)
        label = f"{why.measure} (log)"
        painter.upright_text(
            place.left() - 3.1 * em, place.center().y(), label, place.height() + em
        )
        wide = 0.82 * place.width() / (why.last_step + 1)
        for index, change in enumerate(lane.change[: lane.shown].tolist()):
            top = self._up(place, change)
            bar = QRectF(self._across(place, index + 1) - wide / 2, top, wide, place.bottom() - top)
            if lane.hidden_shares is None:
                painter.box(bar, "outline")
                continue
            # Stacked, so that both tops can be read off the axis: the free units', and the whole.
            free = self._up(place, change * (1 - lane.hidden_shares[index]))
            painter.box(bar.adjusted(0, 0, 0, max(free - 1, top) - bar.bottom()), _HIDDEN)
            painter.box(bar.adjusted(0, free - top, 0, 0), _FREE)
        floor, y = place.bottom(), self._up(place, why.threshold)
        painter.line(place.left(), floor, place.right(), floor, pen(self.theme, "outline"))
        painter.line(place.left(), y, place.right(), y, pen(self.theme, "text", 1.6, "dashed"))
        if lane is why.lanes[-1]:
            self._tag(painter, place.right() - 2.6 * em, y - 0.8 * em, "threshold")

    def _draw_steps(self, painter: Painter, place: QRectF) -> None:
        em, last = painter.em, self.spec.last_step
        y = place.bottom() + 0.75 * em
        steps = AxisScale(Axis("step", whole=True), 0, last)
        for share, label in steps.ticks(place.width(), lambda _: 3.5 * em):
            painter.text(self._across(place, share * last), y, label, CENTRE, "muted")
        painter.text(place.left() - 0.4 * em, y, "step", RIGHT, "muted")

    def _draw_keys(self, painter: Painter) -> None:
        why, em, (units, change) = self.spec, painter.em, self._places[-1]
        x, y = units.left(), units.bottom() + 2.2 * em
        shades = self.theme.sequential
        for word, shade in (("off", shades[0]), ("on", shades[-2])):
            swatch = QRectF(x, y - 0.4 * em, 0.8 * em, 0.8 * em)
            painter.box(swatch, QColor(shade), pen(self.theme, "outline", 0.8))
            painter.text(x + 1.1 * em, y, word, LEFT)
            x += 1.9 * em + text_width(self.theme, word)
        travels = any(lane.front.travels for lane in why.lanes)
        front = legend_entry("passes half on", line="solid" if travels else "none", marker="filled")
        painter.legend(QRectF(x, y - 0.65 * em, units.right() - x, 0), [front])
        if any(lane.hidden_shares is not None for lane in why.lanes):
            free = legend_entry(f"{why.free_name} units", _FREE, bars="up")
            hidden = legend_entry("hidden units, on top", _HIDDEN, bars="up")
            needed = 4.8 * em + sum(text_width(self.theme, each.label) for each in (free, hidden))
            left = min(change.left() - em / 2, self.area.right() - needed)
            painter.legend(QRectF(left, y - 0.65 * em, 99 * em, 0), [free, hidden])

    def probe(self, point: QPointF) -> Hit | None:
        why = self.spec
        for lane, (units, change) in zip(why.lanes, self._places, strict=True):
            place = units if units.contains(point) else change
            step = int((point.x() - place.left()) / place.width() * (why.last_step + 1))
            if not place.contains(point) or step > lane.shown:
                continue
            if place is units:
                count = lane.activity.shape[1]
                unit = min(int((place.bottom() - point.y()) / place.height() * count), count - 1)
                name = f"{lane.units.label} {edge_name(lane.units, unit)}".strip()
                return Hit(f"Step {step}, {name}: activity {lane.activity[step, unit]:.2f}")
            if step:
                parts = (f"{name}: {number(values[step - 1])}" for name, values in why.parts(lane))
                return Hit("\n".join([f"Step {step}", *parts]))
        return None
