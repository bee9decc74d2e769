"""A plot's curves and markers: pyqtgraph's items in a ViewBox, filled only when they change."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor, QPen
from PySide6.QtWidgets import QGraphicsItem

from mentalbm.charts import Plot, Series

from ..style.theme import Theme, marker
from .painter import pen, series_pen
from .scales import AxisScale

_LONG = 60  # points; a longer curve that stays as it is keeps its picture


def _group_then_parent(
    group: Any, parent: Any = None, construct: Any = pg.ItemGroup.__init__
) -> None:
    """A ViewBox hears of its group in mid-construction, so PySide wraps that address twice.

    That seems to leave a freed wrapper listed, which crashes a later plot or the exit.
    """
    construct(group)
    group.setParentItem(parent)


pg.ItemGroup.__init__ = _group_then_parent


def alike(a: object, b: object) -> bool:
    """Whether two plots, series or parts of them hold the same values."""
    if a is b or type(a) is not type(b):
        return a is b
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return (a.dtype, a.shape) == (b.dtype, b.shape) and a.tobytes() == b.tobytes()
    if isinstance(a, Plot | Series):
        return all(map(alike, vars(a).values(), vars(b).values()))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(alike, a, b))
    return bool(a == b)


class _Filling:
    """Claims the whole box, which clips it. Its true bounds cost more to find than to paint."""

    bounds_of_box = QRectF()
    series: Series | None = None

    def boundingRect(self) -> QRectF:
        return self.bounds_of_box


class _Curve(_Filling, pg.PlotCurveItem):
    pass


class _Markers(_Filling, pg.ScatterPlotItem):
    def _maskAt(self, area: QRectF) -> Any:
        """Which to paint: all. Finding those in view takes longer than painting them."""
        return self.data["visible"]


@lru_cache(maxsize=64)
def _brush(name: str) -> QBrush:
    """pyqtgraph draws a marker afresh for each new brush or pen, so both are kept."""
    return QBrush(QColor(name))


class Marks:
    def __init__(self, exporting: bool) -> None:
        self._exporting = exporting
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self._curves: list[Any] = []
        self._markers: list[Any] = []

    def place(self, area: QRectF, x: AxisScale, y: AxisScale, theme: Theme) -> None:
        self._x, self._y, self._theme = x, y, theme
        self._edges: dict[str, QPen] = {}
        self.box.setGeometry(area)
        self.box.invertY(y.low > y.high)
        x_range, y_range = (sorted((ruler.low, ruler.high)) for ruler in (x, y))
        self.box.setRange(xRange=x_range, yRange=y_range, padding=0)
        self._bounds = QRectF(x.low, y.low, x.high - x.low, y.high - y.low).normalized()
        for item in self._curves + self._markers:
            item.series = None

    def show(self, series: Sequence[Series]) -> None:
        lines = [each for each in series if each.line != "none"]
        for curve, its in self._changed(self._curves, lines, _Curve, 0):
            self._fill_curve(curve, its)
        marked = [each for each in series if each.marker != "none"]
        for markers, its in self._changed(self._markers, marked, _Markers, 1000):
            self._fill_markers(markers, its)

    def _changed(
        self, pool: list[Any], series: list[Series], make: Callable[[], Any], z: int
    ) -> Iterator[tuple[Any, Series]]:
        """Gives each series an item of the pool, and yields those that need its data."""
        while len(pool) < len(series):
            pool.append(make())
            self.box.addItem(pool[-1], ignoreBounds=True)
            pool[-1].setZValue(z + len(pool))
        for index, item in enumerate(pool):
            item.setVisible(index < len(series))
        # Where the screen is scaled by a fraction, Qt draws a kept picture slightly out of place.
        keeps = make is _Curve and self._theme.density % 1 == 0
        modes = QGraphicsItem.CacheMode
        for item, its in zip(pool, series, strict=False):
            same = alike(item.series, its)
            kept = same and keeps and len(its.x) > _LONG
            if (mode := modes.DeviceCoordinateCache if kept else modes.NoCache) != item.cacheMode():
                item.setCacheMode(mode)
            if not same:
                item.prepareGeometryChange()
                item.series, item.bounds_of_box = its, self._bounds
                yield item, its

    def _cosmetic(self, stroke: QPen) -> QPen:
        """Its width is then in the device's own pixels, not in the units of the data."""
        stroke.setCosmetic(True)
        stroke.setWidthF(stroke.widthF() * self._theme.density)
        return stroke

    def _fill_curve(self, curve: Any, series: Series) -> None:
        # Separate segments are far faster to paint, but break dashes and bloat a vector file.
        fast = series.line == "solid" and not self._exporting
        curve.setSegmentedLineMode("on" if fast else "off")
        curve.setData(
            self._x.plotted(series.x),
            self._y.plotted(series.y),
            pen=self._cosmetic(series_pen(self._theme, series)),
            connect="finite",
            antialias=True,
        )

    def _fill_markers(self, markers: Any, series: Series) -> None:
        theme = self._theme
        x, y = self._x.plotted(series.x), self._y.plotted(series.y + series.shift)
        shown = np.isfinite(x + y)
        size = {"large": 1.15, "hollow": 0.62}.get(series.marker, 0.55 if len(x) > 9 else 0.7)
        edge = "surface" if series.marker == "large" else series.colour
        if edge not in self._edges:
            self._edges[edge] = self._cosmetic(pen(theme, edge, 1.1))
        ground = _brush(theme["surface"])
        fill = ground if series.marker == "hollow" else _brush(theme[series.colour])
        markers.setData(
            x[shown],
            y[shown],
            symbol=marker(series.colour),
            size=round(size * theme.em),
            pen=self._edges[edge],
            brush=[ground if each else fill for each in compress(series.hollow, shown)] or fill,
            antialias=True,
        )
