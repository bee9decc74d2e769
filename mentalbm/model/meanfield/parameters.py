"""The weights of a stack of mean-field networks, packed for fast products.

Arrays have the network as their first axis. Activities are (networks, units, facts), one column
a fact, so that each layer is one block of memory. Visible activities carry a last row of ones,
which turns the biases into ordinary weights:

               from visible   from the ones
    to hidden  [     Wᵀ            c      ]
    to visible [     L             b      ]
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array

_ONE = np.ones((), np.float32)  # NumPy would convert a plain 1 anew in every call


def logistic(x: Array, out: Array | None = None) -> Array:
    """σ(x). With no `out`, x is overwritten."""
    out = np.negative(x, out=x if out is None else out)
    with np.errstate(over="ignore"):
        return logistic_of_minus(out, out)


def logistic_of_minus(x: Array, out: Array) -> Array:
    """σ(-x), spoiling x. The caller silences overflow: exp gives ∞, and 1/∞ is the right answer."""
    np.exp(x, x)
    x += _ONE
    return np.divide(_ONE, x, out)


def with_ones(visible: Array) -> Array:
    """(..., units, facts) with the row of ones appended."""
    return np.concatenate([visible, np.ones_like(visible[..., :1, :])], axis=-2)


@dataclass(frozen=True, eq=False)
class Parameters:
    packed: Array  # (networks, hidden + visible, visible + 1)
    K: Array | None  # (networks, hidden, hidden), where the hidden units are linked

    @property
    def hidden_units(self) -> int:
        return int(self.packed.shape[1] - self.packed.shape[2] + 1)

    @property
    def to_hidden(self) -> Array:
        return self.packed[:, : self.hidden_units]

    @property
    def to_visible(self) -> Array:
        return self.packed[:, self.hidden_units :]

    @property
    def W(self) -> Array:
        return self.to_hidden[:, :, :-1].mT

    @property
    def L(self) -> Array:
        return self.to_visible[:, :, :-1]

    @property
    def b(self) -> Array:
        return self.to_visible[:, :, -1]

    @property
    def c(self) -> Array:
        return self.to_hidden[:, :, -1]

    def arrays(self) -> list[Array]:
        return [self.packed] if self.K is None else [self.packed, self.K]

    def select(self, which: Array | list[int]) -> "Parameters":
        """A copy of some of the networks."""
        return Parameters(self.packed[which], None if self.K is None else self.K[which])

    def locked(self) -> "Parameters":
        for array in self.arrays():
            array.flags.writeable = False
        return self

    def zeros(self) -> "Parameters":
        return Parameters(
            np.zeros_like(self.packed), None if self.K is None else np.zeros_like(self.K)
        )

    def named(self) -> dict[str, Array]:
        """The first network's arrays under the names that the equations use."""
        named = {"W": self.W[0], "L": self.L[0], "b": self.b[0], "c": self.c[0]}
        return named if self.K is None else {**named, "K": self.K[0]}

    @staticmethod
    def pack(W: Array, L: Array, b: Array, c: Array, K: Array | None = None) -> "Parameters":
        """A stack of one; the inverse of `named`."""
        packed = np.block([[W.T, c[:, None]], [L, b[:, None]]]).astype(np.float32, order="C")
        return Parameters(packed[None], None if K is None else K.astype(np.float32)[None])

    @staticmethod
    def join(stacks: Sequence["Parameters"]) -> "Parameters":
        linked = [each.K for each in stacks if each.K is not None]
        packed = np.concatenate([each.packed for each in stacks])
        return Parameters(packed, np.concatenate(linked) if linked else None)
