"""The settings drawer. Its rows come from the settings' own declarations."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from mentalbm.errors import InputError
from mentalbm.model.settings import SETTINGS, Setting, Value, resolve, show

from ..style.stylesheet import set_role
from ..widgets.controls import Button, Choice, Field, check_box, label, named
from ..widgets.layouts import Part, across, down, flowing, scrolling, together
from ..workspace.state import LIVE_PRESETS, State

# Recall comes first: it acts at once, so it is what a class plays with most.
_GROUPS = {
    "Recall": "The same weights are measured again at once.",
    "Learning": "This and all below need a new training.",
    "Network": "",
    "Facts": "",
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
            self.control = Choice(title, self.change, setting.choices, tip)
        else:
            self.control = field = Field(title, 7, tip)
            field.editingFinished.connect(lambda: self.change(field.text().replace(",", ".")))
        self.reset = Button(
            f"Reset {setting.label}", self._reset, "corner", "restart", icon_only=True
        )
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.problem = label(role="error", wrap=True)
        self.setLayout(
            down(across((self.title, 1), self.control, self.reset, gap=3), self.problem, gap=2)
        )

    def _preset_value(self) -> Value:
        return resolve(self._state.settings.preset).values()[self._setting.name]

    def _reset(self) -> None:
        self.setFocus()
        self.change(self._preset_value())

    def change(self, value: object) -> None:
        if isinstance(self.control, Field):
            self.control.setModified(False)
        try:
            self._state.change_settings({self._setting.name: value})
        except InputError as error:
            self.refresh(str(error).replace(self._setting.name, self._setting.label, 1))
        else:
            self.refresh()

    def refresh(self, problem: str = "") -> None:
        value = getattr(self._state.settings, self._setting.name)
        if isinstance(self.control, QCheckBox):
            self.control.setChecked(value)
        else:
            self.control.display(show(value))
        changed = value != self._preset_value()
        self.reset.setVisible(changed)
        set_role(self.title, "strong" if changed else "")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


class Drawer(QWidget):
    def __init__(self, state: State, close: Callable[[], object]) -> None:
        super().__init__()
        self._state = state
        tip = (
            "standard: the paper's rule with our settings. noisy: hidden units are sampled. "
            "supervised: the control in which every code learns."
        )
        self.preset = Choice("Preset", state.choose_preset, LIVE_PRESETS, tip)
        self.reset = Button("Reset all", self._reset_all)
        self.rows = {name: SettingRow(setting, state) for name, setting in SETTINGS.items()}
        self._hint = label(
            "Multiplication is learnt fully only under the supervised preset.", "error", True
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
        top = across(label("Settings", "heading"), None, closer)
        preset = flowing(together(label("Preset"), self.preset), None, self.reset)
        rows = scrolling(down(*parts, None, gap=4), "Settings")
        rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setLayout(down(top, preset, self._hint, (rows, 1), margin=10, gap=4))
        state.changed.connect(self._observe)
        self._observe("settings")

    def _reset_all(self) -> None:
        self.preset.setFocus()  # or the focus would fall into a field, and keys would be typed
        self._state.reset_settings()

    def first_control(self) -> QWidget:
        return self.preset

    def _observe(self, topic: str) -> None:
        if topic == "settings":
            settings = self._state.settings
            self.preset.display(settings.preset)
            self.reset.setEnabled(bool(settings.changes()))
            self._hint.setVisible(
                settings.operation != "addition" and settings.rule != "supervised"
            )
            for row in self.rows.values():
                row.refresh()
