"""The tables of people's reaction times, the built-in ones and the user's own, and their page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mentalbm.analysis.effects import Networks
from mentalbm.analysis.statistics import PREDICTORS
from mentalbm.errors import InputError, unknown_name
from mentalbm.files import csv_text, write_atomically
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.reading.cells import printable
from mentalbm.human.table import HumanTable, table_rows

from ..figures.people import ARRANGEMENTS, Options, Shown, show_run, show_table
from ..figures.spec import Figure
from .importing import Importing
from .timed_test import TimedTest

if TYPE_CHECKING:
    from .core import Workspace

VIEWS = {"data": "Data", "test": "Take the test", "import": "Import"}
MAX_NAME = 80


class People:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.own: tuple[HumanTable, ...] = ()  # imported or collected; saved with the work
        self.chosen = ""  # the name of the table to compare with
        self.view = "data"
        self.options = Options()
        self.importing = Importing(workspace)
        self.test = TimedTest(workspace)
        self.shown: dict[str, Shown] = {}  # by view, as the worker last made them
        self._asked: dict[str, object] = {}
        workspace.changed.connect(self._follow)
        self._follow("page")  # it may be the opening of its own page that brought it in

    def tables(self, operation: str | None = None) -> list[HumanTable]:
        own = [table for table in self.own if operation in (None, table.operation)]
        return [*builtin_tables(operation), *own]

    def table_for(self, operation: str | None) -> HumanTable:
        """The chosen table if it is of this operation, else that operation's first."""
        tables = self.tables(operation)
        return next((table for table in tables if table.name == self.chosen), tables[0])

    @property
    def table(self) -> HumanTable:
        """The one on the People page."""
        return self.table_for(None if self.chosen else self._workspace.settings.operation)

    @property
    def operation(self) -> str:
        """Of the times on show."""
        return "addition" if self.view == "test" else self.table.operation

    @property
    def networks_from(self) -> str | None:
        """Where the networks beside them come from: "study", "live", or nowhere yet."""
        return self._source(self.operation)

    def _source(self, operation: str) -> str | None:
        w = self._workspace
        study, network = w.studies.study, w.training.history.network
        if study and study.groups and study.plan.settings.operation == operation:
            return "study"
        return "live" if network.epoch and network.settings.operation == operation else None

    def choose(self, name: str) -> None:
        names = [table.name for table in self.tables()]
        if name not in names:
            raise unknown_name("table of people", name, names)
        self.chosen = name
        self._announce()

    def show_view(self, view: str) -> None:
        """The view "import" exists only while files wait to be imported."""
        views = [each for each in VIEWS if each != "import" or self.importing.open]
        if view not in views:
            raise unknown_name("view of people", view, views)
        self.view = view
        self._announce()

    def show(self, **changes: Any) -> None:
        """Change how a table is shown; the keywords are the fields of Options."""
        options = replace(self.options, **changes)
        if options.arrangement not in ARRANGEMENTS:
            raise unknown_name("arrangement", options.arrangement, ARRANGEMENTS)
        if options.predictor not in PREDICTORS:
            raise unknown_name("measure of size", options.predictor, PREDICTORS)
        self.options = options
        self._announce()

    def train_network(self) -> None:
        """Have a live network that knows the operation on show."""
        self._workspace.change_settings({"operation": self.operation})
        self._workspace.training.finish_at_once()

    def import_files(self, paths: Sequence[str | Path], into: str | None = None) -> None:
        """Read files and folders, and show the preview. They join any that wait there."""
        if paths:
            self.importing.add(paths, into)
            self.show_view("import")
            if self._workspace.page != "people":
                self._workspace.show_page("people")

    def add(self, table: HumanTable) -> None:
        """Keep and choose it, under its title or the nearest that is free."""
        self.own += (self._with_free_name(table, table.title),)
        self.chosen = self.own[-1].name
        self._announce(edited=True)

    def put(self, name: str, table: HumanTable) -> None:
        """Keep and choose it, in the place of one of the user's tables."""
        old = self._own(name)
        self.own = tuple(table if each is old else each for each in self.own)
        self.chosen = table.name
        self._announce(edited=True)

    def rename(self, title: str) -> None:
        table, title = self._own(self.table.name), printable(title)
        if not 0 < len(title) <= MAX_NAME:
            raise InputError(f"A table's name needs 1 to {MAX_NAME} characters.")
        if any(title in (t.name, t.title) for t in self.tables() if t is not table):
            raise InputError(f"There is already a table called {title!r}.")
        self.put(table.name, replace(table, name=title, title=title))
        self.importing.follow_table(table.name, title)

    def remove(self) -> None:
        table = self._own(self.table.name)
        self.own = tuple(each for each in self.own if each is not table)
        self.chosen = self.own[-1].name if self.own else ""
        self.importing.follow_table(table.name, None)
        self._announce(edited=True)

    def save_means(self, path: Path) -> None:
        write_atomically(path, csv_text(table_rows([self.table])).encode())
        self._workspace.tell(f"Saved {path}")

    def restore(self, tables: Sequence[HumanTable]) -> None:
        self.own, self.chosen = (), ""
        for table in tables:
            taken = any(table.name == each.name for each in self.tables())
            self.own += (self._with_free_name(table, table.title) if taken else table,)
        self.importing.follow_table(self.importing.into, None)
        self._announce()

    def figure_maker(self) -> Callable[[], list[Figure]]:
        """Notes the state now. The function, safe on a worker, draws the user's own tables."""
        options = self.options
        sources = [(table, *self._networks(table.operation)) for table in self.own]
        return lambda: [show_table(t, find(*its), options).figure for t, find, its in sources]

    def _own(self, name: str) -> HumanTable:
        for table in self.own:
            if table.name == name:
                return table
        raise InputError("Only a table of your own can be changed.")

    def _with_free_name(self, table: HumanTable, wanted: str) -> HumanTable:
        taken = {text for each in self.tables() for text in (each.name, each.title)}
        wanted = wanted[: MAX_NAME - 5].strip()
        names = chain([wanted], (f"{wanted} ({n})" for n in count(2)))
        name = next(each for each in names if each not in taken)
        return replace(table, name=name, title=name)

    def _networks(
        self, operation: str
    ) -> tuple[Callable[..., Networks | None], tuple[object, ...]]:
        """A function and its arguments: measuring a study again is work for the worker."""
        w, source = self._workspace, self._source(operation)
        if source == "study" and (study := w.studies.study):
            code = w.code if w.code in study.groups else next(iter(study.groups))
            settings = w.settings if w.studies.remeasuring else study.plan.settings
            return Networks.of_study, (study, w.studies.selected, code, settings)
        return (Networks.of_live, (w.training.history,)) if source else (lambda: None, ())

    def _follow(self, topic: str) -> None:
        view = self.view
        if self._workspace.page != "people" or self.test.running:
            return
        build: Callable[[Networks | None], Shown]
        if view == "data":
            subject: object = (self.table, self.options)
            build = partial(show_table, self.table, options=self.options)
        elif view == "test" and (result := self.test.result):
            subject, build = result, partial(show_run, result.run, result.effects)
        else:
            return
        find, arguments = self._networks(self.operation)
        if (subject, arguments) != self._asked.get(view):
            self._asked[view] = (subject, arguments)
            self._workspace.worker.compute(
                (self, view), lambda: build(find(*arguments)), partial(self._show, view)
            )

    def _show(self, view: str, shown: Shown) -> None:
        self.shown[view] = shown
        self._workspace.changed.emit("people")

    def _announce(self, edited: bool = False) -> None:
        self._workspace.changed.emit("people")
        if edited:
            self._workspace.edited.emit()
