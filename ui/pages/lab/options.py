"""An experiment's options as a row of controls, made from their declarations."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from mentalbm.errors import InputError
from mentalbm.lab.options import ListOption, split_items
from mentalbm.model.settings import Setting

from ...widgets.controls import (
    Button,
    Choice,
    NumberBox,
    TextField,
    check_box,
    label,
    menu_button,
    menu_item,
    named,
)
from ...widgets.layouts import flowing, together, vbox
from ...workspace import Workspace


class OptionsCard(QFrame):
    """For one experiment, which it always names: another may be selected before it is hidden."""

    def __init__(self, workspace: Workspace, experiment: str) -> None:
        super().__init__()
        named(self, "Options of the experiment", role="card")
        self._lab, self._experiment = workspace.lab, experiment
        self.controls: dict[str, Any] = {}
        parts = [self._add(option) for option in self._lab.declared(experiment).values()]
        self.problem = label(role="error", wrap=True)
        reset = partial(self._lab.reset_options, experiment)
        self.reset = Button("Reset", reset, tip="Back to this experiment's usual options")
        again = partial(workspace.state.attempt, self._lab.new_seeds, experiment)
        others = Button("Other networks", again, tip="Move on to the next unused seeds")
        self.stops = [*self.controls.values(), others, self.reset]  # of the Tab key
        row = flowing(*parts, together(others, self.reset), gap=12)
        self.setLayout(vbox(row, self.problem, gap=4, margin=8))
        self.problem.hide()

    def _add(self, option: Setting) -> QWidget:
        """Makes its control, and returns that with its caption."""
        name, change = option.name, partial(self._change, option.name)
        tip = f"{option.help} In commands: --{name.replace('_', '-')}"
        control: QWidget
        if isinstance(option.default, bool):
            return self.controls.setdefault(name, check_box(option.label, change, tip))
        if isinstance(option, ListOption) and option.choices:
            control = menu_button(option.label, partial(self._fill, name), tip=tip)
            return self.controls.setdefault(name, control)
        if option.choices:
            control = Choice(option.label, change, tip=tip)
        elif isinstance(option, ListOption):
            control = field = TextField(option.label, 14, f"Give {option.allowed}. {tip}")
            field.setPlaceholderText("a usual spread")
            field.editingFinished.connect(lambda: change(field.text()))
        else:
            lowest, highest = map(int if isinstance(option.default, int) else float, option.limits)
            control = NumberBox(option.label, lowest, highest, change, tip)
            control.refused.connect(self.refresh)
        self.controls[name] = control
        return together(named(label(option.label), option.label, tip), control)

    def _fill(self, name: str, menu: QMenu) -> None:
        option = self._lab.declared(self._experiment)[name]
        chosen = split_items(str(self._lab.options(self._experiment)[name]))
        for choice, title in zip(option.choices, option.titles, strict=True):
            toggled = [item for item in option.choices if (item in chosen) != (item == choice)]
            change = partial(self._change, name, toggled)
            menu_item(menu, title, change, choice in chosen, enabled=bool(toggled))

    def _change(self, name: str, value: object) -> None:
        if isinstance(control := self.controls[name], TextField):
            control.setModified(False)
        try:
            self._lab.set_options({name: value}, self._experiment)
        except InputError as error:
            self.refresh(str(error))
        else:
            self.refresh()

    def refresh(self, problem: str = "") -> None:
        values = self._lab.options(self._experiment)
        for name, option in self._lab.declared(self._experiment).items():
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
        self.reset.setEnabled(values != self._lab.defaults(self._experiment))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
