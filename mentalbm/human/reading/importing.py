"""From files that were read to pooled tables. Nothing here touches the disk."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading.averaging import Averages, Person, average
from mentalbm.human.reading.choices import NO_COLUMN, Choices
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.equations import OPERATION_NUMBER
from mentalbm.human.reading.file_readings import recognise_files
from mentalbm.human.reading.left_out import LeftOut, describe_counts
from mentalbm.human.reading.names import column_called
from mentalbm.human.reading.participants import ParticipantIndex
from mentalbm.human.reading.pooling import already_in, pooled, roster_of
from mentalbm.human.reading.preview import Preview, Reading
from mentalbm.human.reading.recognition import Trials
from mentalbm.human.reading.records import USABLE, Kind, read_records
from mentalbm.human.reading.sheets import DataFile, Layout, read_files
from mentalbm.human.table import HumanTable, means_of
from mentalbm.jobs.steps import Progress, Steps, finish, part
from mentalbm.model.operations import OPERATIONS

_NAMES = tuple(OPERATIONS)
# By a file, or by the layout of several.
OwnChoices = Mapping[DataFile | Layout, Choices]


def interpret(
    files: Sequence[DataFile],
    choices: Choices | None = None,
    per_file: OwnChoices | None = None,
    pool: HumanTable | None = None,
) -> Steps[Preview]:
    """Recognise, clean and pool. Whatever stands in the way is in the preview, never raised.

    Those in `per_file` have choices of their own, but for the cleaning and pooling of orders.
    With a `pool`, the one table that results is that pool with the people it lacked.
    """
    choices = choices or Choices()
    if pool:
        choices = replace(choices, pool_orders=pool.pooled)
    return _Import(choices, per_file or {}, pool).run(files)


def import_tables(
    paths: Iterable[str | Path], choices: Choices | None = None
) -> tuple[HumanTable, ...]:
    """All in one go: a table for each operation and format, or InputError."""
    return finish(interpret(finish(read_files(paths)), choices)).require_tables()


class _Import:
    def __init__(self, choices: Choices, per_file: OwnChoices, pool: HumanTable | None) -> None:
        self.choices, self.per_file, self.pool = choices, per_file, pool
        self.readings: list[Reading] = []
        self.used: list[Reading] = []
        self.blocks: dict[Kind, list[Array]] = defaultdict(list)
        self.left_out: Counter[LeftOut] = Counter()
        self.notes: list[str] = []
        self.participants = ParticipantIndex()
        self.originals: dict[bytes, Reading] = {}
        self.seen_trials: dict[str, set[float]] = {}

    def run(self, files: Sequence[DataFile]) -> Steps[Preview]:
        recognised = yield from part(recognise_files(files, self._choices_for), 0, 0.7)
        for done, (reading, trials) in enumerate(recognised.items()):
            yield Progress(0.7 + 0.2 * done / len(recognised))
            self.readings.append(self._add(reading, trials) if trials else reading)
        asked = self.participants.questions()
        self.readings = [replace(r, question=asked[r]) if r in asked else r for r in self.readings]
        tables: tuple[HumanTable, ...] = ()
        error = None
        try:
            self._check_names()
            if self.used and not any(reading.question for reading in self.readings):
                tables = yield from part(self._tables(), 0.9, 0.1)
        except InputError as refusal:
            error = str(refusal)
        rows = sum(reading.rows for reading in self.used)
        readings, notes = tuple(self.readings), tuple(dict.fromkeys(self.notes))
        return Preview(self.choices, readings, tables, rows, dict(self.left_out), notes, error)

    def _choices_for(self, file: DataFile) -> Choices:
        own = self.per_file.get(file) or self.per_file.get(file.layout, self.choices)
        return replace(own, cleaning=self.choices.cleaning)

    def _check_names(self) -> None:
        """A chosen column may be absent from some of the files, but not from all."""
        known = list(dict.fromkeys(name for reading in self.readings for name in reading.header))
        for name in self.choices.columns.values():
            if known and name.casefold() != NO_COLUMN and not column_called(known, name):
                self.readings = [replace(reading, question=None) for reading in self.readings]
                raise unknown_name("column", name, known)

    def _add(self, reading: Reading, trials: Trials) -> Reading:
        try:
            records = read_records(trials, self.seen_trials)
        except InputError as error:
            return replace(reading, error=str(error))
        if reading.recognised.own_test:
            runs = trials.search[reading.header[0]].labels.texts
            self.participants.add_runs(reading, filter(self.seen_trials.__contains__, runs))
        if records.left_out[LeftOut.REPEATED] == reading.rows:
            return reading.skip("Its run is already counted.")
        if not records.people:
            return reading.skip(f"Every row was left out: {describe_counts(records.left_out)}.")
        if (original := self.originals.setdefault(records.fingerprint(), reading)) is not reading:
            return reading.skip(f"It has the same data as {original.name}.")
        self.used.append(reading)
        self.left_out += records.left_out
        numbers = self.participants.add(reading, records, trials.search.choices)
        for kind, block in records.kinds.items():
            block["person"] = numbers[block["person"]]
            self.blocks[kind].append(block)
        return reading

    def _tables(self) -> Steps[tuple[HumanTable, ...]]:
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
            records = np.concatenate(self.blocks[kind])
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
        if kind.operation != OPERATION_NUMBER[pool.operation]:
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
        done = {
            "verified answers": any(sheet.verified for sheet in found),
            "typed answers": any(sheet.typed for sheet in found),
        }
        tasks = [task for task in done if done[task]] or ["answered problems"]
        has_people = trials or all("participant" in sheet.columns for sheet in found)
        # Never the name of a file or a folder, which may be a student's.
        title = "Class" if has_people and len(roster) > 1 else "Imported"
        files = len({reading.file for reading in self.used})
        source, operation = "1 file" if files == 1 else f"{files:,} files", _NAMES[kind.operation]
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
        name = averages.roster.name_of(person)
        file = self.participants.file_of(averages.people[person])
        return name if file in name else f"{name} in {file}"
