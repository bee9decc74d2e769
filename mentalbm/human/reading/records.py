"""A sheet's trials as records that can be pooled, with each row that is left out counted."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells, equations, limits
from mentalbm.human.reading.column_search import ColumnSearch
from mentalbm.human.reading.columns import Column, varies_within
from mentalbm.human.reading.equations import OPERATION_NUMBER
from mentalbm.human.reading.left_out import LeftOut
from mentalbm.human.reading.names import column_called
from mentalbm.human.reading.recognition import Trials
from mentalbm.human.timed_test.run import RUN_COLUMN, TRIAL_COLUMN

# A trial or a mean. `error` is 1 or 0 for a trial, a rate for a mean, and NaN where unknown.
RECORD = np.dtype(
    [
        ("use", "i1"), ("a", "i2"), ("b", "i2"), ("person", "i4"),
        ("rt_ms", "f8"), ("error", "f8"), ("n", "i4"), ("slowest", "f8"),
    ]
)  # fmt: skip
# A record's use: it shows that the person took part; also how well they did; also their times.
PRESENT, ANSWERED, USABLE = range(3)


class Kind(NamedTuple):
    """Each kind of problem makes a table of its own."""

    operation: int
    format: str


@dataclass(frozen=True, eq=False)
class Records:
    kinds: dict[Kind, Array]  # each (rows,) of RECORD
    people: dict[str, int]  # their numbers by their labels; "" where the rows name nobody
    about: list[dict[str, str]]  # for each, the cells that are the same in all their rows
    left_out: Counter[LeftOut]

    def fingerprint(self) -> bytes:
        """The same for a file that was only renamed, or saved in another form."""
        digest = hashlib.sha256(ascii([sorted(self.kinds), list(self.people)]).encode())
        for _, rows in sorted(self.kinds.items()):
            content = [rows[name] for name in ("use", "a", "b", "person", "n")]
            content += [rows["rt_ms"].round(2), rows["error"].round(4)]
            digest.update(np.nan_to_num(np.column_stack(content), nan=-1).tobytes())
        return digest.digest()


def read_records(trials: Trials, seen_trials: dict[str, set[float]]) -> Records:
    """`seen_trials` has the trial numbers of each run of our own test, and gains this sheet's."""
    search, problems = trials.search, trials.problems
    found, choices = search.found, search.choices
    left_out, kept = search.left_out.copy(), np.ones(search.sheet.rows, bool)

    def leave_out(reason: LeftOut, rows: Array) -> None:
        left_out[reason] += int((rows & kept).sum())
        kept[rows] = False

    if found.own_test:
        leave_out(LeftOut.REPEATED, _repeats(trials, seen_trials))
    wanted = [n for name, n in OPERATION_NUMBER.items() if choices.operation in (name, None)]
    leave_out(LeftOut.OTHER_OPERATION, ~np.isin(problems.operation, wanted))
    present = kept.copy()
    leave_out(LeftOut.PRACTICE, trials.practice)
    leave_out(LeftOut.DISCARDED, trials.discarded)
    answered = kept.copy()
    present = present if found.own_test else answered.copy()  # who gave up in practice is listed
    if not choices.cleaning.keep_false:
        leave_out(LeftOut.FALSE_EQUATION, trials.true == 0)
        leave_out(LeftOut.NO_TRUTH, np.isnan(trials.true))
    leave_out(LeftOut.NO_TIME, np.isnan(trials.rt_ms))
    if search.roles.keys() & {"correct", "response"}:
        leave_out(LeftOut.NO_CORRECTNESS, np.isnan(trials.error))
    # Rows without a name belong to the sheet's only participant. Among several, to nobody.
    everyone = search.people()
    named = present & everyone.where(bool)
    labels = everyone.only(named).texts
    if len(labels) > 1:
        leave_out(LeftOut.NO_PARTICIPANT, ~named)
        present = named
    person = everyone.only(named).codes if len(labels) > 1 else np.zeros(present.sum(), int)

    rows = np.zeros(present.sum(), RECORD)
    rows["use"] = np.select([kept, answered], [USABLE, ANSWERED], PRESENT)[present]
    rows["a"], rows["b"], rows["person"] = problems.a[present], problems.b[present], person
    rows["rt_ms"], rows["error"] = trials.rt_ms[present], trials.error[present]
    rows["n"] = np.nan_to_num(search.read("n", cells.count))[present]
    rows["slowest"] = choices.cleaning.slowest(found.typed)
    formats, operation = _formats(search).only(present), problems.operation[present]
    limits.check(formats.distinct, limits.FORMATS, "formats")
    kinds = {
        Kind(number, name): rows[(operation == number) & (formats.codes == code)]
        for code, name in enumerate(formats.texts)
        for number in np.unique(operation[formats.codes == code]).astype(int).tolist()
    }
    people = {label: number for number, label in enumerate(labels) if present.any()}
    about = _about(search, named if named.any() else present) if people else []
    return Records(kinds, people, about, +left_out)


def _formats(search: ColumnSearch) -> Column:
    """The name of each row's format, from a column's word for it and from the problem's text."""
    roles, rows = search.roles, search.sheet.rows
    nothing = Column([""], np.zeros(rows, np.uint8))
    if "format" in search.decided and "format" not in roles:
        return nothing
    stated = search[roles["format"]] if "format" in roles else nothing
    if "problem" in roles:
        in_words = search[roles["problem"]].where(_in_words)
    else:
        in_words = np.isnan(search.read("a", cells.number))
    names = Column.of([cells.format_of(text, w) for text in stated.texts for w in (False, True)])
    return Column(names.texts, names.codes[2 * stated.codes.astype(int) + in_words])


def _in_words(cell: str) -> bool:
    equation = equations.equation(cell)
    return equation is not None and equation.in_words


def _about(search: ColumnSearch, rows: Array) -> list[dict[str, str]]:
    """For each person of these rows, their name, and their class, age group and the like."""
    person, participant = search.people().only(rows).codes, search.roles.get("participant")
    first_rows = np.flatnonzero(rows)[np.unique(person, return_index=True)[1]]
    names = [name for name in search.free() if not varies_within(person, search[name].codes[rows])]
    columns = {name: search[name].at(first_rows) for name in filter(None, [*names, participant])}
    return [
        {name: cells.printable(texts[number]) for name, texts in columns.items()}
        for number in range(len(first_rows))
    ]


def _repeats(trials: Trials, seen_trials: dict[str, set[float]]) -> Array:
    """A mask (rows,) of the trials of our own test that came before, here or in another file."""
    search, repeats = trials.search, np.zeros(len(trials.rt_ms), bool)
    runs, numbers = (column_called(search.sheet.header, n) for n in (RUN_COLUMN, TRIAL_COLUMN))
    if runs and numbers:
        # A line cut short must not stand in for its whole copy.
        whole = np.flatnonzero(trials.discarded | ~np.isnan(trials.error))
        keys = search[runs].labels.at(whole), search[numbers].read(cells.whole)[whole].tolist()
        for row, run, number in zip(whole.tolist(), *keys, strict=True):
            seen = seen_trials.setdefault(run, set())
            repeats[row] = number in seen
            seen.add(number)
    return repeats
