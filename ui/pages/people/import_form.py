"""How the files are read: what each column of one is taken for, and the cleaning rule."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QFrame

from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.choices import ALL_SHEETS, NO_COLUMN, Choices
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import ROLES
from mentalbm.model.operations import OPERATIONS

from ...widgets.controls import Button, CheckBox, Choice, NumberBox, label
from ...widgets.layouts import flowing, hbox, holding, scrolling, vbox
from ...workspace import Workspace

_TITLES = {
    "problem": "Problem", "a": "First operand", "b": "Second operand", "rt": "Reaction time",
    "unit": "Unit", "correct": "Right or wrong", "participant": "Participant",
    "operation": "Operation", "rows": "A row is", "sheet": "Sheet", "response": "Answer given",
    "expected": "Right key", "shown": "Answer proposed", "truth": "True or false",
    "sign": "Operation sign", "practice": "Practice mark", "discarded": "Discarded mark",
    "format": "Digits or words", "error_rate": "Error rate", "n": "Number of trials",
}  # fmt: skip
SETTINGS = {
    "unit": {"ms": "milliseconds", "s": "seconds"},
    "operation": {name: name for name in OPERATIONS},
    "rows": {"trials": "one trial", "means": "a mean"},
}
_NEEDED = ("problem", "a", "b", "rt")  # "none" can only mean "find it for me"
_LONGEST_MS = 600_000


def file_name(reading: Reading, place: int, hidden: bool) -> str:
    """Files are often named after students, whose names projector mode hides."""
    return f"File {place + 1}" if hidden else reading.name


def column_title(reading: Reading, name: str, hidden: bool) -> str:
    """With its first values, by which one can tell what it holds."""
    values = [printable(text)[:24] for text in reading[name].texts[:5] if text.strip()][:4]
    return name if hidden or not values else f"{name}   ({';  '.join(values)})"


def _state(reading: Reading) -> str:
    if reading.usable:
        return f"{reading.whole_sheet.rows:,} rows"
    return "needs an answer" if reading.question else "not read"


class ImportForm(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._appearance = workspace.appearance
        self._importing = importing = workspace.people.importing
        self._opened = False
        self._filled_for: object = None
        self.file = Choice("File on show", importing.show_reading)
        self.file.fit_characters(10)
        self._leave_out = Button("Leave out", importing.leave_out_file, tip="Import without it")
        self.notes = label(role="muted", wrap=True)
        self._form = QFormLayout()
        self.choices: dict[str, Choice] = {}
        for key, title in _TITLES.items():
            tip = f"The column that holds {ROLES[key].holds}" if key in ROLES else ""
            self.choices[key] = Choice(title, partial(self._choose, key), tip=tip)
            self.choices[key].fit_characters(9)
            self._form.addRow(title, self.choices[key])
        tip = "Otherwise a change applies to every file with the same columns"
        self.one_file = CheckBox("Change this file only", importing.set_one_file, tip)
        self._again = Button("Undo my changes", importing.recognise_again)
        self._opener = Button("Change how it is read", self._toggle, "link", "forward")
        self._scope = flowing(self.one_file, self._again, self._leave_out, None)
        self._cleaning = holding(self._cleaning_form())
        self._cleaning.setAccessibleName("Cleaning, for all files")
        for box in self.limits.values():
            box.refused.connect(workspace.state.show_error)
        top = self.file, self.notes, hbox(self._opener, None), self._scope
        content = vbox(*top, self._form, self._cleaning, None, margin=10, gap=6)
        self.setLayout(vbox(scrolling(content, "How the files are read"), margin=2))

    def _cleaning_form(self) -> QFormLayout:
        form, self.limits = QFormLayout(), {}
        form.addRow(label("Cleaning of single trials, for all files", "strong"))
        outliers = "Right answers further from the person's mean log time are left out; 0 keeps all"
        for name, title, unit, lowest, highest, step, tip in (
            ("min_ms", "Shortest time", "ms", 0, _LONGEST_MS, 50, ""),
            ("max_ms", "Longest time", "ms", 1, _LONGEST_MS, 500, ""),
            ("sd", "Outliers beyond", "SD", 0, 10.0, 0.5, outliers),
        ):
            box = NumberBox(title, lowest, highest, partial(self._clean, name), tip)
            box.setSuffix(f" {unit}")
            box.setSingleStep(step)
            form.addRow(title, hbox(box, None))
            self.limits[name] = box
        tip = "Otherwise they are kept apart, for Same test"
        self.keep_false = CheckBox(
            "Mix in false equations", partial(self._clean, "keep_false"), tip
        )
        self.pool_orders = CheckBox("Count 8 + 7 as 7 + 8", self._importing.set_pool_orders)
        form.addRow(flowing(self.keep_false, self.pool_orders, None))
        return form

    def _toggle(self) -> None:
        self._opened = not self._opened
        self.refresh()

    def _choose(self, key: str, value: str | None) -> None:
        self._importing.change(**{key: None if key in _NEEDED and value == NO_COLUMN else value})

    def _clean(self, name: str, value: Any) -> None:
        try:
            self._importing.set_cleaning(**{name: value})
        finally:
            self.refresh()  # which puts back a value that was refused

    def refresh(self) -> None:
        importing, hidden = self._importing, self._appearance.projector
        preview, reading = importing.preview, importing.reading
        if not (preview and reading):
            self._filled_for = None  # which would keep a large file in memory
            self._opened &= importing.open
            return
        self._opened |= bool(preview.error or (reading.error and not preview.tables))
        self._opener.present("Change how it is read", "down" if self._opened else "forward")
        self._scope.setVisible(self._opened)
        self._cleaning.setVisible(self._opened)
        self.one_file.setVisible(len(importing.files) > 1)
        self.one_file.display(importing.one_file)
        rule, pool = importing.choices.cleaning, importing.pool
        self.limits["min_ms"].display(rule.min_ms)
        self.limits["max_ms"].display(rule.slowest(reading.typed))
        self.limits["sd"].display(rule.sd)
        self.keep_false.display(rule.keep_false)
        self.pool_orders.display(pool.pooled if pool else importing.choices.pool_orders)
        self.pool_orders.setEnabled(pool is None)
        if self._filled_for != (reading, hidden, self._opened):
            self._filled_for = reading, hidden, self._opened
            files = enumerate(preview.readings)
            self.file.offer({n: f"{file_name(its, n, hidden)}: {_state(its)}" for n, its in files})
            self.file.display(importing.shown)
            notes = " ".join([*reading.notes, *preview.notes])
            self.notes.setText("Projector mode hides names, values and notes." if hidden else notes)
            self.notes.setVisible(hidden or bool(notes))
            self._fill_choices(reading, hidden)

    def _fill_choices(self, reading: Reading, hidden: bool) -> None:
        """What was recognised; once the form is opened, all that can be chosen."""
        chosen, sheets = self._importing.choices_for(reading.file), reading.file.sheets
        columns = {name: column_title(reading, name, hidden) for name in reading.header}
        titles = {s.name: f"Sheet {n}" if hidden else s.name or "" for n, s in enumerate(sheets, 1)}
        options: dict[Any, str]
        value: str | None
        for key, choice in self.choices.items():
            if key in ROLES:
                options, value = {NO_COLUMN: "—", **columns}, reading.columns.get(key, NO_COLUMN)
            elif key in SETTINGS:
                options = {None: "as the file says", **SETTINGS[key]}
                value = getattr(chosen, key) or getattr(reading, key)
            else:
                options, value = {None: "automatic", **titles, ALL_SHEETS: "all"}, chosen.sheet
            choice.offer(options)
            choice.display(value)
            offered = len(sheets) > (key == "sheet") and self._opened
            self._form.setRowVisible(choice, offered or value not in (None, NO_COLUMN))
        self._again.setEnabled(chosen != Choices())
