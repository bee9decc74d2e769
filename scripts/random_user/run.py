"""One run of the random user: its bursts of actions, the faults that it meets, and its memory."""

import faulthandler
import sys
import traceback
from collections import Counter, deque
from pathlib import Path
from random import Random
from statistics import median
from zlib import crc32

import numpy as np
import psutil
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog

from mentalbm.errors import InputError
from ui.shell.window import Window

from .sandbox import Sandbox
from .timing import RealTimer, RealTiming
from .user import RandomUser

_HANG = 120  # seconds for a hundred actions
_LAST_WAITS = 2400  # of 50 ms, for all jobs to end once they are cancelled
_PAUSES, _PAUSE_WEIGHTS = (0.0, 0.1), (97, 3)  # seconds after a burst
_PATIENCE = 150  # actions, after which a study or an experiment is cancelled
_MEMORY_EVERY = 100  # actions
_ENOUGH_FOR_MEMORY = 10_000  # actions; until about half of that, pages and caches are still filling
_GROWTH = 1.15
_OFFSCREEN_SAYS = "This plugin does not support"


class RandomRun:
    def __init__(
        self, folder: Path, seed: int, actions: int, verbose: bool, timing: RealTiming
    ) -> None:
        self._timing = timing
        self._random, self._wanted, self._verbose = Random(seed), actions, verbose
        sandbox = Sandbox(folder, self._random)
        self.window = Window(folder / "home")
        self.window.workspace.codes.random = np.random.default_rng(seed)
        timing.watch(self.window)
        self.user = RandomUser(self.window, sandbox, self._random, self._note)
        self.faults: Counter[str] = Counter()
        self.pages: set[str] = set()
        self.done = self.hasty = self.in_mid_run = 0
        self.megabytes: list[float] = []
        self.checksum = 0  # of all that was done and how far the work had come, to compare two runs
        self._trail: deque[str] = deque(maxlen=12)
        sys.excepthook = self._raised
        qInstallMessageHandler(lambda _, __, text: _OFFSCREEN_SAYS in text or self._fault(text))
        faulthandler.dump_traceback_later(_HANG, exit=True)
        self.window.resize(1024, 640)
        self.window.show()
        RealTimer.singleShot(0, self._burst)

    def _note(self, action: str) -> None:
        workspace = self.window.workspace
        where = f"{workspace.state.page}, epoch {workspace.training.history.network.epoch}"
        self._trail.append(f"{self.done} [{where}] {action}")
        self.checksum = crc32(self._trail[-1].encode(), self.checksum)
        if self._verbose:
            print(self._trail[-1], flush=True)

    def _raised(self, kind: type, error: BaseException, trace: object) -> None:
        if isinstance(error, InputError):  # a refusal, which the app too shows as a message
            self._note(f"refused: {error}".replace(str(Path.cwd()), "."))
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
            self._wind_down(_LAST_WAITS)
            return
        # Set first, so that the user goes on inside a dialog that waits for its answer.
        self._timing.wait(self._random.choices(_PAUSES, _PAUSE_WEIGHTS)[0], self._burst)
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
        if workspace.studies.selection.plan().networks > 3:
            workspace.studies.selection.set_networks(2)
        if self.done % _PATIENCE == 0:
            workspace.studies.cancel()
            workspace.lab.cancel()
            if "networks" in workspace.lab.options():
                workspace.lab.set_options({"networks": 1})
        if self.done % _MEMORY_EVERY == 0:
            faulthandler.dump_traceback_later(_HANG, exit=True)
            self.megabytes.append(psutil.Process().memory_info().rss / 1e6)
        if self.done % 5000 == 0:
            print(f"{self.done} actions, {self.megabytes[-1]:.0f} MB", flush=True)

    def _wind_down(self, waits: int) -> None:
        faulthandler.dump_traceback_later(_HANG, exit=True)
        workspace = self.window.workspace
        if popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        for stop in (workspace.studies.cancel, workspace.lab.cancel, workspace.training.pause):
            stop()
        if workspace.worker.busy and waits:
            self._timing.wait(0.05, lambda: self._wind_down(waits - 1))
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
