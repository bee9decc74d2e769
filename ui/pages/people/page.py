"""The People page: tables of people's times beside the networks, importing, and the timed test."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from mentalbm.analysis.statistics import PREDICTORS

from ...figures.naming import code_word
from ...figures.people import ARRANGEMENTS, GROUPS, NETWORKS
from ...style.appearance import Appearance
from ...widgets import dialogs
from ...widgets.controls import Button, Choice, Tabs, check_box, label, menu_button, menu_item
from ...widgets.layouts import flowing, hbox, holding, together, vbox
from ...widgets.messages import Banner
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


class PeoplePage(Page):
    key_help = (
        ("← →", "The data, the roster or the test"),
        ("↑ ↓", "Another table"),
        ("I", "Import files"),
        ("Ctrl+V", "Paste results"),
        ("O", "Side by side, on one plot, or alone"),
        ("T", "Leave out ties, or not"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.follow(workspace.people.changed)
        self._people = people = workspace.people
        self._tables = workspace.tables
        self.tabs = Tabs(self, VIEWS, partial(self.state.attempt, people.show_view))
        self.bind(self.tabs, lambda: people.view)
        tip = f"CSV, TSV, xlsx, or a zip of them. {_DROP}."
        self.files_button = Button("Import files…", self._import_files, tip=tip)
        folder = Button("Folder…", self._import_folder, tip=f"Import a folder. {_DROP}.")
        folder.setAccessibleName("Import a folder…")
        tip = "Import the results that you have copied, with whatever text lies around them"
        paste = Button("Paste results", self._paste, tip=tip)
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.banner = Banner()
        self.roster = RosterCard(workspace, appearance)
        self.figure = self.view("People and networks")
        self.test = TimedTestCard(workspace, appearance, self.view("Your own times"))
        self.preview = ImportPreview(workspace, appearance, self.view("The times in the files"))
        self._views_by_name = {
            "data": self._build_data(),
            "roster": self.roster,
            "test": self.test,
            "import": self.preview,
        }
        self.views = QStackedWidget()
        for widget in self._views_by_name.values():
            self.views.addWidget(widget)
        top = flowing(*self.tabs.buttons(), None, together(self.files_button, folder, paste), gap=2)
        self.setLayout(vbox(top, self.banner, (self.views, 1), gap=5))
        self.keys = {
            Qt.Key.Key_Left: lambda: self._step_view(-1),
            Qt.Key.Key_Right: lambda: self._step_view(1),
            Qt.Key.Key_Up: lambda: self._step_table(-1),
            Qt.Key.Key_Down: lambda: self._step_table(1),
            Qt.Key.Key_I: self._import_files,
            Qt.Key.Key_O: self._step_arrangement,
            Qt.Key.Key_T: lambda: people.show(leave_out_ties=not people.options.leave_out_ties),
        }

    def _build_data(self) -> QWidget:
        people, tables, attempt = self._people, self._tables, self.state.attempt
        self.table = TableChoice("Table of people", partial(attempt, tables.choose))
        self.against = TableChoice("Compare it with", partial(attempt, people.compare_with))
        self.more = menu_button("This table", self._fill_more)
        arrangement = Choice("Arrangement", lambda way: people.show(arrangement=way), ARRANGEMENTS)
        size = Choice("Measure of size", lambda way: people.show(predictor=way), PREDICTORS.keys())
        ties = check_box("Leave out ties", lambda on: people.show(leave_out_ties=on))
        self.bind(self.table, lambda: tables.current.name)
        self.bind(self.against, lambda: people.against)
        self.bind(arrangement, lambda: people.options.arrangement)
        self.bind(size, lambda: people.options.predictor)
        self.bind(ties, lambda: people.options.leave_out_ties)
        method = together(label("Size"), size, ties)
        method.hide()
        self.figure.details_toggled.connect(method.setVisible)
        top = hbox((self.table, 1), label("with"), (self.against, 1), self.more)
        return holding(vbox(top, (self.figure, 1), flowing(arrangement, method, None), gap=5))

    def first_control(self) -> QWidget:
        if self._people.view == "import":
            return self.preview.first_control()
        if self._people.view == "roster":
            return self.roster.list.view
        return self.test.start_button if self._people.view == "test" else self.files_button

    def _step_view(self, by: int) -> None:
        self._people.show_view(neighbour(self._people.views, self._people.view, by))

    def _step_table(self, by: int) -> None:
        if self._people.view == "data":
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
        people, own = self._people, self._tables.own
        for view, button in zip(VIEWS, self.tabs.buttons(), strict=True):
            button.setVisible(view in people.views)
        self.views.setCurrentWidget(self._views_by_name[people.view])
        self._refresh_banner()
        self.preview.refresh()
        if people.view == "test":
            self.test.refresh()
        elif people.view == "roster":
            self.roster.refresh()
        elif people.view == "data":
            groups = {GROUPS: "its own groups"} if people.has_groups else {}
            self.table.offer_tables(self._tables.offered(), own, {})
            self.against.offer_tables(
                people.others.values(), own, {NETWORKS: "the networks", **groups}
            )
            self.figure.set_busy(people.lagging("data"))
            self.figure.display(people.shown.get("data"))

    def _refresh_banner(self) -> None:
        state, people = self.state, self._people
        training, studies = self.workspace.training, self.workspace.studies
        source, train = people.networks_from, partial(state.attempt, people.train_network)
        network = f"{code_word(state.codes[state.code])} network"
        if not people.wants_networks:
            self.banner.say("")
        elif source == "study":
            text = f"Outdated: the settings have changed since {studies.selected} ran."
            stale = studies.outdated and state.settings.operation == people.operation
            self.banner.say(
                text if stale else "", "warning", "Run again", partial(state.attempt, studies.run)
            )
        elif training.running and state.settings.operation == people.operation:
            self.banner.say(f"Training the {network}…")
        elif source is None:
            text = f"No {network} has learnt {people.operation} yet."
            if state.settings.operation != people.operation:
                text += f" Training one changes the settings to {people.operation}."
            self.banner.say(text, "info", "Train one", train)
        elif training.outdated():
            self.warn_if_outdated(self.banner, train)
        elif not training.history.finished:
            self.banner.say(f"The {network} is only part trained.", "info", "Finish it", train)
        else:
            self.banner.say("")


PAGE = PeoplePage
