"""A student's notebook: the lessons begun, the place in each, and all that was answered or won."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from typing import Any

from mentalbm.errors import InputError
from mentalbm.lessons.goals import MEASURES, Try, wins
from mentalbm.lessons.script import Lesson, Step, parse_script

MAX_NAME = 100  # characters
MAX_ANSWER = 5000


class Stage(IntEnum):
    PREDICT = 0
    WATCH = 1
    EXPLAINED = 2


@dataclass
class Bookmark:
    """How far a student has come in one lesson. The sets and dictionaries are by step."""

    lesson: Lesson
    place: int = 0
    stage: Stage = Stage.PREDICT
    answers: dict[int, str] = field(default_factory=dict)
    tried: set[int] = field(default_factory=set)  # the run has started at least once
    locked: set[int] = field(default_factory=set)  # the answer was there before the first run
    tries: dict[int, Try] = field(default_factory=dict)  # the last at a challenge
    wins: dict[int, Try] = field(default_factory=dict)  # the first

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def step_is_over(self) -> bool:
        return self.stage == Stage.EXPLAINED or self.step.on_try is None

    @property
    def has_work(self) -> bool:
        """False for a lesson that was only looked at."""
        return bool(self.tries) or any(text.strip() for text in self.answers.values())

    def answer(self, text: str) -> None:
        if self.place in self.locked:
            raise InputError("This prediction was locked when its run started.")
        if len(text) > MAX_ANSWER:
            raise InputError(f"An answer can have at most {MAX_ANSWER:,} characters.")
        self.answers[self.place] = text

    def lock(self) -> None:
        """The run starts. Whatever is written after the first one no longer predicts it."""
        if self.place not in self.tried and self.answers.get(self.place, "").strip():
            self.locked.add(self.place)
        self.tried.add(self.place)

    def record(self, place: int, attempt: Try) -> None:
        self.tries[place] = attempt
        if wins(self.lesson.steps[place].goal, attempt):
            self.wins.setdefault(place, attempt)

    def standing(self, place: int) -> str:
        """How a challenge stands, in words; empty if it was never tried."""
        if won := self.wins.get(place):
            return f"Won with {won.set_up}."
        if last := self.tries.get(place):
            missed = [term for term in self.lesson.steps[place].goal if not term.met(last)]
            return f"Not won yet. {'; '.join(term.shortfall(last) for term in missed)}."
        return ""

    def saved(self) -> dict[str, Any]:
        return {
            # Its own text, so that answers keep their questions whatever happens to the file.
            "source": self.lesson.source,
            "place": self.place,
            "stage": int(self.stage),
            "answers": dict(self.answers),
            "tried": sorted(self.tried),
            "locked": sorted(self.locked),
            "tries": {place: asdict(attempt) for place, attempt in self.tries.items()},
            "wins": {place: asdict(attempt) for place, attempt in self.wins.items()},
        }

    @staticmethod
    def read(saved: Mapping[str, Any], lesson: Lesson) -> "Bookmark":
        places = range(len(lesson.steps))

        def by_step(key: str, read: Callable[[Any, Step], Any]) -> dict[int, Any]:
            items = {places[int(place)]: item for place, item in saved.get(key, {}).items()}
            return {place: read(item, lesson.steps[place]) for place, item in items.items()}

        here, stage = places[saved["place"]], Stage(saved["stage"])
        # Formats 1 and 2 locked nothing, and tell only how far the student had come.
        tried = saved.get("tried", places[: here + (stage != Stage.PREDICT)])
        return Bookmark(
            lesson,
            here,
            stage,
            answers=by_step("answers", lambda text, _: text + ""),
            tried={places[place] for place in tried},
            locked={places[place] for place in saved.get("locked", [])},
            tries=by_step("tries", _read_try),
            wins=by_step("wins", _read_try),
        )


def _read_try(saved: Mapping[str, Any], step: Step) -> Try:
    values = {}
    for name in (condition.measure for condition in step.goal):
        value, kind = saved["values"][name], str if MEASURES[name].names else float
        values[name] = None if value is None else kind(value)
    return Try(saved["set_up"] + "", values)


@dataclass
class Notebook:
    student: str = ""
    begun: list[Bookmark] = field(default_factory=list)
    current: Bookmark | None = None
    picked: list[str] = field(default_factory=list)  # the handout's figures
    put_away: bool = False  # the panel is closed, so the file should open with no lesson showing

    @property
    def predicting(self) -> bool:
        now = self.current
        return bool(now and now.step.question and now.stage == Stage.PREDICT and now.step.on_try)

    def sign(self, name: str) -> None:
        self.student = " ".join(name.split())[:MAX_NAME]

    def bookmark(self, lesson: Lesson) -> Bookmark | None:
        return next((mark for mark in self.begun if mark.lesson.source == lesson.source), None)

    def saved(self) -> dict[str, Any]:
        showing = self.current if not self.put_away else None
        return {
            "student": self.student,
            "begun": [bookmark.saved() for bookmark in self.begun],
            "current": None if showing is None else self.begun.index(showing),
            "picked": list(self.picked),
        }

    @staticmethod
    def read(saved: Mapping[str, Any], parse: Callable[[str], Lesson] = parse_script) -> "Notebook":
        try:
            begun = [
                Bookmark.read(entry, parse(entry["source"])) for entry in saved.get("begun", [])
            ]
            current = None if saved.get("current") is None else begun[saved["current"]]
            picked = [name + "" for name in saved.get("picked", [])]
            return Notebook(saved.get("student", "") + "", begun, current, picked)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"Its lessons are damaged ({error}).") from error
