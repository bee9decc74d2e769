"""The import of trials at two sizes, beside Python's csv module merely reading the file."""

import csv
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks import Row
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.jobs.steps import Steps, finish

T = TypeVar("T")


def write_trials(path: Path, rows: int) -> None:
    """Made-up trials, 200 a person, with hardly two times alike."""
    rng = np.random.default_rng(0)
    a, b = rng.integers(1, 10, (2, rows)).tolist()
    seconds, right = rng.lognormal(0, 0.4, rows).tolist(), (rng.random(rows) < 0.95).tolist()
    with path.open("w", encoding="utf-8") as file:
        file.write("participant,problem,rt,correct\n")
        for row in range(rows):
            file.write(f"p{row // 200},{a[row]} + {b[row]},{seconds[row]:.6f},{right[row]:d}\n")


def timed(work: Steps[T]) -> tuple[T, float, float]:
    """The result, the processor time, and the longest stretch between two reports."""
    marks = [time.process_time()]
    result = finish(work, lambda _: marks.append(time.process_time()))
    marks.append(time.process_time())
    return result, marks[-1] - marks[0], float(np.diff(marks).max())


def measure() -> Iterator[Row]:
    for rows in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "trials.csv")
            write_trials(path, rows)
            start = time.process_time()
            with path.open(encoding="utf-8", newline="") as file:
                deque(csv.reader(file), maxlen=0)
            baseline = time.process_time() - start
            files, reading, reading_gap = timed(read_files([path]))
            preview, interpreting, gap = timed(interpret(files))
        preview.require_tables()
        longest = 1000 * max(reading_gap, gap)
        yield Row(
            f"importing {rows:,} trials",
            f"{reading + interpreting:.2f} s, at most {longest:.0f} ms between reports",
            f"`csv.reader`, {baseline:.2f} s",
            (reading + interpreting) / baseline,
        )
