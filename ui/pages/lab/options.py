"""An experiment's options as a row of controls, made from their declarations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QSpinBox, QWidget

from mentalbm.errors import InputError
from mentalbm.lab.options import EVERY_CODE, ListOption
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.settings import SETTINGS, Setting, Value, show

from ...figures.naming import code_title
from ...widgets.controls import (
    Button,
    Choice,
    Field,
    check_box,
    label,
    menu_button,
    menu_item,
    named,
    show_number,
    spin_box,
)
from ...widgets.layouts import down, flowing, together
from ...workspace import Workspace
from ...workspace.lab import SEED, declared_options

_TITLES = {
    **{name: setting.label for name, setting in SETTINGS.items()},
    **{name: model.title for name, model in MODELS.items()},
    **{name: code_title(name) for name in EVERY_CODE},
}


def _titles(option: Setting) -> dict[str, str]:
    return {choice: _TITLES.get(choice, choice) for choice in option.choices}


class OptionsCard(QFrame):
    """For one experiment, while that is the selected one."""

    def __init__(self, workspace: Workspace, experiment: str) -> None:
        super().__init__()
        named(self, "Options of the experiment", role="card")
        self._state, self._lab = workspace.state, workspace.lab
        self._experiment, self._declared = experiment, declared_options(experiment)
        self.controls = {name: self._control(option) for name, option in self._declared.items()}
        self.problem = label(role="error", wrap=True)
        self.reset = Button(
            "Reset", self._lab.reset_options, tip="Back to this experiment's usual options"
        )
        again = partial(workspace.state.attempt, self._lab.new_seeds)
        new_seeds = Button("New seeds", again, tip="Move on to the next unused seeds")
        parts = [self._captioned(option) for option in self._declared.values()]
        self.stops = [*self.controls.values(), new_seeds, self.reset]  # of the Tab key
        row = flowing(*parts, together(new_seeds, self.reset), gap=12)
        self.setLayout(down(row, self.problem, gap=4, margin=8))
        self.problem.hide()

    def _control(self, option: Setting) -> QWidget:
        change: Callable[[object], None] = partial(self._change, option)
        if isinstance(option.default, bool):
            return check_box(option.label, change, option.help)
        if isinstance(option, ListOption) and option.choices:
            return menu_button(option.label, partial(self._fill, option), tip=option.help)
        if option.choices:
            return Choice(option.label, change, _titles(option), option.help)
        if isinstance(option.default, int) and option is not SEED:
            lowest, highest = map(int, option.limits)
            return spin_box(option.label, lowest, highest, change, option.help)
        listed = isinstance(option, ListOption)
        field = Field(option.label, 14 if listed else 5, f"{option.help} Give {option.allowed}.")
        field.setPlaceholderText("a usual spread" if listed else "")
        # In a single number, a comma is a decimal point.
        field.editingFinished.connect(
            lambda: change(field.text() if listed else field.text().replace(",", "."))
        )
        return field

    def _captioned(self, option: Setting) -> QWidget:
        control = self.controls[option.name]
        if isinstance(control, QCheckBox | Button):
            return control
        caption = f"{option.label} ({option.unit})" if option.unit else option.label
        return together(named(label(caption), caption, option.help), control)

    def _chosen(self, option: Setting) -> list[str]:
        return str(self._lab.options()[option.name]).split(",")

    def _fill(self, option: Setting, menu: QMenu) -> None:
        chosen = self._chosen(option)
        for name, title in _titles(option).items():
            toggled = [each for each in option.choices if (each in chosen) != (each == name)]
            change = partial(self._change, option, toggled)
            menu_item(menu, title, change, name in chosen, enabled=bool(toggled))

    def _change(self, option: Setting, value: object) -> None:
        if self._experiment != self._lab.selected:
            return  # a field that loses the focus as its experiment leaves the page
        if isinstance(control := self.controls[option.name], Field):
            control.setModified(False)
        try:
            self._lab.set_options({option.name: value})
        except InputError as error:
            self.refresh(str(error).replace(option.name, option.label, 1))
        else:
            self.refresh()

    def refresh(self, problem: str = "") -> None:
        values = self._lab.options()
        for name, option in self._declared.items():
            self._display(option, values[name])
        self.reset.setEnabled(any(values[n] != each.default for n, each in self._declared.items()))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _display(self, option: Setting, value: Value) -> None:
        control = self.controls[option.name]
        if isinstance(control, QCheckBox):
            control.setChecked(bool(value))
        elif isinstance(control, QSpinBox):
            show_number(control, int(value))
        elif isinstance(control, Button):
            chosen = self._chosen(option)
            some = _titles(option)[chosen[0]] if len(chosen) == 1 else len(chosen)
            control.present(f"{option.label}: {some}", "down")
        elif isinstance(control, Choice | Field):
            control.display(show(value))
