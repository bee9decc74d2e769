"""How the files are read: a few rows of one, what its columns hold, and the cleaning rule."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from mentalbm.human.reading.choices import ALL_SHEETS, NO_COLUMN, Choices
from mentalbm.human.reading.preview import Preview
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import ROLES
from mentalbm.model.operations import OPERATIONS

from ...style.appearance import Appearance
from ...widgets.controls import Button, Choice, NumberBox, check_box, label, named
from ...widgets.layouts import flowing, hbox, holding, scrolling, vbox
from ...workspace import Workspace

ROLE_TITLES = {
    "problem": "Problem", "a": "First operand", "b": "Second operand", "rt": "Reaction time",
    "correct": "Right or wrong", "participant": "Participant", "response": "Answer given",
    "expected": "Right key", "shown": "Answer proposed", "truth": "True or false",
    "sign": "Operation sign", "practice": "Practice mark", "discarded": "Discarded mark",
    "format": "Digits or words", "error_rate": "Error rate", "n": "Number of trials",
}  # fmt: skip
_ALWAYS_SHOWN = ("problem", "a", "b", "rt", "correct", "participant")
_NEEDED = ("problem", "a", "b", "rt")  # "none" can only mean "find it for me"
_SETTINGS: dict[str, tuple[str, dict[str | None, str]]] = {
    "unit": ("Unit", {None: "not known", "ms": "milliseconds", "s": "seconds"}),
    "operation": ("Operation", {None: "as rows say", **{name: name for name in OPERATIONS}}),
    "rows": ("A row is", {None: "not known", "trials": "one trial", "means": "a mean"}),
    "sheet": ("Sheet", {}),
}
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 4, 60
_LONGEST_MS = 600_000


def _captioned(title: str, control: QWidget) -> QWidget:
    return holding(vbox(label(title, "small"), control, gap=1))


def _fit_titles(choice: Choice) -> None:
    """As wide as the chosen title, and a list as wide as the longest, within reason."""
    metrics = choice.fontMetrics()
    letters = metrics.horizontalAdvance(choice.currentText()) // metrics.horizontalAdvance("X")
    choice.setMinimumContentsLength(min(max(letters, 9), 24))
    choice.updateGeometry()
    view = choice.view()
    view.setMinimumWidth(min(view.sizeHintForColumn(0) + 2 * metrics.height(), 600))


def file_name(reading: Reading, place: int, hidden: bool) -> str:
    """Files are often named after students, whose names projector mode hides."""
    return f"File {place + 1}" if hidden else reading.name


def _state(reading: Reading) -> str:
    if reading.question or reading.error:
        return "needs an answer" if reading.question else "cannot be read"
    return "skipped" if reading.skipped else f"{reading.whole_sheet.rows:,} rows"


class ImportForm(QFrame):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._appearance, self._hidden = appearance, False
        self.setProperty("role", "card")
        self._state = workspace.state
        self._importing = importing = workspace.people.importing
        self._reading: Reading | None = None
        self.file = Choice("File on show", importing.show_reading)
        self.file.fit_characters(10)
        tip = "Import without this file"
        self._leave_out = Button("Leave out", importing.leave_out_file, tip=tip)
        self.notes = label(role="muted", wrap=True)
        self.sample = named(QTableWidget(), "The first rows of the file")
        self.sample.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.sample.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.sample.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sample.setTabKeyNavigation(False)
        self.sample.setWordWrap(False)
        self.sample.verticalHeader().hide()
        self.sample.horizontalHeader().setMaximumSectionSize(260)

        titles = ROLE_TITLES | {key: title for key, (title, _) in _SETTINGS.items()}
        order = [*_ALWAYS_SHOWN[:4], "unit", *_ALWAYS_SHOWN[4:], *_SETTINGS, *ROLE_TITLES]
        self.choices: dict[str, Choice] = {}
        for key in dict.fromkeys(order):
            tip = f"The column that holds {ROLES[key].holds}" if key in ROLES else ""
            self.choices[key] = Choice(titles[key], partial(self._choose, key), tip=tip)
            self.choices[key].fit_characters(9)
            self.choices[key].setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._cells = {key: _captioned(titles[key], box) for key, box in self.choices.items()}
        self.every = check_box("More kinds of column", lambda _: self._show_cells())
        self.one_file = check_box(
            "Change this file only",
            importing.set_one_file,
            "Otherwise a change applies to every file with the same columns",
        )
        self._again = Button("Undo my changes", importing.recognise_again)
        self._columns = holding(
            vbox(
                flowing(*self._cells.values()),
                flowing(self.every, self.one_file, self._again, None),
                gap=4,
            )
        )
        self._opened = False
        self._opener = Button("Change how it is read", self._toggle, "link", "forward")
        self._changes = holding(vbox(self._columns, *self._build_cleaning(), gap=6))
        content = vbox(
            hbox((self.file, 1), self._leave_out),
            self.notes, self.sample, hbox(self._opener, None), self._changes, None,
            margin=10, gap=6,
        )  # fmt: skip
        self.setLayout(vbox(scrolling(content, "How the files are read"), margin=2))
        for control in (self.file, *self.choices.values(), self.shortest, self.longest, self.sd):
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)

    def _build_cleaning(self) -> list[QWidget]:
        clean = self._clean
        self.shortest = NumberBox("Shortest time kept", 0, _LONGEST_MS, partial(clean, "min_ms"))
        self.longest = NumberBox("Longest time kept", 1, _LONGEST_MS, partial(clean, "max_ms"))
        for box, step in ((self.shortest, 50), (self.longest, 500)):
            box.setSuffix(" ms")
            box.setSingleStep(step)
        tip = "Right answers further than this from the person's mean log time are left out"
        self.sd = NumberBox("Outlier limit", 0, 10.0, partial(clean, "sd"), f"{tip}; 0 keeps all")
        self.sd.setSuffix(" SD")
        for box in (self.shortest, self.longest, self.sd):
            box.refused.connect(self._state.show_error)
        self.keep_false = check_box(
            "Mix in false equations",
            partial(clean, "keep_false"),
            "Otherwise they are kept apart, for Same test",
        )
        self.pool_orders = check_box("Count 8 + 7 as 7 + 8", self._importing.set_pool_orders)
        self._limits = flowing(
            _captioned("Shortest time", self.shortest),
            _captioned("Longest time", self.longest),
            _captioned("Outliers beyond", self.sd),
            None,
        )
        self._rule = label(role="strong", wrap=True)
        return [self._rule, self._limits, flowing(self.keep_false, self.pool_orders, None)]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the form must not change whatever passes under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _toggle(self) -> None:
        self._opened = not self._opened
        self.refresh()

    def _choose(self, key: str, value: str | None) -> None:
        self._importing.change(**{key: None if key in _NEEDED and value == NO_COLUMN else value})

    def _clean(self, name: str, value: Any) -> None:
        if not self._state.attempt(partial(self._importing.set_cleaning, **{name: value})):
            self.refresh()

    def refresh(self) -> None:
        importing = self._importing
        preview, reading = importing.preview, importing.reading
        if not (preview and reading):
            self._reading = None  # which would keep a large file in memory
            self._opened &= importing.open
            return
        self._opened |= bool(preview.error or reading.error)
        self._opener.present("Change how it is read", "down" if self._opened else "forward")
        self._changes.setVisible(self._opened)
        self._leave_out.setVisible(self._opened)
        self._refresh_cleaning(preview)
        self.one_file.display(importing.one_file)
        hidden = self._appearance.projector
        if reading is self._reading and hidden == self._hidden:
            return
        self._reading, self._hidden = reading, hidden
        files = enumerate(preview.readings)
        self.file.offer({i: f"{file_name(r, i, hidden)}: {_state(r)}" for i, r in files})
        self.file.display(importing.shown)
        self.one_file.setVisible(len(importing.files) > 1)
        notes = " ".join([reading.skipped or "", *reading.notes, *preview.notes]).strip()
        if hidden:
            notes = "The files' names, rows and notes are hidden in projector mode."
        self.notes.setText(notes)
        self.notes.setVisible(bool(notes))
        self._fill_sample(reading)
        self._fill_choices(reading)

    def _fill_choices(self, reading: Reading) -> None:
        chosen = self._importing.choices_for(reading.file)
        for role in ROLES:
            self.choices[role].offer({NO_COLUMN: "—", **{name: name for name in reading.header}})
            self.choices[role].display(reading.columns.get(role, NO_COLUMN))
        for key in ("unit", "operation", "rows"):
            value = getattr(chosen, key) or getattr(reading, key)
            options = _SETTINGS[key][1].items()
            self.choices[key].offer(
                {k: title for k, title in options if k or not value or key == "operation"}
            )
            self.choices[key].display(value)
        sheets = {
            sheet.name: f"Sheet {number}" if self._hidden else sheet.name or ""
            for number, sheet in enumerate(reading.file.sheets, start=1)
        }
        self.choices["sheet"].offer({None: "automatic", **sheets, ALL_SHEETS: "all sheets"})
        self.choices["sheet"].display(chosen.sheet)
        for choice in self.choices.values():
            _fit_titles(choice)
        self._again.setEnabled(chosen != Choices())
        self._columns.setVisible(bool(reading.file.sheets))
        self._show_cells()

    def _show_cells(self) -> None:
        if reading := self._reading:
            usual = {*_ALWAYS_SHOWN, *reading.columns}
            for role in ROLES:
                self._cells[role].setVisible(self.every.isChecked() or role in usual)
            self._cells["sheet"].setVisible(len(reading.file.sheets) > 1)

    def _fill_sample(self, reading: Reading) -> None:
        """The columns in use come first, under what they are taken for."""
        columns = reading.columns
        used = {columns[role]: title for role, title in ROLE_TITLES.items() if role in columns}
        names = list(dict.fromkeys([*used, *reading.header]))[:_SAMPLE_COLUMNS]
        rows, table = reading.sample[: 0 if self._hidden else _SAMPLE_ROWS], self.sample
        table.setVisible(bool(rows))
        table.setRowCount(len(rows))
        table.setColumnCount(len(names))
        for column, name in enumerate(names):
            heading = QTableWidgetItem(f" {used.get(name, 'not used')} \n {name} ")
            font = table.font()
            font.setBold(name in used)
            heading.setFont(font)
            table.setHorizontalHeaderItem(column, heading)
            for index, row in enumerate(rows):
                table.setItem(index, column, QTableWidgetItem(row[reading.header.index(name)]))
        self._fit_sample()

    def _fit_sample(self) -> None:
        table = self.sample
        line = table.fontMetrics().height() + 4
        table.verticalHeader().setMinimumSectionSize(line)
        table.verticalHeader().setDefaultSectionSize(line)
        table.resizeColumnsToContents()
        around = (table.horizontalHeader(), table.horizontalScrollBar())
        edges = sum(bar.sizeHint().height() for bar in around) + 2 * table.frameWidth()
        table.setFixedHeight(line * table.rowCount() + edges)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self._reading:
            self._fit_sample()  # the text size may have changed
        return super().event(event)

    def _refresh_cleaning(self, preview: Preview) -> None:
        importing = self._importing
        rule = importing.choices.cleaning
        means = {reading.rows for reading in preview.used} == {"means"}
        self._rule.setText("Means are taken as they are" if means else "Cleaning, for all files")
        self._limits.setVisible(not means)
        typed = bool(importing.reading and importing.reading.typed)
        self.shortest.display(round(rule.min_ms))
        self.longest.display(round(rule.slowest(typed)))
        self.sd.display(rule.sd)
        self.keep_false.display(rule.keep_false)
        pool = importing.pools.get(importing.into or "")
        self.pool_orders.display(pool.pooled if pool else importing.choices.pool_orders)
        self.pool_orders.setEnabled(pool is None)
