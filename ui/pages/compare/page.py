"""The Compare page: many networks of each code, beside each other and beside people."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.analysis.verdicts import control_for
from mentalbm.model.task import PREDICTORS

from ...figures.compare import PEOPLE, TABS, VIEWS
from ...figures.naming import counted, differences
from ...figures.prediction import prediction_figure
from ...widgets.controls import Button, Tabs, menu_button, menu_item
from ...widgets.layouts import flowing, hbox, holding, vbox
from ...widgets.messages import Banner, Headline
from ...workspace import Workspace
from ...workspace.sheets import race
from ..base import Page, neighbour
from .class_gallery import ClassGallery
from .sketch_pad import SketchPad
from .study_bar import StudyBar

_SWITCHES = {
    "leave_out_ties": "Leave out ties, such as 7 + 7",
    "single_networks": "Single networks",
}
_PREDICTION, _CLASS = "prediction", "class"  # tabs beside the TABS, while there is such a thing
_ALL_TABS = TABS | {_PREDICTION: "Your prediction", _CLASS: "The class's codes"}
_ARRANGEMENTS = {name: view.title for name, view in VIEWS.items() if view.tab == "curves"}
_PATIENCE_MS = 300  # a figure that follows a slider this closely is not veiled


class ComparePage(Page):
    key_help = (
        ("Space", "Run, pause or go on"),
        ("X", "Cancel the run"),
        ("← →", "Another view"),
        ("↑ ↓", "Another study"),
        ("T", "Leave out ties, or not"),
        ("← → ↑ ↓", "Draw a prediction, or choose one of the class's codes"),
        ("Enter", "Open that code in Explore"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        appearance = self.appearance
        self.follow(workspace.studies.changed, self.state.lesson_changed, appearance.changed)
        studies = workspace.studies
        self.bar = StudyBar(workspace)
        self.tabs = Tabs(self, _ALL_TABS, self._open)
        self.bind(self.tabs, self._tab_on_show)
        self._show_menu = menu_button("Show", self._fill_shown, "quiet", "What is drawn, and how")
        self._clear_button = Button("Clear the sketch", self._clear)
        self.headline, self.banner = Headline(), Banner()
        self.figure = self.view("Comparison", lambda fact: studies.open_fact(*fact))
        self.pad = SketchPad(self.figure, studies.predictions)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.figure.set_busy(True))
        self.figure.details_toggled.connect(lambda is_open: studies.show(details=is_open))
        controls = self._show_menu, self._clear_button
        self.gallery = ClassGallery(workspace, appearance)
        self.add_view(self.gallery.view)
        details = self.figure.give_heading_to_page()
        self._of_study = holding(hbox((self.bar, 1), details))
        top = flowing(*self.tabs.buttons(), None, *controls, gap=2)
        cards = (self.figure, 1), (self.gallery, 1)
        footers = self._of_study, hbox(None, self.gallery.controls)
        self.setLayout(vbox(top, self.headline, self.banner, *cards, *footers, gap=8))
        self.keys = {
            Qt.Key.Key_Space: self._space,
            Qt.Key.Key_Return: self._open_code,
            Qt.Key.Key_Enter: self._open_code,
            Qt.Key.Key_X: studies.cancel,
            Qt.Key.Key_Left: partial(self._arrow, -1, 0),
            Qt.Key.Key_Right: partial(self._arrow, 1, 0),
            Qt.Key.Key_Up: partial(self._arrow, 0, 1),
            Qt.Key.Key_Down: partial(self._arrow, 0, -1),
            Qt.Key.Key_T: lambda: studies.show(leave_out_ties=not studies.options.leave_out_ties),
        }

    def first_control(self) -> QWidget:
        return self

    def _tabs_offered(self) -> list[str]:
        studies = self.workspace.studies
        extra = {_PREDICTION: studies.predictions.current, _CLASS: studies.class_codes.files}
        return [tab for tab in _ALL_TABS if extra.get(tab, True)]

    def _tab_on_show(self) -> str:
        studies = self.workspace.studies
        if studies.predictions.on_show:
            return _PREDICTION
        return _CLASS if studies.class_codes.on_show else VIEWS[studies.options.view].tab

    def _open_code(self) -> None:
        if self._tab_on_show() == _CLASS:
            self.gallery.open()

    def _space(self) -> None:
        (self.gallery.open if self._tab_on_show() == _CLASS else self.bar.run_or_pause)()

    def _open(self, view: str) -> None:
        if view == _PREDICTION:
            self.workspace.studies.predictions.show()
        elif view == _CLASS:
            self.workspace.studies.class_codes.show()
            self.workspace.studies.predictions.show(False)
        else:
            self.workspace.studies.show(view=view, details=False)

    def _clear(self) -> None:
        self.state.attempt(self.workspace.studies.predictions.clear)

    def _arrow(self, across: int, up: int) -> None:
        studies = self.workspace.studies
        if studies.predictions.sketching:
            self.pad.nudge(across, up)
        elif self._tab_on_show() == _CLASS:
            self.gallery.move_choice(across, up)
        elif across:
            self._open(neighbour(self._tabs_offered(), self._tab_on_show(), across))
        elif studies.kept:
            studies.select(neighbour(studies.kept, studies.selected, -up))

    def _fill_shown(self, menu: QMenu) -> None:
        studies, tables = self.workspace.studies, self.workspace.tables
        options = studies.options
        for name, title in _ARRANGEMENTS.items():
            menu_item(menu, title, partial(self._open, name), name == options.view)
        menu.addSeparator()
        chosen = (self.state.codes[name] for name in studies.entrants.names)
        codes = studies.study.plan.codes if studies.study else chosen
        for name, title in ({code.name: code.title for code in codes} | {PEOPLE: "People"}).items():
            toggle = partial(studies.show, hidden=options.hidden ^ {name})
            menu_item(menu, title, toggle, name not in options.hidden)
        menu.addSeparator()
        for name, title in _SWITCHES.items():
            on = getattr(options, name)
            menu_item(menu, title, partial(studies.show, **{name: not on}), on)
        sizes, people = menu.addMenu("Measure of size"), menu.addMenu("Which people")
        for name in PREDICTORS:
            menu_item(sizes, name, partial(studies.show, predictor=name), name == options.predictor)
        for table in tables.offered(studies.operation):
            on = table is tables.for_operation(studies.operation)
            menu_item(people, table.title, partial(tables.choose, table.name), on)
        menu.addSeparator()
        for name in studies.comparable:
            on = name == studies.beside and not studies.remeasuring
            toggle = partial(studies.set_beside, "" if on else name)
            menu_item(menu, f"{name} on the same plot", toggle, on, not studies.remeasuring)

    def refresh(self) -> None:
        studies, tab = self.workspace.studies, self._tab_on_show()
        self.bar.refresh()
        for name, button in zip(_ALL_TABS, self.tabs.buttons(), strict=True):
            button.setVisible(name in self._tabs_offered())
        for part in (self.gallery, self.gallery.controls):
            part.setVisible(tab == _CLASS)
        for part in (self.figure, self._of_study):
            part.setVisible(tab != _CLASS)
        self._show_menu.setVisible(tab in TABS)
        self._clear_button.setVisible(studies.predictions.sketching)
        self.figure.set_details_open(studies.options.details)
        self._refresh_banner()
        self._refresh_figure()
        if tab == _CLASS:
            self.gallery.refresh()
            figure, story = self.gallery.view.figure, self.gallery.story()
        else:
            figure, story = self.figure.figure, self._story()
        if self.narrow and tab in TABS and studies.study and not studies.running:
            story = ""  # the curves need its room
        self.headline.say(figure.title if figure else " ", story)

    def _story(self) -> str:
        studies, study = self.workspace.studies, self.workspace.studies.study
        if studies.predictions.sketching:
            return "Draw the curve that you expect. Running the study locks your sketch."
        if study is None:
            if self.workspace.predicting:
                return "Make your prediction, then try it."
            return "Run trains networks of each code, and times them on every fact."
        plan = study.plan
        if studies.running == studies.selected:
            done, total = len(study.outcomes), len(plan.codes) * plan.networks
            return f"Networks are learning the table: {done} of {total} have finished."
        networks = counted(plan.networks, "network")
        return f"We taught the table to {networks} of each code, and timed every answer."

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
        if self._tab_on_show() not in TABS or study is None:
            self.banner.say("")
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
            if studies.retuned:
                causes.append(differences(study.plan.settings, studies.settings_now))
            if study.plan.outdated:
                causes.append("an earlier version ran it by other rules")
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
        if self._tab_on_show() == "verdict" or self.workspace.studies.running:
            self._offer_control()
        else:
            run = partial(self.state.attempt, race, self.workspace, [name])
            self.banner.say(f"“{name}” is not in this study.", "info", "Race numerosity", run)

    def _offer_control(self) -> None:
        """Beside the verdicts, if the codes did not all get the same teaching."""
        studies, attempt = self.workspace.studies, self.state.attempt
        study = studies.study if self._tab_on_show() == "verdict" else None
        if study and control_for(study.plan.settings):
            text = "The codes did not all learn alike. Is that why their times differ?"
            run = partial(attempt, studies.run_control)
            self.banner.say(text, "info", "Run the control: teach them all", run)
        else:
            self.banner.say("")


PAGE = ComparePage
