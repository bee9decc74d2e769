"""The Compare page: many networks of each code, beside each other and beside people."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.analysis.statistics import PREDICTORS

from ...figures.compare import PEOPLE, VIEWS
from ...figures.naming import code_title, differences
from ...figures.prediction import prediction_figure
from ...style.appearance import Appearance
from ...widgets.controls import Button, Choice, Tabs, check_box, label, menu_button, menu_item
from ...widgets.layouts import flowing, together, vbox
from ...widgets.messages import Banner
from ...workspace import Workspace
from ...workspace.sheets import race
from ..base import Page, neighbour
from .sketch_pad import SketchPad
from .study_bar import StudyBar

_SWITCHES = {
    "leave_out_ties": ("Leave out ties", "Problems such as 7 + 7 (T)"),
    "single_networks": ("Single networks", "Up to 40 of each code"),
    "z_scores": ("Each on its own scale", "As z-scores. Off shows steps, and so no people"),
    "mark_ties": ("Mark ties", "Draw problems such as 7 + 7 as hollow marks"),
}
_PREDICTION = "prediction"  # a tab beside the VIEWS, while there is one
_TITLES = {name: view.title for name, view in VIEWS.items()}
_PATIENCE_MS = 300  # a figure that follows a slider this closely is not veiled


class ComparePage(Page):
    key_help = (
        ("Space", "Run, pause or go on"),
        ("X", "Cancel the run"),
        ("← →", "Another view"),
        ("↑ ↓", "Another study"),
        ("T", "Leave out ties, or not"),
        ("← → ↑ ↓", "Draw, while a prediction is open"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.follow(workspace.studies.changed, self.state.lesson_changed)
        studies = workspace.studies
        self.bar = StudyBar(workspace)
        self.tabs = Tabs(self, _TITLES | {_PREDICTION: "Your prediction"}, self._open)
        self.predictor = Choice(
            "Measure of size", lambda name: studies.show(predictor=name), PREDICTORS.keys()
        )
        self.people = Choice(
            "Table of people", partial(self.state.attempt, workspace.tables.choose)
        )
        self.people.fit_characters(8)
        self.switches = {
            name: check_box(title, partial(self._switch, name), tip)
            for name, (title, tip) in _SWITCHES.items()
        }
        self._view_choice = Choice("View", self._open, _TITLES)
        self._options: dict[str, QWidget] = {
            "predictor": together(label("Size"), self.predictor),
            "people": self.people,
            "hidden": menu_button("Show", self._fill_shown, tip="What is drawn"),
            **self.switches,
            "clear": Button("Clear the sketch", self._clear),
        }
        self.banner = Banner()
        self.figure = self.view("Comparison", lambda fact: studies.open_fact(*fact))
        self.pad = SketchPad(self.figure, studies.predictions)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.figure.set_busy(True))
        self._tab_row = flowing(*self.tabs.buttons(), gap=2)
        options = flowing(self._view_choice, *self._options.values(), None)
        self.setLayout(vbox(self.bar, self._tab_row, self.banner, (self.figure, 1), options, gap=5))
        self.keys = {
            Qt.Key.Key_Space: self.bar.run_or_pause,
            Qt.Key.Key_X: studies.cancel,
            Qt.Key.Key_Left: partial(self._arrow, -1, 0),
            Qt.Key.Key_Right: partial(self._arrow, 1, 0),
            Qt.Key.Key_Up: partial(self._arrow, 0, 1),
            Qt.Key.Key_Down: partial(self._arrow, 0, -1),
            Qt.Key.Key_T: lambda: studies.show(leave_out_ties=not studies.options.leave_out_ties),
        }

    def first_control(self) -> QWidget:
        return self.bar.run_button

    def _views_offered(self) -> dict[str, str]:
        predicted = self.workspace.studies.predictions.current
        return _TITLES | ({_PREDICTION: "Your prediction"} if predicted else {})

    def _view_on_show(self) -> str:
        studies = self.workspace.studies
        return _PREDICTION if studies.predictions.on_show else studies.options.view

    def _open(self, view: str) -> None:
        if view == _PREDICTION:
            self.workspace.studies.predictions.show()
        else:
            self.workspace.studies.show(view=view)

    def _clear(self) -> None:
        self.state.attempt(self.workspace.studies.predictions.clear)

    def _arrow(self, across: int, up: int) -> None:
        studies = self.workspace.studies
        if studies.predictions.sketching:
            self.pad.nudge(across, up)
        elif across:
            self._open(neighbour(self._views_offered(), self._view_on_show(), across))
        elif studies.kept:
            studies.select(neighbour(studies.kept, studies.selected, -up))

    def _switch(self, name: str, on: bool) -> None:
        self.workspace.studies.show(**{name: on})

    def _fill_shown(self, menu: QMenu) -> None:
        studies = self.workspace.studies
        uses, hidden = VIEWS[studies.options.view].uses, studies.options.hidden
        if self.narrow:  # where the check boxes have no room
            for name in (each for each in _SWITCHES if each in uses):
                on = getattr(studies.options, name)
                menu_item(menu, _SWITCHES[name][0], partial(self._switch, name, not on), on)
            menu.addSeparator()
        chosen = (self.state.codes[name] for name in studies.entrants.names)
        titles = {
            c.name: code_title(c) for c in (studies.study.plan.codes if studies.study else chosen)
        }
        for name, title in (titles | {PEOPLE: "People"}).items():
            toggle = partial(studies.show, hidden=hidden ^ {name})
            menu_item(menu, title, toggle, name not in hidden)
        menu.addSeparator()
        for name in studies.comparable if "beside" in uses else ():
            on = name == studies.beside and not studies.remeasuring
            toggle = partial(studies.set_beside, "" if on else name)
            menu_item(menu, f"{name} on the same plot", toggle, on, not studies.remeasuring)

    def refresh(self) -> None:
        self.bar.refresh(self.narrow)
        self._refresh_options()
        self._refresh_banner()
        self._refresh_figure()

    def _refresh_options(self) -> None:
        studies, tables = self.workspace.studies, self.workspace.tables
        view, offered = self._view_on_show(), self._views_offered()
        self.tabs.display(view)
        self.tabs.buttons()[-1].setVisible(_PREDICTION in offered)
        self._view_choice.offer(offered)
        self._view_choice.display(view)
        self._tab_row.setVisible(not self.narrow)
        self._view_choice.setVisible(self.narrow)
        uses = VIEWS[view].uses if view in VIEWS else ("clear",) * studies.predictions.sketching
        in_menu = _SWITCHES if self.narrow and "hidden" in uses else ()
        for name, widget in self._options.items():
            widget.setVisible(name in uses and name not in in_menu)
        self.predictor.display(studies.options.predictor)
        self.people.offer({table.name: table.title for table in tables.offered(studies.operation)})
        self.people.display(tables.for_operation(studies.operation).name)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(studies.options, name))

    def _refresh_figure(self) -> None:
        studies = self.workspace.studies
        prediction = studies.predictions.current if studies.predictions.on_show else None
        if prediction:
            self.figure.display(prediction_figure(prediction, self.pad.cursor))
        elif studies.shown and studies.shown.figure is not self.figure.figure:
            self.figure.display(studies.shown.figure)
            self._patience.stop()
        self.figure.set_busy(not prediction and studies.figure_is_stale)
        if prediction or not studies.lagging:
            self._patience.stop()
        elif not self._patience.isActive():
            self._patience.start()

    def _refresh_banner(self) -> None:
        studies, study = self.workspace.studies, self.workspace.studies.study
        in_lesson, again = self.workspace.notebook.current, ""
        if study and studies.remeasuring:
            changes = studies.settings_now.changes_in_words(study.plan.settings)
            again = f"The same weights, measured again with {changes}."
        if studies.predictions.on_show:
            text = "Draw the curve that you expect, then press Compare. That locks your sketch."
            self.banner.say(text if studies.predictions.sketching and not in_lesson else "")
        elif study is None:
            text = (
                "" if in_lesson else "Press Compare to train networks of each code and time them."
            )
            self.banner.say(text, "info", "Draw your prediction first", studies.predictions.begin)
        elif studies.running == studies.selected:
            then, now = study.plan.settings, studies.settings_now
            changed = studies.edited_codes or (then.preset == now.preset and then != now)
            text = "This run keeps the settings and codes that it started with."
            self.banner.say(text if changed else "", "warning")
        elif not study.complete:
            text = f"Unfinished: only {len(study.outcomes)} networks were trained. {again}".strip()
            self.banner.say(text, "warning", "Run again", studies.repeat)
        elif studies.outdated:
            causes = [f"“{name}” was edited or removed" for name in studies.edited_codes]
            causes += [differences(study.plan.settings, studies.settings_now)] * studies.retuned
            run = partial(self.state.attempt, studies.run)
            self.banner.say(f"Outdated: {'; '.join(causes)}.", "warning", "Run again", run)
        elif again:
            self.banner.say(again)
        elif self.state.code in {*self.state.drawn_names} - {*study.plan.names} and not in_lesson:
            self._offer_race(self.state.code)
        else:
            self._offer_control()

    def _offer_race(self, name: str) -> None:
        """Someone who has drawn a code looks for it here."""
        if self._view_on_show() == "verdict" or self.workspace.studies.running:
            self._offer_control()
        else:
            run = partial(self.state.attempt, race, self.workspace, [name])
            self.banner.say(f"“{name}” is not in this study.", "info", "Race numerosity", run)

    def _offer_control(self) -> None:
        """Beside the verdicts, if the codes did not all get the same teaching."""
        studies, attempt = self.workspace.studies, self.state.attempt
        study = studies.study if self._view_on_show() == "verdict" else None
        tutored = {bool(each.network.tutored_epochs) for each in study.outcomes} if study else ()
        if len(tutored) > 1:
            text = "Tutoring is a confound: only some codes had it. Is that why they differ?"
            run = partial(attempt, studies.run_control)
            self.banner.say(text, "warning", "Run the control: tutor them all", run)
        elif study and study.plan.settings.preset == "standard":
            text = "The control is a model in which every code learns the table."
            run = partial(attempt, studies.run, "supervised")
            self.banner.say(text, "info", "Run the control", run)
        else:
            self.banner.say("")


PAGE = ComparePage
