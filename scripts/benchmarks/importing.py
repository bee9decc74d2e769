"""Importing: many trials beside Python's csv module, a class at two sizes, and a refusal."""

import csv
import tempfile
import time
import zipfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks import Row
from mentalbm.files import csv_text
from mentalbm.human.reading import limits
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import HEADER, Trial, trial_row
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


def write_class(folder: Path, students: int) -> dict[str, Path]:
    """Made-up runs of the short form, in the two ways in which a class hands them in."""
    rng, items = np.random.default_rng(0), (*PRACTICE, *form_items("short"))
    paths = {"as files in a zip": folder / "class.zip", "as codes in a form": folder / "form.csv"}
    form = [["Name", "Section", "Code"]]
    with zipfile.ZipFile(paths["as files in a zip"], "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            run = f"r{number:012x}", f"student {number}", "short"
            times = rng.lognormal(7, 0.4, len(items)).tolist()
            trials = [
                Trial(item, item.true == (rng.random() < 0.95), times[n], n < len(PRACTICE))
                for n, item in enumerate(items)
            ]
            rows = [trial_row(*run, *numbered) for numbered in enumerate(trials, start=1)]
            archive.writestr(f"{run[1]}/run.csv", csv_text([HEADER, *rows]))
            form.append([run[1], "AB"[number % 2], result_code(*run, trials)])
    paths["as codes in a form"].write_text(csv_text(form), encoding="utf-8")
    return paths


def _import_class(path: Path, students: int) -> tuple[float, float]:
    """The processor time, and the longest stretch between two reports."""
    files, reading, reading_gap = timed(read_files([path]))
    preview, interpreting, gap = timed(interpret(files))
    if preview.require_tables()[0].people != students:
        raise RuntimeError("Some students were not imported.")
    return reading + interpreting, max(reading_gap, gap)


def _classes() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        small, large = write_class(Path(few), 200), write_class(Path(many), 2000)
        for way in small:
            # The median leaves out the first time, which also fills caches.
            baseline = float(np.median([_import_class(small[way], 200)[0] for _ in range(3)]))
            seconds, gap = _import_class(large[way], 2000)
            yield Row(
                f"importing 2,000 results {way}",
                f"{seconds:.2f} s, at most {1000 * gap:.0f} ms between reports",
                f"200 results, {baseline:.2f} s",
                seconds / baseline,
                at_most=12,
            )


def _refusal() -> Row:
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (limits.ROWS - 1, limits.ROWS):  # besides the header
            path = Path(folder, "trials.csv")
            path.write_bytes(b"problem,rt,correct\n" + b"7 + 8,1234,1\n" * rows)
            (file,), taken, _ = timed(read_files([path]))
            if bool(file.error) != (rows == limits.ROWS):
                raise RuntimeError("The limit is not where it should be.")
            seconds.append(taken)
    return Row(
        f"refusing a file of over {limits.ROWS:,} rows",
        f"{seconds[1]:.2f} s",
        f"reading one at the limit, {seconds[0]:.2f} s",
        seconds[1] / seconds[0],
        at_most=1.2,
    )


def measure() -> Iterator[Row]:
    yield from _trials()
    yield from _classes()
    yield _refusal()


def _trials() -> Iterator[Row]:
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
