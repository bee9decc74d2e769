"""An import before it is kept: its progress, its open questions, and what it would add."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from mentalbm.human.reading.choices import NO_COLUMN, ROLES, Question
from mentalbm.human.reading.left_out import describe_counts
from mentalbm.human.reading.preview import Preview

from ...figures.naming import counted
from ...style.appearance import Appearance
from ...widgets.controls import Button, Choice, label, progress_bar
from ...widgets.layouts import across, down, flowing, holding
from ...widgets.messages import Banner, Placeholder
from ...workspace import Workspace
from ..figure_view import FigureView
from .import_form import ImportForm

_WIDE_EMS = 56  # from here on there is room for a plot beside the form
# By the question's key and the value that an answer would give it.
_ANSWER_TITLES = {("unit", "ms"): "milliseconds", ("unit", "s"): "seconds"} | {
    (role, NO_COLUMN): "none of them" for role in ROLES
}
_LONGEST_MESSAGE = 400


class QuestionBar(QFrame):
    """Nothing is chosen beforehand, so that no answer is given by mistake."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "warning")
        self._importing = workspace.people.importing
        self._question: Question | None = None
        self.text = label(wrap=True)
        self.answers = Choice("Answer", lambda _: self.confirm.setEnabled(True))
        self.answers.setPlaceholderText("Choose…")
        self.answers.fit_characters(12)
        self.confirm = Button("Use this", self._answer)
        self.setLayout(down(self.text, across((self.answers, 1), self.confirm), margin=8, gap=4))
        self.hide()

    def ask(self, name: str, question: Question | None) -> None:
        self.setVisible(question is not None)
        if question and question is not self._question:
            self.text.setText(f"{name}: {question.text}")
            self.answers.setAccessibleDescription(question.text)
            titles = (
                _ANSWER_TITLES.get((question.key, each.changes.get(question.key, "")), each.label)
                for each in question.candidates
            )
            self.answers.offer(dict(enumerate(titles)))
            self.answers.display(None)
            self.confirm.setEnabled(False)
        self._question = question

    def _answer(self) -> None:
        if self._question:
            self._importing.answer(self._question.candidates[self.answers.value])


class ImportPreview(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance, figure: FigureView) -> None:
        super().__init__()
        self._appearance, self._figure = appearance, figure
        self._importing = importing = workspace.people.importing
        self._awaited = False  # the focus is to go wherever the coming preview needs it
        self.question = QuestionBar(workspace)
        self.problem = Banner()
        self.form = ImportForm(workspace)
        waiting = Placeholder("Cancel", importing.cancel)
        waiting.button.hide()
        waiting.say("Reading the files…", "Nothing is kept until you have seen how they are read.")
        self.states = QStackedWidget()
        self.states.addWidget(waiting)
        self.states.addWidget(holding(across((self.form, 3), (figure, 2))))
        self.summary = label(wrap=True)
        self.accept_button = Button(
            "Import", lambda: workspace.state.attempt(importing.accept), "primary"
        )
        self.into = Choice("Where the people go", importing.set_into)
        self.into.fit_characters(13)
        self.cancel_button = Button("Cancel", importing.cancel)
        self.progress = progress_bar("Progress of the import")
        buttons = flowing(self.accept_button, self.into, self.cancel_button, self.progress, None)
        self.setLayout(
            down(self.question, self.problem, (self.states, 1), self.summary, buttons, gap=5)
        )
        appearance.changed.connect(self._fit)

    def first_control(self) -> QWidget:
        controls = (self.question.answers, self.problem.button, self.accept_button)
        usable = (each for each in controls if each.isVisibleTo(self) and each.isEnabled())
        return next(usable, self.cancel_button)

    def refresh(self) -> None:
        importing = self._importing
        preview, reading = importing.preview, importing.reading
        focus, passing = self.window().focusWidget(), (self.question, self.problem)
        stranded = focus is self.accept_button or any(bar.isAncestorOf(focus) for bar in passing)
        self._awaited |= preview is None or (importing.busy and stranded)
        self.states.setCurrentIndex(int(preview is not None))
        self.progress.setVisible(importing.busy)
        self.progress.setValue(round(1000 * importing.fraction))
        self.accept_button.setEnabled(importing.ready)
        places: dict[str | None, str] = {None: "as a new table"}
        places.update((name, f"into {table.title}") for name, table in importing.pools.items())
        self.into.offer(places)
        self.into.display(importing.into)
        self.into.setVisible(len(places) > 1)
        self.form.refresh()
        self.question.ask(reading.name if reading else "", reading.question if reading else None)
        if reading and reading.error:
            text = f"{reading.name}: {reading.error}"[:_LONGEST_MESSAGE]
            self.problem.say(text, "problem", "Leave it out", importing.leave_out_file)
        else:
            error = preview.error if preview else None
            self.problem.say((error or "")[:_LONGEST_MESSAGE], "problem")
        self.summary.setText(_summary(preview) if preview else "")
        if importing.figure is not self._figure.figure:
            self._figure.display(importing.figure)
        self._fit()
        if self._awaited and preview and not importing.busy and self.isVisible():
            self._awaited = False
            self.first_control().setFocus()

    def _fit(self) -> None:
        wide = self.width() >= self._appearance.theme.px(_WIDE_EMS)
        self._figure.setVisible(wide and self._figure.figure is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()


def _summary(preview: Preview) -> str:
    if waiting := sum(bool(each.question or each.error) for each in preview.readings):
        return f"{counted(waiting, 'file')} of {len(preview.readings)} cannot be imported yet."
    if not preview.tables:
        return ""
    words = [f"Kept {preview.kept:,} of {preview.rows:,} rows."]
    if preview.left_out:
        words.append(f"Left out: {describe_counts(preview.left_out)}.")
    if skipped := sum(bool(each.skipped) for each in preview.readings):
        words.append(f"Skipped {counted(skipped, 'file')}; choose one above to see why.")
    results = []
    for table in preview.tables:
        people = {None: "", 1: ", 1 person"}.get(table.people, f", {table.people} people")
        problems = counted(len(table.rt_ms), f"{table.operation} problem")
        results.append(f"{problems}{people}")
    return " ".join([*words, f"Result: {'; '.join(results)}."])
