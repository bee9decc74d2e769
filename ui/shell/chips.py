"""Small removable marks of every setting that is not as a fresh window has it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mentalbm.model.presets import DEFAULT_PRESET, PRESETS
from mentalbm.model.settings import SETTINGS

from ..widgets.controls import Button, named
from ..widgets.layouts import flowing, vbox
from ..workspace.state import State

_MOST = 4  # beyond that, the last chip counts the rest


class Chips(QWidget):
    """It takes no room while there are none."""

    def __init__(self, state: State, open_settings: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._open_settings = state, open_settings
        self.buttons = [Button("Changed setting", None, "chip") for _ in range(_MOST)]
        for chip in self.buttons:
            chip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the cross follows the text
            chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(vbox(flowing(*self.buttons)))
        self.hide()
        state.choices_changed.connect(self._refresh)

    def _refresh(self) -> None:
        state, settings = self._state, self._state.settings
        marks: list[tuple[str, str, str, Callable[[], object]]] = []
        if settings.preset != DEFAULT_PRESET:
            tip = f"The preset {settings.preset}. Click for “{PRESETS[DEFAULT_PRESET].title}”."
            back = partial(state.choose_preset, DEFAULT_PRESET)
            marks.append((PRESETS[settings.preset].title, tip, "close", back))
        for name, value in settings.changes().items():
            text = f"{SETTINGS[name].label}: {SETTINGS[name].say(value)}"
            tip = f"A changed setting ({name}). Click to put it back."
            marks.append((text, tip, "close", partial(state.reset_setting, name)))
        if len(marks) > _MOST:
            rest = [text for text, *_ in marks[_MOST - 1 :]]
            more = (f"{len(rest)} more", "; ".join(rest), "forward", self._open_settings)
            marks[_MOST - 1 :] = [more]
        for chip, (text, tip, icon, command) in zip(self.buttons, marks, strict=False):
            chip.present(f"\u202a{text}\u202c", icon)  # the text itself still runs left to right
            named(chip, text, tip).command = command
        for place, chip in enumerate(self.buttons):
            chip.setVisible(place < len(marks))
        self.setHidden(not marks)
