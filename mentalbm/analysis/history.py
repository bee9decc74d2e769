"""One network watched while it learns: its measures by epoch, and checkpoints to rewind to."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from mentalbm.analysis.statistics import pearson
from mentalbm.arrays import Array, frozen
from mentalbm.model.protocol import Inspectable, Recall
from mentalbm.model.settings import LAST_EPOCH, Settings
from mentalbm.model.training import MEASURED_EPOCHS, Snapshot, best_of, train, train_fully

EXTRA_EPOCHS = 500  # added by "keep training"
MAX_CHECKPOINTS = 60
MAX_MEASURES = 500  # more points than this make a curve slow to draw, and no clearer
_FEW_EPOCHS = {5, 20, 50, *range(100, 3000, 100), *range(3000, LAST_EPOCH, 500)}


class EpochMeasure(NamedTuple):
    epoch: int
    accuracy: float
    reconstruction_error: float
    size_r: float


E = TypeVar("E", EpochMeasure, Inspectable)


@dataclass(frozen=True, eq=False)
class History:
    """Immutable, so that a worker can hand it to the window as it is."""

    network: Inspectable
    recall: Recall
    measures: tuple[EpochMeasure, ...]
    checkpoints: tuple[Inspectable, ...]  # in order of epoch; the last is `network`
    mastered_at: int | None = None
    extended_to: int | None = None  # set by "keep training", which does not stop at mastery
    tutoring: bool = False  # its reading is over, and any further epoch is a tutored one
    tutor_succeeded: bool = False
    best_epoch: int | None = None  # the checkpoint to go back to, if the tutor never succeeds
    outdated: bool = False  # from an older file, and made by rules that have changed since

    @staticmethod
    def begin(network: Inspectable) -> "History":
        recall = network.recall()
        return History(network, recall, (_measure(network, recall),), (network,))

    @property
    def last_epoch(self) -> int:
        """Where the present phase ends at the latest."""
        settings = self.network.settings
        tutored = settings.longest_tutoring if self.tutoring else 0
        return self.extended_to or settings.max_epochs + tutored

    @property
    def stops_at_mastery(self) -> bool:
        settings = self.network.settings
        stops = self.tutoring or (settings.stop_at_mastery and not settings.forced_tutor_epochs)
        return stops and self.extended_to is None

    @property
    def finished(self) -> bool:
        mastered = self.tutor_succeeded if self.tutoring else self.mastered_at is not None
        return (self.stops_at_mastery and mastered) or self.network.epoch >= self.last_epoch

    @cached_property
    def curves(self) -> dict[str, Array]:
        """Each field of `EpochMeasure` by its name, (measures,)."""
        columns = map(frozen, zip(*self.measures, strict=True))
        return dict(zip(EpochMeasure._fields, columns, strict=True))

    def at(self, epoch: int) -> Inspectable:
        """The checkpoint nearest to this epoch."""
        return min(self.checkpoints, key=lambda checkpoint: abs(checkpoint.epoch - epoch))

    def extended(self, epochs: int = EXTRA_EPOCHS) -> "History":
        return replace(self, extended_to=min(self.network.epoch + epochs, LAST_EPOCH))

    def remeasured(self, settings: Settings) -> "History":
        """The same weights under other recall settings. Only checkpoints can be measured again."""
        checkpoints = tuple(checkpoint.with_settings(settings) for checkpoint in self.checkpoints)
        recalls = [checkpoint.recall() for checkpoint in checkpoints]
        return replace(
            self,
            network=checkpoints[-1],
            recall=recalls[-1],
            measures=tuple(map(_measure, checkpoints, recalls)),
            checkpoints=checkpoints,
        )

    def advanced(self, snapshot: Snapshot[Inspectable]) -> "History":
        network, best_epoch = snapshot.network, self.best_epoch
        if snapshot.candidate and self.extended_to is None:
            best = network if best_epoch is None else best_of([self.at(best_epoch), network])
            network, best_epoch = snapshot.or_best_of([best]), best.epoch
        recall = network.recall()
        mastered_at = self.mastered_at or (network.epoch if snapshot.mastered else None)
        landmarks = mastered_at, best_epoch, network.settings.max_epochs
        start = network.epoch - network.tutored_epochs  # of tutoring
        measures = (*self.measures, _measure(network, recall))
        return replace(
            self,
            network=network,
            recall=recall,
            measures=_thinned(measures, MAX_MEASURES, landmarks, start),
            checkpoints=_thinned((*self.checkpoints, network), MAX_CHECKPOINTS, landmarks, start),
            mastered_at=mastered_at,
            tutoring=self.tutoring or (snapshot.needs_tutor and self.extended_to is None),
            tutor_succeeded=self.tutor_succeeded
            or (self.tutoring and snapshot.candidate and snapshot.mastered),
            best_epoch=best_epoch,
        )


def _measure(network: Inspectable, recall: Recall) -> EpochMeasure:
    size_r = float(pearson(network.task.sums, recall.times))
    return EpochMeasure(network.epoch, recall.accuracy, network.reconstruction_error(), size_r)


def _thinned(
    entries: tuple[E, ...], most: int, keep: Container[int | None], tutoring_from: int
) -> tuple[E, ...]:
    """If too many, without the one that is missed least. In each phase, early ones matter more."""
    if len(entries) <= most:
        return entries

    def gap(i: int) -> float:
        origin = tutoring_from - 50 if entries[i].epoch > tutoring_from else -5
        return (entries[i + 1].epoch - origin) / (entries[i - 1].epoch - origin)

    least = min((i for i in range(1, len(entries) - 1) if entries[i].epoch not in keep), key=gap)
    return entries[:least] + entries[least + 1 :]


def train_watched(
    history: History, shown: Container[int] = MEASURED_EPOCHS
) -> Iterator[History | None]:
    """Train to the end. After each epoch: the new history if that epoch is shown, else None."""
    while not history.finished:  # once for each phase
        phase = history.last_epoch, history.stops_at_mastery, history.tutoring
        for snapshots in train([history.network], shown, *phase):
            if snapshots:
                history = history.advanced(snapshots[0])
            yield history if snapshots else None


def train_one_epoch(history: History) -> History:
    """Exactly as an unbroken run would. A finished one stays as it is."""
    return next(train_watched(history, [history.network.epoch + 1]), None) or history


def train_quickly(history: History) -> Iterator[History]:
    """From the very start to the weights of `train_watched`, with few checkpoints."""
    for snapshots in train_fully([history.network], _FEW_EPOCHS):
        for snapshot in snapshots:
            first_mastery = snapshot.mastered and not history.mastered_at
            if snapshot.final or first_mastery or snapshot.network.epoch in _FEW_EPOCHS:
                # `train_fully` finds the best weights itself, among more epochs than are kept here.
                history = replace(history, best_epoch=None).advanced(snapshot)
        yield history
