"""Lays a whole Figure out in a given size, for the screen or for an export."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mentalbm.charts import (
    CodeTile,
    Diagram,
    Figure,
    Gallery,
    Grid,
    Group,
    Lane,
    Panel,
    Pattern,
    Plot,
    Statement,
    Table,
    Wiring,
    panels_of,
)

from ..style.theme import Theme
from .code_tile import CodeTileDrawing
from .diagram import DiagramDrawing
from .gallery import GalleryDrawing
from .grid import GridDrawing
from .lane import LaneDrawing
from .margins import FooterDrawing, HeaderDrawing
from .network import WiringDrawing
from .painter import Painter
from .panel import Hit, PanelDrawing
from .plot import PlotDrawing
from .statement import StatementDrawing
from .table import TableDrawing
from .units import PatternDrawing

_DRAWINGS: dict[type, type[PanelDrawing[Any]]] = {
    Plot: PlotDrawing,
    Grid: GridDrawing,
    Pattern: PatternDrawing,
    CodeTile: CodeTileDrawing,
    Diagram: DiagramDrawing,
    Gallery: GalleryDrawing,
    Lane: LaneDrawing,
    Table: TableDrawing,
    Statement: StatementDrawing,
    Wiring: WiringDrawing,
}
_GAP = 0.9  # ems between panels
_MARGIN_GAP = 0.6  # ems between them and the header or the footer
_AXIS_ROOM = 2.6  # ems that a label and ticks of two digits take
_SMALLEST_EM = 10.5


def _tile_columns(count: int, area: QRectF, shape: float) -> int:
    def size(columns: int) -> float:
        return min(area.width() / columns / shape, area.height() / math.ceil(count / columns))

    return max(range(1, count + 1), key=size)


def _areas(part: Panel | Group, area: QRectF, gap: float) -> Iterator[QRectF]:
    """The place of each panel, in the order of `panels_of`."""
    if not isinstance(part, Group):
        yield area
        return
    count = len(part.parts)
    if part.direction == "tiles" and count:
        columns = _tile_columns(count, area, part.tile_shape)
        rows = math.ceil(count / columns)
        width, height = (area.width() + gap) / columns, (area.height() + gap) / rows
        for index, inner in enumerate(part.parts):
            x, y = area.left() + index % columns * width, area.top() + index // columns * height
            yield from _areas(inner, QRectF(x, y, width - gap, height - gap), gap)
        return
    weights = part.weights or [1] * count
    across = part.direction == "row" and area.width() >= part.row_from * area.height()
    room = (area.width() if across else area.height()) - gap * (count - 1)
    if not across and count > 1 and isinstance(last := part.parts[-1], Table) and last.height:
        share = min(last.height * gap / _GAP / max(room, 1), 1 / count)
        weights = [*weights[:-1], sum(weights[:-1]) * share / (1 - share)]
    start = area.left() if across else area.top()
    for inner, weight in zip(part.parts, weights, strict=True):
        size = room * weight / sum(weights)
        if across:
            yield from _areas(inner, QRectF(start, area.top(), size, area.height()), gap)
        else:
            yield from _areas(inner, QRectF(area.left(), start, area.width(), size), gap)
        start += size + gap


def _sharing_axes(
    specs: list[Panel], areas: list[QRectF], em: float
) -> Iterator[tuple[Panel, QRectF]]:
    """A shared axis is written once for each row of plots, and their curves get equal widths."""

    def row_and_axis(pair: tuple[Panel, QRectF]) -> object:
        spec, place = pair
        return (place.top(), spec.y) if isinstance(spec, Plot) and spec.y.shared else object()

    for _, sharing in groupby(zip(specs, areas, strict=True), row_and_axis):
        (first, place), *others = sharing
        given = _AXIS_ROOM * em / (len(others) + 1)  # by each of the others to the first
        yield first, place.adjusted(0, 0, given * len(others), 0)
        for index, (plot, place) in enumerate(others):
            assert isinstance(plot, Plot)
            shift = given * (len(others) - index)
            quiet = replace(plot, y=replace(plot.y, label="", quiet=True))
            yield quiet, place.adjusted(shift, 0, shift - given, 0)


class FigureDrawing:
    def __init__(
        self,
        figure: Figure,
        area: QRectF,
        theme: Theme,
        exporting: bool = False,
        buttons: float = 0,
    ) -> None:
        """`buttons` is the width to keep clear at the top right."""
        self._figure, self._area, self._exporting, self._buttons = figure, area, exporting, buttons
        self._specs = list(panels_of(figure.content))
        if self._specs and self._specs[0].title == figure.title:
            # Said once: by a diagram, which writes it in its own tone, or else by the header.
            if isinstance(self._specs[0], Diagram):
                self._figure = replace(figure, title="")
            else:
                self._specs[0] = replace(self._specs[0], title="")
        places = self._lay_out(theme, theme)
        self.theme = self._fitted(theme, places)
        if self.theme.em != theme.em:
            # Titles side by side look alike, so a title shrinks later than its panels do.
            places = self._lay_out(self.theme, theme.sized(min(theme.em, 1.25 * self.theme.em)))
        shared = _sharing_axes(self._specs, places, self.theme.em)
        self.panels = [
            _DRAWINGS[type(spec)](spec, place, self.theme, exporting, tile.width())
            for (spec, place), tile in zip(shared, places, strict=True)
        ]
        for panel in self.panels:
            if panel.area.contains(area.topRight() + QPointF(-1, 1)):
                panel.reserved = buttons
        StatementDrawing.size_alike([p for p in self.panels if isinstance(p, StatementDrawing)])

    def _lay_out(self, theme: Theme, title_theme: Theme) -> list[QRectF]:
        """Make the header and the footer. Returns the places of the panels between them."""
        figure, area, buttons = self._figure, self._area, self._buttons
        header = HeaderDrawing(figure, area, title_theme, self._exporting)
        footer = FooterDrawing(figure, area, theme, self._exporting)
        above, below = header.fit(buttons), footer.fit()
        # With no title, the buttons stand beside a panel's own, if it has one.
        upper = (spec for spec in self._specs if not (isinstance(spec, Table) and spec.height))
        if not (figure.title or (buttons and not all(spec.title for spec in upper))):
            above = 0
        self._margins = [margin for margin, height in ((header, above), (footer, below)) if height]
        top, bottom = (
            height + _MARGIN_GAP * theme.em if height else 0 for height in (above, below)
        )
        return list(_areas(figure.content, area.adjusted(0, top, 0, -bottom), _GAP * theme.em))

    def _fitted(self, theme: Theme, places: list[QRectF]) -> Theme:
        """The theme, with smaller text if a panel would be too cramped for it."""
        em = theme.em
        for spec, place in zip(self._specs, places, strict=True):
            width, height = _DRAWINGS[type(spec)].least_room(spec)
            em = min(em, place.width() / width, place.height() / height)
        return theme.sized(min(theme.em, max(math.floor(em * 2) / 2, _SMALLEST_EM)))

    @property
    def parts(self) -> list[PanelDrawing[Any]]:
        return [*self._margins, *self.panels]

    def paint(self, painter: QPainter) -> None:
        """All of it at once, as an export needs."""
        for part in self.parts:
            for layer in part.layers():
                layer.draw(Painter(painter, self.theme, self._exporting))

    @property
    def panel_areas(self) -> list[QRectF]:
        """In the order of `panels_of`."""
        return [panel.area for panel in self.panels]

    def panel_at(self, point: QPointF) -> int | None:
        return next((i for i, area in enumerate(self.panel_areas) if area.contains(point)), None)

    def probe(self, point: QPointF) -> Hit | None:
        index = self.panel_at(point)
        return None if index is None else self.panels[index].probe(point)

    def values_at(self, point: QPointF) -> tuple[float, float] | None:
        """The point in the units of the plot that it lies on, if it does."""
        index = self.panel_at(point)
        panel = None if index is None else self.panels[index]
        return panel.values_at(point) if isinstance(panel, PlotDrawing) else None
