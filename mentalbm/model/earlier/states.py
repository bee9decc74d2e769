"""The whole state of a stack of networks as one array, for models that update units in turn.

A state is (networks, hidden + visible + 1, patterns): the hidden units, the visible units, and a
row of ones for the biases.
"""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.parameters import Parameters


def showing(p: Parameters, layout: Layout, facts: Array) -> Array:
    """The state in which the visible units show the facts and the hidden units are 0."""
    state = np.zeros((len(p.packed), p.packed.shape[1] + 1, len(facts)), np.float32)
    state[:, p.hidden_units :] = layout.columns(facts)
    return state


def couplings(p: Parameters) -> Array:
    """(networks, units, units + 1), such that `couplings @ state` is every unit's net input."""
    n_networks, n_units, _ = p.packed.shape
    from_hidden = np.zeros((n_networks, n_units, p.hidden_units), np.float32)
    from_hidden[:, p.hidden_units :] = p.W
    return np.concatenate([from_hidden, p.packed], axis=2)


def groups(n_hidden: int, layout: Layout) -> list[slice]:
    """The rows of the hidden layer and of each field.

    Where no two units of a group are linked, updating the group at once is exactly the same as
    updating its units one after another.
    """
    ends = np.cumsum([n_hidden, *(field.size for field in layout.fields)]).tolist()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def products(state: Array, n_hidden: int, shares: Array | None = None) -> Array:
    """<s_i s_j>, the mean over patterns, packed as the weights are."""
    weights = 1 / state.shape[-1] if shares is None else shares.astype(np.float32)
    return state[:, :-1] @ (state[:, n_hidden:] * weights).mT
