"""The Compare page: many networks of each code, beside each other and beside people."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from mentalbm.analysis.statistics import PREDICTORS

from ..figures.comparison import PEOPLE, VIEWS
from ..figures.naming import code_title
from ..look import Look
from ..widgets.controls import Choice, Tabs, check_box, label, menu_button, menu_item
from ..widgets.layouts import down, flowing, together
from ..widgets.messages import Banner
from ..widgets.study_bar import StudyBar
from ..widgets.verdicts import VerdictCard
from ..workspace import Workspace
from .base import Page


class ComparePage(Page):
    name, title, order = "compare", "Compare", 4
    topics = ("studies", "progress")
    key_help = (
        ("Space", "Run, pause or go on"),
        ("X", "Cancel the run"),
        ("← →", "Another view"),
        ("↑ ↓", "Another study"),
        ("T", "Leave out ties, or not"),
    )

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        studies = workspace.studies
        self.bar = StudyBar(workspace)
        titles = {name: view.title for name, view in VIEWS.items()}
        self.tabs = Tabs(self, titles, lambda view: studies.show(view=view))
        self.predictor = Choice(
            "Measure of size", lambda name: studies.show(predictor=name), PREDICTORS.keys()
        )
        self.people = Choice("Table of people", workspace.people.choose)
        self.people.fit_characters(11)
        self.ties = check_box("Leave out ties", lambda on: studies.show(leave_out_ties=on))
        self.singles = check_box(
            "Single networks", lambda on: studies.show(single_networks=on), "Up to 40 of each code"
        )
        self.z_scores = check_box(
            "z-scores",
            lambda on: studies.show(z_scores=on),
            "Off shows raw steps, without people: steps and milliseconds share no axis",
        )
        self._options: dict[str, QWidget] = {
            "predictor": together(label("Size"), self.predictor),
            "people": self.people,
            "hidden": menu_button("Show", self._fill_shown, tip="Which codes are drawn"),
            "leave_out_ties": self.ties,
            "single_networks": self.singles,
            "z_scores": self.z_scores,
        }
        self.banner = Banner()
        self.figure = self.view("Comparison", lambda fact: studies.open_fact(*fact))
        self.verdicts = VerdictCard(lambda: workspace.attempt(studies.run, "supervised"))
        self.views = QStackedWidget()
        self.views.addWidget(self.figure)
        self.views.addWidget(self.verdicts)
        tabs, options = flowing(*self.tabs.buttons(), gap=2), flowing(*self._options.values(), None)
        self.setLayout(down(self.bar, self.banner, tabs, (self.views, 1), options, gap=5))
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
        studies, views = self.workspace.studies, list(VIEWS)
        studies.show(view=views[(views.index(studies.options.view) + by) % len(views)])

    def _step_study(self, by: int) -> None:
        studies = self.workspace.studies
        if names := list(studies.kept):
            studies.select(names[(names.index(studies.selected) + by) % len(names)])

    def _fill_shown(self, menu: QMenu) -> None:
        studies = self.workspace.studies
        codes = studies.study.plan.codes if studies.study else studies.codes
        hidden = studies.options.hidden
        for name, title in {**{code: code_title(code) for code in codes}, PEOPLE: "People"}.items():
            menu_item(
                menu, title, partial(studies.show, hidden=hidden ^ {name}), name not in hidden
            )

    def refresh(self) -> None:
        studies, people = self.workspace.studies, self.workspace.people
        options = studies.options
        self.bar.refresh()
        self.tabs.display(options.view)
        for name, widget in self._options.items():
            widget.setVisible(name in VIEWS[options.view].uses)
        self.predictor.display(options.predictor)
        self.people.offer({table.name: table.title for table in people.tables(studies.operation)})
        self.people.display(people.table_for(studies.operation).name)
        self.ties.setChecked(options.leave_out_ties)
        self.singles.setChecked(options.single_networks)
        self.z_scores.setChecked(options.z_scores)
        self._refresh_banner()
        self.views.setCurrentWidget(self.verdicts if options.view == "verdict" else self.figure)
        if (shown := studies.shown) and shown.figure is not self.figure.figure:
            self.figure.display(shown.figure)
            self.verdicts.display(shown.verdicts, shown.comparison.study.plan.settings.preset)

    def _refresh_banner(self) -> None:
        w = self.workspace
        studies, study = w.studies, w.studies.study
        again = partial(w.attempt, studies.run)
        if study is None:
            text = "Press Compare to train many networks of each code and see how long they take."
            self.banner.say(text)
        elif studies.running == studies.selected:
            self.banner.say("")
        elif not study.complete:
            text = f"Unfinished: only {len(study.outcomes)} networks were trained."
            self.banner.say(text, "warning", "Run again", again)
        elif studies.outdated:
            text = f"Outdated: the settings are now {w.settings.describe()}."
            self.banner.say(text, "warning", "Run again", again)
        elif studies.remeasuring:
            text = f"The same weights, measured again under {w.settings.describe()}."
            self.banner.say(text)
        else:
            self.banner.say("")


PAGE = ComparePage
