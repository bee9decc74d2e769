"""Use the window at random, and report every exception, Qt warning, hang and growth of memory.

A seed repeats its run, since the clock and the background work are simulated too.
"""

import faulthandler
import os
import sys
from argparse import ArgumentParser
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, process_time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from PySide6.QtCore import qInstallMessageHandler

from .timing import RealTiming, SeededTiming


def main() -> int:
    parser = ArgumentParser(prog="python -m scripts.random_user", description=__doc__)
    parser.add_argument("--actions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print every action, for a crash")
    parser.add_argument(
        "--real-time",
        action="store_true",
        help="use real threads, processes and timers: slower, and a seed does not repeat its run",
    )
    given = parser.parse_args()
    timing = RealTiming() if given.real_time else SeededTiming(given.seed)

    from ui.app import make_application

    from .run import RandomRun
    from .sandbox import shrink_presets

    faulthandler.enable()
    shrink_presets()
    application = make_application()
    start = monotonic()
    with TemporaryDirectory(prefix="mentalbm-random-") as folder, chdir(folder):
        run = RandomRun(Path(folder), given.seed, given.actions, given.verbose, timing)
        application.exec()
        run.window.shut_down()
        memory = " → ".join(f"{megabytes:.0f}" for megabytes in run.memory())
        run.window.dispose()
    qInstallMessageHandler(None)
    print(
        f"{run.done} actions in {monotonic() - start:.0f} s ({process_time():.0f} s of CPU): "
        f"{run.hasty} before a redraw, {run.in_mid_run} during a job, "
        f"on {len(run.user.used)} controls and {len(run.pages)} pages. Memory: {memory} MB. "
        f"Checksum {run.checksum:08x}."
    )
    for what, count in run.faults.items():
        print(f"{count} × {what}")
    print(f"{len(run.faults)} faults")
    return int(bool(run.faults))


if __name__ == "__main__":
    sys.exit(main())
