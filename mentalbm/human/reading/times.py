"""Finding the column of reaction times, and their unit."""

from functools import partial

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import UNITS, Question
from mentalbm.human.reading.reading import Reading, which_column
from mentalbm.human.reading.roles import marks_beside, suggests

_LONGEST_MS = 86_400_000
# A median time below the first is in seconds, and from the second on in milliseconds.
_SECONDS_BELOW, _MILLISECONDS_FROM = 30, 150


def find_times(reading: Reading) -> None:
    name = reading.columns.get("rt") or _time_column(reading)
    column, named = reading[name], [unit for unit in UNITS if suggests(name, unit)]
    stated = reading.choices.unit or (named[0] if len(named) == 1 else None)
    thousands = "" if stated == "s" else cells.thousands_marks(column.texts, stated == "ms")
    times = column.read(partial(cells.time, thousands=thousands) if thousands else cells.time)
    if not (times > 0).any():
        raise InputError(f"The column {name} holds no times beside the problems.")
    own_units = column.read(cells.own_unit)
    bare = times[(times > 0) & np.isnan(own_units)]
    reading.unit = _unit(reading, bare, stated) if len(bare) else "ms"
    times = times * np.nan_to_num(own_units, nan=cells.MILLISECONDS_IN[reading.unit])
    reading.rt_ms = np.where((times > 0) & (times < _LONGEST_MS), times, np.nan)


def _time_column(reading: Reading) -> str:
    def in_milliseconds(name: str) -> Array:
        """Alike for a column in seconds and its copy in milliseconds."""
        times = reading[name].read(cells.time)
        return np.where(times < _SECONDS_BELOW, 1000 * times, times).round(3)

    def timed(names: list[str]) -> list[str]:
        return [name for name in names if (reading[name].read(cells.time) > 0).any()]

    reading.decided.discard("rt")
    named = timed(reading.named("rt"))
    if "response_time" in named:  # OpenSesame adds averages, and repeats earlier screens' times
        changes = {name: np.count_nonzero(np.diff(reading[name].codes)) for name in named}
        usual = changes["response_time"]
        named = [n for n in named if 2 * changes[n] >= usual and not suggests(n, "mean")]
    marks = reading.named("correct", reader=cells.yes_or_no)
    named = [name for name in named if marks_beside(name, marks)] or named
    if name := reading.resolve("rt", named, in_milliseconds):
        return name
    names = timed([name for name in reading.free() if not suggests(name, "accuracy")])
    if not names:
        raise InputError("No column holds reaction times beside the problems.")
    # A bare "time" may be a test's occasion, with few values, or a clock's, which keeps rising.
    timing = [name for name in names if suggests(name, "time", "timing")]
    names.sort(key=lambda n: (suggests(n, "trial"), -reading[n].distinct, n not in timing))
    rising = len(times := reading[names[0]].read(cells.time)) > 10 and (np.diff(times) > 0).all()
    if timing == names[:1] and suggests(names[0], "time") and not rising:
        return reading.columns.setdefault("rt", names[0])
    raise which_column("rt", names, "No column is clearly named as the reaction time. ")


def _unit(reading: Reading, times: Array, stated: str | None) -> str:
    typical = float(np.median(times))
    likely = "s" if typical < _SECONDS_BELOW else "ms" if typical >= _MILLISECONDS_FROM else ""
    # Our own files are in the unit that they name, however a student hammered the keys.
    if stated and (reading.choices.unit or reading.own_test or likely in (stated, "")):
        return stated
    # Small whole numbers are as likely to be such a student's milliseconds.
    if not stated and ((likely == "s" and (times % 1).any()) or (likely == "ms" and typical < 1e5)):
        return likely
    text = f"The times under {reading.columns['rt']} are typically {typical:g}. In which unit?"
    raise Question.about("unit", text, sorted(UNITS, key=lambda unit: unit != likely))
