"""The arithmetic operations, each declared once for networks and for people's tables."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array


@dataclass(frozen=True)
class Operation:
    name: str
    signs: tuple[str, ...]  # the ways in which it is written; we show the first
    result: Callable[[Array, Array], Array]

    @property
    def sign(self) -> str:
        return self.signs[0]


OPERATIONS = {
    each.name: each
    for each in (
        Operation("addition", ("+", "plus"), np.add),
        Operation("multiplication", ("×", "x", "*", "·", "⋅", "∙", "✕", "times"), np.multiply),
    )
}
