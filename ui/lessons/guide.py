"""Leads through a lesson step by step, and performs its actions on the workspace."""

from collections import deque
from pathlib import Path

from mentalbm.lessons.notebook import Bookmark, Stage
from mentalbm.lessons.script import Call, Lesson

from ..commands import attempt
from ..workspace import Workspace
from .actions import ACTIONS, check_ready, perform
from .challenge_checker import ChallengeChecker
from .script import builtin_challenges, builtin_lessons, read_lesson


class Guide:
    def __init__(self, workspace: Workspace) -> None:
        self._app, self._state = workspace, workspace.state
        self.checker = ChallengeChecker(workspace)
        self.explaining_soon = False  # as soon as the run has ended
        self._waiting: deque[Call] = deque()
        self._acting = False
        self._left_with: object = None  # the set-up after the lesson's own last action
        self._was_running = self._running()
        workspace.state.opening.connect(self._start_over)
        for part in (workspace.training, workspace.studies, workspace.lab):
            part.changed.connect(self._follow_runs)
        workspace.settling.changed.connect(self._judge)

    @property
    def strayed(self) -> bool:
        """Has the user changed what the lesson's text relies on?"""
        return not self._acting and self._left_with not in (None, self._set_up())

    def own_lessons(self) -> list[Lesson]:
        """A saved file's earlier wording of a built-in lesson is one too."""
        sources = {lesson.source for lesson in [*builtin_lessons(), builtin_challenges()]}
        return [now.lesson for now in self._app.notebook.begun if now.lesson.source not in sources]

    def offered(self) -> list[Lesson]:
        return builtin_lessons() + self.own_lessons()

    def challenges(self) -> list[tuple[Lesson, int]]:
        """The built-in ones and the user's own, each as its lesson and its place there."""
        return [
            (lesson, place)
            for lesson in [builtin_challenges(), *self.own_lessons()]
            for place, step in enumerate(lesson.steps)
            if step.goal
        ]

    def open(self, lesson: Lesson, place: int | None = None) -> None:
        """Begin it, or go on from the step where it was left, unless a place is given."""
        notebook = self._app.notebook
        if (now := notebook.bookmark(lesson)) is None:
            now = Bookmark(lesson)
            notebook.begun.append(now)
        notebook.current = now
        self._enter(now, now.place if place is None else place)

    def open_file(self, path: Path) -> None:
        self.open(read_lesson(path))

    def close(self) -> None:
        self._leave_step()
        self._app.notebook.current = None
        self._announce()

    def forward(self) -> None:
        """Try the step, explain it once the run has ended (or if asked twice), then go on."""
        if (now := self._app.notebook.current) is None:
            return
        if not now.step_is_over:
            attempt(self._try if now.stage == Stage.PREDICT else self._explain, now)
        elif now.place + 1 < len(now.lesson.steps):
            self._enter(now, now.place + 1)
        else:
            now.place, now.stage = 0, Stage.PREDICT
            self.close()

    def back(self) -> None:
        """To the start of this step, or from there to the step before."""
        if now := self._app.notebook.current:
            self._enter(now, max(now.place - (now.stage == Stage.PREDICT), 0))

    def answer(self, text: str) -> None:
        if (now := self._app.notebook.current) and text != now.answers.get(now.place, ""):
            now.answer(text)
            self._state.edited.emit()

    def sign(self, name: str) -> None:
        self._app.notebook.sign(name)
        self._state.edited.emit()

    def _enter(self, now: Bookmark, place: int) -> None:
        self._leave_step()
        now.place, now.stage = place, Stage.PREDICT
        self.checker.follow_lesson()
        self._perform(now.step.on_entry)
        self.checker.pass_over()
        self._announce()

    def _try(self, now: Bookmark) -> None:
        check_ready(self._app, now.step.on_try or [])
        now.lock()
        self._perform(now.step.on_try or [])
        now.stage = Stage.WATCH if now.step.explanation.strip() else Stage.EXPLAINED
        self._announce()

    def _explain(self, now: Bookmark) -> None:
        self.explaining_soon = bool(self._running()) and not self.explaining_soon
        if not self.explaining_soon:
            now.stage = Stage.EXPLAINED
        self._announce()

    def _announce(self) -> None:
        self._state.lesson_changed.emit()
        self._state.edited.emit()

    def _leave_step(self) -> None:
        self.explaining_soon = False
        self._waiting.clear()
        self._app.compare.predictions.close()

    def _start_over(self) -> None:
        self._leave_step()
        self._left_with = None

    def _perform(self, calls: list[Call]) -> None:
        """These after any that are waiting, up to one that needs the live network to be ready."""
        training = self._app.training
        self._waiting += calls
        # Undoing a step's set-up takes back no study, and nothing of a sketch.
        with self._state.undo.step(sparing=("studies", "study", "predictions")):
            while self._waiting:
                if ACTIONS[self._waiting[0].action].waits and (
                    training.running or training.measuring
                ):
                    break
                self._do(self._waiting.popleft())
        self._was_running = self._running()

    def _do(self, call: Call) -> None:
        on_track, self._acting = call.action == "reset" or not self.strayed, True
        try:
            with self._state.undoable("lesson's reset" if call.action == "reset" else ""):
                attempt(perform, self._app, call)
        finally:
            self._acting = False
        if on_track:
            self._left_with = self._set_up()

    def _set_up(self) -> object:
        """The editor chooses and drops a drawn code as it is painted, which is no straying."""
        state = self._state
        drawn = self._app.codes.editing or state.code in state.drawn_names
        return state.settings, state.seed, None if drawn else state.code

    def _running(self) -> set[int]:
        """Which of training, a study and an experiment are under way."""
        app = self._app
        runs = app.training.running, app.studies.running_on_request, app.lab.running_on_request
        return {kind for kind, running in enumerate(runs) if running}

    def _judge(self) -> None:
        if not self._acting:
            self.checker.look()

    def _follow_runs(self) -> None:
        if self._acting:
            return
        now = self._app.notebook.current
        # Pressing Train, Compare or Run can give the result away just as "Try it" does.
        if now and now.step.on_try is not None and self._running() - self._was_running:
            now.lock()
            self._state.notebook_changed.emit()
            self._state.edited.emit()
        self._perform([])
        if self.explaining_soon and not self._running():
            self.forward()
