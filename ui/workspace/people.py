"""The People page: which view it has, and the figures of people beside networks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mentalbm.analysis.effects import Networks
from mentalbm.analysis.statistics import PREDICTORS

from ..figures.people import ARRANGEMENTS, Options, Shown, show_run, show_table
from ..figures.spec import Figure
from .importing import Importing
from .state import State, known
from .studies import Studies
from .tables import Tables
from .timed_test import TimedTest
from .training import Training
from .worker import Worker

VIEWS = {"data": "Data", "test": "Take the test", "import": "Preview"}


class People:
    def __init__(
        self, state: State, worker: Worker, tables: Tables, training: Training, studies: Studies
    ) -> None:
        self._state, self._worker, self._tables = state, worker, tables
        self._training, self._studies = training, studies
        self.view = "data"
        self.options = Options()
        self.importing = Importing(state, worker, tables)
        self.test = TimedTest(state, worker, tables)
        self.shown: dict[str, Shown] = {}  # by view, as the worker last made them
        self._asked: dict[str, object] = {}
        state.changed.connect(self._follow)
        self._follow("page")  # it may be the opening of its own page that brought it in

    @property
    def views(self) -> list[str]:
        """The view "import" exists only while files wait to be imported."""
        return [view for view in VIEWS if view != "import" or self.importing.open]

    @property
    def operation(self) -> str:
        """Of the times on show."""
        return "addition" if self.view == "test" else self._tables.current.operation

    @property
    def networks_from(self) -> str | None:
        """Where the networks beside them come from: "study", "live", or nowhere yet."""
        return self._source(self.operation)

    def _source(self, operation: str) -> str | None:
        study, network = self._studies.study, self._training.history.network
        if study and study.groups and study.plan.settings.operation == operation:
            return "study"
        return "live" if network.epoch and network.settings.operation == operation else None

    def show_view(self, view: str) -> None:
        self.view = known("view of people", view, self.views)
        self._state.announce("people")

    def show(self, **changes: Any) -> None:
        """Change how a table is shown; the keywords are the fields of Options."""
        options = replace(self.options, **changes)
        known("arrangement", options.arrangement, ARRANGEMENTS)
        known("measure of size", options.predictor, PREDICTORS)
        self.options = options
        self._state.announce("people")

    def train_network(self) -> None:
        """Have a live network that knows the operation on show."""
        self._state.change_settings({"operation": self.operation})
        self._training.finish_at_once()

    def import_files(self, paths: Sequence[str | Path], into: str | None = None) -> None:
        """Read files and folders, and show the preview. They join any that wait there."""
        if paths:
            self.importing.add(paths, into)
            self.show_view("import")
            if self._state.page != "people":
                self._state.show_page("people")

    def figure_maker(self) -> Callable[[], list[Figure]]:
        """Notes the state now. The function, safe on a worker, draws the user's own tables."""
        options = self.options
        sources = [(table, *self._networks(table.operation)) for table in self._tables.own]
        return lambda: [show_table(t, find(*its), options).figure for t, find, its in sources]

    def _networks(
        self, operation: str
    ) -> tuple[Callable[..., Networks | None], tuple[object, ...]]:
        """A function and its arguments: measuring a study again is work for the worker."""
        source = self._source(operation)
        if source == "study" and (study := self._studies.study):
            code = (
                self._state.code if self._state.code in study.groups else next(iter(study.groups))
            )
            settings = self._state.settings if self._studies.remeasuring else study.plan.settings
            return Networks.of_study, (study, self._studies.selected, code, settings)
        return (Networks.of_live, (self._training.history,)) if source else (lambda: None, ())

    def _follow(self, topic: str) -> None:
        if topic == "import" and self.view not in self.views:
            self.show_view("data")
        elif topic == "test result":
            self.shown.pop("test", None)
        view = self.view
        if self._state.page != "people" or self.test.running:
            return
        build: Callable[[Networks | None], Shown]
        if view == "data":
            subject: object = (self._tables.current, self.options)
            build = partial(show_table, self._tables.current, options=self.options)
        elif view == "test" and (result := self.test.result):
            subject, build = result, partial(show_run, result.run, result.effects)
        else:
            return
        find, arguments = self._networks(self.operation)
        if (subject, arguments) != self._asked.get(view):
            self._asked[view] = (subject, arguments)
            self._worker.compute(
                (self, view), lambda: build(find(*arguments)), partial(self._show, view)
            )

    def _show(self, view: str, shown: Shown) -> None:
        self.shown[view] = shown
        self._state.announce("people")
