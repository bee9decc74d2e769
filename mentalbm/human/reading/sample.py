"""Some rows of a sheet: enough to tell what its columns hold, however large it is."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, compress

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.sheets import Block, Sheet
from mentalbm.model.operations import OPERATIONS

_BLOCKS, _ROWS = 16, 2400
_NO_EQUATION = (math.nan,) * 4


def read_column(texts: Sequence[str], read: Callable[[str], float]) -> Array:
    """(rows,): the value of each cell. Each distinct text is read once."""
    values = {text: read(text) for text in set(texts)}
    return np.fromiter(map(values.__getitem__, texts), float, len(texts))


def read_equations(texts: Sequence[str]) -> Array:
    """(rows, 4): a, b, the operation and the answer shown."""
    places = {text: place for place, text in enumerate(set(texts))}
    distinct = np.array([cells.equation(text) or _NO_EQUATION for text in places], float)
    return distinct.reshape(-1, 4)[np.fromiter(map(places.__getitem__, texts), int, len(texts))]


def right_answers(a: Array, b: Array, operation: Array) -> Array:
    """(rows,): the result of each problem, or a + b where its operation is none of ours."""
    answers = a + b
    for number, each in enumerate(OPERATIONS.values()):
        answers = np.where(operation == number, each.result(a, b), answers)
    return answers


class Sample:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.header = sheet, sheet.header
        count = len(sheet.blocks)
        places = np.unique(np.linspace(0, count - 1, min(count, _BLOCKS)).astype(int))
        self._blocks: list[Block] = [sheet.blocks[place] for place in places]
        self._columns: dict[str, list[str]] = {}
        self._values: dict[str, list[str]] = {}
        # Each block's first rows, and the sheet's last ones, where totals are.
        each = _ROWS // max(len(places), 1) if sheet.rows > _ROWS else _ROWS
        self._wanted = [row < each for block in self._blocks for row in range(len(block.lines))]
        self._wanted[-10:] = [True] * len(self._wanted[-10:])

    def __len__(self) -> int:
        return sum(self._wanted)

    def narrow(self, rows: Array) -> None:
        """From now on, only the present rows where the mask (rows,) is true."""
        wanted = np.array(self._wanted, bool)
        wanted[wanted.copy()] = rows
        self._wanted = wanted.tolist()
        self._columns.clear()
        self._values.clear()

    def texts(self, name: str) -> list[str]:
        if name not in self._columns:
            index = self.header.index(name)
            column = chain.from_iterable(block.column(index) for block in self._blocks)
            self._columns[name] = list(compress(column, self._wanted))
        return self._columns[name]

    def read(self, name: str, read: Callable[[str], float]) -> Array:
        return read_column(self.texts(name), read)

    def values(self, name: str) -> list[str]:
        """The column's distinct values as labels, without those that mean "missing"."""
        if name not in self._values:
            texts = [text for text in dict.fromkeys(self.texts(name)) if not cells.is_missing(text)]
            self._values[name] = list(dict.fromkeys(map(cells.label, texts)))
        return self._values[name]

    def groups(self, name: str) -> Array:
        """(rows,): a number for each distinct text, from 0 in the order of their coming."""
        seen: dict[str, int] = {}
        return np.array([seen.setdefault(text, len(seen)) for text in self.texts(name)])

    def filled(self, name: str) -> int:
        return int((self.read(name, cells.is_missing) == 0).sum())

    def holds(self, name: str, read: Callable[[str], float], share: float = 0.8) -> bool:
        """Whether most of the cells that are filled can be read so."""
        readable = int(np.isfinite(self.read(name, read)).sum())
        return readable > 0 and readable >= share * self.filled(name)

    def first_rows(self, count: int) -> tuple[tuple[str, ...], ...]:
        columns = [map(cells.printable, self.texts(name)[:count]) for name in self.header]
        return tuple(zip(*columns, strict=True))
