"""From records to a roster: each person's mean time for each problem, figures and flags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mentalbm.arrays import Array, frozen
from mentalbm.human import roster as rules
from mentalbm.human.false_trials import FalseTrials
from mentalbm.human.reading import cells, limits
from mentalbm.human.reading.cleaning import Cleaning, LeftOut, clean
from mentalbm.human.reading.participants import Person
from mentalbm.human.reading.roles import suggests
from mentalbm.human.roster import FLAGS, Roster, from_times, with_retakes

# A trial or a mean. `wrong` is 1 or 0 for a trial, a rate for a mean, and NaN where unknown.
# `proposed` is NaN but for a false equation that is kept beside the table.
RECORD = np.dtype(
    [
        ("use", "i1"), ("a", "i4"), ("b", "i4"), ("person", "i4"),
        ("rt_ms", "f8"), ("wrong", "f8"), ("n", "i4"), ("slowest", "f8"), ("proposed", "f8"),
    ]
)  # fmt: skip
# A record's use: it shows that the person took part; also how well they did; also their times.
PRESENT, ANSWERED, USABLE = range(3)
_BASE = limits.LARGEST_OPERAND + 1


class Averages(NamedTuple):
    roster: Roster | None  # None if every row was left out
    people: Array  # (people,) the records' number for each person of the roster
    left_out: dict[LeftOut, int]
    notes: list[str]


def average(
    records: Array, everyone: Sequence[Person], rule: Cleaning | None, pool_orders: bool
) -> Averages:
    """One table's trials, cleaned by the rule; or, with no rule, its means as they are."""
    numbers, places = np.unique(records["person"], return_inverse=True)
    people, usable = [everyone[number] for number in numbers], records["use"] == USABLE
    rows, row = records[usable], places[usable]
    a, b, rt_ms, wrong = rows["a"], rows["b"], rows["rt_ms"], rows["wrong"]
    timely, kept, left_out = clean(rule, row, rows)
    if not kept.any():
        return Averages(None, numbers, left_out, [])
    keys = np.minimum(a, b) * _BASE + np.maximum(a, b) if pool_orders else a * _BASE + b
    problems = np.unique(keys[timely])  # also those that all got wrong, which have no mean
    shape = len(people), len(problems)
    limits.check(shape[0] * shape[1], limits.PEOPLE_TIMES_PROBLEMS, "people × problems")
    cell = row * shape[1] + problems.searchsorted(keys)

    def total(mask: Array, values: Array | None = None) -> Array:
        """(people, problems): how many of these rows each has, or the sum of their values."""
        weights = None if values is None else values[mask]
        return np.bincount(cell[mask], weights, shape[0] * shape[1]).reshape(shape)

    counts, judged = total(kept), timely & ~np.isnan(wrong)
    times = total(kept, rt_ms) / np.where(counts, counts, np.nan)
    n = counts if rule else total(kept, rows["n"])
    tallies = np.stack([n, total(judged), total(judged, wrong)], axis=1, dtype=float)
    roster = from_times(np.column_stack(np.divmod(problems, _BASE)), times, tallies)
    roster = replace(roster, names=tuple(p.name for p in people), columns=_columns(people))
    roster = replace(roster, false_trials=_false_trials(records, places, rule))
    notes = []
    if unanswered := len(np.unique(keys)) - len(np.unique(keys[kept])):
        notes.append(f"Problems with no trial left to average: {unanswered}.")
    if rule:
        answered = records["use"] >= ANSWERED
        roster = with_retakes(_with_figures(roster, people, places[answered], records[answered]))
        trials, fast = np.bincount(row), np.bincount(row, rt_ms < rule.min_ms)
        for place in np.flatnonzero((trials > 0) & (fast == trials))[:10].tolist():
            name, file = roster.name_of(place), people[place].readings[0].name
            who = name if file in name else f"{name} in {file}"
            notes.append(f"All {trials[place]} trials of {who} were too fast.")
    elif counts.max() > 1:
        notes.append("Where a problem has several means, they are averaged.")
    return Averages(roster, numbers, left_out, notes)


def _false_trials(records: Array, places: Array, rule: Cleaning | None) -> FalseTrials:
    """Cleaned apart from the true equations, since they take longer."""
    false = ~np.isnan(records["proposed"])
    rows, person = records[false], places[false]
    timely, kept, _ = clean(rule, person, rows)
    equations = np.column_stack([rows["a"], rows["b"], rows["proposed"]]).astype(np.int64)
    parts = person, equations, np.where(kept, rows["rt_ms"], np.nan), rows["wrong"]
    return FalseTrials(*(frozen(part[timely]) for part in parts))


def _columns(people: Sequence[Person]) -> dict[str, tuple[str, ...]]:
    """Those of the other columns that tell no single person from the rest."""
    columns = {}
    for name in dict.fromkeys(name for person in people for name in person.about):
        texts = (person.about.get(name, "") for person in people)
        values = tuple("" if cells.is_missing(t) else t[: rules.LONGEST_GROUP] for t in texts)
        few = 0 < len(set(values) - {""}) <= min(rules.MOST_GROUPS, sum(map(bool, values)) - 1)
        if few and not suggests(name, "personal", "participant"):
            columns[name] = values
    return columns


def _with_figures(
    roster: Roster, people: Sequence[Person], person: Array, answers: Array
) -> Roster:
    """The arrays are (answers,). False equations are among them: they show who guesses."""

    def count(mask: Array) -> Array:
        return np.bincount(person[mask], minlength=len(people))

    rt_ms, wrong = answers["rt_ms"], answers["wrong"]
    timed, judged = count(~np.isnan(rt_ms)), count(~np.isnan(wrong))
    trials = count(~np.isnan(rt_ms) | ~np.isnan(wrong))
    accuracy = count(wrong == 0) / np.where(judged, judged, np.nan)
    usual = rules.UNFINISHED_BELOW * np.median(trials)
    raised: dict[str, ArrayLike] = {
        "guessing": (accuracy < rules.GUESSING_BELOW) & (judged >= rules.FEWEST_JUDGED),
        "too fast": count(rt_ms < rules.HASTY_MS) > rules.HASTY_SHARE * timed,
        "unfinished": [
            done < usual if who.finished is None else not who.finished
            for who, done in zip(people, trials, strict=True)
        ],
        "retake": np.zeros(len(people), bool),
    }
    ordered = rt_ms[np.lexsort((rt_ms, person, np.isnan(rt_ms)))]  # by person, and then by time
    middles = timed.cumsum() - timed + np.array([(timed - 1) // 2, timed // 2])
    medians = np.where(timed, ordered.take(middles, mode="clip").mean(axis=0), np.nan)
    return replace(
        roster,
        trials=frozen(trials, float),
        accuracy=frozen(accuracy),
        median_ms=frozen(medians.round(2)),
        flags=frozen(np.column_stack([raised[flag] for flag in FLAGS]), bool),
    )
