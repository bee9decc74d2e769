"""Telling what a sheet's columns hold. Each step takes its columns from those that are left."""

from dataclasses import dataclass, replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, limits
from mentalbm.human.reading.answer_columns import (
    find_marks,
    find_shown,
    find_typed,
    score_responses,
)
from mentalbm.human.reading.choices import ROW_KINDS, Question
from mentalbm.human.reading.cleaning import SLOWEST_MS
from mentalbm.human.reading.column_search import ColumnSearch, Problems, which_column
from mentalbm.human.reading.columns import varies_within
from mentalbm.human.reading.names import suggests
from mentalbm.human.reading.problem_columns import find_problems
from mentalbm.human.reading.time_columns import find_times
from mentalbm.human.reading.truth_column import ask_about_unused, find_truth
from mentalbm.jobs.steps import Progress, Steps


@dataclass(frozen=True, eq=False)
class Trials:
    """The rows that have a problem, false equations too. Arrays are (rows,), NaN where unknown."""

    search: ColumnSearch
    problems: Problems
    rt_ms: Array
    practice: Array
    discarded: Array
    true: Array  # 0 for a false equation
    error: Array  # 1 or 0 for a trial, and a rate for a mean


def recognise(search: ColumnSearch) -> Steps[Trials]:
    """Fills in `search.found`. Raises a Question where the sheet can be read in several ways."""
    found = search.found
    if not search.sheet.rows:
        raise InputError("It has a header, but no rows below it.")
    problems = find_problems(search)
    yield Progress(0.3)
    rt_ms = find_times(search)
    yield Progress(0.7)
    wrong = find_marks(search)
    _find_participant(search, problems)
    practice = _find_practice(search)
    search.choose("discarded", search.named("discarded"))
    discarded = search.read("discarded", cells.is_discarded) == 1
    _find_format(search)

    counting = ~(practice | discarded | np.isnan(rt_ms))
    if np.isnan(problems.shown[counting]).all():  # feedback may give the answer too
        problems = replace(problems, shown=np.full(len(counting), np.nan))
    problems = replace(problems, shown=find_shown(search, problems, wrong))
    shown = ~np.isnan(problems.shown)
    true = find_truth(search, wrong, rt_ms) if "truth" in search.roles or not shown.any() else None
    told = true is not None or bool(shown.any())
    if true is None:
        true = (~shown | (problems.shown == problems.results)).astype(float)
    found.typed = (true == 1).all().item() and find_typed(search, problems, wrong)
    found.verified = told and not found.typed
    error = wrong if "correct" in search.roles else score_responses(search, problems, true)

    found.rows = search.choices.rows or _kind_of_rows(search, problems, rt_ms)
    if found.rows == "means":
        error = _find_error_rates(search)
    elif not search.roles.keys() & {"correct", "response"}:
        unclear = search.named("correct", "error", unless=("expected", "running"))
        if unclear and "correct" not in search.decided:
            raise which_column(
                "correct", unclear, f"{unclear[0]} is not 1/0, true/false or yes/no. "
            )
        found.notes.append("Nothing tells right from wrong, so all trials count as right.")
    # A column called "answer" may be the answer sheet, and not what people typed.
    produced = found.typed and not (
        suggests(search.roles["response"], "result")
        and (search.read("response", cells.whole) == problems.results).all()
    )
    if not (told or produced or "truth" in search.decided or search.choices.cleaning.keep_false):
        ask_about_unused(search, problems, wrong, rt_ms, counting)
    return Trials(search, problems, rt_ms, practice, discarded, true, error)


def _find_participant(search: ColumnSearch, problems: Problems) -> None:
    # An "id" that is new on every row, or that follows the problem, numbers no people.
    named = search.named("participant") or [
        name
        for name in search.named("identifier")
        if varies_within(search[name].codes, problems.numbers)
    ]
    if named and "participant" not in search.decided and not suggests(named[0], "participant"):
        codes = search[named[0]].codes
        if codes.max() == 1 and np.count_nonzero(np.diff(codes)) > 1:
            raise which_column("participant", named, f"{named[0]} goes to and fro. ")
    search.choose("participant", named, lambda name: search[name].labels.codes)


def _find_practice(search: ColumnSearch) -> Array:
    """A mask (rows,)."""

    def marked(name: str) -> Array:
        yes = search[name].where(cells.yes_or_no) & (not suggests(name, "condition"))
        return yes | search[name].where(cells.is_practice)  # but block 1 is not "yes"

    labels = [name for name in search.named("condition") if marked(name).any()]
    flags = search.named("practice", holding=cells.yes_or_no)
    name = search.choose("practice", flags or labels, marked)
    return marked(name) if name else np.zeros(search.sheet.rows, bool)


def _find_format(search: ColumnSearch) -> None:
    """Words take far longer than digits, so each format gets a table of its own."""

    def fits(name: str) -> bool:
        values = search[name].values
        if suggests(name, "format"):
            return 0 < len(values) <= limits.FORMATS
        return len(values) > 1 and all(map(cells.known_format, values))

    if not search.found.own_test:
        search.choose("format", list(filter(fits, search.coded())), lambda n: search[n].codes)


def _rates(search: ColumnSearch) -> list[str]:
    return search.named("error_rate", holding=cells.share) or search.named(
        "error", "correct", unless=("expected", "running"), holding=cells.share
    )


def _kind_of_rows(search: ColumnSearch, problems: Problems, rt_ms: Array) -> str:
    roles = search.roles
    if suggests(roles["rt"], "mean") or roles.keys() & {"error_rate", "n"}:
        return "means"
    asked = problems.numbers * search.people().distinct + search.people().codes
    once = len(np.unique(asked + 1j * np.nan_to_num(problems.shown))) == len(asked)
    fractions = any((search[name].read(cells.share) % 1 > 0).any() for name in _rates(search))
    # Under "n", trials are numbered from 0 or 1, whereas means have many trials each.
    counted = any((search[name].read(cells.count) > 1).all() for name in search.named("n"))
    judged = roles.keys() & {"correct", "response"}
    if (once and counted) or (not judged and (search.named("error_rate") or (once and fractions))):
        return "means"
    single = judged or "participant" in roles or search.found.verified or search.named("trial")
    if single or not once:
        return "trials"
    # A slip of the finger or of attention shows in a single trial, but in no mean.
    typical, shortest = np.median(np.nan_to_num(rt_ms)), search.choices.cleaning.min_ms
    odd = ((rt_ms < shortest) & (typical >= shortest)) | (rt_ms > max(SLOWEST_MS, 3 * typical))
    if odd.any():
        text = (
            f"Each problem comes once, as in a table of means, but {rt_ms[odd][0]:g} ms under "
            f"{roles['rt']} looks like a single trial. What does a row hold?"
        )
        raise Question.about("rows", text, ROW_KINDS)
    search.found.notes.append("Each problem comes once, so its time is taken as a mean.")
    return "means"


def _find_error_rates(search: ColumnSearch) -> Array:
    """(rows,), in a sheet of means."""
    search.found.typed = False
    for role in ("correct", "response", "expected"):  # accuracies may happen to be all 0 or 1
        search.roles.pop(role, None)
    search.choose("n", search.named("n", holding=cells.count))
    name = search.choose("error_rate", _rates(search)) or ""
    percent = suggests(name, "percent")
    if not percent and (search.read("error_rate", cells.number) > 1).any():
        percent = True
        search.found.notes.append(f"{name} goes above 1, so it is taken as a percentage.")
    rates = search.read("error_rate", lambda cell: cells.share(cell, percent))
    if len(lines := search.sheet.lines[(rates < 0) | (rates > 1)]):
        raise InputError(f"Line {lines[0]} has a value under {name} that cannot be a rate.")
    return 1 - rates if suggests(name, "correct") else rates
