"""A table of people's mean reaction times, one row a problem."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mentalbm.arrays import Array
from mentalbm.model.operations import OPERATIONS


@dataclass(frozen=True, eq=False)
class HumanTable:
    name: str  # unique among the tables in use
    title: str  # for legends; may be a user's text
    operation: str
    task: str  # what the people did, as it reads after "they": "verified answers"
    pooled: bool  # 7 + 8 and 8 + 7 share one row, with a <= b
    credit: str  # shown wherever the table is plotted
    people: int | None  # None where a file of means does not say
    operands: Array = field(repr=False)  # (problems, 2)
    rt_ms: Array = field(repr=False)  # (problems,), like the next two
    error_rate: Array = field(repr=False)  # NaN where unknown
    n: Array = field(repr=False)  # correct trials kept; 0 where unknown
    # (people, problems) mean RTs with NaN for gaps, where the trials are known
    by_person: Array | None = field(default=None, repr=False)
    tasks: tuple[str, ...] = field(default=(), repr=False)  # where `task` lists several
    added_later: bool = field(default=False, repr=False)  # `credit` says that files were added

    @property
    def terms(self) -> Array:
        """(problems, 2): what size and ties are measured on. For 15 − 8 that is 7 and 8."""
        return OPERATIONS[self.operation].terms(self.operands)


def table_rows(tables: Iterable[HumanTable]) -> Iterator[tuple[object, ...]]:
    """For a CSV that imports again as means. What is unknown is empty."""
    yield "operation", "a", "b", "rt_ms", "error_rate", "n"
    for table in tables:
        columns = (table.operands, table.rt_ms, table.error_rate, table.n)
        for (a, b), rt_ms, error_rate, n in zip(*(each.tolist() for each in columns), strict=True):
            yield table.operation, a, b, rt_ms, error_rate, n or None
