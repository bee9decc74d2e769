"""An experiment's options as a row of controls, made from their declarations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QWidget

from mentalbm.errors import InputError
from mentalbm.lab.options import ListOption, split_items
from mentalbm.model.settings import Setting, Value, show

from ...figures.lab_words import choice_titles, plain_text
from ...widgets.controls import (
    Button,
    Choice,
    Field,
    NumberBox,
    check_box,
    label,
    menu_button,
    menu_item,
    named,
)
from ...widgets.layouts import flowing, together, vbox
from ...workspace import Workspace
from ...workspace.lab import SEED


def _tip(option: Setting) -> str:
    return f"{option.help} In commands: --{option.name.replace('_', '-')}"


class OptionsCard(QFrame):
    """For one experiment, which it always names: another may be selected before it is hidden."""

    def __init__(self, workspace: Workspace, experiment: str) -> None:
        super().__init__()
        named(self, "Options of the experiment", role="card")
        self._state, self._lab = workspace.state, workspace.lab
        self._experiment = experiment
        self.controls = {name: self._control(option) for name, option in self._declared.items()}
        self.problem = label(role="error", wrap=True)
        reset = partial(self._lab.reset_options, experiment)
        self.reset = Button("Reset", reset, tip="Back to this experiment's usual options")
        again = partial(workspace.state.attempt, self._lab.new_seeds, experiment)
        new_seeds = Button("New seeds", again, tip="Move on to the next unused seeds")
        parts = [self._captioned(option) for option in self._declared.values()]
        self.stops = [*self.controls.values(), new_seeds, self.reset]  # of the Tab key
        row = flowing(*parts, together(new_seeds, self.reset), gap=12)
        self.setLayout(vbox(row, self.problem, gap=4, margin=8))
        self.problem.hide()

    @property
    def _declared(self) -> dict[str, Setting]:
        """Its choices of code come and go with the user's drawings."""
        return self._lab.declared(self._experiment)

    def _control(self, option: Setting) -> QWidget:
        change: Callable[[object], None] = partial(self._change, option)
        if isinstance(option.default, bool):
            return check_box(option.label, change, _tip(option))
        if isinstance(option, ListOption) and option.choices:
            return menu_button(option.label, partial(self._fill, option), tip=_tip(option))
        if option.choices:
            return Choice(option.label, change, choice_titles(option), _tip(option))
        if isinstance(option.default, int) and option is not SEED:
            lowest, highest = map(int, option.limits)
            box = NumberBox(option.label, lowest, highest, change, _tip(option))
            box.refused.connect(self._state.show_error)
            return box
        listed = isinstance(option, ListOption)
        field = Field(option.label, 14 if listed else 5, f"Give {option.allowed}. {_tip(option)}")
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
        return together(named(label(caption), caption, _tip(option)), control)

    def _chosen(self, option: Setting) -> list[str]:
        return split_items(str(self._lab.options(self._experiment)[option.name]))

    def _fill(self, option: Setting, menu: QMenu) -> None:
        option = self._declared[option.name]
        chosen = self._chosen(option)
        for name, title in choice_titles(option).items():
            toggled = [each for each in option.choices if (each in chosen) != (each == name)]
            change = partial(self._change, option, toggled)
            menu_item(menu, title, change, name in chosen, enabled=bool(toggled))

    def _change(self, option: Setting, value: object) -> None:
        if isinstance(control := self.controls[option.name], Field):
            control.setModified(False)
        try:
            self._lab.set_options({option.name: value}, self._experiment)
        except InputError as error:
            self.refresh(plain_text(str(error).replace(option.name, option.label, 1)))
        else:
            self.refresh()

    def refresh(self, problem: str = "") -> None:
        values = self._lab.options(self._experiment)
        for name, option in self._declared.items():
            self._display(option, values[name])
        self.reset.setEnabled(values != self._lab.defaults(self._experiment))
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _display(self, option: Setting, value: Value) -> None:
        control = self.controls[option.name]
        if isinstance(control, QCheckBox):
            control.setChecked(bool(value))
        elif isinstance(control, NumberBox):
            control.display(int(value))
        elif isinstance(control, Button):
            chosen = self._chosen(option)
            some = choice_titles(option)[chosen[0]] if len(chosen) == 1 else len(chosen)
            control.present(f"{option.label}: {some}", "down")
        elif isinstance(control, Choice):
            control.offer(choice_titles(option))
            control.display(value)
        elif isinstance(control, Field):
            control.display(show(value))
