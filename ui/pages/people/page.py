"""The People page: tables of people's times beside the networks, importing, and the timed test."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from mentalbm.files import write_table
from mentalbm.human.table import table_rows
from mentalbm.model.task import PREDICTORS

from ...commands import attempt
from ...figures.people import ARRANGEMENTS, GROUPS, NETWORKS
from ...widgets import dialogs
from ...widgets.controls import CheckBox, Choice, Tabs, label, menu_button, menu_item
from ...widgets.layouts import flowing, holding, together, vbox
from ...widgets.messages import Banner, Headline
from ...workspace import Workspace
from ...workspace.people import VIEWS
from ..base import C, Page, neighbour
from .import_preview import ImportPreview
from .roster_card import RosterCard
from .saving import save_as
from .table_choice import TableChoice
from .timed_test_card import TimedTestCard

_KINDS = (
    "Tables, results and zips (*.csv *.tsv *.txt *.xlsx *.zip *.html *.rtf *.docx);;All files (*)"
)
_DROP = "You can also drop files or a folder on the window"
_CODE = "\0code "  # before a code's name, in the list that also holds tables' names
_JUDGED = "True or false? The network takes the very test that people took."
_ASKED = "How long do your own sums take?"
_NOISE = "The network sees the two numbers a little differently on each try, so it can slip"


class PeoplePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._people = people = workspace.people
        self._tables = workspace.tables
        self.follow(people.changed)
        self.tabs = self.bind(Tabs(VIEWS, people.show_view), lambda: people.view)
        self.more = menu_button("This table", self._fill_more, "quiet")
        self.import_button = menu_button("Import", self._fill_import, tip=_DROP)
        self.banner, self.headline = Banner(), Headline()
        self.figure = self.view("People and networks")
        self.roster, self.test = RosterCard(self), TimedTestCard(self)
        self.preview = ImportPreview(workspace, self.appearance, self.view("The files' times"))
        self._data = holding(vbox((self.figure, 1), self._build_choices(), gap=10))
        self._cards = {"roster": self.roster, "test": self.test, "import": self.preview}
        self.views = QStackedWidget()
        for widget in (self._data, *self._cards.values()):
            self.views.addWidget(widget)
        top = flowing(*self.tabs.buttons(), None, self.more, self.import_button, gap=2)
        self.setLayout(vbox(top, self.headline, self.banner, (self.views, 1), gap=8))
        self.key_pair("← →", "Another view", self._step_view)
        self.key_pair("↑ ↓", "Another table", self._step_table)
        self.key("I", "Import files", self._import_files)
        self.key("Ctrl+V", "Paste results")
        QShortcut(QKeySequence.StandardKey.Paste, self, lambda: attempt(self._paste))
        self.key("O", "Side by side, on one plot, or alone", self._step_arrangement)
        self.key("T", "Leave out ties, or not", self._ties.click)
        self.key("N", "In the same test: add noise, or not", self._toggle_noise)

    def _build_choices(self) -> QWidget:
        people, tables = self._people, self._tables

        def option(field: str, make: Callable[..., C], name: str, *more: object) -> C:
            control = make(name, lambda value: people.show(**{field: value}), *more)
            return self.bind(control, lambda: getattr(people.options, field))

        self.table = TableChoice("Table of people", tables.choose)
        self.against = TableChoice("Compare it with", self._compare_with)
        self.bind(self.table, lambda: tables.current.name)
        self.bind(self.against, self._compared_with)
        self.who = option("who", Choice, "Whose test")
        self.who.fit_characters(6)
        self.noise = option("noisy", CheckBox, "Add noise", _NOISE)
        self.arrangement = option("arrangement", Choice, "Arrangement", ARRANGEMENTS)
        self._ties = option("leave_out_ties", CheckBox, "Leave out ties")
        size = option("predictor", Choice, "Measure of size", PREDICTORS.keys())
        self._method = together(label("Size"), size, self._ties)
        self.figure.details_toggled.connect(self.redraw_soon)
        rival = together(label("beside"), self.against)
        choices = self.table, self.who, rival, self.noise, self.arrangement, self._method
        return flowing(*choices, None, self.figure.give_heading_to_page())

    def _compared_with(self) -> str:
        people = self._people
        if people.view == "same" or people.options.against == NETWORKS:
            return _CODE + people.rivals.code(people.operation)
        return people.options.against

    def _compare_with(self, name: str) -> None:
        people = self._people
        if name.startswith(_CODE):
            people.rivals.choose(name.removeprefix(_CODE), people.operation)
            name = NETWORKS
        if name != people.options.against:
            people.compare_with(name)

    def first_control(self) -> QWidget:
        if self._people.view == "import":
            return self.preview.first_control()
        firsts = {"roster": self.roster.list.view, "test": self.test.start_button}
        return firsts.get(self._people.view, self)

    def _step_view(self, by: int) -> None:
        self._people.show_view(neighbour(self._people.views, self._people.view, by))

    def _step_table(self, by: int) -> None:
        if self._data.isVisible():
            self._tables.choose(neighbour(self._tables.offered(), self._tables.current, by).name)

    def _step_arrangement(self) -> None:
        self._people.show(arrangement=neighbour(ARRANGEMENTS, self._people.options.arrangement, 1))

    def _toggle_noise(self) -> None:
        if self.noise.isVisible():
            self.noise.click()

    def _import_files(self, into: str | None = None) -> None:
        if paths := dialogs.ask_for_files(self, "Import reaction times", _KINDS):
            self._people.import_files(paths, into)

    def _import_folder(self, into: str | None = None) -> None:
        if folder := dialogs.ask_for_folder(self, "Import a folder of reaction times"):
            self._people.import_files([folder], into)

    def _paste(self, into: str | None = None) -> None:
        self._people.paste(QGuiApplication.clipboard().text(), into)

    def _fill_import(self, menu: QMenu, into: str | None = None) -> None:
        menu_item(menu, "Files…", partial(self._import_files, into))
        menu_item(menu, "A folder…", partial(self._import_folder, into))
        menu_item(menu, "Paste results", partial(self._paste, into))

    def _fill_more(self, menu: QMenu) -> None:
        table, adding = self._tables.current, menu.addMenu("Add to it")
        adding.setEnabled(table.name in self._people.importing.pools)
        self._fill_import(adding, table.name)
        write = partial(write_table, rows=list(table_rows([table])))
        menu_item(menu, "Save its means as CSV…", partial(save_as, self, "means.csv", "CSV", write))
        menu_item(menu, "Rename…", self._rename, enabled=table in self._tables.own)
        menu_item(menu, "Remove", self._tables.remove, enabled=table in self._tables.own)

    def _rename(self) -> None:
        name = dialogs.ask_for_text(self, "Name of this table", self._tables.current.title)
        if name is not None:
            self._tables.rename(name)

    def refresh(self) -> None:
        people, view = self._people, self._people.view
        self.tabs.offer(people.views)
        self.more.setVisible(view == "data")
        self.import_button.present("Add more" if view == "import" else "Import", "down")
        self._refresh_banner()
        self.views.setCurrentWidget(self._cards.get(view, self._data))
        self.preview.refresh()
        if view == "roster":
            self.roster.refresh()
        elif view == "test":
            self.test.refresh()
        elif view != "import":
            self._refresh_choices(view == "same")
        testing = view == "test" and people.test.place == "here"
        shown = self.test.figure if view == "test" else self.figure
        if people.figure:
            shown.display(people.figure)
        shown.set_busy(people.lagging)
        self.headline.setVisible(testing or view not in self._cards)
        title = shown.figure.title if shown.figure else _ASKED if testing else " "
        self.headline.say(title, _JUDGED if view == "same" and people.wants_networks else "")

    def _refresh_choices(self, same: bool) -> None:
        people, own, roster = self._people, self._tables.own, self._tables.current.roster
        codes = people.rivals.codes(people.operation)
        first = {_CODE + name: f"{title} network" for name, title in codes.items()}
        if GROUPS in people.comparisons and not same:
            first[GROUPS] = "its own groups"
        self.table.offer_tables(self._tables.offered(), own, {})
        self.against.offer_tables([] if same else people.others.values(), own, first)
        takers = {who: str(who or "Everyone") for who in people.takers}
        for who in takers:
            if roster and isinstance(who, int):
                takers[who] = roster.name_of(who, self.appearance.projector)
        self.who.offer(takers)
        self.who.setVisible(same and len(takers) > 1)
        self.noise.setVisible(same and people.wants_networks)
        self.arrangement.setVisible(not same)
        self._method.setVisible(self.figure.details_open and not same)

    def _refresh_banner(self) -> None:
        people, training, studies = self._people, self.workspace.training, self.workspace.studies
        kind = people.rivals.source(people.operation).kind if people.wants_networks else ""
        live, finish = kind == "live" and not training.running, training.finish_at_once
        if kind == "study" and studies.study and (studies.retuned or studies.study.plan.outdated):
            why = "other settings" if studies.retuned else "an earlier version's rules"
            text = f"Outdated: {studies.selected} ran under {why}."
            self.banner.say(text, "warning", "Run again", studies.run)
        elif live and training.outdated():
            self.warn_if_outdated(self.banner, finish)
        elif live and not training.history.finished:
            self.banner.say("The network is only part trained.", "info", "Finish it", finish)
        else:
            self.banner.say("")


PAGE = PeoplePage
