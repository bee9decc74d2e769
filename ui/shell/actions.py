"""The window's commands with their keys. Menus and the list of keys are made from these."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from mentalbm.charts import Figure

from ..export.commands import Exports
from ..export.dialog import open_export
from ..export.menu import copy_as_picture
from ..pages.base import Page
from ..style.appearance import Appearance
from ..widgets.controls import Button
from ..widgets.focus import enter_typed_value
from ..widgets.layouts import hbox, vbox
from ..widgets.reader import Reader
from ..workspace import Workspace
from ..workspace.state import PAGES
from .file_menu import FileMenu
from .side_panel import SidePanel

# What the keys 1 to 6 give without Shift on French and Belgian (AZERTY) keyboards.
_AZERTY = ("&", "É", '"', "'", "(", "§-")


def _page_keys(number: int) -> list[str]:
    keys = [f"{held}+{key}" for key in f"{number}{_AZERTY[number - 1]}" for held in ("Ctrl", "Alt")]
    return [key for key in keys if key != "Ctrl+-"]  # which makes the text smaller


def tab_keys(tab: str, page: str) -> list[str]:
    """On macOS, Qt's Ctrl is the Command key, whose Tab is the system's. Its Meta is Control."""
    return [f"Meta+{tab}" if sys.platform == "darwin" else f"Ctrl+{tab}", f"Ctrl+{page}"]


def make_actions(
    window: QWidget,
    workspace: Workspace,
    appearance: Appearance,
    page: Callable[[], Page],
    side: SidePanel,
    files: FileMenu,
    exports: Exports,
) -> dict[str, QAction]:
    state = workspace.state

    def with_figure(use: Callable[[Figure], object]) -> Callable[[], object]:
        def run() -> None:
            if figures := page().figures():
                use(figures[0])
            else:
                state.show_error("There is no figure here to export.")

        return run

    def undo() -> None:
        workspace.undo.undo()
        state.tell(f"Undone: {workspace.undo.can_redo}.")

    def redo() -> None:
        workspace.undo.redo()
        state.tell(f"Redone: {workspace.undo.can_undo}.")

    def turn_page(by: int) -> None:
        """What a slide clicker does: the lesson if there is one, else the pages."""
        if workspace.notebook.current:
            side.display("lessons")
            (side.guide.forward if by > 0 else side.guide.back)()
        elif side.shown == "lessons" and by > 0:
            side.lesson_panel.start()
        else:
            state.step_page(by)

    table: dict[str, tuple[str, list[str], Callable[[], object]]] = {
        "forward": ("On: lesson step, or page", ["PgDown"], lambda: turn_page(1)),
        "back": ("Back: lesson step, or page", ["PgUp"], lambda: turn_page(-1)),
        "next_page": ("Next page", tab_keys("Tab", "PgDown"), lambda: state.step_page(1)),
        "previous_page": (
            "Previous page",
            tab_keys("Shift+Tab", "PgUp"),
            lambda: state.step_page(-1),
        ),
        "lessons": ("Lessons", ["L"], lambda: side.toggle("lessons")),
        "next_code": ("Next code", ["C"], lambda: state.step_code(1)),
        "previous_code": ("Previous code", ["Shift+C"], lambda: state.step_code(-1)),
        "new_seed": ("Another network", [], state.new_seed),
        "undo": ("Undo", ["Ctrl+Z"], undo),
        "redo": ("Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], redo),
        "settings": ("Settings", ["S", "Ctrl+,"], lambda: side.toggle("settings")),
        "copy": (
            "Copy the main figure",
            ["Ctrl+C"],
            with_figure(lambda f: copy_as_picture(f, window, state)),
        ),
        "export": (
            "Export the main figure…",
            ["Ctrl+E"],
            with_figure(lambda f: open_export(f, window, state)),
        ),
        "enlarge": (
            "Enlarge a panel, or go back",
            ["Z"],
            lambda: page().enlarged.toggle(page().shown_views()),
        ),
        "enlarge_next": (
            "Enlarge the next panel",
            ["Shift+Z"],
            lambda: page().enlarged.step(page().shown_views()),
        ),
        "projector": (
            "Projector mode",
            ["F5", "P"],
            lambda: appearance.set_projector(not appearance.projector),
        ),
        "dark": ("Dark theme", ["Ctrl+D"], lambda: appearance.set_dark(not appearance.dark)),
        "larger": ("Larger text", ["Ctrl++", "Ctrl+="], lambda: appearance.step_text_size(1)),
        "smaller": ("Smaller text", ["Ctrl+-"], lambda: appearance.step_text_size(-1)),
        "usual_size": (
            "Usual text size",
            ["Ctrl+0", "Ctrl+À"],
            lambda: appearance.set_text_size(100),
        ),
        "keys": ("List of keys", ["?"], lambda: KeysDialog(window, state.page, appearance).open()),
        "architecture": ("The labelled network, for a slide…", [], exports.architecture),
        "animate_settling": ("Settling as an animated GIF…", [], exports.settling),
        "animate_training": ("Training as an animated GIF…", [], exports.training),
        "handout": ("Handout as a PDF…", [], exports.handout),
        "new": ("New", ["Ctrl+N"], files.new),
        "open": ("Open…", ["Ctrl+O"], files.open),
        "save": ("Save", ["Ctrl+S"], files.save),
        "save_as": ("Save as…", ["Ctrl+Shift+S"], files.save_as),
        "quit": ("Quit", ["Ctrl+Q"], window.close),
    }
    for number, (name, title) in enumerate(PAGES.items(), start=1):
        keys = ["F1"] if name == "help" else _page_keys(number)
        table[f"page_{name}"] = (title, keys, partial(state.show_page, name))

    actions = {}
    for name, (title, keys, command) in table.items():
        actions[name] = action = QAction(title, window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: enter_typed_value(window))
        action.triggered.connect(lambda _=False, command=command: state.attempt(command))
        window.addAction(action)
    return actions


class KeysDialog(QDialog):
    def __init__(self, window: Any, page: str, appearance: Appearance) -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        everywhere = [
            (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), action.text())
            for action in window.actions()
            if action.shortcuts()
        ]
        everywhere += [
            ("Tab", "The next control"),
            ("Esc", "Leave a field, a panel or projector mode"),
        ]
        sections = {PAGES[page]: window.page.key_help, "Everywhere": everywhere}
        sections |= {title: window.page_named(name).key_help for name, title in PAGES.items()}
        lines = []
        for title, rows in sections.items():
            lines += [f"\n## {title}\n\n| Key | What it does |\n|---|---|"] if rows else []
            lines += [f"| **{keys}** | {meaning.rstrip('…')} |" for keys, meaning in rows]
        self.reader = Reader("Keys")
        self.reader.read("\n".join(lines))
        close = Button("Close", self.accept, "primary")
        self.setLayout(vbox(self.reader, hbox(None, close), margin=14))
        self.resize(min(appearance.theme.px(42), window.width() - 40), window.height() - 60)
