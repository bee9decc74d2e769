"""Open, save, recent files and recovery: the questions around `workspace.document`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from mentalbm.errors import InputError
from mentalbm.storage import SUFFIX
from mentalbm.storage.archive import Archive

from ..commands import attempt
from ..style.appearance import remembered
from ..widgets import dialogs
from ..workspace import Workspace
from ..workspace.sheets import take_sheets
from .side_panel import SidePanel

_KIND = "MentalBM work"
_RECENT = 8


def _original_name(copy: Path) -> str:
    """Of the file whose changes a recovery copy holds, if there is one. No network is read."""
    with suppress(InputError), copy.open("rb") as file:
        return str(Archive(file).json("view.json").get("copy_of", ""))
    return ""


class FileMenu:
    def __init__(
        self, window: QWidget, workspace: Workspace, side: SidePanel, preferences: QSettings
    ) -> None:
        self._window, self._side, self._preferences = window, side, preferences
        self._workspace, self._document = workspace, workspace.document
        self._document.changed.connect(self._follow_document)
        self._follow_document()

    @property
    def recent(self) -> list[Path]:
        return [Path(text) for text in remembered(self._preferences, "recent") if text]

    def pool_answers(self) -> None:
        from ..lessons.pooling import pool_answers  # the lessons load late

        pool_answers(self._window, self._workspace)

    def confirm_discard(self, then: Callable[[], object]) -> None:
        """Go on only when the work is saved, or the user has let it go."""
        if not self._document.unsaved:
            then()
            return
        answer = dialogs.ask(
            self._window, "Save your work first?", save="Save", discard="Don't save"
        )
        if answer == "save":
            self.save(then)
        elif answer:
            then()

    def new(self) -> None:
        self.confirm_discard(self._document.new)

    def open(self, path: Path | None = None) -> None:
        path = path or dialogs.ask_for_file(self._window, "Open", f"{_KIND} (*{SUFFIX})")
        if path:
            self.confirm_discard(partial(self._document.open, path.absolute()))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self._document.path:
            self._document.save(path, then, if_changed=partial(self._save_both, path, then))
        else:
            self.save_as(then)

    def _save_both(self, path: Path, then: Callable[[], object]) -> None:
        question = (
            f"{path.name} was changed by another window or program since you opened it. "
            "Replacing it loses those changes."
        )
        answer = dialogs.ask(self._window, question, save_as="Save as…", replace="Replace")
        if answer == "save_as":
            self.save_as(then)
        elif answer:
            self._document.save(path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        name = self._document.name or f"my-work{SUFFIX}"
        if path := dialogs.ask_where_to_save(self._window, name, _KIND):
            self._document.save(path, then)

    def take(self, paths: Sequence[Path]) -> None:
        """Files that were dropped on the window, or that the app was started with."""
        state, ending = self._workspace.state, paths[0].suffix.lower()
        if ending in (".md", ".markdown"):
            attempt(self._side.guide.open_file, paths[0])
        elif ending != SUFFIX:
            attempt(take_sheets, self._workspace, paths)
        elif len(paths) > 1:
            state.show_error(f"Open one {SUFFIX} file at a time.")
        else:
            self.open(paths[0])

    def start_with(self, path: Path | None = None) -> None:
        """Offer what a crash has left behind, and take the file that the app was started with."""
        take = partial(self.take, [path]) if path else lambda: None
        if not (copy := self._copy_to_recover()):
            take()
        elif path and path.suffix.lower() == SUFFIX:  # a window holds one piece of work
            note = f"Your work is back, in place of {path.name}. Save it to keep it."
            self._document.recover(copy, partial(self._workspace.state.tell, note))
        else:
            self._document.recover(copy, take)

    def _copy_to_recover(self) -> Path | None:
        for copy in self._document.abandoned():
            with suppress(OSError):  # another window may have taken it meanwhile
                when = datetime.fromtimestamp(copy.stat().st_mtime).strftime("%d %B, %H:%M")
                name = _original_name(copy)
                work = f"your unsaved changes to {name}" if name else "your untitled work"
                question = f"MentalBM did not close properly. Recover {work} ({when})?"
                answer = dialogs.ask(self._window, question, recover="Recover", discard="Discard")
                if answer != "discard":  # after Cancel it is offered again at the next start
                    return copy if answer else None
                copy.unlink()
        return None

    def _follow_document(self) -> None:
        name = self._document.name.replace("[*]", "[*][*]")  # Qt's own mark
        if path := self._document.path:
            recent = dict.fromkeys(map(str, [path, *self.recent]))
            self._preferences.setValue("recent", list(recent)[:_RECENT])
        else:
            name = f"{name} (recovered)" if name else "Untitled"
        self._window.setWindowTitle(f"{name}[*] – MentalBM")
        self._window.setWindowModified(self._document.unsaved)
