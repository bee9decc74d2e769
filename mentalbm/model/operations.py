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
    learnable: bool = True  # by a network; people's tables can have any operation
    undoes: str | None = None  # the operation whose facts answer it

    @property
    def sign(self) -> str:
        return self.signs[0]

    def terms(self, operands: Array) -> Array:
        """(problems, 2): the two numbers by which size is measured and a tie is known.

        15 − 8 asks about the fact 7 + 8 = 15, so its terms are 7 and 8. Its size, their sum,
        is the 15, and 14 − 7 is a tie.
        """
        if not self.undoes:
            return operands
        return np.column_stack([np.abs(self.result(*operands.T)), operands.min(axis=1)])

    def written(self, first: int, second: int) -> str:
        """The problem that has these terms, such as "7 + 8" or "15 − 8"."""
        return f"{first + second if self.undoes else first} {self.sign} {second}"


OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation("addition", ("+", "plus"), np.add),
        Operation("multiplication", ("×", "x", "*", "·", "⋅", "∙", "✕", "times"), np.multiply),
        Operation(
            "subtraction", ("−", "-", "–", "minus"), np.subtract, learnable=False, undoes="addition"
        ),
    )
}
