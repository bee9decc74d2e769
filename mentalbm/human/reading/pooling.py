"""Adding people to a table whose files are no longer at hand."""

from dataclasses import replace
from typing import Any

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.human.reading import limits
from mentalbm.human.roster import MOST_GROUPS, Roster, with_retakes
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps

_SAME_MS = 1e-6
_FEWEST_EQUAL = 3  # fewer equal times could be chance


def already_in(pool: Roster, more: Roster) -> Steps[Array]:
    """A mask (people of `more`,): true for those in the pool, whether they count there or not.

    A pool may have no names, so people are known by their times. Most times must be equal, not
    all: a copy may be cut short, or cleaned by another rule.
    """
    pool, more = _aligned(pool, more)
    known, had = np.zeros(len(more), bool), ~np.isnan(pool.times)
    for index, times in enumerate(more.times):
        yield Progress(index / len(more))
        has = ~np.isnan(times)
        if not has.any():
            medians = np.nan_to_num(pool.median_ms) == np.nan_to_num(more.median_ms[index])
            known[index] = (medians & (pool.trials == more.trials[index])).any()
            continue
        equal = (np.abs(pool.times - times) < _SAME_MS).sum(axis=1)
        mostly = (equal >= _FEWEST_EQUAL) & (2 * equal > (had & has).sum(axis=1))
        known[index] = (mostly | (equal == (had | has).sum(axis=1))).any()
    return known


def pooled(pool: HumanTable, more: HumanTable) -> HumanTable:
    """The people of both, under the pool's name."""
    if pool.pooled != more.pooled:
        raise InputError(f"Only one of {pool.title} and these files counts 8 + 7 as 7 + 8.")
    tasks = dict.fromkeys(task for table in (pool, more) for task in table.tasks or [table.task])
    return replace(
        pool.with_roster(_joined(*_aligned(pool.require_roster(), more.require_roster()))),
        task=" or ".join(tasks),
        tasks=tuple(tasks),
        added_later=True,
        credit=pool.credit if pool.added_later else f"{pool.credit} and files added later",
    )


def _joined(first: Roster, second: Roster) -> Roster:
    arrays: dict[str, Any] = {
        name: frozen(np.concatenate([getattr(first, name), getattr(second, name)]))
        for name in ("times", "tallies", "trials", "accuracy", "median_ms", "flags", "counted")
    }
    nobody, nobody_else = ("",) * len(first), ("",) * len(second)
    columns = {
        name: first.columns.get(name, nobody) + second.columns.get(name, nobody_else)
        for name in {**first.columns, **second.columns}
    }
    # Groups that were made from a column take in the newcomers.
    by = [name for name, values in first.columns.items() if values == first.groups]
    groups = columns[by[0]] if by else first.groups + second.groups
    if len(set(groups) - {""}) > MOST_GROUPS:
        groups = first.groups + second.groups
    names = first.names + second.names
    arrays["false_trials"] = first.false_trials.joined(second.false_trials, len(first))
    return with_retakes(replace(first, names=names, groups=groups, columns=columns, **arrays))


def _aligned(*rosters: Roster) -> list[Roster]:
    """Each one spread over the problems of all."""
    every = np.vstack([roster.operands for roster in rosters])
    operands, places = np.unique(every, axis=0, return_inverse=True)
    cells = len(operands) * sum(map(len, rosters))
    limits.check(cells, limits.PEOPLE_TIMES_PROBLEMS, "people × problems")
    spread, start = [], 0
    for roster in rosters:
        own = places.ravel()[start : start + len(roster.operands)]
        times = np.full((len(roster), len(operands)), np.nan)
        tallies = np.zeros((len(roster), 3, len(operands)))
        times[:, own], tallies[..., own] = roster.times, roster.tallies
        spread.append(replace(roster, operands=frozen(operands), times=times, tallies=tallies))
        start += len(own)
    return spread
