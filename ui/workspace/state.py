"""Holds the open work and the choices that every page shares, and signals each change."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Signal

from mentalbm.errors import unknown_name
from mentalbm.model.codes import Code
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import Settings, check_seed, resolve, whole_number

from ..commands import COMMANDS
from ..figures.numbers import LARGEST_NUMBER
from ..style.appearance import Appearance
from .computation import Computation
from .undo import Undo
from .work import OpenWork
from .worker import Worker

PAGES = {
    "explore": "Explore",
    "train": "Train",
    "settle": "Settle",
    "compare": "Compare",
    "people": "People",
    "lab": "Lab",
    "help": "Help",
}
FIRST_PAGE = "explore"
# Presets of other model families run only as studies.
LIVE_PRESETS = tuple(name for name, preset in PRESETS.items() if not preset.dual_code)
# These fields of the work say where the user is looking. Changing them makes no unsaved work.
_NO_EDIT = {"code", "seed", "ghosts", "study", "left_out", "networks", "people", "test_form"}


def known(kind: str, name: str, names: Collection[str]) -> str:
    """The name, or a refusal that lists the names there are."""
    if name not in names:
        raise unknown_name(kind, name, names)
    return name


class State(QObject):
    page_changed = Signal()
    work_changed = Signal(object)  # with the work as it was. The parts hear it before the pages:
    code_changed = Signal()  # another one is chosen
    choices_changed = Signal()  # that, a drawn code, a setting, the seed or the number on show
    lesson_changed = Signal()  # another step is on show, or none
    notebook_changed = Signal()  # an answer, a try at a challenge, or the student's name
    opening = Signal()  # other work is about to take the place of all that is there
    edited = Signal()  # something that belongs in a saved file is different
    noticed = Signal(str, str)  # a message for the user, and its kind: "info" or "problem"

    def __init__(self, appearance: Appearance, parent: QObject) -> None:
        super().__init__(parent)
        self.appearance = appearance
        self.worker = Worker(parent)
        COMMANDS.refused.connect(self.show_error)
        self.page = FIRST_PAGE
        self.number = 7
        self.work = OpenWork(resolve())
        self.undo = Undo(lambda: self.work, self.adopt)

    @property
    def settings(self) -> Settings:
        return self.work.settings

    @property
    def code(self) -> str:
        return self.work.code

    @property
    def seed(self) -> int:
        return self.work.seed

    @property
    def codes(self) -> Mapping[str, Code]:
        """Those that can be trained now."""
        return self.work.codes

    @property
    def drawn_names(self) -> set[str]:
        """Also of the drawn codes that cannot."""
        return {code.name for code in self.work.drawn}

    def put(self, **fields: Any) -> None:
        """Change these fields of the work."""
        self.adopt(replace(self.work, **fields))

    def adopt(self, work: OpenWork, edit: bool = True) -> None:
        """The one place where the work changes."""
        before, self.work = self.work, work.consistent()
        changed = {name for name, old in vars(before).items() if old != getattr(self.work, name)}
        if changed:
            self.work_changed.emit(before)
        if "code" in changed:
            self.code_changed.emit()
        if changed & {"code", "drawn", "settings", "seed"}:
            self.choices_changed.emit()
        if edit and changed - _NO_EDIT:
            self.edited.emit()

    def undoable(self, action: str) -> AbstractContextManager[None]:
        """For a block that discards work. The menu will say "Undo" and these words."""
        return self.undo.step(action)

    def tell(self, message: str) -> None:
        self.noticed.emit(message, "info")

    def show_error(self, message: str) -> None:
        self.noticed.emit(message, "problem")

    def show_page(self, page: str) -> None:
        self.page = known("page", page, PAGES)
        self.page_changed.emit()

    def step_page(self, by: int) -> None:
        names = list(PAGES)
        self.show_page(names[min(max(names.index(self.page) + by, 0), len(names) - 1)])

    def show_number(self, number: object) -> None:
        self.number = whole_number("The number", number, 1, LARGEST_NUMBER)
        self.choices_changed.emit()

    def choose_code(self, code: str) -> None:
        self.put(code=known("code", code, self.codes))

    def step_code(self, by: int) -> None:
        codes = list(self.codes)
        self.choose_code(codes[(codes.index(self.code) + by) % len(codes)])

    def set_seed(self, seed: object) -> None:
        """Start the present code's network again from this seed."""
        if (checked := check_seed(seed)) != self.seed:
            with self.undoable("new seed"):
                self.adopt(replace(self.work.without_network(self.code), seed=checked))
            self.edited.emit()

    def new_seed(self) -> None:
        self.set_seed(self.seed + 1)

    def choose_preset(self, preset: str) -> None:
        """The preset's own values throughout; the table to be learnt stays."""
        known("preset", preset, LIVE_PRESETS)
        self._set_settings(resolve(preset, {"operation": self.settings.operation}))

    def change_settings(self, changes: Mapping[str, object]) -> None:
        self._set_settings(self.settings.updated(changes))

    def reset_setting(self, name: str) -> None:
        self.change_settings({name: resolve(self.settings.preset).values()[name]})

    def reset_settings(self) -> None:
        self._set_settings(resolve(self.settings.preset))

    def _set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            with self.undoable("change of settings"):
                self.adopt(self.work.with_settings(settings))


class Part(QObject):
    """One part of the workspace, such as training. Whoever shows it follows `changed`."""

    changed = Signal()
    shows: ClassVar[tuple[str, ...]] = ()  # fields of the work; a change of one is its change too

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state, self._worker = state, state.worker
        state.work_changed.connect(self._follow_work)

    def _new_result(self) -> Computation[Any]:
        """A result of this part's, whose changes are the part's too."""
        computation = Computation[Any](self._worker)
        computation.changed.connect(self.changed)
        return computation

    def _follow_work(self, before: OpenWork) -> None:
        """Catch up with the work, whether this part, another, Undo or a file has changed it."""
        if any(getattr(before, name) != getattr(self._state.work, name) for name in self.shows):
            self.changed.emit()
