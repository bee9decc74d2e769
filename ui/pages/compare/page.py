"""The Compare page: many networks of each code, beside each other and beside people."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

from mentalbm.analysis.verdicts import control_for
from mentalbm.model.task import PREDICTORS

from ...figures.compare import PEOPLE, TABS, VIEWS
from ...figures.naming import counted, differences
from ...figures.prediction import prediction_figure
from ...widgets.controls import Button, Tabs, menu_button, menu_item
from ...widgets.layouts import flowing, hbox, vbox
from ...widgets.messages import Banner, Headline
from ...workspace import Workspace
from ...workspace.comparing import CLASS, PREDICTION
from ..base import Page, neighbour
from .class_gallery import ClassGallery
from .sketch_pad import SketchPad
from .study_bar import StudyBar

_ALL_TABS = TABS | {PREDICTION: "Your prediction", CLASS: "The class's codes"}
_SWITCHES = {
    "leave_out_ties": "Leave out ties, such as 7 + 7",
    "single_networks": "Single networks",
}
_PATIENCE_MS = 300  # a figure that follows a slider this closely is not veiled


class ComparePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._studies, self._compare = studies, compare = workspace.studies, workspace.compare
        self.follow(compare.changed)
        self.tabs = self.bind(Tabs(_ALL_TABS, compare.open_tab), lambda: compare.tab)
        self._show_menu = menu_button("Show", self._fill_shown, "quiet", "What is drawn, and how")
        self._clear_button = Button("Clear the sketch", compare.predictions.clear)
        self.headline, self.banner, self.bar = Headline(), Banner(), StudyBar(workspace)
        self.figure = self.view("Comparison", self._open)
        self.figure.details_toggled.connect(lambda is_open: compare.show(details=is_open))
        self._displayed: object = None
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self.figure.set_busy(True))
        self.pad = SketchPad(self.figure, compare)
        self.gallery = gallery = ClassGallery(self.figure, workspace)
        top = flowing(*self.tabs.buttons(), None, self._show_menu, self._clear_button, gap=2)
        middle = hbox((gallery.area, 2), (gallery.names, 1))
        foot = hbox((self.bar, 1), (gallery.controls, 1), self.figure.give_heading_to_page())
        self.setLayout(vbox(top, self.headline, self.banner, (middle, 1), foot, gap=8))
        self.key("Space", "Run, pause or go on", self._space)
        self.key("X", "Cancel the run", studies.cancel)
        self.key_pair("← →", "Another view", lambda by: self._arrow(by, 0))
        self.key_pair("↑ ↓", "Another study", lambda by: self._arrow(0, -by))
        self.key("T", "Leave out ties, or not", partial(self._toggle, "leave_out_ties"))
        self.key("← → ↑ ↓", "Draw a prediction, or choose one of the class's codes")
        self.key("Enter", "Open that code in Explore", self.gallery.open_chosen)

    def _space(self) -> None:
        (self.gallery.open_chosen if self._compare.tab == CLASS else self.bar.run_or_pause)()

    def _arrow(self, across: int, up: int) -> None:
        studies, compare = self._studies, self._compare
        if compare.sketching:
            self.pad.nudge(across, up)
        elif compare.tab == CLASS:
            self.gallery.move_choice(across, up)
        elif across:
            compare.open_tab(neighbour([*TABS, *compare.extra_tabs], compare.tab, across))
        elif studies.kept:
            self.bar.select(neighbour(studies.kept, studies.selected, -up))

    def _toggle(self, switch: str) -> None:
        self._compare.show(**{switch: not getattr(self._compare.options, switch)})

    def _open(self, pick: int | tuple[str, int, int]) -> None:
        """One of the class's codes; or a fact, which settles on the first network of its code."""
        if isinstance(pick, int):
            self.gallery.open(pick)
        elif (shown := self._compare.shown) and pick[0] in shown.comparison.networks:
            code, a, b = pick
            network = shown.comparison.networks[code][0]
            name = f"{shown.comparison.name}, {code}, network {network.seed}"
            if code not in self.state.codes:  # it has no card on the Explore page to explain it
                name += f". {network.number_code.theory.rstrip('.')}"
            self.workspace.settling.visit(network, name, (a, b, None))

    def _fill_shown(self, menu: QMenu) -> None:
        studies, tables, show = self._studies, self.workspace.tables, self._compare.show
        options, plan = self._compare.options, studies.plan
        for name, view in VIEWS.items():
            if view.tab == "curves":
                choose = partial(self._compare.open_tab, name)
                menu_item(menu, view.title, choose, name == options.view)
        menu.addSeparator()
        titles = {code.name: code.title for code in plan.codes} | {PEOPLE: "People"}
        for name, title in titles.items():
            toggle = partial(show, hidden=options.hidden ^ {name})
            menu_item(menu, title, toggle, name not in options.hidden)
        menu.addSeparator()
        for name, title in _SWITCHES.items():
            menu_item(menu, title, partial(self._toggle, name), getattr(options, name))
        sizes, people = menu.addMenu("Measure of size"), menu.addMenu("Which people")
        for name in PREDICTORS:
            menu_item(sizes, name, partial(show, predictor=name), name == options.predictor)
        for table in tables.offered(plan.settings.operation):
            on = table is tables.for_operation(plan.settings.operation)
            menu_item(people, table.title, partial(tables.choose, table.name), on)
        menu.addSeparator()
        for name in [] if studies.remeasuring else studies.comparable:
            toggle = partial(studies.set_beside, "" if name == studies.beside else name)
            menu_item(menu, f"{name} on the same plot", toggle, name == studies.beside)

    def refresh(self) -> None:
        compare, tab = self._compare, self._compare.tab
        self.tabs.offer([*TABS, *compare.extra_tabs])
        self._show_menu.setVisible(tab in TABS)
        self._clear_button.setVisible(compare.sketching)
        self.bar.setVisible(tab != CLASS)
        self.bar.refresh()
        self.gallery.refresh(self.width())
        self._refresh_banner()
        self._refresh_figure()
        self.headline.say(self.figure.figure.title if self.figure.figure else " ", self._story())

    def _story(self) -> str:
        studies, study = self._studies, self._studies.study
        if self._compare.tab == CLASS:
            return self.gallery.story()
        if self._compare.sketching:
            return "Draw the curve that you expect. Running the study locks your sketch."
        if study is None and self.workspace.predicting:
            return "Make your prediction, then try it."
        if study is None:
            return "Run trains networks of each code, and times them on every fact."
        if studies.running == studies.selected:
            done, total = len(study.outcomes), study.plan.size
            return f"Networks are learning the table: {done} of {total} have finished."
        if self.narrow or not study.complete:  # the curves need the room, or the banner speaks
            return ""
        networks = counted(study.plan.networks, "network")
        return f"We taught the table to {networks} of each code, and timed every answer."

    def _refresh_figure(self) -> None:
        compare, view = self._compare, self.figure
        figure, late = compare.shown.figure if compare.shown else None, compare.result.stale
        if compare.tab == PREDICTION and compare.predictions.current:
            figure, late = prediction_figure(compare.predictions.current, self.pad.cursor), False
        elif compare.tab == CLASS:
            figure, late = compare.class_codes.figure(self.gallery.chosen), False
        view.set_details_open(compare.options.details)
        if figure is not self._displayed or not late:
            self._patience.stop()
            view.set_busy(False)
        if figure is not self._displayed:
            self._displayed = figure
            view.display(figure)
        if late and not self._patience.isActive():
            self._patience.start()

    def _refresh_banner(self) -> None:
        studies, study, say = self._studies, self._studies.study, self.banner.say
        then, now, again = studies.plan.settings, studies.settings_now, ""
        if studies.remeasuring:
            again = f"The same weights, measured again with {now.changes_in_words(then)}."
        if study is None or self._compare.tab not in TABS:
            say("")
        elif studies.running == studies.selected:
            changed = studies.edited_codes or (then.preset == now.preset and then != now)
            text = "This run keeps the settings and codes that it started with."
            say(text if changed else "", "warning")
        elif not study.complete:
            text = f"Unfinished: only {len(study.outcomes)} networks were trained. {again}"
            say(text.strip(), "warning", "Run again", partial(studies.run, study.plan))
        elif studies.outdated:
            causes = [f"“{name}” was edited or removed" for name in studies.edited_codes]
            if studies.retuned:
                causes.append(differences(then, now))
            if study.plan.outdated:
                causes.append("an earlier version ran it by other rules")
            say(f"Outdated: {'; '.join(causes)}.", "warning", "Run again", studies.run)
        elif self._compare.tab == "verdict" and control_for(then) and not again:
            text = "The codes did not all learn alike. Is that why their times differ?"
            say(text, "info", "Run the control: teach them all", studies.run_control)
        else:
            say(again)


PAGE = ComparePage
