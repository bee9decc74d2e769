"""The row under the diagram for the selected unit: its name, and holding it by hand."""

from PySide6.QtWidgets import QWidget

from ...figures.naming import counted, unit_name
from ...widgets.controls import Button, Choice, label
from ...widgets.layouts import flowing, together, vbox
from ...workspace.settling import Settling
from ..base import neighbour

_USUAL = "usual"
_PINS = {_USUAL: "As usual", 1.0: "Hold on", 0.0: "Hold off", None: "Free"}


class UnitBar(QWidget):
    def __init__(self, settling: Settling) -> None:
        super().__init__()
        self._settling, self.title = settling, label(role="strong")
        tip = "Hold this unit fixed (clamp it), or free it"
        self.pins = Choice("Hold this unit", self._pin, _PINS, tip)
        tip = "Undo all that was set by hand"
        self.release = Button("Release", lambda: settling.change(pins={}), tip=tip)
        tip = "Damage: cut this unit out of the network (X)"
        self.silence = Button("Silence", self.toggle_silence, tip=tip)
        before = Button("Unit before", lambda: self.step(-1), "quiet", "back", icon_only=True)
        after = Button("Unit after", lambda: self.step(1), "quiet", "forward", icon_only=True)
        close = Button("Close the unit", self.toggle, "quiet", "close", icon_only=True)
        name = together(before, after, self.title)
        self._for_unit = [name, self.pins, close]
        self.setLayout(vbox(flowing(name, self.pins, self.silence, None, self.release, close)))

    def toggle(self) -> None:
        if self._settling.question.selected:
            self._settling.select(None)
        else:
            self.step(0)

    def step(self, by: int) -> None:
        if units := self._settling.units:
            unit = self._settling.question.selected
            self._settling.select(neighbour(units, unit, by) if unit else units[0])

    def toggle_silence(self) -> None:
        self._settling.toggle_silence(self._settling.question.selected)

    def _pin(self, choice: str | float | None) -> None:
        unit, pins = self._settling.question.selected, self._settling.question.pins
        others = {other: pin for other, pin in pins.items() if other != unit}
        self._settling.change(pins=others if choice == _USUAL else {**others, unit: choice})

    def refresh(self) -> None:
        question, unit = self._settling.question, self._settling.question.selected
        self.setVisible(bool(unit or question.pins))
        for widget in self._for_unit:
            widget.setVisible(unit is not None)
        self.release.setVisible(bool(question.pins))
        self.release.present(f"Release {counted(len(question.pins), 'unit')}")
        self.silence.setVisible(unit is not None and unit[0] == "hidden")
        if unit is not None:
            self.silence.present("Restore" if unit[1] in question.lesion.units else "Silence")
            self.title.setText(unit_name(self._settling.intact.layout, unit))
            self.pins.display(question.pins.get(unit, _USUAL))
