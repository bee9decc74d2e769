"""Files on their way to becoming a table: what was read, and the user's word on how to read it."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.human.reading.choices import Candidate, Choices
from mentalbm.human.reading.importing import OwnChoices, interpret
from mentalbm.human.reading.preview import Preview
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.sheets import DataFile, Layout, read_files, read_pasted
from mentalbm.human.roster import Roster
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps, part

from ..figures.people import preview_figure
from .computation import Computation
from .state import Part, State, known
from .tables import Tables
from .worker import Worker

_READING = 0.6  # its share of the time that a new file takes


_Who = tuple[str, int]  # a name, and how many have had it before in the roster


@dataclass(frozen=True)
class _Read:
    files: tuple[DataFile, ...]
    preview: Preview | None = None


@dataclass(frozen=True)
class _Pasted:
    name: str
    text: str


def _who(roster: Roster) -> list[_Who]:
    """The same for a person in each table, and after the files are read in another way."""
    seen: Counter[str] = Counter()
    people = []
    for name in roster.names:
        people.append((name, seen[name]))
        seen[name] += 1
    return people


def _ticked(table: HumanTable, ticks: Mapping[_Who, bool]) -> HumanTable:
    if not (table.roster and ticks):
        return table
    roster, everyone = table.roster, _who(table.roster)
    for counts in (True, False):
        roster = roster.counting(
            [n for n, w in enumerate(everyone) if ticks.get(w) is counts], counts
        )
    return table.with_roster(roster)


def _work(
    files: tuple[DataFile, ...],
    unread: Sequence[str | Path | _Pasted],
    choices: Choices,
    per_file: OwnChoices,
    pool: HumanTable | None,
) -> Steps[_Read]:
    start = _READING if unread else 0
    paths = [source for source in unread if not isinstance(source, _Pasted)]
    arrived = yield from part(read_files(paths), 0, start)
    for source in unread:
        if isinstance(source, _Pasted):
            arrived += ((yield from part(read_pasted(source.text, source.name), 0, start)),)
    # A file that comes again takes the place of its older self, since it may have been mended.
    files = tuple({os.path.realpath(f.path): f for f in (*files, *arrived)}.values())
    yield Progress(start, _Read(files))
    preview = yield from part(interpret(files, choices, per_file, pool), start, 1 - start)
    return _Read(files, preview)


class Importing(Part):
    def __init__(self, state: State, worker: Worker, tables: Tables) -> None:
        super().__init__(state)
        self._worker, self._tables = worker, tables
        tables.renamed.connect(self._follow_table)
        self._computation = Computation[_Read](worker)
        self._computation.arrived.connect(self._received)
        self._computation.ended.connect(self._ended)
        self._computation.progressed.connect(self.changed)
        self._forget()

    def _forget(self) -> None:
        self.files: tuple[DataFile, ...] = ()
        self.choices = Choices()  # the cleaning, and the pooling of orders
        self.into: str | None = None  # the name of the table that the people are to join
        self.preview: Preview | None = None
        self.tables: tuple[HumanTable, ...] = ()  # the preview's, with the user's ticks
        self.figure: Figure | None = None
        self._figure_of: tuple[HumanTable, ...] = ()
        self._ticks: dict[_Who, bool] = {}
        self._pastes = 0
        self.shown = 0  # which of the preview's readings
        self.one_file = False  # a change is for the file on show, not all with its columns
        self._per_file: dict[DataFile | Layout, Choices] = {}
        self._unread: list[str | Path | _Pasted] = []

    @property
    def open(self) -> bool:
        return bool(self.files or self._unread)

    @property
    def busy(self) -> bool:
        return self._computation.busy

    @property
    def fraction(self) -> float:
        return self._computation.fraction

    @property
    def ready(self) -> bool:
        return bool(self.tables) and not self.busy

    @property
    def lagging(self) -> bool:
        """Whether the figure is that of an earlier reading."""
        return self.busy or self._figure_of != self.tables

    @property
    def reading(self) -> Reading | None:
        return self.preview.readings[self.shown] if self.preview else None

    @property
    def pools(self) -> dict[str, HumanTable]:
        """The tables that people can be added to."""
        return {t.name: t for t in self._tables.own if t.by_person is not None}

    def choices_for(self, file: DataFile) -> Choices:
        return self._per_file.get(file) or self._per_file.get(file.layout, Choices())

    def add(self, paths: Sequence[str | Path | _Pasted], into: str | None = None) -> None:
        self._check_pool(into)
        self._unread += paths
        self.into = into or self.into
        self._start()

    def paste(self, text: str, into: str | None = None) -> None:
        self._pastes += 1
        name = f"pasted text {self._pastes}" if self._pastes > 1 else "pasted text"
        self.add([_Pasted(name, text)], into)

    def count(self, table: HumanTable, people: Sequence[int], counts: bool) -> None:
        """Tick or untick people, by their numbers in the roster of one of `tables`."""
        if table.roster and table in self.tables:
            everyone = _who(table.roster)
            self._apply(self._ticks | {everyone[person]: counts for person in people})
            self.changed.emit()

    def _apply(self, ticks: dict[_Who, bool]) -> None:
        tables = tuple(_ticked(t, ticks) for t in (self.preview.tables if self.preview else ()))
        self.tables, self._ticks = tables, ticks

        def drawn(figure: Figure | None) -> None:
            if tables == self.tables:
                self.figure, self._figure_of = figure, tables
                self.changed.emit()

        self._worker.compute(self, lambda: preview_figure(tables) if tables else None, drawn)

    def show_reading(self, index: int) -> None:
        """The list that was used may be out of date, so an index past the end is ignored."""
        if self.preview and 0 <= index < len(self.preview.readings):
            self.shown = index
        self.changed.emit()

    def set_one_file(self, on: bool) -> None:
        self.one_file = on
        self.changed.emit()

    def change(self, **changes: Any) -> None:
        """Read the file on show otherwise; the keywords are those of `Choices.changed`."""
        self._change(self._alike(), changes, for_layout=not self.one_file)

    def answer(self, candidate: Candidate) -> None:
        """Settle the open question, for all files of this layout and any that come later."""
        question = self.reading.question if self.reading else None
        if not (question and candidate in question.candidates):  # it answers an earlier one
            return
        readings = self._alike()
        if question.key in ("unit", "operation", "rows"):
            # A file whose own values settle the matter stays as it is.
            self._per_file |= {r.file: self.choices_for(r.file) for r in readings if r.usable}
            readings = [r for r in readings if not r.usable]
        self._change(readings, candidate.changes, for_layout=not self.one_file)

    def recognise_again(self) -> None:
        for reading in self._alike():
            self._per_file[reading.file] = Choices()
            if not self.one_file:
                self._per_file.pop(reading.file.layout, None)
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
            self.files = tuple(file for file in self.files if file is not reading.file)
            self._per_file.pop(reading.file, None)
            self._start()

    def accept(self) -> None:
        if not self.ready:
            raise InputError("The files are not ready to be imported.")
        tables, into = self.tables, self.into
        self.cancel()
        for table in reversed(tables):  # the first is the one left on show
            if into:
                self._tables.put(into, table)
            else:
                self._tables.add(replace(table, title=table.name) if len(tables) > 1 else table)

    def cancel(self) -> None:
        self._computation.clear()
        self._forget()
        self.changed.emit()

    def _check_pool(self, name: str | None) -> None:
        if name is not None:
            known("table to add to", name, self.pools)

    def _alike(self) -> list[Reading]:
        if not (self.preview and (shown := self.reading)):
            return []
        alike = [r for r in self.preview.readings if r.file.layout == shown.file.layout]
        return [shown] if self.one_file else alike

    def _change(
        self, readings: Sequence[Reading], changes: Mapping[str, Any], for_layout: bool
    ) -> None:
        self._per_file |= {r.file: self.choices_for(r.file).changed(**changes) for r in readings}
        if readings and for_layout:
            layout = readings[0].file.layout
            self._per_file[layout] = self._per_file.get(layout, Choices()).changed(**changes)
        self._start()

    def _start(self) -> None:
        if not self.open:  # the last file has gone, or a control outlived its import
            self.cancel()
            return
        pool = self.pools.get(self.into or "")
        steps = _work(self.files, tuple(self._unread), self.choices, dict(self._per_file), pool)
        self._computation.start(steps)
        self.changed.emit()

    def _received(self, read: _Read) -> None:
        self.files, self._unread = read.files, []
        if read.preview:
            self.shown = self._next_shown(read.preview)
            self.preview = read.preview
            try:
                self._apply(self._ticks)
            except InputError:  # in this reading, none of those who were ticked has a time
                self._apply({})
        self.changed.emit()

    def _next_shown(self, preview: Preview) -> int:
        """One that asks, the present one if it does; else stay, or show one that failed."""
        now = self.reading

        def rank(index: int) -> tuple[bool, ...]:
            reading = preview.readings[index]
            same = now is not None and (reading.file, reading.name) == (now.file, now.name)
            return bool(reading.question), same, bool(reading.error), not reading.skipped

        return max(range(len(preview.readings)), key=rank)

    def _ended(self) -> None:
        if self._computation.failure and self._unread and self.files:
            self._unread = []  # the newcomers were refused, and the rest stay
            self._start()
        elif self._computation.failure:
            self.cancel()
        self.changed.emit()
