"""The number codes: how a number becomes a pattern of activity.

Each function maps a column of numbers n (1..top) to one row of activities per number. The paper
names the three kinds of code; the formulas are ours.
"""

from dataclasses import dataclass, field

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import unknown_name

SILENT = 0.001  # activities up to this are set to 0


def numerosity(n: Array, top: int) -> Array:
    return np.arange(1, top + 1) <= n


def mirrored(n: Array, top: int) -> Array:
    """1 swaps patterns with 18, 2 with 17 and so on, in the operands as in the result."""
    largest = max(top, 18)
    return numerosity(largest + 1 - n, largest)


def symbolic(n: Array, top: int) -> Array:
    ones = np.arange(10) == n % 10
    return np.hstack([np.arange(top // 10 + 1) == n // 10, ones]) if top > 9 else ones


def dual(n: Array, top: int) -> Array:
    return np.hstack([np.arange(1, top + 1) == n, numerosity(n, top)])


def bar(n: Array, top: int) -> Array:
    return np.abs(np.arange(top + 2) - n) <= 1


def linear(n: Array, top: int) -> Array:
    return _bell((np.arange(1, top + 4) - n) / (0.4 + 0.06 * n))


def log(n: Array, top: int) -> Array:
    centres = np.linspace(-0.15, np.log(top) + 0.15, top + 8)
    return _bell((centres - np.log(n)) / 0.14)


def _bell(z: Array) -> Array:
    return np.exp(-(z**2) / 2)


# By the name of their code. They are kept apart, so that a Code is plain data.
_FORMULAS = {f.__name__: f for f in (numerosity, mirrored, symbolic, dual, bar, linear, log)}


@dataclass(frozen=True)
class Code:
    name: str
    title: str
    kind: str  # cardinal, ordinal, symbolic, dual or drawn
    theory: str
    matrix: tuple[tuple[float, ...], ...] = field(default=(), repr=False)  # if a user drew it
    place: int = field(default=0, compare=False)  # among a user's codes; it picks the colour

    @property
    def grey(self) -> bool:
        """True if more than one unit a number is, on average, neither on nor off."""
        patterns = self.patterns(18)
        return bool(((patterns > 0.015) & (patterns < 0.985)).sum(axis=1).mean() > 1)

    def patterns(self, top: int) -> Array:
        """(top, units): row n - 1 is the pattern of the number n."""
        if self.matrix:  # an operand's field drops the units that none of its numbers use
            rows = np.array(self.matrix[:top])
            used = rows if top == len(self.matrix) else rows[:, rows.any(axis=0)]
            return frozen(used, np.float32)
        activity = _FORMULAS[self.name](np.arange(1, top + 1)[:, None], top)
        return frozen(np.where(activity <= SILENT, 0, activity), np.float32)


def _by_name(*codes: Code) -> dict[str, Code]:
    return {code.name: code for code in codes}


CODES = _by_name(
    Code("numerosity", "Numerosity", "cardinal", "A number is an amount: seven contains six."),
    Code(
        "symbolic",
        "Symbolic",
        "symbolic",
        "A number is a name: seven is no more like six than like two.",
    ),
    Code("bar", "Bar", "ordinal", "A number is a place on a line, marked by three units."),
    Code(
        "linear",
        "Linear line",
        "ordinal",
        "Places are evenly spaced, and blurrier as numbers grow.",
    ),
    Code("log", "Log line", "ordinal", "Places crowd together as numbers grow."),
)
# Not theories of number, so they are not offered beside the five; experiments use them.
CONTROL_CODES = _by_name(
    Code(
        "mirrored", "Mirrored", "cardinal", "Numerosity backwards: smaller numbers have more units."
    ),
)
# It has a model of its own, which only the humanlike preset runs.
DUAL = Code(
    "dual",
    "Dual code",
    "dual",
    "A number is both a name and an amount, and the name calls up the amount.",
)
BUILT_IN_CODES = CODES | CONTROL_CODES | _by_name(DUAL)


def get_code(code: str | Code) -> Code:
    """The built-in code of this name, or the given code itself."""
    if isinstance(code, Code):
        return code
    if not isinstance(code, str) or code not in BUILT_IN_CODES:
        raise unknown_name("code", code, CODES)
    return BUILT_IN_CODES[code]


def similarity(rows: Array) -> Array:
    """Cosine similarity of every pair of patterns: 1 is identical, 0 is no unit in common."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    unit_length = rows / np.where(lengths, lengths, 1)  # a drawn pattern may have no unit on
    return unit_length @ unit_length.T


def mean_similarity(rows: Array) -> float:
    """Over every pair of different patterns."""
    return float(similarity(rows)[np.triu_indices(len(rows), 1)].mean())
