"""Looking inside a network at one unit: what it stands for, and what reaches it."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.codes import Code
from mentalbm.model.protocol import Network, Trajectory, Unit

SLOT_NAMES = ("1st", "2nd", "result")


def unit_labels(code: Code | None, top: int) -> tuple[str, ...]:
    """The digit that each unit of a symbolic field for 1 to `top` stands for; () in other codes.

    A unit for the tens is labelled as in "10s".
    """
    if code is None or code.name != "symbolic":
        return ()
    tens = [f"{10 * digit}s" for digit in range(top // 10 + 1)] if top > 9 else []
    return (*tens, *"0123456789")


def unit_weights(network: Network, unit: Unit) -> tuple[Array, Array, float]:
    """A unit's incoming weights, (visible,) and (hidden,), and its bias."""
    (layer, index), named = unit, network.state()
    if layer == "visible":
        return named["L"][index], named["W"][index], float(named["b"][index])
    from_hidden = named["K"][index] if "K" in named else np.zeros(len(named["c"]))
    return named["W"][:, index], from_hidden, float(named["c"][index])


def input_terms(network: Network, unit: Unit, trajectory: Trajectory) -> dict[str, Array]:
    """The terms of Σ w·m + θ in the paper's equation 2, by their source, each (frames,)."""
    from_visible, from_hidden, bias = unit_weights(network, unit)
    received, (layer, index) = trajectory.visible * from_visible, unit
    terms = {
        name: received[:, network.layout.units(slot)].sum(axis=1)
        for slot, name in enumerate(SLOT_NAMES)
    }
    terms |= {"hidden": trajectory.hidden @ from_hidden, "θ (bias)": np.full(len(received), bias)}
    if layer == "visible" and trajectory.pull is not None and trajectory.pull[index]:
        terms["proposed"] = np.full(len(received), trajectory.pull[index])
    return terms
