"""What every kind of panel has: a place, layers to paint, and a heading."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF

from ..style.theme import Theme
from .painter import Painter

_WIDE = 17  # ems
_TALL = 18  # ems; in a lower panel, a note of more than two lines would flatten the curve
S = TypeVar("S")


@dataclass(frozen=True)
class Hit:
    """What is under the pointer."""

    readout: str
    pick: object = None
    slide: Callable[[QPointF], object] | None = (
        None  # for a handle: the pick, wherever it is dragged
    )


@dataclass(frozen=True)
class Layer:
    draw: Callable[[Painter], None]
    shows: object  # all that its picture depends on, besides its place and the layers under it


class PanelDrawing(Generic[S]):
    """One panel in one place. A changed panel gets a new drawing."""

    smallest = (12.5, 9.5)  # in ems; in less room than this, the figure's text shrinks

    def __init__(
        self, spec: S, area: QRectF, theme: Theme, exporting: bool, tile_width: float = 0
    ) -> None:
        self.spec, self.area, self.theme, self.exporting = spec, area, theme, exporting
        self.tile_width = tile_width  # before room for a shared axis, so that notes fold alike
        self.reserved = 0.0  # room that its title leaves at the right, for buttons
        self.arrange()

    @classmethod
    def least_room(cls, spec: S) -> tuple[float, float]:
        return cls.smallest

    def arrange(self) -> None:
        """Work out where things go."""

    def layers(self) -> list[Layer]:
        """From the bottom up. The screen is quickest if what changes most often comes last."""
        return [Layer(self.draw, (self.spec, self.reserved))]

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
        return self.theme.em * ((1.5 if title else 0) + 1.25 * len(self._fitted_note(note)))

    def heading_layer(self, title: str, note: str, swatch: str, headline: bool = False) -> Layer:
        words = (title, note, swatch, headline)
        return Layer(lambda painter: self.draw_heading(painter, *words), (words, self.reserved))

    def draw_heading(
        self, painter: Painter, title: str, note: str, swatch: str = "", headline: bool = False
    ) -> None:
        area, em = self.area, painter.em
        indent = 1.1 * em if swatch else 0
        y = area.top() + 0.7 * em
        if swatch and title:
            painter.marker(area.left() + 0.4 * em, y, swatch)
        room = area.width() - indent - self.reserved
        painter.text(area.left() + indent, y, title, size=1, bold=True, room=room)
        for index, line in enumerate(self._fitted_note(note)):
            y = area.top() + self.heading_height(title, "") + (0.55 + 1.25 * index) * em
            bold = headline and not index
            role = "text" if bold else "muted"
            painter.text(area.left(), y, line, role=role, bold=bold, room=area.width())
