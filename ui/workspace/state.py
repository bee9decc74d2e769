"""The choices that every page shares, and the signals through which all changes are announced."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QObject, Signal

from mentalbm.errors import InputError, unknown_name
from mentalbm.model.codes import CODES
from mentalbm.model.presets import DEFAULT_PRESET, PRESETS
from mentalbm.model.settings import Settings, check_seed, resolve, whole_number

from ..figures.numbers import LARGEST_NUMBER
from .extras import Extras

PAGES = {
    "numbers": "Numbers",
    "train": "Train",
    "settle": "Settle",
    "compare": "Compare",
    "people": "People",
    "lab": "Lab",
    "help": "Help",
}
# Presets of other model families run only as studies.
LIVE_PRESETS = tuple(name for name, preset in PRESETS.items() if not preset.dual_code)


def known(kind: str, name: str, names: Collection[str]) -> str:
    """The name, or a refusal that lists the names there are."""
    if name not in names:
        raise unknown_name(kind, name, names)
    return name


class State(QObject):
    page_changed = Signal()
    number_changed = Signal()
    code_changed = Signal()  # another one is chosen
    codes_changed = Signal()  # one was drawn, edited or removed
    settings_changed = Signal()
    seed_changed = Signal()
    lesson_changed = Signal()  # another step is on show, or none
    notebook_changed = Signal()  # an answer, a try at a challenge, or the student's name
    opened = Signal()  # other work has taken the place of all that was there
    # Something that belongs in a saved file is different.
    edited = Signal()
    # A message for the user, and its kind: "info" or "problem".
    noticed = Signal(str, str)
    # The user has given a new command, so a message about the last one has had its time.
    acting = Signal()
    # Work is about to be discarded, by the action so named.
    discarding = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.page = "numbers"
        self.codes = dict(CODES)  # those that can be trained now; see codes.py
        self.drawn_names: set[str] = set()  # also of the drawn codes that cannot
        self.code = next(iter(CODES))
        self.seed = 0
        self.number = 7
        self.settings = resolve(DEFAULT_PRESET)
        self.extras = Extras(self.show_error)

    def undoable(self, action: str) -> None:
        """Call it just before discarding work. The menu will say "Undo" and these words."""
        self.discarding.emit(action)

    def tell(self, message: str) -> None:
        self.noticed.emit(message, "info")

    def show_error(self, message: str) -> None:
        self.noticed.emit(message, "problem")

    def attempt(self, command: Callable[..., object], *arguments: object) -> bool:
        """Run a command; if it refuses, tell the user why."""
        self.acting.emit()
        try:
            command(*arguments)
        except InputError as error:
            self.show_error(str(error))
            return False
        return True

    def show_page(self, page: str) -> None:
        self.page = known("page", page, PAGES)
        self.page_changed.emit()

    def step_page(self, by: int) -> None:
        names = list(PAGES)
        self.show_page(names[min(max(names.index(self.page) + by, 0), len(names) - 1)])

    def show_number(self, number: object) -> None:
        self.number = whole_number("The number", number, 1, LARGEST_NUMBER)
        self.number_changed.emit()

    def choose_code(self, code: str) -> None:
        known("code", code, self.codes)
        if code != self.code:
            self.code = code
            self.code_changed.emit()

    def step_code(self, by: int) -> None:
        codes = list(self.codes)
        self.choose_code(codes[(codes.index(self.code) + by) % len(codes)])

    def set_seed(self, seed: object) -> None:
        """Start the present code's network again from this seed."""
        if (checked := check_seed(seed)) != self.seed:
            self.undoable("new seed")
            self.seed = checked
            self.seed_changed.emit()

    def new_seed(self) -> None:
        self.set_seed(self.seed + 1)

    def choose_preset(self, preset: str) -> None:
        """The preset's own values throughout; the table to be learnt stays."""
        known("preset", preset, LIVE_PRESETS)
        self._adopt(resolve(preset, {"operation": self.settings.operation}))

    def change_settings(self, changes: Mapping[str, object]) -> None:
        self._adopt(self.settings.updated(changes))

    def reset_setting(self, name: str) -> None:
        self.change_settings({name: resolve(self.settings.preset).values()[name]})

    def reset_settings(self) -> None:
        self._adopt(resolve(self.settings.preset))

    def _adopt(self, settings: Settings) -> None:
        if settings != self.settings:
            self.undoable("change of settings")
            self.settings = settings
            self.settings_changed.emit()
            self.edited.emit()


class Part(QObject):
    """One part of the workspace, such as training. Whoever shows it follows `changed`."""

    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
