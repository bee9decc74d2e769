"""The lessons begun, the place in each and the student's answers. `ui.lessons` acts on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from mentalbm.errors import InputError


@dataclass(frozen=True)
class Call:
    """One line of a lesson's actions, checked."""

    action: str
    argument: Any


@dataclass
class Step:
    title: str
    text: str = ""  # Markdown, as is the explanation
    question: str = ""
    explanation: str = ""  # kept back until the step has been tried
    on_entry: list[Call] = field(default_factory=list)
    on_try: list[Call] | None = None


@dataclass(frozen=True)
class Lesson:
    source: str
    title: str
    summary: str
    steps: tuple[Step, ...]


class Stage(IntEnum):
    PREDICT = 0
    WATCH = 1
    EXPLAINED = 2


@dataclass
class Bookmark:
    """How far a student has come in one lesson."""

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


@dataclass
class Notebook:
    student: str = ""
    begun: list[Bookmark] = field(default_factory=list)
    current: Bookmark | None = None

    @property
    def predicting(self) -> bool:
        now = self.current
        return bool(now and now.step.question and now.stage == Stage.PREDICT and now.step.on_try)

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
    def read(saved: Mapping[str, Any], parse_lesson: Callable[[str], Lesson]) -> "Notebook":
        def bookmark(its: Mapping[str, Any]) -> Bookmark:
            lesson = parse_lesson(its["source"])
            places = range(len(lesson.steps))
            answers = {places[int(place)]: text + "" for place, text in its["answers"].items()}
            return Bookmark(lesson, places[its["place"]], Stage(its["stage"]), answers)

        try:
            begun = [bookmark(each) for each in saved.get("begun", [])]
            current, student = saved.get("current"), saved.get("student", "")
            return Notebook(student + "", begun, None if current is None else begun[current])
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"Its lessons are damaged ({error}).") from error
