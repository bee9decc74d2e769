"""The People page: tables of people's times beside the networks, importing, and the timed test."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from mentalbm.model.task import PREDICTORS

from ...figures.people import ARRANGEMENTS, GROUPS, NETWORKS
from ...widgets import dialogs
from ...widgets.controls import Choice, Tabs, check_box, label, menu_button, menu_item
from ...widgets.layouts import flowing, holding, together, vbox
from ...widgets.messages import Banner, Headline
from ...workspace import Workspace
from ...workspace.people import VIEWS
from ..base import Page, neighbour
from .import_preview import ImportPreview
from .roster_card import RosterCard
from .table_choice import TableChoice
from .timed_test_card import TimedTestCard

_KINDS = (
    "Tables, results and zips (*.csv *.tsv *.txt *.xlsx *.zip *.html *.rtf *.docx);;All files (*)"
)
_DROP = "You can also drop files or a folder on the window"
_CODE = "\0code "  # before a code's name, in the list that also holds tables' names
_JUDGED = "True or false? The network takes the very test that people took."
_NOISE = "The network sees the two numbers a little differently on each try, so it can slip"


class PeoplePage(Page):
    key_help = (
        ("← →", "Another view"),
        ("↑ ↓", "Another table"),
        ("I", "Import files"),
        ("Ctrl+V", "Paste results"),
        ("O", "Side by side, on one plot, or alone"),
        ("T", "Leave out ties, or not"),
        ("N", "In the same test: add noise, or not"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        appearance = self.appearance
        self.follow(workspace.people.changed, appearance.changed)
        self._people = people = workspace.people
        self._tables = workspace.tables
        self.tabs = Tabs(self, VIEWS, partial(self.state.attempt, people.show_view))
        self.bind(self.tabs, lambda: people.view)
        self.more = menu_button("This table", self._fill_more, "quiet")
        self.import_button = menu_button("Import", self._fill_import, tip=_DROP)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.banner, self.headline = Banner(), Headline()
        self.roster = RosterCard(workspace, appearance)
        self.figure = self.view("People and networks")
        self.test = TimedTestCard(workspace, appearance, self.view("Your own times"))
        self.preview = ImportPreview(workspace, appearance, self.view("The times in the files"))
        data = self._build_data()
        self._views_by_name = {
            "data": data,
            "same": data,
            "roster": self.roster,
            "test": self.test,
            "import": self.preview,
        }
        self.views = QStackedWidget()
        for widget in (data, self.roster, self.test, self.preview):
            self.views.addWidget(widget)
        top = flowing(*self.tabs.buttons(), None, self.more, self.import_button, gap=2)
        self.setLayout(vbox(top, self.headline, self.banner, (self.views, 1), gap=8))
        self.keys = {
            Qt.Key.Key_Left: lambda: self._step_view(-1),
            Qt.Key.Key_Right: lambda: self._step_view(1),
            Qt.Key.Key_Up: lambda: self._step_table(-1),
            Qt.Key.Key_Down: lambda: self._step_table(1),
            Qt.Key.Key_I: self._import_files,
            Qt.Key.Key_N: lambda: people.set_noisy(people.noisy != (people.view == "same")),
            Qt.Key.Key_O: self._step_arrangement,
            Qt.Key.Key_T: lambda: people.show(leave_out_ties=not people.options.leave_out_ties),
        }

    def _build_data(self) -> QWidget:
        people, tables, attempt = self._people, self._tables, self.state.attempt
        self.table = TableChoice("Table of people", partial(attempt, tables.choose))
        self.against = TableChoice("Compare it with", partial(attempt, self._compare_with))
        self.who = Choice("Whose test", people.choose_taker)
        self.who.fit_characters(6)
        self.noise = check_box("Add noise", people.set_noisy, _NOISE)
        self.arrangement = Choice(
            "Arrangement", lambda way: people.show(arrangement=way), ARRANGEMENTS
        )
        size = Choice("Measure of size", lambda way: people.show(predictor=way), PREDICTORS.keys())
        ties = check_box("Leave out ties", lambda on: people.show(leave_out_ties=on))
        self.bind(self.table, lambda: tables.current.name)
        self.bind(self.against, self._compared_with)
        self.bind(self.who, lambda: people.who)
        self.bind(self.noise, lambda: people.noisy)
        self.bind(self.arrangement, lambda: people.options.arrangement)
        self.bind(size, lambda: people.options.predictor)
        self.bind(ties, lambda: people.options.leave_out_ties)
        self._method = together(label("Size"), size, ties)
        self.figure.details_toggled.connect(self.redraw_soon)
        rival = together(label("beside"), self.against)
        choices = self.table, self.who, rival, self.noise, self.arrangement, self._method
        footer = flowing(*choices, None, self.figure.give_heading_to_page())
        return holding(vbox((self.figure, 1), footer, gap=10))

    def _compared_with(self) -> str:
        people = self._people
        if people.view == "same" or people.against == NETWORKS:
            return _CODE + people.rivals.code(people.operation)
        return people.against

    def _compare_with(self, name: str) -> None:
        people = self._people
        if not name.startswith(_CODE):
            people.compare_with(name)
            return
        people.rivals.choose(name.removeprefix(_CODE), people.operation)
        if people.view == "data" and people.against != NETWORKS:
            people.compare_with(NETWORKS)

    def first_control(self) -> QWidget:
        if self._people.view == "import":
            return self.preview.first_control()
        if self._people.view == "roster":
            return self.roster.list.view
        return self.test.start_button if self._people.view == "test" else self

    def _step_view(self, by: int) -> None:
        self._people.show_view(neighbour(self._people.views, self._people.view, by))

    def _step_table(self, by: int) -> None:
        if self._people.view in ("data", "same"):
            self._tables.choose(neighbour(self._tables.offered(), self._tables.current, by).name)

    def _step_arrangement(self) -> None:
        self._people.show(arrangement=neighbour(ARRANGEMENTS, self._people.options.arrangement, 1))

    def _import_files(self, into: str | None = None) -> None:
        paths = dialogs.ask_for_files(self, "Import reaction times", _KINDS)
        self.state.attempt(self._people.import_files, paths or [], into)

    def _import_folder(self, into: str | None = None) -> None:
        if folder := dialogs.ask_for_folder(self, "Import a folder of reaction times"):
            self.state.attempt(self._people.import_files, [folder], into)

    def _paste(self, into: str | None = None) -> None:
        self.state.attempt(self._people.paste, QGuiApplication.clipboard().text(), into)

    def _fill_import(self, menu: QMenu) -> None:
        menu_item(menu, "Files…", self._import_files)
        menu_item(menu, "A folder…", self._import_folder)
        menu_item(menu, "Paste results", self._paste)

    def _fill_more(self, menu: QMenu) -> None:
        table = self._tables.current
        own, pool = table in self._tables.own, table.name in self._people.importing.pools
        for text, command, enabled in (
            ("Add files to it…", partial(self._import_files, table.name), pool),
            ("Add a folder to it…", partial(self._import_folder, table.name), pool),
            ("Paste results into it", partial(self._paste, table.name), pool),
            ("Save its means as CSV…", self._save_means, True),
            ("Rename…", self._rename, own),
            ("Remove", partial(self.state.attempt, self._tables.remove), own),
        ):
            menu_item(menu, text, command, enabled=enabled)

    def _save_means(self) -> None:
        if path := dialogs.ask_where_to_save(self, "means.csv", "CSV"):
            self.state.attempt(self._tables.save_means, path)

    def _rename(self) -> None:
        name = dialogs.ask_for_text(self, "Name of this table", self._tables.current.title)
        if name is not None:
            self.state.attempt(self._tables.rename, name)

    def refresh(self) -> None:
        people, view = self._people, self._people.view
        for name, button in zip(VIEWS, self.tabs.buttons(), strict=True):
            button.setVisible(name in people.views)
        self.views.setCurrentWidget(self._views_by_name[view])
        self.more.setVisible(view == "data")
        self.import_button.present("Add more" if view == "import" else "Import", "down")
        self._refresh_banner()
        self.preview.refresh()
        testing = view == "test" and people.test.place == "here"
        figure = people.shown.get(view) if view != "test" or testing else None
        self.headline.setVisible(view in ("data", "same") or testing or figure is not None)
        judging = view == "same" and people.wants_networks
        question = "How long do your own sums take?" if testing else " "
        self.headline.say(figure.title if figure else question, _JUDGED if judging else "")
        if view == "test":
            self.test.refresh()
        elif view == "roster":
            self.roster.refresh()
        elif view != "import":
            self._refresh_choices(view == "same")
            self.figure.set_busy(people.lagging(view))
            self.figure.display(figure)

    def _refresh_choices(self, same: bool) -> None:
        people, own, roster = self._people, self._tables.own, self._tables.current.roster
        codes = people.rivals.codes(people.operation)
        first = {_CODE + name: f"{title} network" for name, title in codes.items()}
        if people.has_groups and not same:
            first[GROUPS] = "its own groups"
        self.table.offer_tables(self._tables.offered(), own, {})
        self.against.offer_tables([] if same else people.others.values(), own, first)
        self.who.offer(
            {
                who: roster.name_of(who, self.appearance.projector)
                if roster and isinstance(who, int)
                else str(who or "Everyone")
                for who in people.takers
            }
        )
        self.who.setVisible(same and len(people.takers) > 1)
        self.noise.setVisible(same and people.wants_networks)
        self.arrangement.setVisible(not same)
        self._method.setVisible(self.figure.details_open and not same)

    def _refresh_banner(self) -> None:
        people, attempt = self._people, self.state.attempt
        training, studies = self.workspace.training, self.workspace.studies
        kind = people.rivals.source(people.operation).kind if people.wants_networks else ""
        finish = partial(attempt, training.finish_at_once)
        live = kind == "live" and not training.running
        if kind == "study" and studies.study and (studies.retuned or studies.study.plan.outdated):
            why = "other settings" if studies.retuned else "an earlier version's rules"
            text = f"Outdated: {studies.selected} ran under {why}."
            self.banner.say(text, "warning", "Run again", partial(attempt, studies.run))
        elif live and training.outdated():
            self.warn_if_outdated(self.banner, finish)
        elif live and not training.history.finished:
            self.banner.say("The network is only part trained.", "info", "Finish it", finish)
        else:
            self.banner.say("")


PAGE = PeoplePage
