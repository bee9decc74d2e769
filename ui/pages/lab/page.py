"""The Lab page: experiments on the model itself, each a question and one button."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QStackedWidget, QWidget

from mentalbm.lab.registry import experiments

from ...figures.lab_words import plain_differences, plain_plan
from ...style.appearance import Appearance
from ...widgets.controls import (
    Button,
    Choice,
    Tabs,
    frame,
    label,
    menu_button,
    menu_item,
    named,
    progress_bar,
)
from ...widgets.layouts import flowing, hbox, holding, vbox
from ...widgets.messages import Banner
from ...workspace import Workspace
from ..base import Page, neighbour
from .options import OptionsCard
from .result import ResultView

_LIST_FROM = 76  # ems of width; in less, a drop-down list stands in for the list of experiments
# These share the list's entry for the first of them, and have a button each beside Run.
_EARLIER = {"earlier-models": "All models", "mathnet": "MATHNET's practice"}


def _entry(name: str) -> str:
    return next(iter(_EARLIER)) if name in _EARLIER else name


class LabPage(Page):
    key_help = (
        ("↑ ↓", "Another experiment"),
        ("Space", "Run it"),
        ("X", "Cancel the run"),
        ("← →", "Another figure, the table or the method"),
        (".", "The next sign of “How human is it?”, in full"),
        ("O", "Show or hide its options"),
        ("W", "Watch one of its models settle"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.follow(workspace.lab.changed, self.state.settings_changed, self.state.codes_changed)
        lab = workspace.lab
        listed = {name: each for name, each in experiments().items() if _entry(name) == name}
        titles = {name: each.title for name, each in listed.items()}
        self.list = Tabs(self, titles, lab.select, "nav")
        for button, each in zip(self.list.buttons(), listed.values(), strict=True):
            named(button, each.title, each.question)
        self._list_card = frame("card")
        self._list_card.setLayout(vbox(*self.list.buttons(), None, margin=6, gap=1))
        self.choice = Choice("Experiment", lab.select, titles)
        self.earlier = Tabs(self, _EARLIER, lab.select)
        self.question = label(role="heading", wrap=True)
        self.run_button = Button("Run", self._run_or_cancel, "primary", "play")
        self.options_button = Button("Options", self.refresh, "quiet", "down")
        self.options_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.options_button.setCheckable(True)
        tip = "Train one network of a model, and open it on the Settle page"
        self.watch = menu_button("Watch it settle", self._fill_watch, "quiet", tip)
        self.progress = progress_bar("Progress of the experiment")
        self._done = label(role="muted")
        self._cards: dict[str, OptionsCard] = {}
        self._options = vbox()
        self.banner = Banner()

        self.heading, self.method = label(role="heading", wrap=True), label(wrap=True)
        self.plan = label(role="muted", wrap=True)
        self.method.setProperty("large", True)
        for line in (self.heading, self.method, self.plan):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._intro = frame("card")
        words = vbox(None, self.heading, self.method, self.plan, None, None, gap=14)
        self._intro.setLayout(hbox(None, (words, 8), None, margin=12))
        chart = self.view("The experiment's figure", lab.show_sign)
        table = self.view("The experiment's table")
        self.result = ResultView(workspace, appearance, chart, table)
        self._states = QStackedWidget()
        self._states.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._states.addWidget(self._intro)
        self._states.addWidget(self.result)

        controls = (
            self.choice,
            *self.earlier.buttons(),
            self.run_button,
            self.options_button,
            self.watch,
        )
        bar = flowing(*controls, self.progress, self._done)
        main = vbox(self.question, bar, self._options, self.banner, (self._states, 1), gap=6)
        self.setLayout(hbox(self._list_card, (holding(main), 1), gap=10))
        self.keys = {
            Qt.Key.Key_Space: self._run_or_cancel,
            Qt.Key.Key_X: self._cancel,
            Qt.Key.Key_Up: lambda: self._step_experiment(-1),
            Qt.Key.Key_Down: lambda: self._step_experiment(1),
            Qt.Key.Key_Left: lambda: self._step_view(-1),
            Qt.Key.Key_Right: lambda: self._step_view(1),
            Qt.Key.Key_Period: self.result.next_sign,
            Qt.Key.Key_O: self.options_button.click,
            Qt.Key.Key_W: lambda: self.watch.showMenu() if self.watch.isVisible() else None,
        }
        lab.progressed.connect(self._follow_progress)
        appearance.changed.connect(self._fit_list)

    def first_control(self) -> QWidget:
        return self.run_button

    @property
    def options(self) -> OptionsCard:
        """The selected experiment's."""
        name = self.workspace.lab.selected
        if name not in self._cards:
            self._cards[name] = OptionsCard(self.workspace, name)
            self._options.addWidget(self._cards[name])
            # Made late, so its controls would otherwise come last for the Tab key.
            for before, after in pairwise([self.watch, *self._cards[name].stops]):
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
        self.workspace.lab.stop_watching()

    def _step_experiment(self, by: int) -> None:
        self.workspace.lab.select(neighbour(experiments(), self.workspace.lab.selected, by))
        self.run_button.setFocus()

    def _step_view(self, by: int) -> None:
        if self.result.isVisible():
            self.workspace.lab.show(neighbour(self.result.views(), self.result.view, by))

    def _fill_watch(self, menu: QMenu) -> None:
        lab = self.workspace.lab
        for name, model in lab.models().items():
            menu_item(menu, model.title, partial(self.state.attempt, lab.watch, name))

    def refresh(self) -> None:
        lab = self.workspace.lab
        self._fit_list()
        self.list.display(_entry(lab.selected))
        self.choice.display(_entry(lab.selected))
        self.earlier.display(lab.selected)
        for button in self.earlier.buttons():
            button.setVisible(lab.selected in _EARLIER)
        self.question.setText(lab.experiment.question)
        busy, done = lab.selected in lab.queue, lab.selected in lab.results
        self.run_button.present(*(("Cancel", "stop") if busy else ("Run", "play")))
        self.progress.setVisible(busy)
        self._done.setVisible(busy)
        self._follow_progress()
        self.watch.setVisible(bool(lab.models()))
        shown = self.options if self.options_button.isChecked() else None
        for card in self._cards.values():
            card.setVisible(card is shown)
        if shown:
            shown.refresh()
        self._refresh_banner()
        self._states.setCurrentWidget(self.result if done else self._intro)
        if done:
            self.result.refresh()
            return
        self.heading.setText("Running…" if busy else "How it finds out")
        self.method.setText(lab.experiment.method)
        if busy:
            self.plan.setText("You can use the other pages meanwhile.")
        elif lab.obstacle():
            self.plan.setText("")
        else:
            plan = plain_plan(lab.selected, lab.setup())
            self.plan.setText(f"Make a prediction, then press Run.\n{plan}")

    def _refresh_banner(self) -> None:
        lab = self.workspace.lab
        name, again = lab.selected, partial(self.state.attempt, lab.run)
        if lab.watching:
            text = f"Training one network for the Settle page: {lab.watching}…"
            self.banner.say(text, "info", "Stop", lab.stop_watching)
        elif name in lab.queue:
            self.banner.say("The last result stays until this run ends." * (name in lab.results))
        elif obstacle := lab.obstacle():
            self.banner.say(f"It cannot run like this. {obstacle}", "problem")
        elif name in lab.failures:
            self.banner.say(f"The run failed. {lab.failures[name]}", "problem", "Try again", again)
        elif lab.outdated():
            changes = plain_differences(name, lab.results[name].setup, lab.setup())
            self.banner.say(f"Outdated: {changes}.", "warning", "Run again", again)
        else:
            self.banner.say("")

    def _follow_progress(self) -> None:
        lab = self.workspace.lab
        if lab.running:
            own = lab.running == lab.selected
            self.progress.setValue(round(1000 * lab.fraction * own))
            waiting = f"waiting for “{experiments()[lab.running].title}”"
            done = f"{lab.fraction:.0%}" if lab.fraction < 0.995 else "summing up"
            self._done.setText(done if own else waiting)

    def _fit_list(self) -> None:
        listed = (
            self.width() >= self.appearance.theme.px(_LIST_FROM) and not self.appearance.projector
        )
        self._list_card.setVisible(listed)
        self.choice.setVisible(not listed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_list()


PAGE = LabPage
