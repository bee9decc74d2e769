"""Lays a whole Figure out in a given size, for the screen or for an export."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mentalbm import charts
from mentalbm.charts import Figure, Group, Panel, Plot, Table, panels_of

from ..style.theme import Theme
from .cards import CodeTileDrawing, PatternDrawing, StatementDrawing, size_alike
from .diagram import DiagramDrawing
from .gallery import GalleryDrawing
from .grid import GridDrawing
from .lane import LaneDrawing
from .margins import Margin, footer, header
from .painter import Painter
from .panel import Hit, PanelDrawing, tiled
from .plot import PlotDrawing
from .table import TableDrawing
from .wiring import WiringDrawing

_DRAWINGS: dict[type, type[PanelDrawing[Any]]] = {
    Plot: PlotDrawing,
    Table: TableDrawing,
    charts.Grid: GridDrawing,
    charts.Pattern: PatternDrawing,
    charts.CodeTile: CodeTileDrawing,
    charts.Diagram: DiagramDrawing,
    charts.Gallery: GalleryDrawing,
    charts.Lane: LaneDrawing,
    charts.Statement: StatementDrawing,
    charts.Wiring: WiringDrawing,
}
_AXIS_ROOM = 2.6  # ems that a label and ticks of two digits take
_SMALLEST_EM = 10.5


def _areas(part: Panel | Group, area: QRectF, em: float) -> Iterator[QRectF]:
    """The place of each panel, in the order of `panels_of`."""
    if not isinstance(part, Group):
        yield area
        return
    # Each part's cell includes the gap to its right and the gap under it.
    count, gap = len(part.parts), 0.9 * em
    x, y, width, height = area.x(), area.y(), area.width() + gap, area.height() + gap
    weights = list(part.weights or [1] * count)
    across = part.direction == "row" and area.width() >= part.row_from * area.height()
    if not across and count > 1 and isinstance(last := part.parts[-1], Table) and last.height:
        share = min((last.height * em + gap) / max(height, 1), 1 / count)
        weights[-1] = sum(weights[:-1]) * share / (1 - share)
    shares = [(sum(weights[:i]) / sum(weights), weights[i] / sum(weights)) for i in range(count)]
    if part.direction == "tiles":
        cells = tiled(QRectF(x, y, width, height), count, part.tile_shape)
    elif across:
        cells = [QRectF(x + start * width, y, share * width, height) for start, share in shares]
    else:
        cells = [QRectF(x, y + start * height, width, share * height) for start, share in shares]
    for inner, cell in zip(part.parts, cells, strict=True):
        yield from _areas(inner, cell.adjusted(0, 0, -gap, -gap), em)


def _sharing_axes(placed: list[tuple[Panel, QRectF]], em: float) -> Iterator[tuple[Panel, QRectF]]:
    """A shared axis is written once for each row of plots, and their curves get equal widths."""

    def row_and_axis(pair: tuple[Panel, QRectF]) -> object:
        spec, place = pair
        return (place.top(), spec.y) if isinstance(spec, Plot) and spec.y.shared else object()

    for _, sharing in groupby(placed, row_and_axis):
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
        title: str | None = None,
    ) -> None:
        """`buttons` is the width to keep clear at the top right. `title` replaces the figure's."""
        specs, title = list(panels_of(figure.content)), figure.title if title is None else title
        # A title is said once: by a diagram, which writes it in its own tone, or by the header.
        if isinstance(figure.content, charts.Diagram) and title == figure.content.title:
            title = ""
        else:
            specs = [replace(p, title="") if p.title == figure.title else p for p in specs]
        # With no title, the buttons stand beside a panel's own, if it has one.
        titled = all(p.title for p in specs if not (isinstance(p, Table) and p.height))

        self._margins: list[Margin] = []

        def lay_out(em: float) -> list[tuple[Panel, QRectF]]:
            # Titles side by side look alike, so a title shrinks later than its panels do.
            larger = theme.sized(min(theme.em, 1.25 * em))
            above = header(title, area.adjusted(0, 0, -buttons, 0), larger)
            below = footer(figure, area, theme.sized(em), exporting)
            self._margins, inside = [], QRectF(area)
            if title or (buttons and not titled):
                self._margins.append(above)
                inside.setTop(above.area.bottom() + 0.6 * em)
            if any(below.spec):
                self._margins.append(below)
                inside.setBottom(below.area.top() - 0.6 * em)
            return list(zip(specs, _areas(figure.content, inside, em), strict=True))

        em, placed = theme.em, lay_out(theme.em)
        for spec, place in placed:  # text shrinks if a panel would be too cramped for it
            width, height = _DRAWINGS[type(spec)].least_room(spec)
            em = min(em, place.width() / width, place.height() / height)
        self.theme = theme.sized(min(theme.em, max(math.floor(em * 2) / 2, _SMALLEST_EM)))
        placed = placed if self.theme.em == theme.em else lay_out(self.theme.em)
        self.panels = [
            _DRAWINGS[type(spec)](spec, place, self.theme, exporting)
            for spec, place in _sharing_axes(placed, self.theme.em)
        ]
        self.panel_areas = [panel.area for panel in self.panels]  # in the order of `panels_of`
        self.parts: list[PanelDrawing[Any]] = [*self._margins, *self.panels]
        if (corner := self.panel_at(area.topRight() + QPointF(-1, 1))) is not None:
            self.panels[corner].reserved = buttons
        size_alike([panel for panel in self.panels if isinstance(panel, StatementDrawing)])

    def paint(self, painter: QPainter) -> None:
        for part in self.parts:
            part.draw_backdrop(Painter(painter, part.theme, part.exporting))
            part.draw(Painter(painter, part.theme, part.exporting))

    def panel_at(self, point: QPointF) -> int | None:
        return next((i for i, area in enumerate(self.panel_areas) if area.contains(point)), None)

    def probe(self, point: QPointF) -> Hit | None:
        index = self.panel_at(point)
        return None if index is None else self.panels[index].probe(point)

    def values_at(self, point: QPointF) -> tuple[float, float] | None:
        """The point in the units of the plot that it lies on, if it does."""
        for panel in self.panels:
            if isinstance(panel, PlotDrawing) and panel.area.contains(point):
                return panel.x.value(point.x()), panel.y.value(point.y())
        return None
