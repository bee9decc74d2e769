"""Finding what tells true equations from false ones, where no column has the answer shown."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Question
from mentalbm.human.reading.column_search import ColumnSearch, Problems
from mentalbm.human.reading.columns import Column, varies_within
from mentalbm.human.reading.names import suggests

_LOPSIDED = 0.9  # no task has a larger share of true equations, or of false ones
_NONE = Candidate("it is none of these", {"truth": NO_COLUMN})


def find_truth(search: ColumnSearch, wrong: Array, rt_ms: Array) -> Array | None:
    """(rows,): 1 for a true equation and 0 for a false one, if a column says so."""
    if not (name := search.choose("truth", _stated(search), lambda n: search[n].read(cells.truth))):
        return None
    column, meant = search[name], _meanings(search, name)
    values = [value for value in column.values if not cells.is_practice(value)]
    # F may be the key for "true", so one unknown value puts all in doubt.
    if not column.holds(cells.truth) and (unknown := sorted(set(values) - meant.keys())):
        text = f"{name} holds {', '.join(column.values[:10])}. Which equations were true?"
        answers = _answers(search, name, rt_ms)
        if meant or len(column.values) != 2:
            answers = [
                Candidate(f"{unknown[0]} is {word}", {"meaning": f"{unknown[0]}={word}"})
                for word in ("true", "false")
            ]
        raise Question("meaning", text, (*answers, _NONE))
    true = column.read(lambda cell: meant.get(cells.label(cell), cells.truth(cell)))
    # What a person pressed tells the truth only together with whether it was right.
    return abs(true - wrong) if _is_pressed(name) and "correct" in search.roles else true


def _stated(search: ColumnSearch) -> list[str]:
    named = search.named("truth", unless=("expected",))
    if named := [n for n in named if search[n].holds(cells.truth) or len(search[n].values) == 2]:
        return named
    names, meant = search.named("expected", "condition"), search.choices.meant("truth").keys()
    if "correct" in search.roles:
        names += search.named("pressed", unless=("expected", "rt", "correct"))
    for name in names:
        values = search[name].values if name in search.coded() else []
        if meant and meant <= set(values) and suggests(name, "expected", "pressed"):
            return [name]
        spelt = all(any(word in value for value in values) for word in ("true", "false"))
        verdicts = suggests(name, "expected", "pressed") and not search[name].holds(cells.whole)
        if (spelt or verdicts or values == ["no", "yes"]) and _says_both(search[name]):
            return [name]
    return []


def _says_both(column: Column) -> bool:
    return column.holds(cells.truth) and {0, 1} <= set(np.unique(column.read(cells.truth)))


def _is_pressed(name: str) -> bool:
    return suggests(name, "pressed") and not suggests(name, "expected")


def _meanings(search: ColumnSearch, name: str) -> dict[str, int]:
    """The user's word on the column's values, and what follows from it."""
    values, meant = search[name].values, search.choices.meant("truth")
    if not meant and suggests(name, "split") and _is_distance(search[name]):
        meant = {"0": 1}
    given = [value for value in values if value in meant]
    distance = meant == {"0": 1} and _is_distance(search[name])
    if len(given) == 1 and (len(values) <= 2 or distance):
        # Beside a single mark, an empty cell means the opposite.
        others = search[name].labels.texts if len(values) == 1 else values
        return dict.fromkeys(others, 1 - meant[given[0]]) | meant
    return meant


def _is_distance(column: Column) -> bool:
    """Whether it could say how far the answer proposed is from the true one."""
    return "0" in column.values and column.holds(cells.number)


def _answers(search: ColumnSearch, name: str, rt_ms: Array) -> list[Candidate]:
    """The ways in which the column could tell the truth, the likeliest first."""
    column = search[name].labels

    def lag(value: str) -> float:
        """Above 0 for a value that seems to mean false: people are slower to reject."""
        if suggests(name, "split"):
            return value != "0"
        if _says_both(column):
            return 1 - cells.truth(value)
        return float(np.nansum((rt_ms - np.nanmean(rt_ms))[column.where(value.__eq__)]))

    meanings = [(value, "true") for value in sorted(column.values, key=lag)]
    if len(meanings) == 1:
        meanings.insert(lag(column.values[0]) <= 0, (column.values[0], "false"))
    elif len(meanings) > 2:
        meanings = [("0", "true")] if _is_distance(column) else []
    answers = [
        Candidate(f"{word} where {name} is {value}", {"truth": name, "meaning": f"{value}={word}"})
        for value, word in meanings
    ]
    if len(answers) < 2:
        answers.append(Candidate(f"{name} tells, value by value", {"truth": name}))
    return answers


def ask_about_unused(
    search: ColumnSearch, problems: Problems, wrong: Array, rt_ms: Array, counting: Array
) -> None:
    """Where nothing tells the truth, any column that could is asked about, whatever it is called.

    `counting` is a mask (rows,) of the timed trials that are neither practice nor discarded.
    """
    person, problem = search.people().codes[counting], problems.numbers[counting]
    others = ["bookkeeping", "rt", "participant", *search.decided & {"correct"}]

    def could_tell(name: str) -> bool:
        column = search[name].only(counting).labels
        codes, count = column.codes, len(column.values)
        if suggests(name, *others) or not varies_within(person, codes):
            return False
        if count > max(2, len(codes) / 2) or np.bincount(codes).max() > _LOPSIDED * len(codes):
            return False
        if _is_pressed(name) and count < 2:
            return False
        marks = np.nan_to_num(wrong[counting], nan=2).astype(int)
        if not varies_within(marks, codes):  # feedback, or a copy of the marks
            return False
        changes = ((codes[1:] != codes[:-1]) & (person[1:] == person[:-1])).sum()
        numbered = suggests(name, "counter") and column.holds(cells.whole)
        if numbered and changes < column.distinct * len(np.unique(person)):
            return False
        if varies_within(problem, codes):
            return True
        # Each problem may have been shown only as true or only as false.
        keys = count == 2 and suggests(name, "expected", "pressed")
        return keys or (_says_both(column) and not _describes(problems, search[name]))

    unused = [*search.coded(), *filter(None, [search.roles.get("practice")])]
    if names := [name for name in unused if counting.any() and could_tell(name)]:
        names.sort(key=lambda n: (not suggests(n, "split"), _is_pressed(n), search[n].distinct))
        held = "; ".join(f"{n} holds {', '.join(search[n].values[:6])}" for n in names[:3])
        text = f"If people judged equations, which were true? False ones are set aside. {held}."
        answers = [answer for name in names for answer in _answers(search, name, rt_ms)]
        raise Question("truth", text, (*answers, _NONE))


def _describes(problems: Problems, column: Column) -> bool:
    """Whether a yes or no only marks ties, large problems, carries and the like."""
    a, b, yes = problems.a, problems.b, column.where(cells.truth)
    traits = (a == b, a > b, a < b, (a + b) % 2, a + b, a * b, a % 10 + b % 10, np.minimum(a, b))
    return any(t[yes].min() > t[~yes].max() or t[yes].max() < t[~yes].min() for t in traits)
