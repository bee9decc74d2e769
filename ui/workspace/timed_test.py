"""The timed test: the run under way, the result of the last one, and the page for phones."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Signal

from mentalbm.analysis.own_effects import OwnEffects, own_effects
from mentalbm.errors import InputError
from mentalbm.files import write_atomically
from mentalbm.human.reading.importing import run_table
from mentalbm.human.table import HumanTable
from mentalbm.human.timed_test.forms import Pace
from mentalbm.human.timed_test.run import Run
from mentalbm.web_page.address import qr_png, web_address
from mentalbm.web_page.build import web_page

from .state import Part, State
from .tables import Tables
from .work import OpenWork
from .worker import Worker

PLACES = {"here": "On this computer", "phones": "On the class's phones"}
_SAVED_SQUARE = 24  # pixels for each square of a saved QR code


@dataclass(frozen=True, eq=False)
class FinishedRun:
    run: Run
    effects: OwnEffects
    table: HumanTable | None  # None if no trial counts


class TimedTest(Part):
    finished = Signal()  # there is a new result

    def __init__(self, state: State, worker: Worker, tables: Tables) -> None:
        super().__init__(state)
        self._worker, self._tables = worker, tables
        self.pace = Pace()
        self.running: Run | None = None
        self.result: FinishedRun | None = None
        self.place = "phones" if self.address else "here"

    @property
    def form(self) -> str:
        return self._state.work.test_form

    @property
    def address(self) -> str:
        return self._state.work.test_address

    def choose_place(self, place: str) -> None:
        self.place = place
        self.changed.emit()

    def choose_form(self, form: str) -> None:
        self._state.put(test_form=form)

    def set_address(self, text: str) -> None:
        self._state.put(test_address=text)

    def _follow_work(self, before: OpenWork) -> None:
        if (self.form, self.address) != (before.test_form, before.test_address):
            self.choose_place("phones" if self.address else self.place)

    def checked_address(self) -> tuple[str, str]:
        """The address for the QR code, and what is wrong with it. At least one is empty."""
        try:
            return web_address(self.address) if self.address.strip() else "", ""
        except InputError as error:
            return "", str(error)

    def save_page(self, path: Path) -> None:
        write_atomically(path, web_page(self.form).encode())
        self._state.tell(f"Saved {path}")

    def save_qr(self, path: Path) -> None:
        write_atomically(path, qr_png(web_address(self.address), _SAVED_SQUARE))
        self._state.tell(f"Saved {path}")

    def begin(self, folder: Path, nickname: str) -> Run:
        """Start the run's file, and rest all other work, which would disturb the clock."""
        if self.running:
            raise InputError("The test has already begun.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        self.running = Run(folder, nickname, self.form)
        self._worker.hold_all(True)
        return self.running

    def end(self) -> None:
        """At the last trial or before it. Whatever was answered is kept."""
        run, self.running = self.running, None
        self._worker.hold_all(False)
        if run and run.trials:
            self.result = FinishedRun(run, own_effects(run.trials), run_table(run))
            self.finished.emit()
            if table := self.result.table:
                self._tables.add(table)
        elif run:
            with suppress(OSError):
                run.path.unlink()  # it holds only the header
        self.changed.emit()

    def save_copy(self, path: Path) -> None:
        if self.result:
            self.result.run.save_copy(path)
            self._state.tell(f"Saved {path}")
