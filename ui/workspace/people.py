"""The People page: which view it has, and the figures of people beside networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from mentalbm.analysis.effects import Networks
from mentalbm.analysis.statistics import PREDICTORS
from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS

from ..figures.people import (
    ARRANGEMENTS,
    GROUPS,
    NETWORKS,
    Options,
    show_groups,
    show_run,
    show_table,
    show_tables,
)
from .computation import Computation
from .importing import Importing
from .state import Part, State, known
from .studies import Studies
from .tables import Tables
from .timed_test import TimedTest
from .training import Training
from .worker import Worker, in_one_step

VIEWS = {"data": "Data", "roster": "Roster", "test": "Take the test", "import": "Preview"}


def _beside_networks(
    table: HumanTable, find: Callable[[], Networks | None], options: Options
) -> Figure:
    return show_table(table, find(), options)


@dataclass(frozen=True)
class _Request:
    labels: object  # what the page's controls say of the figure
    networks: object  # these change as they are trained, while the controls say the same


def _labels(request: object) -> object:
    return request.labels if isinstance(request, _Request) else None


class People(Part):
    def __init__(
        self, state: State, worker: Worker, tables: Tables, training: Training, studies: Studies
    ) -> None:
        super().__init__(state)
        self._tables = tables
        self._training, self._studies = training, studies
        self.view = "data"
        self.options = Options()
        self.importing = Importing(state, worker, tables)
        self.test = TimedTest(state, worker, tables)
        self._figures = {view: Computation[Figure](worker) for view in ("data", "test")}
        tables.renamed.connect(self._follow_table)
        for part in (self.importing, self.test, tables, training, studies):
            part.changed.connect(self.changed)
        for figure in self._figures.values():
            figure.changed.connect(self.changed)
        self.test.finished.connect(self._figures["test"].clear)
        state.page_changed.connect(self._redraw)
        self.changed.connect(self._redraw)
        self._redraw()  # it may be the opening of its own page that brought it in

    @property
    def shown(self) -> dict[str, Figure]:
        """By view, as the worker last made them."""
        return {view: made.value for view, made in self._figures.items() if made.value}

    @property
    def views(self) -> list[str]:
        """A roster needs a table that lists people, and a preview needs files that wait."""
        exists = {
            "roster": len(self._tables.current.roster or ()) > 1,
            "import": self.importing.open,
        }
        return [view for view in VIEWS if exists.get(view, True)]

    @property
    def has_groups(self) -> bool:
        roster = self._tables.current.roster
        return roster is not None and len(roster.group_names) > 1

    @property
    def others(self) -> dict[str, HumanTable]:
        """The tables that the present one can be compared with."""
        return {t.name: t for t in self._tables.offered() if t is not self._tables.current}

    @property
    def against(self) -> str:
        """The option of that name, or NETWORKS while what it names is not there."""
        against = self.options.against
        there = self.has_groups if against == GROUPS else against in self.others
        return against if there else NETWORKS

    @property
    def wants_networks(self) -> bool:
        if self.view == "test":
            return self.test.result is not None
        beside = self.options.arrangement != "alone" and self.against == NETWORKS
        return self.view == "data" and beside and OPERATIONS[self.operation].learnable

    def lagging(self, view: str) -> bool:
        """Whether the view's figure is still that of another table, option or network."""
        made = self._figures.get(view)
        return made is not None and _labels(made.asked) != _labels(made.answered)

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
        self.changed.emit()

    def show(self, **changes: Any) -> None:
        """Change how a table is shown; the keywords are the fields of Options."""
        options = replace(self.options, **changes)
        known("arrangement", options.arrangement, ARRANGEMENTS)
        known("measure of size", options.predictor, PREDICTORS)
        self.options = options
        self.changed.emit()

    def compare_with(self, name: str) -> None:
        """NETWORKS, GROUPS or another table's name. People share an axis, so they share a plot."""
        known("thing to compare with", name, [NETWORKS, GROUPS, *self.others])
        if name == GROUPS and not self.has_groups:
            raise InputError("Put the people into two groups or more first, under Roster.")
        self.show(against=name, arrangement="beside" if name == NETWORKS else "overlay")

    def show_groups(self) -> None:
        self.compare_with(GROUPS)
        self.show_view("data")

    def train_network(self) -> None:
        """Have a live network that knows the operation on show."""
        self._state.change_settings({"operation": self.operation})
        self._training.finish_at_once()

    def import_files(self, paths: Sequence[str | Path], into: str | None = None) -> None:
        """Read files and folders, and show the preview. They join any that wait there."""
        if paths:
            self.importing.add(paths, into)
            self._show_import()

    def paste(self, text: str, into: str | None = None) -> None:
        """The same for text with result codes, or cells copied from a spreadsheet."""
        if not text.strip():
            raise InputError("Copy the result codes first, from a form's answers or a chat.")
        self.importing.paste(text, into)
        self._show_import()

    def _show_import(self) -> None:
        if self.options.against not in (NETWORKS, GROUPS):  # newcomers go beside the networks
            self.compare_with(NETWORKS)
        self.show_view("import")
        if self._state.page != "people":
            self._state.show_page("people")

    def figure_maker(self) -> Callable[[], list[Figure]]:
        """Notes the state now. The function, safe on a worker, draws the user's own tables."""
        options = self.options
        sources = [(table, *self._networks(table.operation)) for table in self._tables.own]

        def titled(table: HumanTable, networks: Networks | None) -> Figure:
            """A handout knows its figures by their titles, so each names its table."""
            figure = show_table(table, networks, options)
            return replace(figure, title=f"{table.title}: {figure.title}")

        return lambda: [titled(table, find(*its)) for table, find, its in sources]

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

    def _follow_table(self, old: str, new: str | None) -> None:
        if new and old == self.options.against:
            self.show(against=new)

    def _redraw(self) -> None:
        if self.view not in self.views:
            self.show_view("data")
        view, table, options = self.view, self._tables.current, self.options
        if self._state.page != "people" or self.test.running:
            return
        find, arguments = self._networks(self.operation if self.wants_networks else "")
        build: Callable[[], Figure]
        subject: object = (table, options, self.others.get(self.against))
        if view == "test" and (result := self.test.result):
            subject, build = result, lambda: show_run(result.run, result.effects, find(*arguments))
        elif view != "data":
            return
        elif self.against == GROUPS:
            build = partial(show_groups, table, options)
        elif self.against != NETWORKS:
            build = partial(show_tables, [table, self.others[self.against]], options)
        else:
            build = partial(_beside_networks, table, partial(find, *arguments), options)
        labels = subject, arguments[1:], arguments and self._state.code
        self._figures[view].ask(_Request(labels, arguments), in_one_step(build))
