"""Draws a Table of text, sized to fit its place."""

from functools import partial

from PySide6.QtCore import QRectF

from mentalbm.charts import Table

from .painter import SMALL, Line, Painter, pen, text_height, text_width, wrap
from .panel import PanelDrawing

_LEGIBLE = 0.85  # ems; rather than write smaller, a wide table goes on below itself
Block = list[list[list[Line]]]  # rows of cells, each as its lines


def _heading(text: str, stacked: bool) -> list[Line]:
    """Stacked, it is broken at the space nearest to its middle."""
    spaces = [at for at, character in enumerate(text) if character == " " and stacked]
    at = min(spaces, key=lambda space: abs(2 * space + 1 - len(text)), default=len(text))
    return [Line(half, "text", 1, True) for half in (text[:at], text[at + 1 :]) if half]


def _cell(text: str, stacked: bool) -> list[Line]:
    """Stacked, an interval gets a second line."""
    value, *intervals = (text.replace(" [", "\n[") if stacked else text).split("\n")
    return [Line(value, "text", 1), *(Line(interval, size=SMALL) for interval in intervals)]


def _halves(rows: Block) -> list[Block]:
    """Each follows the column of names."""
    half = max(len(rows[0]) // 2, 1)
    return [[row[:half] for row in rows], [row[:1] + row[half:] for row in rows]]


class TableDrawing(PanelDrawing[Table]):
    @classmethod
    def least_room(cls, spec: Table) -> tuple[float, float]:
        return cls.smallest[0], spec.height / 2 or cls.smallest[1]

    def _rows(self, stacked: bool) -> Block:
        header, *body = self.spec.rows
        headings = [_heading(str(cell), stacked) for cell in header]
        return [headings, *([_cell(str(cell), stacked) for cell in row] for row in body)]

    def _widths(self, rows: Block) -> list[float]:
        def width(cell: list[Line]) -> float:
            return max(
                (text_width(self.theme, text, 1, bold) for text, *_, bold in cell), default=0
            )

        return [0.9 * self.theme.em + max(map(width, column)) for column in zip(*rows, strict=True)]

    def _scale(self, blocks: list[Block], room: QRectF) -> float:
        """Of the text, for the blocks to fit one under the other."""
        rows = [row for block in blocks for row in block]
        tallest = max(text_height(self.theme, cell) for row in rows for cell in row)
        widest = max(sum(self._widths(block)) for block in blocks)
        return min(1, room.width() / widest, room.height() / len(rows) / tallest)

    def _blocks(self, room: QRectF) -> list[Block]:
        """The layout with the largest text. Stacking helps a wide table, but not a long one."""
        scale, both = partial(self._scale, room=room), (self._rows(False), self._rows(True))
        layouts = [[rows] for rows in both]
        if max(map(scale, layouts)) < _LEGIBLE:
            layouts += map(_halves, both)
        return max(layouts, key=scale)

    def draw(self, painter: Painter) -> None:
        table, theme, em = self.spec, self.theme, painter.em
        self.draw_heading(painter, table.title)
        note = wrap(theme, Line(table.note, size=0.8), self.area.width())
        indent, below = (1.3 if table.swatches else 0.3) * em, text_height(theme, note) + 0.4 * em
        room = self.under_heading(table.title).adjusted(indent, 0.2 * em, 0, -below)
        blocks = self._blocks(room)
        smaller = Painter(painter.qt, theme.sized(em * self._scale(blocks, room)))
        height, top = min(room.height() / sum(map(len, blocks)), 2.8 * em), room.top()
        for block in blocks:
            widths = self._widths(block)
            for index, row in enumerate(block):
                x, middle, top = room.left(), top + height / 2, top + height
                if index and table.swatches:
                    painter.marker(x - 0.8 * em, middle, table.swatches[index - 1])
                for cell, width in zip(row, widths, strict=True):
                    y = middle - text_height(smaller.theme, cell) / 2
                    smaller.lines(QRectF(x, y, room.width(), height), cell)
                    x += width * room.width() / sum(widths)
                rule = pen(theme, "grid" if index else "outline")
                painter.line(self.area.left(), top, room.right(), top, rule)
        painter.lines(QRectF(self.area.left(), top + 0.4 * em, self.area.width(), below), note)
