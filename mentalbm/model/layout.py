"""The visible layer: named fields, each showing one number of a fact in some code."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mentalbm.arrays import Array, frozen, with_ones
from mentalbm.model.codes import Code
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

    @cached_property
    def _slots(self) -> list[tuple[Array, Array]]:
        """Each slot's units and patterns."""
        slots = np.array([field.slot for field in self.fields])[self.field_of_unit]
        return [
            (
                frozen(np.flatnonzero(slots == slot)),
                frozen(np.hstack([field.patterns for field in self.fields if field.slot == slot])),
            )
            for slot in range(len(FIELD_NAMES))
        ]

    def units(self, slot: int) -> Array:
        """The indices of the visible units that show this slot."""
        return self._slots[slot][0]

    def patterns(self, slot: int) -> Array:
        """(top, units of the slot): row n - 1 stands for the number n."""
        return self._slots[slot][1]

    def encode(self, facts: Array) -> Array:
        """Facts (..., 3) as visible patterns (..., units)."""
        return np.concatenate([f.patterns[facts[..., f.slot] - 1] for f in self.fields], axis=-1)

    def columns(self, facts: Array) -> Array:
        """Facts (..., facts, 3) as the engine holds them: (..., units + 1, facts)."""
        return with_ones(self.encode(facts).mT)

    def read(self, slot: int, activity: Array) -> Array:
        """The number whose pattern is nearest to the activity (..., units of the slot)."""
        known = self.patterns(slot).astype(float)
        # |activity|² is the same for every candidate, so it drops out of the distance.
        return ((known**2).sum(axis=1) - 2 * activity @ known.T).argmin(axis=-1) + 1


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
