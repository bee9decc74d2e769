"""The row under the diagram for the selected unit: its name, and clamping it by hand."""

from PySide6.QtWidgets import QWidget

from ...figures.naming import counted, unit_name
from ...widgets.controls import Button, Choice, Tabs, label
from ...widgets.layouts import flowing, together, vbox
from ...workspace import Workspace

_USUAL = "usual"
_PINS = {_USUAL: "As usual", 1.0: "Clamp on", 0.0: "Clamp off", None: "Free"}


class UnitBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._settling = settling = workspace.settling
        self.title = label(role="strong")
        self.pins = Tabs(self, _PINS, self._pin)
        self._pin_list = Choice("Clamp this unit", self._pin, _PINS)  # where tabs have no room
        self.release = Button("Release", settling.unpin, tip="Undo all that was set by hand")
        tip = "Damage: cut this unit out of the network (X)"
        self.silence = Button("Silence", self.toggle_silence, tip=tip)
        self._for_unit = [
            together(
                Button(
                    "Unit before",
                    lambda: settling.step_selection(-1),
                    "quiet",
                    "back",
                    icon_only=True,
                ),
                Button(
                    "Unit after",
                    lambda: settling.step_selection(1),
                    "quiet",
                    "forward",
                    icon_only=True,
                ),
                self.title,
            ),
            together(*self.pins.buttons(), self._pin_list),
            Button(
                "Close the unit", lambda: settling.select(None), "quiet", "close", icon_only=True
            ),
        ]
        name, pins, close = self._for_unit
        self.setLayout(vbox(flowing(name, pins, self.silence, None, self.release, close)))

    def _pin(self, choice: str | float | None) -> None:
        settling = self._settling
        if settling.selected is None:
            return
        if isinstance(choice, str):
            settling.unpin(settling.selected)
        else:
            settling.pin(settling.selected, choice)

    def toggle_silence(self) -> None:
        if (unit := self._settling.selected) and unit[0] == "hidden":
            self._settling.toggle_silence(unit[1])

    def refresh(self, narrow: bool) -> None:
        settling = self._settling
        unit = settling.selected
        self.setVisible(bool(unit or settling.pins))
        for widget in self._for_unit:
            widget.setVisible(unit is not None)
        for button in self.pins.buttons():
            button.setVisible(not narrow)
        self._pin_list.setVisible(narrow)
        self.release.setVisible(bool(settling.pins))
        pinned = "" if narrow and unit else f" {counted(len(settling.pins), 'unit')}"
        self.release.present(f"Release{pinned}")
        self.silence.setVisible(unit is not None and unit[0] == "hidden")
        if unit is not None:
            self.silence.present("Restore" if unit[1] in settling.lesion.units else "Silence")
            self.title.setText(unit_name(settling.network.layout, unit))
            for control in (self.pins, self._pin_list):
                control.display(settling.pins.get(unit, _USUAL))
