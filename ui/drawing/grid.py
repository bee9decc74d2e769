"""Draws a Grid: a heat map, or a table of coloured cells with text in them."""

import math
from itertools import chain, compress

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPolygonF

from mentalbm.arrays import Array
from mentalbm.charts import Edge, Grid, Scale

from .painter import CENTRE, LEFT, RIGHT, Painter, pen, ramp, text_width
from .panel import Hit, Layer, PanelDrawing
from .scales import number

_EXPORT_PIXELS = 1200  # viewers blur a small image when they enlarge it


def edge_name(edge: Edge, index: int) -> str:
    """How the readout and the CSV name one row or column."""
    for name, size in edge.groups:
        if index < size:
            return f"{name} {index + 1}"
        index -= size
    return edge.names[index] if edge.names else str(index + 1)


def draw_image(painter: Painter, area: QRectF, rgb: Array, exported: int = _EXPORT_PIXELS) -> None:
    if painter.exporting:
        for axis in (0, 1):
            rgb = rgb.repeat(max(exported // rgb.shape[axis], 1), axis=axis)
    height, width, _ = rgb.shape
    pixels = rgb.tobytes()
    image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888)
    painter.qt.drawImage(area, image.copy())  # a PDF keeps the image after `pixels` is gone


class GridDrawing(PanelDrawing[Grid]):
    smallest = (12.0, 8.0)

    @classmethod
    def least_room(cls, spec: Grid) -> tuple[float, float]:
        return (15, 14) if spec.texts else cls.smallest  # the cells' own text comes first

    def layers(self) -> list[Layer]:
        grid = self.spec
        frame = (grid.values.shape, grid.rows, grid.columns, grid.scale, grid.rows_rise)
        return [
            Layer(self.draw, (self._cells, frame, grid.struck is None)),
            Layer(self._draw_cells, (grid.values, grid.texts, grid.struck)),
            Layer(self._draw_selection, grid.selected),
            self.heading_layer(grid.title, grid.note, grid.swatch),
        ]

    def arrange(self) -> None:
        grid, area, theme, em = self.spec, self.area, self.theme, self.theme.em
        rows, columns = grid.rows, grid.columns
        names = max((text_width(theme, name) for name in rows.names), default=0)
        self._name_room = 1.1 * em if rows.groups else min(names, area.width() * 0.4)
        left = (1.3 * em if rows.label else 0) + self._name_room + 0.3 * em
        top = self.heading_height(grid.title, grid.note) + 0.2 * em
        below = 1.2 * em * (bool(columns.label) + bool(columns.names or columns.groups))
        right = 0.0
        if isinstance(grid.scale, Scale):
            ends = (text_width(theme, number(end)) for end in (grid.scale.low, grid.scale.high))
            right = 1.4 * em + max(*ends, 1.1 * em)
        else:
            below += 1.4 * em
        width, height = max(area.width() - left - right, 1), max(area.height() - top - below, 1)
        spare = 0.0
        if grid.square:
            n_rows, n_columns = grid.values.shape
            # Nearly square: a little stretch uses a narrow or a flat place much better.
            side = min(width / n_columns, height / n_rows) * 1.45
            spare = max(width - side * n_columns, 0)
            width, height = width - spare, min(height, side * n_rows)
        self._cells = QRectF(area.left() + left + spare / 2, area.top() + top, width, height)

    def _cell(self, row: int, column: int) -> QRectF:
        cells, (n_rows, n_columns) = self._cells, self.spec.values.shape
        width, height = cells.width() / n_columns, cells.height() / n_rows
        row = n_rows - 1 - row if self.spec.rows_rise else row
        return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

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
        grid, cells, em = self.spec, self._cells, painter.em
        if not grid.values.size:
            return
        one = self._cell(0, 0)
        left, under = cells.left() - 0.3 * em, cells.bottom() + 0.7 * em
        stride = math.ceil(0.95 * em / one.height())
        for row in range(0, len(grid.rows.names), stride):
            y, name = self._cell(row, 0).center().y(), grid.rows.names[row]
            painter.text(left, y, name, RIGHT, "muted", room=self._name_room)
        widest = max((text_width(self.theme, name) for name in grid.columns.names), default=1)
        stride = math.ceil((widest + 0.4 * em) / one.width())
        stride = next((step for step in (1, 2, 5, 10, 20) if step >= stride), stride)
        for column in range(0, len(grid.columns.names), stride):
            x = self._cell(0, column).center().x()
            painter.text(x, under, grid.columns.names[column], CENTRE, "muted")
        for name, block in self._blocks(grid.rows, True):
            room = block.height() - 0.4 * em
            painter.upright_text(left - 0.5 * em, block.center().y(), name, room)
        for name, block in self._blocks(grid.columns, False):
            painter.text(block.center().x(), under, name, CENTRE, "muted", room=block.width())

        x = left - self._name_room - 0.75 * em
        painter.upright_text(x, cells.center().y(), grid.rows.label, cells.height() + 2 * em)
        under += 1.2 * em * bool(grid.columns.names or grid.columns.groups)
        room = cells.width() + 3 * em
        painter.text(cells.center().x(), under, grid.columns.label, CENTRE, "muted", room=room)
        self._draw_key(painter, under + 1.2 * em * bool(grid.columns.label) + 0.1 * em)

    def _blocks(self, edge: Edge, of_rows: bool) -> list[tuple[str, QRectF]]:
        last_row, last_column = (size - 1 for size in self.spec.values.shape)
        blocks, start = [], 0
        for name, size in edge.groups:
            end = start + size - 1
            corners = ((start, 0), (end, last_column)) if of_rows else ((0, start), (last_row, end))
            blocks.append((name, self._cell(*corners[0]) | self._cell(*corners[1])))
            start += size
        return blocks

    def _draw_key(self, painter: Painter, y: float) -> None:
        scale, cells, em = self.spec.scale, self._cells, painter.em
        if isinstance(scale, Scale):
            bar = QRectF(cells.right() + 0.5 * em, cells.top(), 0.6 * em, cells.height())
            shades = self._colours(np.linspace(scale.high, scale.low, 60)[:, None])
            draw_image(painter, bar, shades)
            painter.box(bar, None, pen(self.theme, "border"))
            x = bar.right() + 0.25 * em
            painter.text(x, bar.top() + 0.4 * em, number(scale.high), LEFT, "muted")
            painter.text(x, bar.bottom() - 0.4 * em, number(scale.low), LEFT, "muted")
            if (room := bar.height() - 2 * em) > 0.72 * text_width(self.theme, scale.label):
                painter.upright_text(x + 0.5 * em, bar.center().y(), scale.label, room)
            return
        widths = [text_width(self.theme, label) + 2 * em for label, _ in scale]
        squeeze = min(self.area.width() / sum(widths), 1)
        x = self.area.center().x() - squeeze * sum(widths) / 2
        struck = set() if self.spec.struck is None else {1}
        for index, ((label, role), width) in enumerate(zip(scale, widths, strict=True)):
            swatch = QRectF(x, y - 0.45 * em, 0.9 * em, 0.9 * em)
            painter.box(swatch, role, pen(self.theme, "outline", 0.8))
            if index in struck:
                self._strike(painter, swatch, 0.6)
            painter.text(x + 1.2 * em, y, label, role="muted", room=squeeze * width - 1.4 * em)
            x += squeeze * width

    def _strike(self, painter: Painter, cell: QRectF, share: float) -> None:
        corner, side = cell.topRight(), share * min(cell.width(), cell.height())
        painter.set_style("bad")
        points = [corner, corner - QPointF(side, 0), corner + QPointF(0, side)]
        painter.qt.drawPolygon(QPolygonF(points))

    def _draw_cells(self, painter: Painter) -> None:
        grid = self.spec
        if not grid.values.size:
            return
        rgb = self._colours(grid.values)
        if grid.texts:
            self._draw_lettered(painter, rgb)
        else:
            draw_image(painter, self._cells, rgb[::-1] if grid.rows_rise else rgb)
            blocks = self._blocks(grid.rows, True) + self._blocks(grid.columns, False)
            for block in [block for _, block in blocks] or [self._cells]:
                painter.box(block, None, pen(self.theme, "outline" if blocks else "border", 0.7))

    def _draw_selection(self, painter: Painter) -> None:
        for row, column in self.spec.selected:
            last = self.spec.values.shape[1] - 1 if column is None else column
            place = self._cell(row, column or 0) | self._cell(row, last)
            painter.box(place, None, pen(self.theme, "surface", 3.6))
            painter.box(place, None, pen(self.theme, "text", 1.8))

    def _draw_lettered(self, painter: Painter, rgb: Array) -> None:
        grid, one = self.spec, self._cell(0, 0)
        widest = max(text_width(self.theme, text, 1) for text in set(chain(*grid.texts)))
        fit = 0.88 * (one.width() - 2) / max(widest, 1)
        size = min(1.25, 0.72 * one.height() / painter.em, fit)
        dark = rgb @ np.array([0.2126, 0.7152, 0.0722]) < 120
        black, white = QColor("black"), QColor("white")
        lefts = [self._cell(0, column).left() + 1 for column in range(rgb.shape[1])]
        tops = [self._cell(row, 0).top() + 1 for row in range(rgb.shape[0])]
        width, height = one.width() - 2, one.height() - 2
        tiles = [QRectF(left, top, width, height) for top in tops for left in lefts]
        for tile, channels in zip(tiles, rgb.reshape(-1, 3).tolist(), strict=True):
            painter.qt.fillRect(tile.toRect(), QColor(*channels))
        if grid.struck is not None:
            for tile in compress(tiles, grid.struck.flat):
                self._strike(painter, tile, 0.3)
        if size * painter.em >= 7:
            for tile, text, on_dark in zip(tiles, chain(*grid.texts), dark.flat, strict=True):
                middle, shade = tile.center(), white if on_dark else black
                painter.text(middle.x(), middle.y(), text, CENTRE, shade, size)

    def probe(self, point: QPointF) -> Hit | None:
        grid, cells = self.spec, self._cells
        if not (grid.values.size and cells.contains(point)):
            return None
        n_rows, n_columns = grid.values.shape
        row = min(int((point.y() - cells.top()) / cells.height() * n_rows), n_rows - 1)
        row = n_rows - 1 - row if grid.rows_rise else row
        column = min(int((point.x() - cells.left()) / cells.width() * n_columns), n_columns - 1)
        pick = grid.pick(row, column) if grid.pick else None
        if grid.readout:
            return Hit(grid.readout(row, column), pick)
        lines = [
            f"{edge.label} {edge_name(edge, index)}".strip()
            for edge, index in ((grid.rows, row), (grid.columns, column))
        ]
        if isinstance(grid.scale, Scale):
            lines.append(f"{grid.scale.label}: {number(grid.values[row, column])}")
        return Hit("\n".join(lines), pick)
