"""Adding people to a table whose files are no longer at hand."""

from dataclasses import replace

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.human.reading import limits
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps

_SAME_MS = 1e-6
_FEWEST_EQUAL = 3  # fewer equal times could be chance


def already_in(pool: HumanTable, operands: Array, by_person: Array) -> Steps[Array]:
    """A mask (people,): true where a row of `by_person` (people, problems) is in the pool.

    The pool keeps no names, so people are known by their times. Most times must be equal, not
    all: a copy may be cut short, or cleaned by another rule.
    """
    _, (ours, theirs) = _aligned((pool.operands, _people(pool)), (operands, by_person))
    known, had = np.zeros(len(theirs), bool), ~np.isnan(ours)
    for index, times in enumerate(theirs):
        yield Progress(index / len(theirs))
        has = ~np.isnan(times)
        equal = (np.abs(ours - times) < _SAME_MS).sum(axis=1)
        mostly = (equal >= _FEWEST_EQUAL) & (2 * equal > (had & has).sum(axis=1))
        known[index] = (mostly | (equal == (had | has).sum(axis=1))).any()
    return known


def pooled(pool: HumanTable, more: HumanTable) -> HumanTable:
    """The people of both, under the pool's name."""
    if pool.pooled != more.pooled:
        raise InputError(f"Only one of {pool.title} and these files counts 8 + 7 as 7 + 8.")
    both = pool, more
    operands, rows = _aligned(*((each.operands, _people(each)) for each in both))
    by_person = np.vstack(rows)
    _, tallies = _aligned(*((each.operands, _tallies(each)) for each in both))
    n, attempts, errors = np.nansum(tallies, axis=0)
    tasks = dict.fromkeys(task for each in both for task in each.tasks or [each.task])
    return replace(
        pool,
        task=" or ".join(tasks),
        tasks=tuple(tasks),
        added_later=True,
        credit=pool.credit if pool.added_later else f"{pool.credit} and files added later",
        people=len(by_person),
        operands=frozen(operands, np.int64),
        rt_ms=frozen(np.nanmean(by_person, axis=0)),
        error_rate=frozen(errors / np.where(attempts, attempts, np.nan)),
        n=frozen(n, np.int64),
        by_person=frozen(by_person),
    )


def _people(table: HumanTable) -> Array:
    if table.by_person is None:
        raise InputError(
            f"{table.title} holds means over an unknown number of people, so it cannot be pooled."
        )
    return table.by_person


def _tallies(table: HumanTable) -> Array:
    """(3, problems): trials kept, attempts and errors. The last two are estimated."""
    rate = table.error_rate
    people = (~np.isnan(_people(table))).sum(axis=0)
    attempts = np.where((table.n > 0) & (rate < 1), table.n / np.maximum(1 - rate, 1e-9), people)
    attempts = np.where(np.isnan(rate), 0, attempts)
    return np.array([table.n, attempts, attempts * rate])


def _aligned(*parts: tuple[Array, Array]) -> tuple[Array, list[Array]]:
    """Each part's (operands, rows), spread over the problems of all, with NaN for the gaps."""
    every = np.vstack([operands for operands, _ in parts])
    operands, places = np.unique(every, axis=0, return_inverse=True)
    cells = len(operands) * sum(len(rows) for _, rows in parts)
    limits.check(cells, limits.PEOPLE_TIMES_PROBLEMS, "people × problems")
    spread, start = [], 0
    for _, rows in parts:
        spread.append(np.full((len(rows), len(operands)), np.nan))
        spread[-1][:, places.ravel()[start : start + rows.shape[1]]] = rows
        start += rows.shape[1]
    return operands, spread
