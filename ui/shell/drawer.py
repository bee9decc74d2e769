"""The settings drawer. Its rows come from the settings' own declarations."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from mentalbm.errors import InputError
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import SETTINGS, Setting, show

from ..style.stylesheet import set_role
from ..widgets.controls import Button, Choice, Field, check_box, label, named, western_digits
from ..widgets.layouts import Part, hbox, scrolling, vbox
from ..workspace.state import LIVE_PRESETS, State

# Recall comes first: it acts at once, so it is what a class plays with most.
_GROUPS = {
    "Recall": "The same weights are measured again at once.",
    "Learning": "This and all below need a new training.",
    "Network": "",
    "Facts": "",
}
_ABOUT = {
    "connected": "Every unit is linked to every other. A tutor steps in where reading fails.",
    "standard": "No links within a number or among hidden units, and no tutor.",
    "noisy": "Fewer links, and hidden units that fire at random while it learns.",
    "supervised": "A control: the network is corrected on each answer from the start.",
}


class SettingRow(QWidget):
    def __init__(self, setting: Setting, state: State) -> None:
        super().__init__()
        self._setting, self._state = setting, state
        tip = f"{setting.help} ({setting.name}: {setting.allowed})"
        title = (
            setting.label if setting.unit in setting.label else f"{setting.label} ({setting.unit})"
        )
        self.title = named(label(title, wrap=True), title, tip)
        self.control: QCheckBox | Choice | Field
        if isinstance(setting.default, bool):
            self.control = named(check_box("", self.change), title, tip)
        elif setting.choices:
            self.control = Choice(
                title, self.change, {c: setting.say(c) for c in setting.choices}, tip
            )
        else:
            self.control = field = Field(title, 7, tip)
            field.editingFinished.connect(lambda: self._enter(field))
        self.reset = Button(
            f"Reset {setting.label}", self._reset, "corner", "restart", icon_only=True
        )
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.problem = label(role="error", wrap=True)
        self.setLayout(
            vbox(hbox((self.title, 1), self.control, self.reset, gap=3), self.problem, gap=2)
        )

    def _enter(self, field: Field) -> None:
        self.change(western_digits(field.text()).replace(",", "."))

    def _reset(self) -> None:
        self.setFocus()
        self._state.reset_setting(self._setting.name)

    def change(self, value: object) -> None:
        if isinstance(self.control, Field):
            self.control.setModified(False)
        name, problem = self._setting.name, ""
        try:
            self._state.change_settings({name: value})
        except InputError as error:
            problem = str(error).replace(name, self._setting.label, 1)
        self.refresh(name in self._state.settings.changes(), problem)

    def refresh(self, changed: bool, problem: str = "") -> None:
        value = getattr(self._state.settings, self._setting.name)
        if isinstance(self.control, QCheckBox):
            self.control.setChecked(value)
        else:
            self.control.display(show(value))
        self.reset.setVisible(changed)
        set_role(self.title, "strong" if changed else "")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


class Drawer(QWidget):
    def __init__(self, state: State, close: Callable[[], object]) -> None:
        super().__init__()
        self._state = state
        titles = {name: PRESETS[name].title for name in LIVE_PRESETS}
        self.preset = Choice("Preset", state.choose_preset, titles)
        self.preset.fit_characters(12)
        self._about = label(role="small", wrap=True)
        self.reset = Button("Reset all", self._reset_all, "quiet")
        self.rows = {name: SettingRow(setting, state) for name, setting in SETTINGS.items()}
        self._hint = label(
            f"Multiplication needs a tutor, or “{PRESETS['supervised'].title}”.", "error", True
        )
        parts: list[Part] = []
        ordered = sorted(SETTINGS.values(), key=lambda each: list(_GROUPS).index(each.group))
        for group, settings in groupby(ordered, key=lambda each: each.group):
            heading = label(group, "heading")
            heading.setContentsMargins(0, 8, 0, 0)
            parts.append(heading)
            parts += [label(_GROUPS[group], "small", wrap=True)] if _GROUPS[group] else []
            parts += [self.rows[setting.name] for setting in settings]
        closer = Button("Close the settings", close, "quiet", "close", icon_only=True)
        top = hbox(label("Settings", "heading"), None, self.reset, closer, gap=2)
        rows = scrolling(vbox(self._about, *parts, None, gap=4), "Settings")
        rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setLayout(vbox(top, self.preset, self._hint, (rows, 1), margin=10, gap=4))
        state.settings_changed.connect(self._refresh)
        self._refresh()

    def _reset_all(self) -> None:
        self.preset.setFocus()  # or the focus would fall into a field, and keys would be typed
        self._state.reset_settings()

    def first_control(self) -> QWidget:
        return self.preset

    def _refresh(self) -> None:
        settings = self._state.settings
        self.preset.display(settings.preset)
        named(self.preset, "Preset", f"A whole set of values (--preset {settings.preset})")
        self._about.setText(_ABOUT.get(settings.preset, ""))
        self.reset.setEnabled(bool(settings.changes()))
        taught = settings.rule == "supervised" or settings.longest_tutoring
        self._hint.setVisible(settings.operation != "addition" and not taught)
        changes = settings.changes()
        for name, row in self.rows.items():
            row.refresh(name in changes)
