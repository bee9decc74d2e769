"""The People page: which view it has, and the figures of people beside networks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mentalbm.analysis.effects import Networks
from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.task import PREDICTORS

from ..figures import people as figures
from ..figures.people import EVERYONE, GROUPS, NETWORKS, Options
from ..figures.same_test import show_same_test
from .computation import Computation
from .importing import Importing
from .rivals import Rivals, no_networks
from .state import Part, State, known
from .tables import Tables
from .timed_test import TimedTest
from .worker import in_one_step

VIEWS = {
    "data": "Times",
    "same": "Same test",
    "roster": "Roster",
    "test": "Take the test",
    "import": "Preview",
}


class _Wanted(NamedTuple):
    """All that a figure depends on but the networks, which change while they are trained."""

    view: str
    table: HumanTable | None
    other: HumanTable | None
    options: Options
    code: str

    def draw(self, networks: Networks | str) -> tuple["_Wanted", Figure]:
        view, table, other, options, _ = self
        if view == "test" or table is None:
            return self, figures.show_run(table, networks)
        if view == "same":
            table = table if options.who == EVERYONE else table.part(options.who)
            return self, show_same_test(table, networks, options.noisy)
        if options.against == NETWORKS or options.arrangement == "alone":
            return self, figures.show_table(table, networks, options)
        tables = [table, other] if other else [table.part(group) for group in table.groups]
        return self, figures.show_tables(tables, options)


class People(Part):
    def __init__(self, state: State, tables: Tables, rivals: Rivals) -> None:
        super().__init__(state)
        self._tables, self.rivals = tables, rivals
        self.view, self._options = "data", Options()
        self.importing = Importing(state, tables)
        self.test = TimedTest(state, tables)
        self._drawn: Computation[tuple[_Wanted, Figure]] = self._new_result()
        for part in (self.importing, self.test, tables, rivals):
            part.changed.connect(self.changed)
        state.page_changed.connect(self._redraw)
        self.changed.connect(self._redraw)
        self._redraw()  # it may be the opening of its own page that brought it in

    @property
    def views(self) -> list[str]:
        """A roster needs a table that lists people, and a preview needs files that wait."""
        listed = len(self._tables.current.roster or ())
        exists = {"roster": listed > 1, "import": self.importing.open}
        return [view for view in VIEWS if exists.get(view, True)]

    @property
    def others(self) -> dict[str, HumanTable]:
        """The tables that the present one can be compared with."""
        return {t.name: t for t in self._tables.offered() if t is not self._tables.current}

    @property
    def comparisons(self) -> list[str]:
        """All that it can be compared with."""
        return [NETWORKS, *([GROUPS] if self._tables.current.groups[1:] else []), *self.others]

    @property
    def takers(self) -> list[str | int]:
        """Those whose test the networks can take: all together, a group, or one who counts."""
        table = self._tables.current
        if not table.roster or len(table.roster) < 2:
            return [EVERYONE]
        return [EVERYONE, *table.groups, *table.roster.in_table.nonzero()[0].tolist()]

    @property
    def options(self) -> Options:
        """As they were chosen, but with the default while a chosen table or person is not there."""
        against, who = self._options.against, self._options.who
        return replace(
            self._options,
            against=against if against in self.comparisons else NETWORKS,
            who=who if who in self.takers else EVERYONE,
        )

    @property
    def operation(self) -> str:
        """Of the times on show."""
        return "addition" if self.view == "test" else self._tables.current.operation

    @property
    def wants_networks(self) -> bool:
        options = self.options
        by_view = {
            "data": options.arrangement != "alone" and options.against == NETWORKS,
            "same": self._tables.current.false_trials,
            "test": self.test.result and self.test.place == "here",
        }
        return bool(by_view.get(self.view)) and OPERATIONS[self.operation].learnable

    @property
    def figure(self) -> Figure | None:
        """The view's own, as the worker last made it."""
        drawn = self._drawn.value
        return drawn[1] if drawn and drawn[0].view == self.view else None

    @property
    def lagging(self) -> bool:
        """Whether the figure is still that of another table, option or code."""
        return not self._drawn.value or self._drawn.value[0] != self._wanted()

    def show_view(self, view: str) -> None:
        self.view = known("view of people", view, self.views)
        self.changed.emit()

    def show(self, **changes: Any) -> None:
        """Change how a table is shown; the keywords are the fields of Options."""
        options = replace(self._options, **changes)
        known("arrangement", options.arrangement, figures.ARRANGEMENTS)
        known("measure of size", options.predictor, PREDICTORS)
        self._options = options
        self.changed.emit()

    def compare_with(self, name: str) -> None:
        """People share an axis, so they share a plot."""
        known("thing to compare with", name, self.comparisons)
        self.show(against=name, arrangement="beside" if name == NETWORKS else "overlay")

    def import_files(self, paths: Sequence[str | Path], into: str | None = None) -> None:
        """Read files and folders, and show the preview. They join any that wait there."""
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
        self._state.show_page("people")

    def figure_maker(self) -> Callable[[], list[Figure]]:
        """Notes the state now. The function, safe on a worker, draws the user's own tables."""
        options = self.options
        sources = [(table, self.rivals.source(table.operation)) for table in self._tables.own]

        def titled(table: HumanTable, networks: Networks | str) -> Figure:
            """A handout knows its figures by their titles, so each names its table."""
            ready = "" if isinstance(networks, str) else networks
            figure = figures.show_table(table, ready, options)
            return replace(figure, title=f"{table.title}: {figure.title}")

        return lambda: [titled(table, source.networks()) for table, source in sources]

    def _wanted(self) -> _Wanted:
        table = self.test.table if self.view == "test" else self._tables.current
        options = self.options
        other, code = self.others.get(options.against), self.rivals.code(self.operation)
        return _Wanted(self.view, table, other, options, code)

    def _redraw(self) -> None:
        if self.view not in self.views:
            self.show_view("data")
        has_figure = self.view in ("data", "same") or self.wants_networks
        if self._state.page != "people" or self.test.running or not has_figure:
            return
        source = no_networks(f"No network learns {self.operation}." if self.view == "same" else "")
        if self.wants_networks:
            self.rivals.train_for(self.operation)
            source = self.rivals.source(self.operation)
        wanted = self._wanted()
        self._drawn.ask((wanted, source), in_one_step(lambda: wanted.draw(source.networks())))
