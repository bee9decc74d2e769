"""What every kind of panel has: a place, a heading, and something under the pointer."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF

from ..style.theme import Theme
from .painter import Line, Painter

S = TypeVar("S")


@dataclass(frozen=True)
class Hit:
    """What is under the pointer."""

    readout: str = ""
    pick: object = None
    slide: Callable[[QPointF], object] | None = None  # a handle's pick, wherever it is dragged


def tiled(area: QRectF, count: int, shape: float = 1, ragged: float = 1) -> list[QRectF]:
    """Equal cells in rows, in which things of this width over height can be largest.

    Their size counts for only the share `ragged` if the last row would be short.
    """

    def size(columns: int) -> float:
        side = min(area.width() / columns / shape, area.height() / math.ceil(count / columns))
        return ragged * side if count % columns else side

    columns = max(range(1, count + 1), key=size, default=1)
    width, height = area.width() / columns, area.height() / (math.ceil(count / columns) or 1)
    first = QRectF(area.left(), area.top(), width, height)
    return [first.translated(i % columns * width, i // columns * height) for i in range(count)]


class PanelDrawing(Generic[S]):
    """One panel in one place. A changed panel gets a new drawing."""

    smallest = (12.5, 9.5)  # in ems; in less room than this, the figure's text shrinks
    backdrop: object = None  # all that `draw_backdrop` depends on, besides the place and the theme

    def __init__(self, spec: S, area: QRectF, theme: Theme, exporting: bool) -> None:
        self.spec, self.area, self.theme, self.exporting = spec, area, theme, exporting
        self.reserved = 0.0  # room that its title leaves at the right, for buttons
        self.arrange()

    @classmethod
    def least_room(cls, spec: S) -> tuple[float, float]:
        return cls.smallest

    def arrange(self) -> None:
        """Work out where things go."""

    def draw_backdrop(self, painter: Painter) -> None:
        """What stands still in an animation. The screen keeps it until `backdrop` changes."""

    def draw(self, painter: Painter) -> None:
        raise NotImplementedError

    def probe(self, point: QPointF) -> Hit | None:
        return None

    def under_heading(self, title: str, note: str = "") -> QRectF:
        ems = (1.5 if title else 0) + 1.25 * len(note.splitlines())
        return self.area.adjusted(0, ems * self.theme.em, 0, 0)

    def draw_heading(
        self, painter: Painter, title: str, note: str = "", swatch: str = "", headline: bool = False
    ) -> None:
        left, y = self.area.left(), self.area.top() + 0.7 * painter.em
        if swatch and title:
            painter.marker(left + 0.4 * painter.em, y, swatch)
            left += 1.1 * painter.em
        room = self.area.right() - left - self.reserved
        painter.text(left, y, title, size=1, bold=True, room=room)
        lines = [Line(text) for text in note.splitlines()]
        if headline and lines:
            lines[0] = Line(lines[0].text, "text", bold=True)
        painter.lines(self.under_heading(title), lines)
