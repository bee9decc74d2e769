"""From files that were read to pooled tables. Nothing here touches the disk."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading import cells, limits
from mentalbm.human.reading.averaging import ANSWERED, PRESENT, RECORD, USABLE, average
from mentalbm.human.reading.choices import NO_COLUMN, Choices
from mentalbm.human.reading.cleaning import LeftOut, describe_counts
from mentalbm.human.reading.equations import OPERATION_NUMBER
from mentalbm.human.reading.file_readings import recognise_files
from mentalbm.human.reading.participants import ParticipantIndex
from mentalbm.human.reading.pooling import already_in, pooled
from mentalbm.human.reading.preview import Preview
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import column_called
from mentalbm.human.reading.sheets import DataFile, read_files, runs_sheet
from mentalbm.human.roster import Roster
from mentalbm.human.table import HumanTable, means_of
from mentalbm.human.timed_test.run import Run
from mentalbm.jobs.steps import Progress, Steps, finish, part

_Kind = tuple[str, str]  # an operation and a format, which make a table of their own


def interpret(
    files: Sequence[DataFile],
    choices: Choices | None = None,
    per_file: Mapping[DataFile, Choices] | None = None,
    pool: HumanTable | None = None,
) -> Steps[Preview]:
    """Recognise, clean and pool. Whatever stands in the way is in the preview, never raised.

    Those in `per_file` have choices of their own, but for the cleaning and pooling of orders.
    With a `pool`, the one table that results is that pool with the people it lacked.
    """
    choices, per_file = choices or Choices(), per_file or {}
    if pool:
        choices = replace(choices, pool_orders=pool.pooled)
    own = {file: replace(per_file.get(file, choices), cleaning=choices.cleaning) for file in files}
    preview = Preview(choices, (yield from part(recognise_files(own), 0, 0.7)))
    participants, originals = ParticipantIndex(), dict[bytes, Reading]()
    records: dict[_Kind, list[Array]] = defaultdict(list)
    for done, reading in enumerate(preview.readings):
        yield Progress(0.7 + 0.2 * done / len(preview.readings))
        if reading.usable and (kinds := _records(reading, participants, originals)):
            preview.rows += reading.whole_sheet.rows
            preview.left_out += reading.left_out
            for kind, rows in kinds.items():
                records[kind].append(rows)
    participants.ask()
    try:
        _check_names(preview)
        if records and not any(reading.question for reading in preview.readings):
            steps = _tables(preview, records, participants, pool)
            preview.tables = yield from part(steps, 0.9, 0.1)
    except InputError as error:
        preview.error = str(error)
    preview.notes = list(dict.fromkeys(preview.notes))
    return preview


def import_tables(
    paths: Iterable[str | Path], choices: Choices | None = None
) -> tuple[HumanTable, ...]:
    """All in one go: a table for each operation and format, or InputError."""
    return finish(interpret(finish(read_files(paths)), choices)).require_tables()


def run_table(run: Run) -> HumanTable | None:
    """What an import of the run's file gives, but from memory: a failed disk loses nothing."""
    rows = [(line, list(row)) for line, row in enumerate(run.rows(), start=1)]
    for table in finish(interpret([DataFile(run.path, [finish(runs_sheet(rows))])])).tables:
        # Not the nickname, since a title is always shown and saved.
        return replace(table, name="My times", title="My times", credit="Data: the timed test")
    return None


def _check_names(preview: Preview) -> None:
    """A chosen column may be absent from some of the files, but not from all."""
    known = list(dict.fromkeys(name for reading in preview.readings for name in reading.header))
    for name in preview.choices.columns.values():
        if known and name.casefold() != NO_COLUMN and not column_called(known, name):
            for reading in preview.readings:
                reading.question = None
            raise unknown_name("column", name, known)


def _uses(reading: Reading, repeats: Array) -> tuple[Array, Array]:
    """Each row's use, or -1, and a mask of the rows that tell who took part. Both are (rows,)."""
    choices, uses = reading.choices, np.full(reading.sheet.rows, USABLE)

    def leave_out(reason: LeftOut, rows: Array, use: int = ANSWERED) -> None:
        reading.left_out[reason] += int((rows & (uses == USABLE)).sum())
        uses[rows & (uses > use)] = use

    wanted = [n for name, n in OPERATION_NUMBER.items() if choices.operation in (name, None)]
    leave_out(LeftOut.REPEATED, repeats, -1)
    leave_out(LeftOut.OTHER_OPERATION, ~np.isin(reading.operations, wanted), -1)
    unanswered = PRESENT if reading.own_test else -1  # who gave up in practice is listed
    leave_out(LeftOut.PRACTICE, reading.practice, unanswered)
    leave_out(LeftOut.DISCARDED, reading.discarded, unanswered)
    if not choices.cleaning.keep_false:
        leave_out(LeftOut.FALSE_EQUATION, reading.true == 0)
        leave_out(LeftOut.NO_TRUTH, np.isnan(reading.true))
    leave_out(LeftOut.NO_TIME, np.isnan(reading.rt_ms))
    if reading.judged:
        leave_out(LeftOut.NO_CORRECTNESS, np.isnan(reading.wrong))
    # Rows without a name belong to the sheet's only participant. Among several, to nobody.
    people = reading.column("participant").labels
    named = (uses >= 0) & people.where(bool)
    if people.only(named).distinct > 1:
        leave_out(LeftOut.NO_PARTICIPANT, ~named, -1)
    return uses, named if named.any() else uses >= 0


def _false_answers(reading: Reading) -> Array:
    """(rows,): the answer proposed, for each false equation with a time and a mark; else NaN."""
    false = (reading.true == 0) & (reading.shown != reading.results) & ~np.isnan(reading.rt_ms)
    false &= ~np.isnan(reading.wrong) | (not reading.judged)
    return np.where(false & (reading.shown <= limits.LARGEST_OPERAND**2), reading.shown, np.nan)


def _records(
    reading: Reading, participants: ParticipantIndex, originals: dict[bytes, Reading]
) -> dict[_Kind, Array]:
    """The reading's rows for each table. One that has nothing new is skipped."""
    repeats = participants.repeats(reading)
    uses, named = _uses(reading, repeats)
    if not named.any():
        why = f"Every row was left out: {describe_counts(+reading.left_out)}."
        reading.skip("Its run is already counted." if repeats.all() else why)
        return {}
    people = reading.column("participant").labels.only(named)
    rows = np.zeros(len(uses), RECORD)
    rows["use"], rows["a"], rows["b"] = uses, reading.a, reading.b
    rows["rt_ms"], rows["wrong"], rows["person"][named] = reading.rt_ms, reading.wrong, people.codes
    rows["n"] = np.nan_to_num(reading.column("n").read(cells.count))
    rows["slowest"] = reading.choices.cleaning.slowest(reading.typed)
    rows["proposed"] = np.where(uses == ANSWERED, _false_answers(reading), np.nan)
    kinds = {}
    for operation, number in OPERATION_NUMBER.items():
        for code, form in enumerate(reading.formats.texts):
            its = (uses >= 0) & (reading.operations == number) & (reading.formats.codes == code)
            if its.any():
                kinds[operation, form] = rows[its]
    original = originals.setdefault(_fingerprint(kinds, people.texts), reading)
    if original is not reading:
        reading.skip(f"It has the same data as {original.name}.")
        return {}
    numbers = participants.add(reading, named, sorted(kinds))
    for own in kinds.values():
        own["person"] = numbers[own["person"]]
    return kinds


def _fingerprint(kinds: Mapping[_Kind, Array], people: Sequence[str]) -> bytes:
    """The same for a file that was only renamed, or saved in another form."""
    digest = hashlib.sha256(ascii([sorted(kinds), people]).encode())
    for _, rows in sorted(kinds.items()):
        content = [rows[field] for field in ("use", "a", "b", "person", "n")]
        content += [rows["rt_ms"].round(2), rows["wrong"].round(4)]
        digest.update(np.nan_to_num(content, nan=-1).tobytes())
    return digest.digest()


def _tables(
    preview: Preview,
    records: Mapping[_Kind, list[Array]],
    participants: ParticipantIndex,
    pool: HumanTable | None,
) -> Steps[tuple[HumanTable, ...]]:
    examples = {reading.rows: reading.name for reading in preview.used}
    if len(examples) > 1:
        raise InputError(
            f"{examples['trials']} holds single trials and {examples['means']} holds means, "
            "which cannot be pooled. Import them one after the other."
        )
    preview.notes += participants.notes()
    rule = preview.choices.cleaning if "trials" in examples else None
    everyone, pool_orders = list(participants.people.values()), preview.choices.pool_orders
    kinds = sorted(records, key=lambda k: (OPERATION_NUMBER[k[0]], k[1] != "digits", k[1]))
    tables = []
    for done, (operation, form) in enumerate(kinds):
        yield Progress(done / len(kinds))
        rows = np.concatenate(records[operation, form])
        formats = [other for its_operation, other in kinds if its_operation == operation]
        if pool:
            reason, leaving = LeftOut.ALREADY_POOLED, np.ones(len(rows), bool)
            wanted = pool.format or ("digits" if formats[1:] else form)
            if operation != pool.operation:
                reason = LeftOut.OTHER_OPERATION
            elif form != wanted and formats != [""]:
                reason = LeftOut.OTHER_FORMAT
            else:
                roster, people, *_ = average(rows, everyone, rule, pool_orders)
                leaving[:] = False
                if roster:
                    known = yield from part(already_in(pool.require_roster(), roster), 0, 1)
                    leaving = np.isin(rows["person"], people[known])
            preview.left_out += {reason: int((leaving & (rows["use"] == USABLE)).sum())}
            rows = rows[~leaving]
        roster, _, left_out, notes = average(rows, everyone, rule, pool_orders)
        preview.left_out += left_out
        preview.notes += notes
        if roster:
            tables.append(_table(preview, roster, operation, form, len(formats) > 1))
    if not tables:
        raise InputError(f"Every row was left out: {describe_counts(preview.left_out)}.")
    return (pooled(pool, tables[0]),) if pool else tuple(tables)


def _table(
    preview: Preview, roster: Roster, operation: str, form: str, several: bool
) -> HumanTable:
    used, (a, b), both_orders = preview.used, roster.operands.T, preview.choices.pool_orders
    trials = used[0].rows == "trials"
    if not (trials or both_orders) and (a <= b).all() and (a < b).any():
        both_orders = True
        preview.notes.append("No first operand is the larger, so each mean stands for both orders.")
    if several:
        preview.notes.append("Problems in different formats, such as words, are kept apart.")
    done = {
        "verified answers": any(reading.verified for reading in used),
        "typed answers": any(reading.typed for reading in used),
    }
    tasks = [task for task in done if done[task]] or ["answered problems"]
    has_people = trials or all("participant" in reading.columns for reading in used)
    # Never the name of a file or a folder, which may be a student's.
    title = "Class" if has_people and len(roster) > 1 else "Imported"
    name = f"{title} ({operation}, {form})" if several else f"{title} ({operation})"
    files = len({reading.file for reading in used})
    credit = "Data: 1 file" if files == 1 else f"Data: {files:,} files"
    table = HumanTable(
        name, title, operation, " or ".join(tasks), both_orders, credit,
        tasks=tuple(tasks), format=form, **means_of(roster),
    )  # fmt: skip
    return table if has_people else replace(table, people=None, by_person=None, roster=None)
