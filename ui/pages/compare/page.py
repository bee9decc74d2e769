"""The Compare page: many networks of each code, beside each other and beside people."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from mentalbm.analysis.statistics import PREDICTORS

from ...figures.compare import PEOPLE, VIEWS
from ...figures.naming import changes_in_words, code_title, differences
from ...style.appearance import Appearance
from ...widgets.controls import Choice, Tabs, check_box, label, menu_button, menu_item
from ...widgets.layouts import down, flowing, together
from ...widgets.messages import Banner
from ...workspace import Workspace
from ..base import Page, neighbour
from .study_bar import StudyBar
from .verdicts import VerdictCard

_SWITCHES = {
    "leave_out_ties": ("Leave out ties", "Problems such as 7 + 7 (T)"),
    "single_networks": ("Single networks", "Up to 40 of each code"),
    "z_scores": ("z-scores", "Off shows raw steps, without people: the two share no axis"),
}


class ComparePage(Page):
    topics = ("studies", "progress", "lesson")
    key_help = (
        ("Space", "Run, pause or go on"),
        ("X", "Cancel the run"),
        ("← →", "Another view"),
        ("↑ ↓", "Another study"),
        ("T", "Leave out ties, or not"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        studies = workspace.studies
        self.bar = StudyBar(workspace)
        titles = {name: view.title for name, view in VIEWS.items()}
        self.tabs = Tabs(self, titles, lambda view: studies.show(view=view))
        self.predictor = Choice(
            "Measure of size", lambda name: studies.show(predictor=name), PREDICTORS.keys()
        )
        self.people = Choice("Table of people", workspace.tables.choose)
        self.people.fit_characters(8)
        self.switches = {
            name: check_box(title, partial(self._switch, name), tip)
            for name, (title, tip) in _SWITCHES.items()
        }
        self._view_choice = Choice("View", lambda view: studies.show(view=view), titles)
        self._options: dict[str, QWidget] = {
            "predictor": together(label("Size"), self.predictor),
            "people": self.people,
            "hidden": menu_button("Show", self._fill_shown, tip="What is drawn"),
            **self.switches,
        }
        self.banner = Banner()
        self.figure = self.view("Comparison", lambda fact: studies.open_fact(*fact))
        self.verdicts = VerdictCard(lambda: workspace.state.attempt(studies.run, "supervised"))
        self.views = QStackedWidget()
        self.views.addWidget(self.figure)
        self.views.addWidget(self.verdicts)
        self._tab_row = flowing(*self.tabs.buttons(), gap=2)
        options = flowing(self._view_choice, *self._options.values(), None)
        self.setLayout(down(self.bar, self.banner, self._tab_row, (self.views, 1), options, gap=5))
        self.keys = {
            Qt.Key.Key_Space: self.bar.run_or_pause,
            Qt.Key.Key_X: studies.cancel,
            Qt.Key.Key_Left: lambda: self._step_view(-1),
            Qt.Key.Key_Right: lambda: self._step_view(1),
            Qt.Key.Key_Up: lambda: self._step_study(-1),
            Qt.Key.Key_Down: lambda: self._step_study(1),
            Qt.Key.Key_T: lambda: studies.show(leave_out_ties=not studies.options.leave_out_ties),
        }

    def first_control(self) -> QWidget:
        return self.bar.run_button

    def _step_view(self, by: int) -> None:
        studies = self.workspace.studies
        studies.show(view=neighbour(VIEWS, studies.options.view, by))

    def _step_study(self, by: int) -> None:
        studies = self.workspace.studies
        if studies.kept:
            studies.select(neighbour(studies.kept, studies.selected, by))

    def _switch(self, name: str, on: bool) -> None:
        self.workspace.studies.show(**{name: on})

    def _fill_shown(self, menu: QMenu) -> None:
        studies = self.workspace.studies
        if self.narrow:  # where the check boxes have no room
            for name in (each for each in _SWITCHES if each in VIEWS[studies.options.view].uses):
                on = getattr(studies.options, name)
                menu_item(menu, _SWITCHES[name][0], partial(self._switch, name, not on), on)
            menu.addSeparator()
        codes = studies.study.plan.names if studies.study else studies.codes
        hidden = studies.options.hidden
        for name, title in {**{code: code_title(code) for code in codes}, PEOPLE: "People"}.items():
            menu_item(
                menu, title, partial(studies.show, hidden=hidden ^ {name}), name not in hidden
            )

    def refresh(self) -> None:
        studies, tables = self.workspace.studies, self.workspace.tables
        options = studies.options
        self.bar.refresh(self.narrow)
        self.tabs.display(options.view)
        self._view_choice.display(options.view)
        self._tab_row.setVisible(not self.narrow)
        self._view_choice.setVisible(self.narrow)
        uses = VIEWS[options.view].uses
        in_menu = _SWITCHES if self.narrow and "hidden" in uses else ()
        for name, widget in self._options.items():
            widget.setVisible(name in uses and name not in in_menu)
        self.predictor.display(options.predictor)
        self.people.offer({table.name: table.title for table in tables.offered(studies.operation)})
        self.people.display(tables.for_operation(studies.operation).name)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(options, name))
        self._refresh_banner()
        self.views.setCurrentWidget(self.verdicts if options.view == "verdict" else self.figure)
        if (shown := studies.shown) and shown.figure is not self.figure.figure:
            self.figure.display(shown.figure)
            self.verdicts.display(shown.verdicts, shown.comparison.study.plan.settings.preset)

    def _refresh_banner(self) -> None:
        state, studies, study = self.state, self.workspace.studies, self.workspace.studies.study
        if study is None:
            text = "Press Compare to train many networks of each code and time them."
            self.banner.say("" if self.workspace.notebook.current else text)
        elif studies.running == studies.selected:
            then, now = study.plan.settings, state.settings
            changed = then.preset == now.preset and then != now
            self.banner.say(
                "This run keeps the settings that it started with." * changed, "warning"
            )
        elif not study.complete:
            text = f"Unfinished: only {len(study.outcomes)} networks were trained."
            self.banner.say(text, "warning", "Run again", studies.repeat)
        elif studies.outdated:
            text = f"Outdated: {differences(study.plan.settings, state.settings)}."
            self.banner.say(text, "warning", "Run again", partial(state.attempt, studies.run))
        elif studies.remeasuring:
            changes = changes_in_words(state.settings) or "no setting changed"
            self.banner.say(f"The same weights, measured again with {changes}.")
        else:
            self.banner.say("")


PAGE = ComparePage
