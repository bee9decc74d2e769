"""The row under the diagram for the selected unit: its name, and holding it by hand."""

from PySide6.QtWidgets import QWidget

from ...figures.naming import counted, unit_name
from ...widgets.controls import Button, Choice, label
from ...widgets.layouts import flowing, together, vbox
from ...workspace import Workspace

_USUAL = "usual"
_PINS = {_USUAL: "As usual", 1.0: "Hold on", 0.0: "Hold off", None: "Free"}


class UnitBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._settling = settling = workspace.settling
        self.title = label(role="strong")
        self.pins = Choice(
            "Hold this unit", self._pin, _PINS, "Hold this unit fixed (clamp it), or free it"
        )
        self.release = Button("Release", settling.unpin, tip="Undo all that was set by hand")
        tip = "Damage: cut this unit out of the network (X)"
        self.silence = Button("Silence", self.toggle_silence, tip=tip)
        before, after, close = (
            Button(name, command, "quiet", icon, icon_only=True)
            for name, command, icon in (
                ("Unit before", lambda: settling.step_selection(-1), "back"),
                ("Unit after", lambda: settling.step_selection(1), "forward"),
                ("Close the unit", lambda: settling.select(None), "close"),
            )
        )
        name = together(before, after, self.title)
        self._for_unit = [name, self.pins, close]
        self.setLayout(vbox(flowing(name, self.pins, self.silence, None, self.release, close)))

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

    def refresh(self) -> None:
        settling = self._settling
        unit = settling.selected
        self.setVisible(bool(unit or settling.pins))
        for widget in self._for_unit:
            widget.setVisible(unit is not None)
        self.release.setVisible(bool(settling.pins))
        self.release.present(f"Release {counted(len(settling.pins), 'unit')}")
        self.silence.setVisible(unit is not None and unit[0] == "hidden")
        if unit is not None:
            self.silence.present("Restore" if unit[1] in settling.lesion.units else "Silence")
            self.title.setText(unit_name(settling.network.layout, unit))
            self.pins.display(settling.pins.get(unit, _USUAL))
