"""Files on their way to becoming a table: what was read, and the user's word on how to read it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mentalbm.errors import InputError
from mentalbm.human.reading.choices import Candidate, Choices
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.preview import Preview, Reading
from mentalbm.human.reading.sheets import DataFile, read_files
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps, part

from ..figures.people import preview_figure
from ..figures.spec import Figure
from .state import State, known
from .tables import Tables
from .worker import Job, Worker

_READING = 0.6  # its share of the time that a new file takes


@dataclass(frozen=True)
class _Read:
    files: tuple[DataFile, ...]
    preview: Preview | None = None
    figure: Figure | None = None


def _work(
    files: tuple[DataFile, ...],
    paths: Sequence[str | Path],
    choices: Choices,
    per_file: Mapping[DataFile, Choices],
    pool: HumanTable | None,
) -> Steps[_Read]:
    start = _READING if paths else 0
    arrived = yield from part(read_files(paths), 0, start)
    # A file that comes again takes the place of its older self, since it may have been mended.
    files = tuple({os.path.realpath(f.path): f for f in (*files, *arrived)}.values())
    yield Progress(start, _Read(files))
    preview = yield from part(interpret(files, choices, per_file, pool), start, 1 - start)
    return _Read(files, preview, preview_figure(preview.tables) if preview.tables else None)


class Importing:
    def __init__(self, state: State, worker: Worker, tables: Tables) -> None:
        self._state, self._worker, self._tables = state, worker, tables
        tables.renamed.connect(self._follow_table)
        self._job: Job | None = None
        self._forget()

    def _forget(self) -> None:
        self.files: tuple[DataFile, ...] = ()
        self.choices = Choices()  # the cleaning, and the pooling of orders
        self.into: str | None = None  # the name of the table that the people are to join
        self.preview: Preview | None = None
        self.figure: Figure | None = None
        self.fraction = 0.0
        self.shown = 0  # which of the preview's readings
        self.one_file = False  # a change is for the file on show, not all with its columns
        self._per_file: dict[DataFile, Choices] = {}
        self._unread: list[str | Path] = []

    @property
    def open(self) -> bool:
        return bool(self.files or self._unread)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def ready(self) -> bool:
        return bool(self.preview and self.preview.tables) and not self.busy

    @property
    def reading(self) -> Reading | None:
        return self.preview.readings[self.shown] if self.preview else None

    @property
    def pools(self) -> dict[str, HumanTable]:
        """The tables that people can be added to."""
        return {t.name: t for t in self._tables.own if t.by_person is not None}

    def choices_for(self, file: DataFile) -> Choices:
        return self._per_file.get(file, Choices())

    def add(self, paths: Sequence[str | Path], into: str | None = None) -> None:
        self._check_pool(into)
        self._unread += paths
        self.into = into or self.into
        self._start()

    def show_reading(self, index: int) -> None:
        self.shown = index
        self._state.announce("import")

    def set_one_file(self, on: bool) -> None:
        self.one_file = on
        self._state.announce("import")

    def change(self, **changes: Any) -> None:
        """Read the file on show otherwise; the keywords are those of `Choices.changed`."""
        self._change(self._alike(), changes)

    def answer(self, candidate: Candidate) -> None:
        """Settle the open question, also for the files like this one that ask it."""
        if self.reading and (question := self.reading.question):
            asking = [r for r in self._alike() if r.question and r.question.key == question.key]
            self._change(asking, candidate.changes)

    def recognise_again(self) -> None:
        for reading in self._alike():
            self._per_file.pop(reading.file, None)
        self._start()

    def set_cleaning(self, **changes: Any) -> None:
        """The keywords are the fields of Cleaning."""
        self.choices = replace(self.choices, cleaning=replace(self.choices.cleaning, **changes))
        self._start()

    def set_pool_orders(self, on: bool) -> None:
        self.choices = replace(self.choices, pool_orders=on)
        self._start()

    def set_into(self, name: str | None) -> None:
        self._check_pool(name)
        self.into = name
        self._start()

    def _follow_table(self, old: str, new: str | None) -> None:
        """One of the user's tables has another name, or is gone."""
        if old == self.into:
            self.set_into(new)

    def leave_out_file(self) -> None:
        if reading := self.reading:
            self.files = tuple(each for each in self.files if each is not reading.file)
            self._per_file.pop(reading.file, None)
            if self.open:
                self._start()
            else:
                self.cancel()

    def accept(self) -> None:
        if not (self.ready and self.preview):
            raise InputError("The files are not ready to be imported.")
        tables, into = self.preview.tables, self.into
        self.cancel()
        for table in reversed(tables):  # the first is the one left on show
            if into:
                self._tables.put(into, table)
            else:
                self._tables.add(replace(table, title=table.name) if len(tables) > 1 else table)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        self._forget()
        self._state.announce("import")

    def _check_pool(self, name: str | None) -> None:
        if name is not None:
            known("table to add to", name, self.pools)

    def _alike(self) -> list[Reading]:
        if not (self.preview and (shown := self.reading)):
            return []
        alike = [each for each in self.preview.readings if each.header == shown.header]
        return [shown] if self.one_file else alike

    def _change(self, readings: Sequence[Reading], changes: Mapping[str, Any]) -> None:
        self._per_file |= {r.file: self.choices_for(r.file).changed(**changes) for r in readings}
        self._start()

    def _start(self) -> None:
        if self._job:
            self._job.cancel()
        pool = self.pools.get(self.into or "")
        steps = _work(self.files, tuple(self._unread), self.choices, dict(self._per_file), pool)
        self.fraction = 0
        self._job = self._worker.start(steps, self._received, self._ended)
        self._state.announce("import")

    def _received(self, progress: Progress[_Read]) -> None:
        self.fraction = progress.fraction
        if read := progress.partial:
            self.files, self._unread = read.files, []
            if read.preview:
                self.shown = self._next_shown(read.preview)
                self.preview, self.figure = read.preview, read.figure
        self._state.announce("import")

    def _next_shown(self, preview: Preview) -> int:
        """A reading that needs the user, the present one if it does; else stay if possible."""
        now = self.reading

        def rank(index: int) -> tuple[bool, ...]:
            each = preview.readings[index]
            same = now is not None and (each.file, each.name) == (now.file, now.name)
            return bool(each.question or each.error), same, not each.skipped

        return max(range(len(preview.readings)), key=rank)

    def _ended(self, error: Exception | None) -> None:
        self._job = None
        if error and self._unread and self.files:
            self._unread = []  # the newcomers were refused, and the rest stay
            self._start()
        elif error:
            self.cancel()
        self._state.announce("import")
