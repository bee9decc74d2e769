"""The lesson being followed, the place in it, and the student's answers."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mentalbm.errors import InputError

from .lesson_actions import Call
from .lesson_script import Lesson, Step, builtin_lessons, parse_lesson, read_lesson

if TYPE_CHECKING:
    from .core import Workspace

MAX_ANSWER = 5000  # characters


class Stage(IntEnum):
    PREDICT = 0
    WATCH = 1
    EXPLAINED = 2


@dataclass
class Progress:
    lesson: Lesson
    place: int = 0
    stage: Stage = Stage.PREDICT
    answers: dict[int, str] = field(default_factory=dict)  # by step

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def step_is_over(self) -> bool:
        return self.stage == Stage.EXPLAINED or self.step.on_try is None


@dataclass(frozen=True)
class Notebook:
    """What a saved file holds of the lessons."""

    student: str
    begun: list[Progress]
    current: Progress | None


def _read_progress(saved: Mapping[str, Any]) -> Progress:
    lesson = parse_lesson(saved["source"])
    places = range(len(lesson.steps))
    answers = {places[int(place)]: text + "" for place, text in saved["answers"].items()}
    return Progress(lesson, places[saved["place"]], Stage(saved["stage"]), answers)


class Lessons:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.student = ""
        self.begun: list[Progress] = []
        self.current: Progress | None = None
        self._waiting: deque[Call] = deque()
        self._acting = False
        self.explaining_soon = False  # as soon as the run has ended
        self._left_with: object = None  # the set-up after the lesson's own last action
        workspace.changed.connect(self._follow)

    @property
    def strayed(self) -> bool:
        """Has the user changed what the lesson's text relies on?"""
        return not self._acting and self._left_with not in (None, self._set_up())

    @property
    def predicting(self) -> bool:
        now = self.current
        return bool(now and now.step.question and now.stage == Stage.PREDICT and now.step.on_try)

    def _set_up(self) -> object:
        return self._workspace.settings, self._workspace.seed, self._workspace.code

    def _running(self) -> bool:
        w = self._workspace
        return bool(w.training.running or w.studies.running or w.lab.running)

    def offered(self) -> list[Lesson]:
        builtin = builtin_lessons()
        sources = {lesson.source for lesson in builtin}
        return builtin + [each.lesson for each in self.begun if each.lesson.source not in sources]

    def progress_in(self, lesson: Lesson) -> Progress | None:
        return next((each for each in self.begun if each.lesson.source == lesson.source), None)

    def open(self, lesson: Lesson) -> None:
        """Begin it, or go on from the step where it was left."""
        self.current = self.progress_in(lesson)
        if self.current is None:
            self.current = Progress(lesson)
            self.begun.append(self.current)
        self._enter(self.current, self.current.place)

    def open_file(self, path: Path) -> None:
        self.open(read_lesson(path))

    def close(self) -> None:
        self.current, self.explaining_soon = None, False
        self._waiting.clear()
        self._announce()

    def forward(self) -> None:
        """Try the step, explain it once the run has ended (or if asked twice), then go on."""
        if (now := self.current) is None:
            return
        patient, self.explaining_soon = not self.explaining_soon, False
        if now.stage == Stage.WATCH and patient and self._running():
            self.explaining_soon = True
            self._announce()
        elif not now.step_is_over:
            if now.stage == Stage.PREDICT:
                self._perform(now.step.on_try or [])
            explains = now.stage == Stage.PREDICT and now.step.explanation.strip()
            now.stage = Stage.WATCH if explains else Stage.EXPLAINED
            self._announce()
        elif now.place + 1 < len(now.lesson.steps):
            self._enter(now, now.place + 1)
        else:
            now.place, now.stage = 0, Stage.PREDICT
            self.close()

    def back(self) -> None:
        """To the start of this step, or from there to the step before."""
        if now := self.current:
            self._enter(now, max(now.place - (now.stage == Stage.PREDICT), 0))

    def answer(self, text: str) -> None:
        if self.current and text != self.current.answers.get(self.current.place, ""):
            if len(text) > MAX_ANSWER:
                raise InputError(f"An answer can have at most {MAX_ANSWER:,} characters.")
            self.current.answers[self.current.place] = text
            self._workspace.edited.emit()

    def name_student(self, name: str) -> None:
        self.student = " ".join(name.split())[:100]
        self._workspace.edited.emit()

    def saved(self) -> dict[str, Any]:
        # With its own text, so that answers keep their questions whatever happens to the file.
        begun = [
            {
                "source": each.lesson.source,
                "place": each.place,
                "stage": int(each.stage),
                "answers": {str(place): text for place, text in each.answers.items()},
            }
            for each in self.begun
        ]
        current = None if self.current is None else self.begun.index(self.current)
        return {"student": self.student, "begun": begun, "current": current}

    @staticmethod
    def read_notebook(saved: Mapping[str, Any]) -> Notebook:
        try:
            begun = [_read_progress(each) for each in saved.get("begun", [])]
            current, student = saved.get("current"), saved.get("student", "")
            return Notebook(student + "", begun, None if current is None else begun[current])
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"Its lessons are damaged ({error}).") from error

    def restore(self, notebook: Notebook) -> None:
        self.student, self.begun, self.current = notebook.student, notebook.begun, notebook.current
        self.explaining_soon, self._left_with = False, None
        self._waiting.clear()
        self._workspace.changed.emit("lesson")

    def _enter(self, progress: Progress, place: int) -> None:
        progress.place, progress.stage, self.explaining_soon = place, Stage.PREDICT, False
        self._waiting.clear()
        self._perform(progress.step.on_entry)
        self._announce()

    def _perform(self, calls: list[Call]) -> None:
        self._waiting += calls
        self._follow("training")

    def _follow(self, topic: str) -> None:
        if topic not in ("training", "studies", "lab") or self._acting:
            return
        w = self._workspace
        while self._waiting and not (self._waiting[0].action.waits and w.training.running):
            call = self._waiting.popleft()
            on_track, self._acting = call.name == "reset" or not self.strayed, True
            try:
                w.attempt(call.action.do, w, call.argument)
            finally:
                self._acting = False
            if on_track:
                self._left_with = self._set_up()
        if self.explaining_soon and not self._running():
            self.forward()

    def _announce(self) -> None:
        self._workspace.changed.emit("lesson")
        self._workspace.edited.emit()
