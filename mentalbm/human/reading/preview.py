"""The outcome of an import, as plain data: how each file was read, and the pooled tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mentalbm.errors import InputError
from mentalbm.human.reading.choices import ROLES, Choices, Question, Recognised
from mentalbm.human.reading.left_out import LeftOut, describe_counts
from mentalbm.human.reading.sheets import DataFile, Sheet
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
    sample: tuple[tuple[str, ...], ...] = ()  # a few rows; with problems, once those are found
    recognised: Recognised = field(default_factory=Recognised)
    question: Question | None = None
    error: str | None = None  # why it cannot be read; the other files are imported without it
    skipped: str | None = None  # why it has nothing to add

    @property
    def header(self) -> tuple[str, ...]:
        return self.sheet.header if self.sheet else ()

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
        facts += ["typed answers"] * found.typed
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
        files = dict.fromkeys(each.file for each in self.readings)
        return [f"{file.name}: {damage}" for file in files for damage in file.damaged]

    def require_tables(self) -> tuple[HumanTable, ...]:
        """Or refuse, in the words of the command line."""
        if self.tables:
            return self.tables
        alike: dict[str, list[str]] = {}
        for each in sorted(self.readings, key=lambda each: not each.question):
            if cause := each.question.for_commands() if each.question else each.error:
                alike.setdefault(cause, []).append(each.name)
        causes = [f"{some(names, 3)}: {cause}" for cause, names in alike.items()]
        if causes[5:]:
            causes[5:] = [f"There are {len(causes) - 5} more causes."]
        raise InputError("\n".join(filter(None, [*causes, *self.damaged, self.error])))

    def report(self) -> Iterator[str]:
        """What was recognised and left out, a line at a time. Files read alike share a line."""
        alike: dict[str, list[Reading]] = {}
        for reading in self.readings:
            alike.setdefault(reading.describe(), []).append(reading)
        for description, readings in alike.items():
            most = len(readings) if readings[0].error else 3
            yield f"{some([each.name for each in readings], most)}: {description}"
        yield from self.damaged
        used = [each.recognised for each in self.readings if each.usable]
        rules = {self.choices.cleaning.describe(r.typed) for r in used if r.rows == "trials"}
        yield from (f"Cleaning: {rule}." for rule in sorted(rules))
        yield f"Kept {self.kept:,} of {self.rows:,} rows."
        if self.left_out:
            yield f"Left out: {describe_counts(self.left_out)}."
        yield from self.notes
        for table in self.tables:
            yield from _flagged(table)
            people = {None: "", 1: ", 1 person"}.get(table.people, f", {table.people} people")
            what = table.operation.capitalize()
            what += f" ({table.format})" if several_formats(self.tables) else ""
            yield f"{what}: {len(table.rt_ms)} problems{people}."


def _flagged(table: HumanTable) -> Iterator[str]:
    if roster := table.roster:
        for (flag, rule), raised in zip(FLAGS.items(), roster.flags.T, strict=True):
            if names := [roster.name_of(person) for person in np.flatnonzero(raised).tolist()]:
                fate = "still counted" if roster.counted[raised].any() else "left out"
                yield f"Flagged as {flag} ({rule}), and {fate}: {some(names, 10)}."
