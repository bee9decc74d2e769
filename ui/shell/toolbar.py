"""The row above the pages: the code, the seed, and the menus."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from ..export.commands import Exports
from ..export.dialog import fill_export_menu
from ..export.formats import FORMATS
from ..style.appearance import Appearance
from ..widgets.controls import Button, Choice, Field, label, literal, menu_button, menu_item
from ..widgets.layouts import down, flowing, together
from ..workspace import Workspace
from ..workspace.state import FIRST_PRESET, PAGES
from .file_menu import FileMenu
from .page_stack import PageStack
from .side_panel import PANELS, SidePanel


class Toolbar(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        appearance: Appearance,
        pages: PageStack,
        side: SidePanel,
        files: FileMenu,
        exports: Exports,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self._workspace, self._appearance, self._pages, self._side = (
            workspace,
            appearance,
            pages,
            side,
        )
        self._exports, self._commands = exports, commands
        self._state = state = workspace.state
        # Projector mode hides the rail, and these stand in for it.
        self.pages = Choice("Page", state.show_page, PAGES)
        choose_code = partial(state.attempt, state.choose_code)
        self.code = Choice("Code", choose_code, tip="How the network holds a number (C)")
        self.seed = Field(
            "Seed", 4, "Fixes the random starting weights; a change restarts the network"
        )
        self.seed.editingFinished.connect(self._enter_seed)
        new_seed = Button("New seed", commands["new_seed"].trigger, "quiet", "new", icon_only=True)
        self.side_buttons = {
            name: Button(title, partial(side.toggle, name), "quiet")
            for name, title in PANELS.items()
        }
        for button in self.side_buttons.values():
            button.setCheckable(True)
        self.file = menu_button("File", partial(files.fill, commands), "quiet")
        self.export = menu_button("Export", self._fill_export, "quiet")
        self.view = menu_button("View", self._fill_view, "quiet")
        self._leave = Button(
            "Leave projector mode (Esc)",
            commands["projector"].trigger,
            "quiet",
            "close",
            icon_only=True,
        )
        self._at_desk = [
            together(label("Seed"), self.seed, new_seed),
            self.file,
            self.export,
            self.view,
        ]
        seed, *menus = self._at_desk
        code = together(label("Code"), self.code)
        row = flowing(
            self.pages, code, seed, None, *self.side_buttons.values(), *menus, self._leave
        )
        self.setLayout(down(row))
        side.changed.connect(self.refresh)
        state.changed.connect(self._observe)

    def _observe(self, topic: str) -> None:
        if topic in ("page", "code", "codes", "training", "settings"):
            self.refresh()

    def _enter_seed(self) -> None:
        state = self._state
        self.seed.setModified(False)
        state.attempt(state.set_seed, self.seed.text())
        self.refresh()

    def _fill_export(self, menu: QMenu) -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        for view in self._pages.current.shown_views():
            if view.figure:
                submenu = menu.addMenu(literal(view.accessibleName()))
                fill_export_menu(submenu, view.figure, self, self._state)
        menu.addSeparator()
        menu.addActions([self._commands[name] for name in ("copy", "export")])
        menu.addSeparator()
        everything = menu.addMenu("All figures")
        for ending in FORMATS:
            menu_item(
                everything, f"As {ending.upper()}…", partial(self._exports.everything, ending)
            )
        menu.addActions([self._commands[n] for n in ("film_settling", "film_training", "handout")])

    def _fill_view(self, menu: QMenu) -> None:
        commands = self._commands
        commands["dark"].setCheckable(True)
        commands["dark"].setChecked(self._appearance.dark)
        for group in (("projector", "dark"), ("larger", "smaller", "usual_size"), ("keys",)):
            menu.addActions([commands[name] for name in group])
            menu.addSeparator()

    def refresh(self) -> None:
        state, projector = self._state, self._appearance.projector
        # A projected lesson sets the page and the code itself, and the figures need the room.
        self.setHidden(
            bool(projector and self._side.shown == "lessons" and self._workspace.notebook.current)
        )
        self.pages.display(state.page)
        self.code.offer({name: code.title for name, code in state.codes.items()})
        self.code.display(state.code)
        self.seed.display(str(state.seed))
        self.pages.setVisible(projector)
        self._leave.setVisible(projector)
        for widget in self._at_desk:
            widget.setVisible(not projector)
        # A changed setting must not go unnoticed once the drawer is closed.
        preset, changed = state.settings.preset, len(state.settings.changes())
        marks = [preset] * (preset != FIRST_PRESET) + [f"{changed} changed"] * bool(changed)
        self.side_buttons["settings"].setText("Settings" + f" ({', '.join(marks)})" * bool(marks))
        for name, button in self.side_buttons.items():
            button.setChecked(name == self._side.shown)
