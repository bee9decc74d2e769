"""Time the Linux build's first painted window beside a bare frozen PySide6 + pyqtgraph one."""

import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np
import psutil

from ..benchmarks import HEADING, Row
from . import WORK
from .build import PROGRAM, freeze
from .screen import HEIGHT, WIDTH, bare_environment

_ROUNDS = 21
_MOST_TIMES_BARE = 1.5
_SHADES_OF_TEXT = 16  # an empty window has one or two


def _wait_until(condition: Callable[[], object]) -> None:
    deadline = perf_counter() + 60
    while not condition():
        if perf_counter() > deadline:
            sys.exit("A window did not open or close within a minute.")
        sleep(0.005)


def _time_start(program: Path, environment: dict[str, str], pixels: np.ndarray) -> list[float]:
    """Seconds until its text is on the screen: by the clock, and of the processor."""
    _wait_until(lambda: not pixels.any())
    start = perf_counter()
    with psutil.Popen([program], env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            _wait_until(lambda: pixels.any() and len(np.unique(pixels)) >= _SHADES_OF_TEXT)
            return [perf_counter() - start, sum(process.cpu_times()[:2])]
        finally:
            process.kill()


def main() -> None:
    ArgumentParser(prog="./run startup", description=__doc__).parse_args()
    if sys.platform != "linux" or not PROGRAM.exists():
        sys.exit("This needs Linux, and the app that `./run build` makes.")
    freeze(Path(__file__).with_name("bare_window.spec"), WORK)
    programs = (PROGRAM, WORK / "bare_window" / "bare_window")
    with TemporaryDirectory() as home, bare_environment("-fbdir", home, "-nocursor") as screen:
        # Xvfb keeps its screen at the end of this file. Every eighth row is enough to see text.
        frame = np.memmap(Path(home, "Xvfb_screen0"), np.uint32, "r")
        pixels = frame[-WIDTH * HEIGHT :].reshape(HEIGHT, WIDTH)[::8]
        # main.py keeps BLAS to one thread; spinning ones would add to the bare window's time.
        environment = screen | {"HOME": home, "LANG": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1"}
        # They take turns, so that both meet the same noise. The first round fills the caches.
        rounds = [
            [_time_start(p, environment, pixels) for p in programs] for _ in range(_ROUNDS + 1)
        ]
    print(HEADING)
    for (app, bare), clock in zip(np.transpose(rounds[1:]), ("elapsed", "processor"), strict=True):
        row = Row(
            f"First painted window, {clock} time",
            f"{np.median(app):.2f} s",
            f"bare window, {np.median(bare):.2f} s",
            float(np.median(app / bare)),
            at_most=_MOST_TIMES_BARE,
        )
        print(row.markdown())


if __name__ == "__main__":
    main()
