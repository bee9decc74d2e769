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

from mentalbm.arrays import Array

RUNAWAY_WEIGHT = 1e6  # healthy weights stay below about 20


@dataclass(frozen=True, eq=False)
class Parameters:
    packed: Array  # (networks, hidden + visible, visible + 1)
    K: Array | None  # (networks, hidden, hidden), where the hidden units are linked

    @property
    def hidden_units(self) -> int:
        return int(self.packed.shape[1] - self.packed.shape[2] + 1)

    @property
    def Wc(self) -> Array:
        return self.packed[:, : self.hidden_units]

    @property
    def Lb(self) -> Array:
        return self.packed[:, self.hidden_units :]

    @property
    def W(self) -> Array:
        return self.Wc[:, :, :-1].mT

    @property
    def L(self) -> Array:
        return self.Lb[:, :, :-1]

    @property
    def b(self) -> Array:
        return self.Lb[:, :, -1]

    @property
    def c(self) -> Array:
        return self.Wc[:, :, -1]

    def diverged(self) -> Array:
        """A mask (networks,): true where a weight has run away, or is NaN."""
        sizes = [np.abs(array).max(axis=(1, 2), initial=0) for array in self._arrays()]
        return ~(np.max(sizes, axis=0) < RUNAWAY_WEIGHT)

    def _arrays(self) -> list[Array]:
        return [self.packed] if self.K is None else [self.packed, self.K]

    def select(self, which: Array | list[int]) -> "Parameters":
        """A copy of some of the networks."""
        return Parameters(self.packed[which], None if self.K is None else self.K[which])

    def locked(self) -> "Parameters":
        """Itself, made read-only."""
        for array in self._arrays():
            array.flags.writeable = False
        return self

    def zeros(self) -> "Parameters":
        return Parameters(
            np.zeros_like(self.packed), None if self.K is None else np.zeros_like(self.K)
        )

    def named(self, prefix: str = "") -> dict[str, Array]:
        """The first network's arrays under the names that the equations use."""
        named = {"W": self.W[0], "L": self.L[0], "b": self.b[0], "c": self.c[0]}
        named |= {} if self.K is None else {"K": self.K[0]}
        return {prefix + name: array for name, array in named.items()}

    @staticmethod
    def pack(W: Array, L: Array, b: Array, c: Array, K: Array | None = None) -> "Parameters":
        """A stack of one; the inverse of `named`."""
        packed = np.block([[W.T, c[:, None]], [L, b[:, None]]]).astype(np.float32, order="C")
        return Parameters(packed[None], None if K is None else K.astype(np.float32)[None])

    @staticmethod
    def join(stacks: Sequence["Parameters"]) -> "Parameters":
        linked = [stack.K for stack in stacks if stack.K is not None]
        packed = np.concatenate([stack.packed for stack in stacks])
        return Parameters(packed, np.concatenate(linked) if linked else None)
