"""A few sliders with which to break the network while its curve is watched."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from ...widgets.controls import Button, StopSlider, label
from ...widgets.layouts import hbox, scrolling, vbox
from ...workspace import Workspace

_ROUNDS: list[float] = [10, 20, 30, 50, 70, 100, 150, 200, 300, 400, 600, 1000, 2000]
_SHARES = [hundredths / 100 for hundredths in range(101)]
_KNOBS = {  # a title, a meaning and the stops. All but "cut" and "brightness" are settings.
    "input_noise": ("Noise", "Blur in the numbers asked", _SHARES[:41]),
    "cut": ("Damage", "The share of links that is cut", _SHARES[:41]),
    "start_activity": ("Starting activity", "Where the answer's units start", _SHARES[::5]),
    "brightness": ("How bright the units are", "The activity of a unit that is on", _SHARES[85:]),
    "max_epochs": ("Rounds of practice", "How often it reads the table", _ROUNDS),
}
_FORMS = {"cut": "{:.0%} cut", "max_epochs": "{}"}  # of the values that are no plain percentage
_TALL = 26  # lines of text, from which the meanings fit too


class BreakCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._state, self._codes = workspace.state, workspace.codes
        self._settling = workspace.settling
        self.sliders, self._values, self._meanings, rows = {}, {}, {}, vbox(gap=0)
        for name, (title, meaning, stops) in _KNOBS.items():
            self.sliders[name] = StopSlider(title, stops, partial(self._change, name))
            self._values[name], self._meanings[name] = label(), label(meaning, "small", wrap=True)
            heading = hbox(label(title, "strong"), None, self._values[name])
            row = vbox(None, heading, self._meanings[name], self.sliders[name], None, gap=1)
            rows.addLayout(row, 1)
        mend = Button("Mend it", self._mend, tip="Put all five back")
        heading = hbox(label("Try to break it", "title"), None, mend)
        self.setLayout(vbox(heading, (scrolling(rows, "Ways to break it"), 1), margin=14))

    def _change(self, name: str, value: float) -> None:
        if name == "cut":
            self._settling.cut_live_links(value)
        elif name == "brightness":
            self._codes.set_brightness(value)
        else:
            self._state.change_settings({name: value})

    def _mend(self) -> None:
        self._settling.heal()
        with self._state.undoable("mending"):
            for name in ("input_noise", "start_activity", "max_epochs"):
                self._state.reset_setting(name)
            if self._codes.is_sliders(self._codes.shown):
                self._codes.set_brightness(1)

    def refresh(self) -> None:
        others = {"cut": self._settling.live_lesion.cut, "brightness": self._codes.brightness}
        values = vars(self._state.settings) | others
        for name, slider in self.sliders.items():
            slider.display_nearest(values[name])
            self._values[name].setText(_FORMS.get(name, "{:.0%}").format(values[name]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for meaning in self._meanings.values():
            meaning.setVisible(self.height() > _TALL * self.fontMetrics().lineSpacing())
