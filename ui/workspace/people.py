"""The People page: which view it has, and the figures of people beside networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mentalbm.analysis.effects import Networks
from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.task import PREDICTORS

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
from ..figures.same_test import show_same_test
from .computation import Computation
from .importing import Importing
from .rivals import Rivals, no_networks
from .state import Part, State, known
from .tables import Tables
from .timed_test import TimedTest
from .worker import Worker, in_one_step

VIEWS = {
    "data": "Times",
    "same": "Same test",
    "roster": "Roster",
    "test": "Take the test",
    "import": "Preview",
}
EVERYONE = ""  # who took the same test: also a group's name, or a person's place in the roster


def _times(
    table: HumanTable,
    against: str,
    other: HumanTable | None,
    options: Options,
    networks: Networks | str,
) -> Figure:
    if against == GROUPS:
        return show_groups(table, options)
    return show_tables([table, other], options) if other else show_table(table, networks, options)


def _same_test(table: HumanTable, who: str | int, noisy: bool, networks: Networks | str) -> Figure:
    """A person goes by their number, since a figure reaches projectors and exported files."""
    if (roster := table.roster) and isinstance(who, int):
        table = replace(table.with_roster(roster.only_person(who)), title=roster.name_of(who, True))
    elif roster and isinstance(who, str) and who != EVERYONE:
        table = replace(table.with_roster(roster.only_group(who)), title=who)
    return show_same_test(table, networks, noisy)


@dataclass(frozen=True)
class _Request:
    labels: object  # what the page's controls say of the figure
    networks: object  # these change as they are trained, while the controls say the same


def _labels(request: object) -> object:
    return request.labels if isinstance(request, _Request) else None


class People(Part):
    def __init__(self, state: State, worker: Worker, tables: Tables, rivals: Rivals) -> None:
        super().__init__(state)
        self._tables, self.rivals = tables, rivals
        self.view = "data"
        self.options = Options()
        self.noisy = False  # the user has asked for noise in the same test
        self._who: tuple[str, str | int] = "", EVERYONE  # of the table with this name
        self.importing = Importing(state, tables)
        self.test = TimedTest(state, worker, tables)
        self._figures = {view: Computation[Figure](worker) for view in ("data", "same", "test")}
        tables.renamed.connect(self._follow_table)
        for part in (self.importing, self.test, tables, rivals):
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
        if not OPERATIONS[self.operation].learnable:
            return False
        if self.view == "same":
            return bool(self._tables.current.false_trials)
        beside = self.options.arrangement != "alone" and self.against == NETWORKS
        return self.view == "data" and beside

    def lagging(self, view: str) -> bool:
        """Whether the view's figure is still that of another table, option or network."""
        made = self._figures.get(view)
        return made is not None and _labels(made.asked) != _labels(made.answered)

    @property
    def operation(self) -> str:
        """Of the times on show."""
        return "addition" if self.view == "test" else self._tables.current.operation

    @property
    def takers(self) -> list[str | int]:
        """Those whose test the networks can take: all together, a group, or one who counts."""
        roster = self._tables.current.roster
        if not roster or len(roster) < 2:
            return [EVERYONE]
        return [EVERYONE, *roster.group_names, *np.flatnonzero(roster.in_table).tolist()]

    @property
    def who(self) -> str | int:
        name, who = self._who
        return who if name == self._tables.current.name and who in self.takers else EVERYONE

    def choose_taker(self, who: str | int) -> None:
        self._who = self._tables.current.name, who
        self.changed.emit()

    def set_noisy(self, noisy: bool) -> None:
        self.noisy = noisy
        self.changed.emit()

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
        sources = [(table, self.rivals.source(table.operation)) for table in self._tables.own]

        def titled(table: HumanTable, networks: Networks | str) -> Figure:
            """A handout knows its figures by their titles, so each names its table."""
            figure = show_table(table, "" if isinstance(networks, str) else networks, options)
            return replace(figure, title=f"{table.title}: {figure.title}")

        return lambda: [titled(table, source.networks()) for table, source in sources]

    def _follow_table(self, old: str, new: str | None) -> None:
        if new and old == self.options.against:
            self.show(against=new)

    def _redraw(self) -> None:
        if self.view not in self.views:
            self.show_view("data")
        view, table, options = self.view, self._tables.current, self.options
        if self._state.page != "people" or self.test.running:
            return
        source = no_networks(f"No network learns {self.operation}." if view == "same" else "")
        if self.wants_networks:
            self.rivals.train_for(self.operation)
            source = self.rivals.source(self.operation)
        draw: Callable[..., Figure]  # given the networks
        subject: object = (table, options, self.others.get(self.against))
        if view == "test" and (result := self.test.result):
            subject, draw = result, partial(show_run, result.run, result.effects, result.table)
        elif view == "same":
            subject = table, self.who, self.noisy
            draw = partial(_same_test, *subject)
        elif view == "data":
            draw = partial(_times, table, self.against, self.others.get(self.against), options)
        else:
            return
        labels = subject, source.arguments[1:], self.rivals.code(self.operation)
        steps = in_one_step(lambda: draw(source.networks()))
        self._figures[view].ask(_Request(labels, source.arguments), steps)
