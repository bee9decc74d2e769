"""The live networks, one for each code, and the commands that train them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from time import monotonic, sleep

from mentalbm.analysis.history import EXTRA_EPOCHS, History, train_one_epoch, train_watched
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code
from mentalbm.model.families import create_inspectable
from mentalbm.model.protocol import Inspectable, Network, Recall
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

from ..figures.naming import differences
from .computation import Computation
from .state import Part, State, known
from .work import OpenWork
from .worker import Worker

SPEEDS = {0.25: "¼×", 0.5: "½×", 1: "1×", 2: "2×", 4: "4×", math.inf: "fastest"}
_LONGEST_REST = 0.05  # seconds between two chances to cancel
_YARDSTICK = "numerosity"
_EARLY_EPOCH = 5  # when a network still has much to learn from one round
VIEWS = ("progress", "weights", "curves", "epoch")  # the middle two have Details open

Histories = dict[str, History]


def seconds_to_reach(epoch: int, mastered_at: int | None, tutored: int = 0) -> float:
    """The pace at 1×: 12 s to epoch 200 and 19 s to 1,500, slowest early, where most happens.

    Tutoring starts slowly again, after a moment in which to say that reading is over.
    """
    if tutored:
        return seconds_to_reach(epoch - tutored, None) + 1.5 + 3.3 * math.log1p(tutored / 30)
    if mastered_at and epoch > mastered_at:  # what fades after mastery, fades slowly
        return seconds_to_reach(mastered_at, None) + 8 * math.log(epoch / mastered_at)
    return 3.3 * math.log1p(epoch / 5)


@dataclass(frozen=True)
class _Run:
    speed: float
    stop_at: int | None = None  # for single epochs
    also: tuple[str, ...] = ()  # other codes to train to the end afterwards
    first: tuple[str, ...] = ()  # and beforehand


@lru_cache(maxsize=8)
def _untrained(code: Code, settings: Settings, seed: int) -> History:
    return History.begin(create_inspectable(code, settings, seed))


def _made_alike(one: Network, other: Network) -> bool:
    return (one.layout.code, one.settings.values()) == (other.layout.code, other.settings.values())


def _work(
    work: OpenWork, histories: Histories, run: _Run | None, hurry: bool
) -> Steps[Histories | None]:
    """Bring every network's measures up to date, the present code's first; then train that one.

    Nobody knows how many epochs are to come, so the fraction done stays 0.
    """
    code = work.code
    if not (hurry or run):
        sleep(_LONGEST_REST)
        yield Progress(0)
    for name in sorted(histories, key=lambda name: name != code):
        if work.needs_measuring(histories[name]):
            histories[name] = histories[name].remeasured(work.settings)
            yield Progress(0, dict(histories))
    if run is None:
        return None
    history = histories[code]
    if run.stop_at is not None:
        while history.network.epoch < run.stop_at and not history.finished:
            history = train_one_epoch(history)
            yield Progress(0, {**histories, code: history})
        return None

    def due(shown: History) -> float:
        epoch, tutored = shown.network.epoch, shown.network.tutored_epochs
        return seconds_to_reach(epoch, shown.mastered_at, tutored) / run.speed

    yield from _finish(histories, run.first)
    start = monotonic() - due(history)
    for shown in train_watched(history):
        if shown is None:
            yield Progress(0)
        else:
            while (early := start + due(shown) - monotonic()) > 0:
                sleep(min(early, _LONGEST_REST))
                yield Progress(0)
            histories[code] = shown
            yield Progress(0, dict(histories))
    return (yield from _finish(histories, run.also))


def _finish(histories: Histories, codes: tuple[str, ...]) -> Steps[Histories | None]:
    """Train these to the end, unwatched."""
    for code in codes:
        for shown in train_watched(histories[code]):
            histories[code] = shown or histories[code]
            yield Progress(0)
        yield Progress(0, dict(histories))
    return None


@lru_cache(maxsize=8)
def recall_of(network: Network, open_slot: int = RESULT, trial: int = 1) -> Recall:
    """Remembered, since the Train and Settle pages ask for the same few again and again."""
    return network.recall(open_slot, trial)


class Training(Part):
    def __init__(self, state: State, worker: Worker) -> None:
        super().__init__(state)
        self.speed = 1.0
        self.view = VIEWS[0]
        self.phase = 0  # how much of the one epoch is uncovered
        self.rewound_to: int | None = None
        self._run: _Run | None = None
        self._replaying = False  # it is making again a network that it had, which is no new work
        self._had_finished = False  # the network whose place the present one took
        self._computing = Computation[Histories | None](worker)
        self._computing.arrived.connect(self._received)
        self._computing.ended.connect(self._ended)
        self._expected = self.histories  # any others are an undo's, a restart's or a file's doing
        self.fact = self.network.task.fact_index((7, 8, None))  # the one followed through an epoch

    @property
    def histories(self) -> Mapping[str, History]:
        """Of the networks that have had some training, by code."""
        return self._state.work.histories

    @property
    def history(self) -> History:
        return self._history_of(self._state.code)

    @property
    def failure(self) -> str:
        return self._computing.failure

    @property
    def running(self) -> bool:
        return self._run is not None and self._run.stop_at is None

    @property
    def expects_a_result(self) -> bool:
        """Has a change taken a finished network away, so that its successor is wanted at once?"""
        return self._had_finished or (self.history.finished and self.outdated())

    @property
    def measuring(self) -> bool:
        return self._state.work.needs_measuring(self.history)

    @property
    def network(self) -> Inspectable:
        """The network on show: the latest, or the one rewound to."""
        return self.history.network if self.rewound_to is None else self.history.at(self.rewound_to)

    @property
    def recall(self) -> Recall:
        return self.history.recall if self.rewound_to is None else recall_of(self.network)

    def outdated(self, code: str | None = None) -> bool:
        """Was it trained under other training settings, or on other patterns, than the present?"""
        return self._state.work.is_outdated(self._history_of(code or self._state.code))

    def code_was_edited(self, code: str | None = None) -> bool:
        code = code or self._state.code
        return self._history_of(code).network.layout.code != self._state.codes.get(code)

    def why_outdated(self) -> str:
        """In words; empty if it is not."""
        settings = differences(self.history.network.settings, self._state.settings)
        edited = "the code was edited" if self.code_was_edited() else ""
        rules = "an earlier version trained it by other rules" if self.history.outdated else ""
        return "; ".join(filter(None, [edited, settings, rules])) if self.outdated() else ""

    @property
    def ghost(self) -> History | None:
        """How this code and seed did before the settings or the drawing last changed."""
        ghost, now = self._state.work.ghosts.get(self._state.code), self.history.network
        if ghost is None or ghost.network.seed != now.seed or _made_alike(ghost.network, now):
            return None
        return ghost if ghost.network.settings.operation == now.settings.operation else None

    @property
    def tutoring(self) -> bool:
        """Is the epoch after the one on show a tutored one?"""
        return self.history.tutoring and self.network.epoch >= self.network.settings.max_epochs

    def others(self) -> list[History]:
        """Numerosity's network, beside another code's that was trained and measured just alike."""
        other, settings = self.histories.get(_YARDSTICK), self.history.network.settings
        if other is None or other is self.history:
            return []
        return [other] if other.network.settings.values() == settings.values() else []

    def start(self) -> None:
        """Train on, or from the beginning if the network is outdated or has finished."""
        if self.view == "epoch":
            self.view = VIEWS[0]
        if self.outdated() or (self.history.extended_to and self.history.finished) or self.failure:
            self._discard(self._state.code)
        elif self.history.finished:
            self._had_finished = False
            self._state.adopt(self._state.work.without_network(self._state.code), edit=False)
            self._replaying = True
        # A drawn code's curve means little alone.
        drawn = self._state.code in self._state.drawn_names
        if drawn and self.outdated(_YARDSTICK):
            self._discard(_YARDSTICK)
        self._launch(_Run(self.speed, first=(_YARDSTICK,) if drawn else ()))

    def finish_at_once(self, *also: str) -> None:
        """Make sure, as fast as possible, of a fully trained network of this code and of others."""
        for code in (self._state.code, *also):
            if self.outdated(code):
                self._discard(code)
        self._launch(_Run(math.inf, also=also))

    def finish_afresh(self, *also: str) -> None:
        """As `finish_at_once`, but no network that has been trained on, or has another seed."""
        for code in {self._state.code, *also} & self.histories.keys():
            history = self.histories[code]
            if history.extended_to or history.network.seed != self._state.seed:
                self._discard(code)
        self.finish_at_once(*also)

    def pause(self) -> None:
        # Training is repeatable, so a pause is just a stop at the last epoch that was shown.
        if self._run:
            self._launch(None)

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.start()

    def step(self) -> None:
        if self.outdated() or self.failure:
            self._discard(self._state.code)
        if not self.history.finished:
            asked = self._run.stop_at if self._run else None
            self._launch(_Run(math.inf, (asked or self.history.network.epoch) + 1))

    def restart(self) -> None:
        self._discard(self._state.code)
        self._launch(None)

    def keep_training(self, epochs: int = EXTRA_EPOCHS) -> None:
        """Add epochs to a finished network. The network at mastery stays among the checkpoints."""
        if self.history.finished and not self.outdated():
            self._replaying = False
            self._keep({self._state.code: self.history.extended(epochs)})
            self._launch(_Run(self.speed))

    def rewind(self, epoch: int) -> None:
        """Show the checkpoint nearest to this epoch, here and on the Settle page."""
        self.pause()
        nearest = self.history.at(epoch)
        self.rewound_to = None if nearest.epoch == self.history.network.epoch else nearest.epoch
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self._run and self.running:
            self._launch(replace(self._run, speed=speed))
        self.changed.emit()

    def show_view(self, view: str, phase: int = 0) -> None:
        known("view of training", view, VIEWS)
        self.view, self.phase = view, phase
        self.changed.emit()

    def toggle_round(self) -> None:
        """A finished network has nothing left to learn from a round, so an early one is shown."""
        if self.view == "epoch":
            self.rewound_to = None
            self.show_view("progress")
            return
        self.pause()
        if self.history.finished and self.rewound_to is None:
            self.rewind(_EARLY_EPOCH)
        self.show_view("epoch")

    def follow_fact(self, index: int) -> None:
        self.fact = index % len(self.network.task.facts)
        self.changed.emit()

    def restore(self, histories: Mapping[str, History]) -> None:
        """Take over networks that were trained elsewhere."""
        self._state.put(histories=histories)

    def _history_of(self, code: str) -> History:
        """An untrained network is no work to keep: it follows from the code, settings and seed."""
        work = self._state.work
        return work.histories.get(code) or _untrained(work.codes[code], work.settings, work.seed)

    def _discard(self, code: str) -> None:
        self._had_finished = False
        with self._state.undoable("restart of training"):
            self._state.adopt(self._state.work.without_network(code))

    def _keep(self, histories: Histories) -> None:
        trained = {code: history for code, history in histories.items() if history.network.epoch}
        self._expected = {**self.histories, **trained}
        work = replace(self._state.work, histories=self._expected)
        # Nor does measuring again make new work.
        self._state.adopt(work, edit=self._run is not None and not self._replaying)

    def _follow_work(self, before: OpenWork) -> None:
        work, run = self._state.work, self._run
        if (work.code, work.seed) != (before.code, before.seed):
            last = before.histories.get(before.code)
            self._had_finished = last.finished if last else self._had_finished
        if (work.code, work.seed, work.histories) != (before.code, before.seed, self._expected):
            self._expected, self.rewound_to, self._replaying = work.histories, None, False
            self._launch(None)
        elif (work.settings, work.drawn) != (before.settings, before.drawn):
            codes = (work.code, *run.also, *run.first) if run else ()
            still_fits = all(code in work.codes and not self.outdated(code) for code in codes)
            self._launch(run if still_fits else None)

    def _launch(self, run: _Run | None) -> None:
        work, histories, self._run = self._state.work, dict(self.histories), run
        self._computing.cancel()
        if run:
            self.rewound_to, self._had_finished = None, False
            histories |= {c: self._history_of(c) for c in (work.code, *run.first, *run.also)}
        if run or any(map(work.needs_measuring, histories.values())):
            # Explore measures the last weights itself, and must not wait for the checkpoints.
            self._computing.start(_work(work, histories, run, hurry=self._state.page != "explore"))
        self.changed.emit()

    def _received(self, histories: Histories) -> None:
        self._keep(histories)
        self.changed.emit()

    def _ended(self) -> None:
        self._run = None
        self.changed.emit()
