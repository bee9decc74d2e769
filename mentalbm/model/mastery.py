"""The mastery test, with its early exit: one wrong fact is enough to say no."""

from collections.abc import Sequence

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.protocol import Inspectable, N, Network
from mentalbm.model.settling import NO_ANSWER, Clamping, MeanFieldSettling
from mentalbm.model.stack import Stack
from mentalbm.model.task import RESULT

# Retesting a few facts costs about the same as one, and saves most tests of the whole table.
SUSPECTS = 4
_NEVER = 1e6  # steps; puts a fact that does not settle last


class MasteryTest:
    """Remembers which facts each network last got wrong, and retests those first."""

    def __init__(self, networks: Sequence[Network]) -> None:
        trained = {network.seed: network.task.facts[network.task.trained] for network in networks}
        self._suspects = {seed: np.resize(facts, (SUSPECTS, 3)) for seed, facts in trained.items()}

    def passed(self, stack: Stack[N]) -> Array:
        """A mask (networks,): true for those that get every trained fact right, without noise."""
        passed = np.ones(len(stack.origins), bool)
        if isinstance(stack.origins[0], Inspectable):  # only these recall as a stack
            passed = self._suspects_right(stack)
        for index in np.flatnonzero(passed).tolist():
            passed[index] = self._all_right(stack.snapshot(index))
        return passed

    def _suspects_right(self, stack: Stack[N]) -> Array:
        facts = np.array([self._suspects[network.seed] for network in stack.origins])
        asked, right = Clamping(stack.layout.columns(facts)), facts[..., RESULT]
        settling = MeanFieldSettling(stack.parameters, stack.layout, stack.settings, asked)
        for answers, _ in settling.answers_so_far():
            if ((answers != right) & (answers != NO_ANSWER)).any(axis=1).all():
                break
        return (answers == right).all(axis=1)

    def _all_right(self, network: Network) -> bool:
        recall, task = network.without_noise().recall(), network.task
        miss = np.abs(recall.answers - task.facts[:, RESULT]) * task.trained
        # The best suspects are far from right, so likely to stay wrong, and quick to show it.
        promise = miss / np.where(recall.steps == NO_ANSWER, _NEVER, recall.steps)
        wrong = np.argsort(-promise, kind="stable")[: np.count_nonzero(miss)]
        if len(wrong):
            self._suspects[network.seed] = task.facts[np.resize(wrong, SUSPECTS)]
        return not len(wrong)
