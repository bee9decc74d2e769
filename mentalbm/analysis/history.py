"""One network watched while it learns: its measures by epoch, and checkpoints to rewind to."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from operator import attrgetter

from mentalbm.analysis.statistics import pearson
from mentalbm.arrays import Array, frozen
from mentalbm.model.protocol import Inspectable, Recall
from mentalbm.model.settings import LAST_EPOCH, Settings
from mentalbm.model.training import MEASURED_EPOCHS, Snapshot, best_of, train, train_fully

EXTRA_EPOCHS = 500  # added by "keep training"
MAX_CHECKPOINTS = 60
MAX_MEASURES = 500  # more points than this make a curve slow to draw, and no clearer
_FEW_EPOCHS = {5, 20, 50, *range(100, 3000, 100), *range(3000, LAST_EPOCH, 500)}


@dataclass(frozen=True)
class Measure:
    epoch: int
    accuracy: float
    reconstruction_error: float
    size_r: float


@dataclass(frozen=True, eq=False)
class History:
    """Immutable, so that a worker can hand it to the window as it is."""

    network: Inspectable
    recall: Recall
    measures: tuple[Measure, ...]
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
        """Each field of `Measure` by its name, (measures,)."""
        names = (column.name for column in fields(Measure))
        return {name: frozen(list(map(attrgetter(name), self.measures))) for name in names}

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
        measures = [*self.measures, _measure(network, recall)]
        checkpoints = [*self.checkpoints, network]
        if len(measures) > MAX_MEASURES:
            del measures[_most_crowded([measure.epoch for measure in measures], landmarks, start)]
        if len(checkpoints) > MAX_CHECKPOINTS:
            del checkpoints[
                _most_crowded([checkpoint.epoch for checkpoint in checkpoints], landmarks, start)
            ]
        return replace(
            self,
            network=network,
            recall=recall,
            measures=tuple(measures),
            checkpoints=tuple(checkpoints),
            mastered_at=mastered_at,
            tutoring=self.tutoring or (snapshot.needs_tutor and self.extended_to is None),
            tutor_succeeded=self.tutor_succeeded
            or (self.tutoring and snapshot.candidate and snapshot.mastered),
            best_epoch=best_epoch,
        )


def _measure(network: Inspectable, recall: Recall) -> Measure:
    size_r = float(pearson(network.task.sums, recall.times))
    return Measure(network.epoch, recall.accuracy, network.reconstruction_error(), size_r)


def _most_crowded(epochs: list[int], keep: Container[int | None], tutoring_from: int) -> int:
    """The inner entry that is missed least. In each phase, early epochs matter more."""
    inner = (i for i in range(1, len(epochs) - 1) if epochs[i] not in keep)

    def gap(i: int) -> float:
        origin = tutoring_from - 50 if epochs[i] > tutoring_from else -5
        return (epochs[i + 1] - origin) / (epochs[i - 1] - origin)

    return min(inner, key=gap)


def train_watched(history: History) -> Iterator[History | None]:
    """Train to the end. After each epoch: the new history if that epoch is shown, else None."""
    while not history.finished:  # once for each phase
        for snapshots in _epochs(history, MEASURED_EPOCHS):
            if snapshots:
                history = history.advanced(snapshots[0])
            yield history if snapshots else None


def train_quickly(history: History) -> Iterator[History | None]:
    """As `train_watched` from the very start, and to the same weights, with few measures."""
    for snapshots in train_fully([history.network], _FEW_EPOCHS):
        shown = False
        for snapshot in snapshots:
            epoch, first_mastery = (
                snapshot.network.epoch,
                snapshot.mastered and not history.mastered_at,
            )
            if shown := snapshot.final or first_mastery or epoch in _FEW_EPOCHS:
                history = history.advanced(snapshot)
        yield history if shown else None


def train_one_epoch(history: History) -> History:
    """One more epoch, exactly as an unbroken run would have made it, even after the last."""
    epoch = history.network.epoch + 1
    if epoch > LAST_EPOCH:
        return history
    if epoch > history.last_epoch:
        history = history.extended(1)
    (snapshot,) = next(_epochs(history, [epoch]))
    return history.advanced(snapshot)


def _epochs(history: History, shown: Container[int]) -> Iterator[list[Snapshot[Inspectable]]]:
    stops = history.stops_at_mastery and not history.finished
    return train([history.network], shown, history.last_epoch, stops, history.tutoring)
