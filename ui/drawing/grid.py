"""Draws a Grid: a heat map, or a table of coloured cells with text in them."""

import math
from itertools import chain, compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mentalbm.arrays import Array
from mentalbm.charts import Grid, Scale

from .painter import CENTRE, RIGHT, Painter, inks_on, pen, ramp, text_width
from .panel import Hit, PanelDrawing
from .scales import number


def _strike(painter: Painter, cell: QRectF, share: float) -> None:
    corner, side = cell.topRight(), share * min(cell.width(), cell.height())
    painter.set_style("bad")
    painter.qt.drawPolygon([corner, corner - QPointF(side, 0), corner + QPointF(0, side)])


class GridDrawing(PanelDrawing[Grid]):
    @classmethod
    def least_room(cls, spec: Grid) -> tuple[float, float]:
        return (15, 14) if spec.texts else (12, 8)  # the cells' own text comes first

    def arrange(self) -> None:
        grid, theme, em = self.spec, self.theme, self.theme.em
        names = max((text_width(theme, name) for name in grid.rows.names), default=0)
        self._name_room = 1.1 * em if grid.rows.groups else min(names, self.area.width() * 0.4)
        left = (1.6 if grid.rows.label else 0.3) * em + self._name_room
        right, below = 0.0, (2.4 if grid.columns.label else 1.2) * em
        if isinstance(grid.scale, Scale):
            ends = (text_width(theme, number(end)) for end in (grid.scale.low, grid.scale.high))
            right = 1.4 * em + max(*ends, 1.1 * em)
        else:
            below += 1.4 * em
        room = self.under_heading(grid.title, grid.note).adjusted(left, 0.2 * em, -right, -below)
        rows, columns = grid.values.shape
        width, height = max(room.width(), 1) / columns, max(room.height(), 1) / rows
        if grid.square:  # or nearly: a little stretch uses a narrow or a flat place much better
            width, height = min(width, 1.45 * height), min(height, 1.45 * width)
        self._first = QRectF(room.center().x() - columns * width / 2, room.top(), width, height)
        self._cells = self._cell(0, 0) | self._cell(rows - 1, columns - 1)

    def _cell(self, row: int, column: int) -> QRectF:
        row = len(self.spec.values) - 1 - row if self.spec.rows_rise else row
        return self._first.translated(column * self._first.width(), row * self._first.height())

    def _colours(self, values: Array) -> Array:
        scale, theme = self.spec.scale, self.theme
        if isinstance(scale, Scale):
            table = ramp(theme.diverging if scale.low < 0 else theme.sequential)
            shares = (np.nan_to_num(values) - scale.low) / ((scale.high - scale.low) or 1)
            rgb = table.take(np.rint(shares.clip(0, 1) * (len(table) - 1)).astype(int), axis=0)
        else:
            table = np.array([ramp((theme[role],))[0] for _, role in scale])
            rgb = table[np.nan_to_num(values).astype(int)]
        rgb[np.isnan(values)] = ramp((theme["surface"],))[0]
        return rgb

    def draw(self, painter: Painter) -> None:
        grid, rgb = self.spec, self._colours(self.spec.values)
        self.draw_heading(painter, grid.title, grid.note, grid.swatch)
        if grid.texts:
            self._draw_lettered(painter, rgb)
        else:
            painter.image(self._cells, rgb[::-1] if grid.rows_rise else rgb)
            painter.box(self._cells, None, pen(self.theme, "border", 0.7))
        self._draw_edges(painter)
        self._draw_key(painter)
        for row, column in grid.selected:
            last = grid.values.shape[1] - 1 if column is None else column
            place = self._cell(row, column or 0) | self._cell(row, last)
            painter.box(place, None, pen(self.theme, "surface", 3.6))
            painter.box(place, None, pen(self.theme, "text", 1.8))

    def _draw_lettered(self, painter: Painter, rgb: Array) -> None:
        grid, first, texts = self.spec, self._first, list(chain(*self.spec.texts))
        tiles = [self._cell(*at).adjusted(1, 1, -1, -1) for at in np.ndindex(grid.values.shape)]
        for tile, channels in zip(tiles, rgb.reshape(-1, 3).tolist(), strict=True):
            painter.qt.fillRect(tile.toRect(), QColor(*channels))
        for tile in [] if grid.struck is None else compress(tiles, grid.struck.flat):
            _strike(painter, tile, 0.3)
        widest = max(1, *(text_width(self.theme, text, 1) for text in set(texts)))
        size = min(1.25, 0.72 * first.height() / painter.em, 0.88 * (first.width() - 2) / widest)
        if size * painter.em >= 7:
            for middle, text, ink in zip(
                map(QRectF.center, tiles), texts, inks_on(rgb), strict=True
            ):
                painter.text(middle.x(), middle.y(), text, CENTRE, ink, size)

    def _draw_edges(self, painter: Painter) -> None:
        rows, columns, cells, em = self.spec.rows, self.spec.columns, self._cells, painter.em
        last_row, last_column = (size - 1 for size in self.spec.values.shape)
        left, under = cells.left() - 0.3 * em, cells.bottom() + 0.7 * em
        for row in range(0, len(rows.names), math.ceil(0.95 * em / self._first.height())):
            y = self._cell(row, 0).center().y()
            painter.text(left, y, rows.names[row], RIGHT, "muted", room=self._name_room)
        widest = max((text_width(self.theme, name) for name in columns.names), default=1)
        stride = math.ceil((widest + 0.4 * em) / self._first.width())
        stride = next((step for step in (1, 2, 5, 10, 20) if step >= stride), stride)
        for column in range(0, len(columns.names), stride):
            x = self._cell(0, column).center().x()
            painter.text(x, under, columns.names[column], CENTRE, "muted")
        for name, span in rows.spans():
            block = self._cell(span[0], 0) | self._cell(span[-1], last_column)
            painter.box(block, None, pen(self.theme, "outline", 0.7))
            painter.upright_text(left - em / 2, block.center().y(), name, block.height() - 0.4 * em)
        for name, span in columns.spans():
            block = self._cell(0, span[0]) | self._cell(last_row, span[-1])
            painter.box(block, None, pen(self.theme, "outline", 0.7))
            painter.text(block.center().x(), under, name, CENTRE, "muted", room=block.width())
        x, room = left - self._name_room - 0.75 * em, cells.width() + 3 * em
        painter.upright_text(x, cells.center().y(), rows.label, cells.height() + 2 * em)
        painter.text(
            cells.center().x(), under + 1.2 * em, columns.label, CENTRE, "muted", room=room
        )

    def _draw_key(self, painter: Painter) -> None:
        scale, cells, em = self.spec.scale, self._cells, painter.em
        if isinstance(scale, Scale):
            bar = QRectF(cells.right() + 0.5 * em, cells.top(), 0.6 * em, cells.height())
            painter.image(bar, self._colours(np.linspace(scale.high, scale.low, 60)[:, None]))
            painter.box(bar, None, pen(self.theme, "border"))
            x = bar.right() + 0.25 * em
            painter.text(x, bar.top() + 0.4 * em, number(scale.high), role="muted")
            painter.text(x, bar.bottom() - 0.4 * em, number(scale.low), role="muted")
            if (room := bar.height() - 2 * em) > 0.72 * text_width(self.theme, scale.label):
                painter.upright_text(x + 0.5 * em, bar.center().y(), scale.label, room)
            return
        widths = [text_width(self.theme, label) + 2 * em for label, _ in scale]
        squeeze = min(self.area.width() / sum(widths), 1)
        x, y = self.area.center().x() - squeeze * sum(widths) / 2, cells.bottom() + 3.2 * em
        for index, ((label, role), width) in enumerate(zip(scale, widths, strict=True)):
            swatch = QRectF(x, y - 0.45 * em, 0.9 * em, 0.9 * em)
            painter.box(swatch, role, pen(self.theme, "outline", 0.8))
            if index == 1 and self.spec.struck is not None:
                _strike(painter, swatch, 0.6)
            painter.text(x + 1.2 * em, y, label, role="muted", room=squeeze * width - 1.4 * em)
            x += squeeze * width

    def probe(self, point: QPointF) -> Hit | None:
        grid, first, (rows, columns) = self.spec, self._first, self.spec.values.shape
        row = math.floor((point.y() - first.top()) / first.height())
        column = math.floor((point.x() - first.left()) / first.width())
        if row not in range(rows) or column not in range(columns):
            return None
        row = rows - 1 - row if grid.rows_rise else row
        lines = [f"{grid.rows.label} {grid.rows.name(row)}".strip()]
        lines.append(f"{grid.columns.label} {grid.columns.name(column)}".strip())
        if isinstance(grid.scale, Scale):
            lines.append(f"{grid.scale.label}: {number(grid.values[row, column])}")
        readout = grid.readout(row, column) if grid.readout else "\n".join(lines)
        return Hit(readout, grid.pick(row, column) if grid.pick else None)
