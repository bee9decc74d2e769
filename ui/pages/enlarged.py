"""One panel of a figure, filling its page. It follows the figure, so an animation plays on."""

from PySide6.QtCore import QEvent, QObject, QRect
from PySide6.QtWidgets import QWidget

from mentalbm.charts import alone, panels_of
from mentalbm.errors import InputError

from ..style.theme import Theme
from ..widgets.layouts import GAP
from ..widgets.messages import Banner
from ..workspace.state import State
from .figure_view import FigureView

_LARGER = 1.25  # its text


class Enlarged(FigureView):
    def __init__(self, page: QWidget, state: State) -> None:
        super().__init__("Enlarged panel", state)
        self.setParent(page)
        self.hide()
        self._page, self._index = page, 0
        self.source: FigureView | None = None
        self.zoom_button.present("Back to the page (Z)", "close")
        self.zoom_button.setToolTip("Back to the page (Z)")
        self.zoomed.connect(self.close_panel)
        page.installEventFilter(self)

    def open_panel(self, source: FigureView, index: int) -> None:
        self.close_panel()
        self.source, self._index, self.on_pick = source, index, source.on_pick
        source.canvas.setUpdatesEnabled(False)  # Qt would go on painting it under this
        source.updated.connect(self._follow)
        self._follow()

    def close_panel(self) -> None:
        if source := self.source:
            self.source, self.figure = None, None
            self.hide()
            source.updated.disconnect(self._follow)
            source.canvas.setUpdatesEnabled(True)

    def toggle(self, views: list[FigureView]) -> None:
        """Enlarge the panel under the pointer, or else the first; or go back to the page."""
        pointed = [(view, view.pointed) for view in views if view.pointed is not None]
        if self.source:
            self.close_panel()
        elif pointed:
            self.open_panel(*pointed[0])
        else:
            self.step(views)

    def step(self, views: list[FigureView]) -> None:
        """Enlarge the page's next panel."""
        panels = [(view, index) for view in views for index in range(_count(view))]
        if not panels:
            raise InputError("There is no figure here to enlarge.")
        now = (self.source, self._index)
        self.open_panel(*panels[(panels.index(now) + 1) % len(panels) if now in panels else 0])

    def _follow(self) -> None:
        if (source := self.source) is None:
            return
        if not (source.figure and source.isVisible() and self._index < _count(source)):
            self.close_panel()
            return
        self.set_busy(source.busy)
        self.display(alone(source.figure, self._index) if _count(source) > 1 else source.figure)
        self.setGeometry(self._room(source))
        if self.isHidden():
            self.show()
            self.raise_()

    def _room(self, source: FigureView) -> QRect:
        """The whole page, but a warning such as "Outdated" stays in sight."""
        page, room = self._page, self._page.rect()
        figure_top = source.mapTo(page, source.rect().topLeft()).y()
        for banner in page.findChildren(Banner):
            bottom = banner.mapTo(page, banner.rect().bottomLeft()).y()
            if banner.isVisible() and bottom < figure_top:
                room.setTop(max(room.top(), bottom + GAP))
        return room

    def _theme(self) -> Theme:
        theme = super()._theme()
        return theme.sized(round(theme.em * _LARGER))

    def _zoom_area(self) -> QRect | None:
        return self.rect()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.canvas:
            return super().eventFilter(watched, event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._follow()
        return False


def _count(view: FigureView) -> int:
    return len(list(panels_of(view.figure.content))) if view.figure else 0
