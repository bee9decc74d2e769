"""The Train page: watch one network learn, rewind it, or go through one epoch slowly."""

from bisect import bisect

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from mentalbm.analysis.history import EXTRA_EPOCHS, History
from mentalbm.model.task import RESULT

from ..figures.epoch import PHASES, TUTORED_PHASES, epoch_figure, phase_text
from ..figures.learning import curves_figure
from ..figures.naming import counted
from ..figures.training import table_figure, weights_figure
from ..style.appearance import Appearance
from ..style.stylesheet import set_role
from ..widgets.controls import Button, Choice, Field, Tabs, check_box, label
from ..widgets.layouts import flowing, hbox, holding, together, vbox
from ..widgets.messages import Banner
from ..workspace import Workspace
from ..workspace.sheets import race
from ..workspace.training import SPEEDS, Training
from .base import Page
from .rewind import Rewind

_ROOM_FOR_CURVES = (0, 0, 37, 62)  # ems across, for one to four plots
# The row, column, rows and columns of the table, the curves and the weights; then the stretch of
# the two rows and of the two columns.
_ARRANGEMENTS: dict[str, tuple[tuple[int, ...], ...]] = {
    "wide": ((0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1), (6, 5), (5, 9)),
    "tall": ((0, 0, 1, 1), (1, 0, 1, 2), (0, 1, 1, 1), (6, 5), (6, 5)),
    "cramped": ((0, 0, 2, 1), (0, 1, 2, 1), (1, 1, 1, 1), (1, 1), (4, 5)),
}


def _reading_status(history: History, running: bool, score: str) -> str:
    epoch, settings = history.network.epoch, history.network.settings
    if running:
        doing = "Reading the table" if settings.longest_tutoring else "Learning"
        return f"{doing}… epoch {epoch}, {score}."
    if not history.finished:
        return f"Paused at epoch {epoch} with {score}."
    if history.mastered_at is None:
        return f"Stopped at epoch {epoch} with {score}."
    if history.mastered_at == epoch:
        return f"Mastered at epoch {epoch}: {score}."
    if settings.longest_tutoring and history.recall.correct.all():
        return f"Reading was enough: {score}."
    return f"Mastered at epoch {history.mastered_at}; {score} at epoch {epoch}."


def _tutoring_status(history: History, running: bool, score: str) -> str:
    network = history.network
    epochs = f"{counted(network.tutored_epochs, 'epoch')} of tutoring"
    if not network.tutored_epochs:
        return f"Reading ended with {score}. The tutor takes over."
    if running:
        return f"Tutoring… epoch {network.epoch}, {score}."
    if not history.finished:
        return f"Paused after {epochs} with {score}."
    if history.tutor_succeeded and history.extended_to is None:
        return f"Mastered after {epochs}: {score}."
    if history.extended_to is None:
        return f"The tutor gave up. The best weights, of epoch {history.best_epoch}, get {score}."
    return f"Stopped after {epochs} with {score}."


def status(training: Training) -> tuple[str, str]:
    """How the training stands, in a sentence, and the role for its colour."""
    history = training.history
    epoch, correct = history.network.epoch, history.recall.correct
    if training.failure:
        return f"Training failed after epoch {epoch}.", "bad"
    if training.measuring:
        return "Measuring again under the new settings…", "strong"
    if training.rewound_to is not None:
        return f"Rewound to epoch {training.rewound_to} of {epoch}.", "strong"
    if epoch == 0 and not training.running:
        return "Untrained: its weights are random. Press Start.", "strong"
    of_phase = _tutoring_status if history.tutoring else _reading_status
    sentence = of_phase(history, training.running, f"{correct.sum()} of {len(correct)} right")
    return sentence, "good" if history.finished and correct.all() else "strong"


class TrainPage(Page):
    key_help = (
        ("Space", "Start or pause"),
        ("E", "One epoch"),
        ("R", "Restart"),
        ("F", "Finish at full speed"),
        ("K", "Keep training"),
        ("I", "Inside one epoch, and back"),
        ("← →", "Rewind, or change the phase"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.follow(workspace.training.changed)
        training = workspace.training
        self.start_button = Button("Start", training.toggle, "primary", "play")
        self.step_button = Button("One epoch", training.step, "", "end", "Train for one epoch (E)")
        self.restart_button = Button(
            "Restart", training.restart, "", "restart", "Start again, same seed (R)"
        )
        self.speed = Choice("Training speed", training.set_speed, SPEEDS)
        self._speed_label = label("Speed")
        titles = {"progress": "Progress", "epoch": "Inside one epoch"}
        self.tabs = Tabs(self, titles, training.show_view)
        self.banner = Banner()
        self.status = label(role="strong")
        self.rewind = Rewind(workspace)
        tip = f"{EXTRA_EPOCHS} more epochs of the phase that it ended in. Rewind still goes back."
        self.more_button = Button("Keep training", training.keep_training, tip=tip)
        self.ask_button = Button("Ask it", lambda: workspace.state.show_page("settle"), "primary")
        tip = "Train networks of both codes, and put their reaction times side by side"
        self.race_button = Button("Race numerosity", self._race, "primary", tip=tip)
        tip = "Plot how far its own version of each fact is from the fact (reconstruction error)"
        self.error_box = check_box("Redrawing error", lambda _: self.redraw_soon(), tip)

        self.table = self.view("Its answers", self._ask_fact)
        self.curves = self.view("Learning curves")
        self.weights = self.view("Weights")
        self.views = QStackedWidget()
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        for view in (self.table, self.curves, self.weights):
            self._grid.addWidget(view)
        self._arranged = ("", 0)
        appearance.changed.connect(self._fit)
        self.views.addWidget(holding(self._grid))
        self.views.addWidget(self._epoch_view())
        buttons = [self.start_button, self.step_button, self.restart_button]
        controls = flowing(
            *buttons, together(self._speed_label, self.speed), None, together(*self.tabs.buttons())
        )
        ending = flowing(self.status, self.race_button, self.ask_button, self.more_button, None)
        bottom = hbox((self.rewind, 1), self.error_box)
        self.setLayout(vbox(controls, self.banner, ending, (self.views, 1), bottom))
        # The row keeps the height of its buttons while they are away, so the figures stay put.
        policy = self.more_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.more_button.setSizePolicy(policy)

        self.keys = {
            Qt.Key.Key_Space: training.toggle,
            Qt.Key.Key_E: training.step,
            Qt.Key.Key_R: training.restart,
            Qt.Key.Key_F: training.finish_at_once,
            Qt.Key.Key_K: training.keep_training,
            Qt.Key.Key_I: lambda: training.show_view(next(v for v in titles if v != training.view)),
            Qt.Key.Key_Left: lambda: self._arrow(-1),
            Qt.Key.Key_Right: lambda: self._arrow(1),
        }

    def _epoch_view(self) -> QWidget:
        training = self.workspace.training
        self.epoch = self.view("One epoch for one fact")
        self.fact = Field("Fact to follow", 7, "Type a fact, such as 7 + 8, and press Enter")
        self.fact.returnPressed.connect(self._follow_fact)
        titles = {index: f"{index + 1} {title}" for index, title in enumerate(PHASES)}
        self.phases = Tabs(self, titles, lambda phase: training.show_view("epoch", phase))
        self.equation, self.meaning = label(role="heading"), label(wrap=True)
        steps = flowing(
            together(label("Fact"), self.fact), *self.phases.buttons(), None, self.equation
        )
        return holding(vbox(steps, self.meaning, (self.epoch, 1), gap=5))

    def _room(self) -> tuple[str, int]:
        """The page's shape, and how many plots of curves fit side by side in it.

        Where text is large, panels are left out rather than shrunk.
        """
        em = self.appearance.theme.em
        width, height = self.width() / em, self.height() / em
        if self.narrow and height > 0.8 * width:
            return "tall", bisect(_ROOM_FOR_CURVES, width)
        if height < 36:
            return "cramped", bisect(_ROOM_FOR_CURVES, 0.55 * width)
        return "wide", bisect(_ROOM_FOR_CURVES, 0.64 * width)

    def _fit(self) -> None:
        if self._room() != self._arranged:
            self.redraw_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _arrange(self) -> None:
        if self._room() == self._arranged:
            return
        shape, _ = self._arranged = self._room()
        *places, rows, columns = _ARRANGEMENTS[shape]
        for view, place in zip((self.table, self.curves, self.weights), places, strict=True):
            self._grid.removeWidget(view)
            self._grid.addWidget(view, *place)
        self.weights.setVisible(shape != "cramped")
        for index in (0, 1):
            self._grid.setRowStretch(index, rows[index])
            self._grid.setColumnStretch(index, columns[index])
        self._speed_label.setVisible(shape == "wide")
        for button in (self.step_button, self.restart_button):
            button.set_icon_only(shape != "wide")

    def first_control(self) -> QWidget:
        return self.start_button

    def _arrow(self, by: int) -> None:
        training = self.workspace.training
        if training.view == "epoch":
            training.show_view("epoch", min(max(training.phase + by, 0), len(PHASES) - 1))
        else:
            self.rewind.slider.setValue(self.rewind.slider.value() + by)

    def _ask_fact(self, index: int) -> None:
        task = self.workspace.training.network.task
        self.workspace.settling.visit(None, problem=task.problem(index))

    def _race(self) -> None:
        self.state.attempt(race, self.workspace, [self.state.code])

    def _follow_fact(self) -> None:
        if self.state.attempt(self.workspace.training.follow_fact, self.fact.text()):
            self.fact.setModified(False)
            self.start_button.setFocus()

    def refresh(self) -> None:
        training = self.workspace.training
        history, network = training.history, training.network
        self._arrange()
        done = history.finished and not training.outdated()
        if training.running:
            self.start_button.present("Pause", "pause")
        else:
            self.start_button.present("Train again" if done else "Start", "play")
        set_role(self.start_button, "" if done else "primary")
        self.step_button.setEnabled(not done)
        self.more_button.setVisible(done)
        drawn = self.state.code in self.state.drawn_names
        self.ask_button.setVisible(done and not (drawn and self.narrow))
        self.race_button.present("Race" if self.narrow else "Race numerosity")
        self.race_button.setVisible(done and drawn)
        set_role(self.ask_button, "" if drawn else "primary")
        self.speed.display(training.speed)
        self.tabs.display(training.view)
        sentence, role = status(training)
        self.status.setText(sentence)
        set_role(self.status, role)
        self.warn_if_outdated(self.banner, training.start)
        self.rewind.refresh()

        self.views.setCurrentIndex(training.view == "epoch")
        shape, panels = self._room()
        all_fit = panels >= 3 + bool(network.settings.longest_tutoring)
        self.error_box.setVisible(training.view != "epoch" and not all_fit)
        if training.view == "epoch":
            self._refresh_epoch()
        else:
            self.table.display(table_figure(network, training.recall))
            others, ghost, error = training.others(), training.ghost, self.error_box.isChecked()
            self.curves.display(
                curves_figure(history, others, network.epoch, ghost, panels, error and not all_fit)
            )
            if shape != "cramped":
                self.weights.display(weights_figure(network, both=shape == "wide"))
        for view in (self.table, self.curves):
            view.set_busy(training.measuring)

    def _refresh_epoch(self) -> None:
        training = self.workspace.training
        network = training.network
        self.fact.display(network.task.describe(network.task.problem(training.fact, RESULT)))
        self.phases.display(training.phase)
        titles = TUTORED_PHASES if training.tutoring else PHASES
        for index, (button, title) in enumerate(zip(self.phases.buttons(), titles, strict=True)):
            button.present(f"{index + 1} {title}")
        equation, meaning = phase_text(network, training.phase, training.tutoring)
        self.equation.setText(equation)
        self.meaning.setText(meaning)
        self.epoch.display(epoch_figure(network, training.fact, training.phase, training.tutoring))


PAGE = TrainPage
