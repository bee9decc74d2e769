"""Finding what tells true equations from false ones, where no column has the answer shown."""

from collections.abc import Iterable

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Question
from mentalbm.human.reading.columns import Column, varies_within
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import suggests

_NONE = Candidate("it is none of these", {"truth": NO_COLUMN})


def stated_truth(reading: Reading) -> Array | None:
    """(rows,): 1 for a true equation and 0 for a false one, if a column says so."""
    name = reading.resolve("truth", _stating(reading), lambda name: reading[name].read(cells.truth))
    if not name:
        return None
    column, meant = reading[name], _meanings(reading, name)
    unknown = [value for value in column.values if not (value in meant or cells.is_practice(value))]
    # F may be the key for "true", so one unknown value puts all in doubt.
    if unknown and not column.holds(cells.truth):
        text = f"{name} holds {', '.join(column.values[:10])}. Which equations were true?"
        answers = _answers(reading, name)
        if meant or len(column.values) != 2:
            answers = [_meaning(name, unknown[0], word) for word in ("true", "false")]
        raise Question("meaning", text, (*answers, _NONE))
    true = column.read(lambda cell: meant.get(cells.label(cell), cells.truth(cell)))
    # What a person pressed tells the truth only together with whether it was right.
    pressed = suggests(name, "pressed") and "correct" in reading.columns
    return abs(true - reading.wrong) if pressed else true


def _stating(reading: Reading) -> list[str]:
    named = reading.named("truth")
    if named := [n for n in named if reading[n].holds(cells.truth) or len(reading[n].values) == 2]:
        return named
    names, meant = reading.named("expected", "condition"), reading.choices.meant("truth").keys()
    if "correct" in reading.columns:
        names += reading.named("pressed")
    for name in filter(reading.coded().__contains__, names):
        # A sitting's true equations may be in one file, and its false ones in another.
        values, keys = reading.values_in_all_files(name), suggests(name, "expected", "pressed")
        spelt = all(any(word in value for value in values) for word in ("true", "false"))
        worded = spelt or values == {"no", "yes"} or (keys and not reading[name].holds(cells.whole))
        if (keys and meant and meant <= values) or (worded and _says_both(reading[name], values)):
            return [name]
    return []


def _says_both(column: Column, values: Iterable[str]) -> bool:
    return column.holds(cells.truth) and {0, 1} <= set(map(cells.truth, values))


def _is_distance(column: Column) -> bool:
    """Whether it could say how far the answer proposed is from the true one."""
    return "0" in column.values and column.holds(cells.number)


def _meanings(reading: Reading, name: str) -> dict[str, int]:
    """The user's word on the column's values, and what follows from it."""
    column, meant = reading[name], reading.choices.meant("truth")
    if not meant and suggests(name, "split") and _is_distance(column):
        meant = {"0": 1}
    given = [value for value in column.values if value in meant]
    if len(given) == 1 and (not column.values[2:] or (meant == {"0": 1} and _is_distance(column))):
        # Beside a single mark, an empty cell means the opposite.
        others = column.values if column.values[1:] else column.labels.texts
        return dict.fromkeys(others, 1 - meant[given[0]]) | meant
    return meant


def _meaning(name: str, value: str, word: str) -> Candidate:
    changes = {"truth": name, "meaning": f"{value}={word}"}
    return Candidate(f"{word} where {name} is {value}", changes)


def _answers(reading: Reading, name: str) -> list[Candidate]:
    """The ways in which the column could tell the truth, the likeliest first."""
    column, rt_ms = reading[name].labels, reading.rt_ms

    def lag(value: str) -> float:
        """Above 0 for a value that seems to mean false: people are slower to reject."""
        if suggests(name, "split"):
            return value != "0"
        if _says_both(column, column.values):
            return 1 - cells.truth(value)
        return float(np.nansum((rt_ms - np.nanmean(rt_ms))[column.where(value.__eq__)]))

    if len(values := column.values) == 2:
        return [_meaning(name, value, "true") for value in sorted(values, key=lag)]
    if len(values) == 1:
        words = ("false", "true") if lag(values[0]) > 0 else ("true", "false")
        return [_meaning(name, values[0], word) for word in words]
    one_by_one = Candidate(f"{name} tells, value by value", {"truth": name})
    return [_meaning(name, "0", "true"), one_by_one] if _is_distance(column) else [one_by_one]


def ask_about_unused(reading: Reading, counting: Array) -> None:
    """Where nothing tells the truth, any column that could is asked about, whatever it is called.

    `counting` is a mask (rows,) of the timed trials that are neither practice nor discarded.
    """
    person = reading.column("participant").labels.codes[counting]
    marks = np.nan_to_num(reading.wrong[counting], nan=2).astype(int)

    def could_tell(name: str) -> bool:
        column = reading[name].only(counting).labels
        codes, count = column.codes, len(column.values)
        if count > max(2, len(codes) / 2) or (suggests(name, "pressed") and count < 2):
            return False
        # It may describe the person, or be feedback or a copy of the marks.
        if not (varies_within(person, codes) and varies_within(marks, codes)):
            return False
        changes = ((codes[1:] != codes[:-1]) & (person[1:] == person[:-1])).sum()
        numbered = count > 2 and suggests(name, "counter") and column.holds(cells.whole)
        if numbered and changes < count * len(np.unique(person)):
            return False  # sittings 1, 2, 3, one after another
        # Programs log counters and timings. But two words are no timing, nor two values a count.
        is_kind = count == 2 and (suggests(name, "trial") or not column.holds(cells.number))
        if suggests(name, "bookkeeping") and not is_kind:
            return False
        if varies_within(reading.problem[counting], codes):
            return True
        # Each problem may have been shown only as true or only as false.
        keys = count == 2 and suggests(name, "expected", "pressed")
        return keys or (
            _says_both(column, column.values) and not _describes(reading, reading[name])
        )

    others = ["rt", "participant", *reading.decided & {"correct"}]
    unused = [*reading.coded(), *filter(None, [reading.columns.get("practice")])]
    if names := [name for name in unused if not suggests(name, *others) and could_tell(name)]:
        names.sort(
            key=lambda n: (not suggests(n, "split"), suggests(n, "pressed"), reading[n].distinct)
        )
        held = "; ".join(f"{n} holds {', '.join(reading[n].values[:6])}" for n in names[:3])
        text = f"If people judged equations, which were true? False ones are set aside. {held}."
        answers = [answer for name in names for answer in _answers(reading, name)]
        counters = all(suggests(n, "counter") and reading[n].holds(cells.whole) for n in names)
        raise Question("truth", text, (_NONE, *answers) if counters else (*answers, _NONE))


def _describes(reading: Reading, column: Column) -> bool:
    """Whether a yes or no only marks ties, large problems, carries and the like."""
    a, b, yes = reading.a, reading.b, column.where(cells.truth)
    traits = (a == b, a > b, a < b, (a + b) % 2, a + b, a * b, a % 10 + b % 10, np.minimum(a, b))
    return any(t[yes].min() > t[~yes].max() or t[yes].max() < t[~yes].min() for t in traits)
