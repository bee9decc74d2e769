"""Draws a Table of text, sized to fit its place."""

from PySide6.QtCore import QRectF

from mentalbm.charts import Table

from .painter import SMALL, Painter, pen, text_width, wrap
from .panel import PanelDrawing

_LEGIBLE = 0.85  # ems; rather than write smaller, a wide table goes on below itself
Block = list[list[list[str]]]  # rows of cells, each as its lines


def _in_two_blocks(rows: Block) -> list[Block]:
    """The left half of the columns and the right, each after the column of names."""
    half = max(len(rows[0]) // 2, 1)
    return [[row[:half] for row in rows], [row[:1] + row[half:] for row in rows]]


def _in_two_lines(text: str) -> list[str]:
    """Broken at the space nearest to its middle."""
    spaces = [at for at, character in enumerate(text) if character == " "]
    at = min(spaces, key=lambda space: abs(2 * space + 1 - len(text)), default=None)
    return [text] if at is None else [text[:at], text[at + 1 :]]


class TableDrawing(PanelDrawing[Table]):
    @classmethod
    def least_room(cls, spec: Table) -> tuple[float, float]:
        return cls.smallest[0], spec.height / 2 or cls.smallest[1]

    def _lines(self, stacked: bool) -> Block:
        """Stacked, an interval or half of a header gets a second line."""
        header, *body = ([str(cell) for cell in row] for row in self.spec.rows)
        if not stacked:
            return [[[cell] for cell in row] for row in (header, *body)]
        return [
            [_in_two_lines(cell) for cell in header],
            *([cell.replace(" [", "\n[").split("\n") for cell in row] for row in body),
        ]

    def _widths(self, rows: Block) -> list[float]:
        theme = self.theme
        return [
            theme.em * 0.9
            + max(
                text_width(theme, line, 1, bold=index == 0)
                for index, cell in enumerate(column)
                for line in cell
            )
            for column in zip(*rows, strict=True)
        ]

    def _text_size(self, blocks: list[Block], width: float, row_height: float) -> float:
        lines = max(len(cell) for block in blocks for row in block for cell in row)
        widest = max(sum(self._widths(block)) for block in blocks)
        return min(1, width / widest, row_height / self.theme.em / (1.15 * lines + 0.15))

    def draw(self, painter: Painter) -> None:
        table, area, em = self.spec, self.area, painter.em
        self.draw_heading(painter, table.title, "")
        indent = 1.3 * em if table.swatches else 0.3 * em
        room = area.width() - indent
        rows = self._lines(stacked=sum(self._widths(self._lines(False))) > room)
        top = area.top() + self.heading_height(table.title, "") + 0.2 * em
        note = len(wrap(self.theme, table.note, area.width(), 0.8)) * 1.3 * 0.8 * em
        tall = (area.bottom() - top - note - 0.4 * em) / len(rows)
        blocks, halves = [rows], _in_two_blocks(rows)
        size = self._text_size(blocks, room, tall)
        if size < _LEGIBLE and (larger := self._text_size(halves, room, tall / 2)) > size:
            blocks, size = halves, larger
        height = min(tall / len(blocks), 2.8 * em)
        for block in blocks:
            self._draw_block(painter, block, QRectF(area.left() + indent, top, room, height), size)
            top += len(block) * height
        below = QRectF(area.left(), top + 0.4 * em, area.width(), note)
        painter.paragraph(below, table.note, size=0.8)

    def _draw_block(self, painter: Painter, rows: Block, first_row: QRectF, size: float) -> None:
        area, em, widths, height = self.area, painter.em, self._widths(rows), first_row.height()
        for index, row in enumerate(rows):
            middle, x = first_row.center().y() + index * height, first_row.left()
            if index and self.spec.swatches:
                painter.marker(area.left() + 0.5 * em, middle, self.spec.swatches[index - 1])
            for cell, width in zip(row, widths, strict=True):
                for number, line in enumerate(cell):
                    y = middle + (number - (len(cell) - 1) / 2) * 1.15 * size * em
                    minor = index > 0 and number > 0
                    role, scale = ("muted", SMALL) if minor else ("text", 1)
                    painter.text(x, y, line, role=role, size=size * scale, bold=index == 0)
                x += width * first_row.width() / sum(widths)
            y = middle + height / 2
            painter.line(
                area.left(), y, area.right(), y, pen(self.theme, "grid" if index else "outline")
            )
