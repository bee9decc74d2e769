"""The picture of a network that Train and Settle share: hidden units above the visible fields."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF

from mentalbm.analysis.inspection import unit_labels
from mentalbm.arrays import Array
from mentalbm.model.layout import Field, Layout
from mentalbm.model.protocol import Unit

from ..figures.naming import SLOT_TITLES
from .links import Curve, stroke_link
from .painter import RIGHT, Painter, text_width
from .units import draw_dots, draw_gauges, gauge_row, squares

_FIELD_GAP = 1.6  # in units
_NARROWEST_NUMBER = 0.22  # of the width: room for a caption under the fields of one number


def _shares(fields: Sequence[Field]) -> Array:
    """Each field's share of the width: by its units, unless a long result would crush the rest."""
    sizes, slots = np.array([(field.size, field.slot) for field in fields]).T
    of_number = np.bincount(slots, sizes)[slots] / sizes.sum()
    shares = sizes / sizes.sum() * np.maximum(_NARROWEST_NUMBER / of_number, 1)
    widened = of_number < _NARROWEST_NUMBER
    shares[~widened] *= (1 - shares[widened].sum()) / shares[~widened].sum()
    return shares


class UnitPlaces:
    """Hidden units along the top of an area, and visible ones along its foot."""

    def __init__(self, layout: Layout, hidden_units: int, place: QRect, em: float) -> None:
        area, gaps = QRectF(place), len(layout.fields) - 1
        self.layout, self.area = layout, area
        self.gap = max(_FIELD_GAP * area.width() / (layout.size + _FIELD_GAP * gaps), 0.6 * em)
        x, tall = area.left(), min(max(0.18 * area.height(), 1.4 * em), 4 * em)
        widths = _shares(layout.fields) * (area.width() - self.gap * gaps)
        self.names = [
            field.name if field.part else SLOT_TITLES[field.slot] for field in layout.fields
        ]
        self.fields: list[QRectF] = []
        self.visible: list[QRectF] = []
        for field, width in zip(layout.fields, widths.tolist(), strict=True):
            self.fields.append(QRectF(x, area.bottom() - tall, width, tall))
            self.visible += gauge_row(self.fields[-1], field.size)
            x += width + self.gap
        # One row, unless that would leave a unit too small to see and to click.
        rows = max(math.sqrt(hidden_units / 64), 2 if hidden_units * 0.9 * em > area.width() else 1)
        depth = min(1.6 * em * rows, 0.3 * max(area.height(), 1))
        self.hidden = squares(QRectF(area.x(), area.y(), area.width(), depth), hidden_units)
        self._tops = [complex(unit.center().x(), unit.top() - 3) for unit in self.visible]
        self._feet = [complex(unit.center().x(), unit.center().y()) for unit in self.hidden]

    def link(self, visible: int, hidden: int) -> Curve:
        start, end = self._tops[visible], self._feet[hidden]
        bend = 0.45j * (end - start).imag
        return start, start + bend, end - bend, end

    def arc(self, first: int, second: int, under: QRectF | None = None) -> Curve:
        """Between two visible units: over them, or hanging from the top of an area under them."""
        start, end = self._tops[first], self._tops[second]
        if under:
            start, end = complex(start.real, under.top()), complex(end.real, under.top())
        depth = under.height() if under else 0.55 * (self.area.top() - start.imag)
        bend = 1.33j * depth * min(1.25 * abs(end - start) / self.area.width(), 1) ** 0.6
        return start, start + bend, end + bend, end

    def unit_at(self, point: QPointF) -> Unit | None:
        for layer, places in (("visible", self.visible), ("hidden", self.hidden)):
            for index, place in enumerate(places):
                if place.adjusted(-1, -1, 1, 1).contains(point):
                    return layer, index
        return None

    def draw_units(self, painter: Painter, visible: Array, hidden: Array, colour: str) -> None:
        """Activities run from 0 to 1."""
        code, fields = self.layout.code, self.layout.fields
        digits = [digit for field in fields for digit in unit_labels(code, len(field.patterns))]
        draw_gauges(painter, self.visible, visible, colour, digits)
        draw_dots(painter, self.hidden, hidden)

    def draw_key(self, painter: Painter, positive: str, negative: str, title: str = "") -> None:
        """Above the hidden units. Each sample of a link runs from weak to strong."""
        em, left, right = painter.em, self.area.left(), self.area.right()
        y = self.area.top() - 0.6 * em
        painter.text(left, y, f"{len(self.hidden) or 'no'} hidden units", role="muted")
        for word, sign in ((negative, -1), (positive, 1)):
            painter.text(right, y, word, RIGHT, "muted")
            end = complex(right - text_width(painter.theme, word) - 0.4 * em, y)
            for strength in (1, 0.6, 0.25):
                start = end - 0.72 * em
                stroke_link(painter, (start, start, end, end), sign * strength)
                end = start
            right = end.real - 0.9 * em
        if right - left > 15 * em:
            painter.text(right, y, title, RIGHT, "muted")


# Remembered, since it is the same in every frame.
places_of = lru_cache(maxsize=4)(UnitPlaces)
