"""The Train page: watch one network learn, rewind it, or go through one round slowly."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from mentalbm.analysis.history import EXTRA_EPOCHS, History
from mentalbm.model.drawn import likely_handicap
from mentalbm.model.task import RESULT

from ..figures.epoch import PHASES, TUTORED_PHASES, epoch_figure, phase_text
from ..figures.learning import curves_figure
from ..figures.naming import counted
from ..figures.training import learner_figure, table_figure
from ..style.appearance import Appearance
from ..style.stylesheet import set_role
from ..widgets.controls import Button, Choice, Field, Tabs, label
from ..widgets.layouts import flowing, holding, together, vbox
from ..widgets.messages import Banner
from ..workspace import Workspace
from ..workspace.sheets import race
from ..workspace.training import SPEEDS, Training
from .base import Page
from .rewind import Rewind
from .stage import Stage

_TABS = {"progress": "Progress", "epoch": "Inside one round"}


def _ending(history: History) -> str:
    """How a training that has finished came to its end."""
    network = history.network
    tutoring = f"{counted(network.tutored_epochs, 'round')} of tutoring"
    if history.extended_to is None and history.tutor_succeeded:
        return f"Mastered after {tutoring}."
    if history.extended_to is None and history.tutoring:
        return f"The tutor gave up. It keeps its best weights, of round {history.best_epoch}."
    if history.mastered_at is None:
        return f"Stopped at round {network.epoch}."
    alone = network.settings.longest_tutoring and not history.tutoring
    return f"Mastered at round {history.mastered_at}" + (", with no tutor." if alone else ".")


def status(training: Training) -> tuple[str, str]:
    """How the training stands, in a sentence, and the role for its colour."""
    history = training.history
    network = history.network
    if training.failure:
        return f"Training failed after round {network.epoch}.", "bad"
    if training.measuring:
        return "Measuring again under the new settings…", "strong"
    if training.rewound_to is not None:
        return f"Rewound to round {training.rewound_to} of {network.epoch}.", "strong"
    if history.finished:
        return _ending(history), "good" if history.recall.correct.all() else "strong"
    if history.tutoring and not network.tutored_epochs:
        return "Reading is over. The tutor takes over.", "strong"
    if training.running:
        return "The tutor asks and corrects…" if history.tutoring else "Practising…", "strong"
    return "Paused." if network.epoch else "Untrained: its links are random. Press Start.", "strong"


class TrainPage(Page):
    key_help = (
        ("Space", "Start or pause"),
        ("E", "One round"),
        ("R", "Restart"),
        ("F", "Finish at full speed"),
        ("K", "Keep training"),
        ("I", "Inside one round, and back"),
        ("← →", "Rewind, or change the phase"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.follow(workspace.training.changed)
        training = workspace.training
        self.start_button = Button("Start", training.toggle, "primary", "play")
        tip = "One round of practice, an epoch (E)"
        self.step_button = Button("One round", training.step, "", "end", tip, True)
        tip = "Start the same network again (R)"
        restart = Button("Restart", training.restart, "", "restart", tip, True)
        self.speed = Choice("Training speed", training.set_speed, SPEEDS, "Training speed")
        self.tabs = Tabs(self, _TABS, training.show_view)
        self.banner = Banner()
        self.status = label(role="strong")
        self.rewind = Rewind(workspace)
        tip = f"{EXTRA_EPOCHS} more rounds of the phase that it ended in. Rewind still goes back."
        self.more_button = Button("Keep training", training.keep_training, tip=tip)
        self.ask_button = Button("Ask it", lambda: workspace.state.show_page("settle"), "primary")
        tip = "Train networks of both codes, and put their reaction times side by side"
        self.race_button = Button("Race numerosity", self._race, "primary", tip=tip)

        self.network = self.view("The network")
        self.curves = self.view("Learning curve")
        self.table = self.view("Its answers", self._ask_fact)
        self.network.details_toggled.connect(partial(self._details_toggled, "weights"))
        self.curves.details_toggled.connect(partial(self._details_toggled, "curves"))
        self._stage = Stage(self.network, self.curves, self.table)
        self.views = QStackedWidget()
        self.views.addWidget(self._stage)
        self.views.addWidget(self._epoch_view())
        player = together(self.start_button, self.step_button, restart, self.speed)
        controls = flowing(self.code_choice(), player, self.rewind, together(*self.tabs.buttons()))
        ending = flowing(self.status, self.race_button, self.ask_button, self.more_button, None)
        self.setLayout(vbox(controls, self.banner, ending, (self.views, 1)))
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
            Qt.Key.Key_I: lambda: training.show_view(
                "progress" if training.view == "epoch" else "epoch"
            ),
            Qt.Key.Key_Left: lambda: self._arrow(-1),
            Qt.Key.Key_Right: lambda: self._arrow(1),
        }

    def _epoch_view(self) -> QWidget:
        training = self.workspace.training
        self.epoch = self.view("One round for one fact")
        self.fact = Field("Fact to follow", 7, "Type a fact, such as 7 + 8, and press Enter")
        self.fact.returnPressed.connect(self._follow_fact)
        titles = {index: f"{index + 1} {title}" for index, title in enumerate(PHASES)}
        self.phases = Tabs(self, titles, lambda phase: training.show_view("epoch", phase))
        self.equation, self.meaning = label(role="heading"), label(wrap=True)
        steps = flowing(
            together(label("Fact"), self.fact), *self.phases.buttons(), None, self.equation
        )
        return holding(vbox(steps, self.meaning, (self.epoch, 1), gap=5))

    def _details_toggled(self, view: str, is_open: bool) -> None:
        training = self.workspace.training
        if is_open != (training.view == view):
            training.show_view(view if is_open else "progress")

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
        done = training.history.finished and not training.outdated()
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
        self.tabs.display("epoch" if training.view == "epoch" else "progress")
        sentence, role = status(training)
        self.status.setText(sentence)
        set_role(self.status, role)
        self.warn_if_outdated(self.banner, training.start)
        failed = done and drawn and not training.history.mastered_at
        if failed and (cause := likely_handicap(self.state.codes[self.state.code])):
            self.banner.say(f"It did not learn the table, and this is the likely reason. {cause}")
        self.rewind.refresh()

        self.views.setCurrentIndex(training.view == "epoch")
        if training.view == "epoch":
            self._refresh_epoch()
        else:
            self._refresh_progress()

    def _refresh_progress(self) -> None:
        training = self.workspace.training
        network, recall = training.network, training.recall
        # Either figure's Details take the room of the other.
        self.network.set_details_open(training.view == "weights")
        self.curves.set_details_open(training.view == "curves")
        self.network.setHidden(self.curves.details_open)
        self.curves.setHidden(self.network.details_open)
        self.table.setHidden(self.narrow and training.view != "progress")
        self._stage.arrange(self.narrow)
        self.network.display(learner_figure(network, recall, training.fact))
        self.table.display(table_figure(network, recall))
        self.curves.display(
            curves_figure(training.history, training.others(), network.epoch, training.ghost)
        )
        for view in (self.network, self.table, self.curves):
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
