"""Draws a Diagram: the hidden layer above the visible fields, and activity passing between them."""

import math
import re
from functools import cached_property, partial
from itertools import compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from mentalbm.arrays import Array
from mentalbm.charts import Diagram
from mentalbm.model.protocol import Paths
from mentalbm.model.task import RESULT

from ..figures.naming import unit_name
from .links import Curve, along, draw_links
from .network import NetworkPlaces, draw_link_key, draw_units, field_title
from .painter import CENTRE, RIGHT, Painter, colour, pen, text_width
from .panel import Hit, Layer, PanelDrawing
from .units import draw_handle

_LINKS_SHOWN = 12  # of each sign and each kind: up, down and sideways
_FAINTEST = 0.02  # a link that carries less is not drawn
_SHRUNK = 0.85  # a name may shrink this far to fit its field
_EQUATION_HEIGHT = 2.9  # ems
_ARROWHEAD = (QPointF(-1, 0.7), QPointF(1, 0.7), QPointF(0, -0.7))


def _strongest(flow: Array, floor: float) -> list[tuple[int, int, float]]:
    """What excites each unit most, and what inhibits it most, for the units that get most.

    The two are ranked apart, since the weaker kind would otherwise never show.
    """
    found = []
    for signed in (flow, -flow):
        senders, sizes = signed.argmax(axis=0), signed.max(axis=0)
        receivers = [j for j in np.argsort(-sizes)[:_LINKS_SHOWN].tolist() if sizes[j] > floor]
        found += [(int(senders[j]), j, float(flow[senders[j], j])) for j in receivers]
    return found


class DiagramDrawing(PanelDrawing[Diagram]):
    smallest = (28.0, 14.0)

    @classmethod
    def least_room(cls, spec: Diagram) -> tuple[float, float]:
        width, height = cls.smallest
        return width, height + _EQUATION_HEIGHT * bool(spec.equation)

    def layers(self) -> list[Layer]:
        d, t = self.spec, self.spec.trajectory
        fields = [(field.name, field.part, field.slot) for field in d.layout.fields]
        asked = (t.problem, t.proposed, t.clamped_visible, d.captions)
        return [
            Layer(self.draw, (fields, self._fields, self._hidden[:1], self._stage, asked)),
            Layer(self._draw_handles, (t.problem, t.proposed, t.pull, d.handles, d.active)),
            Layer(self._draw_links, (t, d.links, math.ceil(d.position))),
            Layer(self._draw_activity, (t, d.position, d.colour, d.silenced, d.selected)),
            Layer(self._draw_words, (d.title, d.tone, d.note, d.equation, self.reserved)),
        ]

    def arrange(self) -> None:
        d, area, em = self.spec, self.area, self.theme.em
        self._title_height = 2.0 if self.spec.title else 0  # ems
        self._track = 1.9 if self.spec.handles and not self.exporting else 0.8  # ems under a field
        top = self._title_height + 3.3 + (_EQUATION_HEIGHT if self.spec.equation else 0)
        self._stage = area.adjusted(0.3 * em, top * em, -0.3 * em, -(2.7 + self._track) * em)
        self._places = NetworkPlaces(d.layout, d.trajectory.hidden.shape[1], self._stage, em)
        self._fields, self._gap = self._places.fields, self._places.gap
        self._visible, self._hidden = self._places.visible, self._places.hidden

    @cached_property
    def _links(self) -> list[tuple[Curve, float]]:
        """Those that carry the most activity into the coming frame, with strengths from -1 to 1."""
        frame = math.ceil(self.spec.position)
        if frame == 0:
            return []
        t, (W, L) = self.spec.trajectory, self.spec.links
        L = L - np.diag(np.diag(L))  # a loop has no length
        free = ~t.clamped_visible
        paths = t.paths or Paths(W * ~t.clamped_hidden, W.T * free, L * free)
        tops = [complex(unit.center().x(), unit.top() - 3) for unit in self._visible]
        feet = [complex(unit.center().x(), unit.center().y()) for unit in self._hidden]
        visible, hidden = t.visible[frame - 1][:, None], t.hidden[frame - 1][:, None]
        flows = []
        if feet and (t.frames_per_step == 1 or frame % 2):
            flows.append((tops, feet, visible * paths.up))
        if t.frames_per_step == 1 or not frame % 2:
            if feet:
                flows.append((feet, tops, hidden * paths.down))
            # Strong links among the free units would crowd out those from the clamped ones.
            for sending in (free[:, None], ~free[:, None]):
                if (sideways := visible * sending * paths.sideways * free).any():
                    flows.append((tops, tops, sideways))
            if (rivalry := visible * paths.sideways * ~free).any():  # few, and easily crowded out
                flows.append((tops, tops, rivalry))
        # A linear network spreads its knowledge over links that are all faint.
        floor = _FAINTEST * min(max(np.abs(weights).max(initial=0) for weights in (W, L)), 1)
        found = [
            (senders[i], receivers[j], flow, senders is receivers)
            for senders, receivers, matrix in flows
            for i, j, flow in _strongest(matrix, floor)
        ]
        most, links = max((abs(flow) for _, _, flow, _ in found), default=1), []
        for start, end, flow, sideways in found:
            bend = 0.45j * (end - start).imag
            curve = (start, start + bend, end - bend, end)
            if sideways:
                rise = 1j * min(0.35 * abs(end - start), 0.7 * (start.imag - self._stage.top()))
                curve = (start, start - rise, end - rise, end)
            # Even the weakest that was picked must be seen from the back row.
            links.append((curve, math.copysign(0.5 + 0.3 * abs(flow) / most, flow)))
        return links

    def _draw_words(self, painter: Painter) -> None:
        d, area, em = self.spec, self.area, painter.em
        room = area.width() - self.reserved
        painter.text(area.left(), area.top() + 0.9 * em, d.title, 0, d.tone, 1.7, True, room)
        y = area.top() + (self._title_height + 0.7) * em
        painter.text(area.left(), y, d.note, role="muted", room=area.width())
        self._draw_equation(painter)

    def draw(self, painter: Painter) -> None:
        area, em = self.area, painter.em
        y, name = self._stage.top() - 0.75 * em, f"{len(self._hidden) or 'no'} hidden units"
        painter.text(self._stage.left(), y, name, role="muted")
        draw_link_key(painter, self._stage.right(), y)
        if area.width() > 30 * em:
            painter.text(area.right() - 13.5 * em, y, "strongest links:", RIGHT, "muted")
        for index, place in enumerate(self._fields):
            self._draw_field(painter, index, place)

    def _draw_links(self, painter: Painter) -> None:
        if self._links:
            curves, strengths = zip(*self._links, strict=True)
            draw_links(painter, self._stage, curves, np.array(strengths))

    def _draw_equation(self, painter: Painter) -> None:
        """Each term over its meaning. Any digit gets the room of a 0, so they stay in place."""
        terms, area, em = self.spec.equation, self.area, painter.em
        if not terms:
            return
        widths = [
            0.6 * em
            + max(
                text_width(self.theme, re.sub(r"\d", "0", term), 1.2, True),
                text_width(self.theme, meaning),
            )
            for term, meaning in terms
        ]
        scale = min((area.width() - em) / sum(widths), 1)
        strip = QRectF(area.left(), self._stage.top() - 4.1 * em, area.width(), 2.7 * em)
        painter.box(strip, "tint", radius=0.3 * em)
        x, y = strip.center().x() - scale * sum(widths) / 2, strip.top()
        for (term, meaning), width in zip(terms, widths, strict=True):
            middle = x + scale * width / 2
            painter.text(middle, y + 0.9 * em, term, CENTRE, size=1.2 * scale, bold=True)
            painter.text(middle, y + 2.05 * em, meaning, CENTRE, "muted", 0.9 * scale)
            x += scale * width

    def _draw_field(self, painter: Painter, index: int, place: QRectF) -> None:
        d, em = self.spec, painter.em
        t, field = d.trajectory, d.layout.fields[index]
        given = t.problem[field.slot]
        clamped = t.clamped_visible[d.layout.field_of_unit == index]
        frame = place.adjusted(-2, -3, 2, 3)
        if clamped.all():
            painter.box(frame, None, pen(self.theme, "text", 1.8), 0.25 * em)
            state = "held fixed" + ("" if given is None or self._track > 1 else f" at {given}")
        else:
            painter.box(frame, None, pen(self.theme, "outline", 1, "dashed"), 0.25 * em)
            state = "partly held" if clamped.any() else "free"
            if t.proposed and field.slot == RESULT:
                state += f", but pulled faintly toward {t.proposed}"
        under = place.bottom() + self._track * em
        # Neighbours that show one number in several ways share a caption.
        same_number = [i for i, other in enumerate(d.layout.fields) if other.slot == field.slot]
        shared = bool(d.captions.keys().isdisjoint(same_number)) and self._alike(same_number)
        if not shared or index == same_number[0]:
            span = place.united(self._fields[same_number[-1]]) if shared else place
            x, room = span.center().x(), span.width() + 0.6 * self._gap
            state = d.captions.get(index, state)
            painter.text(x, under + 0.95 * em, state, CENTRE, bold=True, room=room)
        name, room = field_title(field), place.width() + 0.6 * self._gap
        if len(same_number) > 1 and not self._names_fit(painter):
            name = field.part
        x, y = place.center().x(), under + 2.15 * em
        painter.text(x, y, name, CENTRE, "muted", room=room)

    def _span(self, slot: int) -> tuple[QRectF, int]:
        """The place of all the fields of one number, and the largest that it can be."""
        fields = zip(self.spec.layout.fields, self._fields, strict=True)
        own = [(field, place) for field, place in fields if field.slot == slot]
        return own[0][1] | own[-1][1], len(own[0][0].patterns)

    def _draw_handles(self, painter: Painter) -> None:
        d, em, pull = self.spec, painter.em, self.spec.trajectory.pull
        # An arrowhead under each unit shows which way the proposed answer pulls it.
        ways = [] if pull is None else np.sign(pull).tolist()
        for place, way in compress(zip(self._visible, ways, strict=False), ways):
            middle = QPointF(place.center().x(), place.bottom() + 0.6 * em)
            size = way * min(0.3 * em, place.width() / 2)
            painter.set_style(colour(self.theme, "positive" if way > 0 else "negative", 0.7))
            painter.qt.drawPolygon(QPolygonF([middle + corner * size for corner in _ARROWHEAD]))
        for slot, number in () if self.exporting else d.handles.items():
            span, top = self._span(slot)
            share = max(number - 0.5, 0) / top
            at = QPointF(span.left() + share * span.width(), span.bottom() + 1.4 * em)
            painter.line(span.left(), at.y(), span.right(), at.y(), pen(self.theme, "border", 3))
            draw_handle(painter, at, str(number or "?"), slot == d.active)
            if not number:
                hint, room = "drag to propose an answer", span.width() - 1.2 * em
                width = min(text_width(self.theme, hint) + 0.6 * em, room)
                painter.box(QRectF(at.x() + 0.85 * em, at.y() - em / 2, width, em), "surface")
                painter.text(at.x() + 1.1 * em, at.y(), hint, role="muted", room=room)

    def _dragged(self, slot: int, point: QPointF) -> tuple[str, int, int]:
        span, top = self._span(slot)
        return "number", slot, math.ceil((point.x() - span.left()) / span.width() * top - 0.05)

    def _names_fit(self, painter: Painter) -> bool:
        named = zip(self.spec.layout.fields, self._fields, strict=True)
        return all(
            _SHRUNK * text_width(self.theme, f.name) <= at.width() + 0.6 * self._gap
            for f, at in named
        )

    def _alike(self, fields: list[int]) -> bool:
        """Are they side by side, and either all clamped or all free?"""
        d = self.spec
        clamped = d.trajectory.clamped_visible[np.isin(d.layout.field_of_unit, fields)]
        return fields[-1] - fields[0] < len(fields) and clamped.all() == clamped.any()

    def _levels(self, frames: Array) -> Array:
        """Activity from 0 to 1 at the present position, between two frames."""
        position, (rest, full) = self.spec.position, self.spec.trajectory.activity_range
        before, after = frames[math.floor(position)], frames[math.ceil(position)]
        arrived = max(position % 1 - 0.5, 0) * 2  # units move once the pulses are near
        return ((before + (after - before) * arrived - rest) / (full - rest)).clip(0, 1)

    def _draw_activity(self, painter: Painter) -> None:
        d, em = self.spec, painter.em
        t = d.trajectory
        if travelled := d.position % 1:
            for curve, strength in self._links:
                at, radius = along(curve, travelled), 0.26 * em * abs(strength)
                painter.set_style("positive" if strength > 0 else "negative")
                painter.qt.drawEllipse(QPointF(at.real, at.imag), radius, radius)
        draw_units(painter, self._places, self._levels(t.visible), self._levels(t.hidden), d.colour)

        cross = pen(self.theme, "bad", 2)
        for place in (self._hidden[index] for index in d.silenced):
            painter.line(place.left(), place.top(), place.right(), place.bottom(), cross)
            painter.line(place.left(), place.bottom(), place.right(), place.top(), cross)
        held = pen(self.theme, "text", 1.8)
        for index in np.flatnonzero(t.clamped_hidden):
            painter.box(self._hidden[index], None, held)
        for field in range(len(self._fields)):
            units = np.flatnonzero(d.layout.field_of_unit == field)
            if not t.clamped_visible[units].all():
                for index in units[t.clamped_visible[units]]:
                    painter.box(self._visible[index], None, held)
        if d.selected:
            place = (self._visible if d.selected[0] == "visible" else self._hidden)[d.selected[1]]
            ring = pen(self.theme, "positive", 2.5)
            painter.box(place.adjusted(-2, -2, 2, 2), None, ring, 0.2 * em)

    def probe(self, point: QPointF) -> Hit | None:
        d, em = self.spec, self.theme.em
        for slot in d.handles:
            span, _ = self._span(slot)
            track = span.adjusted(-0.7 * em, span.height() + 2, 0.3 * em, 2.3 * em)
            if track.contains(point):
                return Hit("", self._dragged(slot, point), partial(self._dragged, slot))
        if (unit := self._places.unit_at(point)) is None:
            return None
        layer, index = unit
        frames = d.trajectory.visible if layer == "visible" else d.trajectory.hidden
        off = layer == "hidden" and index in d.silenced
        state = "silenced" if off else f"activity {frames[math.floor(d.position), index]:.2f}"
        return Hit(f"{unit_name(d.layout, unit)}: {state}", unit)
