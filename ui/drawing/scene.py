"""Lays a whole Figure out in a given size, for the screen or for an export."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QGraphicsScene

from mentalbm.charts import (
    Diagram,
    Figure,
    Grid,
    Group,
    Panel,
    Pattern,
    Plot,
    Statement,
    Table,
    panels_of,
)

from ..figures.scorecard import Scorecard
from ..style.theme import Theme
from .diagram import DiagramDrawing
from .grid import GridDrawing
from .painter import Painter, legend_height, wrap
from .panel import Hit, Layer, PanelDrawing
from .plot import PlotDrawing
from .scorecard import ScorecardDrawing
from .statement import StatementDrawing
from .table import TableDrawing
from .units import PatternDrawing

_DRAWINGS: dict[type, type[PanelDrawing[Any]]] = {
    Plot: PlotDrawing,
    Grid: GridDrawing,
    Pattern: PatternDrawing,
    Diagram: DiagramDrawing,
    Table: TableDrawing,
    Statement: StatementDrawing,
    Scorecard: ScorecardDrawing,
}
_GAP = 0.7  # ems between panels
_AXIS_ROOM = 2.6  # ems that a label and ticks of two digits take
_TITLE, _FOOTNOTE = 1.2, 0.78  # ems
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
        for index, each in enumerate(part.parts):
            x, y = area.left() + index % columns * width, area.top() + index // columns * height
            yield from _areas(each, QRectF(x, y, width - gap, height - gap), gap)
        return
    weights = part.weights or [1] * count
    across = part.direction == "row" and area.width() >= part.row_from * area.height()
    room = (area.width() if across else area.height()) - gap * (count - 1)
    start = area.left() if across else area.top()
    for each, weight in zip(part.parts, weights, strict=True):
        size = room * weight / sum(weights)
        if across:
            yield from _areas(each, QRectF(start, area.top(), size, area.height()), gap)
        else:
            yield from _areas(each, QRectF(area.left(), start, area.width(), size), gap)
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


class FigureScene:
    def __init__(self, scene: QGraphicsScene, exporting: bool = False) -> None:
        """Qt must own the scene. Python's collector would empty its items before deleting it."""
        self.scene, self._exporting = scene, exporting
        self._panels: list[PanelDrawing[Any]] = []
        self._margins = Layer(self._draw_margins, -1, exporting)
        self._margins_show: object = None
        self.em = 0.0  # the size of text that the figure on show has room for
        scene.addItem(self._margins)

    def show(
        self,
        figure: Figure,
        area: QRectF,
        theme: Theme,
        caption: str = "",
        button: float = 0,
        foot_button: float = 0,
    ) -> None:
        """The buttons are the widths to keep clear at the top right and the bottom right."""
        specs = list(panels_of(figure.content))
        if len(specs) == 1 and specs[0].title == figure.title:
            specs = [replace(specs[0], title="")]
        self._title, self._button, self._foot_button = figure.title, button, foot_button
        self._key, self._area = figure.key, area
        self._footnote = " ".join(filter(None, [caption, figure.caveat, figure.credit]))
        theme = self._fitted(figure, specs, theme)
        self.em = theme.em
        areas = list(_areas(figure.content, self._inside(theme), _GAP * theme.em))

        shows = (self._title, [each.label for each in self._key], self._footnote, area, theme)
        shows += (button, foot_button)  # type: ignore[assignment]
        if shows != self._margins_show:
            self._margins_show = shows
            self._margins.place(area, theme)
            self._margins.setVisible(bool(self._title or self._key or self._footnote))
        while len(self._panels) > len(specs):
            self._panels.pop().remove()
        for index, (spec, place) in enumerate(_sharing_axes(specs, areas, theme.em)):
            panel = self._drawing(index, spec)
            in_corner = place.top() < area.top() + 1 and place.right() > area.right() - 1
            panel.reserved = button if in_corner else 0
            panel.tile_width = areas[index].width()
            panel.show(spec, place, theme)
        StatementDrawing.size_alike([p for p in self._panels if isinstance(p, StatementDrawing)])

    def _drawing(self, index: int, spec: Panel) -> PanelDrawing[Any]:
        kind = _DRAWINGS[type(spec)]
        if index == len(self._panels):
            self._panels.append(kind(self.scene, spec, self._exporting))
        elif type(self._panels[index]) is not kind:
            self._panels[index].remove()
            self._panels[index] = kind(self.scene, spec, self._exporting)
        return self._panels[index]

    def _fitted(self, figure: Figure, specs: list[Panel], theme: Theme) -> Theme:
        """The theme, with smaller text if a panel would be too cramped for it."""
        em = theme.em
        areas = _areas(figure.content, self._inside(theme), _GAP * em)
        for spec, place in zip(specs, areas, strict=True):
            width, height = _DRAWINGS[type(spec)].least_room(spec)
            em = min(em, place.width() / width, place.height() / height)
        return theme.sized(min(theme.em, max(math.floor(em * 2) / 2, _SMALLEST_EM)))

    def _footnote_height(self, theme: Theme) -> float:
        lines = wrap(theme, self._footnote, self._area.width() - self._foot_button, _FOOTNOTE)
        return max(len(lines) * 1.3 * _FOOTNOTE, 1.4 if self._foot_button else 0) * theme.em

    def _title_lines(self, theme: Theme) -> list[str]:
        return wrap(theme, self._title, self._area.width() - self._button, _TITLE, bold=True)

    def _inside(self, theme: Theme) -> QRectF:
        below = self._footnote_height(theme) + legend_height(theme, self._key, self._area.width())
        top = (1.3 * _TITLE * len(self._title_lines(theme)) + 0.5) * theme.em if self._title else 0
        return self._area.adjusted(0, top, 0, -(below + 0.3 * theme.em if below else 0))

    def _draw_margins(self, painter: Painter) -> None:
        area = self._area
        for index, line in enumerate(self._title_lines(painter.theme)):
            y = area.top() + (index + 0.5) * 1.3 * _TITLE * painter.em
            painter.text(area.left(), y, line, 0, "text", _TITLE, True, area.width())
        top = area.bottom() - self._footnote_height(painter.theme)
        footnote = QRectF(area.left(), top, area.width() - self._foot_button, 0)
        painter.paragraph(footnote, self._footnote, size=_FOOTNOTE)
        top -= legend_height(painter.theme, self._key, area.width())
        painter.legend(QRectF(area.left(), top, area.width(), 0), self._key)

    def probe(self, point: QPointF) -> Hit | None:
        return next((each.probe(point) for each in self._panels if each.area.contains(point)), None)

    @property
    def panel_areas(self) -> list[QRectF]:
        """In the order of `panels_of`."""
        return [each.area for each in self._panels]

    def panel_at(self, point: QPointF) -> int | None:
        return next((i for i, area in enumerate(self.panel_areas) if area.contains(point)), None)

    def values_at(self, point: QPointF) -> tuple[float, float] | None:
        """The point in the units of the plot that it lies on, if it does."""
        index = self.panel_at(point)
        panel = None if index is None else self._panels[index]
        return panel.values_at(point) if isinstance(panel, PlotDrawing) else None

    def clear(self) -> None:
        while self._panels:
            self._panels.pop().remove()
        self._margins.setVisible(False)
        self._margins_show = None
