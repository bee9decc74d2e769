"""Draws a Lane: one problem on its way through the network, with handles on its operands."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mentalbm.charts import Lane
from mentalbm.model.drawn import LARGEST_OPERAND

from .painter import LEFT, RIGHT, Painter, text_width
from .panel import Hit, PanelDrawing
from .units import draw_dots, draw_gauges, draw_handle, gauge_row, squares

_TITLE = 1.7  # its size, in ems
_SHARES = {"asked": 0.34, "hidden": 0.24, "answer": 0.42}  # of the height under the title


class LaneDrawing(PanelDrawing[Lane]):
    smallest = (15.5, 11.0)

    def arrange(self) -> None:
        area, em = self.area, self.theme.em
        left, top = area.left() + 3.7 * em, area.top() + 3.85 * em
        gap, self._rows = min(0.8 * em, area.height() / 20), {}
        room = min(max(area.bottom() - top - 2 * gap - 1.4 * em, 2 * em), 24 * em)
        for name, share in _SHARES.items():
            self._rows[name] = QRectF(left, top, max(area.right() - left, 3 * em), share * room)
            top += share * room + gap
        asked = self._rows["asked"]  # the handles hang below it, and may stand out to its right
        first = asked.adjusted(0, 0, -asked.width() / 2 - 0.7 * em, -0.3 * em)
        self._fields = [first, first.translated(first.width() + 0.8 * em, 0)]

    def draw(self, painter: Painter) -> None:
        lane, area, em = self.spec, self.area, painter.em
        y, asked = area.top() + 1.35 * em, text_width(self.theme, lane.title, _TITLE, True)
        painter.text(area.left(), y, lane.title, LEFT, "text", _TITLE, True)
        ink = "text" if lane.settled else "outline"
        painter.text(area.left() + asked, y, lane.reading, LEFT, ink, _TITLE, True)
        room = area.width() - asked - 2.6 * em - self.reserved
        painter.text(area.right() - self.reserved, y, lane.status, RIGHT, lane.tone, 1, True, room)
        for share, role in ((1, "grid"), (lane.time, lane.tone)):
            clock = QRectF(area.left(), y + 1.3 * em, share * area.width(), 0.3 * em)
            painter.box(clock, role, radius=0.15 * em)

        for name, row in self._rows.items():
            painter.text(area.left(), row.center().y(), name, role="muted")
        _, hidden, answer = self._rows.values()
        draw_dots(painter, squares(hidden, len(lane.hidden)), lane.hidden)
        draw_gauges(painter, gauge_row(answer, len(lane.result)), lane.result, lane.colour)
        for slot, (number, activity) in enumerate(lane.operands):
            field = self._fields[slot]
            draw_gauges(painter, gauge_row(field, len(activity)), activity, lane.colour)
            if not self.exporting:
                x = field.left() + number / LARGEST_OPERAND * field.width()
                draw_handle(painter, x, field.bottom() - 0.1 * em, str(number), slot == lane.active)
        if lane.index == 0 and not self.exporting and answer.bottom() + em < area.bottom():
            painter.text(
                answer.left(), answer.bottom() + 0.9 * em, "Drag any number.", role="muted"
            )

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
