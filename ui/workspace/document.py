"""The work as a file: saving, opening, and a copy that survives a crash."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLockFile, QTimer

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES
from mentalbm.storage import SUFFIX, Work, load, save

if TYPE_CHECKING:
    from .core import Workspace

AUTOSAVE_MS = 10_000


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock


class Document:
    def __init__(self, workspace: "Workspace", recovery_folder: Path) -> None:
        self._workspace = workspace
        self.path: Path | None = None
        self._edits = self._edits_saved = 0
        self._copy = recovery_folder / f"{token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self._copy)
        self._warned = False
        self._autosave = QTimer(workspace, singleShot=True, interval=AUTOSAVE_MS)
        self._autosave.timeout.connect(self.keep_copy)
        workspace.edited.connect(self._note_edit)

    @property
    def unsaved(self) -> bool:
        return self._edits != self._edits_saved

    def gather(self) -> Work:
        w = self._workspace
        view = {
            "page": w.page,
            "number": w.number,
            "problem": w.settling.network.task.describe(w.settling.problem),
            "study": w.studies.selected,
            "study_view": w.studies.options.view,
            "people": w.people.chosen,
        }
        studies = {name: study for name, study in w.studies.kept.items() if study.groups}
        histories, lab, lesson = dict(w.training.histories), w.lab.saved(), w.lessons.saved()
        return Work(w.settings, w.code, w.seed, histories, studies, w.people.own, lab, lesson, view)

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """`then` runs only if the file was written."""
        work, edits = self.gather(), self._edits

        def saved(_: None) -> None:
            self.path, self._edits_saved = path, edits
            if not self.unsaved:
                self._drop_copy()
            self._workspace.changed.emit("file")
            self._workspace.tell(f"Saved {path}")
            then()

        # A key for each path: a later save may overtake an earlier one only for the same file.
        self._workspace.worker.compute(path, lambda: save(path, work), saved)

    def open(self, path: Path) -> None:
        self._read(path, lambda: self._become(path))

    def new(self) -> None:
        self._restore(Work())
        self._become(None)

    def abandoned(self) -> list[Path]:
        """Copies left by windows that never closed, the newest first."""
        copies = []
        with suppress(OSError):
            for copy in self._copy.parent.glob(f"*{SUFFIX}"):
                if copy != self._copy and (lock := _lock_of(copy)).tryLock(0):
                    lock.unlock()
                    copies.append((copy.stat().st_mtime, copy))
        return [copy for _, copy in sorted(copies, reverse=True)]

    def recover(self, copy: Path) -> None:
        def recovered() -> None:
            self._become(None)
            self._lock.tryLock(0)
            with suppress(OSError):
                copy.replace(self._copy)  # it stays until the work has been saved
            self._workspace.edited.emit()
            self._workspace.tell("Your work is back. Save it to keep it.")

        self._read(copy, recovered)

    def keep_copy(self) -> None:
        w = self._workspace
        if not self.unsaved:
            return
        work = self.gather()

        def write() -> str:
            try:
                self._copy.parent.mkdir(parents=True, exist_ok=True)
                self._lock.isLocked() or self._lock.tryLock(0)
                save(self._copy, work)
            except (OSError, InputError) as error:
                return str(error)
            return ""

        def written(problem: str) -> None:
            if not self.unsaved:
                self._drop_copy()
            elif problem and not self._warned:
                self._warned = True
                w.complain(f"Unsaved work could not be recovered after a crash. {problem}")

        w.worker.compute(self, write, written)

    def close(self) -> None:
        """Call it once the worker has stopped."""
        self._drop_copy()
        self._lock.unlock()

    def _read(self, path: Path, then: Callable[[], None]) -> None:
        def arrived(work: Work) -> None:
            try:
                self._restore(work)
            except InputError as error:
                self._workspace.complain(f"Cannot open {path}: {error}")
            else:
                then()

        self._workspace.worker.compute("open", lambda: load(path), arrived)

    def _restore(self, work: Work) -> None:
        w = self._workspace
        # Only these two can refuse, and they do so before anything has changed.
        notebook = w.lessons.read_notebook(work.lesson)
        w.lab.restore(work.lab)
        w.lessons.restore(notebook)
        w.settings, w.seed = work.settings, work.seed
        w.code = work.code if work.code in CODES else next(iter(CODES))
        w.training.restore(dict(work.histories))
        w.people.restore(work.tables)
        w.studies.restore(work.studies)
        w.settling.start_over()
        for topic in ("settings", "code"):
            w.changed.emit(topic)
        trained = work.code in work.histories
        self._restore_view({"page": "train" if trained else "numbers", **work.view})
        if trained and work.code not in CODES:  # made by a command, in a code that has no card
            w.settling.visit(work.histories[work.code].network, f"{work.code}, from the file")

    def _restore_view(self, view: Mapping[str, Any]) -> None:
        w = self._workspace
        commands: dict[str, Callable[[str], object]] = {
            "number": w.show_number,
            "problem": w.settling.ask,
            "study": w.studies.select,
            "study_view": lambda name: w.studies.show(view=name),
            "people": w.people.choose,
            "page": w.show_page,
        }
        for name, command in commands.items():
            with suppress(InputError):  # where the user was looking is not worth a refusal
                command(str(view.get(name, "")))

    def _become(self, path: Path | None) -> None:
        self.path, self._edits_saved = path, self._edits
        self._drop_copy()
        self._workspace.changed.emit("file")

    def _note_edit(self) -> None:
        was_saved, self._edits = not self.unsaved, self._edits + 1
        if not self._autosave.isActive():
            self._autosave.start()
        if was_saved:
            self._workspace.changed.emit("document")

    def _drop_copy(self) -> None:
        self._autosave.stop()
        with suppress(OSError):
            self._copy.unlink()
