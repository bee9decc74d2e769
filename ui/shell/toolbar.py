"""The row above the pages: the code, the seed, and the menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.model.codes import CODES

from ..export.formats import FORMATS
from ..export.menu import fill_export_menu
from ..pages import PAGES
from ..widgets.controls import Button, Choice, Field, label, literal, menu_button, menu_item
from ..widgets.layouts import down, flowing, together

if TYPE_CHECKING:
    from .window import Window


class Toolbar(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window, w = window, window.workspace
        commands = window.commands
        # Projector mode hides the rail, and these stand in for it.
        self.pages = Choice("Page", w.show_page, PAGES)
        titles = {name: code.title for name, code in CODES.items()}
        self.code = Choice("Code", w.choose_code, titles, "How the network holds a number (C)")
        self.seed = Field(
            "Seed", 4, "Fixes the random starting weights; a change restarts the network"
        )
        self.seed.editingFinished.connect(self._enter_seed)
        new_seed = Button("New seed", commands["new_seed"].trigger, "quiet", "new", icon_only=True)
        self.side_buttons = {
            name: Button(title, partial(window.toggle_side, name), "quiet")
            for name, title in window.side_titles.items()
        }
        for button in self.side_buttons.values():
            button.setCheckable(True)
        self.file = menu_button("File", window.files.fill, "quiet")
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
        w.changed.connect(self._observe)

    def _observe(self, topic: str) -> None:
        if topic in ("page", "code", "training", "settings"):
            self.refresh()

    def _enter_seed(self) -> None:
        w = self._window.workspace
        self.seed.setModified(False)
        w.attempt(w.set_seed, self.seed.text())
        self.refresh()

    def _fill_export(self, menu: QMenu) -> None:
        window = self._window
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        for view in window.page.shown_views():
            if view.figure:
                submenu = menu.addMenu(literal(view.accessibleName()))
                fill_export_menu(submenu, view.figure, window, window.workspace)
        menu.addSeparator()
        menu.addActions([window.commands[name] for name in ("copy", "export")])
        menu.addSeparator()
        everything = menu.addMenu("All figures")
        for ending in FORMATS:
            menu_item(
                everything, f"As {ending.upper()}…", partial(window.exports.everything, ending)
            )
        menu.addActions([window.commands[n] for n in ("film_settling", "film_training", "handout")])

    def _fill_view(self, menu: QMenu) -> None:
        commands = self._window.commands
        commands["dark"].setCheckable(True)
        commands["dark"].setChecked(self._window.look.dark)
        for group in (("projector", "dark"), ("larger", "smaller", "usual_size"), ("keys",)):
            menu.addActions([commands[name] for name in group])
            menu.addSeparator()

    def refresh(self) -> None:
        window, w = self._window, self._window.workspace
        # A projected lesson sets the page and the code itself, and the figures need the room.
        self.setHidden(
            bool(window.look.projector and window.side == "lessons" and w.lessons.current)
        )
        self.pages.display(w.page)
        self.code.display(w.code)
        self.seed.display(str(w.seed))
        self.pages.setVisible(window.look.projector)
        self._leave.setVisible(window.look.projector)
        for widget in self._at_desk:
            widget.setVisible(not window.look.projector)
        # A changed setting must not go unnoticed once the drawer is closed.
        preset, changed = w.settings.preset, len(w.settings.changes())
        marks = [preset] * (preset != "standard") + [f"{changed} changed"] * bool(changed)
        self.side_buttons["settings"].setText("Settings" + f" ({', '.join(marks)})" * bool(marks))
        for name, button in self.side_buttons.items():
            button.setChecked(name == window.side)
