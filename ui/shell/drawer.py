"""The settings: six sliders for a lecture, and the rest from the settings' own declarations."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import MAX_SEED, SETTINGS, Setting

from ..widgets.controls import (
    Button,
    Choice,
    NumberBox,
    StopSlider,
    keeping_room,
    label,
    named,
    setting_control,
)
from ..widgets.layouts import hbox, holding, scrolling, vbox
from ..workspace.state import LIVE_PRESETS, State


class SliderRange(NamedTuple):
    title: str
    meaning: str  # with the field's term, which the chips and figures use
    stops: tuple[float, ...]  # other values can be typed


# fmt: off
SCALES = {
    "threshold": SliderRange(
        "How soon it answers", "A higher threshold answers sooner.",
        (0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1)),
    "start_activity": SliderRange(
        "Starting activity", "Where the answer's units start: 0 is off, 1 on.",
        tuple(tenths / 10 for tenths in range(11))),
    "input_noise": SliderRange(
        "Noise", "Blur in the numbers asked, so every try differs.",
        (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)),
    "max_epochs": SliderRange(
        "Rounds of practice", "The longest reading of the table (epochs).",
        (10, 20, 50, 100, 200, 300, 400, 600, 1000, 1500, 3000)),
    "hidden_units": SliderRange(
        "Hidden units", "They link the question to the answer.",
        (0, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128)),
    "tie_weight": SliderRange(
        "Practice of ties", "How many times as often it meets 7 + 7.",
        (0.25, 0.5, 1, 1.5, 2, 3, 5, 10)),
}
# fmt: on
_STAGES = {"recall": "Answering: acts at once", "training": "Learning: needs a new training"}
_GROUPS = {"Recall": "Answering", "Facts": "What it practises", "Learning": "How it learns"}
_GROUPS |= {"Network": "How it is built"}


class SettingRow(QWidget):
    def __init__(self, setting: Setting, state: State) -> None:
        super().__init__()
        self._name, self._state, scale = setting.name, state, SCALES.get(setting.name)
        tip = f"{setting.help} ({setting.name}: {setting.allowed})"
        unit = "" if setting.unit in setting.label else f" ({setting.unit})"
        title = scale.title if scale else setting.label + unit.replace("epochs", "rounds")
        caption = named(label(title, wrap=True), title, tip)
        self.control = setting_control(setting, title, self._change, tip)
        self.reset = Button(f"Reset {setting.label}", self._reset, "corner", "restart", "", True)
        layout = vbox(hbox((caption, 1), keeping_room(self.reset), self.control, gap=3), gap=0)
        if scale:
            self.slider = StopSlider(title, scale.stops, self._change, tip)
            layout.addWidget(self.slider)
            layout.addWidget(label(scale.meaning, "small", wrap=True))
        self.setLayout(layout)

    def _change(self, value: object) -> None:
        self._state.change_settings({self._name: value})

    def _reset(self) -> None:
        self.setFocus()  # the button goes, and Tab should lead on from here
        self._state.reset_setting(self._name)

    def display(self, value: Any, changed: bool) -> None:
        self.control.display(value)
        if self._name in SCALES:
            self.slider.display_nearest(value)
        self.reset.setVisible(changed)


class Drawer(QWidget):
    def __init__(self, state: State, close: Callable[[], object]) -> None:
        super().__init__()
        self._state = state
        titles = {name: PRESETS[name].title for name in LIVE_PRESETS}
        self.preset = Choice("Preset", state.choose_preset, titles)
        self.preset.fit_characters(12)
        self._about = label(role="small", wrap=True)
        hint = f"Multiplication needs a tutor, or “{titles['supervised']}”."
        self._hint = label(hint, "error", wrap=True)
        self.reset = Button("Reset all", self._reset_all, "quiet")
        self.rows = {name: SettingRow(setting, state) for name, setting in SETTINGS.items()}
        sliders: list[QWidget] = []
        for stage, title in _STAGES.items():
            sliders.append(label(title, "section", wrap=True))
            sliders += [self.rows[name] for name in SCALES if SETTINGS[name].stage == stage]
        self._more = Button("Advanced", self._switch_advanced, "quiet", "forward")
        self.advanced = self._advanced_rows()
        self.advanced.hide()
        closer = Button("Close the settings", close, "quiet", "close", icon_only=True)
        top = hbox(label("Settings", "heading"), None, self.reset, closer, gap=2)
        column = vbox(self._about, *sliders, hbox(self._more, None), self.advanced, None, gap=5)
        self._area = scrolling(column, "Settings")
        self.setLayout(vbox(top, self.preset, self._hint, (self._area, 1), margin=10, gap=4))
        state.choices_changed.connect(self._refresh)
        self._refresh()

    def _advanced_rows(self) -> QWidget:
        tip = "The same number gives the same random first weights. A change restarts the network."
        self.seed = NumberBox("Seed", 0, MAX_SEED, self._state.set_seed, tip)
        self.seed.refused.connect(self._state.show_error)
        layout = vbox(hbox((label("Which network (seed)", wrap=True), 1), self.seed), gap=4)
        for group, title in _GROUPS.items():
            layout.addWidget(label(title, "section", wrap=True))
            for name, row in self.rows.items():
                if SETTINGS[name].group == group and name not in SCALES:
                    layout.addWidget(row)
        return holding(layout)

    def _switch_advanced(self) -> None:
        opening = self.advanced.isHidden()
        self.advanced.setVisible(opening)
        self._more.present("Advanced", "down" if opening else "forward")
        if opening:  # later, when the rows have their room
            bar = self._area.verticalScrollBar()
            QTimer.singleShot(0, self, lambda: bar.setValue(self._more.y()))

    def _reset_all(self) -> None:
        self.setFocus()
        self._state.reset_settings()

    def first_control(self) -> QWidget:
        return self.rows[next(iter(SCALES))].slider

    def _refresh(self) -> None:
        settings = self._state.settings
        changes = settings.changes()
        self.preset.display(settings.preset)
        named(self.preset, "Preset", f"A whole set of values (--preset {settings.preset})")
        self._about.setText(settings.origin.about)
        self.reset.setEnabled(bool(changes))
        taught = settings.rule == "supervised" or settings.longest_tutoring
        self._hint.setVisible(settings.operation != "addition" and not taught)
        self.seed.display(self._state.seed)
        for name, row in self.rows.items():
            row.display(getattr(settings, name), name in changes)
