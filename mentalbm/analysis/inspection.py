"""Looking inside one mean-field network: one epoch for one fact, and one unit."""

from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array, logistic
from mentalbm.model.codes import Code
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


def one_epoch(network: Inspectable, fact: int, tutoring: bool = False) -> OneEpoch:
    return OneEpoch(*(phase[fact] for phase in network.next_phases(tutoring)))


def unit_labels(code: Code | None, top: int) -> tuple[str, ...]:
    """The digit that each unit of a symbolic field for 1 to `top` stands for; () in other codes.

    A unit for the tens is labelled as in "10s".
    """
    if code is None or code.name != "symbolic":
        return ()
    tens = [f"{10 * digit}s" for digit in range(top // 10 + 1)] if top > 9 else []
    return (*tens, *"0123456789")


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
    from_units = trajectory.visible @ from_visible + trajectory.hidden @ from_hidden
    return from_units + bias + _pull_on(unit, trajectory)


def _pull_on(unit: Unit, trajectory: Trajectory) -> float:
    layer, index = unit
    return 0.0 if trajectory.pull is None or layer == "hidden" else float(trajectory.pull[index])


@dataclass(frozen=True, eq=False)
class Update:
    """The paper's equation 2 for one unit in one step: m = σ(Σ w·m + θ)."""

    step: int
    from_fields: Array  # (fields,) Σ w·m over each visible field
    from_hidden: float
    bias: float
    before: float  # its activity
    after: float  # a free visible unit goes only part of the way to `target`
    clamped: bool
    pull: float = 0.0  # of a proposed answer

    @property
    def total(self) -> float:
        return float(self.from_fields.sum()) + self.from_hidden + self.bias + self.pull

    @property
    def target(self) -> float:
        return float(logistic(np.array([self.total]))[0])


def latest_update(network: Inspectable, unit: Unit, trajectory: Trajectory, frame: int) -> Update:
    """The unit's last update up to this frame, or its first if it has had none yet."""
    (layer, index), t = unit, trajectory
    first_frame = 1 if layer == "hidden" else 2  # the two layers take turns
    step = max((frame - first_frame) // 2, 0) + 1
    frame = first_frame + 2 * (step - 1)
    from_visible, from_hidden, bias = unit_weights(network, unit)
    own, held = (
        (t.hidden, t.clamped_hidden) if layer == "hidden" else (t.visible, t.clamped_visible)
    )
    return Update(
        step,
        np.bincount(network.layout.field_of_unit, t.visible[frame - 1] * from_visible),
        float(t.hidden[frame - 1] @ from_hidden),
        bias,
        float(own[frame - 1, index]),
        float(own[frame, index]),
        bool(held[index]),
        _pull_on(unit, t),
    )


def unit_responses(network: Inspectable, unit: Unit) -> Array:
    """(facts,), each shown whole: a hidden unit's activity, or a visible one's reconstruction."""
    _, h0, v1, _ = network.next_phases()
    return (v1 if unit[0] == "visible" else h0)[:, unit[1]]
