"""The outcome of an import, as plain data: how each file was read, and the pooled tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mentalbm.errors import InputError
from mentalbm.human.reading.choices import ROLES, Choices, Question, Recognised
from mentalbm.human.reading.left_out import LeftOut, describe_counts
from mentalbm.human.reading.sheets import DataFile
from mentalbm.human.table import HumanTable

_UNIT_NAMES = {"ms": "milliseconds", "s": "seconds"}


@dataclass(frozen=True, eq=False)
class Reading:
    """One text file, or one sheet. At most one of question, error and skipped is set."""

    file: DataFile = field(repr=False)
    name: str
    header: tuple[str, ...] = ()
    sample: tuple[tuple[str, ...], ...] = ()  # a few rows; with problems, once those are found
    rows: int = 0  # below the header, and not empty
    recognised: Recognised = field(default_factory=Recognised)
    question: Question | None = None
    error: str | None = None
    skipped: str | None = None  # why it adds nothing, though the import goes on

    def describe(self) -> str:
        if self.skipped:
            return f"skipped. {self.skipped}"
        found = self.recognised
        columns = [f"{role} = {found.columns[role]}" for role in ROLES if role in found.columns]
        facts = [found.rows, found.operation, _UNIT_NAMES.get(found.unit or "")]
        facts += ["typed answers"] * found.typed
        return " ".join([f"{', '.join(filter(None, facts))}; {', '.join(columns)}.", *found.notes])


@dataclass(frozen=True, eq=False)
class Preview:
    choices: Choices
    readings: tuple[Reading, ...]
    tables: tuple[HumanTable, ...] = ()  # one for each operation; none while anything is open
    rows: int = 0  # of the files in use: those kept and those left out
    left_out: Mapping[LeftOut, int] = field(default_factory=dict)  # rows, by their first reason
    notes: tuple[str, ...] = ()
    error: str | None = None  # of the files together

    @property
    def kept(self) -> int:
        return self.rows - sum(self.left_out.values())

    def require_tables(self) -> tuple[HumanTable, ...]:
        """Or refuse, in the words of the command line."""
        causes = [
            f"{each.name}: {each.question.for_commands() if each.question else each.error}"
            for each in self.readings
            if each.question or each.error
        ]
        if causes[5:]:
            causes[5:] = [f"There are {len(causes) - 5} more files that cannot be read."]
        if causes or self.error:
            raise InputError("\n".join(causes) or self.error)
        return self.tables

    def report(self) -> Iterator[str]:
        """What was recognised and left out, a line at a time. Files read alike share a line."""
        alike: dict[str, list[str]] = {}
        for reading in self.readings:
            alike.setdefault(reading.describe(), []).append(reading.name)
        for description, names in alike.items():
            more = f" and {len(names) - 3} more" if names[3:] else ""
            yield f"{', '.join(names[:3])}{more}: {description}"
        used = [each.recognised for each in self.readings if not each.skipped]
        rules = {self.choices.cleaning.describe(r.typed) for r in used if r.rows == "trials"}
        yield from (f"Cleaning: {rule}." for rule in sorted(rules))
        yield f"Kept {self.kept:,} of {self.rows:,} rows."
        if self.left_out:
            yield f"Left out: {describe_counts(self.left_out)}."
        yield from self.notes
        for table in self.tables:
            people = {None: "", 1: ", 1 person"}.get(table.people, f", {table.people} people")
            yield f"{table.operation.capitalize()}: {len(table.rt_ms)} problems{people}."
