"""The Lab page: experiments on the model itself, each a question and what was found."""

from functools import partial
from itertools import accumulate, pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QWidget

from mentalbm.lab.registry import experiments

from ...style.stylesheet import set_role
from ...widgets.controls import (
    Button,
    Tabs,
    frame,
    label,
    menu_button,
    menu_item,
    named,
    progress_bar,
)
from ...widgets.layouts import flowing, hbox, together, vbox
from ...widgets.messages import Banner, Headline
from ...workspace import Workspace
from ..base import Page, neighbour
from .options import OptionsCard
from .result import ResultView

IN_FRONT = 5  # experiments; the rest are under More


class LabPage(Page):
    key_help = (
        ("↑ ↓", "Another experiment"),
        ("Space", "Run it"),
        ("X", "Cancel the run"),
        ("← →", "Another figure, or the table"),
        (".", "The next sign of “How human is it?”, in full"),
        ("O", "Show or hide its options"),
        ("W", "Watch one of its models settle"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        appearance = self.appearance
        lab = workspace.lab
        self.follow(lab.changed, self.state.settings_changed, self.state.codes_changed)
        self.follow(appearance.changed)
        front = list(experiments().values())[:IN_FRONT]
        titles = {experiment.name: experiment.title for experiment in front}
        self.list = self.bind(Tabs(self, titles, lab.select), lambda: lab.selected)
        for button, experiment in zip(self.list.buttons(), front, strict=True):
            named(button, experiment.title, experiment.question)
        self.more = menu_button("More", self._fill_more, "tab", "The other experiments")
        self.more.setCheckable(True)
        self._in_front = IN_FRONT  # fewer where their row is short
        self.headline = Headline()
        self.run_button = Button("Run", self._run_or_cancel, "primary", "play")
        self.options_button = Button("Options", self.refresh, "quiet", "down")
        self.options_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.options_button.setCheckable(True)
        tip = "Train one network of a model, and open it on the Settle page"
        self.watch = menu_button("Watch it settle", self._fill_watch, "quiet", tip)
        self.progress = progress_bar("Progress of the experiment")
        self._cards: dict[str, OptionsCard] = {}
        self._options = vbox()
        self.banner = Banner()

        self.method, self.plan = label(wrap=True), label(role="muted", wrap=True)
        self.method.setProperty("large", True)
        for line in (self.method, self.plan):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._intro = frame("card")
        words = vbox(None, self.method, self.plan, None, gap=20)
        self._intro.setLayout(hbox(None, (words, 4), None, margin=12))
        chart = self.view("The experiment's result", lab.show_sign)
        self._details = chart.give_heading_to_page()
        self.result = ResultView(workspace, appearance, chart)
        self._states = QStackedWidget()
        self._states.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._states.addWidget(self._intro)
        self._states.addWidget(self.result)

        choices = flowing(*self.list.buttons(), self.more, gap=2)
        running = together(self.watch, self.options_button, self.run_button, self._details)
        bar = flowing(*self.result.tabs.buttons(), self.progress, None, running, gap=2)
        parts = choices, self.headline, self.banner, (self._states, 1), bar, self._options
        self.setLayout(vbox(*parts, gap=8))
        self.keys = {
            Qt.Key.Key_Space: self._run_or_cancel,
            Qt.Key.Key_X: self._cancel,
            Qt.Key.Key_Up: lambda: lab.select(neighbour(self._listed(), lab.selected, -1)),
            Qt.Key.Key_Down: lambda: lab.select(neighbour(self._listed(), lab.selected, 1)),
            Qt.Key.Key_Left: lambda: self._step_view(-1),
            Qt.Key.Key_Right: lambda: self._step_view(1),
            Qt.Key.Key_Period: self.result.next_sign,
            Qt.Key.Key_O: self.options_button.click,
            Qt.Key.Key_W: lambda: self.watch.showMenu() if self.watch.isVisible() else None,
        }
        lab.computation.progressed.connect(self._show_progress)

    def first_control(self) -> QWidget:
        return self

    @property
    def options(self) -> OptionsCard:
        """The selected experiment's."""
        name = self.workspace.lab.selected
        if name not in self._cards:
            self._cards[name] = OptionsCard(self.workspace, name)
            self._options.addWidget(self._cards[name])
            # Made late, so its controls would otherwise come last for the Tab key.
            for before, after in pairwise([self.options_button, *self._cards[name].stops]):
                QWidget.setTabOrder(before, after)
        return self._cards[name]

    def _run_or_cancel(self) -> None:
        lab = self.workspace.lab
        if lab.selected in lab.queue:
            lab.cancel(lab.selected)
        else:
            self.state.attempt(lab.run)

    def _cancel(self) -> None:
        self.workspace.lab.cancel(self.workspace.lab.selected)
        self.workspace.lab.watched.cancel()

    def _step_view(self, by: int) -> None:
        if self.result.isVisible():
            self.workspace.lab.show(neighbour(self.result.figures, self.result.view, by))

    def _listed(self) -> list[str]:
        lab = self.workspace.lab
        in_use = {*lab.results, lab.selected}
        return [name for name, its in experiments().items() if its.offered or name in in_use]

    def _fill_more(self, menu: QMenu) -> None:
        lab = self.workspace.lab
        for name in self._listed()[self._in_front :]:
            menu_item(
                menu, experiments()[name].title, partial(lab.select, name), name == lab.selected
            )

    def _fill_watch(self, menu: QMenu) -> None:
        lab = self.workspace.lab
        for name, model in lab.models().items():
            menu_item(menu, model.title, partial(self.state.attempt, lab.watch, name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_choices()

    def _fit_choices(self) -> None:
        """Those that would make a second row go under More."""
        lab, tabs = self.workspace.lab, self.list.buttons()
        ends = [0, *accumulate(tab.sizeHint().width() + 2 for tab in tabs)]
        for count in range(IN_FRONT, -1, -1):
            under_more = list(experiments()).index(lab.selected) >= count
            self.more.present(f"More: {lab.experiment.title}" if under_more else "More", "down")
            self.more.setChecked(under_more)
            if ends[count] + self.more.sizeHint().width() <= self.width():
                break
        self._in_front = count
        for place, tab in enumerate(tabs):
            tab.setVisible(place < count)

    def refresh(self) -> None:
        lab = self.workspace.lab
        self._fit_choices()
        busy = lab.selected in lab.queue
        done = lab.selected in lab.results and not busy
        self.run_button.present(*(("Cancel", "stop") if busy else ("Run", "play")))
        set_role(self.run_button, "" if busy or done else "primary")
        self.progress.setVisible(busy)
        self._show_progress()
        self.watch.setVisible(bool(lab.models()))
        shown = self.options if self.options_button.isChecked() else None
        for card in self._cards.values():
            card.setVisible(card is shown)
        if shown:
            shown.refresh()
        self._refresh_banner()
        self._states.setCurrentWidget(self.result if done or lab.so_far else self._intro)
        for control in (*self.result.tabs.buttons(), self._details):
            control.setVisible(done)
        self.result.refresh()
        self.method.setText(lab.experiment.method)
        planned = shown and not lab.obstacle()
        self.plan.setText(lab.experiment.in_words(lab.setup()) if planned else "")
        question, figure = lab.experiment.question, self.result.chart.figure
        if done and figure:
            self.headline.say(figure.title.removesuffix("."), question)
        elif lab.so_far:
            self.headline.say(question, "Networks are learning, and their results are coming in.")
        elif busy:
            self.headline.say(question, "Networks are learning, to find out. What do you expect?")
        else:
            self.headline.say(question, "Make your prediction, then run it.")

    def _refresh_banner(self) -> None:
        lab = self.workspace.lab
        name, again = lab.selected, partial(self.state.attempt, lab.run)
        if lab.watched.busy:
            text = "Training one network for the Settle page…"
            self.banner.say(text, "info", "Stop", lab.watched.cancel)
        elif name in lab.queue:
            ahead = experiments()[lab.running].title
            self.banner.say("" if name == lab.running else f"Waiting for “{ahead}” to end.")
        elif obstacle := lab.obstacle():
            self.banner.say(f"It cannot run like this. {obstacle}", "problem")
        elif name in lab.failures:
            self.banner.say(f"The run failed. {lab.failures[name]}", "problem", "Try again", again)
        elif lab.outdated():
            changes = lab.experiment.why_outdated(lab.results[name], lab.setup())
            self.banner.say(f"Outdated: {changes}.", "warning", "Run again", again)
        else:
            self.banner.say("")

    def _show_progress(self) -> None:
        lab = self.workspace.lab
        fraction = lab.computation.fraction if lab.running == lab.selected else 0
        self.progress.setValue(round(1000 * fraction))


PAGE = LabPage
