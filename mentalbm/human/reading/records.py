"""Turning a sheet's rows into numbers, once its columns are known."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, limits
from mentalbm.human.reading.choices import Choices, Recognised
from mentalbm.human.reading.left_out import LeftOut
from mentalbm.human.reading.names import column_called, suggests
from mentalbm.human.reading.sample import read_column, read_equations, right_answers
from mentalbm.human.reading.sheets import Block, Sheet
from mentalbm.human.timed_test.run import RUN_COLUMN, TRIAL_COLUMN
from mentalbm.jobs.steps import Progress, Steps, part

# A trial or a mean. `error` is 1 or 0 for a trial, a rate for a mean, and NaN where unknown.
RECORD = np.dtype(
    [
        ("use", "i1"), ("a", "i2"), ("b", "i2"), ("person", "i4"),
        ("rt_ms", "f8"), ("error", "f8"), ("n", "i4"), ("slowest", "f8"),
    ]
)  # fmt: skip
# A record's use: it shows that the person took part; also how well they did; also their times.
PRESENT, ANSWERED, USABLE = range(3)
LONGEST_MS = 86_400_000


class Kind(NamedTuple):
    """Each kind of problem makes a table of its own."""

    operation: int
    format: str


@dataclass
class Records:
    blocks: list[tuple[Kind, Array]] = field(default_factory=list)  # each (rows,) of RECORD
    people: dict[str, int] = field(default_factory=dict)  # "" where the rows name nobody
    about: list[dict[str, str]] = field(default_factory=list)  # cells of each one's first row
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    verified: bool = False  # some equations were false
    unread: str = ""  # an example of what looks like a problem, but cannot be read as one
    fingerprint: bytes = b""  # the same for a file that was only renamed or saved in another form

    @property
    def kinds(self) -> set[Kind]:
        return {kind for kind, _ in self.blocks}


def read_records(
    sheet: Sheet, found: Recognised, choices: Choices, seen_trials: dict[str, set[float]]
) -> Steps[Records]:
    """The rows that count. `seen_trials` has the trial numbers of each run of our own test."""
    records = Records()
    digests = defaultdict[Kind, "hashlib._Hash"](hashlib.sha256)
    for done, block in enumerate(sheet.blocks):
        yield Progress(done / len(sheet.blocks))
        for kind, rows in _BlockReader(sheet, block, found, records, choices).read(seen_trials):
            records.blocks.append((kind, rows))
            content = [rows[name] for name in ("use", "a", "b", "person", "n")]
            content += [rows["rt_ms"].round(2), rows["error"].round(4)]
            numbers = np.nan_to_num(np.column_stack(content), nan=-1)
            digests[kind].update(numbers.tobytes())
        limits.check(len({kind.format for kind in digests}), limits.FORMATS, "formats")
    if "" in records.people and len(records.people) > 1:
        yield from part(_place_the_nameless(records), 0, 1)
    contents = sorted((kind, digest.digest()) for kind, digest in digests.items())
    records.fingerprint = hashlib.sha256(ascii([contents, list(records.people)]).encode()).digest()
    return records


def _place_the_nameless(records: Records) -> Steps[None]:
    """Rows without a name belong to the sheet's only participant. Among several, to nobody."""
    nobody = records.people.pop("")
    for place, (kind, rows) in enumerate(records.blocks):
        nameless = rows["person"] == nobody
        if len(records.people) == 1:
            rows["person"][nameless] = next(iter(records.people.values()))
        elif nameless.any():
            lost = int((nameless & (rows["use"] == USABLE)).sum())
            records.left_out += Counter({LeftOut.NO_PARTICIPANT: lost})
            records.blocks[place] = kind, rows[~nameless]
        yield Progress(1.0)


def _is_discarded(cell: str) -> bool:
    return not cells.is_missing(cell) and cells.yes_or_no(cell) != 0


class _BlockReader:
    """Turns one block into records, and counts the rows that it leaves out."""

    def __init__(
        self, sheet: Sheet, block: Block, found: Recognised, records: Records, choices: Choices
    ) -> None:
        self.sheet, self.block, self.found, self.records = sheet, block, found, records
        self.columns, self.choices = found.columns, choices
        self.kept = np.ones(len(block.lines), bool)
        self._split: dict[str, list[str]] = {}

    def read(self, seen_trials: dict[str, set[float]]) -> list[tuple[Kind, Array]]:
        found, choices = self.found, self.choices
        a, b, operation, shown = self._problems()
        unit = found.unit or "ms"
        rt_ms = self._read("rt", lambda cell: cells.milliseconds(cell, unit, found.thousands))
        rt_ms[~((rt_ms > 0) & (rt_ms < LONGEST_MS))] = np.nan
        self._leave_out(LeftOut.NO_PROBLEM, np.isnan(a + b))
        self._note_unread(~self.kept & ~np.isnan(rt_ms))
        if found.summaries:
            summaries = read_column(self.block.column(0), cells.is_summary) == 1
            self._leave_out(LeftOut.SUMMARY, summaries)
        self._refuse_overflow()
        self._refuse_other_header()
        if found.own_test:
            self._leave_out(LeftOut.REPEATED, self._repeats(seen_trials))
        numbers = cells.OPERATION_NUMBER
        wanted = [numbers[choices.operation]] if choices.operation else list(numbers.values())
        self._leave_out(LeftOut.OTHER_OPERATION, ~np.isin(operation, wanted))
        present = self.kept.copy()
        if "practice" in self.columns:
            self._leave_out(LeftOut.PRACTICE, self._practice())
        if "discarded" in self.columns:
            self._leave_out(LeftOut.DISCARDED, self._read("discarded", _is_discarded) == 1)
        answered = self.kept.copy()
        present = present if found.own_test else answered  # who gave up in practice is listed too
        answers = right_answers(a, b, operation)
        true = self._truth(shown, answers)
        self.records.verified |= bool((true[self.kept] == 0).any())
        if not choices.cleaning.keep_false:
            self._leave_out(LeftOut.FALSE_EQUATION, true == 0)
            self._leave_out(LeftOut.NO_TRUTH, np.isnan(true))
        self._leave_out(LeftOut.NO_TIME, np.isnan(rt_ms))
        error = self._error_rates() if found.rows == "means" else self._errors(answers, true)
        counts = np.nan_to_num(self._read("n", cells.count))

        rows = np.zeros(present.sum(), RECORD)
        use = np.select([self.kept, answered], [USABLE, ANSWERED], PRESENT)
        values = {"use": use, "a": a, "b": b, "rt_ms": rt_ms, "error": error, "n": counts}
        for name, column in values.items():
            rows[name] = column[present]
        rows["person"] = self._people(present)
        rows["slowest"] = choices.cleaning.slowest(found.typed)
        names, formats = self._formats()
        kinds = (formats * len(numbers) + np.nan_to_num(operation))[present].astype(int)
        return [
            (Kind(each % len(numbers), names[each // len(numbers)]), rows[kinds == each])
            for each in np.unique(kinds).tolist()
        ]

    def _formats(self) -> tuple[list[str], Array]:
        """The formats' names, and each row's index in them (rows,)."""
        if not self.found.formats_apart:
            return [""], np.zeros(len(self.kept), int)
        problems = self._texts(self.columns.get("problem") or self.columns["a"])
        names: dict[str, int] = {}

        def index(stated: str, problem: str) -> int:
            return names.setdefault(cells.format_of(stated, problem), len(names))

        if column := self.columns.get("format"):
            formats = np.fromiter(map(index, self._texts(column), problems), float)
        else:
            formats = read_column(problems, partial(index, ""))
        return list(names), formats

    def _note_unread(self, rows: Array) -> None:
        if rows.any() and "problem" in self.columns and not self.records.unread:
            texts = np.array(self._texts(self.columns["problem"]), object)[rows]
            self.records.unread = cells.printable(next(filter(cells.like_a_problem, texts), ""))

    def _texts(self, name: str) -> list[str]:
        if name not in self._split:
            self._split[name] = self.block.column(self.sheet.header.index(name))
        return self._split[name]

    def _read(self, role: str, read: Callable[[str], float]) -> Array:
        if role not in self.columns:
            return np.full(len(self.kept), np.nan)
        return read_column(self._texts(self.columns[role]), read)

    def _leave_out(self, reason: LeftOut, rows: Array) -> None:
        if count := int((rows & self.kept).sum()):
            self.records.left_out[reason] += count
            self.kept &= ~rows

    def _problems(self) -> Array:
        """(4, rows): a, b, the operation and the answer shown."""
        if "problem" in self.columns:
            return read_equations(self._texts(self.columns["problem"])).T
        operation = self._read("sign", self.choices.operation_of)
        if self.found.operation:
            operation[:] = cells.OPERATION_NUMBER[self.found.operation]
        a, b = self._read("a", cells.operand), self._read("b", cells.operand)
        return np.array([a, b, operation, np.full(len(a), np.nan)])

    def _refuse_overflow(self) -> None:
        if len(lines := self.block.lines[self.block.overflowing & self.kept]):
            raise InputError(
                f"Line {lines[0]} has more cells than the header, so its columns are misaligned. "
                "A decimal comma or a name with a comma may lack its quotation marks."
            )

    def _refuse_other_header(self) -> None:
        """Files joined end to end repeat their header, and may not agree on its order."""
        if self.kept.all():
            return
        places = {name.casefold(): place for place, name in enumerate(self.sheet.header)}
        used = list(self.columns.values())
        # For each cell, the place of the column that it names, or -1.
        named = np.array(
            [
                read_column(self._texts(n), lambda t: places.get(t.strip().casefold(), -1))
                for n in used
            ]
        )
        moved = (named >= 0) & (named != [[self.sheet.header.index(name)] for name in used])
        headers = ~self.kept & ((named >= 0).sum(axis=0) >= 2)
        if len(lines := self.block.lines[headers & moved.any(axis=0)]):
            raise InputError(
                f"Line {lines[0]} repeats the header with its columns in another order. "
                "Import the tables as separate files."
            )

    def _repeats(self, seen_trials: dict[str, set[float]]) -> Array:
        repeats = np.zeros(len(self.kept), bool)
        runs, trials = (column_called(self.sheet.header, n) for n in (RUN_COLUMN, TRIAL_COLUMN))
        if runs and trials:
            identifiers = self._texts(runs)
            numbers = read_column(self._texts(trials), cells.whole).tolist()
            # A line cut short must not stand in for its whole copy.
            for row in np.flatnonzero(self.kept & ~self._cut_short()).tolist():
                seen = seen_trials.setdefault(identifiers[row].strip().lower(), set())
                repeats[row] = numbers[row] in seen
                seen.add(numbers[row])
        return repeats

    def _cut_short(self) -> Array:
        unmarked = self._read("discarded", _is_discarded) != 1
        return unmarked & np.isnan(self._read("correct", cells.yes_or_no))

    def _practice(self) -> Array:
        marked = self._read("practice", cells.is_practice) == 1
        if not suggests(self.columns["practice"], "condition"):  # block 1 is not "yes"
            marked |= self._read("practice", cells.yes_or_no) == 1
        return marked

    def _truth(self, shown: Array, answers: Array) -> Array:
        if "truth" in self.columns:
            true = self._read("truth", self.choices.truth_of)
            return np.abs(true - self._marked_wrong()) if self.found.truth_said else true
        if "shown" in self.columns:
            shown = self._read("shown", cells.whole)
        return (np.isnan(shown) | (shown == answers)).astype(float)

    def _marked_wrong(self) -> Array:
        marks = self._read("correct", cells.yes_or_no)
        return marks if suggests(self.columns.get("correct", ""), "error") else 1 - marks

    def _errors(self, answers: Array, true: Array) -> Array:
        """(rows,): 1 for a wrong response, 0 for a right one, NaN where unknown."""
        if "correct" in self.columns:
            error = self._marked_wrong()
        elif "response" not in self.columns:
            return np.full(len(self.kept), np.nan)
        else:
            if "expected" in self.columns:
                given, wanted = (self._texts(self.columns[r]) for r in ("response", "expected"))
                labels = {text: cells.label(text) for text in {*given, *wanted}}
                wrong = np.array(
                    [labels[x] != labels[y] for x, y in zip(given, wanted, strict=True)]
                )
            elif self.found.typed:
                wrong = self._read("response", cells.whole) != answers
            else:
                verdicts = self._read("response", cells.yes_or_no)
                self._leave_out(LeftOut.NO_CORRECTNESS, np.isnan(verdicts))
                wrong = verdicts != true
            error = np.where(self._read("response", cells.is_missing) == 1, np.nan, wrong)
        self._leave_out(LeftOut.NO_CORRECTNESS, np.isnan(error))
        return error

    def _error_rates(self) -> Array:
        rates = self._read("error_rate", lambda cell: cells.share(cell, self.found.percent))
        if len(lines := self.block.lines[self.kept & ((rates < 0) | (rates > 1))]):
            name = self.columns["error_rate"]
            raise InputError(f"Line {lines[0]} has a value under {name} that cannot be a rate.")
        return 1 - rates if suggests(self.columns.get("error_rate", ""), "correct") else rates

    def _people(self, rows: Array) -> Array:
        """The number of the person in each of these rows. Newcomers are added to the records."""
        people, name = self.records.people, self.columns.get("participant")
        texts = np.array(self._texts(name) if name else [""] * len(rows), object)[rows].tolist()
        about = {n: self._texts(n) for n in (*self.found.about, *filter(None, [name]))}
        places = np.flatnonzero(rows)
        numbers = {}
        for text in dict.fromkeys(texts):
            numbers[text] = people.setdefault(cells.label(text), len(people))
            if numbers[text] == len(self.records.about):
                row = places[texts.index(text)]
                self.records.about.append({n: cells.printable(c[row]) for n, c in about.items()})
        return np.fromiter(map(numbers.__getitem__, texts), int, len(texts))
