"""The live networks, one for each code, and the commands that train them."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from time import monotonic, sleep

from mentalbm.analysis.history import EXTRA_EPOCHS, History, train_one_epoch, train_watched
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import BUILT_IN_CODES
from mentalbm.model.families import create_inspectable
from mentalbm.model.protocol import Inspectable, Network, Recall
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

from ..figures.naming import differences
from .state import Part, State, known
from .worker import Job, Worker

SPEEDS = {0.25: "¼×", 0.5: "½×", 1: "1×", 2: "2×", 4: "4×", math.inf: "fastest"}
_LONGEST_REST = 0.05  # seconds between two chances to cancel
_YARDSTICK = "numerosity"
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


def _needs_measuring(history: History, settings: Settings) -> bool:
    return history.network.settings.values("recall") != settings.values("recall")


def _made_alike(one: Network, other: Network) -> bool:
    return (one.layout.code, one.settings.values()) == (other.layout.code, other.settings.values())


def _work(
    histories: Histories, code: str, settings: Settings, run: _Run | None
) -> Steps[Histories | None]:
    """Bring every network's measures up to date, the present code's first; then train that one.

    Nobody knows how many epochs are to come, so the fraction done stays 0.
    """
    for each in sorted(histories, key=lambda name: name != code):
        if _needs_measuring(histories[each], settings):
            histories[each] = histories[each].remeasured(settings)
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
        self._worker = worker
        self.histories: Histories = {}
        self._ghosts: Histories = {}  # each code's last, from before a setting changed
        self.speed = 1.0
        self.view = VIEWS[0]
        self.phase = 0  # how much of the one epoch is uncovered
        self.rewound_to: int | None = None
        self.failure = ""
        self._run: _Run | None = None
        self._job: Job | None = None
        state.seed_changed.connect(lambda: self._follow("seed"))
        state.settings_changed.connect(lambda: self._follow("settings"))
        state.codes_changed.connect(lambda: self._follow("codes"))
        state.code_changed.connect(lambda: self._follow("code"))
        self._begin()
        self.fact = self.network.task.fact_index((7, 8, None))  # the one followed through an epoch

    @property
    def history(self) -> History:
        return self.histories[self._state.code]

    @property
    def running(self) -> bool:
        return self._run is not None and self._run.stop_at is None

    @property
    def measuring(self) -> bool:
        return _needs_measuring(self.history, self._state.settings)

    @property
    def network(self) -> Inspectable:
        """The network on show: the latest, or the one rewound to."""
        return self.history.network if self.rewound_to is None else self.history.at(self.rewound_to)

    @property
    def recall(self) -> Recall:
        return self.history.recall if self.rewound_to is None else recall_of(self.network)

    def outdated(self, code: str | None = None) -> bool:
        """Was it trained under other training settings, or on other patterns, than the present?"""
        trained_under = self.histories[code or self._state.code].network.settings
        changed = trained_under.values("training") != self._state.settings.values("training")
        return changed or self.code_was_edited(code)

    def code_was_edited(self, code: str | None = None) -> bool:
        code = code or self._state.code
        return self.histories[code].network.layout.code != self._state.codes.get(code)

    def why_outdated(self) -> str:
        """In words; empty if it is not."""
        settings = differences(self.history.network.settings, self._state.settings)
        edited = "the code was edited" if self.code_was_edited() else ""
        return "; ".join(filter(None, [edited, settings])) if self.outdated() else ""

    @property
    def ghost(self) -> History | None:
        """How this code and seed did before the settings or the drawing last changed."""
        ghost, now = self._ghosts.get(self._state.code), self.history.network
        if ghost is None or ghost.network.seed != now.seed or _made_alike(ghost.network, now):
            return None
        return ghost if ghost.network.settings.operation == now.settings.operation else None

    @property
    def tutoring(self) -> bool:
        """Is the epoch after the one on show a tutored one?"""
        return self.history.tutoring and self.network.epoch >= self.network.settings.max_epochs

    def others(self) -> list[History]:
        """The other codes' networks that were trained and measured just like the present one."""
        alike = self.history.network.settings.values()
        return [
            history
            for name, history in self.histories.items()
            if history is not self.history
            and history.network.epoch
            and history.network.settings.values() == alike
            and not self.code_was_edited(name)
        ]

    def start(self) -> None:
        """Train on, or from the beginning if the network is outdated or has finished."""
        if self.outdated() or self.history.finished or self.failure:
            self._begin()
        # A drawn code's curve means little alone.
        drawn = self._state.code in self._state.drawn_names
        if drawn and (_YARDSTICK not in self.histories or self.outdated(_YARDSTICK)):
            self._begin(_YARDSTICK)
        self._launch(_Run(self.speed, first=(_YARDSTICK,) if drawn else ()))

    def finish_at_once(self, *also: str) -> None:
        """Make sure, as fast as possible, of a fully trained network of this code and of others."""
        for code in (self._state.code, *also):
            if code not in self.histories or self.outdated(code):
                self._begin(code)
        self.failure = ""
        self._launch(_Run(math.inf, also=also))

    def finish_afresh(self, *also: str) -> None:
        """As `finish_at_once`, but no network that has been trained on, or has another seed."""
        for code in {self._state.code, *also} & self.histories.keys():
            history = self.histories[code]
            if history.extended_to or history.network.seed != self._state.seed:
                self._begin(code)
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
            self._begin()
        if not self.history.finished:
            asked = self._run.stop_at if self._run else None
            self._launch(_Run(math.inf, (asked or self.history.network.epoch) + 1))

    def restart(self) -> None:
        self._begin()
        self._launch(None)
        self._state.edited.emit()

    def keep_training(self, epochs: int = EXTRA_EPOCHS) -> None:
        """Add epochs to a finished network. The network at mastery stays among the checkpoints."""
        if self.history.finished and not self.outdated():
            self.histories[self._state.code] = self.history.extended(epochs)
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

    def follow_fact(self, problem: str) -> None:
        task = self.network.task
        self.fact = task.fact_index(task.parse(problem))
        self.changed.emit()

    def restore(self, histories: Histories) -> None:
        self.histories, self._ghosts = dict(histories), {}
        self._follow("code")

    def _begin(self, code: str | None = None) -> None:
        code = code or self._state.code
        network = create_inspectable(
            self._state.codes[code], self._state.settings, self._state.seed
        )
        if (old := self.histories.get(code)) and old.network.epoch:
            self._state.undoable("restart of training")
            self._keep_ghost(old, network)
        self.histories[code] = History.begin(network)
        self.failure, self.rewound_to = "", None

    def _keep_ghost(self, old: History, successor: Network) -> None:
        if old.network.epoch and not _made_alike(old.network, successor):
            self._ghosts[old.network.code] = old

    def _forget_removed_codes(self) -> None:
        there = {*BUILT_IN_CODES, *self._state.codes, *self._state.drawn_names}
        self.histories = {name: each for name, each in self.histories.items() if name in there}
        self._ghosts = {name: each for name, each in self._ghosts.items() if name in there}

    def _follow(self, topic: str) -> None:
        if topic == "seed":
            self.restart()
        if topic not in ("code", "settings", "codes"):
            return
        if topic == "codes":
            self._forget_removed_codes()
        history = self.histories.get(self._state.code)
        self.failure = ""
        if history is None or history.network.epoch == 0:
            self._begin()
        elif topic == "settings":
            self._keep_ghost(history, history.network.with_settings(self._state.settings))
        elif topic == "code":
            self._state.seed = history.network.seed
        if topic == "code":
            self._run = self.rewound_to = None
        going_on = self._run and all(
            code in self.histories and not self.outdated(code)
            for code in (self._state.code, *self._run.also, *self._run.first)
        )
        self._launch(self._run if going_on else None)

    def _launch(self, run: _Run | None) -> None:
        if self._job:
            self._job.cancel()
        self._run, self._job = run, None
        if run:
            self.rewound_to = None
        if run or any(
            _needs_measuring(each, self._state.settings) for each in self.histories.values()
        ):
            steps = _work(dict(self.histories), self._state.code, self._state.settings, run)
            self._job = self._worker.start(steps, self._received, self._ended)
        self.changed.emit()

    def _received(self, progress: Progress[Histories | None]) -> None:
        if progress.partial:
            self.histories = progress.partial
            self.changed.emit()
            self._state.edited.emit()

    def _ended(self, error: Exception | None) -> None:
        self._run = self._job = None
        self.failure = "" if error is None else str(error) or "Training failed."
        self.changed.emit()
