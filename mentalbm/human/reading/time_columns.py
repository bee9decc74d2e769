"""Finding the column of reaction times, and their unit."""

from functools import partial

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import UNITS, Question
from mentalbm.human.reading.column_search import ColumnSearch, which_column
from mentalbm.human.reading.columns import Column
from mentalbm.human.reading.names import suggests, words

LONGEST_MS = 86_400_000
# A median time below the first is in seconds, and from the second on in milliseconds.
_SECONDS_BELOW, _MILLISECONDS_FROM = 30, 150


def find_times(search: ColumnSearch) -> Array:
    """(rows,) in milliseconds; NaN where there is none."""
    name = search.roles.get("rt") or _time_column(search)
    named = [unit for unit in UNITS if suggests(name, unit)]
    stated = search.choices.unit or (named[0] if len(named) == 1 else None)
    thousands = "" if stated == "s" else cells.thousands_marks(search[name].texts, stated == "ms")
    as_ms, as_s = (
        search[name].read(partial(cells.milliseconds, unit=unit, thousands=thousands))
        for unit in ("ms", "s")
    )
    if not (as_ms > 0).any():
        raise InputError(f"The column {name} holds no times beside the problems.")
    bare = as_ms[(as_ms > 0) & (as_ms != as_s)]  # those that do not name their own unit
    search.found.unit = _unit(search, bare, stated) if len(bare) else "ms"
    times = as_s if search.found.unit == "s" else as_ms
    return np.where((times > 0) & (times < LONGEST_MS), times, np.nan)


def _time_column(search: ColumnSearch) -> str:
    def in_milliseconds(name: str) -> Array:
        """Alike for a column in seconds and its copy in milliseconds."""
        times = search[name].read(cells.milliseconds)
        return np.where(times < _SECONDS_BELOW, 1000 * times, times).round(3)

    def numeric(names: list[str]) -> list[str]:
        return [name for name in names if (search[name].read(cells.milliseconds) > 0).any()]

    search.decided.discard("rt")
    named = numeric(search.named("rt", unless=("not a time",)))
    # OpenSesame logs running averages, and repeats earlier screens' times on every row.
    if any(words(name) == "response time" for name in named):
        named = [n for n in named if words(n) not in ("avg rt", "average response time")]
    named = [name for name in named if search[name].distinct > 1] or named
    if name := search.choose("rt", named, in_milliseconds):
        return name
    timing = numeric(search.named("time", "timing", unless=("not a time",)))
    timing = [name for name in timing if not _is_clock(search[name])]
    # "time" with the values 1, 2 and 3 is the occasion of a test.
    measured = [n for n in timing if search[n].distinct > min(5, search.sheet.rows / 2)]
    vague = [name for name in timing if suggests(name, "time")]
    if len(vague) == 1 and (measured == vague or (not measured and suggests(vague[0], *UNITS))):
        return search.roles.setdefault("rt", vague[0])
    others = [name for name in numeric(search.free()) if not suggests(name, "correct")]
    if not others:
        raise InputError("No column holds reaction times beside the problems.")
    others.sort(key=lambda name: (name not in measured, -search[name].distinct))
    raise which_column("rt", others, "No column is clearly named as the reaction time. ")


def _is_clock(column: Column) -> bool:
    """Whether the values nearly always rise, as time stamps do."""
    rises = np.diff(column.read(cells.milliseconds)) > 0
    return len(rises) >= 10 and bool(rises.mean() > 0.95)


def _unit(search: ColumnSearch, times: Array, stated: str | None) -> str:
    typical = float(np.median(times))
    likely = "s" if typical < _SECONDS_BELOW else "ms" if typical >= _MILLISECONDS_FROM else ""
    # Our own files are in the unit that they name, however a student hammered the keys.
    if stated and (search.choices.unit or search.found.own_test or likely in (stated, "")):
        return stated
    if likely and not stated and typical < 100_000:
        search.found.doubtful_unit = likely == "s" and not (times % 1).any()
        return likely
    search.found.doubtful_unit = True
    text = f"The times under {search.roles['rt']} are typically {typical:g}. In which unit?"
    raise Question.about("unit", text, sorted(UNITS, key=lambda unit: unit != likely))
