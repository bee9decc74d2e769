"""Looking inside one mean-field network: one epoch for one fact, and one unit."""

from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.protocol import Inspectable, Trajectory, Unit


@dataclass(frozen=True, eq=False)
class OneEpoch:
    """One fact's activities in the next epoch. Tables of products are (visible, hidden)."""

    v0: Array
    h0: Array
    v1: Array
    h1: Array

    @property
    def wake(self) -> Array:
        return np.outer(self.v0, self.h0)

    @property
    def sleep(self) -> Array:
        return np.outer(self.v1, self.h1)

    @property
    def difference(self) -> Array:
        return self.wake - self.sleep


def one_epoch(network: Inspectable, fact: int) -> OneEpoch:
    return OneEpoch(*(phase[fact] for phase in network.next_phases()))


def unit_weights(network: Inspectable, unit: Unit) -> tuple[Array, Array, float]:
    """A unit's incoming weights, (visible,) and (hidden,), and its bias."""
    (layer, index), named = unit, network.state()
    if layer == "visible":
        return named["L"][index], named["W"][index], float(named["b"][index])
    from_hidden = named["K"][index] if "K" in named else np.zeros(len(named["c"]))
    return named["W"][:, index], from_hidden, float(named["c"][index])


def summed_input(network: Inspectable, unit: Unit, trajectory: Trajectory) -> Array:
    """(frames,): the unit's input, bias included. σ of it is where the unit is heading."""
    from_visible, from_hidden, bias = unit_weights(network, unit)
    return trajectory.visible @ from_visible + trajectory.hidden @ from_hidden + bias


def unit_responses(network: Inspectable, unit: Unit) -> Array:
    """(facts,), each shown whole: a hidden unit's activity, or a visible one's reconstruction."""
    _, h0, v1, _ = network.next_phases()
    return (v1 if unit[0] == "visible" else h0)[:, unit[1]]
