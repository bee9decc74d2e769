"""The course of one settling: when its free units switched, and what kept it from rest."""

from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.protocol import Trajectory


class Front(NamedTuple):
    """The free units that ended on the other side of half on, in the order in which they did."""

    went_on: Array  # (those units,) bool
    steps: Array  # (those units,): when each crossed for the last time
    at_once: int  # how many switched together, in the first of those steps
    last_step: int  # in which any unit crossed, even one that was going back
    travels: bool  # the switching passed along the field, each late unit next to the one before


def front(on: Array) -> Front:
    """`on` is (steps + 1, units): true where a unit is more than half on."""
    steps = ((on[1:] != on[:-1]) * np.arange(1, len(on))[:, None]).max(axis=0)
    units = np.flatnonzero(on[0] != on[-1])
    falling = len(units) and steps[units[0]] > steps[units[-1]]
    units = units[::-1] if falling else units
    units = units[np.argsort(steps[units], kind="stable")]
    at_once = int((steps[units] == steps[units[:1]]).sum())
    strides = set(np.diff(units[max(at_once - 1, 0) :]).tolist())
    return Front(on[-1, units], steps[units], at_once, int(steps.max()), strides in ({1}, {-1}))


def hidden_shares(trajectory: Trajectory) -> Array | None:
    """(steps,): how much of each step's change is the hidden units'. The rest is the free units'.

    Where the change is the largest single one, its layer has all of it. None for a model that
    stops by some other measure.
    """
    hidden, visible = (
        np.abs(np.diff(layer[:: trajectory.frames_per_step].astype(float), axis=0))
        for layer in (trajectory.hidden, trajectory.visible)
    )
    summed = hidden.sum(axis=1), visible.sum(axis=1)
    largest = hidden.max(axis=1, initial=0), visible.max(axis=1)
    if np.allclose(np.add(*summed), trajectory.change, rtol=1e-3, atol=1e-6):
        return summed[0] / np.add(*summed).clip(1e-30)
    if np.allclose(np.maximum(*largest), trajectory.change, rtol=1e-3, atol=1e-6):
        return np.greater(*largest).astype(float)
    return None


def hidden_share_after(trajectory: Trajectory, step: int) -> float:
    """The hidden units' part in all the change after this step; NaN if it cannot be split."""
    shares, change = hidden_shares(trajectory), trajectory.change[step:]
    if shares is None or not change.any():
        return float("nan")
    return float(np.average(shares[step:], weights=change))


def steps_held_by_hidden(trajectory: Trajectory) -> int | None:
    """For how many last steps it was above the threshold only through its hidden units.

    None if it never settled, or if its change cannot be split.
    """
    shares = hidden_shares(trajectory)
    if shares is None or trajectory.steps is None:
        return None
    free_too_large = trajectory.change * (1 - shares) >= trajectory.threshold
    since = int(np.flatnonzero(free_too_large).max(initial=-1)) + 1
    return int((trajectory.change[since:] >= trajectory.threshold).sum())
