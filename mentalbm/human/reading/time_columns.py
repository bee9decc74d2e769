"""Finding the column of reaction times, and their unit."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import UNITS, OpenQuestion, Question
from mentalbm.human.reading.column_search import FEWEST_ROWS, ColumnSearch
from mentalbm.human.reading.names import suggests, words

# A median time below the first is in seconds, and from the second on in milliseconds.
_SECONDS_BELOW, _MILLISECONDS_FROM = 30, 150


def find_times(search: ColumnSearch) -> None:
    def numeric(names: list[str]) -> list[str]:
        return [name for name in names if search.sample.holds(name, cells.milliseconds, 0.5)]

    def read(name: str) -> Array:
        """Alike for a column in seconds and its copy in milliseconds."""
        times = search.sample.read(name, cells.milliseconds)
        return np.where(times < _SECONDS_BELOW, 1000 * times, times).round(3)

    if "rt" not in search.columns:
        search.decided.discard("rt")
        named = search.in_use(numeric(search.named("rt", unless=("not a time",))))
        # OpenSesame logs running averages, and repeats earlier screens' times on every row.
        if any(words(name) == "response time" for name in named):
            named = [n for n in named if words(n) not in ("avg rt", "average response time")]
        varying = [name for name in named if len(np.unique(read(name))) > 1]
        vague = [n for n in numeric(search.named("time")) if not _is_clock(search, n)]
        search.choose("rt", varying or named or vague, read)
        if "rt" in search.columns and len(search.sample) >= FEWEST_ROWS:
            _check_for_rivals(search, well_named=bool(named))
    if "rt" not in search.columns:
        if not (others := [n for n in numeric(search.free()) if not suggests(n, "correct")]):
            raise InputError("No column holds reaction times beside the problems.")
        search.ask("rt", others, "No column of numbers is named like a reaction time. ")


def _check_for_rivals(search: ColumnSearch, well_named: bool) -> None:
    """Ask, if the name is vague or the values are odd, and another column could be the times."""
    name = search.columns["rt"]
    plausible = _could_be_times(search, name)
    if search.found.own_test or (plausible and well_named):
        return
    others = [n for n in search.free() if not suggests(n, "not a time", "correct", "participant")]
    others = [each for each in others if suggests(each, "timing") or not plausible]
    rivals = [n for n in others if _could_be_times(search, n) and not _is_clock(search, n)]
    values = search.sample.values(name)
    # "time" with the values 1, 2 and 3 is the occasion of a test.
    occasion = len(values) <= 5 and not well_named and not suggests(name, *UNITS)
    if rivals or occasion:
        del search.columns["rt"]
        why = f"{name} holds only {', '.join(sorted(values))}. " if len(values) <= 5 else ""
        search.ask("rt", [*rivals, name], why)


def _could_be_times(search: ColumnSearch, name: str) -> bool:
    """Reaction times take many values: fractions of a few seconds, or hundreds of milliseconds."""
    times = search.sample.read(name, cells.milliseconds)
    times = times[times > 0]
    if len(np.unique(times)) < max(min(len(search.sample) / 3, 20), 4):
        return False
    typical = np.median(times)
    in_seconds = 0.15 <= typical < _SECONDS_BELOW and (times % 1 > 0).any()
    return bool(in_seconds or _MILLISECONDS_FROM <= typical < 100_000)


def _is_clock(search: ColumnSearch, name: str) -> bool:
    """Whether the values nearly always rise, as time stamps do."""
    rises = np.diff(search.sample.read(name, cells.milliseconds)) > 0
    return len(rises) >= 10 and bool(rises.mean() > 0.95)


def find_unit(search: ColumnSearch) -> None:
    name = search.columns["rt"]
    texts = search.sample.texts(name)
    named = [unit for unit in UNITS if suggests(name, unit)]
    stated = search.choices.unit or (named[0] if len(named) == 1 else None)
    if stated != "s":
        search.found.thousands = cells.thousands_marks(texts, stated == "ms")
    times = search.sample.read(name, lambda t: cells.milliseconds(t, "ms", search.found.thousands))
    if not (times > 0).any():
        raise InputError(f"The column {name} holds no times beside the problems.")
    own_units = [cells.split_unit(text)[1] for text in texts]
    times = times[(times > 0) & [unit is None for unit in own_units]]
    if not len(times):  # every cell names its unit
        search.found.unit = next(filter(None, own_units))
        return
    typical = float(np.median(times))
    likely = "s" if typical < _SECONDS_BELOW else "ms" if typical >= _MILLISECONDS_FROM else ""
    # Our own files are in the unit that they name, however a student hammered the keys.
    if search.choices.unit or (stated and (search.found.own_test or likely in (stated, ""))):
        search.found.unit = stated
    elif likely and not stated and typical < 100_000:
        search.found.unit = likely
        search.found.doubtful_unit = likely == "s" and not (times % 1).any()
    else:
        search.found.doubtful_unit = True
        text = f"The times under {name} are typically {typical:g}. In which unit?"
        raise OpenQuestion(Question.about("unit", text, UNITS))
