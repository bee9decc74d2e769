"""The picture of a network that Train and Settle share: hidden units above the visible fields."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mentalbm.analysis.inspection import unit_labels
from mentalbm.arrays import Array
from mentalbm.charts import Wiring
from mentalbm.model.layout import Field, Layout
from mentalbm.model.protocol import Unit

from ..figures.naming import unit_name
from .links import Curve, along, draw_links, stroke_link
from .painter import CENTRE, RIGHT, Painter, pen, ramp, text_width
from .panel import Hit, Layer, PanelDrawing
from .units import draw_gauges, draw_labels, gauge_row

_FIELD_GAP = 1.6  # in units
_NARROWEST_NUMBER = 0.22  # of the width: room for a caption under the fields of one number
_TITLES = ("first number", "second number", "answer")  # by slot
_STRONGEST_WEIGHT = 5.0  # the end of the fixed scale
_STRONGEST_CHANGE = 2.0  # the same, for a difference of two products of activities
_TO_HIDDEN = 112  # links drawn, about
_MOST_SENDERS = 48  # visible units whose links to other visible units are drawn


def field_title(field: Field) -> str:
    return field.name if field.part else _TITLES[field.slot]


def _shares(fields: Sequence[Field]) -> Array:
    """Each field's share of the width: by its units, unless a long result would crush the rest."""
    sizes, slots = np.array([(field.size, field.slot) for field in fields]).T
    of_number = np.bincount(slots, sizes)[slots] / sizes.sum()
    shares = sizes / sizes.sum() * np.maximum(_NARROWEST_NUMBER / of_number, 1)
    widened = of_number < _NARROWEST_NUMBER
    shares[~widened] *= (1 - shares[widened].sum()) / shares[~widened].sum()
    return shares


class NetworkPlaces:
    """Hidden units along the top of the stage, and visible ones along its foot."""

    def __init__(self, layout: Layout, hidden_units: int, stage: QRectF, em: float) -> None:
        self.layout, self.stage, fields = layout, stage, layout.fields
        tall = min(max(0.18 * stage.height(), 1.4 * em), 4 * em)
        pitch = stage.width() / (layout.size + _FIELD_GAP * (len(fields) - 1))
        self.gap = max(_FIELD_GAP * pitch, 0.6 * em)
        widths = _shares(fields) * (stage.width() - self.gap * (len(fields) - 1))
        self.visible: list[QRectF] = []
        self.fields: list[QRectF] = []
        x = stage.left()
        for field, width in zip(fields, widths.tolist(), strict=True):
            self.fields.append(QRectF(x, stage.bottom() - tall, width, tall))
            self.visible += gauge_row(self.fields[-1], field.size, width / field.size)
            x += width + self.gap

        # As few rows as leave each unit large enough to see and to click.
        crowded = hidden_units * 0.9 * em > stage.width()
        rows = max(math.ceil(math.sqrt(hidden_units / 64)), 1 + crowded)
        across = math.ceil(hidden_units / rows) or 1
        pitch = min(stage.width() / across, 2.2 * em, max(stage.height(), 1) * 0.3 / rows)
        left, top = stage.center().x() - (across / 2 - 0.08) * pitch, stage.top() + 0.08 * pitch
        side = 0.84 * pitch
        self.hidden = [
            QRectF(left + unit % across * pitch, top + unit // across * pitch, side, side)
            for unit in range(hidden_units)
        ]
        self.middles = [unit.center().x() for unit in self.visible]
        self.top = self.fields[0].top() - 3  # where links leave the visible units

    @cached_property
    def sample(self) -> dict[tuple[int, int], Curve]:
        """By visible and hidden unit. It ignores the weights, so each link can be seen to grow."""
        count, curves = min(_TO_HIDDEN, len(self.visible) * len(self.hidden)), {}
        for link in range(count):
            # Steps of the golden ratio spread a hidden unit's links evenly over the visible units.
            visible = int(link * 0.618034 % 1 * len(self.visible))
            hidden = link * len(self.hidden) // count
            unit = self.hidden[hidden].center()
            start, end = complex(self.middles[visible], self.top), complex(unit.x(), unit.y())
            bend = 0.45j * (end - start).imag
            curves[visible, hidden] = start, start + bend, end - bend, end
        return curves

    def unit_at(self, point: QPointF) -> Unit | None:
        for layer, places in (("visible", self.visible), ("hidden", self.hidden)):
            for index, place in enumerate(places):
                if place.adjusted(-1, -1, 1, 1).contains(point):
                    return layer, index
        return None


@lru_cache(maxsize=4)
def _places(
    layout: Layout, hidden_units: int, stage: tuple[float, ...], em: float
) -> NetworkPlaces:
    """Remembered, since they are the same in every frame."""
    return NetworkPlaces(layout, hidden_units, QRectF(*stage), em)


def draw_units(
    painter: Painter, places: NetworkPlaces, visible: Array, hidden: Array, colour: str
) -> None:
    """Activities run from 0 to 1."""
    layout, theme = places.layout, painter.theme
    draw_gauges(painter, places.visible, visible, colour)
    digits = [d for field in layout.fields for d in unit_labels(layout.code, len(field.patterns))]
    draw_labels(painter, places.visible, visible, digits)
    shades = ramp((theme["grid"], theme["muted"]))[(hidden * 254).astype(int)]
    painter.set_style(None)
    for place, shade in zip(places.hidden, shades.tolist(), strict=True):
        painter.qt.setBrush(QColor(*shade))
        painter.qt.drawEllipse(place)


def _links(
    places: NetworkPlaces, W: Array, L: Array, arcs: QRectF | None
) -> tuple[list[Curve], Array]:
    """Curves and weights: the sample of W, then each unit's strongest link to each field."""
    stage, middles, top = places.stage, places.middles, places.top
    curves, weights = list(places.sample.values()), [W[link] for link in places.sample]
    level, depth = (arcs.top(), arcs.height()) if arcs else (top, 0.6 * (stage.top() - top))
    senders = np.arange(0, len(L), math.ceil(len(L) / _MOST_SENDERS))
    sizes = np.abs(np.triu(L, 1))[senders]
    for field in range(len(places.fields)):
        into_field = sizes * (places.layout.field_of_unit == field)
        linked = into_field.any(axis=1)
        for link in zip(
            senders[linked].tolist(), into_field[linked].argmax(axis=1).tolist(), strict=True
        ):
            start, end = (complex(middles[unit], level) for unit in link)
            bend = 1.33j * depth * min(1.25 * abs(end - start) / stage.width(), 1) ** 0.5
            curves.append((start, start + bend, end + bend, end))
            weights.append(L[link])
    return curves, np.array(weights)


def draw_weights(
    painter: Painter,
    places: NetworkPlaces,
    W: Array,
    L: Array,
    arcs: QRectF | None = None,
    strongest: float = _STRONGEST_WEIGHT,
) -> None:
    """On a fixed scale. L's links hang in `arcs`, or else rise over the visible units."""
    stage, (curves, weights) = places.stage, _links(places, W, L, arcs)
    # A root, since the links to the hidden units stay far weaker than the others.
    strengths = np.sign(weights) * (np.abs(weights) / strongest).clip(0, 1) ** 0.4
    draw_links(painter, stage.united(arcs or stage), curves, strengths)


def draw_link_key(
    painter: Painter, right: float, y: float, words: Sequence[str] = ("excites", "inhibits")
) -> None:
    """It ends at `right`. Each sample runs from weak to strong."""
    em = painter.em
    for word, sign in zip(words[::-1], (-1, 1), strict=True):
        painter.text(right, y, word, RIGHT, "muted")
        end = complex(right - text_width(painter.theme, word) - 0.4 * em, y)
        for strength in (1, 0.6, 0.25):
            start = end - 0.72 * em
            stroke_link(painter, (start, start, end, end), sign * strength)
            end = start
        right = end.real - 0.9 * em


class WiringDrawing(PanelDrawing[Wiring]):
    smallest = (27.0, 13.0)

    def arrange(self) -> None:
        wiring, area, em = self.spec, self.area, self.theme.em
        top = self.heading_height(wiring.title, "") + 1.6 * em
        inner = area.adjusted(0.4 * em, top, -0.4 * em, -0.2 * em)
        depth = 0.3 * (inner.height() - 2 * em)
        self._arcs = QRectF(inner.left(), inner.bottom() - depth, inner.width(), depth)
        stage = inner.adjusted(0, 0, 0, -depth - 2.2 * em)
        self._places = _places(
            wiring.layout,
            len(wiring.hidden),
            (stage.x(), stage.y(), stage.width(), stage.height()),
            em,
        )

    def layers(self) -> list[Layer]:
        wiring = self.spec
        return [
            self.heading_layer(wiring.title, "", ""),
            Layer(
                self.draw, (wiring.layout, len(wiring.hidden), wiring.changes, bool(wiring.numbers))
            ),
            Layer(self._draw_links, (wiring.links, wiring.changes)),
            Layer(self._draw_activity, wiring),
        ]

    def draw(self, painter: Painter) -> None:
        places, em = self._places, painter.em
        y = places.stage.top() - 0.85 * em
        name = f"{len(places.hidden) or 'no'} hidden units"
        painter.text(places.stage.left(), y, name, role="muted", size=1)
        words = ("grows", "shrinks") if self.spec.changes else ("excites", "inhibits")
        draw_link_key(painter, places.stage.right(), y, words)
        for field in places.fields:
            painter.box(
                field.adjusted(-0.3 * em, -3, 0.3 * em, 2.2 * em), "sunken", radius=0.4 * em
            )

    def _draw_links(self, painter: Painter) -> None:
        strongest = _STRONGEST_CHANGE if self.spec.changes else _STRONGEST_WEIGHT
        draw_weights(painter, self._places, *self.spec.links, self._arcs, strongest)

    def _draw_activity(self, painter: Painter) -> None:
        wiring, places, em = self.spec, self._places, painter.em
        if wiring.travelled % 1:
            self._draw_pulses(painter)
        draw_units(
            painter, places, wiring.visible.clip(0, 1), wiring.hidden.clip(0, 1), wiring.colour
        )
        if wiring.fact is not None:
            for place, level in zip(places.visible, wiring.fact.tolist(), strict=True):
                if level > 0.02:
                    outline = place.adjusted(0, place.height() * (1 - level), 0, 0)
                    painter.box(outline, None, pen(self.theme, "text", 1.2), 0.15 * em)
        for field, place in zip(wiring.layout.fields, places.fields, strict=True):
            name, y = field_title(field), place.bottom() + 1.15 * em
            number = wiring.numbers[field.slot] if wiring.numbers else ""
            wide = text_width(self.theme, f" {number}", 1.4, True) if number else 0
            if 0.9 * text_width(self.theme, name, 1) > place.width() - wide:
                name = name.removesuffix(" number")
            room = min(text_width(self.theme, name, 1), place.width() - wide)
            x = place.center().x() - (room + wide) / 2
            painter.text(x + room / 2, y, name, CENTRE, "muted", 1, room=room)
            painter.text(x + room + wide, y, number, RIGHT, "text", 1.4, True)

    def _draw_pulses(self, painter: Painter) -> None:
        """One on each link to or from the hidden units, as large as its sender is active."""
        wiring, upwards = self.spec, self.spec.travelled > 0
        painter.set_style(wiring.colour if upwards else "muted")
        for (visible, hidden), curve in self._places.sample.items():
            activity = float(wiring.visible[visible] if upwards else wiring.hidden[hidden])
            point, radius = along(curve, wiring.travelled % 1), 0.17 * painter.em * activity
            painter.qt.drawEllipse(QPointF(point.real, point.imag), radius, radius)

    def probe(self, point: QPointF) -> Hit | None:
        if (unit := self._places.unit_at(point)) is None:
            return None
        activity = (self.spec.visible if unit[0] == "visible" else self.spec.hidden)[unit[1]]
        return Hit(f"{unit_name(self.spec.layout, unit)}: activity {activity:.2f}")
