"""The mastery test, with its early exit: one wrong fact is enough to say no."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.settling import answers_so_far, columns, recall_facts
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

# Retesting a few facts costs about the same as one, and saves most tests of the whole table.
SUSPECTS = 4
_NEVER = 1e6  # steps; puts a fact that does not settle last


class MasteryTest:
    """Remembers which facts each network of a stack last got wrong, and retests those first."""

    def __init__(self, layout: Layout, facts: Array, trained: Array, settings: Settings) -> None:
        self._layout, self._facts, self._trained, self._settings = layout, facts, trained, settings
        self._suspects = np.array([np.resize(np.flatnonzero(row), SUSPECTS) for row in trained])

    def keep(self, which: Array) -> None:
        self._trained, self._suspects = self._trained[which], self._suspects[which]

    def passed(self, p: Parameters) -> Array:
        """A mask (networks,): true for those that get every trained fact right."""
        passed = self._suspects_right(p)
        for index in np.flatnonzero(passed).tolist():
            passed[index] = self._all_right(p.select([index]), index)
        return passed

    def _suspects_right(self, p: Parameters) -> Array:
        facts = self._facts[self._suspects]
        right = facts[..., RESULT]
        visible = columns(self._layout, facts)
        for answers, _ in answers_so_far(p, self._layout, visible, RESULT, self._settings):
            if ((answers != right) & (answers != NO_ANSWER)).any(axis=1).all():
                break
        return (answers == right).all(axis=1)

    def _all_right(self, one: Parameters, index: int) -> bool:
        shown, right = self._layout.encode(self._facts), self._facts[:, RESULT]
        recall = recall_facts(one, self._layout, shown, right, RESULT, self._settings)
        miss = np.abs(recall.answers - right) * self._trained[index]
        # The best suspects are far from right, so likely to stay wrong, and quick to show it.
        promise = miss / np.where(recall.steps == NO_ANSWER, _NEVER, recall.steps)
        wrong = np.argsort(-promise, kind="stable")[: np.count_nonzero(miss)]
        if len(wrong):
            self._suspects[index] = np.resize(wrong, SUSPECTS)
        return not len(wrong)
