"""An experiment's options as a row of controls, made from their declarations."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import ChoiceOption, TextOption, split_items
from mentalbm.model.settings import Setting

from ...commands import attempt
from ...widgets.controls import (
    Button,
    Choice,
    TextField,
    label,
    menu_button,
    menu_item,
    named,
    setting_control,
)
from ...widgets.layouts import flowing, together, vbox
from ...workspace.lab import Lab


class OptionsCard(QFrame):
    """For one experiment, which it always names: another may be selected before it is hidden."""

    def __init__(self, lab: Lab, experiment: Experiment) -> None:
        super().__init__()
        named(self, "Options of the experiment", role="card")
        self._lab, self._experiment, name = lab, experiment, experiment.name
        self.controls: dict[str, Any] = {}
        parts = [self._add(option) for option in experiment.declared().values()]
        others = Button("Other networks", partial(lab.new_seeds, name), tip="The next unused seeds")
        reset = Button("Reset", partial(lab.reset_options, name), tip="Back to the usual options")
        self.stops = [*self.controls.values(), others, reset]  # of the Tab key
        self.setLayout(vbox(flowing(*parts, together(others, reset), gap=12), margin=8))

    def _add(self, option: Setting) -> QWidget:
        """Makes its control, and returns that with its caption."""
        name, change = option.name, partial(self._change, option.name)
        tip = f"{option.help} In commands: --{name.replace('_', '-')}"
        if isinstance(option, ChoiceOption) and option.several:
            self.controls[name] = menu_button(option.label, partial(self._fill, name), tip=tip)
            return self.controls[name]
        if isinstance(option, TextOption):
            self.controls[name] = field = TextField(option.label, 14, tip)
            field.setPlaceholderText("a usual spread")
            field.editingFinished.connect(lambda: attempt(change, field.text()))
        else:
            self.controls[name] = setting_control(option, option.label, change, tip)
        return together(named(label(option.label), option.label, tip), self.controls[name])

    def _fill(self, name: str, menu: QMenu) -> None:
        option = self._experiment.declared(self._lab.drawn)[name]
        chosen = split_items(str(self._lab.options(self._experiment.name)[name]))
        for choice, title in zip(option.choices, option.titles, strict=True):
            toggled = [item for item in option.choices if (item in chosen) != (item == choice)]
            change = partial(self._change, name, toggled)
            menu_item(menu, title, change, choice in chosen, enabled=bool(toggled))

    def _change(self, name: str, value: object) -> None:
        self._lab.set_options({name: value}, self._experiment.name)

    def refresh(self) -> None:
        values = self._lab.options(self._experiment.name)
        for name, option in self._experiment.declared(self._lab.drawn).items():
            control, value = self.controls[name], values[name]
            if isinstance(control, Choice):  # its codes come and go with the user's drawings
                control.offer(dict(zip(option.choices, option.titles, strict=True)))
            if isinstance(control, Button):
                count = len(split_items(str(value)))
                control.present(
                    f"{option.label}: {count if count > 1 else option.say(value)}", "down"
                )
            else:
                control.display(value)
