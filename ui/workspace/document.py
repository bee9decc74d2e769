"""The work as a file: saving, opening, and a copy that survives a crash."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import file_digest
from pathlib import Path
from secrets import token_hex

from PySide6.QtCore import QLockFile, QTimer

from mentalbm.errors import InputError
from mentalbm.files import remove_abandoned_drafts
from mentalbm.storage import SUFFIX, Work, load, save

from .state import Part, State

AUTOSAVE_MS = 10_000
Then = Callable[[], object]


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock


def _fingerprint(path: Path) -> bytes | None:
    """Of the content, since sync clients change a file's date and memory sticks round it."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file_digest(file, "sha256").digest()
    return None


class Document(Part):
    def __init__(
        self, state: State, home: Path, gather: Callable[[], Work], restore: Callable[[Work], None]
    ) -> None:
        super().__init__(state)
        self._gather, self._restore = gather, restore
        self.path: Path | None = None
        self.name = ""  # of its file. Recovered work has that, but no path until it is saved.
        self._edits = self._edits_saved = 0
        self._seen: dict[Path, bytes | None] = {}  # files as this window last read or wrote them
        self._copy = home / "recovery" / f"{token_hex(6)}{SUFFIX}"
        self._lock = _lock_of(self._copy)
        self._warned = False
        self._autosave = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._autosave.timeout.connect(self.keep_copy)
        state.edited.connect(self._note_edit)

    @property
    def unsaved(self) -> bool:
        return self._edits != self._edits_saved

    def save(self, path: Path, then: Then = lambda: None, if_changed: Then | None = None) -> None:
        """Given `if_changed`, that runs instead if someone else has written the file since."""
        work, edits = self._gather(), self._edits

        def saved() -> None:
            self._become(path, path.name, edits)
            self._state.tell(f"Saved {path}")
            then()

        def write() -> Then:
            if if_changed and _fingerprint(path) not in (None, self._seen.get(path)):
                return if_changed
            save(path, work)
            self._seen[path] = _fingerprint(path)
            return saved

        # A key for each path: a later save may overtake an earlier one only for the same file.
        self._worker.compute(path, write, lambda next_step: next_step())

    def open(self, path: Path) -> None:
        self._read(path, lambda _: self._become(path, path.name, self._edits))

    def new(self) -> None:
        self._restore(Work())
        self._become(None, "", self._edits)

    def abandoned(self) -> list[Path]:
        """Copies left by windows that never closed, the newest first."""
        copies = []
        remove_abandoned_drafts(self._copy.parent)
        with suppress(OSError):
            for copy in self._copy.parent.glob(f"*{SUFFIX}"):
                if copy != self._copy and (lock := _lock_of(copy)).tryLock(0):
                    lock.unlock()
                    copies.append((copy.stat().st_mtime, copy))
        return [copy for _, copy in sorted(copies, reverse=True)]

    def recover(self, copy: Path, then: Then) -> None:
        def recovered(work: Work) -> None:
            self._become(None, str(work.view.get("copy_of", "")), self._edits)
            self._lock.tryLock(0)
            with suppress(OSError):
                copy.replace(self._copy)  # it stays until the work has been saved
            self._state.edited.emit()
            self._state.tell("Your work is back. Save it to keep it.")
            then()

        self._read(copy, recovered)

    def keep_copy(self) -> None:
        work = self._gather()
        work = replace(work, view={**work.view, "copy_of": self.name})

        def write() -> None:
            try:
                self._copy.parent.mkdir(parents=True, exist_ok=True)
                self._lock.isLocked() or self._lock.tryLock(0)
                save(self._copy, work)
            except (OSError, InputError) as error:
                if not self._warned:
                    self._warned = True
                    warning = f"Unsaved work could not be recovered after a crash. {error}"
                    raise InputError(warning) from error

        self._worker.compute(self, write, lambda _: None if self.unsaved else self._drop_copy())

    def close(self) -> None:
        """Call it once the worker has stopped."""
        self._drop_copy()
        self._lock.unlock()

    def _read(self, path: Path, then: Callable[[Work], None]) -> None:
        def read() -> tuple[bytes | None, Work]:
            remove_abandoned_drafts(path.parent)
            return _fingerprint(path), load(path)

        def arrived(result: tuple[bytes | None, Work]) -> None:
            fingerprint, work = result
            try:
                self._restore(work)
            except InputError as error:
                self._state.show_error(f"Cannot open {path}: {error}")
            else:
                self._seen[path] = fingerprint
                then(work)

        self._worker.compute("open", read, arrived)

    def _become(self, path: Path | None, name: str, edits_saved: int) -> None:
        self.path, self.name, self._edits_saved = path, name, edits_saved
        if not self.unsaved:
            self._drop_copy()
        self.changed.emit()

    def _note_edit(self) -> None:
        self._edits += 1
        if not self._autosave.isActive():
            self._autosave.start()
            self.changed.emit()

    def _drop_copy(self) -> None:
        self._autosave.stop()
        with suppress(OSError):
            self._copy.unlink()
