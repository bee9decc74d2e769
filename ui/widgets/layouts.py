"""Short ways to lay widgets out, and a row that wraps when the window or the text demands it."""

from functools import partial

from PySide6.QtCore import QMargins, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QSizePolicy,
    QSpacerItem,
    QWidget,
)

GAP = 8

# A widget or layout, optionally with its stretch; None is empty space that stretches.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Margin = int | tuple[int, int, int, int]  # all round, or left, top, right and bottom


def _box(way: QBoxLayout.Direction, *parts: Part, margin: Margin = 0, gap: int = GAP) -> QBoxLayout:
    box = QBoxLayout(way)
    box.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin,) * 4))
    box.setSpacing(gap)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


hbox = partial(_box, QBoxLayout.Direction.LeftToRight)
vbox = partial(_box, QBoxLayout.Direction.TopToBottom)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    area, inside = QScrollArea(), holding(layout)
    inside.setProperty("role", "scrolled")
    area.setAccessibleName(name)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(inside)
    return area


def flowing(*widgets: QWidget | None, gap: int = GAP) -> QWidget:
    """A row that wraps. None is a space that takes what is left of its line."""
    layout = FlowLayout(gap)
    row = holding(layout)
    for widget in widgets:
        if widget is None:
            layout.addItem(QSpacerItem(0, 0, QSizePolicy.Policy.Expanding))
        else:
            layout.addWidget(widget)
    return row


def together(*widgets: QWidget) -> QWidget:
    """A caption and its control, which a flowing row must not part."""
    return holding(hbox(*widgets, gap=GAP - 3))


class FlowLayout(QLayout):
    def __init__(self, gap: int) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap = gap
        self._heights: dict[int, int] = {}  # by width; Qt asks for the same ones very often
        self.setContentsMargins(QMargins())

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:  # type: ignore[override]
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            heights = [max(size.height() for _, size in line) for line in self._lines(width)]
            self._heights[width] = sum(heights) + GAP // 2 * max(len(heights) - 1, 0)
        return self._heights[width]

    def invalidate(self) -> None:
        self._heights = {}
        super().invalidate()

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(1 << 20))

    def minimumSize(self) -> QSize:
        return self.sizeHint()

    def _lines(self, width: int) -> list[list[tuple[QLayoutItem, QSize]]]:
        lines: list[list[tuple[QLayoutItem, QSize]]] = []
        used = 0
        for item in self._items:
            if item.isEmpty() and not item.spacerItem():
                continue
            size = item.sizeHint()
            size.setWidth(min(size.width(), width))
            if not lines or (size.width() and used + size.width() > width):
                lines.append([])
                used = 0
            lines[-1].append((item, size))
            used += size.width() + (self._gap if size.width() else 0)
        return lines

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        top = area.top()
        for line in self._lines(area.width()):
            height = max(size.height() for _, size in line)
            growing = [bool(i.expandingDirections() & Qt.Orientation.Horizontal) for i, _ in line]
            widths = [size.width() for _, size in line if size.width()]
            spare = area.width() - sum(widths) - self._gap * (len(widths) - 1)
            left = area.left()
            for (item, size), grows in zip(line, growing, strict=True):
                width = size.width() + (spare // sum(growing) if grows else 0)
                y = top + (height - size.height()) // 2
                item.setGeometry(QRect(left, y, width, size.height()))
                left += width + (self._gap if size.width() else 0)
            top += height + GAP // 2
