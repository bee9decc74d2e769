"""One network watched while it learns: its measures by epoch, and checkpoints to rewind to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mentalbm.analysis.statistics import pearson
from mentalbm.model.protocol import Inspectable, Recall
from mentalbm.model.settings import MAX_EPOCHS, Settings
from mentalbm.model.training import train

EXTRA_EPOCHS = 500  # added by "keep training"
MAX_CHECKPOINTS = 60
MAX_MEASURES = 500  # more points than this make a curve slow to draw, and no clearer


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

    @staticmethod
    def begin(network: Inspectable) -> "History":
        recall = network.recall()
        return History(network, recall, (_measure(network, recall),), (network,))

    @property
    def last_epoch(self) -> int:
        """Where training ends at the latest."""
        return self.extended_to or self.network.settings.max_epochs

    @property
    def stops_at_mastery(self) -> bool:
        return self.network.settings.stop_at_mastery and self.extended_to is None

    @property
    def finished(self) -> bool:
        stopped_early = self.stops_at_mastery and self.mastered_at is not None
        return stopped_early or self.network.epoch >= self.last_epoch

    def at(self, epoch: int) -> Inspectable:
        """The checkpoint nearest to this epoch."""
        return min(self.checkpoints, key=lambda each: abs(each.epoch - epoch))

    def extended(self, epochs: int = EXTRA_EPOCHS) -> "History":
        return replace(self, extended_to=min(self.network.epoch + epochs, MAX_EPOCHS))

    def remeasured(self, settings: Settings) -> "History":
        """The same weights under other recall settings. Only checkpoints can be measured again."""
        checkpoints = tuple(each.with_settings(settings) for each in self.checkpoints)
        recalls = [each.recall() for each in checkpoints]
        return replace(
            self,
            network=checkpoints[-1],
            recall=recalls[-1],
            measures=tuple(map(_measure, checkpoints, recalls)),
            checkpoints=checkpoints,
        )

    def advanced(self, network: Inspectable, mastered: bool) -> "History":
        recall = network.recall()
        mastered_at = self.mastered_at or (network.epoch if mastered else None)
        measures, checkpoints = list(self.measures), list(self.checkpoints)
        measures.append(_measure(network, recall))
        checkpoints.append(network)
        if len(measures) > MAX_MEASURES:
            del measures[_most_crowded([each.epoch for each in measures], mastered_at)]
        if len(checkpoints) > MAX_CHECKPOINTS:
            del checkpoints[_most_crowded([each.epoch for each in checkpoints], mastered_at)]
        return History(
            network, recall, tuple(measures), tuple(checkpoints), mastered_at, self.extended_to
        )


def _measure(network: Inspectable, recall: Recall) -> Measure:
    size_r = float(pearson(network.task.sums, recall.times))
    return Measure(network.epoch, recall.accuracy, network.reconstruction_error(), size_r)


def _most_crowded(epochs: list[int], keep: int | None) -> int:
    """The inner entry that is missed least, on a log scale: early epochs matter more."""
    inner = (i for i in range(1, len(epochs) - 1) if epochs[i] != keep)
    return min(inner, key=lambda i: (epochs[i + 1] + 5) / (epochs[i - 1] + 5))


class ShownEpochs:
    """Every epoch at first, when most happens, then in growing strides."""

    def __contains__(self, epoch: object) -> bool:
        return isinstance(epoch, int) and epoch % self.stride(epoch) == 0

    @staticmethod
    def stride(epoch: int) -> int:
        return 1 if epoch <= 100 else 2 if epoch <= 300 else 10 if epoch <= 3000 else 100


def train_watched(history: History) -> Iterator[History | None]:
    """Train to the end. After each epoch: the new history if that epoch is shown, else None."""
    if history.finished:
        return
    epochs = train([history.network], ShownEpochs(), history.last_epoch, history.stops_at_mastery)
    for snapshots in epochs:
        if snapshots:
            history = history.advanced(snapshots[0].network, snapshots[0].mastered)
        yield history if snapshots else None


def train_one_epoch(history: History) -> History:
    """One more epoch, exactly as an unbroken run would have made it, even after the last."""
    epoch = history.network.epoch + 1
    if epoch > MAX_EPOCHS:
        return history
    if epoch > history.last_epoch:
        history = history.extended(1)
    (snapshot,) = next(train([history.network], [epoch], history.last_epoch))
    return history.advanced(snapshot.network, snapshot.mastered)
