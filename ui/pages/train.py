"""The Train page: watch one network learn, rewind it, or go through one round slowly."""

from functools import partial
from time import monotonic

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from mentalbm.analysis.history import EXTRA_EPOCHS
from mentalbm.model.drawn import likely_handicap

from ..figures.epoch import ADJUST, REDRAW, RESPOND, STEPS, TUTORED_STEPS, epoch_figure, phase_words
from ..figures.learning import curves_figure
from ..figures.training import SAMPLE, finding, learner_figure, table_figure
from ..style.stylesheet import set_role
from ..widgets.controls import Button, Choice, Tabs, label
from ..widgets.layouts import flowing, hbox, holding, together, vbox
from ..widgets.messages import Banner
from ..workspace import Workspace
from ..workspace.training import SPEEDS
from .base import Page
from .rewind import Rewind

_MOVING, _PHASE = 2.0, 5.0  # seconds: in which a phase's picture forms, and until the next phase
_READING_MS = 100
_STACKED = 39  # ems of height for the table to stand over the curve; more if text is enlarged
_ONE_LINE = 62  # ems of width, from which the story fits on one line


class TrainPage(Page):
    key_help = (
        ("Space", "Watch it learn, or pause"),
        ("E", "One round"),
        ("R", "Restart"),
        ("F", "Finish at full speed"),
        ("K", "Keep training"),
        ("I", "Play one round slowly, and back"),
        ("← →", "Rewind, or go through that round"),
        ("↑ ↓", "Follow another fact"),
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        appearance = self.appearance
        self._training = training = workspace.training
        self.follow(training.changed, workspace.ready.changed, appearance.changed)
        self.finding, self.story = label(), label(wrap=True)
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.start_button = Button("Watch it learn", training.toggle, "primary", "play")
        tip = "One round of practice, an epoch (E)"
        self.step_button = Button("One round", training.step, "", "end", tip, True)
        tip = "Back to the untrained network (R)"
        restart = Button("Restart", training.restart, "", "restart", tip, True)
        self.speed = Choice("Training speed", training.set_speed, SPEEDS, "Training speed")
        self._player = together(self.start_button, self.step_button, restart, self.speed)
        self.tabs = Tabs(self, STEPS, self._show_phase)
        self._steps = together(*self.tabs.buttons())
        self.rewind = Rewind(workspace)
        self.banner = Banner()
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
        self._cards = hbox((self.network, 8), (self._side, 5), gap=14)
        heading = holding(vbox(self.finding, self.story, gap=4))
        heading.setContentsMargins(4, 4, 0, 0)
        heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        controls = flowing(self.code_choice(), self._player, self._steps, self.rewind, gap=14)
        links = (self.more_button, self.race_button, self.ask_button)
        footer = hbox((label(SAMPLE, "small", wrap=True), 1), *links)
        # The row keeps the height of its buttons while they are away, so the figures stay put.
        policy = self.more_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.more_button.setSizePolicy(policy)
        self.setLayout(vbox(heading, controls, self.banner, (self._cards, 1), footer, gap=10))

        self._phase: tuple[int, int] | None = None  # on show, with its fact
        self._phase_began, self._playing = 0.0, False
        self._clock = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._draw_round)
        # While it trains, the network follows every frame, and the words and numbers fewer.
        self._reading_time = QTimer(self, singleShot=True, interval=_READING_MS)
        self._reading_time.timeout.connect(self._show_late_words)
        self._words_are_late = False
        self.keys = {
            Qt.Key.Key_Space: training.toggle,
            Qt.Key.Key_E: training.step,
            Qt.Key.Key_R: training.restart,
            Qt.Key.Key_F: training.finish_at_once,
            Qt.Key.Key_K: training.keep_training,
            Qt.Key.Key_I: self._toggle_round,
            Qt.Key.Key_Left: lambda: self._arrow(-1),
            Qt.Key.Key_Right: lambda: self._arrow(1),
            Qt.Key.Key_Up: lambda: training.follow_fact(training.fact - 1),
            Qt.Key.Key_Down: lambda: training.follow_fact(training.fact + 1),
        }

    def first_control(self) -> QWidget:
        return self.start_button

    @property
    def _in_round(self) -> bool:
        return self._training.view == "epoch"

    def _details_toggled(self, view: str, is_open: bool) -> None:
        own_details = self._in_round and view == "weights"  # a round's are its equations
        if is_open != (self._training.view == view) and not own_details:
            self._training.show_view(view if is_open else "progress")

    def _toggle_round(self) -> None:
        self._playing = not self._in_round
        self._training.toggle_round()

    def _show_phase(self, phase: int) -> None:
        self._playing = False
        self._training.show_view("epoch", phase)

    def _neighbouring_phase(self, by: int) -> int:
        phase = self._training.phase
        return next((step for step in list(STEPS)[::by] if (step - phase) * by > 0), phase)

    def _arrow(self, by: int) -> None:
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
        self.state.attempt(self.workspace.studies.race, [self.state.code])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.redraw_soon()

    def refresh(self) -> None:
        training = self._training
        network, recall = training.network, training.recall
        if training.running and self._reading_time.isActive() and not self._in_round:
            self._words_are_late = True
            self.network.display(learner_figure(network, training.fact))
            return
        self._words_are_late = False
        if training.running:
            self._reading_time.start()
        self._refresh_controls()
        self._fit()
        for text, words in zip((self.finding, self.story), self._words(), strict=True):
            text.setText(words)
        if self._in_round:
            self._draw_round()
        else:
            self._phase, self._playing = None, False
            self.network.display(learner_figure(network, training.fact))
        self.table.display(table_figure(network, recall, training.fact))
        self.curves.display(
            curves_figure(training.history, training.others(), network.epoch, training.ghost)
        )
        for view in (self.network, self.table, self.curves):
            view.set_busy(training.measuring or self.workspace.ready.busy)

    def _show_late_words(self) -> None:
        if self._words_are_late:
            self.redraw_soon()

    def _words(self) -> tuple[str, str]:
        training, ready = self._training, self.workspace.ready
        if failure := training.failure or ready.failure:
            return "Training failed", failure
        if ready.busy:
            return "A new network is practising…", ""
        if training.measuring:
            return "Measuring again under the new settings…", ""
        if self._in_round:
            return phase_words(training.network, training.fact, training.phase, training.tutoring)
        return finding(training.history, training.network, training.recall)

    def _refresh_controls(self) -> None:
        training, history = self._training, self._training.history
        outdated = training.outdated()
        done, drawn = history.finished and not outdated, self.state.code in self.state.drawn_names
        if training.running:
            self.start_button.present("Pause", "pause")
        else:
            paused = history.network.epoch and not (history.finished or outdated)
            self.start_button.present("Go on" if paused else "Watch it learn", "play")
        self.step_button.setEnabled(not done)
        self.speed.display(training.speed)
        self.rewind.refresh()
        self._player.setHidden(self._in_round)
        self._steps.setHidden(not self._in_round)
        self.round_button.present(
            *(("Back", "back") if self._in_round else ("Play one round", "play"))
        )
        self.more_button.setVisible(done and not self._in_round)
        self.ask_button.setVisible(done and not (drawn or self._in_round))
        self.race_button.setVisible(done and drawn and not self._in_round)
        if self._in_round:
            titles = (TUTORED_STEPS if training.tutoring else STEPS).values()
            for number, (tab, title) in enumerate(zip(self.tabs.buttons(), titles, strict=True), 1):
                tab.present(f"{number}  {title}")
            self.tabs.display(RESPOND if training.phase == REDRAW else training.phase)
        failed = done and drawn and not history.mastered_at
        if failed and (cause := likely_handicap(self.state.codes[self.state.code])):
            self.banner.say(f"It did not learn the table, and this is the likely reason. {cause}")
        elif self.workspace.ready.busy:
            self.banner.say("")
        else:
            self.warn_if_outdated(self.banner, training.start)

    def _fit(self) -> None:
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

        ems = self.width() / self.appearance.theme.em
        set_role(self.finding, "heading" if self.narrow else "question")
        set_role(self.story, "muted" if self.narrow else "lead")
        # A size that ignores the words keeps the cards in place, and spares each frame a layout.
        for text, lines in ((self.finding, 1), (self.story, 1 if ems >= _ONE_LINE else 2)):
            text.setFixedSize(self.width() - 4, lines * text.fontMetrics().lineSpacing() + 4)

    def _draw_round(self) -> None:
        training = self._training
        if not (self._in_round and self.isVisible()):
            self._clock.stop()
            return
        network, fact, phase = training.network, training.fact, training.phase
        if self._phase != (phase, fact):
            self._phase, self._phase_began = (phase, fact), monotonic()
            self._clock.start()
        seconds = monotonic() - self._phase_began
        done = min(seconds / _MOVING, 1) if self._clock.isActive() else 1
        self.network.display(epoch_figure(network, fact, phase, training.tutoring, done))
        if done == 1 and not (self._playing and phase != ADJUST):
            self._clock.stop()
        elif seconds > _PHASE:
            training.show_view("epoch", self._neighbouring_phase(1))


PAGE = TrainPage
