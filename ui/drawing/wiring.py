"""Draws a Wiring: a network with a sample of its links, on a fixed scale of weights."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.charts import Wiring

from ..figures.naming import unit_name
from .links import Curve, draw_links, draw_pulse
from .network import UnitPlaces, places_of
from .painter import CENTRE, RIGHT, Painter, pen, text_width
from .panel import Hit, PanelDrawing

_STRONGEST_WEIGHT = 5.0  # the end of the fixed scale
_STRONGEST_CHANGE = 2.0  # the same, for a difference of two products of activities
_TO_HIDDEN = 112  # links drawn, about
_MOST_SENDERS = 48  # visible units whose links to other visible units are drawn


@lru_cache(maxsize=4)
def _sample(units: UnitPlaces) -> dict[tuple[int, int], Curve]:
    """By visible and hidden unit. It ignores the weights, so each link can be seen to grow."""
    visible, hidden = len(units.visible), len(units.hidden)
    count = min(_TO_HIDDEN, visible * hidden)
    # Steps of the golden ratio spread a hidden unit's links evenly over the visible units.
    pairs = ((int(i * 0.618034 % 1 * visible), i * hidden // count) for i in range(count))
    return {pair: units.link(*pair) for pair in pairs}


class WiringDrawing(PanelDrawing[Wiring]):
    smallest = (27.0, 13.0)

    def arrange(self) -> None:
        wiring, em = self.spec, self.theme.em
        inner = self.under_heading(wiring.title).adjusted(0.4 * em, 1.35 * em, -0.4 * em, -0.2 * em)
        depth = 0.3 * (inner.height() - 2 * em)
        self._arcs = QRectF(inner.left(), inner.bottom() - depth, inner.width(), depth)
        area = inner.adjusted(0, 0, 0, -depth - 2.2 * em).toRect()
        self._units = places_of(wiring.layout, len(wiring.hidden), area, em)
        self.backdrop = self._units, wiring.changes, wiring.numbers

    def draw_backdrop(self, painter: Painter) -> None:
        wiring, units, theme, em = self.spec, self._units, self.theme, painter.em
        words = ("grows", "shrinks") if wiring.changes else ("excites", "inhibits")
        units.draw_key(painter, *words)
        for field, place, name in zip(wiring.layout.fields, units.fields, units.names, strict=True):
            painter.box(place.adjusted(-0.3 * em, -3, 0.3 * em, 2.2 * em), "sunken", None, 0.4 * em)
            number = f" {wiring.numbers[field.slot]}" if wiring.numbers else ""
            wide = text_width(theme, number, 1.4, True)
            if text_width(theme, name) > place.width() - wide:
                name = name.removesuffix(" number")
            room = min(text_width(theme, name, 1), place.width() - wide)
            x, y = place.center().x() - (room + wide) / 2, place.bottom() + 1.15 * em
            painter.text(x + room / 2, y, name, CENTRE, "muted", 1, room=room)
            painter.text(x + room + wide, y, number.strip(), RIGHT, "text", 1.4, True)

    def draw(self, painter: Painter) -> None:
        wiring, units, theme = self.spec, self._units, self.theme
        self.draw_heading(painter, wiring.title)
        self._draw_links(painter)
        if share := wiring.travelled % 1:  # each pulse is as large as its sender is active
            upwards = wiring.travelled > 0
            painter.set_style(wiring.colour if upwards else "muted")
            for (visible, hidden), curve in _sample(units).items():
                activity = wiring.visible[visible] if upwards else wiring.hidden[hidden]
                draw_pulse(painter, curve, share, 0.17 * float(activity))
        units.draw_units(painter, wiring.visible, wiring.hidden, wiring.colour)
        fact, edge = [] if wiring.fact is None else wiring.fact.tolist(), pen(theme, "text", 1.2)
        for place, level in zip(units.visible, fact, strict=False):
            if level > 0.02:
                painter.box(place.adjusted(0, place.height() * (1 - level), 0, 0), None, edge, 2)

    def _draw_links(self, painter: Painter) -> None:
        """The sample of those to the hidden units, and each unit's strongest to each field."""
        units, (W, L) = self._units, self.spec.links
        links = [(curve, W[pair]) for pair, curve in _sample(units).items()]
        senders = np.arange(0, len(L), math.ceil(len(L) / _MOST_SENDERS))
        sizes = np.abs(np.triu(L, 1))[senders]
        for field in range(len(units.fields)):
            into_field = sizes * (units.layout.field_of_unit == field)
            pairs = np.column_stack([senders, into_field.argmax(axis=1)])[into_field.any(axis=1)]
            links += [(units.arc(i, j, self._arcs), L[i, j]) for i, j in pairs.tolist()]
        weights = np.array([weight for _, weight in links])
        strongest = _STRONGEST_CHANGE if self.spec.changes else _STRONGEST_WEIGHT
        # A root, since the links to the hidden units stay far weaker than the others.
        strengths = np.sign(weights) * (np.abs(weights) / strongest).clip(0, 1) ** 0.4
        draw_links(painter, units.area | self._arcs, [curve for curve, _ in links], strengths)

    def probe(self, point: QPointF) -> Hit | None:
        if (unit := self._units.unit_at(point)) is None:
            return None
        activity = (self.spec.visible if unit[0] == "visible" else self.spec.hidden)[unit[1]]
        return Hit(f"{unit_name(self.spec.layout, unit)}: activity {activity:.2f}")
