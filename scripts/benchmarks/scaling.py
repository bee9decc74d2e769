"""Time and memory of the study command with ten times the networks."""

import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL
from time import perf_counter, process_time, sleep

import psutil

from benchmarks import Row
from benchmarks._measure import SEED, megabytes, processor_seconds

MAIN = Path(__file__).parents[2] / "main.py"


def _command(networks: int) -> tuple[float, float, float]:
    """Seconds, processor seconds and peak megabytes."""
    line = [sys.executable, MAIN, "study", f"--networks={networks}", f"--seed={SEED}"]
    start, used, peak = perf_counter(), processor_seconds() - process_time(), 0.0
    with psutil.Popen(line, stdout=DEVNULL, stderr=DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process))
            sleep(0.05)
    if process.returncode:
        raise SystemExit(f"The study of {networks} networks a code failed.")
    return perf_counter() - start, processor_seconds() - process_time() - used, peak


def measure() -> Iterator[Row]:
    (few, few_work, few_peak), (many, many_work, many_peak) = _command(20), _command(200)
    yield Row("200 networks a code", f"{many:.1f} s", f"20, {few:.1f} s", many / few, at_most=11)
    yield Row(
        "their processor time", f"{many_work:.0f} s", f"20, {few_work:.1f} s", many_work / few_work
    )
    yield Row(
        "their peak memory, without the window",
        "the command and its children",
        f"20, {few_peak:.0f} MB",
        many_peak,
        " MB",
        at_most=500,
    )
