"""Reading a file's index: each value is checked as it is taken, and a bad one is named."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.storage import dataclass_json
from mentalbm.storage.archive import Archive, Refusal, damaged

T = TypeVar("T")


@dataclass(frozen=True)
class Record:
    """One JSON object of the index."""

    archive: Archive
    data: dict[str, Any]
    place: str = ""  # such as "studies[0].plan."

    def fault(self, key: str, rule: str) -> Refusal:
        return damaged(f"{self.place}{key} {rule}")

    def require(self, holds: object, key: str, rule: str) -> None:
        if not holds:
            raise self.fault(key, rule)

    def has(self, key: str) -> bool:
        return self.data.get(key) is not None

    def value(self, key: str, kind: type[T]) -> T:
        self.require(self.has(key), key, "is missing")
        try:
            return dataclass_json.read(kind, self.data[key], self.place + key)
        except InputError as error:
            raise damaged(str(error)) from error

    def whole(self, key: str, lowest: int, highest: int) -> int:
        number = self.value(key, int)
        self.require(lowest <= number <= highest, key, f"must be from {lowest} to {highest}")
        return number

    def whole_or_none(self, key: str, lowest: int, highest: int) -> int | None:
        return self.whole(key, lowest, highest) if self.has(key) else None

    def record(self, key: str) -> "Record":
        return Record(self.archive, self.value(key, dict), f"{self.place}{key}.")

    def records(self, key: str) -> Iterator["Record"]:
        for index, item in enumerate(self.value(key, list)):
            self.require(isinstance(item, dict), f"{key}[{index}]", "must be an object")
            yield Record(self.archive, item, f"{self.place}{key}[{index}].")

    def array(
        self,
        key: str,
        dtype: DTypeLike,
        shape: Sequence[int | None],
        limits: tuple[float, float],
        gaps: bool = False,
    ) -> Array:
        """None in a shape is any length but 0. With `gaps`, NaN is allowed."""
        array = self.archive.array(self.value(key, str), np.dtype(dtype))
        lengths = zip(array.shape, shape, strict=False)
        fits = all(found > 0 if wanted is None else found == wanted for found, wanted in lengths)
        self.require(fits and array.ndim == len(shape), key, f"cannot have shape {array.shape}")
        known = array[~np.isnan(array)] if gaps else array
        within = not known.size or (limits[0] <= known.min() and known.max() <= limits[1])
        self.require(within, key, f"must hold numbers from {limits[0]:g} to {limits[1]:g}")
        return array
