"""The rail at the left, with all that is always there: the pages, the side panels and the menu."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu

from ..export.commands import Exports
from ..export.formats import FORMATS
from ..style.appearance import Appearance
from ..widgets.controls import Button, Tabs, menu_button, menu_item
from ..widgets.layouts import vbox
from ..workspace import Workspace
from ..workspace.state import PAGES
from .file_menu import FileMenu
from .side_panel import PANELS, SidePanel

_VIEW = ("dark", "larger", "smaller", "usual_size", "enlarge", "enlarge_next")


class Rail(QFrame):
    def __init__(
        self,
        workspace: Workspace,
        appearance: Appearance,
        side: SidePanel,
        files: FileMenu,
        exports: Exports,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self.setProperty("role", "rail")
        self._workspace, self._appearance, self._side = workspace, appearance, side
        self._files, self._exports, self._commands = files, exports, commands
        pages = {name: title for name, title in PAGES.items() if name != "help"}
        self.pages = Tabs(self, pages, workspace.state.show_page, "nav")
        self.side_buttons = {
            name: Button(title, partial(side.toggle, name), "aside")
            for name, title in PANELS.items()
        }
        for button in self.side_buttons.values():
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.menu = menu_button("Menu", self._fill_menu, "aside", icon="menu")
        others = (*self.side_buttons.values(), self.menu)
        self.setLayout(vbox(*self.pages.buttons(), None, *others, margin=10, gap=4))
        for signal in (side.changed, workspace.state.page_changed, appearance.changed):
            signal.connect(self.refresh)

    def _fill_menu(self, menu: QMenu) -> None:
        commands = self._commands
        for name in ("projector", "dark"):
            commands[name].setCheckable(True)
            commands[name].setChecked(getattr(self._appearance, name))
        self._files.fill(commands, menu)
        menu.addSeparator()
        self._fill_export(menu.addMenu("Export"))
        menu.addMenu("View").addActions([commands[name] for name in _VIEW])
        menu.addActions([commands[name] for name in ("projector", "new_seed")])
        menu.addSeparator()
        menu.addActions([commands[name] for name in ("page_help", "keys", "quit")])

    def _fill_export(self, menu: QMenu) -> None:
        menu.addActions([self._commands[name] for name in ("copy", "export", "architecture")])
        menu.addSeparator()
        everything = menu.addMenu("All figures")
        for ending in FORMATS:
            save = partial(self._exports.everything, ending)
            menu_item(everything, f"As {ending.upper()}…", save)
        menu.addActions(
            [self._commands[name] for name in ("animate_settling", "animate_training", "handout")]
        )

    def refresh(self) -> None:
        # A projected lesson turns the pages itself, and the figures need the room.
        led = self._side.shown == "lessons" and self._workspace.notebook.current
        self.setHidden(bool(led and self._appearance.projector))
        self.pages.display(self._workspace.state.page)
        for name, button in self.side_buttons.items():
            button.setChecked(name == self._side.shown)
