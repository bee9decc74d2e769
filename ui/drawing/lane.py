"""Draws a Lane: one problem on its way through the network, with handles on its operands."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mentalbm.charts import Lane
from mentalbm.model.drawn import LARGEST_OPERAND

from .painter import LEFT, RIGHT, Painter, colour, text_width
from .panel import Hit, Layer, PanelDrawing
from .units import draw_gauges, draw_handle, gauge_row

_TITLE = 1.7  # its size, in ems
_SHADES = 12  # of a hidden unit
_ROWS = ("asked", "hidden", "answer")
_SHARES = (0.36, 0.22, 0.42)  # of the height under the title


class LaneDrawing(PanelDrawing[Lane]):
    smallest = (15.5, 11.0)

    def arrange(self) -> None:
        area, em = self.area, self.theme.em
        self._clock = QRectF(area.left(), area.top() + 2.65 * em, area.width(), 0.3 * em)
        left, top = area.left() + 3.7 * em, self._clock.bottom() + 0.9 * em
        gap = min(0.8 * em, area.height() / 20)
        room = min(max(area.bottom() - top - 2 * gap - 1.4 * em, 2 * em), 24 * em)
        self._rows = []
        for share in _SHARES:
            self._rows.append(QRectF(left, top, max(area.right() - left, 3 * em), share * room))
            top += share * room + gap
        self._rows[0].adjust(0, 0, 0, -0.3 * em)  # for the handles, which hang below it
        asked, half = self._rows[0], (self._rows[0].width() - 1.4 * em) / 2
        self._fields = [
            QRectF(x, asked.top(), half, asked.height())
            for x in (asked.left(), asked.left() + half + 0.8 * em)
        ]

    def layers(self) -> list[Layer]:
        lane = self.spec
        return [
            Layer(self._draw_asked, (lane.operands, lane.colour, lane.active, lane.tone)),
            Layer(self.draw, lane),
        ]

    def _draw_asked(self, painter: Painter) -> None:
        lane, em = self.spec, painter.em
        for name, row in zip(_ROWS, self._rows, strict=True):
            painter.text(self.area.left(), row.center().y(), name, role="muted")
        if (
            lane.index == 0
            and not self.exporting
            and self._rows[2].bottom() + em < self.area.bottom()
        ):
            y = self._rows[2].bottom() + 0.9 * em
            painter.text(self._rows[2].left(), y, "Drag any number.", role="muted", size=0.87)
        for slot, (number, activity) in enumerate(lane.operands):
            field = self._fields[slot]
            places = gauge_row(field, len(activity), field.width() / len(activity))
            draw_gauges(painter, places, activity.clip(0, 1), lane.colour)
            if not self.exporting:
                at = QPointF(
                    field.left() + number / LARGEST_OPERAND * field.width(),
                    field.bottom() - 0.1 * em,
                )
                draw_handle(painter, at, str(number), slot == lane.active)

    def draw(self, painter: Painter) -> None:
        lane, area, em = self.spec, self.area, painter.em
        y, asked = area.top() + 1.35 * em, text_width(self.theme, lane.title, _TITLE, True)
        painter.text(area.left(), y, lane.title, LEFT, "text", _TITLE, True)
        ink = "text" if lane.settled else "outline"
        painter.text(area.left() + asked, y, lane.reading, LEFT, ink, _TITLE, True)
        room = area.width() - asked - 2.6 * em - self.reserved
        painter.text(area.right() - self.reserved, y, lane.status, RIGHT, lane.tone, 1, True, room)
        clock = self._clock
        painter.box(clock, "grid", radius=clock.height() / 2)
        elapsed = QRectF(clock.left(), clock.top(), lane.time * clock.width(), clock.height())
        painter.box(elapsed, lane.tone, radius=clock.height() / 2)
        self._draw_hidden(painter)
        row = self._rows[2]
        places = gauge_row(row, len(lane.result), row.width() / len(lane.result))
        draw_gauges(painter, places, lane.result.clip(0, 1), lane.colour)

    def _draw_hidden(self, painter: Painter) -> None:
        row, count = self._rows[1], max(len(self.spec.hidden), 1)
        lines = 2 ** max(int(math.log2(count * row.height() / row.width()) / 2), 0)
        across = math.ceil(count / lines)
        pitch = row.width() / across
        step = min(pitch, row.height() / lines)
        size = 0.84 * step
        first = QRectF(
            row.left() + (pitch - size) / 2, row.center().y() - step * lines / 2, size, size
        )
        shifts = np.column_stack(np.divmod(np.arange(count), across)[::-1]) * (pitch, step)
        shades = np.rint(np.clip(self.spec.hidden, 0, 1) * _SHADES) / _SHADES
        for shade in np.unique(shades).tolist():
            fill = colour(self.theme, "muted", 0.12 + 0.88 * shade)
            painter.boxes(first, shifts[shades == shade], fill, size / 2)

    def _pick(self, slot: int, point: QPointF) -> tuple[int, int, int]:
        field = self._fields[slot]
        number = round((point.x() - field.left()) / field.width() * LARGEST_OPERAND)
        return self.spec.index, slot, min(max(number, 1), LARGEST_OPERAND)

    def probe(self, point: QPointF) -> Hit | None:
        reach = 0.7 * self.theme.em
        for slot, field in enumerate(self._fields):
            if field.adjusted(0, -reach, reach, reach).contains(point):
                return Hit("", self._pick(slot, point), partial(self._pick, slot))
        return None
