"""The side panel of lessons: the list to choose from, and one step at a time."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from mentalbm.lessons.notebook import Bookmark, Stage

from ..commands import attempt
from ..style.stylesheet import set_role
from ..widgets.controls import Button, label
from ..widgets.layouts import hbox, holding, scrolling, vbox
from ..widgets.reader import Reader
from ..workspace import Workspace
from .challenge_card import ChallengeCard
from .chooser import Chooser
from .guide import Guide
from .question import QuestionCard


class LessonPanel(QWidget):
    def __init__(self, workspace: Workspace, guide: Guide, close: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._guide, state = workspace, guide, workspace.state
        self.chooser = Chooser(workspace, guide)
        self.place = label(role="small", wrap=True)
        self.title = label(role="heading", wrap=True)
        self.text = Reader("Text of the step", snug=True)
        self.explanation = Reader("What happened", snug=True)
        self.strayed = label(
            "You changed the set-up, so the result may differ from the text.", "error", wrap=True
        )
        self.asking = QuestionCard(workspace.appearance, self._answer)
        self.challenge = ChallengeCard(guide.checker.try_now)
        parts = (self.text, 1000), self.asking, self.challenge, self.strayed
        self.step = scrolling(
            vbox(self.title, *parts, (self.explanation, 1000), None, gap=6), "The step"
        )
        back = Button("Back", guide.back, "", "back", "Back (Page Up)", icon_only=True)
        self.next = Button("Next", guide.forward, "primary", tip="Page Down")
        buttons = hbox(back, Button("All", guide.close, "quiet"), (self.next, 1), gap=4)

        self._states = QStackedWidget()
        self._states.addWidget(self.chooser)
        self._states.addWidget(holding(vbox((self.step, 1), buttons, gap=6)))
        closer = Button("Close the lessons", close, "quiet", "close", icon_only=True)
        self.setLayout(vbox(hbox((self.place, 1), closer), (self._states, 1), margin=10, gap=2))
        for signal in (state.lesson_changed, state.notebook_changed, workspace.appearance.changed):
            signal.connect(self._refresh)
        for signal in (workspace.training.changed, workspace.ready.changed, state.page_changed):
            signal.connect(self._show_standing)
        self._refresh()

    def first_control(self) -> QWidget | None:
        """The answer while one is wanted, or typing it would set off the page's keys."""
        self._refresh()  # the side panel hears of a new step first, and only a shown box has focus
        if (now := self._workspace.notebook.current) is None:
            return self.chooser.list
        box = self.asking.box
        return box if box.isVisibleTo(self) and now.stage == Stage.PREDICT else None

    def _answer(self, text: str) -> None:
        attempt(self._guide.answer, text)
        self._refresh()

    def _refresh(self) -> None:
        now = self._workspace.notebook.current
        self._states.setCurrentIndex(now is not None)
        if now:
            self._show_step(now)
        else:
            self.place.setText("Lessons: predict, run, explain")
            self.chooser.refresh()
            self.chooser.student.setVisible(not self._workspace.appearance.projector)

    def _show_standing(self) -> None:
        workspace = self._workspace
        if now := workspace.notebook.current:
            self.strayed.setVisible(self._guide.strayed and now.step.on_try is not None)
            training = workspace.training.running or workspace.ready.busy
            self.challenge.display(now, training, bool(workspace.codes_wanted()))

    def _show_step(self, now: Bookmark) -> None:
        step, count = now.step, len(now.lesson.steps)
        over = now.stage == Stage.EXPLAINED or now.place in now.wins
        explained = over and bool(step.explanation.strip())
        self.place.setText(f"{now.place + 1} of {count} · {now.lesson.title[:80]}")
        self.title.setText(step.title[:120])
        self.text.read(step.text)
        self.text.setVisible(bool(step.text.strip()) and not explained)  # Back brings it again
        self.explanation.read(f"### What happened\n\n{step.explanation}" if explained else "")
        self.explanation.setVisible(explained)
        self.asking.display(now)
        self._show_standing()
        set_role(self.next, "" if step.goal else "primary")
        if self._guide.explaining_soon:
            self.next.present("Running…")
        elif not now.step_is_over:
            self.next.present("Try it" if now.stage == Stage.PREDICT else "Explain")
        else:
            self.next.present("Next" if now.place + 1 < count else "Finish")
