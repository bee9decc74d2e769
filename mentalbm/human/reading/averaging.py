"""From records to a roster: each person's mean time for each problem, figures and flags."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mentalbm.arrays import Array, frozen
from mentalbm.human import roster as rules
from mentalbm.human.reading import limits
from mentalbm.human.reading.cleaning import Cleaning, clean
from mentalbm.human.reading.left_out import LeftOut
from mentalbm.human.reading.records import ANSWERED, USABLE
from mentalbm.human.reading.time_columns import LONGEST_MS
from mentalbm.human.roster import FLAGS, Roster, from_times, with_retakes
from mentalbm.jobs.steps import Progress, Steps

_BASE = limits.LARGEST_OPERAND + 1


@dataclass(frozen=True)
class Person:
    """What the files say of someone, besides their trials."""

    name: str = ""
    about: tuple[tuple[str, str], ...] = ()  # columns with one value in all their rows
    finished: bool | None = None  # known only of the timed test


@dataclass(frozen=True, eq=False)
class Averages:
    roster: Roster
    people: Array  # (people,) the records' number for each person of the roster
    unanswered: int  # problems with trials, but none to average
    repeated: bool  # some person has several rows for one problem
    all_too_fast: dict[int, int]  # for such people of the roster, their number of trials


def average(
    records: Array,
    everyone: Sequence[Person],
    rule: Cleaning | None,
    pool_orders: bool,
    left_out: Counter[LeftOut],
) -> Steps[Averages | None]:
    """One table's trials, cleaned by the rule; or, with no rule, its means as they are.

    Counting into bins, where sorting would do, keeps the time proportional to the rows.
    """
    usable = records["use"] == USABLE
    if not usable.any():
        return None
    people, places = _distinct(records["person"], np.ones(len(records), bool))
    a, b = records["a"][usable].astype(int), records["b"][usable].astype(int)
    keys = np.minimum(a, b) * _BASE + np.maximum(a, b) if pool_orders else a * _BASE + b
    row, rt_ms, error = places[usable], records["rt_ms"][usable], records["error"][usable]
    yield Progress(0.1)
    timely = kept = np.ones(len(row), bool)
    if rule:
        cleaned = clean(rule, row, rt_ms, error == 1, records["slowest"][usable])
        timely, kept = cleaned.timely, cleaned.kept
        left_out.update(cleaned.left_out)
    if not kept.any():
        return None
    yield Progress(0.4)
    problems, column = _distinct(keys, kept)
    shape = len(people), len(problems)
    limits.check(shape[0] * shape[1], limits.PEOPLE_TIMES_PROBLEMS, "people × problems")
    cell = row * shape[1] + column

    def total(rows: Array, values: Array | None = None) -> Array:
        """(people, problems): how many of these rows each has, or the sum of their values."""
        weights = None if values is None else values[rows]
        return np.bincount(cell[rows], weights, shape[0] * shape[1]).reshape(shape)

    counts, judged = total(kept), timely & (column >= 0) & ~np.isnan(error)
    times = total(kept, rt_ms) / np.where(counts, counts, np.nan)
    yield Progress(0.6)
    n = counts if rule else total(kept, records["n"][usable])
    tallies = np.stack([n, total(judged), total(judged, error)], axis=1, dtype=float)
    roster = from_times(np.column_stack(np.divmod(problems, _BASE)), times, tallies)
    listed = [everyone[number] for number in people]
    roster = _with_names(roster, listed)
    yield Progress(0.8)
    if rule:
        answered = records["use"] >= ANSWERED
        answers = places[answered], records["rt_ms"][answered], records["error"][answered]
        roster = with_retakes(_with_figures(roster, listed, *answers))
    trials = np.bincount(row, minlength=len(people))
    fast = np.bincount(row, rt_ms < (rule.min_ms if rule else 0), len(people))
    return Averages(
        roster,
        people,
        unanswered=int(np.count_nonzero(np.bincount(keys))) - len(problems),
        repeated=bool(counts.max() > 1),
        all_too_fast={who: n for who, n in enumerate(trials.tolist()) if fast[who] == n > 0},
    )


def _with_names(roster: Roster, people: Sequence[Person]) -> Roster:
    """Of the other columns only those are kept that tell no single person from the rest."""
    about = [dict(person.about) for person in people]
    columns = {}
    for name in dict.fromkeys(name for known in about for name in known):
        values = tuple(known.get(name, "") for known in about)
        distinct = set(values) - {""}
        if len(distinct) <= rules.MOST_GROUPS and len(distinct) < sum(map(bool, values)):
            columns[name] = values
    return replace(roster, names=tuple(person.name for person in people), columns=columns)


def _with_figures(
    roster: Roster, people: Sequence[Person], person: Array, rt_ms: Array, error: Array
) -> Roster:
    """The arrays are (answers,). False equations are among them: they show who guesses."""

    def count(answers: Array) -> Array:
        return np.bincount(person[answers], minlength=len(people))

    timed, judged = ~np.isnan(rt_ms), count(~np.isnan(error))
    trials = count(timed | ~np.isnan(error))
    accuracy = count(error == 0) / np.where(judged, judged, np.nan)
    usual = rules.UNFINISHED_BELOW * np.median(trials)
    raised: dict[str, ArrayLike] = {
        "guessing": (accuracy < rules.GUESSING_BELOW) & (judged >= rules.FEWEST_JUDGED),
        "too fast": count(rt_ms < rules.HASTY_MS) > rules.HASTY_SHARE * count(timed),
        "unfinished": [
            done < usual if who.finished is None else not who.finished
            for who, done in zip(people, trials, strict=True)
        ],
        "retake": np.zeros(len(people), bool),
    }
    return replace(
        roster,
        trials=frozen(trials, float),
        accuracy=frozen(accuracy),
        median_ms=frozen(_medians(person[timed], rt_ms[timed], count(timed))),
        flags=frozen(np.column_stack([raised[flag] for flag in FLAGS]), bool),
    )


def _medians(person: Array, rt_ms: Array, counts: Array) -> Array:
    """(people,). One sort orders the times by person, and within each person."""
    ordered = np.sort(person * float(LONGEST_MS) + rt_ms)
    starts = np.cumsum(counts) - counts
    low, high = (ordered.take(starts + at, mode="clip") for at in ((counts - 1) // 2, counts // 2))
    return np.where(counts, (low + high) / 2 - np.arange(len(counts)) * LONGEST_MS, np.nan).round(2)


def _distinct(values: Array, among: Array) -> tuple[Array, Array]:
    """The distinct values where the mask is true, and each row's index in them (rows,), or -1."""
    distinct = np.flatnonzero(np.bincount(values[among]))
    places = np.full(values.max() + 1, -1)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[values]
