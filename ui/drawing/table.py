"""Draws a Table of text, sized to fit its place."""

from PySide6.QtCore import QRectF

from ..figures.spec import Table
from .painter import SMALL, Painter, pen, text_width, wrap
from .panel import PanelDrawing


def _in_two_lines(text: str) -> list[str]:
    """Broken at the space nearest to its middle."""
    spaces = [at for at, character in enumerate(text) if character == " "]
    at = min(spaces, key=lambda each: abs(2 * each + 1 - len(text)), default=None)
    return [text] if at is None else [text[:at], text[at + 1 :]]


class TableDrawing(PanelDrawing[Table]):
    def _lines(self, stacked: bool) -> list[list[list[str]]]:
        """Each cell as lines. Stacked, an interval or half of a header gets a second line."""
        header, *body = ([str(cell) for cell in row] for row in self.spec.rows)
        if not stacked:
            return [[[cell] for cell in row] for row in (header, *body)]
        return [
            [_in_two_lines(cell) for cell in header],
            *([cell.replace(" [", "\n[").split("\n") for cell in row] for row in body),
        ]

    def _widths(self, rows: list[list[list[str]]]) -> list[float]:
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

    def draw(self, painter: Painter) -> None:
        table, area, em = self.spec, self.area, painter.em
        self.draw_heading(painter, table.title, "")
        indent = 1.3 * em if table.swatches else 0.3 * em
        room = area.width() - indent
        stacked = sum(self._widths(self._lines(False))) > room
        rows = self._lines(stacked)
        widths = self._widths(rows)
        top = area.top() + self.heading_height(table.title, "") + 0.2 * em
        note = len(wrap(self.theme, table.note, area.width(), 0.8)) * 1.3 * 0.8 * em
        height = min((area.bottom() - top - note - 0.4 * em) / len(rows), 2.8 * em)
        lines = max(len(cell) for row in rows for cell in row)
        size = min(1, room / sum(widths), height / em / (1.15 * lines + 0.15))
        for index, row in enumerate(rows):
            middle, x = top + (index + 0.5) * height, area.left() + indent
            if index and table.swatches:
                painter.marker(area.left() + 0.5 * em, middle, table.swatches[index - 1])
            for cell, width in zip(row, widths, strict=True):
                for number, line in enumerate(cell):
                    y = middle + (number - (len(cell) - 1) / 2) * 1.15 * size * em
                    minor = index > 0 and number > 0
                    role, scale = ("muted", SMALL) if minor else ("text", 1)
                    painter.text(x, y, line, role=role, size=size * scale, bold=index == 0)
                x += width * room / sum(widths)
            y = middle + height / 2
            painter.line(
                area.left(), y, area.right(), y, pen(self.theme, "grid" if index else "outline")
            )
        below = QRectF(area.left(), top + len(rows) * height + 0.4 * em, area.width(), note)
        painter.paragraph(below, table.note, size=0.8)
