"""The codes that the user has drawn, slid or imported, and the one that is on show."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, Code, get_code
from mentalbm.model.drawn import LONGEST_NAME, MAX_DRAWN, NUMBERS, drawn_code, run_of_units

from .state import Part, State
from .work import OpenWork, why_untrainable

_SLIDERS_NAME = "Slider code"


def _width_of(code: Code) -> int | None:
    """If its units that are on make a `run_of_units`, and are equally bright."""
    patterns = code.patterns(NUMBERS)
    width = int(np.count_nonzero(patterns[-1]))
    is_run = width and np.array_equal(patterns, patterns.max() * run_of_units(width))
    return width if is_run else None


def _new_code(wanted: str, matrix: ArrayLike, others: Sequence[Code]) -> Code:
    """With the first name, and the first place (colour and marker), that the others leave free."""
    if len(others) == MAX_DRAWN:
        raise InputError(f"There is room for {MAX_DRAWN} codes of your own. Remove some first.")
    taken = {code.name.casefold() for code in others}
    numbered = (f"{wanted[: LONGEST_NAME - 2].strip()} {number}" for number in count(2))
    name = next(name for name in chain([wanted], numbered) if name.casefold() not in taken)
    return drawn_code(name, matrix, min(set(range(MAX_DRAWN)) - {code.place for code in others}))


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

    def why_untrainable(self, code: Code) -> str:
        """Why a drawn code cannot be trained now; empty if it can."""
        return why_untrainable(code, self._state.settings.operation)

    def ready(self, code: Code | None = None) -> Code:
        """The drawn code, by default the one on show; or a refusal if it cannot be trained."""
        if cause := self.why_untrainable(code or self.shown):
            raise InputError(cause)
        return code or self.shown

    def choose(self, name: str) -> None:
        """A built-in code, or a drawn one, be it unfinished."""
        self._place = next((code.place for code in self.own if code.name == name), None)
        if not self.editing or name in self._state.codes:
            self._state.choose_code(name)
        self.changed.emit()

    def open_editor(self) -> None:
        """On the chosen drawn code, or else the latest, or else a blank one."""
        if not self.own:
            self.add()
        elif not self.shown.matrix:
            self.choose(self.own[-1].name)

    def close_editor(self) -> None:
        self._place = None
        self.changed.emit()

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
        return _new_code(_SLIDERS_NAME, matrix, self.own)

    def _slide_to(self, code: Code) -> None:
        if code.matrix:
            self._slid = self.ready(code)
            self._put(code, "sliding")
        else:
            self.choose(code.name)

    def add(self, source: str | Code | None = None, name: str = "") -> None:
        """Open a new code in the editor: blank, or a copy of this one."""
        matrix = get_code(source).patterns(NUMBERS) if source else np.zeros((NUMBERS, NUMBERS))
        self._put(_new_code(name or "My code", matrix, self.own), "new code")

    def add_all(self, codes: Sequence[Code]) -> list[Code]:
        """Returns them as they are kept. One that is there already is not kept twice."""
        own, kept = list(self.own), []
        for code in dict.fromkeys(codes):
            if code not in own:
                own.append(_new_code(code.name, code.matrix, own))
            kept.append(own[own.index(code)] if code in own else own[-1])
        self._keep(own, "import of codes", kept[0] if len(kept) == 1 else None)
        return kept

    def try_out(self, code: Code) -> None:
        """Choose somebody else's code. It replaces the last such one, unless that was changed."""
        if code.matrix:
            others = [own for own in self.own if own != self._tried_out]
            self._tried_out = _new_code(code.name, code.matrix, others)
            self._keep([*others, self._tried_out], "opening of a code", self._tried_out)
        else:
            self.choose(code.name)

    def protect(self, copy_name: str) -> None:
        """From now on, painting over a present code paints on a copy, which gets this name.

        An empty name ends that.
        """
        self._copy_name = copy_name
        self._protected = {code for code in self.own if copy_name not in ("", code.name)}

    def set_matrix(self, matrix: ArrayLike, action: str = "painting") -> None:
        """A built-in code, the slider's or a protected one stays, and a copy is painted."""
        old = self.shown
        if np.array_equal(np.asarray(matrix, np.float32), self.matrix):
            return
        if old in self._protected or not old.matrix or self.is_sliders(old):
            self._put(_new_code(self._copy_name or "My code", matrix, self.own), "new code")
            if old in self._protected:
                self._state.tell(f"“{old.name}” stays as it was. This is “{self.shown.name}”.")
        else:
            self._put(drawn_code(old.name, matrix, old.place), action)

    def add_unit(self, at: int | None = None) -> None:
        matrix = self.matrix
        self.set_matrix(np.insert(matrix, matrix.shape[1] if at is None else at, 0, 1), "new unit")

    def remove_unit(self, at: int = -1) -> None:
        self.set_matrix(np.delete(self.matrix, at, axis=1), "removal of a unit")

    def mirror(self) -> None:
        """1 and 18 swap their patterns, 2 and 17 swap theirs, and so on."""
        self.set_matrix(self.matrix[::-1], "mirroring")

    def shuffle(self, what: str) -> None:
        axis = ("numbers", "units").index(what)
        self.set_matrix(self.random.permutation(self.matrix, axis), "shuffling")

    def rename(self, name: str) -> None:
        old = self.shown
        new = drawn_code(name, old.matrix, old.place)
        if any(code.name.casefold() == new.name.casefold() for code in self.own if code != old):
            raise InputError(f"There is already a code called “{new.name}”.")
        self._put(new, "renaming")

    def remove(self) -> None:
        self._keep([code for code in self.own if code != self.shown], "removal of the code", None)

    def export_sheet(self, path: Path) -> None:
        from mentalbm.code_files import write_code  # the readers load late

        write_code(path, self.shown)
        self._state.tell(f"Saved {path}")

    def _put(self, new: Code, action: str) -> None:
        """Over the code that has its place, or else after the others."""
        by_place = {code.place: code for code in (*self.own, new)}
        self._keep(list(by_place.values()), action, new)

    def _keep(self, own: Sequence[Code], action: str, edited: Code | None) -> None:
        self._place = edited.place if edited else None
        work = replace(self._state.work, drawn=tuple(own))
        if edited and edited.name in work.codes:
            work = replace(work, code=edited.name)
        with self._state.undoable(action):
            self._state.adopt(work)
        self.changed.emit()

    def _follow_work(self, before: OpenWork) -> None:
        """The editor's code is the chosen one whenever it can be trained."""
        work = self._state.work
        if (work.drawn, work.settings) != (before.drawn, before.settings):
            self.choose(self.shown.name)
        elif work.code != before.code:  # chosen elsewhere
            self.choose(work.code)
