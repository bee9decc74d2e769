"""The outcome of an import: how each file was read, and the pooled tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mentalbm.bundles import hand_in_count
from mentalbm.errors import InputError
from mentalbm.human.reading.choices import Choices
from mentalbm.human.reading.cleaning import LeftOut, describe_counts
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import ROLES
from mentalbm.human.roster import FLAGS
from mentalbm.human.table import HumanTable, several_formats

_UNIT_NAMES = {"ms": "milliseconds", "s": "seconds"}


def some(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + more


@dataclass(eq=False)
class Preview:
    choices: Choices
    readings: list[Reading]
    tables: tuple[HumanTable, ...] = ()  # by operation and format; none while a file asks
    rows: int = 0  # of the files in use: those kept and those left out
    left_out: Counter[LeftOut] = field(default_factory=Counter)  # rows, by their first reason
    notes: list[str] = field(default_factory=list)
    error: str | None = None  # of the files together

    @property
    def used(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.usable]

    @property
    def kept(self) -> int:
        return self.rows - sum(self.left_out.values())

    @property
    def damaged(self) -> list[str]:
        """Each result code that cannot be read, with its file."""
        files = dict.fromkeys(reading.file for reading in self.readings)
        return [f"{file.name}: {damage}" for file in files for damage in file.codes.damaged]

    def count(self) -> str:
        """A hand-in is a file, or one of the results that were pasted or sent through a form."""
        results = {r.file: len(r.file.codes.about) for r in self.readings}
        read = {r.file for r in self.readings} - {r.file for r in self.readings if not r.usable}
        handed_in = sum(max(n + file.codes.unread, 1) for file, n in results.items())
        return hand_in_count(handed_in, sum(max(results[file], 1) for file in read))

    def require_tables(self) -> tuple[HumanTable, ...]:
        """Or refuse, in the words of the command line."""
        if self.tables:
            return self.tables
        alike: dict[str, list[str]] = {}
        for reading in sorted(self.readings, key=lambda reading: not reading.question):
            asked = reading.question and reading.question.for_commands()
            if cause := asked or reading.error:
                alike.setdefault(cause, []).append(reading.name)
        causes = [f"{', '.join(names)}: {cause}" for cause, names in alike.items()]
        count = self.count() if len(self.readings) > 1 else ""
        raise InputError("\n".join(filter(None, [*causes, *self.damaged, self.error, count])))

    def report(self) -> Iterator[str]:
        """What was recognised and left out, a line at a time. Files read alike share a line."""
        alike: dict[str, list[Reading]] = {}
        for reading in self.readings:
            alike.setdefault(_describe(reading), []).append(reading)
        for description, readings in alike.items():
            most = 3 if readings[0].usable else len(readings)
            yield f"{some([reading.name for reading in readings], most)}: {description}"
        yield from self.damaged
        used = [reading for reading in self.used if reading.rows == "trials"]
        rules = {self.choices.cleaning.describe(r.typed, r.verified) for r in used}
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


def _describe(reading: Reading) -> str:
    if reading.error:
        return f"skipped. {reading.error}"
    columns = [f"{role} = {reading.columns[role]}" for role in ROLES if role in reading.columns]
    facts = [reading.rows, reading.operation, _UNIT_NAMES.get(reading.unit or "")]
    facts.append("typed answers" if reading.typed else None)
    return " ".join([f"{', '.join(filter(None, facts))}; {', '.join(columns)}.", *reading.notes])


def describe_size(table: HumanTable) -> str:
    problems = "1 problem" if len(table.rt_ms) == 1 else f"{len(table.rt_ms):,} problems"
    return problems + {None: "", 1: ", 1 person"}.get(table.people, f", {table.people} people")


def _flagged(table: HumanTable) -> Iterator[str]:
    if roster := table.roster:
        for (flag, rule), raised in zip(FLAGS.items(), roster.flags.T, strict=True):
            if names := [roster.name_of(person) for person in np.flatnonzero(raised).tolist()]:
                fate = "still counted" if roster.counted[raised].any() else "left out"
                yield f"Flagged as {flag} ({rule}), and {fate}: {some(names, 10)}."
