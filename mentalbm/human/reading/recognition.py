"""Telling what a sheet's columns hold, from their names and their values together."""

import numpy as np

from mentalbm.errors import InputError
from mentalbm.human.reading import cells, limits
from mentalbm.human.reading.answer_columns import (
    find_correctness,
    find_responses,
    find_verification,
)
from mentalbm.human.reading.choices import ROW_KINDS, Choices, OpenQuestion, Question, Recognised
from mentalbm.human.reading.cleaning import SLOWEST_MS
from mentalbm.human.reading.column_search import ColumnSearch
from mentalbm.human.reading.names import suggests
from mentalbm.human.reading.problem_columns import Problems, find_problems
from mentalbm.human.reading.sample import Sample
from mentalbm.human.reading.time_columns import find_times, find_unit


def recognise(sample: Sample, choices: Choices, found: Recognised) -> None:
    """Fill in `found`, and narrow the sample to the rows with problems.

    Each step takes its columns from those that the earlier ones left.
    Raises OpenQuestion where the sheet can be read in more than one way.
    """
    search = ColumnSearch(sample, choices, found)
    if not len(sample):
        raise InputError("It has a header, but no rows below it.")
    summaries = sample.read(sample.header[0], cells.is_summary) == 1
    if 0 < summaries.mean() < 0.4:  # more of them would be a condition's label
        found.summaries = True
        sample.narrow(~summaries)
    problems = find_problems(search)
    find_times(search)
    find_unit(search)
    find_correctness(search)
    _find_participant(search, problems)
    _find_practice_and_discarded(search)
    verified = find_verification(search, problems)
    find_responses(search, problems, verified)
    _find_kind_of_rows(search, problems, verified)
    _find_format(search)
    found.about = tuple(_about_people(search))


def _find_participant(search: ColumnSearch, problems: Problems) -> None:
    groups = search.sample.groups
    named = search.in_use(search.named("participant"))
    # An "id" that is new on nearly every row, or that follows the problem, numbers no people.
    keys = problems.a * 1000 + problems.b
    vague = [
        name
        for name in search.in_use(search.named("identifier"))
        if (count := groups(name).max() + 1) < len(search.sample)
        and len(np.unique(np.column_stack([groups(name), keys]), axis=0)) > count
    ]
    search.choose("participant", named or vague, groups)


def _find_practice_and_discarded(search: ColumnSearch) -> None:
    flags = search.holding(cells.yes_or_no, search.named("practice"))
    labels = [
        n for n in search.named("condition") if search.sample.read(n, cells.is_practice).any()
    ]
    search.choose("practice", flags or labels, search.reader(cells.is_practice))
    search.choose("discarded", search.named("discarded"))


def _find_kind_of_rows(search: ColumnSearch, problems: Problems, verified: bool) -> None:
    rates = search.named("error_rate") or search.named(
        "error", "correct", unless=("expected", "running")
    )
    rates = search.holding(cells.share, rates)
    search.found.rows = search.choices.rows or _likely_rows(search, problems, verified, rates)
    if search.found.rows == "means":
        if not rates and "correct" not in search.decided and "correct" in search.columns:
            rates = [search.columns["correct"]]  # accuracies that happen to be all 0 or 1
        for role in ("correct", "response", "expected"):
            search.columns.pop(role, None)
        search.found.typed = False
        _find_rates_and_counts(search, rates)
    elif not search.columns.keys() & {"correct", "response"}:
        unclear = search.in_use(search.named("correct", "error", unless=("expected", "running")))
        if unclear and "correct" not in search.decided:
            why = f"{unclear[0]} is not 1/0, true/false or yes/no. "
            search.ask("correct", unclear, why)
        search.found.notes.append("Nothing tells right from wrong, so all trials count as right.")


def _likely_rows(search: ColumnSearch, problems: Problems, verified: bool, rates: list[str]) -> str:
    if suggests(search.columns["rt"], "mean") or search.columns.keys() & {"error_rate", "n"}:
        return "means"
    people = search.columns.get("participant")
    who = search.sample.texts(people) if people else [""] * len(problems.a)
    shown = np.nan_to_num(problems.shown)
    rows = zip(who, problems.a, problems.b, problems.operations, shown, strict=True)
    once = len(set(rows)) == len(who)
    fractions = any(0 < each < 1 for n in rates for each in search.sample.read(n, cells.share))
    # Under "n", trials are numbered from 0 or 1, whereas means have many trials each.
    counted = any((search.sample.read(name, cells.count) > 1).all() for name in search.named("n"))
    judged = search.columns.keys() & {"correct", "response"}
    rated = search.named("error_rate") or (once and fractions)
    if (once and counted) or (rated and not judged):
        return "means"
    if once and not (judged or people or verified or search.named("trial")):
        _ask_if_no_means(search)
        search.found.notes.append("Each problem comes once, so its time is taken as a mean.")
        return "means"
    return "trials"


def _ask_if_no_means(search: ColumnSearch) -> None:
    """A slip of the finger or of attention shows in a single trial, but in no mean."""
    found = search.found
    times = search.sample.read(
        found.columns["rt"], lambda t: cells.milliseconds(t, found.unit or "ms", found.thousands)
    )
    times = times[times > 0]
    typical, shortest = np.median(times), search.choices.cleaning.min_ms
    odd = ((times < shortest) & (typical >= shortest)) | (times > max(SLOWEST_MS, 3 * typical))
    misaligned = any(block.overflowing.any() for block in search.sample.sheet.blocks)
    if odd.any() and not misaligned:  # which is refused, for its own cause
        text = (
            f"Each problem comes once, as in a table of means, but {times[odd][0]:g} ms under "
            f"{found.columns['rt']} looks like a single trial. What does a row hold?"
        )
        raise OpenQuestion(Question.about("rows", text, ROW_KINDS))


def _find_format(search: ColumnSearch) -> None:
    """Words take far longer than digits, so each format gets a table of its own."""

    def fits(name: str) -> bool:
        values = search.sample.values(name)
        if suggests(name, "format"):
            return 0 < len(values) <= limits.FORMATS
        return len(values) > 1 and all(map(cells.known_format, values))

    search.found.formats_apart = "format" in search.columns or "format" not in search.decided
    if not search.found.own_test:
        search.choose("format", list(filter(fits, search.free())), search.sample.groups)


def _about_people(search: ColumnSearch) -> list[str]:
    """The free columns that have one value for each person, such as their class or age group."""
    people = search.columns.get("participant")
    who = search.sample.texts(people) if people else [""] * len(search.sample)
    count = len(set(who))
    return [
        name
        for name in search.free()
        if len(set(zip(who, search.sample.texts(name), strict=True))) == count
        and search.sample.values(name)
    ]


def _find_rates_and_counts(search: ColumnSearch, rates: list[str]) -> None:
    search.choose("error_rate", rates)
    search.choose("n", search.holding(cells.count, search.named("n")))
    if name := search.columns.get("error_rate"):
        above_one = bool((search.sample.read(name, cells.number) > 1).any())
        search.found.percent = suggests(name, "percent") or above_one
        if above_one and not suggests(name, "percent"):
            search.found.notes.append(f"{name} goes above 1, so it is taken as a percentage.")
