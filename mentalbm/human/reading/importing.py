"""From files that were read to pooled tables. Nothing here touches the disk."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading import cells
from mentalbm.human.reading.averaging import Averages, average
from mentalbm.human.reading.choices import (
    ALL_SHEETS,
    NO_COLUMN,
    Choices,
    OpenQuestion,
    Question,
    Recognised,
)
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.left_out import LeftOut, describe_counts
from mentalbm.human.reading.names import column_called, suggests
from mentalbm.human.reading.pooling import already_in, pooled
from mentalbm.human.reading.preview import Preview, Reading
from mentalbm.human.reading.problem_columns import NoProblems
from mentalbm.human.reading.recognition import recognise
from mentalbm.human.reading.records import RECORD, Records, read_records
from mentalbm.human.reading.sample import Sample
from mentalbm.human.reading.sheets import DataFile, Sheet, read_files
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps, finish, part

SAMPLE_ROWS = 8
_NO_HEADER = "No row names its columns. Put a row such as a, b, rt above the data."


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
    """All in one go: a table for each operation, or InputError."""
    return finish(interpret(finish(read_files(paths)), choices)).require_tables()


def _recognise_sheet(file: DataFile, sheet: Sheet, choices: Choices) -> tuple[Reading, bool]:
    """Its reading, and whether it seems to be about something else altogether."""
    name = f"{file.name}, sheet {sheet.name}" if len(file.sheets) > 1 else file.name
    sample, found = Sample(sheet), Recognised()
    reading = Reading(file, name, sheet.header, rows=sheet.rows, recognised=found)
    unrelated = False
    try:
        recognise(sample, choices, found)
    except OpenQuestion as open_question:
        reading = replace(reading, question=open_question.question)
    except InputError as error:
        reading = replace(reading, error=str(error))
        unrelated = isinstance(error, NoProblems) and len(file.sheets) > 1
    if "rt" not in found.columns:
        unrelated |= not any(suggests(column, "rt", "time") for column in sheet.header)
    if found.own_test and not sheet.rows:
        reading = replace(reading, error=None, skipped="The run ended before its first trial.")
    return replace(reading, sample=sample.first_rows(SAMPLE_ROWS)), unrelated


def _recognise_file(file: DataFile, choices: Choices) -> Steps[list[tuple[Reading, Sheet | None]]]:
    if file.error or not file.sheets:
        return [(Reading(file, file.name, error=file.error or _NO_HEADER), None)]
    sheets = list(file.sheets)
    titles = [sheet.name for sheet in sheets if sheet.name]
    if titles and choices.sheet:
        if title := column_called(titles, choices.sheet):
            sheets = [sheets[titles.index(title)]]
        elif choices.sheet != ALL_SHEETS:
            error = str(unknown_name("sheet", choices.sheet, titles))
            return [(Reading(file, file.name, error=error), None)]
    every: list[tuple[Reading, Sheet | None]] = []
    related = []
    for sheet in sheets:
        yield Progress(0.0)
        reading, unrelated = _recognise_sheet(file, sheet, choices)
        every.append((reading, sheet))
        related += [] if unrelated else every[-1:]
    if not related:
        if not file.from_folder:
            return every[:1]
        why = "It has no column of reaction times."
        return [(replace(every[0][0], question=None, error=None, skipped=why), None)]
    if len(related) > 1 and choices.sheet != ALL_SHEETS:
        answers = [*(sheet.name or "" for _, sheet in related if sheet), ALL_SHEETS]
        question = Question.about("sheet", "Which sheet holds the data?", answers)
        return [(replace(related[0][0], name=file.name, question=question, error=None), None)]
    return related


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
        self.blocks: list[Array] = []
        self.left_out: Counter[LeftOut] = Counter()
        self.notes: list[str] = []
        self.verified = False
        self.people: dict[object, int] = {}
        self.files_naming: Counter[str] = Counter()
        self.originals: dict[bytes, str] = {}
        self.seen_trials: dict[str, set[float]] = {}

    def run(self) -> Steps[Preview]:
        sizes = [1 + sum(sheet.rows for sheet in file.sheets) for file in self.files]
        done, scale = 0, 0.9 / max(sum(sizes), 1)
        for file, size in zip(self.files, sizes, strict=True):
            yield from part(self._add_file(file), done * scale, size * scale)
            done += size
        tables: tuple[HumanTable, ...] = ()
        error = None
        try:
            self._check_names()
            if not any(each.question or each.error for each in self.readings):
                tables = yield from part(self._tables(), 0.9, 0.1)
        except InputError as refusal:
            error = str(refusal)
        rows = sum(reading.rows for reading in self.used)
        readings, notes = tuple(self.readings), tuple(self.notes)
        return Preview(self.choices, readings, tables, rows, dict(self.left_out), notes, error)

    def _check_names(self) -> None:
        """A chosen column may be absent from some of the files, but not from all."""
        sheets = [sheet for file in self.files for sheet in file.sheets]
        known = list(dict.fromkeys(name for sheet in sheets for name in sheet.header))
        for name in self.choices.columns.values():
            if known and name.casefold() != NO_COLUMN and not column_called(known, name):
                self.readings = [replace(each, question=None) for each in self.readings]
                raise unknown_name("column", name, known)

    def _add_file(self, file: DataFile) -> Steps[None]:
        choices = replace(self.per_file.get(file, self.choices), cleaning=self.choices.cleaning)
        sheets = yield from part(_recognise_file(file, choices), 0, 0)
        for place, (reading, sheet) in enumerate(sheets):
            if sheet and not (reading.question or reading.error or reading.skipped):
                steps = read_records(sheet, reading.recognised, choices, self.seen_trials)
                try:
                    records = yield from part(steps, place / len(sheets), 1 / len(sheets))
                except InputError as error:
                    reading = replace(reading, error=str(error))
                else:
                    reading = self._add_records(reading, records)
            self.readings.append(reading)

    def _add_records(self, reading: Reading, records: Records) -> Reading:
        if records.left_out[LeftOut.REPEATED] == reading.rows:
            return replace(reading, skipped="Its run is already counted.")
        if records.people:
            if original := self.originals.get(records.fingerprint):
                return replace(reading, skipped=f"It has the same data as {original}.")
            self.originals[records.fingerprint] = reading.name
        self.used.append(reading)
        self.left_out += records.left_out
        self.verified |= records.verified or reading.recognised.own_test
        numbers = np.zeros(len(records.people) + 1, np.int32)
        for label, number in records.people.items():
            numbers[number] = self.people.setdefault(label or reading, len(self.people))
            self.files_naming[label] += bool(label) and not reading.recognised.own_test
        for block in records.blocks:
            block["person"] = numbers[block["person"]]
        self.blocks += records.blocks
        return reading

    def _tables(self) -> Steps[tuple[HumanTable, ...]]:
        if not self.used:
            causes = [f"{each.name}: {each.skipped}" for each in self.readings[:5]]
            raise InputError(" ".join(["There are no reaction times to import.", *causes]))
        kinds = {reading.recognised.rows: reading.name for reading in self.used}
        if len(kinds) > 1:
            raise InputError(
                f"{kinds['trials']} holds single trials and {kinds['means']} holds means, "
                "which cannot be pooled. Import them one after the other."
            )
        if shared := [label for label, count in self.files_naming.items() if count > 1]:
            self.notes.append(
                "A participant named in several files counts as one person: "
                f"{', '.join(map(cells.printable, shared[:10]))}. "
                "With no participant column, each file is a person."
            )
        rule = self.choices.cleaning if "trials" in kinds else None
        tables = []
        share = 1 / len(cells.OPERATION_NUMBER)
        for operation, number in cells.OPERATION_NUMBER.items():
            start = number * share
            # Block by block: one large copy would keep the window's thread waiting.
            records, count = np.empty(sum(map(len, self.blocks)), RECORD), 0
            for block in self.blocks:
                piece = block[block["operation"] == number]
                records[count : count + len(piece)] = piece
                count += len(piece)
                yield Progress(start)
            records = records[:count]
            if self.pool and count:
                newcomers = self._newcomers(self.pool, operation, records, rule)
                records = yield from part(newcomers, start, 0.8 * share)
            steps = average(records, rule, self.choices.pool_orders, self.left_out)
            if averages := (yield from part(steps, start + 0.8 * share, 0.2 * share)):
                tables.append(self._table(operation, averages, trials=rule is not None))
        if not tables:
            raise InputError(f"Every row was left out: {describe_counts(self.left_out)}.")
        return (pooled(self.pool, tables[0]),) if self.pool else tuple(tables)

    def _newcomers(
        self, pool: HumanTable, operation: str, records: Array, rule: Cleaning | None
    ) -> Steps[Array]:
        """The records (rows,) of the people whom the pool lacks."""
        if operation != pool.operation:
            self.left_out[LeftOut.OTHER_OPERATION] += len(records)
            return records[:0]
        averages = yield from part(average(records, rule, pool.pooled, Counter()), 0, 0.2)
        if averages is None:
            return records
        known = yield from part(already_in(pool, averages.operands, averages.by_person), 0.2, 0.8)
        repeated = np.isin(records["person"], averages.people[known])
        if repeated.any():
            self.left_out[LeftOut.ALREADY_POOLED] += int(repeated.sum())
        return records[~repeated]

    def _table(self, operation: str, averages: Averages, trials: bool) -> HumanTable:
        found = [reading.recognised for reading in self.used]
        by_people = trials or all("participant" in each.columns for each in found)
        a, b = averages.operands.T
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
        typed = any(each.typed for each in found)
        tasks = ["verified answers"] * self.verified + ["typed answers"] * typed
        title = self._title()
        source = self.used[0].name if len(self.used) == 1 else f"{len(self.used)} files"
        name, tasks = f"{title} ({operation})", tasks or ["answered problems"]
        table = averages.table(name, title, operation, tasks, both_orders, source)
        return table if by_people else replace(table, people=None, by_person=None)

    def _title(self) -> str:
        paths = {Path(os.path.abspath(reading.file.path)) for reading in self.used}
        if len(paths) == 1:
            return cells.printable(paths.pop().stem) or "Imported"
        try:
            return cells.printable(Path(os.path.commonpath(list(paths))).name) or "Imported"
        except ValueError:  # on different drives
            return "Imported"
