"""One epoch of tutoring: the network answers each fact, and learns from the right answer.

The tutor is our addition to the paper, for the codes that do not learn the table by reading it.
"""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.equations import tutored_change
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.learning import MeanProducts, Phases, answering_phases
from mentalbm.model.parameters import Parameters
from mentalbm.model.settings import Settings

TUTOR_STEPS = 15  # of recall, in which the network makes its own answer
TUTOR_RATE = 0.08
TUTOR_DECAY = 0.985  # what is left of W and L after each epoch


def tutoring_phases(p: Parameters, v0: Array, layout: Layout) -> Phases:
    return answering_phases(p, v0, layout, TUTOR_STEPS)


class Tutor:
    """Applies epochs to a stack. K stays as reading left it."""

    def __init__(self, layout: Layout, settings: Settings, v0: Array, shares: Array) -> None:
        """`shares` (networks, facts) is each fact's share of the practice."""
        self._layout, self._v0 = layout, v0
        self._products = MeanProducts(layout, settings, v0, shares)
        self._left = np.full(layout.size + 1, TUTOR_DECAY, np.float32)
        self._left[-1] = 1  # biases do not decay

    def teach(self, p: Parameters, averages: Array, epoch: int) -> None:
        """Change the weights and the running `averages` in place. Epochs count from 1."""
        right, own = self._products.with_visible(tutoring_phases(p, self._v0, self._layout))
        p.packed[:] += tutored_change(
            right - own, averages[:, 0], averages[:, 1], epoch, TUTOR_RATE
        )
        p.packed[:] *= self._left
