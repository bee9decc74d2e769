"""The window's commands, with their keys and their places in its menu."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QMenu, QWidget

from mentalbm.charts import Figure
from mentalbm.errors import InputError

from ..commands import attempt
from ..export.commands import Exports
from ..export.dialog import open_export
from ..export.formats import FORMATS
from ..export.menu import copy_as_picture
from ..widgets.controls import menu_item
from ..widgets.reader import Reader, show_text
from ..workspace import Workspace
from ..workspace.state import PAGES, State
from .file_menu import FileMenu
from .pages import Pages
from .side_panel import SidePanel

# What the keys 1 to 6 give without Shift on French and Belgian (AZERTY) keyboards.
_AZERTY = ("&", "É", '"', "'", "(", "§-")


def _page_keys(number: int) -> str:
    keys = [f"{held}+{key}" for key in f"{number}{_AZERTY[number - 1]}" for held in ("Ctrl", "Alt")]
    return " ".join(key for key in keys if key != "Ctrl+-")  # which makes the text smaller


def tab_keys(tab: str, page: str) -> str:
    """On macOS, Qt's Ctrl is the Command key, whose Tab is the system's. Its Meta is Control."""
    return f"{'Meta' if sys.platform == 'darwin' else 'Ctrl'}+{tab} Ctrl+{page}"


def enter_typed_value(window: QWidget) -> None:
    """As if the user had left the field, which a shortcut or closing the window does not do."""
    field = window.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
    elif isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()


class MainMenu(QMenu):
    def __init__(
        self, window: QWidget, workspace: Workspace, pages: Pages, side: SidePanel, files: FileMenu
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._pages = window, workspace, pages
        self._side, self._files = side, files
        self.commands: dict[str, QAction] = {}
        self._key_help: list[tuple[str, str]] = []
        self._add_keys_alone()
        self._add_files()
        self._add_exports(self.addMenu("Export"))
        self._add_view(self.addMenu("View"))
        add, state = partial(self._add, self), workspace.state
        add("projector", "Projector mode", "F5 P", workspace.appearance.toggle_projector)
        add("new_seed", "Another network", "", state.new_seed)
        self.addSeparator()
        add("page_help", "Help", "F1", partial(state.show_page, "help"))
        add("keys", "List of keys", "?", self._list_keys)
        add("quit", "Quit", "Ctrl+Q", window.close)
        self.aboutToShow.connect(self._refresh)

    def _add(
        self, menu: QWidget, name: str, title: str, keys: str, command: Callable[[], object]
    ) -> None:
        self.commands[name] = action = QAction(title, self._window)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: enter_typed_value(self._window))
        action.triggered.connect(lambda: attempt(command))
        self._window.addAction(action)
        menu.addAction(action)
        if key := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            self._key_help.append((key, title.rstrip("…")))

    def _add_keys_alone(self) -> None:
        """These commands have controls of their own, and so no place in the menu."""
        add, state, side = partial(self._add, self._window), self._workspace.state, self._side
        for number, name in enumerate(list(PAGES)[:-1], start=1):
            add(f"page_{name}", PAGES[name], _page_keys(number), partial(state.show_page, name))
        add("next_page", "Next page", tab_keys("Tab", "PgDown"), lambda: state.step_page(1))
        keys = tab_keys("Shift+Tab", "PgUp")
        add("previous_page", "Previous page", keys, lambda: state.step_page(-1))
        add("forward", "On: lesson step, or page", "PgDown", lambda: side.click_on(1))
        add("back", "Back: lesson step, or page", "PgUp", lambda: side.click_on(-1))
        add("lessons", "Lessons", "L", lambda: side.toggle("lessons"))
        add("settings", "Settings", "S Ctrl+,", lambda: side.toggle("settings"))
        add("next_code", "Next code", "C", lambda: state.step_code(1))
        add("previous_code", "Previous code", "Shift+C", lambda: state.step_code(-1))

    def _add_files(self) -> None:
        add, files = partial(self._add, self), self._files
        undo, tell = self._workspace.undo, self._workspace.state.tell
        add("undo", "Undo", "Ctrl+Z", lambda: tell(f"Undone: {undo.undo()}."))
        add("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda: tell(f"Redone: {undo.redo()}."))
        self.addSeparator()
        add("new", "New", "Ctrl+N", files.new)
        add("open", "Open…", "Ctrl+O", files.open)
        self._recent = self.addMenu("Open recent")
        add("save", "Save", "Ctrl+S", files.save)
        add("save_as", "Save as…", "Ctrl+Shift+S", files.save_as)
        add("pool", "Pool students' answers…", "", files.pool_answers)
        self.addSeparator()

    def _add_exports(self, menu: QMenu) -> None:
        add, exports = partial(self._add, menu), Exports(self._window, self._workspace)
        add("copy", "Copy the main figure", "Ctrl+C", lambda: self._export(copy_as_picture))
        add("export", "Export the main figure…", "Ctrl+E", lambda: self._export(open_export))
        add("architecture", "The labelled network, for a slide…", "", exports.architecture)
        menu.addSeparator()
        everything = menu.addMenu("All figures")
        for ending in FORMATS:
            save = partial(exports.everything, ending)
            self._add(everything, f"all_{ending}", f"As {ending.upper()}…", "", save)
        add("animate_settling", "Settling as an animated GIF…", "", exports.settling)
        add("animate_training", "Training as an animated GIF…", "", exports.training)
        add("handout", "Handout as a PDF…", "", exports.handout)

    def _add_view(self, menu: QMenu) -> None:
        add, look, pages = partial(self._add, menu), self._workspace.appearance, self._pages
        add("dark", "Dark theme", "Ctrl+D", lambda: look.set_dark(not look.dark))
        add("larger", "Larger text", "Ctrl++ Ctrl+=", lambda: look.step_text_size(1))
        add("smaller", "Smaller text", "Ctrl+-", lambda: look.step_text_size(-1))
        add("usual_size", "Usual text size", "Ctrl+0 Ctrl+À", lambda: look.set_text_size(100))
        add("enlarge", "Enlarge a panel, or go back", "Z", lambda: pages.current.enlarge())
        add("enlarge_next", "Enlarge the next", "Shift+Z", lambda: pages.current.enlarge_next())

    def _refresh(self) -> None:
        undo, appearance = self._workspace.undo, self._workspace.appearance
        self.commands["undo"].setText(f"Undo {undo.can_undo}")
        self.commands["redo"].setText(f"Redo {undo.can_redo}")
        for name, on in (("projector", appearance.projector), ("dark", appearance.dark)):
            self.commands[name].setCheckable(True)
            self.commands[name].setChecked(on)
        self._recent.clear()
        for path in self._files.recent:
            title = f"{path.name}  ({path.parent.name})"
            menu_item(self._recent, title, partial(self._files.open, path))
        self._recent.setDisabled(self._recent.isEmpty())

    def _export(self, use: Callable[[Figure, QWidget, State], object]) -> None:
        if not (figures := self._pages.current.figures()):
            raise InputError("There is no figure here to export.")
        use(figures[0], self._window, self._workspace.state)

    def _list_keys(self) -> None:
        others = [("Tab", "The next control"), ("Esc", "Leave a field, a panel or projector mode")]
        sections = {PAGES[self._workspace.state.page]: self._pages.current.key_help}
        sections["Everywhere"] = self._key_help + others
        sections |= {title: self._pages.named(name).key_help for name, title in PAGES.items()}
        lines = []
        for title, rows in sections.items():
            lines += [f"\n## {title}\n\n| Key | What it does |\n|---|---|"] if rows else []
            lines += [f"| **{keys}** | {meaning} |" for keys, meaning in rows]
        reader = Reader("Keys")
        reader.read("\n".join(lines))
        show_text(self._window, reader)
