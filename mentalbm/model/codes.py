"""The number codes: how a number becomes a pattern of activity.

Each function maps a column of numbers n (1..top) to one row of activities per number. The paper
names the three kinds of code; the formulas are ours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import unknown_name

SILENT = 0.001  # activities up to this are set to 0


def _numerosity(n: Array, top: int) -> Array:
    return np.arange(1, top + 1) <= n


def _mirrored(n: Array, top: int) -> Array:
    return _numerosity(top + 1 - n, top)


def _symbolic(n: Array, top: int) -> Array:
    ones = np.arange(10) == n % 10
    return np.hstack([np.arange(top // 10 + 1) == n // 10, ones]) if top > 9 else ones


def _dual(n: Array, top: int) -> Array:
    return np.hstack([np.arange(1, top + 1) == n, _numerosity(n, top)])


def _bar(n: Array, top: int) -> Array:
    return np.abs(np.arange(top + 2) - n) <= 1


def _linear(n: Array, top: int) -> Array:
    return _bell((np.arange(1, top + 4) - n) / (0.4 + 0.06 * n))


def _log(n: Array, top: int) -> Array:
    centres = np.linspace(-0.15, np.log(top) + 0.15, top + 8)
    return _bell((centres - np.log(n)) / 0.14)


def _bell(z: Array) -> Array:
    return np.exp(-(z**2) / 2)


@dataclass(frozen=True)
class Code:
    name: str
    title: str
    kind: str  # cardinal, ordinal or symbolic
    theory: str
    activity: Callable[[Array, int], Array]


def _registry(*codes: Code) -> dict[str, Code]:
    return {code.name: code for code in codes}


# fmt: off
CODES = _registry(
    Code("numerosity", "Numerosity", "cardinal",
         "A number is an amount: seven contains six.", _numerosity),
    Code("symbolic", "Symbolic", "symbolic",
         "A number is a name: seven is no more like six than like two.", _symbolic),
    Code("bar", "Bar", "ordinal",
         "A number is a place on a line, marked by three units.", _bar),
    Code("linear", "Linear line", "ordinal",
         "Places are evenly spaced, and blurrier as numbers grow.", _linear),
    Code("log", "Log line", "ordinal",
         "Places crowd together as numbers grow.", _log),
)
# Not theories of number, so they are not offered beside the five; experiments use them.
CONTROL_CODES = _registry(
    Code("mirrored", "Mirrored", "cardinal",
         "Numerosity backwards: smaller numbers have more units.", _mirrored),
)
# It has a model of its own, which only the humanlike presets run.
DUAL = Code("dual", "Dual code", "dual",
            "A number is both a name and an amount, and the name calls up the amount.", _dual)
# fmt: on
_EVERY_CODE = CODES | CONTROL_CODES | _registry(DUAL)


def get_code(name: str) -> Code:
    code = _EVERY_CODE.get(name)
    if code is None:
        raise unknown_name("code", name, CODES)
    return code


@cache
def patterns(code: str, top: int) -> Array:
    """The code's patterns for 1..top, shape (top, units)."""
    activity = get_code(code).activity(np.arange(1, top + 1)[:, None], top)
    return frozen(np.where(activity <= SILENT, 0, activity), np.float32)


def similarity(rows: Array) -> Array:
    """Cosine similarity of every pair of patterns: 1 is identical, 0 is no unit in common."""
    unit_length = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit_length @ unit_length.T
