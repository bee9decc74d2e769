"""Draws a Diagram: a network as it settles, with the links that carry the most activity."""

import math
import re
from functools import cached_property, partial
from itertools import compress, groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.arrays import Array
from mentalbm.charts import Diagram
from mentalbm.model.protocol import Paths
from mentalbm.model.task import RESULT

from ..figures.naming import unit_name
from .links import Curve, draw_links, draw_pulse
from .network import places_of
from .painter import CENTRE, Painter, colour, pen, text_width
from .panel import Hit, PanelDrawing
from .units import draw_handle

_LINKS_SHOWN = 12  # of each sign and each kind: up, down and sideways
_FAINTEST = 0.02  # a link that carries less is not drawn
_EQUATION_HEIGHT = 2.9  # ems
_ARROWHEAD = (QPointF(-1, 0.7), QPointF(1, 0.7), QPointF(0, -0.7))


def _strongest(flow: Array, floor: float) -> list[tuple[int, int, float]]:
    """What excites each unit most, and what inhibits it most, for the units that get most.

    The two are ranked apart, since the weaker kind would otherwise never show.
    """
    found = []
    for signed in (flow, -flow) if flow.size else ():
        senders, sizes = signed.argmax(axis=0), signed.max(axis=0)
        receivers = [j for j in np.argsort(-sizes)[:_LINKS_SHOWN].tolist() if sizes[j] > floor]
        found += [(int(senders[j]), j, float(flow[senders[j], j])) for j in receivers]
    return found


class DiagramDrawing(PanelDrawing[Diagram]):
    @classmethod
    def least_room(cls, spec: Diagram) -> tuple[float, float]:
        return 28, 14 + (_EQUATION_HEIGHT if spec.equation else 0)

    def arrange(self) -> None:
        d, em = self.spec, self.theme.em
        self._handles = {} if self.exporting else d.handles
        self._track = (1.9 if self._handles else 0.8) * em  # under a field
        top = (5.15 if d.title else 3.15) + (_EQUATION_HEIGHT if d.equation else 0)
        area = self.area.adjusted(0.3 * em, top * em, -0.3 * em, -2.7 * em - self._track)
        self._units = places_of(d.layout, d.trajectory.hidden.shape[1], area.toRect(), em)
        self.backdrop = self._units, d.trajectory, d.captions, d.handles, d.active

    @cached_property
    def _links(self) -> list[tuple[Curve, float]]:
        """Those that carry the most activity into the coming frame, with strengths from -1 to 1."""
        if (frame := math.ceil(self.spec.position)) == 0:
            return []
        units, t, (W, L) = self._units, self.spec.trajectory, self.spec.links
        L = L - np.diag(np.diag(L))  # a loop has no length
        free = ~t.clamped_visible
        paths = t.paths or Paths(W * ~t.clamped_hidden, W.T * free, L * free)
        visible, hidden = t.visible[frame - 1][:, None], t.hidden[frame - 1][:, None]
        # A linear network spreads its knowledge over links that are all faint.
        floor = _FAINTEST * min(max(np.abs(weights).max(initial=0) for weights in (W, L)), 1)
        links = []
        if t.frames_per_step == 1 or frame % 2:
            up = _strongest(visible * paths.up, floor)
            links += [(units.link(i, j), flow) for i, j, flow in up]
        if t.frames_per_step == 1 or not frame % 2:
            down = _strongest(hidden * paths.down, floor)
            links += [(units.link(j, i)[::-1], flow) for i, j, flow in down]
            # Strong links among the free units would crowd out those from and to the clamped ones.
            for kind in (np.outer(free, free), np.outer(~free, free), ~free):
                sideways = _strongest(visible * paths.sideways * kind, floor)
                links += [(units.arc(i, j), flow) for i, j, flow in sideways]
        most = max((abs(flow) for _, flow in links), default=1)
        # Even the weakest that was picked must be seen from the back row.
        return [(curve, math.copysign(0.5 + 0.3 * abs(flow) / most, flow)) for curve, flow in links]

    def draw(self, painter: Painter) -> None:
        d, area, units, em = self.spec, self.area, self._units, painter.em
        room = area.width() - self.reserved
        painter.text(area.left(), area.top() + 0.9 * em, d.title, 0, d.tone, 1.7, True, room)
        y = area.top() + (2.7 if d.title else 0.7) * em
        painter.text(area.left(), y, d.note, role="muted", room=area.width())
        if d.equation:
            self._draw_equation(painter, QRectF(area.left(), y + 0.9 * em, area.width(), 2.7 * em))
        curves, strengths = [link[0] for link in self._links], [link[1] for link in self._links]
        draw_links(painter, units.area, curves, np.array(strengths))
        for curve, strength in self._links if d.position % 1 else []:
            painter.set_style("positive" if strength > 0 else "negative")
            draw_pulse(painter, curve, d.position % 1, 0.26 * abs(strength))
        t = d.trajectory
        units.draw_units(painter, self._levels(t.visible), self._levels(t.hidden), d.colour)
        self._mark_units(painter)

    def _levels(self, frames: Array) -> Array:
        """Activity from 0 to 1 at the present position, between two frames."""
        position, (rest, full) = self.spec.position, self.spec.trajectory.activity_range
        before, after = frames[math.floor(position)], frames[math.ceil(position)]
        arrived = max(position % 1 - 0.5, 0) * 2  # units move once the pulses are near
        return (before + (after - before) * arrived - rest) / (full - rest)

    def _draw_equation(self, painter: Painter, strip: QRectF) -> None:
        """Each term over its meaning. Any digit gets the room of a 0, so they stay in place."""
        terms, theme, em = self.spec.equation, self.theme, painter.em
        widths = [
            max(text_width(theme, re.sub(r"\d", "0", term), 1.2, True), text_width(theme, meaning))
            + 0.6 * em
            for term, meaning in terms
        ]
        scale = min((strip.width() - em) / sum(widths), 1)
        painter.box(strip, "tint", radius=0.3 * em)
        x, y = strip.center().x() - scale * sum(widths) / 2, strip.top()
        for (term, meaning), width in zip(terms, widths, strict=True):
            middle = x + scale * width / 2
            painter.text(middle, y + 0.9 * em, term, CENTRE, size=1.2 * scale, bold=True)
            painter.text(middle, y + 2.05 * em, meaning, CENTRE, "muted", 0.9 * scale)
            x += scale * width

    def _clamped(self, field: int) -> Array:
        return self.spec.trajectory.clamped_visible[self.spec.layout.field_of_unit == field]

    def _caption(self, field: int) -> tuple[int, str]:
        """The slot of the number that it shows, and what holds it."""
        t, slot = self.spec.trajectory, self.spec.layout.fields[field].slot
        state = "partly held" if self._clamped(field).any() else "free"
        if self._clamped(field).all():
            said = t.problem[slot] is None or self._handles
            state = "held fixed" if said else f"held fixed at {t.problem[slot]}"
        elif t.proposed and slot == RESULT:
            state += f", but pulled faintly toward {t.proposed}"
        return slot, self.spec.captions.get(field, state)

    def draw_backdrop(self, painter: Painter) -> None:
        units, em = self._units, painter.em
        units.draw_key(painter, "excites", "inhibits", "strongest links:")
        under, spare = units.area.bottom() + self._track, 0.6 * units.gap
        held, free = pen(self.theme, "text", 1.8), pen(self.theme, "outline", 1, "dashed")
        named = list(zip(units.names, units.fields, strict=True))
        fit = all(text_width(self.theme, name, 0.77) <= at.width() + spare for name, at in named)
        for field, (name, place) in enumerate(named):
            name = name if fit else units.layout.fields[field].part or name
            edge = held if self._clamped(field).all() else free
            painter.box(place.adjusted(-2, -3, 2, 3), None, edge, 0.25 * em)
            x, room = place.center().x(), place.width() + spare
            painter.text(x, under + 2.15 * em, name, CENTRE, "muted", room=room)
        # Neighbours that show one number in several ways share a caption.
        for (_, caption), alike in groupby(range(len(units.fields)), self._caption):
            places = [units.fields[field] for field in alike]
            span = places[0] | places[-1]
            x, room = span.center().x(), span.width() + spare
            painter.text(x, under + 0.95 * em, caption, CENTRE, bold=True, room=room)
        self._draw_handles(painter)

    def _mark_units(self, painter: Painter) -> None:
        """Those that are silenced, held by hand or selected."""
        d, units, t = self.spec, self._units, self.spec.trajectory
        cross = pen(self.theme, "bad", 2)
        for place in (units.hidden[index] for index in d.silenced):
            painter.line(place.left(), place.top(), place.right(), place.bottom(), cross)
            painter.line(place.left(), place.bottom(), place.right(), place.top(), cross)
        whole = np.array([self._clamped(field).all() for field in range(len(units.fields))])
        by_hand = np.concatenate(
            [t.clamped_visible & ~whole[d.layout.field_of_unit], t.clamped_hidden]
        )
        for index in np.flatnonzero(by_hand):
            painter.box((units.visible + units.hidden)[index], None, pen(self.theme, "text", 1.8))
        if d.selected:
            place = (units.visible if d.selected[0] == "visible" else units.hidden)[d.selected[1]]
            painter.box(place.adjusted(-2, -2, 2, 2), None, pen(self.theme, "positive", 2.5), 3)

    def _span(self, slot: int) -> tuple[QRectF, int]:
        """The place of all the fields of one number, and the largest that it can be."""
        fields = zip(self.spec.layout.fields, self._units.fields, strict=True)
        own = [(field, place) for field, place in fields if field.slot == slot]
        return own[0][1] | own[-1][1], len(own[0][0].patterns)

    def _draw_handles(self, painter: Painter) -> None:
        em, pull = painter.em, self.spec.trajectory.pull
        # An arrowhead under each unit shows which way the proposed answer pulls it.
        ways = [] if pull is None else np.sign(pull).tolist()
        for place, way in compress(zip(self._units.visible, ways, strict=False), ways):
            middle = QPointF(place.center().x(), place.bottom() + 0.6 * em)
            size = way * min(0.3 * em, place.width() / 2)
            painter.set_style(colour(self.theme, "positive" if way > 0 else "negative", 0.7))
            painter.qt.drawPolygon([middle + corner * size for corner in _ARROWHEAD])
        for slot, number in self._handles.items():
            span, top = self._span(slot)
            x, y = span.left() + max(number - 0.5, 0) / top * span.width(), span.bottom() + 1.4 * em
            start = span.left()
            if not number:
                hint, room = "drag to propose an answer", span.width() - 1.2 * em
                painter.text(x + 1.1 * em, y, hint, role="muted", room=room)
                start = min(x + 1.5 * em + text_width(self.theme, hint), span.right())
            painter.line(start, y, span.right(), y, pen(self.theme, "border", 3))
            draw_handle(painter, x, y, str(number or "?"), slot == self.spec.active)

    def _dragged(self, slot: int, point: QPointF) -> tuple[str, int, int]:
        span, top = self._span(slot)
        return "number", slot, math.ceil((point.x() - span.left()) / span.width() * top - 0.05)

    def probe(self, point: QPointF) -> Hit | None:
        d, em = self.spec, self.theme.em
        for slot in d.handles:
            span, _ = self._span(slot)
            if span.adjusted(-0.7 * em, span.height() + 2, 0.3 * em, 2.3 * em).contains(point):
                return Hit("", self._dragged(slot, point), partial(self._dragged, slot))
        if (unit := self._units.unit_at(point)) is None:
            return None
        layer, index = unit
        frames = d.trajectory.visible if layer == "visible" else d.trajectory.hidden
        off = layer == "hidden" and index in d.silenced
        state = "silenced" if off else f"activity {frames[math.floor(d.position), index]:.2f}"
        return Hit(f"{unit_name(d.layout, unit)}: {state}", unit)
