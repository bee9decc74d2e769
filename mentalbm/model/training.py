"""The training loop, the same for one live network and for a study's stack of many."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import numpy as np

from mentalbm.errors import DivergedError
from mentalbm.model.protocol import Network

MASTERY_INTERVAL = 10  # epochs between tests

N = TypeVar("N", bound=Network)


@dataclass(frozen=True)
class Snapshot(Generic[N]):
    index: int  # the network's place in the list that was given to `train`
    network: N
    mastered: bool  # it passed a mastery test at this epoch
    final: bool


def train(
    networks: Sequence[N],
    snapshot_at: Container[int] = (),
    until: int | None = None,
    stop_at_mastery: bool | None = None,
) -> Iterator[list[Snapshot[N]]]:
    """Train networks that differ only in their seed, yielding once after every epoch.

    The list holds a snapshot of each network that has just finished or mastered the table, and
    of all of them at the epochs in `snapshot_at`; mostly it is empty. To pause, stop iterating.
    `until` and `stop_at_mastery` override the networks' own settings.
    """
    first = networks[0]
    until = first.settings.max_epochs if until is None else until
    stop = first.settings.stop_at_mastery if stop_at_mastery is None else stop_at_mastery
    stack = first.stack(networks)
    indices = np.arange(len(networks))
    for epoch in range(first.epoch + 1, until + 1):
        stack.learn()
        tested = epoch % MASTERY_INTERVAL == 0 or epoch == until
        wanted = epoch in snapshot_at
        if not (tested or wanted):
            yield []
            continue
        if (diverged := stack.diverged()).any():
            raise _diverged(networks[indices[diverged.argmax()]], epoch)
        mastered = stack.mastered() if tested else np.zeros(len(indices), bool)
        final = (mastered & stop) | (epoch == until)
        yield [
            Snapshot(int(indices[i]), cast(N, stack.snapshot(i)), bool(mastered[i]), bool(final[i]))
            for i in np.flatnonzero(final | mastered | wanted).tolist()
        ]
        if final.all():
            return
        if final.any():
            stack.keep(~final)
            indices = indices[~final]


def train_one(network: N) -> N:
    """The network as it is when its training ends."""
    for snapshots in train([network]):
        if snapshots:
            network = snapshots[0].network
    return network


def _diverged(network: Network, epoch: int) -> DivergedError:
    return DivergedError(
        f"Training diverged by epoch {epoch} ({network.code}, seed {network.seed}): the weights "
        "grew without limit, so it was stopped. Lower the learning rate or the weight decay."
    )
