"""The visible layer: named fields, each showing one number of a fact in some code."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.codes import DUAL, Code
from mentalbm.model.task import FIELD_NAMES, full_table


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    slot: int  # which number of a fact it shows; several fields may show the same one
    patterns: Array  # (top, units): row n - 1 stands for the number n
    part: str = ""  # what tells it from the other fields of its number

    @property
    def size(self) -> int:
        return int(self.patterns.shape[1])


@dataclass(frozen=True, eq=False)
class Layout:
    fields: tuple[Field, ...]
    code: Code | None = None  # None where an earlier model has patterns of its own

    @cached_property
    def field_of_unit(self) -> Array:
        return frozen(np.repeat(np.arange(len(self.fields)), [f.size for f in self.fields]))

    @property
    def size(self) -> int:
        return len(self.field_of_unit)

    def units(self, slot: int) -> Array:
        """The indices of the visible units that show this slot."""
        return self._units_by_slot[slot]

    @cached_property
    def _units_by_slot(self) -> list[Array]:
        slots = np.array([field.slot for field in self.fields])[self.field_of_unit]
        return [frozen(np.flatnonzero(slots == slot)) for slot in range(len(FIELD_NAMES))]

    def encode(self, facts: Array) -> Array:
        """Facts (..., 3) as visible patterns (..., units)."""
        return np.concatenate([f.patterns[facts[..., f.slot] - 1] for f in self.fields], axis=-1)

    def patterns(self, slot: int) -> Array:
        """(top, units of the slot): row n - 1 stands for the number n."""
        return np.hstack([field.patterns for field in self.fields if field.slot == slot])

    def read(self, slot: int, activity: Array) -> Array:
        """The number whose pattern is nearest to the activity (..., units of the slot)."""
        known, squared_lengths = self._patterns_by_slot[slot]
        # |activity|² is the same for every candidate, so it drops out of the distance.
        return (squared_lengths - 2 * activity @ known.T).argmin(axis=-1) + 1

    @cached_property
    def _patterns_by_slot(self) -> dict[int, tuple[Array, Array]]:
        """Each slot's whole patterns (numbers, units), and their squared lengths."""
        found = {}
        for slot in {field.slot for field in self.fields}:
            known = self.patterns(slot).astype(float)
            found[slot] = known, (known**2).sum(axis=1)
        return found


def visible_link_mask(layout: Layout, visible_links: str) -> Array:
    """(visible, visible): which pairs of visible units are linked."""
    if visible_links == "between-fields":
        return layout.field_of_unit[:, None] != layout.field_of_unit
    return ~np.eye(layout.size, dtype=bool) & (visible_links == "all")


@lru_cache
def make_layout(code: Code, operation: str) -> Layout:
    """Three fields in one code, each wide enough for its largest number."""
    table = full_table(operation)
    fields = (
        Field(name, slot, code.patterns(table.span(slot)[1]))
        for slot, name in enumerate(FIELD_NAMES)
    )
    return Layout(tuple(fields), code)


@cache
def make_dual_layout(operation: str) -> Layout:
    """Six fields: each number of a fact as a symbol (its name), then as an amount."""
    places = ("first", "second", "result")
    fields = (
        Field(f"{place} {part}", whole.slot, half, part)
        for place, whole in zip(places, make_layout(DUAL, operation).fields, strict=True)
        for part, half in zip(("symbol", "amount"), np.hsplit(whole.patterns, 2), strict=True)
    )
    return Layout(tuple(fields), DUAL)
