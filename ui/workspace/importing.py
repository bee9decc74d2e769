"""Files on their way to becoming a table: what was read, and the user's word on how to read it."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mentalbm.bundles import Source, pasted
from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.human.reading.choices import Candidate, Choices
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.preview import Preview
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.sheets import DataFile, Layout, read_files
from mentalbm.human.roster import Roster
from mentalbm.human.table import HumanTable

from ..figures.people import preview_figure
from .computation import Computation
from .state import Part, State, known
from .tables import Tables

_Who = tuple[str, int]  # a name, and how many have had it in the roster so far


def _who(roster: Roster) -> list[_Who]:
    """The same for a person in each table, and after the files are read in another way."""
    seen: Counter[str] = Counter()
    people = []
    for name in roster.names:
        seen[name] += 1
        people.append((name, seen[name]))
    return people


def _ticked(table: HumanTable, ticks: Mapping[_Who, bool]) -> HumanTable:
    if not (table.roster and ticks):
        return table
    roster, chosen = table.roster, [ticks.get(who) for who in _who(table.roster)]
    for counts in (True, False):
        roster = roster.counting([n for n, tick in enumerate(chosen) if tick is counts], counts)
    return table.with_roster(roster)


class Importing(Part):
    def __init__(self, state: State, tables: Tables) -> None:
        super().__init__(state)
        self._tables = tables
        tables.renamed.connect(lambda old, new: self.set_into(new) if old == self.into else None)
        self._files: Computation[list[DataFile]] = self._new_result()
        self._preview: Computation[Preview] = self._new_result()
        self.figure: Computation[Figure] = self._new_result()
        self._files.ended.connect(self._take_files)
        self._preview.arrived.connect(self._take_preview)
        for work in (self._files, self._preview):
            work.progressed.connect(self.changed)
        self.cancel()

    def cancel(self) -> None:
        self.files: list[DataFile] = []
        self.choices = Choices()  # the cleaning, and the pooling of orders
        self.into: str | None = None  # the name of the table that the people are to join
        self.preview: Preview | None = None
        self.tables: tuple[HumanTable, ...] = ()  # the preview's, with the user's ticks
        self.shown = 0  # which of the preview's readings
        self.one_file = False  # a change is for the file on show, not all with its columns
        self._ticks: dict[_Who, bool] = {}
        self._pastes = 0
        self._per_file: dict[DataFile | Layout, Choices] = {}
        self._unread: list[str | Path | Source] = []
        for work in (self._files, self._preview, self.figure):
            work.clear()
        self.changed.emit()

    @property
    def open(self) -> bool:
        return bool(self.files or self._unread)

    @property
    def busy(self) -> bool:
        return self._files.busy or self._preview.busy

    @property
    def fraction(self) -> float:
        return (self._files.fraction if self._files.busy else 1 + self._preview.fraction) / 2

    @property
    def ready(self) -> bool:
        return bool(self.tables) and not (self.busy or self._preview.stale)

    @property
    def reading(self) -> Reading | None:
        return self.preview.readings[self.shown] if self.preview else None

    @property
    def pools(self) -> dict[str, HumanTable]:
        """The tables that people can be added to."""
        return {table.name: table for table in self._tables.own if table.by_person is not None}

    @property
    def pool(self) -> HumanTable | None:
        return self.pools.get(self.into or "")

    def choices_for(self, file: DataFile) -> Choices:
        return self._per_file.get(file) or self._per_file.get(file.layout, Choices())

    def add(self, paths: Sequence[str | Path | Source], into: str | None = None) -> None:
        self.into = known("table to add to", into, self.pools) if into else self.into
        self._unread += paths
        self._files.start(read_files(tuple(self._unread)))

    def paste(self, text: str, into: str | None = None) -> None:
        self._pastes += 1
        name = f"pasted text {self._pastes}" if self._pastes > 1 else "pasted text"
        self.add([pasted(name, text.encode("utf-8-sig", "replace"))], into)

    def count(self, table: HumanTable, people: Sequence[int], counts: bool) -> None:
        """Tick or untick people, by their numbers in the roster of one of `tables`."""
        if table.roster and table in self.tables:
            everyone = _who(table.roster)
            self._tick(self._ticks | {everyone[person]: counts for person in people})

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
        self._change(self._alike(), changes)

    def answer(self, candidate: Candidate) -> None:
        """Settle the open question, for all files of this layout and any that come later."""
        question = self.reading.question if self.reading else None
        if not (question and candidate in question.candidates):  # it answers an earlier one
            return
        readings = self._alike()
        if question.key in ("unit", "operation", "rows"):
            # A file whose own values settle the matter stays as it is.
            self._per_file |= {r.file: self.choices_for(r.file) for r in readings if r.usable}
            readings = [reading for reading in readings if not reading.usable]
        self._change(readings, candidate.changes)

    def recognise_again(self) -> None:
        for reading in self._alike():
            self._per_file[reading.file] = Choices()
            if not self.one_file:
                self._per_file.pop(reading.file.layout, None)
        self._interpret()

    def set_cleaning(self, **changes: Any) -> None:
        """The keywords are the fields of Cleaning."""
        self.choices = replace(self.choices, cleaning=replace(self.choices.cleaning, **changes))
        self._interpret()

    def set_pool_orders(self, on: bool) -> None:
        self.choices = replace(self.choices, pool_orders=on)
        self._interpret()

    def set_into(self, name: str | None) -> None:
        self.into = name and known("table to add to", name, self.pools)
        self._interpret()

    def leave_out_file(self) -> None:
        if reading := self.reading:
            self.files = [file for file in self.files if file is not reading.file]
            self._interpret()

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

    def _alike(self) -> list[Reading]:
        if not (self.preview and (shown := self.reading)):
            return []
        alike = [r for r in self.preview.readings if r.file.layout == shown.file.layout]
        return [shown] if self.one_file else alike

    def _change(self, readings: Sequence[Reading], changes: Mapping[str, Any]) -> None:
        self._per_file |= {r.file: self.choices_for(r.file).changed(**changes) for r in readings}
        if readings and not self.one_file:
            layout = readings[0].file.layout
            self._per_file[layout] = self._per_file.get(layout, Choices()).changed(**changes)
        self._interpret()

    def _take_files(self) -> None:
        """A file that comes again takes the place of its older self, as it may have been mended."""
        arrived = [] if self._files.failure else self._files.value or []
        self.files = list({os.path.realpath(f.path): f for f in self.files + arrived}.values())
        self._unread = []
        self._interpret()

    def _interpret(self) -> None:
        if self.files:
            own = {file: self.choices_for(file) for file in self.files}
            self._preview.start(interpret(self.files, self.choices, own, self.pool))
        elif not self._unread:  # the last file has gone, or a control outlived its import
            self.cancel()

    def _take_preview(self, preview: Preview) -> None:
        """On show is a file that asks, the present one if it does; else it, or one that failed."""
        now = self.reading and (self.reading.file, self.reading.name)
        ranks = [
            (bool(r.question), (r.file, r.name) == now, not r.usable) for r in preview.readings
        ]
        self.preview, self.shown = preview, ranks.index(max(ranks))
        try:
            self._tick(self._ticks)
        except InputError:  # in this reading, none of those who were ticked has a time
            self._tick({})

    def _tick(self, ticks: dict[_Who, bool]) -> None:
        assert self.preview
        self.tables = tuple(_ticked(table, ticks) for table in self.preview.tables)
        self._ticks = ticks
        if self.tables:
            self.figure.derive(preview_figure, self.tables)
        self.changed.emit()
