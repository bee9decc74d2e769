"""Leads through a lesson step by step, and performs its actions on the workspace."""

from collections import deque
from pathlib import Path

from mentalbm.lessons.notebook import Bookmark, Stage
from mentalbm.lessons.script import Call, Lesson

from ..workspace import Workspace
from .actions import ACTIONS, check_ready
from .challenge_checker import ChallengeChecker
from .script import builtin_challenges, builtin_lessons, read_lesson


class Guide:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._state = workspace, workspace.state
        self.checker = ChallengeChecker(workspace)
        self._waiting: deque[Call] = deque()
        self._acting = False
        self.explaining_soon = False  # as soon as the run has ended
        self._left_with: object = None  # the set-up after the lesson's own last action
        self._was_running = self._running()
        self._challenge: object = None  # the one on show
        self._protect_codes()
        workspace.state.lesson_changed.connect(self._protect_codes)
        workspace.state.opening.connect(self._start_over)
        for part in (workspace.training, workspace.studies, workspace.lab):
            part.changed.connect(self._follow_runs)
        workspace.settling.changed.connect(self._judge)

    @property
    def strayed(self) -> bool:
        """Has the user changed what the lesson's text relies on?"""
        return not self._acting and self._left_with not in (None, self._set_up())

    def _set_up(self) -> object:
        """The editor chooses and drops a drawn code as it is painted, which is no straying."""
        state = self._state
        drawn = self._workspace.codes.editing or state.code in state.drawn_names
        return state.settings, state.seed, None if drawn else state.code

    def _running(self) -> set[str]:
        """The kinds of run that are under way."""
        app = self._workspace
        kinds = {
            "training": app.training.running,
            "study": app.studies.running_on_request,
            "lab": app.lab.running_on_request,
        }
        return {kind for kind, running in kinds.items() if running}

    def _own(self) -> list[Lesson]:
        sources = {lesson.source for lesson in [*builtin_lessons(), builtin_challenges()]}
        begun = (bookmark.lesson for bookmark in self._workspace.notebook.begun)
        return [lesson for lesson in begun if lesson.source not in sources]

    def offered(self) -> list[Lesson]:
        return builtin_lessons() + self._own()

    def challenges(self) -> list[tuple[Lesson, int]]:
        """The built-in ones and the user's own, each as its lesson and its place there."""
        return [
            (lesson, place)
            for lesson in [builtin_challenges(), *self._own()]
            for place, step in enumerate(lesson.steps)
            if step.goal
        ]

    def open(self, lesson: Lesson, place: int | None = None) -> None:
        """Begin it, or go on from the step where it was left, unless a place is given."""
        notebook = self._workspace.notebook
        if (now := notebook.bookmark(lesson)) is None:
            now = Bookmark(lesson)
            notebook.begun.append(now)
        notebook.current = now
        self._enter(now, now.place if place is None else place)

    def open_file(self, path: Path) -> None:
        self.open(read_lesson(path))

    def close(self) -> None:
        self._leave_step()
        self._workspace.compare.predictions.close()
        self._workspace.notebook.current = None
        self._state.lesson_changed.emit()
        self._state.edited.emit()

    def forward(self) -> None:
        """Try the step, explain it once the run has ended (or if asked twice), then go on."""
        if (now := self._workspace.notebook.current) is None:
            return
        patient, self.explaining_soon = not self.explaining_soon, False
        if now.stage == Stage.WATCH and patient and self._running():
            self.explaining_soon = True
            self._state.lesson_changed.emit()
            self._state.edited.emit()
        elif not now.step_is_over:
            if now.stage == Stage.PREDICT:
                calls = now.step.on_try or []
                if not self._state.attempt(check_ready, self._workspace, calls):
                    return
                now.lock()
                self._perform(calls)
            explains = now.stage == Stage.PREDICT and now.step.explanation.strip()
            now.stage = Stage.WATCH if explains else Stage.EXPLAINED
            self._state.lesson_changed.emit()
            self._state.edited.emit()
        elif now.place + 1 < len(now.lesson.steps):
            self._enter(now, now.place + 1)
        else:
            now.place, now.stage = 0, Stage.PREDICT
            self.close()

    def back(self) -> None:
        """To the start of this step, or from there to the step before."""
        if now := self._workspace.notebook.current:
            self._enter(now, max(now.place - (now.stage == Stage.PREDICT), 0))

    def answer(self, text: str) -> None:
        if (now := self._workspace.notebook.current) and text != now.answers.get(now.place, ""):
            now.answer(text)
            self._state.edited.emit()

    def sign(self, name: str) -> None:
        self._workspace.notebook.sign(name)
        self._state.edited.emit()

    def _leave_step(self) -> None:
        self.explaining_soon = False
        self._waiting.clear()

    def _enter(self, bookmark: Bookmark, place: int) -> None:
        self._leave_step()
        self._workspace.compare.predictions.close()
        bookmark.place, bookmark.stage = place, Stage.PREDICT
        self._protect_codes()
        self._perform(bookmark.step.on_entry)
        self.checker.begin()
        self._state.lesson_changed.emit()
        self._state.edited.emit()

    def _protect_codes(self) -> None:
        """A try at a challenge must not cost a code that was drawn for another task."""
        now = self._workspace.notebook.current
        challenge = (now.lesson.source, now.place) if now and now.step.goal else None
        if challenge != self._challenge:
            self._challenge = challenge
            self.checker.begin()  # as when a file opens on it
            self._workspace.codes.protect(f"Challenge {challenge[1] + 1}" if challenge else "")

    def _perform(self, calls: list[Call]) -> None:
        self._waiting += calls
        self._catch_up()

    def _catch_up(self) -> None:
        """Perform the waiting actions, up to one that needs the live network to be ready."""
        training = self._workspace.training
        # Undoing a step's set-up takes back no study, and nothing of a sketch.
        with self._state.undo.step(sparing=("studies", "study", "predictions")):
            while self._waiting and not (
                ACTIONS[self._waiting[0].action].waits and (training.running or training.measuring)
            ):
                self._do(self._waiting.popleft())
        self._was_running = self._running()

    def _do(self, call: Call) -> None:
        on_track, self._acting = call.action == "reset" or not self.strayed, True
        try:
            with self._state.undoable("lesson's reset" if call.action == "reset" else ""):
                self._state.attempt(ACTIONS[call.action].do, self._workspace, call.argument)
        finally:
            self._acting = False
        if on_track:
            self._left_with = self._set_up()

    def _lock_if_begun_by_hand(self) -> None:
        """Pressing Train, Compare or Run can give the result away just as "Try it" does."""
        now, begun = self._workspace.notebook.current, self._running() - self._was_running
        if now and begun and now.step.on_try is not None:
            now.lock()
            self._state.notebook_changed.emit()
            self._state.edited.emit()

    def _start_over(self) -> None:
        self._leave_step()
        self._left_with, self._challenge = None, None
        self._workspace.codes.protect("")

    def _follow_runs(self) -> None:
        if not self._acting:
            self._lock_if_begun_by_hand()
            self._catch_up()
            if self.explaining_soon and not self._running():
                self.forward()

    def _judge(self) -> None:
        if not self._acting:
            self.checker.look()
