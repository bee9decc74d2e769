"""What every kind of panel has: a place in the scene, layers to paint on, and a heading."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from mentalbm.charts import Grid, Plot

from ..style.theme import LIGHT, Theme
from .painter import Painter

_WIDE = 17  # ems
_TALL = 18  # ems; in a lower panel, a note of more than two lines would flatten the curve
S = TypeVar("S")
H = TypeVar("H", bound=Grid | Plot)


@dataclass(frozen=True)
class Hit:
    """What is under the pointer."""

    readout: str
    pick: object = None


class Layer(QGraphicsItem):
    """Paints by a function, in the scene's own coordinates, which SVG export keeps best."""

    def __init__(self, draw: Callable[[Painter], None], z: float, exporting: bool) -> None:
        """On the screen it keeps its picture until `place` is called again."""
        super().__init__()
        self._draw, self._exporting = draw, exporting
        self._area, self._theme = QRectF(), LIGHT
        self.setZValue(z)
        if not exporting:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def place(self, area: QRectF, theme: Theme) -> None:
        if (wider := area.adjusted(-3, -3, 3, 3)) != self._area:
            self.prepareGeometryChange()
        self._area, self._theme = wider, theme
        self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._draw(Painter(painter, self._theme, self._exporting))


class PanelDrawing(Generic[S]):
    """Keeps a panel's scene items, and reuses them when the panel's data change."""

    smallest = (12.5, 9.5)  # in ems; in less room than this, the figure's text shrinks

    def __init__(self, scene: QGraphicsScene, spec: S, exporting: bool) -> None:
        self.spec, self.area, self.theme = spec, QRectF(), LIGHT
        self.exporting = exporting
        self.reserved = 0.0  # room at the top right, kept for the export button
        self.tile_width = 0.0  # before any room for a shared axis, so that a row's notes fold alike
        self._scene = scene
        self._items: list[QGraphicsItem] = []
        self.back = self.add_layer(self.draw, 0)

    @classmethod
    def least_room(cls, spec: S) -> tuple[float, float]:
        return cls.smallest

    def add(self, item: QGraphicsItem) -> None:
        self._scene.addItem(item)
        self._items.append(item)

    def add_layer(self, draw: Callable[[Painter], None], z: float) -> Layer:
        layer = Layer(draw, z, self.exporting)
        self.add(layer)
        return layer

    def remove(self) -> None:
        for item in self._items:
            self._scene.removeItem(item)
        self._items.clear()

    def show(self, spec: S, area: QRectF, theme: Theme) -> None:
        moved = area != self.area or theme != self.theme
        if moved or spec is not self.spec:
            before, self.spec, self.area, self.theme = self.spec, spec, area, theme
            self.arrange(None if moved else before)

    def arrange(self, before: S | None) -> None:
        """Work out where things go. `before` is what was last shown in this same place."""
        self.back.place(self.area, self.theme)

    def draw(self, painter: Painter) -> None:
        raise NotImplementedError

    def probe(self, point: QPointF) -> Hit | None:
        return None

    def _fitted_note(self, note: str) -> list[str]:
        lines = note.splitlines()
        if len(lines) < 2 or self.tile_width < _WIDE * self.theme.em:
            low = self.area.height() < _TALL * self.theme.em and not self.exporting
            return lines[:2] if low else lines
        pairs = (lines[start : start + 2] for start in range(0, len(lines), 2))
        return ["; ".join(filter(str.strip, pair)) for pair in pairs]

    def heading_height(self, title: str, note: str) -> float:
        return self.theme.em * (1.5 * bool(title) + 1.25 * len(self._fitted_note(note)))

    def draw_heading(
        self, painter: Painter, title: str, note: str, swatch: str = "", headline: bool = False
    ) -> None:
        area, em = self.area, painter.em
        indent = 1.1 * em if swatch else 0
        y = area.top() + 0.7 * em
        if swatch:
            painter.marker(area.left() + 0.4 * em, y, swatch)
        room = area.width() - indent - self.reserved
        painter.text(area.left() + indent, y, title, size=1, bold=True, room=room)
        for index, line in enumerate(self._fitted_note(note)):
            y = area.top() + self.heading_height(title, "") + (0.55 + 1.25 * index) * em
            bold = headline and not index
            role = "text" if bold else "muted"
            painter.text(area.left(), y, line, role=role, bold=bold, room=area.width())


class HeadedDrawing(PanelDrawing[H]):
    """The heading has a layer of its own: its numbers change far more often than the frame."""

    def __init__(self, scene: QGraphicsScene, spec: H, exporting: bool) -> None:
        super().__init__(scene, spec, exporting)
        self._heading = self.add_layer(lambda on: self.draw_heading(on, *_words(self.spec)), 0)

    def arrange_heading(self, before: H | None) -> float:
        """Returns its height."""
        area, height = self.area, self.heading_height(self.spec.title, self.spec.note)
        if before is None or _words(before) != _words(self.spec):
            tall = min(height + 0.2 * self.theme.em, area.height())
            self._heading.place(QRectF(area.left(), area.top(), area.width(), tall), self.theme)
        return height


def _words(spec: Grid | Plot) -> tuple[str, str, str, bool]:
    return spec.title, spec.note, spec.swatch, isinstance(spec, Plot) and spec.headline
