"""The outcome of an import, as plain data: how each file was read, and the pooled tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mentalbm.bundles import hand_in_count
from mentalbm.errors import InputError
from mentalbm.human.reading.choices import ROLES, Choices, Question, Recognised
from mentalbm.human.reading.columns import Sheet
from mentalbm.human.reading.left_out import LeftOut, describe_counts
from mentalbm.human.reading.sheets import DataFile
from mentalbm.human.roster import FLAGS
from mentalbm.human.table import HumanTable, several_formats

_UNIT_NAMES = {"ms": "milliseconds", "s": "seconds"}


def some(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + more


@dataclass(frozen=True, eq=False)
class Reading:
    """One text file, or one sheet. At most one of question, error and skipped is set."""

    file: DataFile = field(repr=False)
    name: str
    sheet: Sheet | None = field(default=None, repr=False)
    header: tuple[str, ...] = ()
    sample: tuple[tuple[str, ...], ...] = ()  # a few rows; with problems, once those are found
    recognised: Recognised = field(default_factory=Recognised)
    question: Question | None = None
    error: str | None = None  # why it cannot be read; the other files are imported without it
    skipped: str | None = None  # why it has nothing to add

    @property
    def rows(self) -> int:
        """Below the header, and not empty."""
        return self.sheet.rows if self.sheet else 0

    @property
    def usable(self) -> bool:
        return not (self.question or self.error or self.skipped)

    def skip(self, why: str) -> "Reading":
        return replace(self, question=None, error=None, skipped=why)

    def describe(self) -> str:
        if why := self.skipped or self.error:
            return f"skipped. {why}"
        found = self.recognised
        columns = [f"{role} = {found.columns[role]}" for role in ROLES if role in found.columns]
        facts = [found.rows, found.operation, _UNIT_NAMES.get(found.unit or "")]
        facts.append("typed answers" if found.typed else None)
        return " ".join([f"{', '.join(filter(None, facts))}; {', '.join(columns)}.", *found.notes])


@dataclass(frozen=True, eq=False)
class Preview:
    choices: Choices
    readings: tuple[Reading, ...]
    tables: tuple[HumanTable, ...] = ()  # by operation and format; none while a file asks
    rows: int = 0  # of the files in use: those kept and those left out
    left_out: Mapping[LeftOut, int] = field(default_factory=dict)  # rows, by their first reason
    notes: tuple[str, ...] = ()
    error: str | None = None  # of the files together

    @property
    def kept(self) -> int:
        return self.rows - sum(self.left_out.values())

    @property
    def damaged(self) -> list[str]:
        """Each result code that cannot be read, with its file."""
        files = dict.fromkeys(reading.file for reading in self.readings)
        return [f"{file.name}: {damage}" for file in files for damage in file.damaged]

    def count(self) -> str:
        """A hand-in is a file, or one of the results that were pasted or sent through a form."""
        results = {r.file: len(r.file.about) for r in self.readings}
        read = {r.file for r in self.readings} - {r.file for r in self.readings if not r.usable}
        handed_in = sum(max(n + len(file.damaged), 1) for file, n in results.items())
        return hand_in_count(handed_in, sum(max(results[file], 1) for file in read))

    def require_tables(self) -> tuple[HumanTable, ...]:
        """Or refuse, in the words of the command line."""
        if self.tables:
            return self.tables
        alike: dict[str, list[str]] = {}
        for reading in sorted(self.readings, key=lambda reading: not reading.question):
            asked = reading.question and reading.question.for_commands()
            if cause := asked or reading.error or reading.skipped:
                alike.setdefault(cause, []).append(reading.name)
        causes = [f"{', '.join(names)}: {cause}" for cause, names in alike.items()]
        count = self.count() if len(self.readings) > 1 else ""
        raise InputError("\n".join(filter(None, [*causes, *self.damaged, self.error, count])))

    def report(self) -> Iterator[str]:
        """What was recognised and left out, a line at a time. Files read alike share a line."""
        alike: dict[str, list[Reading]] = {}
        for reading in self.readings:
            alike.setdefault(reading.describe(), []).append(reading)
        for description, readings in alike.items():
            most = 3 if readings[0].usable else len(readings)
            yield f"{some([reading.name for reading in readings], most)}: {description}"
        yield from self.damaged
        used = [r.recognised for r in self.readings if r.usable and r.recognised.rows == "trials"]
        rules = {self.choices.cleaning.describe(found.typed, found.verified) for found in used}
        yield from (f"Cleaning: {rule}." for rule in sorted(rules))
        yield f"Kept {self.kept:,} of {self.rows:,} rows."
        if self.left_out:
            yield f"Left out: {describe_counts(self.left_out)}."
        yield from self.notes
        for table in self.tables:
            yield from _flagged(table)
            what = f" ({table.format})" if several_formats(self.tables) else ""
            yield f"{table.operation.capitalize()}{what}: {describe_size(table)}."
        yield self.count()


def describe_size(table: HumanTable) -> str:
    problems = "1 problem" if len(table.rt_ms) == 1 else f"{len(table.rt_ms):,} problems"
    return problems + {None: "", 1: ", 1 person"}.get(table.people, f", {table.people} people")


def _flagged(table: HumanTable) -> Iterator[str]:
    if roster := table.roster:
        for (flag, rule), raised in zip(FLAGS.items(), roster.flags.T, strict=True):
            if names := [roster.name_of(person) for person in np.flatnonzero(raised).tolist()]:
                fate = "still counted" if roster.counted[raised].any() else "left out"
                yield f"Flagged as {flag} ({rule}), and {fate}: {some(names, 10)}."
