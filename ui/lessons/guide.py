"""Leads through a lesson step by step, and performs its actions on the workspace."""

from collections import deque
from pathlib import Path

from mentalbm.errors import InputError

from ..workspace import Workspace
from ..workspace.notebook import Bookmark, Call, Lesson, Stage
from .actions import ACTIONS
from .script import builtin_lessons, read_lesson

MAX_ANSWER = 5000  # characters


class Guide:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._state = workspace, workspace.state
        self._waiting: deque[Call] = deque()
        self._acting = False
        self.explaining_soon = False  # as soon as the run has ended
        self._left_with: object = None  # the set-up after the lesson's own last action
        workspace.state.changed.connect(self._follow)

    @property
    def strayed(self) -> bool:
        """Has the user changed what the lesson's text relies on?"""
        return not self._acting and self._left_with not in (None, self._set_up())

    def _set_up(self) -> object:
        return self._state.settings, self._state.seed, self._state.code

    def _running(self) -> bool:
        workspace = self._workspace
        return bool(
            workspace.training.running or workspace.studies.running or workspace.lab.running
        )

    def offered(self) -> list[Lesson]:
        builtin = builtin_lessons()
        sources = {lesson.source for lesson in builtin}
        begun = (each.lesson for each in self._workspace.notebook.begun)
        return builtin + [lesson for lesson in begun if lesson.source not in sources]

    def open(self, lesson: Lesson) -> None:
        """Begin it, or go on from the step where it was left."""
        notebook = self._workspace.notebook
        now = next((each for each in notebook.begun if each.lesson.source == lesson.source), None)
        if now is None:
            now = Bookmark(lesson)
            notebook.begun.append(now)
        notebook.current = now
        self._enter(now, now.place)

    def open_file(self, path: Path) -> None:
        self.open(read_lesson(path))

    def close(self) -> None:
        self._workspace.notebook.current, self.explaining_soon = None, False
        self._waiting.clear()
        self._state.announce("lesson", edited=True)

    def forward(self) -> None:
        """Try the step, explain it once the run has ended (or if asked twice), then go on."""
        if (now := self._workspace.notebook.current) is None:
            return
        patient, self.explaining_soon = not self.explaining_soon, False
        if now.stage == Stage.WATCH and patient and self._running():
            self.explaining_soon = True
            self._state.announce("lesson", edited=True)
        elif not now.step_is_over:
            if now.stage == Stage.PREDICT:
                self._perform(now.step.on_try or [])
            explains = now.stage == Stage.PREDICT and now.step.explanation.strip()
            now.stage = Stage.WATCH if explains else Stage.EXPLAINED
            self._state.announce("lesson", edited=True)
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
            if len(text) > MAX_ANSWER:
                raise InputError(f"An answer can have at most {MAX_ANSWER:,} characters.")
            now.answers[now.place] = text
            self._state.edited.emit()

    def _enter(self, bookmark: Bookmark, place: int) -> None:
        bookmark.place, bookmark.stage, self.explaining_soon = place, Stage.PREDICT, False
        self._waiting.clear()
        self._perform(bookmark.step.on_entry)
        self._state.announce("lesson", edited=True)

    def _perform(self, calls: list[Call]) -> None:
        self._waiting += calls
        self._follow("training")

    def _follow(self, topic: str) -> None:
        if topic == "notebook":  # another one has been opened
            self.explaining_soon, self._left_with = False, None
            self._waiting.clear()
        if topic not in ("training", "studies", "lab") or self._acting:
            return
        workspace = self._workspace
        while self._waiting and not (
            ACTIONS[self._waiting[0].action].waits and workspace.training.running
        ):
            call = self._waiting.popleft()
            on_track, self._acting = call.action == "reset" or not self.strayed, True
            try:
                self._state.attempt(ACTIONS[call.action].do, workspace, call.argument)
            finally:
                self._acting = False
            if on_track:
                self._left_with = self._set_up()
        if self.explaining_soon and not self._running():
            self.forward()
