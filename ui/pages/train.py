"""The Train page: watch one network learn, rewind it, or go through one epoch slowly."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from mentalbm.analysis.history import EXTRA_EPOCHS
from mentalbm.model.task import RESULT

from ..figures.epoch import PHASES, epoch_figure, phase_text
from ..figures.training import curves_figure, table_figure, weights_figure
from ..style.appearance import Appearance
from ..style.stylesheet import set_role
from ..widgets.controls import Button, Choice, Field, Tabs, label
from ..widgets.layouts import down, flowing, holding, together
from ..widgets.messages import Banner
from ..workspace import Workspace
from ..workspace.training import SPEEDS, Training
from .base import Page
from .rewind import Rewind


def status(training: Training) -> tuple[str, str]:
    """How the training stands, in a sentence, and the role for its colour."""
    history = training.history
    epoch, correct = history.network.epoch, history.recall.correct
    score = f"{correct.sum()} of {len(correct)} right"
    if training.failure:
        return f"Training failed after epoch {epoch}.", "bad"
    if training.measuring:
        return "Measuring again under the new recall settings…", "strong"
    if training.rewound_to is not None:
        return f"Rewound to epoch {training.rewound_to} of {epoch}.", "strong"
    if training.running:
        return f"Learning… epoch {epoch}, {score}.", "strong"
    if epoch == 0:
        return "Untrained: its weights are random. Press Start.", "strong"
    if not history.finished:
        return f"Paused at epoch {epoch} with {score}.", "strong"
    if history.mastered_at is None:
        return f"Stopped at epoch {epoch} with {score}.", "strong"
    if history.mastered_at == epoch:
        return f"Mastered at epoch {epoch}: {score}.", "good" if correct.all() else "strong"
    return f"Mastered at epoch {history.mastered_at}; {score} at epoch {epoch}.", "strong"


class TrainPage(Page):
    topics = ("training",)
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
        tip = f"Train for {EXTRA_EPOCHS} more epochs. Rewind still reaches the network at mastery."
        self.more_button = Button("Keep training", training.keep_training, tip=tip)
        self.ask_button = Button("Ask it", lambda: workspace.state.show_page("settle"), "primary")

        self.table = self.view("Its answers", self._ask_fact)
        self.curves = self.view("Learning curves")
        self.weights = self.view("Weights")
        self.views = QStackedWidget()
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        for view in (self.table, self.curves, self.weights):
            self._grid.addWidget(view)
        self._arranged_narrow: bool | None = None
        self.views.addWidget(holding(self._grid))
        self.views.addWidget(self._epoch_view())
        buttons = [self.start_button, self.step_button, self.restart_button]
        controls = flowing(
            *buttons, together(self._speed_label, self.speed), None, together(*self.tabs.buttons())
        )
        ending = flowing(self.status, self.ask_button, self.more_button, None)
        self.setLayout(down(controls, self.banner, ending, (self.views, 1), self.rewind))
        # The row keeps the height of its buttons while they are away, so the figures stay put.
        policy = self.ask_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.ask_button.setSizePolicy(policy)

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
        return holding(down(steps, self.meaning, (self.epoch, 1), gap=5))

    def _arrange(self) -> None:
        """Beside a side panel on a small screen, the curves need the whole width."""
        # Row, column, rows, columns.
        table, curves, weights = (0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1)
        rows, columns = (1, 1), (5, 9)
        if self.narrow:
            table, curves, weights = (0, 0, 1, 1), (1, 0, 1, 2), (0, 1, 1, 1)
            rows, columns = (3, 2), (6, 5)
        for view, place in ((self.table, table), (self.curves, curves), (self.weights, weights)):
            self._grid.removeWidget(view)
            self._grid.addWidget(view, *place)
        for index in (0, 1):
            self._grid.setRowStretch(index, rows[index])
            self._grid.setColumnStretch(index, columns[index])
        self._speed_label.setVisible(not self.narrow)
        for button in (self.step_button, self.restart_button):
            button.set_icon_only(self.narrow)
        self._arranged_narrow = self.narrow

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

    def _follow_fact(self) -> None:
        if self.state.attempt(self.workspace.training.follow_fact, self.fact.text()):
            self.fact.setModified(False)
            self.start_button.setFocus()

    def refresh(self) -> None:
        training = self.workspace.training
        history, network = training.history, training.network
        if self.narrow != self._arranged_narrow:
            self._arrange()
        done = history.finished and not training.outdated()
        if training.running:
            self.start_button.present("Pause", "pause")
        else:
            self.start_button.present("Train again" if done else "Start", "play")
        set_role(self.start_button, "" if done else "primary")
        self.step_button.setEnabled(not done)
        self.more_button.setVisible(done)
        self.ask_button.setVisible(done)
        self.speed.display(training.speed)
        self.tabs.display(training.view)
        sentence, role = status(training)
        self.status.setText(sentence)
        set_role(self.status, role)
        self.warn_if_outdated(self.banner, training.start)
        self.rewind.refresh()

        self.views.setCurrentIndex(training.view == "epoch")
        if training.view == "epoch":
            self._refresh_epoch()
        else:
            self.table.display(table_figure(network, training.recall))
            self.curves.display(curves_figure(history, training.others(), network.epoch))
            self.weights.display(weights_figure(network, both=not self.narrow))

    def _refresh_epoch(self) -> None:
        training = self.workspace.training
        network = training.network
        self.fact.display(network.task.describe(network.task.problem(training.fact, RESULT)))
        self.phases.display(training.phase)
        equation, meaning = phase_text(network, training.phase)
        self.equation.setText(equation)
        self.meaning.setText(meaning)
        self.epoch.display(epoch_figure(network, training.fact, training.phase))


PAGE = TrainPage
