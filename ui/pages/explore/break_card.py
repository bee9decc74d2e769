"""A few sliders with which to break the network while its curve is watched."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QWidget

from ...widgets.controls import Button, StopSlider, label
from ...widgets.layouts import hbox, scrolling, vbox
from ...workspace import Workspace

_ROUNDS = [10, 20, 30, 50, 70, 100, 150, 200, 300, 400, 600, 1000, 2000]
_SHARES = [hundredths / 100 for hundredths in range(101)]
_ROOM_FOR_MEANINGS = 26  # lines of text


class _Knob(QWidget):
    def __init__(
        self, title: str, meaning: str, stops: Sequence[float], change: Callable[[float], object]
    ) -> None:
        super().__init__()
        self.slider, self.value = StopSlider(title, stops, change), label()
        self.meaning = label(meaning, "small", wrap=True)
        heading = hbox(label(title, "strong"), None, self.value)
        self.setLayout(vbox(None, heading, self.meaning, self.slider, None, gap=1))

    def display(self, value: float, form: str = "{:.0%}") -> None:
        self.slider.display_nearest(value)
        self.value.setText(form.format(value))


class BreakCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, codes, settling = workspace, workspace.codes, workspace.settling

        def setter(name: str) -> Callable[[float], None]:
            return lambda value: workspace.state.change_settings({name: value})

        self.knobs = [
            _Knob("Noise", "Blur in the numbers asked", _SHARES[:41], setter("input_noise")),
            _Knob(
                "Damage", "The share of links that is cut", _SHARES[:41], settling.cut_live_links
            ),
            _Knob(
                "Starting activity",
                "Where the answer's units start",
                _SHARES[::5],
                setter("start_activity"),
            ),
            _Knob(
                "How bright the units are",
                "The activity of a unit that is on",
                _SHARES[85:],
                codes.set_brightness,
            ),
            _Knob(
                "Rounds of practice", "How often it reads the table", _ROUNDS, setter("max_epochs")
            ),
        ]
        mend = Button("Mend it", self._mend, tip="Put all five back")
        heading = hbox(label("Try to break it", "title"), None, mend)
        knobs = scrolling(vbox(*self.knobs, gap=0), "Ways to break it")
        self.setLayout(vbox(heading, (knobs, 1), margin=14))

    def _mend(self) -> None:
        state, codes = self._workspace.state, self._workspace.codes
        self._workspace.settling.heal()
        with state.undoable("mending"):
            for name in ("input_noise", "start_activity", "max_epochs"):
                state.reset_setting(name)
            if codes.is_sliders(codes.shown):
                codes.set_brightness(1)

    def refresh(self) -> None:
        workspace, settings = self._workspace, self._workspace.state.settings
        noise, damage, start, brightness, rounds = self.knobs
        noise.display(settings.input_noise)
        damage.display(workspace.settling.live_lesion.cut, "{:.0%} cut")
        start.display(settings.start_activity)
        brightness.display(workspace.codes.brightness)
        rounds.display(settings.max_epochs, "{}")
        roomy = self.height() > _ROOM_FOR_MEANINGS * self.fontMetrics().lineSpacing()
        for knob in self.knobs:
            knob.meaning.setVisible(roomy)
