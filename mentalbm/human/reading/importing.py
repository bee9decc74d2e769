"""From files that were read to pooled tables. Nothing here touches the disk."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading import cells
from mentalbm.human.reading.averaging import Averages, Person, average
from mentalbm.human.reading.choices import NO_COLUMN, Choices
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.file_readings import recognise_files
from mentalbm.human.reading.left_out import LeftOut, describe_counts
from mentalbm.human.reading.names import column_called
from mentalbm.human.reading.participants import ParticipantIndex
from mentalbm.human.reading.pooling import already_in, pooled, roster_of
from mentalbm.human.reading.preview import Preview, Reading
from mentalbm.human.reading.records import RECORD, USABLE, Kind, Records, read_records
from mentalbm.human.reading.sheets import DataFile, read_files
from mentalbm.human.table import HumanTable, means_of
from mentalbm.jobs.steps import Progress, Steps, finish, part
from mentalbm.model.operations import OPERATIONS

_RECOGNISING = 400  # a file takes as long to recognise as so many rows take to convert
_PASTED, _UNNAMED = "Class", "Imported"  # titles


def interpret(
    files: Sequence[DataFile],
    choices: Choices | None = None,
    per_file: Mapping[DataFile, Choices] | None = None,
    pool: HumanTable | None = None,
) -> Steps[Preview]:
    """Recognise, clean and pool. Whatever stands in the way is in the preview, never raised.

    A file in `per_file` has choices of its own, but for the cleaning and pooling of orders.
    With a `pool`, the one table that results is that pool with the people it lacked.
    """
    choices = choices or Choices()
    if pool:
        choices = replace(choices, pool_orders=pool.pooled)
    return _Import(files, choices, per_file or {}, pool).run()


def import_tables(
    paths: Iterable[str | Path], choices: Choices | None = None
) -> tuple[HumanTable, ...]:
    """All in one go: a table for each operation and format, or InputError."""
    return finish(interpret(finish(read_files(paths)), choices)).require_tables()


class _Import:
    def __init__(
        self,
        files: Sequence[DataFile],
        choices: Choices,
        per_file: Mapping[DataFile, Choices],
        pool: HumanTable | None,
    ) -> None:
        self.files, self.choices, self.per_file, self.pool = files, choices, per_file, pool
        self.readings: list[Reading] = []
        self.used: list[Reading] = []
        self.blocks: dict[Kind, list[Array]] = defaultdict(list)
        self.left_out: Counter[LeftOut] = Counter()
        self.notes: list[str] = []
        self.verified = False
        self.participants = ParticipantIndex()
        self.originals: dict[bytes, str] = {}
        self.seen_trials: dict[str, set[float]] = {}

    def run(self) -> Steps[Preview]:
        rows = sum(sheet.rows for file in self.files for sheet in file.sheets)
        done = _RECOGNISING * len(self.files)
        scale = 0.9 / max(done + rows, 1)
        steps = recognise_files(self.files, self._choices_for)
        for reading in (yield from part(steps, 0, done * scale)):
            added = yield from part(self._add(reading), done * scale, reading.rows * scale)
            self.readings.append(added)
            done += reading.rows
        asked = self.participants.questions()
        self.readings = [replace(r, question=asked[r]) if r in asked else r for r in self.readings]
        tables: tuple[HumanTable, ...] = ()
        error = None
        try:
            self._check_names()
            waiting = any(each.question for each in self.readings)
            if not waiting and (self.used or not any(each.error for each in self.readings)):
                tables = yield from part(self._tables(), 0.9, 0.1)
        except InputError as refusal:
            error = str(refusal)
        rows = sum(reading.rows for reading in self.used)
        readings, notes = tuple(self.readings), tuple(dict.fromkeys(self.notes))
        return Preview(self.choices, readings, tables, rows, dict(self.left_out), notes, error)

    def _choices_for(self, file: DataFile) -> Choices:
        return replace(self.per_file.get(file, self.choices), cleaning=self.choices.cleaning)

    def _check_names(self) -> None:
        """A chosen column may be absent from some of the files, but not from all."""
        sheets = [sheet for file in self.files for sheet in file.sheets]
        known = list(dict.fromkeys(name for sheet in sheets for name in sheet.header))
        for name in self.choices.columns.values():
            if known and name.casefold() != NO_COLUMN and not column_called(known, name):
                self.readings = [replace(each, question=None) for each in self.readings]
                raise unknown_name("column", name, known)

    def _add(self, reading: Reading) -> Steps[Reading]:
        if not (reading.sheet and reading.usable):
            return reading
        choices = self._choices_for(reading.file)
        steps = read_records(reading.sheet, reading.recognised, choices, self.seen_trials)
        try:
            records: Records = yield from part(steps, 0, 1)
        except InputError as error:
            return replace(reading, error=str(error))
        if reading.recognised.own_test:
            runs = (
                cells.label(run) for block in reading.sheet.blocks for run in {*block.column(0)}
            )
            self.participants.add_runs(reading, filter(self.seen_trials.__contains__, runs))
        if records.left_out[LeftOut.REPEATED] == reading.rows:
            return reading.skip("Its run is already counted.")
        if records.people:
            if original := self.originals.get(records.fingerprint):
                return reading.skip(f"It has the same data as {original}.")
            self.originals[records.fingerprint] = reading.name
        self.used.append(reading)
        self.left_out += records.left_out
        self.verified |= records.verified or reading.recognised.own_test
        if records.unread:
            reading.recognised.notes.append(
                f"Some rows have a time, but a problem that cannot be read: {records.unread}."
            )
        numbers = self.participants.add(reading, records, choices)
        for kind, block in records.blocks:
            block["person"] = numbers[block["person"]]
            self.blocks[kind].append(block)
        return reading

    def _tables(self) -> Steps[tuple[HumanTable, ...]]:
        if not self.used:
            causes = [f"{each.name}: {each.skipped}" for each in self.readings[:5]]
            raise InputError(" ".join(["There are no reaction times to import.", *causes]))
        rows = {reading.recognised.rows: reading.name for reading in self.used}
        if len(rows) > 1:
            raise InputError(
                f"{rows['trials']} holds single trials and {rows['means']} holds means, "
                "which cannot be pooled. Import them one after the other."
            )
        self.notes += self.participants.notes()
        rule = self.choices.cleaning if "trials" in rows else None
        everyone = self.participants.people(self.seen_trials)
        kinds = sorted(self.blocks, key=lambda k: (k.operation, k.format != "digits", k.format))
        tables = []
        for place, kind in enumerate(kinds):
            start, share = place / len(kinds), 1 / len(kinds)
            records = yield from part(_joined(self.blocks[kind]), start, 0)
            if self.pool:
                newcomers = self._newcomers(self.pool, kind, records, everyone, rule)
                records = yield from part(newcomers, start, 0.8 * share)
            steps = average(records, everyone, rule, self.choices.pool_orders, self.left_out)
            if averages := (yield from part(steps, start + 0.8 * share, 0.2 * share)):
                tables.append(self._table(kind, averages, trials=rule is not None))
        if not tables:
            raise InputError(f"Every row was left out: {describe_counts(self.left_out)}.")
        return (pooled(self.pool, tables[0]),) if self.pool else tuple(tables)

    def _formats_of(self, operation: int) -> list[str]:
        return [kind.format for kind in self.blocks if kind.operation == operation]

    def _newcomers(
        self,
        pool: HumanTable,
        kind: Kind,
        records: Array,
        everyone: Sequence[Person],
        rule: Cleaning | None,
    ) -> Steps[Array]:
        """The records (rows,) of the people whom the pool lacks."""
        formats = self._formats_of(kind.operation)
        wanted = pool.format or (formats[0] if len(formats) == 1 else "digits")
        reason, leaving = LeftOut.ALREADY_POOLED, np.ones(len(records), bool)
        if kind.operation != cells.OPERATION_NUMBER[pool.operation]:
            reason = LeftOut.OTHER_OPERATION
        elif kind.format != wanted and formats != [""]:
            reason = LeftOut.OTHER_FORMAT
        else:
            steps = average(records, everyone, rule, pool.pooled, Counter())
            if not (averages := (yield from part(steps, 0, 0.2))):
                return records
            known = yield from part(already_in(roster_of(pool), averages.roster), 0.2, 0.8)
            leaving = np.isin(records["person"], averages.people[known])
        if count := int((leaving & (records["use"] == USABLE)).sum()):
            self.left_out[reason] += count
        return records[~leaving]

    def _table(self, kind: Kind, averages: Averages, trials: bool) -> HumanTable:
        found, roster = [reading.recognised for reading in self.used], averages.roster
        a, b = roster.operands.T
        both_orders = self.choices.pool_orders
        if not (trials or both_orders) and (a <= b).all() and (a < b).any():
            both_orders = True
            self.notes.append(
                "No first operand is the larger, so each mean stands for both orders."
            )
        if averages.unanswered:
            self.notes.append(f"Problems with no trial left to average: {averages.unanswered}.")
        if averages.repeated and not trials:
            self.notes.append("Where a problem has several means, they are averaged.")
        for person, count in list(averages.all_too_fast.items())[:10]:
            self.notes.append(f"All {count} trials of {self._who(averages, person)} were too fast.")
        typed = any(each.typed for each in found)
        tasks = ["verified answers"] * self.verified + ["typed answers"] * typed
        tasks = tasks or ["answered problems"]
        title, operation = self._title(), list(OPERATIONS)[kind.operation]
        source = self.used[0].name if len(self.used) == 1 else f"{len(self.used)} files"
        has_people = trials or all("participant" in each.columns for each in found)
        if has_people and self.participants.one_person() and title != _PASTED:
            # The file or its folder may be named after that person.
            title, source = _UNNAMED, "1 file" if len(self.used) == 1 else source
        what = operation
        if len(self._formats_of(kind.operation)) > 1:
            what = f"{operation}, {kind.format}"
            self.notes.append("Problems in different formats, such as words, are kept apart.")
        table = HumanTable(
            f"{title} ({what})", title, operation, " or ".join(tasks), both_orders,
            credit=f"Data: {source}", tasks=tuple(tasks), format=kind.format, **means_of(roster),
        )  # fmt: skip
        if has_people:
            return table
        return replace(table, people=None, by_person=None, roster=None)

    def _who(self, averages: Averages, person: int) -> str:
        name, file = (
            averages.roster.name_of(person),
            self.participants.file_of(averages.people[person]),
        )
        return name if file in name else f"{name} in {file}"

    def _title(self) -> str:
        paths = {Path(os.path.abspath(reading.file.path)) for reading in self.used}
        if any(reading.file.pasted for reading in self.used):
            return _PASTED
        if len(paths) == 1:
            return cells.printable(paths.pop().stem) or _UNNAMED
        try:
            folder = Path(os.path.commonpath(list(paths))).name
        except ValueError:  # on different drives
            return _UNNAMED
        return cells.printable(folder.removesuffix(".zip")) or _UNNAMED


def _joined(blocks: Sequence[Array]) -> Steps[Array]:
    """Block by block: one large copy would keep the window's thread waiting."""
    records, count = np.empty(sum(map(len, blocks)), RECORD), 0
    for block in blocks:
        records[count : count + len(block)] = block
        count += len(block)
        yield Progress(0.0)
    return records
