"""A sheet as a dict of columns, held as text so that it can be interpreted again and again."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count

import numpy as np
from numpy.typing import ArrayLike

from mentalbm.arrays import Array
from mentalbm.human.reading import cells

MOST = 0.8  # the share that counts as all, since real files have stray cells

Reader = Callable[[str], float]  # the value of a cell, or NaN


class Column:
    """Each distinct text is held, and read, only once."""

    def __init__(self, texts: Iterable[str], codes: ArrayLike) -> None:
        self.texts = tuple(texts)
        self.distinct = len(self.texts)
        self.codes = np.asarray(codes, np.int32)  # (rows,) each row's place in `texts`
        self._values: dict[Reader, Array] = {}

    @staticmethod
    def of(texts: Iterable[str]) -> "Column":
        places = defaultdict[str, int](count().__next__)
        codes = list(map(places.__getitem__, texts))
        return Column(places, codes)

    def at(self, rows: Array | slice = slice(None)) -> list[str]:
        return list(map(self.texts.__getitem__, self.codes[rows].tolist()))

    def only(self, rows: Array) -> "Column":
        """The rows where the mask (rows,) is true."""
        if rows.all():
            return self
        used = np.bincount(self.codes[rows], minlength=self.distinct) > 0
        return Column(compress(self.texts, used.tolist()), (used.cumsum() - 1)[self.codes[rows]])

    def rewritten(self, texts: Iterable[str]) -> "Column":
        """With another text for each of `self.texts`. Some may be alike."""
        new = Column.of(texts)
        return Column(new.texts, new.codes[self.codes])

    def read(self, reader: Reader) -> Array:
        """(rows,): the value of each cell."""
        if reader not in self._values:
            self._values[reader] = np.fromiter(map(reader, self.texts), float)
        return self._values[reader][self.codes]

    def where(self, test: Reader) -> Array:
        return self.read(test) == 1

    def holds(self, reader: Reader) -> bool:
        """Whether most of the cells that are filled can be read so."""
        readable = ~np.isnan(self.read(reader))
        unreadable = self.only(~readable).filled.sum() if readable.any() else 1
        return bool(readable.sum() >= MOST * (readable.sum() + unreadable))

    @property
    def filled(self) -> Array:
        return ~self.where(cells.is_missing)

    @cached_property
    def labels(self) -> "Column":
        """With one spelling for 007, 7 and 7.0."""
        return self.rewritten(map(cells.label, self.texts))

    @cached_property
    def values(self) -> list[str]:
        """The distinct labels, without those that mean "missing"."""
        return sorted(label for label in self.labels.texts if not cells.is_missing(label))


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str | None  # None in a text file
    columns: dict[str, Column] = field(repr=False)  # no name is empty, and none comes twice
    lines: Array = field(repr=False)  # (rows,) where each row starts in the file
    overflowing: Array = field(repr=False)  # (rows,) true with more cells than the header

    @property
    def rows(self) -> int:
        return len(self.lines)

    def only(self, rows: Array) -> "Sheet":
        columns = {name: column.only(rows) for name, column in self.columns.items()}
        return Sheet(self.name, columns, self.lines[rows], self.overflowing[rows])


def varies_within(groups: Array, values: Array) -> bool:
    """Whether some group has more than one value. Both are (rows,); groups count from 0."""
    last = np.zeros(int(groups.max(initial=0)) + 1, values.dtype)
    last[groups] = values
    return bool((last[groups] != values).any())
