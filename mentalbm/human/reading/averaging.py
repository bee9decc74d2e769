"""From records to a table: the mean of each person and problem, and then the mean over people."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.human.reading import limits
from mentalbm.human.reading.cleaning import Cleaning, clean
from mentalbm.human.reading.left_out import LeftOut
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps

_BASE = limits.LARGEST_OPERAND + 1


@dataclass(frozen=True, eq=False)
class Averages:
    operands: Array  # (problems, 2)
    people: Array  # (people,) the records' number for each row of by_person
    by_person: Array  # (people, problems) mean times, with NaN for gaps
    error_rate: Array  # (problems,)
    n: Array  # (problems,)
    unanswered: int  # problems with trials, but none to average
    repeated: bool  # some person has several rows for one problem

    def table(
        self, name: str, title: str, operation: str, tasks: Sequence[str], pooled: bool, source: str
    ) -> HumanTable:
        return HumanTable(
            name, title, operation, " or ".join(tasks), pooled, f"Data: {source}", len(self.people),
            operands=frozen(self.operands, np.int64),
            rt_ms=frozen(np.nanmean(self.by_person, axis=0)),
            error_rate=frozen(self.error_rate),
            n=frozen(self.n, np.int64),
            by_person=frozen(self.by_person),
            tasks=tuple(tasks),
        )  # fmt: skip


def average(
    records: Array, rule: Cleaning | None, pool_orders: bool, left_out: Counter[LeftOut]
) -> Steps[Averages | None]:
    """One operation's trials, cleaned by the rule; or, with no rule, its means as they are.

    Counting into bins, where sorting would do, keeps the time proportional to the rows.
    """
    a, b = records["a"].astype(int), records["b"].astype(int)
    keys = np.minimum(a, b) * _BASE + np.maximum(a, b) if pool_orders else a * _BASE + b
    person, rt_ms, error = records["person"], records["rt_ms"], records["error"]
    yield Progress(0.1)
    timely = kept = np.ones(len(records), bool)
    if rule:
        cleaned = clean(rule, person, rt_ms, error == 1, records["slowest"])
        timely, kept = cleaned.timely, cleaned.kept
        left_out.update(cleaned.left_out)
    if not kept.any():
        return None
    yield Progress(0.5)
    problems, column = _distinct(keys, kept)
    people, row = _distinct(person, kept)
    limits.check(len(people) * len(problems), limits.PEOPLE_TIMES_PROBLEMS, "people × problems")
    yield Progress(0.7)
    shape = len(people), len(problems)
    cell = row[kept] * shape[1] + column[kept]
    counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
    sums = np.bincount(cell, rt_ms[kept], counts.size).reshape(shape)
    by_person = sums / np.where(counts, counts, np.nan)
    yield Progress(0.9)
    judged = timely & (column >= 0) & ~np.isnan(error)
    errors = np.bincount(column[judged], error[judged], shape[1])
    attempts = np.bincount(column[judged], minlength=shape[1])
    n = counts.sum(axis=0) if rule else np.bincount(column, records["n"], shape[1])
    return Averages(
        operands=np.column_stack(np.divmod(problems, _BASE)),
        people=people,
        by_person=by_person,
        error_rate=errors / np.where(attempts, attempts, np.nan),
        n=n,
        unanswered=int(np.count_nonzero(np.bincount(keys))) - len(problems),
        repeated=bool(counts.max() > 1),
    )


def _distinct(values: Array, among: Array) -> tuple[Array, Array]:
    """The distinct values where the mask is true, and each row's index in them (rows,), or -1."""
    distinct = np.flatnonzero(np.bincount(values[among]))
    places = np.full(values.max() + 1, -1)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[values]
