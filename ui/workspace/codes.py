"""The codes that the user has drawn or imported, and the one that is open in the editor.

A code that is unfinished, or cannot serve the present table, stays out of `state.codes`, so that
no other part ever meets one that cannot be trained.
"""

from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Signal

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, Code
from mentalbm.model.drawn import (
    LONGEST_NAME,
    MAX_DRAWN,
    MAX_UNITS,
    NUMBERS,
    check_name,
    drawn_code,
    obstacle,
)

from .state import Part, State, known

_BLANK = np.zeros((NUMBERS, NUMBERS))


class Codes(Part):
    renamed = Signal(str, object)  # a code's old name, and its new one or None if it is gone

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.own: tuple[Code, ...] = ()  # saved with the work
        self._editing = ""
        # The last choice of code that the editor made or followed; none while being restored.
        self._chosen = state.code
        self._random = np.random.default_rng()
        state.settings_changed.connect(lambda: self._follow("settings"))
        state.codes_changed.connect(lambda: self._follow("codes"))
        state.code_changed.connect(lambda: self._follow("code"))

    @property
    def editing(self) -> Code | None:
        return self._named(self._editing)

    @property
    def matrix(self) -> Array:
        """(18, units): a copy of what is in the editor."""
        return np.array(self._edited().matrix)

    def why_untrainable(self, code: Code) -> str:
        """Why a drawn code cannot be trained now; empty if it can."""
        if self._state.settings.operation != "addition":
            return "Drawn codes are for addition. Choose it in Settings."
        return obstacle(code)

    def ready(self) -> Code:
        """The editor's code, or a refusal if it cannot be trained."""
        if cause := self.why_untrainable(self._edited()):
            raise InputError(cause)
        return self._edited()

    def open_editor(self) -> None:
        """On the chosen drawn code, or else the latest, or else a blank one."""
        if self.own:
            self.edit((self._named(self._state.code) or self.own[-1]).name)
        else:
            self.add()

    def edit(self, name: str) -> None:
        self._editing = known("drawn code", name, [code.name for code in self.own])
        self._publish(edited=False)

    def close_editor(self) -> None:
        self._editing = ""
        self.changed.emit()

    def add(self, source: str | Code | None = None, name: str = "") -> None:
        """Open a new code in the editor: blank, or a copy of this one."""
        code = self._placed(self._free_name(name or "My code"), self._matrix_of(source))
        self._state.undoable("new code")
        self.own += (code,)
        self._editing = code.name
        self._publish()

    def set_matrix(self, matrix: ArrayLike, action: str = "painting") -> None:
        old = self._edited()
        if (new := drawn_code(old.name, matrix, old.place)) != old:
            self._put(new, action)

    def start_from(self, source: str | Code | None) -> None:
        self.set_matrix(self._matrix_of(source), "copying" if source else "clearing")

    def add_unit(self, at: int | None = None) -> None:
        matrix = self.matrix
        if matrix.shape[1] == MAX_UNITS:
            raise InputError(f"A code can have at most {MAX_UNITS} units.")
        self.set_matrix(np.insert(matrix, matrix.shape[1] if at is None else at, 0, 1), "new unit")

    def remove_unit(self, at: int = -1) -> None:
        if self.matrix.shape[1] == 1:
            raise InputError("A code needs at least one unit.")
        self.set_matrix(np.delete(self.matrix, at, axis=1), "removal of a unit")

    def mirror(self) -> None:
        """1 and 18 swap their patterns, 2 and 17 swap theirs, and so on."""
        self.set_matrix(self.matrix[::-1], "mirroring")

    def shuffle(self, what: str) -> None:
        axis = ("numbers", "units").index(what)
        self.set_matrix(self._random.permutation(self.matrix, axis), "shuffling")

    def rename(self, name: str) -> None:
        old, name = self._edited(), check_name(name)
        if name == old.name:
            return
        if self._named(name) not in (None, old):
            raise InputError(f"There is already a code called “{name}”.")
        self._put(drawn_code(name, old.matrix, old.place), "renaming")
        self.renamed.emit(old.name, name)

    def remove(self) -> None:
        old = self._edited()
        self._state.undoable("removal of the code")
        self.own = tuple(code for code in self.own if code is not old)
        self._editing = ""
        self._publish()
        self.renamed.emit(old.name, None)

    def import_sheets(self, paths: Sequence[Path]) -> list[Code]:
        """Keep the files' codes: all of them, or none if one is refused."""
        from mentalbm.code_files import read_code  # the readers load late

        if len(paths) > MAX_DRAWN:
            raise InputError(f"These are {len(paths)} codes, and {MAX_DRAWN} can race at once.")
        read, refusals = [], []
        for path in paths:
            try:
                read.append(read_code(path))
            except InputError as error:
                refusals.append(str(error))
        if refusals:
            raise InputError("\n".join(refusals + ["No code was imported."] * (len(paths) > 1)))
        fresh = [code for code in dict.fromkeys(read) if code not in self.own]
        self._check_room(len(fresh))
        self._state.undoable("import of codes")
        kept = [code for code in self.own if code in read]
        for code in fresh:
            kept.append(self._placed(self._free_name(code.name), code.matrix))
            self.own += (kept[-1],)
        self._editing = kept[0].name if len(kept) == 1 else ""
        self._publish()
        return kept

    def export_sheet(self, path: Path) -> None:
        from mentalbm.code_files import write_code

        write_code(path, self._edited())
        self._state.tell(f"Saved {path}")

    def restore(self, codes: Sequence[Code]) -> None:
        """Once every part is restored, the caller announces "codes" or "settings"."""
        old = self.editing
        self.own = tuple(codes)
        same = [code.name for code in self.own if old and code.place == old.place]
        self._editing = next(iter(same), "")  # by its place, which outlasts an undone renaming
        self._chosen = ""
        self._list()

    def _named(self, name: str) -> Code | None:
        return next((code for code in self.own if code.name.casefold() == name.casefold()), None)

    def _edited(self) -> Code:
        if self.editing is None:
            raise InputError("No code is open. Choose “Your own” on the Numbers page.")
        return self.editing

    def _matrix_of(self, source: str | Code | None) -> Array:
        if isinstance(source, str):
            every = CODES | {code.name: code for code in self.own}
            source = every[known("code", source, every)]
        return source.patterns(NUMBERS) if source else _BLANK

    def _free_name(self, wanted: str) -> str:
        numbered = (f"{wanted[: LONGEST_NAME - 2].strip()} {n}" for n in count(2))
        return next(name for name in chain([check_name(wanted)], numbered) if not self._named(name))

    def _check_room(self, more: int) -> None:
        if len(self.own) + more > MAX_DRAWN:
            raise InputError(
                f"There is room for {MAX_DRAWN} codes of your own, and you have {len(self.own)}. "
                f"Remove {len(self.own) + more - MAX_DRAWN} on the Numbers page first."
            )

    def _placed(self, name: str, matrix: ArrayLike) -> Code:
        """With the first colour and marker that are free."""
        self._check_room(1)
        place = min(set(range(MAX_DRAWN)) - {code.place for code in self.own})
        return drawn_code(name, matrix, place)

    def _put(self, new: Code, action: str) -> None:
        old = self._edited()
        self._state.undoable(action)
        self.own = tuple(new if code is old else code for code in self.own)
        self._editing = new.name
        self._publish()

    def _list(self) -> None:
        state = self._state
        state.drawn_names = {code.name for code in self.own}
        state.codes = CODES | {
            code.name: code for code in self.own if not self.why_untrainable(code)
        }

    def _publish(self, edited: bool = True) -> None:
        """The editor's code becomes the chosen one whenever it can be trained."""
        state = self._state
        self._list()
        choices = (self._editing, state.code, *CODES)
        self._chosen = next(name for name in choices if name in state.codes)
        state.choose_code(self._chosen)
        state.codes_changed.emit()
        self.changed.emit()
        if edited:
            state.edited.emit()

    def _follow(self, topic: str) -> None:
        state = self._state
        restored = topic in ("settings", "codes") and not self._chosen
        if restored or (topic == "settings" and self.own):
            self._publish(edited=False)
        if topic == "code" and self._chosen not in ("", state.code):  # chosen elsewhere
            self._chosen = state.code
            if self._editing:
                self._editing = state.code if state.code in state.drawn_names else ""
