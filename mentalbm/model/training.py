"""The training loop, the same for one live network and for a study's stack of many.

Training has two phases. Every network reads the table. One that does not know it by then is
tutored, if the settings allow a tutor.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Generic

import numpy as np

from mentalbm.errors import DivergedError
from mentalbm.model.families import reading_stack
from mentalbm.model.mastery import MasteryTest
from mentalbm.model.protocol import N
from mentalbm.model.settings import LAST_EPOCH
from mentalbm.model.stack import TutoredStack

MASTERY_INTERVAL = 10  # epochs between tests
_KEPT_BYTES = 64e6  # of tested weights, for a whole stack
# Those of a learning curve: every epoch at first, when most happens, then in growing strides.
MEASURED_EPOCHS = {*range(100), *range(100, 300, 2), *range(300, 3000, 10)}
MEASURED_EPOCHS |= {*range(3000, LAST_EPOCH + 1, 100)}


@dataclass(frozen=True)
class Snapshot(Generic[N]):
    index: int  # the network's place in the list that was given to `train`
    network: N
    mastered: bool  # it passed a mastery test at this epoch
    final: bool  # its phase has ended
    needs_tutor: bool = False  # its reading has ended, and tutoring comes next
    candidate: bool = False  # it may go back to these weights, if tutoring never brings mastery

    @property
    def ends_training(self) -> bool:
        return self.final and not self.needs_tutor

    def or_best_of(self, candidates: Iterable[N]) -> N:
        """Its network; but if the tutor gives up here, with the best weights that it ever had."""
        if self.network.tutored_epochs and self.final and not self.mastered:
            return self.network.with_weights_of(best_of(candidates))
        return self.network


def train(
    networks: Sequence[N],
    snapshot_at: Container[int] = (),
    until: int | None = None,
    stop_at_mastery: bool | None = None,
    tutoring: bool = False,
) -> Iterator[list[Snapshot[N]]]:
    """One phase for networks that differ only in their seed, yielding once after every epoch.

    The list holds a snapshot of each network that has just finished or mastered the table, and of
    all of them at the epochs in `snapshot_at`; mostly it is empty. To pause, stop iterating.
    `until` and `stop_at_mastery` override the networks' own settings.
    """
    first, settings = networks[0], networks[0].settings
    start = settings.max_epochs if tutoring else 0
    if until is None:
        until = settings.max_epochs + (settings.longest_tutoring if tutoring else 0)
    if stop_at_mastery is None:
        stop_at_mastery = tutoring or settings.stop_at_mastery
    # Under forced tutoring nobody stops, and no weights are kept, before it is over.
    forced = settings.forced_tutor_epochs
    free_from = settings.max_epochs + forced if forced else 0
    stacked = TutoredStack if tutoring else reading_stack(first)
    stack, test, indices = stacked(networks), MasteryTest(networks), np.arange(len(networks))
    for epoch in range(first.epoch + 1, until + 1):
        stack.learn()
        tested = (epoch - start) % MASTERY_INTERVAL == 0 or epoch in (until, free_from)
        wanted = epoch in snapshot_at
        if not (tested or wanted):
            yield []
            continue
        if (diverged := stack.parameters.diverged()).any():
            raise DivergedError(
                f"Training diverged by epoch {epoch} ({first.code}, seed "
                f"{stack.origins[diverged.argmax()].seed}): the weights grew without limit, so it "
                "was stopped. Lower the learning rate or the weight decay."
            )
        mastered = test.passed(stack) if tested else np.zeros(len(indices), bool)
        may_stop = stop_at_mastery and epoch >= free_from
        final = (mastered & may_stop) | (epoch == until)
        tutor_is_next = epoch == until == settings.max_epochs and settings.longest_tutoring > 0
        needs_tutor = (~mastered | bool(forced)) & tutor_is_next
        measured = epoch in MEASURED_EPOCHS or epoch == until
        may_return = settings.longest_tutoring > 0 and epoch >= free_from
        candidate = (mastered | measured) & may_return
        flags = np.column_stack([mastered, final, needs_tutor, candidate])
        yield [
            Snapshot(int(indices[i]), stack.snapshot(i), *flags[i].tolist())
            for i in np.flatnonzero(mastered | final | wanted).tolist()
        ]
        if final.all():
            return
        if final.any():
            stack = stacked([stack.snapshot(i) for i in np.flatnonzero(~final).tolist()])
            indices = indices[~final]


def best_of(candidates: Iterable[N]) -> N:
    """The one that knows most facts, and the earliest of equals."""
    return max(candidates, key=lambda network: network.known_facts().sum())


def train_fully(
    networks: Sequence[N], snapshot_at: Container[int] = ()
) -> Iterator[list[Snapshot[N]]]:
    """As `train`, through reading and any tutoring. `snapshot_at` are some MEASURED_EPOCHS."""
    pupils: list[Snapshot[N]] = []
    for snapshots in train(networks, snapshot_at):
        pupils += [snapshot for snapshot in snapshots if snapshot.needs_tutor]
        yield snapshots
    if pupils:
        yield from _tutor(pupils, networks)


def _tutor(pupils: Sequence[Snapshot[N]], untrained: Sequence[N]) -> Iterator[list[Snapshot[N]]]:
    """The second phase, which keeps the candidates that a network may go back to."""
    networks = [pupil.network for pupil in pupils]
    candidates: list[list[N]] = [[] for _ in pupils]
    # Counting facts is slow and seldom needed, so it is put off for as long as memory allows.
    size = sum(array.nbytes for array in networks[0].without_training_state().state().values())
    most_kept = _KEPT_BYTES / (size * len(networks))
    for snapshots in train(networks, MEASURED_EPOCHS, tutoring=True):
        for place, snapshot in enumerate(snapshots):
            index, kept = pupils[snapshot.index].index, candidates[snapshot.index]
            if snapshot.candidate:
                kept.append(snapshot.network.without_training_state())
            if len(kept) > most_kept:
                kept[:] = [best_of(kept)]
            network = snapshot.or_best_of(chain(_reading_candidates(untrained[index]), kept))
            snapshots[place] = replace(snapshot, index=index, network=network)
        yield snapshots


def _reading_candidates(untrained: N) -> Iterator[N]:
    """Reading again for the few that need it costs less than keeping these for all."""
    for snapshots in train([untrained], MEASURED_EPOCHS):
        yield from (snapshot.network for snapshot in snapshots if snapshot.candidate)


def train_one(network: N) -> N:
    """The untrained network as it is when its reading, and any tutoring, have ended."""
    snapshots = chain.from_iterable(train_fully([network]))
    return next(snapshot.network for snapshot in snapshots if snapshot.ends_training)
