"""The Lab page: experiments on the model itself, each a question and what was found."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QWidget

from mentalbm.charts import Figure, Group, Panel, Plot, Table
from mentalbm.lab.registry import experiments

from ...figures.lab import result_figures
from ...style.stylesheet import set_role
from ...widgets.controls import Button, ProgressBar, Tabs, label, menu_button, menu_item
from ...widgets.layouts import flowing, scrolling, together, vbox
from ...widgets.messages import Banner, Headline
from ...workspace import Workspace
from ...workspace.lab import FIRST, METHOD, SECOND, TABLE
from ..base import Page, neighbour
from .options import OptionsCard

_IN_FRONT = 5  # experiments; the rest are under More
_TAB_WIDTH, _MORE_WIDTH = 6.5, 17  # ems: on average, and with the longest title
_MARGINS = 7  # ems for a figure's title, key and footnote


def _least_height(part: Panel | Group) -> float:
    """In ems: with less, not every row of bars, dots or cells could be read."""
    if isinstance(part, Group):
        heights = [_least_height(inner) for inner in part.parts]
        return sum(heights) if part.direction == "column" else max(heights)
    if isinstance(part, Table):
        return 2.3 * len(part.rows)
    return max(5.5 + 0.95 * len(part.y.names), 10) if isinstance(part, Plot) else 22


class LabPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lab = lab = workspace.lab
        front = {name: experiments()[name].title for name in [*experiments()][:_IN_FRONT]}
        self.list = self.bind(Tabs(front, lab.select), lambda: lab.selected)
        self.more = menu_button("More", self._fill_more, "tab", "The other experiments")
        self.more.setCheckable(True)
        self.headline, self.banner = Headline(), Banner()
        self.method = label(role="card", wrap=True, centred=True)
        self.method.setProperty("large", True)
        self.method.setMargin(48)
        self.chart = self.view("The experiment's result", lab.show_sign)
        self._scrolled = scrolling(vbox(self.chart), self.chart.accessibleName())
        self._scrolled.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # to scroll by the keyboard
        self._states = QStackedWidget()
        self._states.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._states.addWidget(self.method)
        self._states.addWidget(self._scrolled)

        self.views = Tabs({FIRST: "First", SECOND: "Second", TABLE: "Table"}, lab.show)
        self._figures: dict[str, Figure] = {}  # by view; not every result has a second
        self.progress = ProgressBar("Progress of the experiment")
        tip = "Train one network of a model, and open it on the Settle page"
        self.watch = menu_button("Watch it settle", self._fill_watch, "quiet", tip)
        self.options_button = Button("Options", self.refresh, "quiet", "down")
        self.options_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.options_button.setCheckable(True)
        self.run_button = Button("Run", self._run_or_cancel, "primary", "play")
        self._details = self.chart.give_heading_to_page()
        self.cards: dict[str, OptionsCard] = {}

        choices = flowing(*self.list.buttons(), self.more, gap=2)
        running = together(self.watch, self.options_button, self.run_button, self._details)
        bar = flowing(*self.views.buttons(), self.progress, None, running, gap=2)
        self._column = vbox(choices, self.headline, self.banner, (self._states, 1), bar)
        self.setLayout(self._column)
        self.key_pair("↑ ↓", "Another experiment", self._step_experiment)
        self.key("Space", "Run it", self._run_or_cancel)
        self.key("X", "Cancel the run", lambda: lab.cancel(lab.selected))
        self.key_pair("← →", "Another figure, or the table", self._step_view)
        self.key(".", "The next sign of “How human is it?”, in full", self._next_sign)
        self.key("O", "Show or hide its options", self.options_button.click)
        self.key("W", "Watch one of its models settle", self.watch.click)
        self.follow(lab.changed)
        lab.computation.progressed.connect(self._show_progress)

    def _run_or_cancel(self) -> None:
        lab = self._lab
        if lab.selected in lab.queue:
            lab.cancel(lab.selected)
        else:
            lab.run()

    def _listed(self) -> list[str]:
        in_use = {*self._lab.results, self._lab.selected}
        return [name for name, its in experiments().items() if its.offered or name in in_use]

    def _step_experiment(self, by: int) -> None:
        self._lab.select(neighbour(self._listed(), self._lab.selected, by))

    def _step_view(self, by: int) -> None:
        if self._lab.view in self._figures:
            self._lab.show(neighbour(self._figures, self._lab.view, by))

    def _next_sign(self) -> None:
        self._lab.show_sign(self._lab.sign + (self._lab.view == SECOND))

    def _fill_more(self, menu: QMenu) -> None:
        for name in self._listed()[self._tabs_that_fit() :]:
            select = partial(self._lab.select, name)
            menu_item(menu, experiments()[name].title, select, name == self._lab.selected)

    def _fill_watch(self, menu: QMenu) -> None:
        for model in self._lab.models():
            menu_item(menu, model.title, partial(self._lab.watch, model))

    def _tabs_that_fit(self) -> int:
        return min(int(max(self.ems - _MORE_WIDTH, 0) / _TAB_WIDTH), _IN_FRONT)

    def refresh(self) -> None:
        lab, in_front = self._lab, self._tabs_that_fit()
        self.list.offer([*experiments()][:in_front])
        under_more = lab.selected in self._listed()[in_front:]
        self.more.present(f"More: {lab.experiment.title}" if under_more else "More", "down")
        self.more.setChecked(under_more)
        busy = lab.selected in lab.queue
        self.run_button.present(*(("Cancel", "stop") if busy else ("Run", "play")))
        set_role(self.run_button, "" if busy or lab.selected in lab.results else "primary")
        self.progress.setVisible(busy)
        self.watch.setEnabled(bool(lab.models()))
        self.watch.setVisible(self.watch.isEnabled())
        self._show_progress()
        self._show_options()
        self._show_banner()
        self._show_result(busy)

    def _show_progress(self) -> None:
        lab = self._lab
        self.progress.display(lab.computation.fraction if lab.running == lab.selected else 0)

    def _show_options(self) -> None:
        wanted = self._lab.selected if self.options_button.isChecked() else ""
        if wanted and wanted not in self.cards:
            self.cards[wanted] = card = OptionsCard(self._lab, self._lab.experiment)
            self._column.addWidget(card)
            # Made late, so its controls would otherwise come last for the Tab key.
            for before, after in pairwise([self.options_button, *card.stops]):
                QWidget.setTabOrder(before, after)
        for name, card in self.cards.items():
            card.setVisible(name == wanted)
            card.refresh()

    def _show_banner(self) -> None:
        lab, say = self._lab, self.banner.say
        failed_setup, cause = lab.failures.get(lab.selected, (None, ""))
        if lab.watched.busy:
            say("Training one network for the Settle page…", "info", "Stop", lab.watched.cancel)
        elif lab.selected in lab.queue:
            ahead = experiments()[lab.running].title
            say("" if lab.selected == lab.running else f"Waiting for “{ahead}” to end.")
        elif obstacle := lab.obstacle():
            say(f"It cannot run like this. {obstacle}", "problem")
        elif failed_setup == lab.setup():
            say(f"The run failed. {cause}", "problem", "Try again", lab.run)
        elif lab.selected in lab.results and not lab.current():
            changes = lab.experiment.why_outdated(lab.results[lab.selected], lab.setup())
            say(f"Outdated: {changes}.", "warning", "Run again", lab.run)
        else:
            say("")

    def _show_result(self, busy: bool) -> None:
        lab, question = self._lab, self._lab.experiment.question
        figure, self._figures = None, {}
        if lab.so_far:
            unfinished = "Unfinished: more networks are learning."
            figure = replace(result_figures(lab.so_far)[0], caveat=unfinished, repeat=None)
            self.headline.say(question, "Networks are learning, and their results are coming in.")
        elif busy:
            self.headline.say(question, "Networks are learning, to find out. What do you expect?")
        elif lab.selected in lab.results:
            figure = self._choose_figure()
            self.headline.say(figure.title.removesuffix("."), question)
        else:
            self.headline.say(question, "Make your prediction, then run it.")
        self.views.offer(self._figures)
        self._details.setVisible(bool(self._figures))
        self.method.setText(lab.experiment.method)
        self._states.setCurrentWidget(self._scrolled if figure else self.method)
        self.chart.display(figure)
        if figure:  # one that would have to shrink until it could not be read scrolls instead
            ems = _least_height(figure.content) + _MARGINS
            self.chart.setMinimumHeight(self.appearance.theme.px(ems))

    def _choose_figure(self) -> Figure:
        lab, findings = self._lab, self._lab.results[self._lab.selected].findings
        *charts, table = lab.figures()
        self._figures = dict(zip((FIRST, SECOND), charts, strict=False)) | {TABLE: table}
        titles = ["All signs", "One sign"] if findings.marks else [c.title for c in findings.charts]
        for tab, title in zip(self.views.buttons(), titles, strict=False):
            tab.present(title)
        if lab.view == METHOD:  # which is in the Details
            self.chart.set_details_open(True)
        if lab.view not in self._figures:
            lab.show(FIRST)
        self.views.display(lab.view)
        return self._figures[lab.view]


PAGE = LabPage
