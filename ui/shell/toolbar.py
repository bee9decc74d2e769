"""The row above the pages: the code, the changed settings, and the menus."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ..export.commands import Exports
from ..export.formats import FORMATS
from ..style.appearance import Appearance
from ..widgets.controls import Button, Choice, menu_button, menu_item
from ..widgets.layouts import flowing, hbox, holding
from ..workspace import Workspace
from ..workspace.state import PAGES
from .chips import Chips
from .file_menu import FileMenu
from .side_panel import PANELS, SidePanel

_NEW_SEED = "Start again from other random weights (the next seed)"


class Toolbar(QWidget):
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
        self._workspace, self._appearance, self._side = workspace, appearance, side
        self._exports, self._commands = exports, commands
        self._state = state = workspace.state
        # Projector mode hides the rail, and these stand in for it.
        self.pages = Choice("Page", state.show_page, PAGES)
        choose_code = partial(state.attempt, state.choose_code)
        self.code = Choice("Code", choose_code, tip="How the network holds a number (C)")
        self.code.fit_characters(9)  # a drawn code's long name must not push the rest away
        self.code.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        new_seed = Button(
            "Another network", commands["new_seed"].trigger, "quiet", "new", _NEW_SEED
        )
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
        self.chips = Chips(state, partial(side.display, "settings"))
        self._at_desk = [new_seed, self.file, self.export, self.view]
        self._menus = holding(
            hbox(*self.side_buttons.values(), self.file, self.export, self.view, self._leave, gap=2)
        )
        row = hbox((flowing(self.pages, self.code, new_seed, *self.chips.buttons), 1), self._menus)
        row.setAlignment(self._menus, Qt.AlignmentFlag.AlignTop)
        self.setLayout(row)
        side.changed.connect(self.refresh)
        state.page_changed.connect(self.refresh)
        workspace.training.changed.connect(self.refresh)  # also with the code, seed and settings

    def _fill_export(self, menu: QMenu) -> None:
        menu.addActions([self._commands[name] for name in ("copy", "export")])
        menu.addSeparator()
        everything = menu.addMenu("All figures")
        for ending in FORMATS:
            menu_item(
                everything, f"As {ending.upper()}…", partial(self._exports.everything, ending)
            )
        menu.addActions(
            [self._commands[n] for n in ("animate_settling", "animate_training", "handout")]
        )

    def _fill_view(self, menu: QMenu) -> None:
        commands = self._commands
        commands["dark"].setCheckable(True)
        commands["dark"].setChecked(self._appearance.dark)
        for group in (
            ("projector", "dark"),
            ("enlarge", "enlarge_next"),
            ("larger", "smaller", "usual_size"),
            ("keys",),
        ):
            menu.addActions([commands[name] for name in group])
            menu.addSeparator()

    def refresh(self) -> None:
        state, projector = self._state, self._appearance.projector
        # A projected lesson sets the page and the code itself, and the figures need the room.
        led = bool(projector and self._side.shown == "lessons" and self._workspace.notebook.current)
        self.chips.refresh()
        self.setHidden(led and all(chip.isHidden() for chip in self.chips.buttons))
        self.code.setHidden(led)
        self._menus.setHidden(led)
        self.pages.display(state.page)
        self.code.offer({name: code.title for name, code in state.codes.items()})
        self.code.display(state.code)
        self.pages.setVisible(projector and not led)
        self._leave.setVisible(projector)
        for widget in self._at_desk:
            widget.setVisible(not projector)
        for name, button in self.side_buttons.items():
            button.setChecked(name == self._side.shown)
