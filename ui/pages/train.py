"""The Train page: watch one network learn, rewind it, or go through one round slowly."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QWidget

from mentalbm.analysis.history import EXTRA_EPOCHS
from mentalbm.model.drawn import likely_handicap

from ..figures.epoch import ADJUST, REDRAW, RESPOND, STEPS, TUTORED_STEPS, epoch_figure, phase_words
from ..figures.facts import answers_figure
from ..figures.learning import curves_figure
from ..figures.training import SAMPLE, finding, learner_figure
from ..widgets.controls import Button, Choice, Tabs, keeping_room, label
from ..widgets.layouts import flowing, hbox, together, vbox
from ..widgets.messages import Banner, Headline
from ..workspace import Workspace
from ..workspace.training import SPEEDS
from .base import Page
from .clock import Clock
from .rewind import Rewind

_MOVING, _PHASE = 2.0, 5.0  # seconds: in which a phase's picture forms, and until the next phase
_EARLY_EPOCH = 5  # when a network still has much to learn from one round
_READING_MS = 100
_STACKED = 39  # ems of height for the table to stand over the curve; more if text is enlarged


class TrainPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._training = training = workspace.training
        self.follow(training.changed, workspace.ready.changed)
        self.headline, self.banner, self.rewind = Headline(steady=True), Banner(), Rewind(training)
        self.start_button = Button("Watch it learn", self._toggle, "primary", "play")
        tip = "One round of practice, an epoch (E)"
        self.step_button = Button("One round", training.step, "", "end", tip, True)
        tip = "Back to the untrained network (R)"
        restart = Button("Restart", training.restart, "", "restart", tip, True)
        self.speed = Choice("Training speed", training.set_speed, SPEEDS, "Training speed")
        self.bind(self.speed, lambda: training.speed)
        self._player = together(self.start_button, self.step_button, restart, self.speed)
        self.tabs = Tabs(STEPS, self._show_phase)
        self._steps = together(*self.tabs.buttons())
        tip = "One round, slowly: see a fact, imagine it back, adjust by the difference (I)"
        self.round_button = Button("Play one round", self._toggle_round, "", "play", tip)
        tip = f"{EXTRA_EPOCHS} more rounds of the phase that it ended in. Rewind still goes back."
        self.more_button = Button("Keep training", training.keep_training, "link", tip=tip)
        self.ask_button = Button("Ask it", partial(self.state.show_page, "settle"), "link")
        tip = "Train networks of both codes, and put their reaction times side by side"
        self.race_button = Button("Race numerosity", self._race, "link", tip=tip)

        self.network = self.view("The network")
        self.network.add_button(self.round_button)
        self.network.shows_caveat = False
        self.curves = self.view("Learning curve")
        self.table = self.view("Its answers", self._pick_fact)
        self.network.details_toggled.connect(partial(self._details_toggled, "weights"))
        self.curves.details_toggled.connect(partial(self._details_toggled, "curves"))
        self._side = vbox(self.table, self.curves, gap=14)
        self._cards = hbox(self.network, self._side, gap=14)
        controls = flowing(self.code_choice(), self._player, self._steps, self.rewind, gap=14)
        links = (keeping_room(self.more_button), self.race_button, self.ask_button)
        footer = hbox((label(SAMPLE, "small", wrap=True), 1), *links)
        self.setLayout(vbox(self.headline, controls, self.banner, (self._cards, 1), footer, gap=10))

        self._phase: tuple[int, int] | None = None  # on show, with its fact
        self._plays_on = False  # to the next phase by itself
        self._clock = Clock(self)  # in seconds of that phase
        self._clock.moved.connect(self._draw_round)
        # While it trains, the network follows every frame, and the words and numbers fewer.
        self._reading_time = QTimer(self, singleShot=True, interval=_READING_MS)
        self._reading_time.timeout.connect(self._refresh_the_rest)
        self._was_running = False

        self.key("Space", "Watch it learn, or pause", self._toggle)
        self.key("E", "One round", training.step)
        self.key("R", "Restart", training.restart)
        self.key("F", "Finish at full speed", training.finish_at_once)
        self.key("K", "Keep training", training.keep_training)
        self.key("I", "Play one round slowly, and back", self._toggle_round)
        self.key_pair("← →", "Rewind, or go through that round", self._sideways)
        self.key_pair("↑ ↓", "Another fact", lambda by: training.follow_fact(training.fact + by))

    def first_control(self) -> QWidget:
        return self.start_button

    @property
    def _in_round(self) -> bool:
        return self._training.view == "epoch"

    def _toggle(self) -> None:
        if self._training.running:
            self._training.pause()
        else:
            self._training.start()

    def _details_toggled(self, view: str, is_open: bool) -> None:
        own_details = self._in_round and view == "weights"  # a round's are its equations
        if is_open != (self._training.view == view) and not own_details:
            self._training.show_view(view if is_open else "progress")

    def _toggle_round(self) -> None:
        """A finished network has nothing left to learn from a round, so an early one is shown."""
        training, self._plays_on = self._training, not self._in_round
        if self._in_round:
            training.rewind(training.history.network.epoch)
        else:
            at_the_end = training.history.finished and training.rewound_to is None
            training.rewind(_EARLY_EPOCH if at_the_end else training.network.epoch)
        training.show_view("progress" if self._in_round else "epoch")

    def _show_phase(self, phase: int) -> None:
        self._plays_on = False
        self._training.show_view("epoch", phase)

    def _neighbouring_phase(self, by: int) -> int:
        phase = self._training.phase
        return next((step for step in list(STEPS)[::by] if (step - phase) * by > 0), phase)

    def _sideways(self, by: int) -> None:
        if self._in_round:
            self._show_phase(self._neighbouring_phase(by))
        else:
            self.rewind.slider.setValue(self.rewind.slider.value() + by)

    def _pick_fact(self, index: int) -> None:
        if self._in_round:
            self._training.follow_fact(index)
        else:
            self.workspace.settling.visit(None, problem=self._training.network.task.problem(index))

    def _race(self) -> None:
        self.workspace.studies.race([self.state.code])

    def refresh(self) -> None:
        training = self._training
        if not (training.running and self._was_running):
            self._refresh_the_rest()
        elif not self._reading_time.isActive():
            self._reading_time.start()
        if not self._in_round:
            self._phase, self._plays_on = None, False
            self.network.display(learner_figure(training.asked))
        elif self._phase != (training.phase, training.fact):
            self._phase = training.phase, training.fact
            self._clock.end = _PHASE if self._plays_on and training.phase != ADJUST else _MOVING
            self._clock.play(1)
        else:
            self._draw_round()

    def _draw_round(self) -> None:
        training, seconds = self._training, self._clock.position
        if self._in_round and self.isVisible():
            done = min(seconds / _MOVING, 1)
            figure = epoch_figure(training.asked, training.phase, training.tutoring, done)
            self.network.display(figure)
            if seconds == _PHASE and self._plays_on:
                training.show_view("epoch", self._neighbouring_phase(1))

    def _refresh_the_rest(self) -> None:
        training, waiting = self._training, self.workspace.ready.busy
        self._was_running = training.running
        self._refresh_controls()
        self._arrange()
        self.headline.say(*self._words())
        self.table.display(answers_figure(training.asked))
        curves = training.history, training.others(), training.network.epoch, training.ghost
        self.curves.display(curves_figure(*curves))
        self.network.set_busy(waiting)
        self.table.set_busy(waiting)
        self.curves.set_busy(waiting or training.measuring)

    def _words(self) -> tuple[str, str]:
        training, ready = self._training, self.workspace.ready
        if failure := training.failure or ready.failure:
            return "Training failed", failure
        if ready.busy:
            return ready.status, ""
        if self._in_round:
            return phase_words(training.asked, training.phase, training.tutoring)
        return finding(training.history, training.network)

    def _refresh_controls(self) -> None:
        training, history, in_round = self._training, self._training.history, self._in_round
        outdated, drawn = training.outdated(), self.state.code in self.state.drawn_names
        done = history.finished and not outdated
        if training.running:
            self.start_button.present("Pause", "pause")
        else:
            paused = history.network.epoch and not (history.finished or outdated)
            self.start_button.present("Go on" if paused else "Watch it learn", "play")
        self.step_button.setEnabled(not done)
        self.rewind.refresh()
        self._player.setHidden(in_round)
        self._steps.setVisible(in_round)
        self.round_button.present(*(("Back", "back") if in_round else ("Play one round", "play")))
        self.more_button.setVisible(done and not in_round)
        self.ask_button.setVisible(done and not (drawn or in_round))
        self.race_button.setVisible(done and drawn and not in_round)
        titles = (TUTORED_STEPS if training.tutoring else STEPS).values()
        for number, (tab, title) in enumerate(zip(self.tabs.buttons(), titles, strict=True), 1):
            tab.present(f"{number}  {title}")
        self.tabs.display(RESPOND if training.phase == REDRAW else training.phase)
        failed = done and drawn and not history.mastered_at
        if failed and (cause := likely_handicap(history.network.number_code)):
            self.banner.say(f"It did not learn the table, and this is the likely reason. {cause}")
        elif self.workspace.ready.busy:
            self.banner.say("")
        else:
            self.warn_if_outdated(self.banner, training.start)

    def _arrange(self) -> None:
        view, ways = self._training.view, QBoxLayout.Direction
        if not (self._in_round and self._phase):
            self.network.set_details_open(view == "weights")
        self.curves.set_details_open(view == "curves")
        # Details, and a round on a narrow page, take the room of the other figures.
        self.network.setHidden(view == "curves")
        self.table.setHidden(self.narrow and view != "progress")
        self.curves.setHidden(self.narrow and view in ("weights", "epoch"))
        self._cards.setDirection(ways.TopToBottom if self.narrow else ways.LeftToRight)
        low = self.height() < self.appearance.theme.px(_STACKED * self.appearance.text_size / 100)
        abreast = self.narrow or low or view == "curves"
        self._side.setDirection(ways.LeftToRight if abreast else ways.TopToBottom)
        self._side.setStretch(0, 5 if abreast else 6)
        self._side.setStretch(1, 9 if view == "curves" else 5)
        self._cards.setStretch(0, 6 if self.narrow else 4 if low else 9)
        self._cards.setStretch(1, 0 if self.curves.isHidden() else 5)
        self.round_button.set_icon_only(low and not (self.narrow or self._in_round))


PAGE = TrainPage
