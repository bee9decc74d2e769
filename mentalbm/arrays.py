"""The array type of the whole package, and read-only arrays for results."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]


def frozen(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A read-only copy, safe to hand to another thread or to a notebook."""
    array = np.array(values, dtype=dtype, order="C")
    array.flags.writeable = False
    return array
