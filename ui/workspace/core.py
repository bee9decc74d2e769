"""Puts the parts together, and turns them into the `Work` of a saved file and back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from mentalbm.errors import InputError
from mentalbm.lessons.notebook import Notebook, Stage
from mentalbm.lessons.script import Lesson
from mentalbm.storage import Work

from ..style.appearance import Appearance
from .codes import Codes
from .comparing import Comparing
from .document import Document
from .exploring import Exploring
from .ready_network import ReadyNetwork
from .saving import from_file, sketch_on_show, to_file
from .settling import Settling
from .state import FIRST_PAGE, State
from .studies import Studies
from .tables import Tables
from .training import Training
from .work import FIRST_CODE

if TYPE_CHECKING:
    from .lab import Lab
    from .people import People


class Workspace:
    def __init__(
        self,
        home: Path,
        appearance: Appearance,
        parse_lesson: Callable[[str], Lesson],
        parent: QObject,
    ) -> None:
        """`home` is the user's own folder. `parse_lesson` reads the lessons in a saved file."""
        self.home, self._parse_lesson = home, parse_lesson
        self.state = state = State(appearance, parent)
        self.appearance = appearance
        self.worker = state.worker
        # Each hears of a change in this order, so a part comes after those that it uses.
        self.codes = Codes(state)
        self.training = Training(state)
        self.settling = Settling(state, self.training)
        self.tables = Tables(state)
        self.studies = Studies(state)
        self.compare = Comparing(state, self.studies, self.tables, self._awaits_a_curve)
        self.notebook = Notebook()
        self.ready = ReadyNetwork(state, self.training, self.codes_wanted)
        self.settling.changed.connect(self.ready.catch_up)
        self.exploring = Exploring(state, self.codes, self.training, self.ready, self.settling)
        self.undo = state.undo
        self.document = Document(state, home, self.gather, self.restore)

    # These two are loaded when first wanted: their imports would slow the start.

    @cached_property
    def people(self) -> "People":
        from .people import People
        from .rivals import Rivals

        parts = self.state, self.training, self.ready, self.studies
        return People(self.state, self.tables, Rivals(*parts, lambda: self.predicting))

    @cached_property
    def lab(self) -> "Lab":
        from .lab import Lab

        return Lab(self.state, self.settling, lambda: self.predicting)

    @property
    def predicting(self) -> bool:
        """Does the lesson's step ask for a prediction that has not been tried yet?"""
        now = self.notebook.current
        return bool(now and now.step.on_try is not None and now.stage == Stage.PREDICT)

    @property
    def hides_the_curve(self) -> bool:
        """Would the chosen code's curve give a prediction away, be it one of a later step?"""
        return self.predicting or self.state.code in self._codes_to_sketch()

    def _awaits_a_curve(self) -> bool:
        return self.predicting or bool(self._codes_to_sketch())

    def _codes_to_sketch(self) -> list[str]:
        begun = self.state.work.predictions.values()
        codes = [sketch.code for sketch in begun if sketch.drawn and not sketch.locked]
        if now := self.notebook.current:
            ahead = set(range(now.place, len(now.lesson.steps))).difference(now.tried)
            calls = [call for place in ahead for call in now.lesson.steps[place].on_entry]
            codes += [call.argument or FIRST_CODE for call in calls if call.action == "sketch"]
        return codes

    def codes_wanted(self) -> list[str]:
        page = self.state.page
        if self.predicting and page != "explore":
            return []
        if page == "settle":
            return self.settling.live_codes
        asks = page in ("explore", "people") or (page == "train" and self.training.expects_a_result)
        return [self.state.code] if asks else []

    def gather(self) -> Work:
        state = self.state
        view = {
            "page": state.page,
            "number": state.number,
            "problem": self.settling.asked.problem_name,
            "study": self.studies.selected,
            "study_view": self.compare.options.view,
            "people": self.tables.chosen,
        }
        work = to_file(state.work, view, self.compare.predictions.title)
        # Loading the Lab just for this would make the first recovery copy stall the window.
        lab = self.lab.saved() if "lab" in vars(self) else {}
        return replace(work, lab=lab, lesson=self.notebook.saved())

    def restore(self, saved: Work) -> None:
        state = self.state
        # Only these two can refuse, and they do so before anything has changed.
        notebook = Notebook.read(saved.lesson, self._parse_lesson)
        self.lab.restore(saved.lab)
        state.opening.emit()
        self.training.pause()
        self.codes.close_editor()
        self.notebook = notebook
        work = replace(from_file(saved, state.show_error), lab_options=state.work.lab_options)
        state.adopt(work, edit=False)
        self.settling.start_over()
        self.compare.predictions.title = sketch_on_show(saved)
        trained = saved.code in work.histories
        self._restore_view({"page": FIRST_PAGE, **saved.view})
        if trained and saved.code not in state.codes:  # made by a command, in a code with no card
            self.settling.visit(saved.histories[saved.code].network, f"{saved.code}, from the file")
        self.undo.forget()
        state.lesson_changed.emit()

    def _restore_view(self, view: Mapping[str, Any]) -> None:
        commands: dict[str, Callable[[str], object]] = {
            "number": self.state.show_number,
            "problem": self.settling.ask,
            "study_view": lambda name: self.compare.show(view=name),
            "page": self.state.show_page,
        }
        for name, command in commands.items():
            with suppress(InputError):  # where the user was looking is not worth a refusal
                command(str(view.get(name, "")))
