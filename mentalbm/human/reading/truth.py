"""Finding what tells true equations from false ones, where no column has the answer shown."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Question
from mentalbm.human.reading.columns import varies_within
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import suggests

_NONE = Candidate("it is none of these", {"truth": NO_COLUMN})


def stated_truth(reading: Reading) -> Array | None:
    """(rows,): 1 for a true equation and 0 for a false one, if a column says so."""
    names = [
        n for n in reading.named("truth") if len(reading[n].values) == 2 or _worded(reading, n)
    ]
    for name in [] if names else reading.named("expected", "condition"):
        # A sitting's true equations may be in one file, and its false ones in another.
        words = " ".join(reading.values_in_all_files(name))
        if "true" in words and "false" in words and _worded(reading, name):
            names.append(name)
    if not (chosen := reading.resolve("truth", names, lambda n: reading[n].read(cells.truth))):
        return None
    column, meant = reading[chosen], _meanings(reading, chosen)
    unknown = [value for value in column.values if not (value in meant or cells.is_practice(value))]
    # F may be the key for "true", so one unknown value puts all in doubt.
    if unknown and not _worded(reading, chosen):
        text = f"{chosen} holds {', '.join(column.values[:10])}. Which equations were true?"
        raise Question("meaning", text, (*_answers(reading, chosen, unknown), _NONE))
    true = column.read(lambda cell: meant.get(cells.label(cell), cells.truth(cell)))
    # What a person pressed tells the truth only together with whether it was right.
    pressed = suggests(chosen, "pressed") and "correct" in reading.columns
    return abs(true - reading.wrong) if pressed else true


def _worded(reading: Reading, name: str) -> bool:
    return reading[name].holds(cells.truth)


def _meanings(reading: Reading, name: str) -> dict[str, int]:
    """The user's word on the column's values, and what follows from it."""
    column, meant = reading[name], reading.choices.meant("truth")
    distances = suggests(name, "split") and "0" in column.values and column.holds(cells.number)
    if distances and meant.get("0") != 0:
        return {value: int(value == "0") for value in column.values} | meant
    given = [value for value in column.values if value in meant]
    if len(given) == 1 and len(column.values) <= 2:
        # Beside a single mark, an empty cell means the opposite.
        others = column.values if column.values[1:] else column.labels.texts
        return dict.fromkeys(others, 1 - meant[given[0]]) | meant
    return meant


def _answers(reading: Reading, name: str, values: list[str]) -> list[Candidate]:
    """What one of these values could mean, the likelier first."""
    column, lags = reading[name].labels, reading.rt_ms - np.nanmean(reading.rt_ms)

    def lag(value: str) -> float:
        """Above 0 for a value that seems to mean false: people are slower to reject."""
        if suggests(name, "split"):
            return value != "0"
        if _worded(reading, name) and not value.isdigit():
            return cells.truth(value) != 1
        return float(np.nansum(lags[column.where(value.__eq__)]))

    value = min(values, key=lag)
    return [
        Candidate(f"{word} where {name} is {value}", {"truth": name, "meaning": f"{value}={word}"})
        for word in (("false", "true") if lag(value) > 0 else ("true", "false"))
    ]


def ask_about_unused(reading: Reading, counting: Array) -> None:
    """Where nothing tells the truth, any column that could is asked about, whatever it is called.

    `counting` is a mask (rows,) of the timed trials that are neither practice nor discarded.
    """
    person = reading.column("participant").labels.codes[counting]
    marks = np.nan_to_num(reading.wrong[counting], nan=2).astype(int)

    def could_tell(name: str) -> bool:
        column = reading[name].only(counting).labels
        codes, count = column.codes, len(column.values)
        # It may describe the person, or be feedback or a copy of the marks.
        if not (varies_within(person, codes) and varies_within(marks, codes)):
            return False
        # Programs log counters and timings. But two words are no timing, nor two values a count.
        if suggests(name, "bookkeeping"):
            return count == 2 and (suggests(name, "trial") or not column.holds(cells.number))
        if count == 2:  # each problem may have been shown only as true or only as false
            return not _describes(reading.a[counting], reading.b[counting], codes == 0)
        if suggests(name, "pressed") or (suggests(name, "counter") and column.holds(cells.whole)):
            return False
        return 2 * count <= len(codes) and varies_within(reading.problem[counting], codes)

    others = ["participant"] if "correct" in reading.columns else ["participant", "correct"]
    practice = filter(None, [reading.columns.get("practice")])
    unused = dict.fromkeys([*reading.coded(), *reading.named("split"), *practice])
    if names := [name for name in unused if not suggests(name, *others) and could_tell(name)]:
        names.sort(
            key=lambda n: (not suggests(n, "split"), suggests(n, "pressed"), reading[n].distinct)
        )
        held = "; ".join(f"{n} holds {', '.join(reading[n].values[:6])}" for n in names[:3])
        text = f"If people judged equations, which were true? False ones are set aside. {held}."
        answers = [answer for n in names for answer in _answers(reading, n, reading[n].values)]
        counters = all(suggests(n, "counter") and reading[n].holds(cells.whole) for n in names)
        raise Question("truth", text, (_NONE, *answers) if counters else (*answers, _NONE))


def _describes(a: Array, b: Array, marked: Array) -> bool:
    """Whether the mask only sets apart ties, large problems, carries and the like."""
    smaller, larger = np.sort([a, b], axis=0)
    traits = (a == b, a - b, (a + b) % 2, a + b, a * b, a % 10 + b % 10, smaller, larger)
    sides = ((trait[marked], trait[~marked]) for trait in traits)
    return any(one.min() > other.max() or one.max() < other.min() for one, other in sides)
