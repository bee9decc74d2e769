"""The codes that the user has drawn, slid or imported, and the one that is on show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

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
    run_of_units,
)

from .state import Part, State, known
from .work import OpenWork, why_untrainable

_BLANK = np.zeros((NUMBERS, NUMBERS))
_SLIDERS_NAME = "Slider code"


@lru_cache(maxsize=32)
def _width_of(code: Code) -> int | None:
    """If its units that are on make a `run_of_units`, and are equally bright."""
    patterns = code.patterns(NUMBERS)
    width = int(np.count_nonzero(patterns[-1]))
    return (
        width if width and np.array_equal(patterns, patterns.max() * run_of_units(width)) else None
    )


class Codes(Part):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._place: int | None = None  # of the code in the editor; it outlasts a renaming
        self._protected: set[Code] = set()
        self._copy_name = ""
        self._slid: Code | None = None  # what a slider last made
        self._tried_out: Code | None = None
        self.random = np.random.default_rng()

    @property
    def own(self) -> tuple[Code, ...]:
        return self._state.work.drawn

    @property
    def editing(self) -> Code | None:
        return next((code for code in self.own if code.place == self._place), None)

    @property
    def shown(self) -> Code:
        """The chosen code, or an unfinished one that is being painted."""
        return self.editing or self._state.codes[self._state.code]

    @property
    def matrix(self) -> Array:
        """(18, units): a copy of its patterns."""
        return np.array(self.shown.patterns(NUMBERS))

    @property
    def width(self) -> int | None:
        """Its stop on the slider from a place to an amount, if it has one."""
        return _width_of(self.shown)

    @property
    def brightness(self) -> float:
        return round(float(self.matrix.max()), 2)

    def is_sliders(self, code: Code) -> bool:
        """Only such a code is changed by a slider. Once painted on or renamed, it is the user's."""
        return code.name.startswith(_SLIDERS_NAME) and (code == self._slid or bool(_width_of(code)))

    def of_width(self, width: int) -> Code:
        """The code that `set_width` would give."""
        return self._as_sliders(run_of_units(width))

    def set_width(self, width: int) -> None:
        self._slide_to(self.of_width(width))

    def set_brightness(self, level: float) -> None:
        if self.matrix.any():
            self._slide_to(self._as_sliders(level * (self.matrix / self.matrix.max())))

    def _as_sliders(self, matrix: Array) -> Code:
        if np.array_equal(matrix, run_of_units(NUMBERS)):
            return CODES["numerosity"]
        if old := next(filter(self.is_sliders, self.own), None):
            return drawn_code(old.name, matrix, old.place)
        return self._new(_SLIDERS_NAME, matrix, self.own)

    def _slide_to(self, code: Code) -> None:
        if not code.matrix:
            self.choose(code.name)
            return
        if cause := self.why_untrainable(code):
            raise InputError(cause)
        self._slid = code
        others = (own for own in self.own if own.name != code.name)
        self._keep((*others, code), "sliding", code)
        self._choose_edited()

    def choose(self, name: str) -> None:
        """A built-in code, or a drawn one, be it unfinished."""
        if name in self._state.drawn_names:
            self.edit(name)
        else:
            self._place = None
            self._state.choose_code(name)
            self.changed.emit()

    def why_untrainable(self, code: Code) -> str:
        """Why a drawn code cannot be trained now; empty if it can."""
        return why_untrainable(code, self._state.settings.operation)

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
        places = {code.name: code.place for code in self.own}
        self._place = places[known("drawn code", name, places)]
        self._choose_edited()

    def close_editor(self) -> None:
        self._place = None
        self.changed.emit()

    def protect(self, copy_name: str) -> None:
        """From now on, painting over a present code paints on a copy, which gets this name.

        An empty name ends that.
        """
        self._copy_name = copy_name
        self._protected = {code for code in self.own if copy_name not in ("", code.name)}

    def add(self, source: str | Code | None = None, name: str = "") -> None:
        """Open a new code in the editor: blank, or a copy of this one."""
        code = self._new(name or "My code", self._matrix_of(source), self.own)
        self._keep((*self.own, code), "new code", code)

    def try_out(self, code: Code) -> None:
        """Choose somebody else's code. It replaces the last such one, unless that was changed."""
        if not code.matrix:
            self.choose(code.name)
            return
        others = tuple(own for own in self.own if own != self._tried_out)
        self._tried_out = self._new(code.name, code.matrix, others)
        self._keep((*others, self._tried_out), "opening of a code", self._tried_out)
        self._choose_edited()

    def set_matrix(self, matrix: ArrayLike, action: str = "painting") -> None:
        """A built-in code, the slider's or a protected one stays, and a copy is painted."""
        old = self.shown
        if np.array_equal(np.asarray(matrix, np.float32), self.matrix):
            return
        if old in self._protected or not old.matrix or self.is_sliders(old):
            self.add(drawn_code("Copy", matrix), self._copy_name)
            if old in self._protected:
                self._state.tell(f"“{old.name}” stays as it was. This is “{self.shown.name}”.")
        else:
            self._put(drawn_code(old.name, matrix, old.place), action)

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
        self.set_matrix(self.random.permutation(self.matrix, axis), "shuffling")

    def rename(self, name: str) -> None:
        old, name = self._edited(), check_name(name)
        if name == old.name:
            return
        if self._named(name) not in (None, old):
            raise InputError(f"There is already a code called “{name}”.")
        self._put(drawn_code(name, old.matrix, old.place), "renaming")

    def remove(self) -> None:
        old = self._edited()
        self._keep(tuple(code for code in self.own if code is not old), "removal of the code", None)

    def import_sheets(self, paths: Sequence[Path]) -> list[Code]:
        """Keep the files' codes: all of them, or none if one is refused."""
        from mentalbm.code_files import read_code  # the readers load late

        read, refusals = [], []
        for path in paths:
            try:
                read.append(read_code(path))
            except InputError as error:
                refusals.append(str(error))
        if refusals:
            if len(paths) > 1:
                refusals.append("No code was imported.")
            raise InputError("\n".join(refusals))
        fresh = [code for code in dict.fromkeys(read) if code not in self.own]
        self._check_room(len(fresh))
        own = self.own
        for code in fresh:
            own += (self._new(code.name, code.matrix, own),)
        imported = [code for code in own if code in read or code not in self.own]
        self._keep(own, "import of codes", imported[0] if len(imported) == 1 else None)
        return imported

    def export_sheet(self, path: Path) -> None:
        from mentalbm.code_files import write_code

        write_code(path, self._edited())
        self._state.tell(f"Saved {path}")

    def _named(self, name: str) -> Code | None:
        return next((code for code in self.own if code.name.casefold() == name.casefold()), None)

    def _edited(self) -> Code:
        if not self.shown.matrix:
            raise InputError("Choose a code of your own first, on the Explore page.")
        return self.shown

    def _matrix_of(self, source: str | Code | None) -> Array:
        if isinstance(source, str):
            every = CODES | {code.name: code for code in self.own}
            source = every[known("code", source, every)]
        return source.patterns(NUMBERS) if source else _BLANK

    def _check_room(self, more: int) -> None:
        if len(self.own) + more > MAX_DRAWN:
            raise InputError(
                f"There is room for {MAX_DRAWN} codes of your own, and you have {len(self.own)}. "
                f"Remove {len(self.own) + more - MAX_DRAWN} on the Explore page first."
            )

    def _new(self, wanted: str, matrix: ArrayLike, others: Sequence[Code]) -> Code:
        """With the first name, colour and marker that the others leave free."""
        self._check_room(len(others) + 1 - len(self.own))
        taken = {code.name.casefold() for code in others}
        numbered = (f"{wanted[: LONGEST_NAME - 2].strip()} {n}" for n in count(2))
        name = next(n for n in chain([check_name(wanted)], numbered) if n.casefold() not in taken)
        place = min(set(range(MAX_DRAWN)) - {code.place for code in others})
        return drawn_code(name, matrix, place)

    def _put(self, new: Code, action: str) -> None:
        self._keep(
            tuple(new if code.place == new.place else code for code in self.own), action, new
        )

    def _keep(self, own: tuple[Code, ...], action: str, edited: Code | None) -> None:
        self._place = edited.place if edited else None
        work = replace(self._state.work, drawn=own)
        name = edited.name if edited else ""
        with self._state.undoable(action):
            self._state.adopt(replace(work, code=name) if name in work.codes else work)

    def _choose_edited(self) -> None:
        """The editor's code is the chosen one whenever it can be trained."""
        if self.editing and self.editing.name in self._state.codes:
            self._state.choose_code(self.editing.name)
        self.changed.emit()

    def _follow_work(self, before: OpenWork) -> None:
        work = self._state.work
        if (work.drawn, work.settings) != (before.drawn, before.settings):
            self._choose_edited()
        elif work.code != before.code:  # chosen elsewhere
            self._place = next((code.place for code in self.own if code.name == work.code), None)
            self.changed.emit()
