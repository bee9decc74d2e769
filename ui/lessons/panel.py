"""The side panel of lessons: the list to choose from, and one step at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QStackedWidget, QWidget

from ..style.appearance import Appearance
from ..widgets import dialogs
from ..widgets.controls import Button, frame, label, named
from ..widgets.layouts import across, down, holding
from ..widgets.reader import Reader
from ..workspace import Workspace
from ..workspace.notebook import Bookmark, Stage
from .guide import Guide


class AnswerBox(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Your answer")
        self.setPlaceholderText("Type your answer here. It goes into the handout.")
        self.setTabChangesFocus(True)


class LessonList(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.itemClicked.emit(self.currentItem())
        else:
            super().keyPressEvent(event)


class LessonPanel(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        guide: Guide,
        appearance: Appearance,
        close: Callable[[], object],
    ) -> None:
        super().__init__()
        self._workspace, self._guide, self._appearance = workspace, guide, appearance
        self.list = named(LessonList(), "Lessons")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(lambda _: self.start())
        self.list.currentRowChanged.connect(self._summarise)
        self._summary = label(role="muted", wrap=True)
        own = Button("Open your own…", self._open_file, tip="A lesson is a Markdown file")
        choosing = down((self.list, 1), self._summary, own)

        self.place = label(role="small", wrap=True)
        self.title = label(role="heading", wrap=True)
        self.text = Reader("Text of the step", snug=True)
        self.explanation = Reader("What happened", snug=True)
        self.strayed = label(
            "You changed the set-up, so the result may differ from the text.", "error", wrap=True
        )
        self.question = label(role="strong", wrap=True)
        self.answer = AnswerBox()
        self.answer.textChanged.connect(self._typed)
        self._asking = frame("info")
        self._asking.setLayout(down(self.question, self.answer, margin=8, gap=6))
        back = Button("Back", guide.back, "", "back", "Back (Page Up)", icon_only=True)
        self.next = Button("Next", guide.forward, "primary", tip="Page Down")
        buttons = across(back, Button("Lessons", guide.close, "quiet"), (self.next, 1), gap=4)
        following = down(
            self.title,
            (self.text, 1000),
            self._asking,
            self.strayed,
            (self.explanation, 1000),
            None,
            buttons,
            gap=6,
        )

        self._states = QStackedWidget()
        for layout in (choosing, following):
            self._states.addWidget(holding(layout))
        closer = Button("Close the lessons", close, "quiet", "close", icon_only=True)
        self.setLayout(down(across((self.place, 1), closer), (self._states, 1), margin=10, gap=2))
        workspace.state.changed.connect(self._observe)
        appearance.changed.connect(partial(self._observe, "lesson"))
        self._observe("lesson")

    def first_control(self) -> QWidget | None:
        """The answer while one is wanted, or typing it would set off the page's keys."""
        if (now := self._workspace.notebook.current) is None:
            return self.list
        wanted = now.step.question and now.stage == Stage.PREDICT and not self._appearance.projector
        return self.answer if wanted else None

    def start(self) -> None:
        self._guide.open(self._guide.offered()[max(self.list.currentRow(), 0)])

    def _open_file(self) -> None:
        if path := dialogs.ask_for_file(self, "Open a lesson", "Lessons (*.md *.markdown *.txt)"):
            self._workspace.state.attempt(self._guide.open_file, path)

    def _typed(self) -> None:
        if not self._workspace.state.attempt(self._guide.answer, self.answer.toPlainText()):
            self._observe("lesson")

    def _summarise(self, row: int) -> None:
        offered = self._guide.offered()
        self._summary.setText(offered[row].summary[:400] if 0 <= row < len(offered) else "")

    def _observe(self, topic: str) -> None:
        if topic in ("settings", "code", "training"):
            self.strayed.setVisible(self._guide.strayed)
        if topic != "lesson":
            return
        now = self._workspace.notebook.current
        self._states.setCurrentIndex(now is not None)
        if now:
            self._show_step(now)
            return
        self.place.setText("Lessons: predict, run, explain")
        row = max(self.list.currentRow(), 0)
        self.list.clear()
        self.list.addItems([lesson.title for lesson in self._guide.offered()])
        self.list.setCurrentRow(min(row, self.list.count() - 1))

    def _show_step(self, now: Bookmark) -> None:
        step, count = now.step, len(now.lesson.steps)
        explained = now.stage == Stage.EXPLAINED and bool(step.explanation.strip())
        self.place.setText(f"{now.place + 1} of {count} · {now.lesson.title[:80]}")
        self.title.setText(step.title[:120])
        presenting = self._appearance.projector
        self.text.read(step.text)
        self.text.setVisible(not explained)  # for room; Back brings it again
        self.explanation.read(f"### What happened\n\n{step.explanation}" if explained else "")
        self.explanation.setVisible(explained)
        self.strayed.setVisible(self._guide.strayed)
        self._asking.setVisible(bool(step.question))
        self.question.setText(step.question)
        self.answer.setVisible(not presenting)
        self.answer.setFixedHeight(self._appearance.theme.px(5))
        if (answer := now.answers.get(now.place, "")) != self.answer.toPlainText():
            self.answer.setPlainText(answer)
        if self._guide.explaining_soon:
            self.next.present("Running…")
        elif not now.step_is_over:
            self.next.present("Try it" if now.stage == Stage.PREDICT else "Explain")
        else:
            self.next.present("Next" if now.place + 1 < count else "Finish")
