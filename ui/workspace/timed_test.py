"""The run of "Take the test" that is under way, and the result of the last one."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mentalbm.analysis.own_effects import OwnEffects, own_effects
from mentalbm.errors import InputError
from mentalbm.human.reading.collected import run_table
from mentalbm.human.timed_test.forms import BLANK_MS, FIXATION_MS
from mentalbm.human.timed_test.run import Run

from .state import State
from .tables import Tables
from .worker import Worker


@dataclass(frozen=True)
class Pace:
    """In milliseconds."""

    fixation: int = FIXATION_MS
    blank: int = BLANK_MS
    feedback: int = 1100  # after a practice trial


@dataclass(frozen=True, eq=False)
class Result:
    run: Run
    effects: OwnEffects


class TimedTest:
    def __init__(self, state: State, worker: Worker, tables: Tables) -> None:
        self._state, self._worker, self._tables = state, worker, tables
        self.pace = Pace()
        self.running: Run | None = None
        self.result: Result | None = None

    def begin(self, folder: Path, nickname: str, form: str) -> Run:
        """Start the run's file, and rest all other work, which would disturb the clock."""
        if self.running:
            raise InputError("The test has already begun.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        self.running = Run(folder, nickname, form)
        self._worker.hold_all(True)
        return self.running

    def end(self) -> None:
        """At the last trial or before it. Whatever was answered is kept."""
        run, self.running = self.running, None
        self._worker.hold_all(False)
        if run and run.trials:
            self.result = Result(run, own_effects(run.trials))
            self._state.announce("test result")
            if table := run_table(run):
                self._tables.add(table)
        elif run:
            with suppress(OSError):
                run.path.unlink()  # it holds only the header
        self._state.announce("people")

    def save_copy(self, path: Path) -> None:
        if self.result:
            self.result.run.save_copy(path)
            self._state.tell(f"Saved {path}")
