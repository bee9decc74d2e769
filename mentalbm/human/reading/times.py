"""Finding the column of reaction times, and their unit."""

from functools import partial

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import UNITS, Question
from mentalbm.human.reading.reading import Reading, which_column
from mentalbm.human.reading.roles import suggests, words

_LONGEST_MS = 86_400_000
# A median time below the first is in seconds, and from the second on in milliseconds.
_SECONDS_BELOW, _MILLISECONDS_FROM = 30, 150


def find_times(reading: Reading) -> None:
    name = reading.columns.get("rt") or _time_column(reading)
    named = [unit for unit in UNITS if suggests(name, unit)]
    stated = reading.choices.unit or (named[0] if len(named) == 1 else None)
    thousands = "" if stated == "s" else cells.thousands_marks(reading[name].texts, stated == "ms")
    as_ms = reading[name].read(
        partial(cells.milliseconds, thousands=thousands) if thousands else cells.milliseconds
    )
    as_s = reading[name].read(partial(cells.milliseconds, unit="s", thousands=thousands))
    if not (as_ms > 0).any():
        raise InputError(f"The column {name} holds no times beside the problems.")
    bare = as_ms[(as_ms > 0) & (as_ms != as_s)]  # those that do not name their own unit
    reading.unit = _unit(reading, bare, stated) if len(bare) else "ms"
    times = as_s if reading.unit == "s" else as_ms
    reading.rt_ms = np.where((times > 0) & (times < _LONGEST_MS), times, np.nan)


def _time_column(reading: Reading) -> str:
    def in_milliseconds(name: str) -> Array:
        """Alike for a column in seconds and its copy in milliseconds."""
        times = reading[name].read(cells.milliseconds)
        return np.where(times < _SECONDS_BELOW, 1000 * times, times).round(3)

    reading.decided.discard("rt")
    named = [name for name in reading.candidates("rt") if (in_milliseconds(name) > 0).any()]
    # OpenSesame logs running averages, and repeats earlier screens' times on every row.
    if any(words(name) == "response time" for name in named):
        named = [n for n in named if words(n) not in ("avg rt", "average response time")]
    named = [name for name in named if reading[name].distinct > 1] or named
    if name := reading.resolve("rt", named, in_milliseconds):
        return name
    names = [n for n in reading.free() if (in_milliseconds(n) > 0).any()]
    if not (names := [name for name in names if not suggests(name, "accuracy")]):
        raise InputError("No column holds reaction times beside the problems.")
    timing = [
        name for name in names if suggests(name, "time", "timing") and _is_measured(reading, name)
    ]
    if len(timing) == 1 and suggests(timing[0], "time"):
        return reading.columns.setdefault("rt", timing[0])
    names.sort(key=lambda name: (name not in timing, -reading[name].distinct))
    raise which_column("rt", names, "No column is clearly named as the reaction time. ")


def _is_measured(reading: Reading, name: str) -> bool:
    """Unlike the "time" 1, 2 or 3 of a test's occasion, or a clock's, which keeps rising."""
    rises = np.diff(reading[name].read(cells.milliseconds)) > 0
    many = reading[name].distinct > min(5, reading.sheet.rows / 2)
    many |= suggests(name, "time") and suggests(name, *UNITS)
    return many and not suggests(name, "not a time") and (len(rises) < 10 or rises.mean() <= 0.95)


def _unit(reading: Reading, times: Array, stated: str | None) -> str:
    typical = float(np.median(times))
    likely = "s" if typical < _SECONDS_BELOW else "ms" if typical >= _MILLISECONDS_FROM else ""
    # Our own files are in the unit that they name, however a student hammered the keys.
    if stated and (reading.choices.unit or reading.own_test or likely in (stated, "")):
        return stated
    if likely and not stated and typical < 100_000:
        reading.doubtful_unit = likely == "s" and not (times % 1).any()
        return likely
    reading.doubtful_unit = True
    text = f"The times under {reading.columns['rt']} are typically {typical:g}. In which unit?"
    raise Question.about("unit", text, sorted(UNITS, key=lambda unit: unit != likely))
