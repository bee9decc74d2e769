"""The array type of the whole package, and three small tools for arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
_ONE = np.ones((), np.float32)  # NumPy would convert a plain 1 anew in every call


def frozen(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A read-only copy, safe to hand to another thread or to a notebook."""
    array = np.array(values, dtype=dtype, order="C")
    array.flags.writeable = False
    return array


# For callers of `logistic`: exp may give ∞, and 1 / ∞ is then the right answer. It goes round a
# whole loop, since switching the warning off takes as long as σ of a small layer.
quiet_overflow = np.errstate(over="ignore")
# For loops whose numbers can run away to ∞ and then NaN, where the caller looks out for that.
quiet_divergence = np.errstate(over="ignore", invalid="ignore")


def logistic(x: Array) -> Array:
    """σ(x) = 1 / (1 + e⁻ˣ). It overwrites x, since a copy would slow training down."""
    np.exp(np.negative(x, x), x)
    x += _ONE
    return np.divide(_ONE, x, x)


def with_ones(activity: Array) -> Array:
    """(..., units, facts) with one more unit, which is always 1."""
    longer = np.empty(
        (*activity.shape[:-2], activity.shape[-2] + 1, activity.shape[-1]), np.float32
    )
    longer[..., :-1, :], longer[..., -1, :] = activity, 1
    return longer
