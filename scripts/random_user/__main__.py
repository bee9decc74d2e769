"""Use the window at random, and report every exception, Qt warning, hang and growth of memory.

The seed fixes the choices, but not how far the background work has come at each, so a fault is
printed with the actions that led to it.
"""

import faulthandler
import os
import sys
import traceback
from argparse import ArgumentParser
from collections import Counter, deque
from contextlib import chdir
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic, process_time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import psutil
from PySide6.QtCore import QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog

from mentalbm.errors import InputError
from ui.app import make_application
from ui.shell.window import Window

from .sandbox import Sandbox, shrink_presets
from .user import RandomUser

_HANG = 120  # seconds for one action, or for all jobs to end once they are cancelled
_PATIENCE = 150  # actions, after which a study or an experiment is cancelled
_MEMORY_EVERY = 100  # actions
_ENOUGH_FOR_MEMORY = 10_000  # actions; until about half of that, pages and caches are still filling
_GROWTH = 1.15
_OFFSCREEN_SAYS = "This plugin does not support"


class Run:
    def __init__(self, folder: Path, seed: int, actions: int, verbose: bool) -> None:
        self._random, self._wanted, self._verbose = Random(seed), actions, verbose
        sandbox = Sandbox(folder, self._random)
        self.window = Window(folder / "home")
        self.user = RandomUser(self.window, sandbox, self._random, self._note)
        self.faults: Counter[str] = Counter()
        self.pages: set[str] = set()
        self.done = self.hasty = self.in_mid_run = 0
        self.megabytes: list[float] = []
        self._trail: deque[str] = deque(maxlen=12)
        sys.excepthook = self._raised
        qInstallMessageHandler(lambda _, __, text: _OFFSCREEN_SAYS in text or self._fault(text))
        self.window.resize(1024, 640)
        self.window.show()
        QTimer.singleShot(0, self._burst)

    def _note(self, action: str) -> None:
        self._trail.append(f"{self.done} [{self.window.workspace.state.page}] {action}")
        if self._verbose:
            print(self._trail[-1], flush=True)

    def _raised(self, kind: type, error: BaseException, trace: object) -> None:
        if isinstance(error, InputError):  # a refusal, which the app too shows as a message
            self._note(f"refused: {error}")
        else:
            place = traceback.extract_tb(error.__traceback__)[-1:]
            details = "".join(traceback.format_exception(error))
            self._fault(f"{kind.__name__} in {[f'{p.name}:{p.lineno}' for p in place]}", details)

    def _fault(self, what: str, details: str = "") -> None:
        self.faults[what] += 1
        if self.faults[what] == 1:
            print("\nFAULT", details or what, "after:", *self._trail, sep="\n", flush=True)

    def _burst(self) -> None:
        """A few actions with no redraw between them."""
        if self.done >= self._wanted:
            self._wind_down(monotonic() + _HANG)
            return
        # Set first, so that the user goes on inside a dialog that waits for its answer.
        QTimer.singleShot(0 if self._random.random() < 0.97 else 100, self._burst)
        faulthandler.dump_traceback_later(_HANG, exit=True)
        workspace = self.window.workspace
        for place in range(self._random.choice((1, 1, 2, 3, 5))):
            if self.done < self._wanted:
                self.done += 1
                self.hasty += place > 0
                self.in_mid_run += workspace.worker.busy
                self.pages.add(workspace.state.page)
                self._keep_small()
                self.user.act()

    def _keep_small(self) -> None:
        workspace = self.window.workspace
        if workspace.studies.networks > 3:
            workspace.studies.entrants.set_networks(2)
        if self.done % _PATIENCE == 0:
            workspace.studies.cancel()
            workspace.lab.cancel()
            if "networks" in workspace.lab.options():
                workspace.lab.set_options({"networks": 1})
        if self.done % _MEMORY_EVERY == 0:
            self.megabytes.append(psutil.Process().memory_info().rss / 1e6)
        if self.done % 5000 == 0:
            print(f"{self.done} actions, {self.megabytes[-1]:.0f} MB", flush=True)

    def _wind_down(self, deadline: float) -> None:
        faulthandler.dump_traceback_later(_HANG, exit=True)
        workspace = self.window.workspace
        if popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        for stop in (workspace.studies.cancel, workspace.lab.cancel, workspace.training.pause):
            stop()
        if workspace.worker.busy and monotonic() < deadline:
            QTimer.singleShot(50, lambda: self._wind_down(deadline))
            return
        if workspace.worker.busy:
            self._fault("A job never ended.")
        QApplication.exit()

    def memory(self) -> list[float]:
        """The median of each quarter of the run, in MB."""
        length = len(self.megabytes) // 4
        quarters = [median(self.megabytes[n * length :][:length] or [0]) for n in range(4)]
        if self.done >= _ENOUGH_FOR_MEMORY and quarters[3] > _GROWTH * quarters[1]:
            self._fault("Memory grows.")
        return quarters


def main() -> int:
    parser = ArgumentParser(prog="python -m scripts.random_user", description=__doc__)
    parser.add_argument("--actions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print every action, for a crash")
    given = parser.parse_args()
    faulthandler.enable()
    shrink_presets()
    application = make_application()
    start = monotonic()
    with TemporaryDirectory(prefix="mentalbm-random-") as folder, chdir(folder):
        run = Run(Path(folder), given.seed, given.actions, given.verbose)
        application.exec()
        run.window.shut_down()
        memory = " → ".join(f"{each:.0f}" for each in run.memory())
        run.window.dispose()
    qInstallMessageHandler(None)
    print(
        f"{run.done} actions in {monotonic() - start:.0f} s ({process_time():.0f} s of CPU): "
        f"{run.hasty} before a redraw, {run.in_mid_run} during a job, "
        f"on {len(run.user.used)} controls and {len(run.pages)} pages. Memory: {memory} MB."
    )
    for what, count in run.faults.items():
        print(f"{count} × {what}")
    print(f"{len(run.faults)} faults")
    return int(bool(run.faults))


if __name__ == "__main__":
    sys.exit(main())
