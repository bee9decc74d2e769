"""Puts the parts together, and turns them into the `Work` of a saved file and back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from mentalbm.errors import InputError
from mentalbm.lessons.notebook import Notebook
from mentalbm.lessons.script import Lesson
from mentalbm.model.codes import CODES
from mentalbm.storage import Work

from .codes import Codes
from .document import Document
from .settling import Settling
from .state import State
from .studies import Studies
from .tables import Tables
from .training import Training
from .undo import Pieces, Undo
from .worker import Worker

if TYPE_CHECKING:
    from .lab import Lab
    from .people import People


class Workspace:
    def __init__(self, home: Path, parse_lesson: Callable[[str], Lesson], parent: QObject) -> None:
        """`home` is the user's own folder. `parse_lesson` reads the lessons in a saved file."""
        self.home, self._parse_lesson = home, parse_lesson
        self.state = state = State(parent)
        self.worker = worker = Worker(parent)
        worker.refused.connect(state.show_error)
        # Each hears of a change in this order, so a part comes after those that it uses.
        self.codes = Codes(state)
        self.training = Training(state, worker)
        self.settling = Settling(state, worker, self.training)
        self.tables = Tables(state)
        self.studies = Studies(state, worker, self.tables, self.settling)
        self.notebook = Notebook()
        self.undo = Undo(state, worker, self._pieces, self._put_back)
        self.document = Document(state, worker, home / "recovery", self.gather, self.restore)

    # These two are loaded when first wanted: their imports would slow the start.

    @cached_property
    def people(self) -> "People":
        from .people import People

        return People(self.state, self.worker, self.tables, self.training, self.studies)

    @cached_property
    def lab(self) -> "Lab":
        from .lab import Lab

        return Lab(self.state, self.worker, self.settling)

    def _saved_lab(self) -> Mapping[str, Any]:
        """Loading it just for this would make the first recovery copy stall the window."""
        return self.lab.saved() if "lab" in vars(self) else {}

    def gather(self) -> Work:
        state = self.state
        view = {
            "page": state.page,
            "number": state.number,
            "problem": self.settling.network.task.describe(self.settling.problem),
            "study": self.studies.selected,
            "study_view": self.studies.options.view,
            "people": self.tables.chosen,
            "extras": state.extras.saved(),
        }
        histories = dict(self.training.histories)
        studies = {name: study for name, study in self.studies.kept.items() if study.groups}
        tables, lab, lesson = self.tables.own, self._saved_lab(), self.notebook.saved()
        chosen = state.settings, state.code, state.seed
        return Work(*chosen, histories, studies, tables, lab, lesson, view, self.codes.own)

    def restore(self, work: Work) -> None:
        state = self.state
        # Only these two can refuse, and they do so before anything has changed.
        notebook = Notebook.read(work.lesson, self._parse_lesson)
        self.lab.restore(work.lab)
        self._adopt(notebook)
        state.settings, state.seed = work.settings, work.seed
        self.codes.close_editor()
        self.codes.restore(work.codes)
        state.code = work.code if work.code in state.codes else next(iter(CODES))
        self.training.restore(dict(work.histories))
        self.tables.restore(work.tables)
        self.studies.restore(work.studies)
        self.settling.start_over()
        for signal in (state.settings_changed, state.code_changed, state.codes_changed):
            signal.emit()
        state.extras.restore(work.view.get("extras"))
        trained = work.code in work.histories
        self._restore_view({"page": "train" if trained else "numbers", **work.view})
        if (
            trained and work.code not in state.codes
        ):  # made by a command, in a code that has no card
            self.settling.visit(work.histories[work.code].network, f"{work.code}, from the file")
        self.undo.forget()

    def _restore_view(self, view: Mapping[str, Any]) -> None:
        commands: dict[str, Callable[[str], object]] = {
            "number": self.state.show_number,
            "problem": self.settling.ask,
            "study": self.studies.select,
            "study_view": lambda name: self.studies.show(view=name),
            "people": self.tables.choose,
            "page": self.state.show_page,
        }
        for name, command in commands.items():
            with suppress(InputError):  # where the user was looking is not worth a refusal
                command(str(view.get(name, "")))

    def _pieces(self) -> Pieces:
        """All that Undo can bring back."""
        state = self.state
        kinds: dict[str, Mapping[str, Any]] = {
            "settings": {"": state.settings},
            "seed": {"": state.seed},
            "codes": {code.name: code for code in self.codes.own},
            "histories": self.training.histories,
            "studies": {name: study for name, study in self.studies.kept.items() if study.groups},
            "tables": {table.name: table for table in self.tables.own},
            "lesson": {"": self.notebook.saved()},
            "extras": state.extras.saved(),
            **{f"lab {part}": content for part, content in self._saved_lab().items()},
        }
        return {(kind, name): each for kind, its in kinds.items() for name, each in its.items()}

    def _put_back(self, pieces: Pieces, changed: set[str]) -> None:
        """Restore only the parts that have changed, so that the others' work goes on."""
        state = self.state

        def of(kind: str) -> dict[str, Any]:
            return {name: each for (its, name), each in pieces.items() if its == kind}

        if "settings" in changed:
            state.settings = pieces["settings", ""]
        if changed & {"codes", "settings"}:
            self.codes.restore(tuple(of("codes").values()))
        before = state.code
        state.code = next(c for c in (of("code").get(""), before, *CODES) if c in state.codes)
        if changed & {"histories", "seed"}:
            state.seed = pieces["seed", ""]
            self.training.restore(of("histories"))
        if changed & {"histories", "seed"} or state.code != before:
            state.code_changed.emit()
        if "settings" in changed:
            state.settings_changed.emit()
        if "codes" in changed:
            state.codes_changed.emit()
        if "tables" in changed:
            self.tables.restore(list(of("tables").values()))
        if "studies" in changed:
            self.studies.restore(of("studies"))
        if any(kind.startswith("lab ") for kind in changed):
            parts = {kind for kind, _ in pieces if kind.startswith("lab ")}
            self.lab.restore({kind.removeprefix("lab "): of(kind) for kind in parts})
        if "lesson" in changed:
            self._adopt(Notebook.read(pieces["lesson", ""], self._parse_lesson))
        if "extras" in changed:
            state.extras.put_back(of("extras"))

    def _adopt(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.state.opened.emit()
        self.state.lesson_changed.emit()
