"""The timed test: where it is taken, the run under way, and the result of the last one."""

from contextlib import suppress
from pathlib import Path

from mentalbm.errors import InputError
from mentalbm.human.reading.importing import run_table
from mentalbm.human.table import HumanTable
from mentalbm.human.timed_test.forms import Pace
from mentalbm.human.timed_test.run import Run

from .state import Part, State
from .tables import Tables
from .work import OpenWork

PLACES = {"here": "On this computer", "phones": "On the class's phones"}


class TimedTest(Part):
    def __init__(self, state: State, tables: Tables) -> None:
        super().__init__(state)
        self._tables = tables
        self.pace = Pace()
        self.running: Run | None = None
        self.result: Run | None = None
        self.table: HumanTable | None = None  # of the result, if any of its trials count
        self.place = "phones" if state.work.test_address else "here"

    def choose_place(self, place: str) -> None:
        self.place = place
        self.changed.emit()

    def _follow_work(self, before: OpenWork) -> None:
        work = self._state.work
        if (work.test_form, work.test_address) != (before.test_form, before.test_address):
            self.choose_place("phones" if work.test_address else self.place)

    def begin(self, folder: Path, nickname: str) -> Run:
        """Start the run's file, and rest all other work, which would disturb the clock."""
        if self.running:
            raise InputError("The test has already begun.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        self.running = Run(folder, nickname, self._state.work.test_form)
        self._worker.hold_all(True)
        return self.running

    def end(self) -> None:
        """At the last trial or before it. Whatever was answered is kept."""
        run, self.running = self.running, None
        self._worker.hold_all(False)
        if run and run.trials:
            self.result, self.table = run, run_table(run)
            if self.table:
                self._tables.add(self.table)
        elif run:
            with suppress(OSError):
                run.path.unlink()  # it holds only the header
        self.changed.emit()
