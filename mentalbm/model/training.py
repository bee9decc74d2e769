"""The training loop, the same for one live network and for a study's stack of many.

Training has two phases. Every network reads the table. One that does not know it by then is
tutored, if the settings allow a tutor.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import numpy as np

from mentalbm.errors import DivergedError
from mentalbm.model.noise import known_facts
from mentalbm.model.protocol import Network

MASTERY_INTERVAL = 10  # epochs between tests
_KEPT_BYTES = 64e6  # of tested weights, for a whole stack

N = TypeVar("N", bound=Network)


@dataclass(frozen=True)
class Snapshot(Generic[N]):
    index: int  # the network's place in the list that was given to `train`
    network: N
    mastered: bool  # it passed a mastery test at this epoch
    final: bool  # its phase has ended
    needs_tutor: bool = False  # its reading has ended, and tutoring comes next
    candidate: bool = False  # it may go back to these weights, if tutoring never brings mastery


def train(
    networks: Sequence[N],
    snapshot_at: Container[int] = (),
    until: int | None = None,
    stop_at_mastery: bool | None = None,
    tutoring: bool = False,
) -> Iterator[list[Snapshot[N]]]:
    """One phase for networks that differ only in their seed, yielding once after every epoch.

    The list holds a snapshot of each network that has just finished, mastered the table or become
    a candidate, and of all of them at the epochs in `snapshot_at`; mostly it is empty. To pause,
    stop iterating. `until` and `stop_at_mastery` override the networks' own settings.
    """
    first, settings = networks[0], networks[0].settings
    start = settings.max_epochs if tutoring else 0
    if until is None:
        until = settings.max_epochs + tutoring * settings.longest_tutoring
    if stop_at_mastery is None:
        stop_at_mastery = tutoring or settings.stop_at_mastery
    # Under forced tutoring nobody stops, and no weights are kept, before it is over.
    forced = settings.forced_tutor_epochs
    free_from = settings.max_epochs + forced if forced else 0
    stack = first.stack(networks)
    indices = np.arange(len(networks))
    for epoch in range(first.epoch + 1, until + 1):
        stack.tutor() if tutoring else stack.learn()
        tested = (epoch - start) % MASTERY_INTERVAL == 0 or epoch in (until, free_from)
        wanted = epoch in snapshot_at
        if not (tested or wanted):
            yield []
            continue
        if (diverged := stack.diverged()).any():
            raise _diverged(networks[indices[diverged.argmax()]], epoch)
        mastered = stack.mastered() if tested else np.zeros(len(indices), bool)
        may_stop = stop_at_mastery and epoch >= free_from
        final = (mastered & may_stop) | (epoch == until)
        tutor_is_next = epoch == until == settings.max_epochs and settings.longest_tutoring > 0
        needs_tutor = (~mastered | bool(forced)) & tutor_is_next
        candidate = (needs_tutor & (not forced)) | (tutoring and tested and may_stop)
        flags = np.column_stack([mastered, final, needs_tutor, candidate])
        yield [
            Snapshot(int(indices[i]), cast(N, stack.snapshot(i)), *flags[i].tolist())
            for i in np.flatnonzero(flags.any(axis=1) | wanted).tolist()
        ]
        if final.all():
            return
        if final.any():
            stack.keep(~final)
            indices = indices[~final]


def best_of(candidates: Sequence[N]) -> N:
    """The one that knows most facts, and the earliest of equals."""
    return max(candidates, key=lambda each: known_facts(each).sum())


def tutor(networks: Sequence[N], snapshot_at: Container[int] = ()) -> Iterator[list[Snapshot[N]]]:
    """As `train`, for the whole of tutoring. A network that never masters gets its best weights."""
    candidates = [[] if each.settings.forced_tutor_epochs else [each] for each in networks]
    # Counting facts costs a third of the tutoring, and is seldom needed. So it is put off for as
    # long as memory allows.
    size = sum(array.nbytes for array in networks[0].without_training_state().state().values())
    most_kept = _KEPT_BYTES / (size * len(networks))
    for snapshots in train(networks, snapshot_at, tutoring=True):
        for place, each in enumerate(snapshots):
            kept = candidates[each.index]
            if each.candidate:
                kept.append(each.network.without_training_state())
            if len(kept) > most_kept:
                kept[:] = [best_of(kept)]
            if each.final and not each.mastered:
                network = each.network.with_weights_of(best_of(kept))
                snapshots[place] = Snapshot(each.index, network, mastered=False, final=True)
            if each.final:
                kept.clear()
        yield snapshots


def train_one(network: N) -> N:
    """The untrained network as it is when its reading, and any tutoring, have ended."""
    last = _last(train([network]))
    return _last(tutor([last.network])).network if last.needs_tutor else last.network


def _last(epochs: Iterator[list[Snapshot[N]]]) -> Snapshot[N]:
    return next(each for snapshots in epochs for each in snapshots if each.final)


def _diverged(network: Network, epoch: int) -> DivergedError:
    return DivergedError(
        f"Training diverged by epoch {epoch} ({network.code}, seed {network.seed}): the weights "
        "grew without limit, so it was stopped. Lower the learning rate or the weight decay."
    )
