"""The window's commands with their keys. Menus and the list of keys are made from these."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from ..export.dialog import copy_figure
from ..export.formats import Sheet
from ..export.menu import open_export
from ..figures.spec import Figure
from ..pages import PAGES, page_class
from ..widgets.controls import Button, label
from ..widgets.layouts import across, down, scrolling

if TYPE_CHECKING:
    from .window import Window


def make_actions(window: "Window") -> dict[str, QAction]:
    w, look = window.workspace, window.look

    def with_figure(use: Callable[[Figure], object]) -> Callable[[], object]:
        def run() -> None:
            if figures := window.page.figures():
                use(figures[0])
            else:
                w.complain("There is no figure here to export.")

        return run

    def turn_page(by: int) -> None:
        """What a slide clicker does: the lesson if there is one, else the pages."""
        if w.lessons.current:
            window.show_side("lessons")
            (w.lessons.forward if by > 0 else w.lessons.back)()
        elif window.side == "lessons" and by > 0:
            window.lesson_panel.start()
        else:
            pages = list(PAGES)
            w.show_page(pages[min(max(pages.index(w.page) + by, 0), len(pages) - 1)])

    files, exports = window.files, window.exports
    table: dict[str, tuple[str, list[str], Callable[[], object]]] = {
        "forward": ("On: lesson step, or page", ["PgDown"], lambda: turn_page(1)),
        "back": ("Back: lesson step, or page", ["PgUp"], lambda: turn_page(-1)),
        "lessons": ("Lessons", ["L"], lambda: window.toggle_side("lessons")),
        "next_code": ("Next code", ["C"], lambda: w.step_code(1)),
        "previous_code": ("Previous code", ["Shift+C"], lambda: w.step_code(-1)),
        "new_seed": ("New seed", ["N"], w.new_seed),
        "settings": ("Settings", ["S", "Ctrl+,"], lambda: window.toggle_side("settings")),
        "copy": (
            "Copy the main figure",
            ["Ctrl+C"],
            with_figure(lambda f: copy_figure(f, Sheet(), w)),
        ),
        "export": (
            "Export the main figure…",
            ["Ctrl+E"],
            with_figure(lambda f: open_export(f, window, w)),
        ),
        "projector": (
            "Projector mode",
            ["F5", "P"],
            lambda: look.set_projector(not look.projector),
        ),
        "dark": ("Dark theme", ["Ctrl+D"], lambda: look.set_dark(not look.dark)),
        "larger": ("Larger text", ["Ctrl++", "Ctrl+="], lambda: look.step_text_size(1)),
        "smaller": ("Smaller text", ["Ctrl+-"], lambda: look.step_text_size(-1)),
        "usual_size": ("Usual text size", ["Ctrl+0"], lambda: look.set_text_size(100)),
        "keys": ("List of keys", ["?"], lambda: KeysDialog(window).open()),
        "film_settling": ("Settling as an animated GIF…", [], exports.settling),
        "film_training": ("Training as an animated GIF…", [], exports.training),
        "handout": ("Handout as a PDF…", [], exports.handout),
        "new": ("New", ["Ctrl+N"], files.new),
        "open": ("Open…", ["Ctrl+O"], files.open),
        "save": ("Save", ["Ctrl+S"], files.save),
        "save_as": ("Save as…", ["Ctrl+Shift+S"], files.save_as),
        "quit": ("Quit", ["Ctrl+Q"], window.close),
    }
    for number, (name, title) in enumerate(PAGES.items(), start=1):
        keys = ["F1"] if name == "help" else [f"Ctrl+{number}", f"Alt+{number}"]
        table[f"page_{name}"] = (title, keys, partial(w.show_page, name))

    actions = {}
    for name, (title, keys, command) in table.items():
        actions[name] = action = QAction(title, window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda _=False, command=command: w.attempt(command))
        window.addAction(action)
    return actions


def _key_list(sections: Iterable[tuple[str, Iterable[tuple[str, str]]]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setColumnStretch(1, 1)
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(2)
    for title, rows in sections:
        heading = label(title, "heading")
        heading.setContentsMargins(0, 6, 0, 2)
        grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
        for keys, meaning in rows:
            line = grid.rowCount()
            grid.addWidget(label(keys, "strong"), line, 0)
            grid.addWidget(label(meaning, wrap=True), line, 1)
    grid.setRowStretch(grid.rowCount(), 1)
    return grid


class KeysDialog(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        native = QKeySequence.SequenceFormat.NativeText
        everywhere = [
            (action.shortcut().toString(native), action.text().rstrip("…"))
            for action in window.commands.values()
            if action.shortcuts()
        ]
        everywhere += [
            ("Tab", "The next control"),
            ("Esc", "Leave a field, a panel or projector mode"),
        ]
        names = sorted(PAGES, key=lambda name: name != window.workspace.page)
        by_page = [(PAGES[name], keys) for name in names if (keys := page_class(name).key_help)]
        lists = across(
            (_key_list([("Everywhere", everywhere)]), 1), (_key_list(by_page), 1), gap=24, margin=8
        )
        area: QWidget = scrolling(lists, "Keys")
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLayout(
            down((area, 1), across(None, Button("Close", self.accept, "primary")), margin=14)
        )
        self.resize(min(window.look.theme.px(58), window.width() - 40), window.height() - 60)
