"""A few sliders with which to break the network while its curve is watched."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame

from ...widgets.controls import Button, label, slider
from ...widgets.layouts import hbox, scrolling, vbox
from ...workspace import Workspace


@dataclass(frozen=True)
class _Knob:
    title: str
    meaning: str
    stops: list[float]
    form: str  # how a value is written
    value: Callable[[], float]
    change: Callable[[float], object]


def _knobs(workspace: Workspace) -> list[_Knob]:
    state, settling, codes = workspace.state, workspace.settling, workspace.codes

    def setting(name: str, title: str, meaning: str, stops: list[float], form: str) -> _Knob:
        return _Knob(
            title, meaning, stops, form,
            lambda: getattr(state.settings, name),
            lambda value: state.change_settings({name: value}),
        )  # fmt: skip

    def shares(first: int, last: int, by: int = 1) -> list[float]:
        return [hundredths / 100 for hundredths in range(first, last + 1, by)]

    return [
        setting(
            "input_noise", "Noise", "Blur in the numbers asked",
            shares(0, 40), "{:.0%}",
        ),
        _Knob(
            "Damage", "The share of links that is cut",
            shares(0, 40), "{:.0%} cut", lambda: settling.live_lesion.cut, settling.cut_live_links,
        ),
        setting(
            "start_activity", "Starting activity", "Where the answer's units start",
            shares(0, 100, 5), "{:.0%}",
        ),
        _Knob(
            "How bright the units are", "The activity of a unit that is on",
            shares(85, 100), "{:.0%}", lambda: codes.brightness, codes.set_brightness,
        ),
        setting(
            "max_epochs", "Rounds of practice", "How often it reads the table",
            [10, 20, 30, 50, 70, 100, 150, 200, 300, 400, 600, 1000, 2000], "{}",
        ),
    ]  # fmt: skip


class BreakCard(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self._knobs = workspace, _knobs(workspace)
        self.sliders = [slider(knob.title, partial(self._slide, knob)) for knob in self._knobs]
        self._values = [label() for _ in self._knobs]
        self._meanings = [label(knob.meaning, "small", wrap=True) for knob in self._knobs]
        rows = [
            (
                vbox(
                    None,
                    hbox(label(knob.title, "strong"), None, value),
                    meaning,
                    control,
                    None,
                    gap=1,
                ),
                1,
            )
            for knob, value, meaning, control in zip(
                self._knobs, self._values, self._meanings, self.sliders, strict=True
            )
        ]
        mend = Button(
            "Mend it", partial(workspace.state.attempt, self._mend), tip="Put all five back"
        )
        heading = hbox(label("Try to break it", "title"), None, mend)
        self.setLayout(
            vbox(heading, (scrolling(vbox(*rows, gap=0), "Ways to break it"), 1), margin=14)
        )

    def _slide(self, knob: _Knob, stop: int) -> None:
        self._workspace.state.attempt(knob.change, knob.stops[stop])

    def _mend(self) -> None:
        workspace = self._workspace
        workspace.settling.heal()
        with workspace.state.undoable("mending"):
            for name in ("input_noise", "start_activity", "max_epochs"):
                workspace.state.reset_setting(name)
            if workspace.codes.is_sliders(workspace.codes.shown):
                workspace.codes.set_brightness(1)

    def refresh(self) -> None:
        for knob, control, text in zip(self._knobs, self.sliders, self._values, strict=True):
            value = knob.value()
            nearest = min(knob.stops, key=lambda stop: abs(stop - value))
            control.display(knob.stops.index(nearest), len(knob.stops) - 1)
            text.setText(knob.form.format(value))
        for meaning in self._meanings:
            meaning.setVisible(self.height() > 26 * self.fontMetrics().lineSpacing())
