"""The weights of a stack of mean-field networks, packed for fast products.

Arrays have the network as their first axis. Activities are (networks, units, facts), one column
a fact, so that each layer is one block of memory. Visible activities carry a last row of ones,
which turns the biases into ordinary weights:

               from visible   from the ones
    to hidden  [     Wᵀ            c      ]   = Wc
    to visible [     L             b      ]   = Lb
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array, frozen

RUNAWAY_WEIGHT = 1e6  # healthy weights stay below about 20


@dataclass(eq=False)
class Parameters:
    packed: Array  # (networks, hidden + visible, visible + 1)
    K: Array | None  # (networks, hidden, hidden), where the hidden units are linked

    def __post_init__(self) -> None:
        """The parts are views, so they follow when `packed` is changed in place."""
        self.hidden_units: int = self.packed.shape[1] - self.packed.shape[2] + 1
        self.Wc, self.Lb = self.packed[:, : self.hidden_units], self.packed[:, self.hidden_units :]
        self.W, self.c = self.Wc[..., :-1].mT, self.Wc[..., -1]
        self.L, self.b = self.Lb[..., :-1], self.Lb[..., -1]

    def __reduce__(self) -> tuple[type, tuple[Array, Array | None]]:
        return Parameters, (self.packed, self.K)  # else each view would be sent as a copy

    def diverged(self) -> Array:
        """A mask (networks,): true where a weight has run away, or is NaN."""
        arrays = [self.packed] if self.K is None else [self.packed, self.K]
        sizes = [np.abs(array).max(axis=(1, 2), initial=0) for array in arrays]
        return ~(np.max(sizes, axis=0) < RUNAWAY_WEIGHT)

    def of_network(self, index: int) -> "Parameters":
        """A read-only copy of one network's, as a stack of one."""
        K = None if self.K is None else frozen(self.K[index, None])
        return Parameters(frozen(self.packed[index, None]), K)

    def zeros(self) -> "Parameters":
        return Parameters.pack(**{name: np.zeros_like(its) for name, its in self.named().items()})

    def named(self, prefix: str = "") -> dict[str, Array]:
        """The first network's arrays under the names that the equations use."""
        named = {"W": self.W, "L": self.L, "b": self.b, "c": self.c, "K": self.K}
        return {prefix + name: array[0] for name, array in named.items() if array is not None}

    @staticmethod
    def pack(W: Array, L: Array, b: Array, c: Array, K: Array | None = None) -> "Parameters":
        """A read-only stack of one; the inverse of `named`."""
        packed = frozen(np.block([[W.T, c[:, None]], [L, b[:, None]]])[None], np.float32)
        return Parameters(packed, None if K is None else frozen(K[None], np.float32))

    @staticmethod
    def join(stacks: Sequence["Parameters"]) -> "Parameters":
        linked = [stack.K for stack in stacks if stack.K is not None]
        packed = np.concatenate([stack.packed for stack in stacks])
        return Parameters(packed, np.concatenate(linked) if linked else None)
