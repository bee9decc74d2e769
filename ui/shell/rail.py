"""The rail at the left, with all that is always there: the pages, the side panels and the menu."""

from PySide6.QtWidgets import QFrame, QMenu

from ..widgets.controls import Button, Tabs
from ..widgets.layouts import vbox
from ..workspace import Workspace
from ..workspace.state import PAGES
from .side_panel import PANELS, SidePanel


class Rail(QFrame):
    def __init__(self, workspace: Workspace, side: SidePanel, menu: QMenu) -> None:
        super().__init__()
        self.setProperty("role", "rail")
        self._workspace, self._side = workspace, side
        pages = {name: title for name, title in PAGES.items() if name != "help"}
        self._pages = Tabs(pages, workspace.state.show_page, "nav")
        self._panels = Tabs(PANELS, side.toggle, "aside")
        self.menu = Button("Menu", None, "aside", "menu").opening(menu)
        tabs = *self._pages.buttons(), None, *self._panels.buttons()
        self.setLayout(vbox(*tabs, self.menu, margin=10, gap=4))
        for signal in (side.changed, workspace.state.page_changed, workspace.appearance.changed):
            signal.connect(self._refresh)
        self._pages.display(workspace.state.page)

    def _refresh(self) -> None:
        self._pages.display(self._workspace.state.page)
        self._panels.display(self._side.shown)
        # A projected lesson turns the pages itself, and the figures need the room.
        led = self._side.shown == "lessons" and self._workspace.notebook.current
        self.setHidden(bool(led and self._workspace.appearance.projector))
