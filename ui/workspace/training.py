"""The live networks, one for each code, and the commands that train them."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from time import monotonic, sleep

from mentalbm.analysis.history import EXTRA_EPOCHS, History, train_one_epoch, train_watched
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code
from mentalbm.model.families import create_inspectable
from mentalbm.model.protocol import Inspectable
from mentalbm.model.settings import Settings

from ..figures.naming import differences
from ..figures.settled import SettledProblem
from .computation import Computation
from .state import Part, State, known
from .work import OpenWork

SPEEDS = {0.25: "¼×", 0.5: "½×", 1: "1×", 2: "2×", 4: "4×", math.inf: "fastest"}
VIEWS = ("progress", "weights", "curves", "epoch")  # the middle two have Details open
_LONGEST_REST = 0.05  # seconds between two chances to cancel
_YARDSTICK = "numerosity"

Histories = dict[str, History]
Plan = dict[str, float]  # the codes to train to the end, in turn, each with its speed


def seconds_to_reach(epoch: int, mastered_at: int | None, tutored: int = 0) -> float:
    """The pace at 1×: 12 s to epoch 200 and 19 s to 1,500, slowest early, where most happens.

    Tutoring starts slowly again, after a moment in which to say that reading is over.
    """
    if tutored:
        return seconds_to_reach(epoch - tutored, None) + 1.5 + 3.3 * math.log1p(tutored / 30)
    if mastered_at and epoch > mastered_at:  # what fades after mastery, fades slowly
        return seconds_to_reach(mastered_at, None) + 8 * math.log(epoch / mastered_at)
    return 3.3 * math.log1p(epoch / 5)


def _due(history: History, speed: float) -> float:
    network = history.network
    return seconds_to_reach(network.epoch, history.mastered_at, network.tutored_epochs) / speed


def _carry_out(plan: Plan, histories: Histories, work: OpenWork) -> Steps[Histories | None]:
    """First every network's measures are brought up to date, the present code's first.

    Nobody knows how many epochs are to come, so the fraction done stays 0.
    """
    for code in sorted(histories, key=lambda code: code != work.code):
        if work.needs_measuring(histories[code]):
            sleep(_LONGEST_REST)  # the page's own picture comes first, and a slider may move on
            yield Progress(0)
            histories[code] = histories[code].remeasured(work.settings)
            yield Progress(0, dict(histories))
    for code, speed in plan.items():
        start = monotonic() - _due(histories[code], speed)
        for shown in train_watched(histories[code]):
            while shown and (early := start + _due(shown, speed) - monotonic()) > 0:
                sleep(min(early, _LONGEST_REST))
                yield Progress(0)
            histories[code] = shown or histories[code]
            yield Progress(0, dict(histories) if shown else None)
    return None


@lru_cache(maxsize=8)
def untrained(code: Code, place: int, settings: Settings, seed: int) -> History:
    """`place` gives a drawn code its colour, which two equal codes need not share."""
    return History.begin(create_inspectable(code, settings, seed))


@lru_cache(maxsize=8)
def recalling_under(network: Inspectable, settings: Settings) -> Inspectable:
    same = network.settings.values("recall") == settings.values("recall")
    return network if same else network.with_settings(settings)


class Training(Part):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.speed = 1.0
        self.view = VIEWS[0]
        self.phase = 0  # of the one round on show
        self.rewound_to: int | None = None
        self.expects_a_result = False  # a finished network was on show, so its successor is wanted
        self._plan: Plan = {}
        self._replaying = False  # it is making again a network that it had, which is no new work
        self._computing: Computation[Histories | None] = self._new_result()
        self._computing.arrived.connect(self._received)
        self._computing.ended.connect(lambda: self._plan.clear())
        self._expected = self.histories  # any others are an undo's, a restart's or a file's doing
        self.fact = self.network.task.fact_index((7, 8, None))  # the one that the pictures follow

    @property
    def histories(self) -> Mapping[str, History]:
        """Of the networks that have had some training, by code."""
        return self._state.work.histories

    @property
    def history(self) -> History:
        return self._history_of(self._state.code)

    @property
    def network(self) -> Inspectable:
        """The one on show, the latest or the one rewound to, under the present recall settings."""
        history, epoch = self.history, self.rewound_to
        shown = history.network if epoch is None else history.at(epoch)
        return recalling_under(shown, self._state.settings)

    @property
    def asked(self) -> SettledProblem:
        """That network, on the fact that the pictures follow."""
        return SettledProblem(self.network, self.network.task.problem(self.fact))

    @property
    def failure(self) -> str:
        return self._computing.failure

    @property
    def running(self) -> bool:
        return bool(self._plan)

    @property
    def measuring(self) -> bool:
        """Is its learning curve still that of other recall settings?"""
        return self._state.work.needs_measuring(self.history)

    @property
    def tutoring(self) -> bool:
        """Is the epoch after the one on show a tutored one?"""
        return self.history.tutoring and self.network.epoch >= self.network.settings.max_epochs

    @property
    def ghost(self) -> History | None:
        """How this code and seed did before the settings or the drawing last changed."""
        ghost, now = self._state.work.ghosts.get(self._state.code), self.history.network
        if ghost is None or (then := ghost.network).seed != now.seed:
            return None
        differs = then.number_code != now.number_code or then.settings != now.settings
        return ghost if differs and then.task.operation == now.task.operation else None

    def others(self) -> list[History]:
        """Numerosity's network, beside another code's that was trained and measured just alike."""
        other, settings = self.histories.get(_YARDSTICK), self.history.network.settings
        alike = other and other.network.settings.values() == settings.values()
        return [other] if other and alike and other is not self.history else []

    def fits(self, history: History | None) -> bool:
        """Is it one to ask? One from an older file is, until something else changes."""
        return bool(history and not self._state.work.is_outdated(replace(history, outdated=False)))

    def outdated(self, code: str | None = None) -> bool:
        """Was it trained under other training settings, or on other patterns, than the present?"""
        return self._state.work.is_outdated(self._history_of(code or self._state.code))

    def why_outdated(self) -> str:
        network, state = self.history.network, self._state
        edited = "the code was edited" if network.number_code != state.codes[state.code] else ""
        rules = "an earlier version trained it by other rules" if self.history.outdated else ""
        changes = differences(network.settings, state.settings)
        return "; ".join(filter(None, [edited, changes, rules]))

    def start(self) -> None:
        """Train on, or from the beginning if the network is outdated or has finished."""
        code, history = self._state.code, self.history
        self.view = VIEWS[0] if self.view == "epoch" else self.view
        if (history.extended_to and history.finished) or self.failure:
            self._discard(code)
        elif history.finished and not self.outdated():
            self._state.adopt(self._state.work.without_network(code), edit=False)
            self._replaying = True
        # A drawn code's curve means little alone.
        first = {_YARDSTICK: math.inf} if code in self._state.drawn_names else {}
        self._train(first | {code: self.speed})

    def finish_at_once(self, *also: str) -> None:
        """Make sure, as fast as possible, of a fully trained network of this code and of others."""
        self._train(dict.fromkeys([self._state.code, *also], math.inf))

    def finish_afresh(self, *also: str) -> None:
        """As `finish_at_once`, but no network that has been trained on, or has another seed."""
        for code in (self._state.code, *also):
            history = self._history_of(code)
            if history.extended_to or history.network.seed != self._state.seed:
                self._discard(code)
        self.finish_at_once(*also)

    def keep_training(self, epochs: int = EXTRA_EPOCHS) -> None:
        """Add epochs to a finished network. The network at mastery stays among the checkpoints."""
        if self.history.finished and not self.outdated():
            self._replaying = False
            self._keep({self._state.code: self.history.extended(epochs)}, edit=True)
            self._train({self._state.code: self.speed})

    def pause(self) -> None:
        """Training is repeatable, so a pause is just a stop at the last epoch that was shown."""
        if self.running:
            self._launch({})

    def step(self) -> None:
        """One epoch is too quick to need the worker."""
        if self.outdated() or self.failure:
            self._discard(self._state.code)
        self._keep({self._state.code: train_one_epoch(self.history)}, not self._replaying)
        self._train({})

    def restart(self) -> None:
        self._discard(self._state.code)
        self._launch({})

    def rewind(self, epoch: int) -> None:
        """Show the checkpoint nearest to this epoch, here and on the other pages."""
        self.pause()
        nearest = self.history.at(epoch).epoch
        self.rewound_to = None if nearest == self.history.network.epoch else nearest
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self._state.code in self._plan:
            self._launch(self._plan | {self._state.code: speed})
        self.changed.emit()

    def show_view(self, view: str, phase: int = 0) -> None:
        self.view, self.phase = known("view of training", view, VIEWS), phase
        self.changed.emit()

    def follow_fact(self, index: int) -> None:
        self.fact = index % len(self.network.task.facts)
        self.changed.emit()

    def _history_of(self, name: str) -> History:
        """An untrained network is no work to keep: it follows from the code, settings and seed."""
        work, code = self._state.work, self._state.codes[name]
        return work.histories.get(name) or untrained(code, code.place, work.settings, work.seed)

    def _discard(self, code: str) -> None:
        self.expects_a_result = False
        with self._state.undoable("restart of training"):
            self._state.adopt(self._state.work.without_network(code))

    def _keep(self, histories: Histories, edit: bool) -> None:
        trained = {code: history for code, history in histories.items() if history.network.epoch}
        self._expected = {**self.histories, **trained}
        self._state.adopt(replace(self._state.work, histories=self._expected), edit)

    def _received(self, histories: Histories) -> None:
        self._keep(histories, self.running and not self._replaying)  # measuring is no new work

    def _train(self, plan: Plan) -> None:
        for code in filter(self.outdated, plan):
            self._discard(code)
        self.rewound_to = None
        self._launch(plan)

    def _launch(self, plan: Plan) -> None:
        work, self._plan = self._state.work, dict(plan)
        histories = {**self.histories, **{code: self._history_of(code) for code in plan}}
        if plan or any(map(work.needs_measuring, histories.values())):
            self._computing.start(_carry_out(plan, histories, work))
        else:
            self._computing.cancel()
            self.changed.emit()

    def _follow_work(self, before: OpenWork) -> None:
        work = self._state.work
        another = (work.code, work.seed) != (before.code, before.seed)
        if work.code in work.histories or (work.code in before.histories and not another):
            self.expects_a_result = self.history.finished
        if another or work.histories != self._expected:
            self._expected, self.rewound_to, self._replaying = work.histories, None, False
            self._launch({})
        elif (work.settings, work.drawn) != (before.settings, before.drawn):
            still_fits = all(code in work.codes and not self.outdated(code) for code in self._plan)
            self._launch(self._plan if still_fits else {})
