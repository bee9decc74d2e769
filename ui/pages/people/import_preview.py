"""An import before it is kept: its progress, its open questions, and what it would add."""

import re
from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QStackedWidget, QWidget

from mentalbm.human.reading.choices import ALL_SHEETS, NO_COLUMN, Candidate, Question
from mentalbm.human.reading.cleaning import describe_counts
from mentalbm.human.reading.preview import Preview, describe_size
from mentalbm.human.reading.reading import Reading
from mentalbm.human.table import HumanTable, several_formats

from ...commands import attempt
from ...figures.naming import counted
from ...style.appearance import Appearance
from ...widgets.controls import Button, Choice, ProgressBar, Tabs, label, named
from ...widgets.layouts import flowing, hbox, holding, vbox
from ...widgets.messages import Banner, Placeholder
from ...workspace import Workspace
from ..figure_view import FigureView
from .import_form import SETTINGS, ImportForm, column_title, file_name
from .roster_list import RosterList

_WIDE_EMS = 56  # from here on there is room for a plot beside the form
_ROSTER_EMS = 30  # and so many more beside the roster
_PARTS = {"people": "The people", "files": "How the files are read"}
_LONGEST_MESSAGE = 400


def _title(reading: Reading, question: Question, candidate: Candidate, hidden: bool) -> str:
    answer = candidate.label
    if question.key == "sheet":
        place = question.candidates.index(candidate) + 1
        return f"Sheet {place} of those with times" if hidden and answer != ALL_SHEETS else answer
    if answer in reading.header and question.key not in SETTINGS:
        return column_title(reading, answer, hidden)
    return SETTINGS.get(question.key, {NO_COLUMN: "it is none of these"}).get(answer, answer)


class QuestionBar(QFrame):
    """The likeliest answer is ready, so that one click settles the question."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "warning")
        self._importing = workspace.people.importing
        self._question: Question | None = None
        self.text = label(wrap=True)
        self.answers = Choice("Answer", lambda _: None)
        self.answers.fit_characters(12)
        self.confirm = Button("Use this", self._answer, "primary")
        self.setLayout(vbox(self.text, hbox((self.answers, 2), self.confirm, None), margin=8))

    def refresh(self, hidden: bool) -> None:
        reading = self._importing.reading
        question = reading.question if reading else None
        self.setVisible(question is not None)
        if reading and question:
            name = file_name(reading, self._importing.shown, hidden)
            self.text.setText(f"{name}: {(hidden and question.nameless) or question.text}")
            chosen = self.answers.currentIndex() if question is self._question else 0
            titles = (_title(reading, question, answer, hidden) for answer in question.candidates)
            self.answers.setAccessibleDescription(self.text.text())
            self.answers.offer(dict(enumerate(titles)))
            self.answers.display(chosen)
        else:
            self.text.clear()
        self._question = question

    def _answer(self) -> None:
        if self._question and self.answers.currentIndex() >= 0:
            self._importing.answer(self._question.candidates[self.answers.value])


class ImportPreview(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance, figure: FigureView) -> None:
        super().__init__()
        self._appearance, self._figure = appearance, figure
        self._importing = importing = workspace.people.importing
        self._awaited = False  # the focus is to go wherever the coming preview needs it
        self.question = QuestionBar(workspace)
        self.problem = Banner()
        self._part: str | None = None  # None leaves it to what the files are
        self._listed = 0  # which table's people
        self.unread = named(QPlainTextEdit(readOnly=True), "The hand-ins that need a look")
        self.unread.setTabChangesFocus(True)
        self.form = ImportForm(workspace)
        self.parts = Tabs(_PARTS, self._show_part)
        self.which = Choice("Table whose people are listed", self._list)
        self.roster = RosterList(appearance, self._listed_table, self._count)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.roster)
        self._pages.addWidget(self.form)
        self._tabs = flowing(*self.parts.buttons(), None, self.which, gap=2)
        waiting = Placeholder("Cancel", importing.cancel)
        waiting.button.hide()
        waiting.say("Reading the files…", "Nothing is kept until you have seen how they are read.")
        self.states = QStackedWidget()
        self.states.addWidget(waiting)
        self.states.addWidget(
            holding(hbox((vbox(self._tabs, (self._pages, 1), gap=4), 3), (figure, 2)))
        )
        self.summary = label(wrap=True)
        self.accept_button = Button("Import", importing.accept, "primary")
        self.into = Choice("Where the people go", importing.set_into)
        self.into.fit_characters(13)
        self.cancel_button = Button("Cancel", importing.cancel)
        self.progress = ProgressBar("Progress of the import")
        buttons = flowing(self.accept_button, self.into, self.cancel_button, self.progress, None)
        above, below = (self.question, self.problem), (self.summary, self.unread, buttons)
        self.setLayout(vbox(*above, (self.states, 1), *below, gap=5))

    def _show_part(self, part: str) -> None:
        self._part = part
        self.refresh()

    def _list(self, index: int) -> None:
        self._listed = index
        self.refresh()

    def _listed_table(self) -> HumanTable | None:
        tables = self._importing.tables
        return tables[min(self._listed, len(tables) - 1)] if tables else None

    def _count(self, people: Sequence[int], counts: bool) -> None:
        attempt(self._importing.count, self._listed_table(), people, counts)

    def first_control(self) -> QWidget:
        controls = (self.question.confirm, self.accept_button, self.problem.button)
        usable = (button for button in controls if button.isVisibleTo(self) and button.isEnabled())
        return next(usable, self.cancel_button)

    def refresh(self) -> None:
        importing = self._importing
        preview = importing.preview
        focus, passing = self.window().focusWidget(), (self.question, self.problem)
        stranded = focus is self.accept_button or any(bar.isAncestorOf(focus) for bar in passing)
        self._awaited |= preview is None or (importing.busy and stranded)
        self.states.setCurrentIndex(int(preview is not None))
        self.progress.setVisible(importing.busy)
        self.progress.display(importing.fraction)
        self.accept_button.setEnabled(importing.ready)
        places: dict[str | None, str] = {None: "as a new table"}
        places.update((name, f"into {table.title}") for name, table in importing.pools.items())
        self.into.offer(places)
        self.into.display(importing.into)
        self.into.setVisible(len(places) > 1)
        self.form.refresh()
        self._refresh_parts()
        self._refresh_messages()
        self.summary.setText(_summary(preview, importing.tables) if preview else "")
        figure = importing.figure.value if importing.tables else None
        if figure is not self._figure.figure:
            self._figure.display(figure)
        self._figure.set_busy(importing.busy or importing.figure.stale)
        ems = _WIDE_EMS + _ROSTER_EMS * (self._pages.currentWidget() is self.roster)
        self._figure.setVisible(bool(figure) and self.width() >= self._appearance.theme.px(ems))
        if self._awaited and preview and not importing.busy and self.isVisible():
            self._awaited = False
            self.first_control().setFocus()

    def _refresh_parts(self) -> None:
        preview, tables = self._importing.preview, self._importing.tables
        table = self._listed_table()
        if preview is None:
            self._part, self._listed = None, 0
        listed = bool(table and table.roster)
        # In the files of our own test there is nothing to check.
        ours = preview and all(reading.own_test for reading in preview.used)
        part = (self._part or ("people" if ours else "files")) if listed else "files"
        self.parts.display(part)
        self._tabs.setVisible(listed)
        self._pages.setCurrentWidget(self.roster if part == "people" else self.form)
        self.which.offer({place: _kind(table, tables) for place, table in enumerate(tables)})
        self.which.display(min(self._listed, len(tables) - 1))
        self.which.setVisible(part == "people" and len(tables) > 1)
        self.roster.refresh()

    def _refresh_messages(self) -> None:
        importing, hidden = self._importing, self._appearance.projector
        preview, reading = importing.preview, importing.reading
        name = file_name(reading, importing.shown, hidden) if reading else ""
        self.question.refresh(hidden)
        cause = reading and reading.error
        if preview and cause and not (importing.tables or preview.error):
            text = _message(f"{name}: {cause}", preview, hidden)
            self.problem.say(text, "problem", "Leave it out", importing.leave_out_file)
        else:
            error = preview and preview.error and _message(preview.error, preview, hidden)
            self.problem.say(error or "", "problem")
        several = preview and (len(preview.readings) > 1 or preview.damaged)
        lines = _unread(preview, hidden) if preview and several else []
        if (text := "\n".join(lines)) != self.unread.toPlainText():
            self.unread.setPlainText(text)
        self.unread.setVisible(bool(lines))
        self.unread.setFixedHeight((min(len(lines), 4) + 1) * self.fontMetrics().lineSpacing() + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()


def _message(text: str, preview: Preview, hidden: bool) -> str:
    """With the files called as in their list. A long name may hold a shorter one."""
    for place, reading in sorted(enumerate(preview.readings), key=lambda r: -len(r[1].name)):
        text = text.replace(reading.name, file_name(reading, place, hidden))
    if hidden:  # what follows these words is quoted from the file
        text = re.sub(r"(The columns are|The sheet|Unknown sheet).*", r"\1 …", text)
    return text[:_LONGEST_MESSAGE]


def _unread(preview: Preview, hidden: bool) -> list[str]:
    """A line for each file or result that was not read, with its cause."""
    causes = {place: r.error for place, r in enumerate(preview.readings)}
    if hidden:  # a cause may quote a name
        lines = [f"File {place + 1} was not read." for place, cause in causes.items() if cause]
        damaged = f"{counted(len(preview.damaged), 'result')} cannot be read."
        return [*lines, damaged] if preview.damaged else lines
    lines = [f"{preview.readings[place].name}: {cause}" for place, cause in causes.items() if cause]
    return [*lines, *preview.damaged]


def _kind(table: HumanTable, tables: Sequence[HumanTable]) -> str:
    return f"{table.operation} ({table.format})" if several_formats(tables) else table.operation


def _summary(preview: Preview, tables: Sequence[HumanTable]) -> str:
    if not tables:
        return preview.count()
    words = [f"Kept {preview.kept:,} of {preview.rows:,} rows."]
    if preview.left_out:
        words.append(f"Left out: {describe_counts(preview.left_out)}.")
    if any(table.false_trials for table in tables):
        words.append("The false equations are kept apart, for Same test.")
    for table in tables:
        flagged = (table.roster.flagged & table.roster.in_table).sum() if table.roster else 0
        size = f"{describe_size(table)} ({flagged} flagged)" if flagged else describe_size(table)
        words.append(f"{_kind(table, tables).capitalize()}: {size}.")
    return " ".join([*words, preview.count()])
