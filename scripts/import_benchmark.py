"""Times the import of trials at two sizes, against Python's csv module merely reading the file.

python scripts/import_benchmark.py [ROWS]
"""

import csv
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from mentalbm.human.importing import interpret
from mentalbm.human.progress import Progress
from mentalbm.human.sheets import read_files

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


def timed(work: Iterable[Progress[T]]) -> tuple[T, float, float]:
    """The result, the processor time, and the longest stretch between two reports."""
    marks = [time.process_time()]
    result = None
    for report in work:
        marks.append(time.process_time())
        result = report.result
    assert result is not None
    return result, marks[-1] - marks[0], float(np.diff(marks).max())


def main() -> None:
    largest = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    for rows in (largest // 10, largest):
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
        print(
            f"{rows:>9,} rows: read {reading:.2f} s, interpret {interpreting:.2f} s, together "
            f"{(reading + interpreting) / baseline:.1f} × csv.reader; "
            f"longest between reports {1000 * max(reading_gap, gap):.0f} ms"
        )


if __name__ == "__main__":
    main()
