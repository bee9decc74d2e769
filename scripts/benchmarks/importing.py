"""Importing ten times the rows and ten times the students, and refusing a file past the limit."""

import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mentalbm.human.reading import limits
from mentalbm.human.reading.importing import import_tables
from mentalbm.human.reading.sheets import read_files
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import Trial
from mentalbm.jobs.steps import finish
from scripts.benchmarks import Row
from scripts.benchmarks._measure import side_by_side

TRIALS_A_PERSON = 200


def write_trials(folder: Path, people: int) -> Path:
    """Made-up trials, with hardly two times alike."""
    rng, rows, path = np.random.default_rng(0), people * TRIALS_A_PERSON, folder / f"{people}.csv"
    a, b = rng.integers(1, 10, (2, rows)).tolist()
    seconds, right = rng.lognormal(0, 0.4, rows).tolist(), (rng.random(rows) < 0.95).tolist()
    lines = (
        f"p{row // TRIALS_A_PERSON},{a[row]} + {b[row]},{seconds[row]:.6f},{right[row]:d}\n"
        for row in range(rows)
    )
    path.write_text("participant,problem,rt,correct\n" + "".join(lines), encoding="utf-8")
    return path


def write_results(folder: Path, people: int) -> Path:
    """Made-up runs of the timed test, each handed in as a code in a file of its own."""
    rng, path = np.random.default_rng(0), folder / f"{people}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(people):
            trials = [
                Trial(item, item.true == (rng.random() < 0.95), rng.lognormal(7, 0.4))
                for item in (*PRACTICE, *form_items("short"))
            ]
            code = result_code(f"r{number:012x}", f"student {number}", "short", trials)
            archive.writestr(f"student {number}/result.txt", code)
    return path


def _import(path: Path, people: int) -> None:
    if import_tables([path])[0].people != people:
        raise RuntimeError("Some people were not imported.")


def _tenfold(what: str, write: Callable[[int], Path], people: int) -> Row:
    calls = [partial(_import, write(count), count) for count in (people // 10, people)]
    few, many = side_by_side(calls, rounds=3)
    return Row(
        f"importing {what}", f"{many:.2f} s", f"a tenth, {few:.2f} s", many / few, at_most=12
    )


def _read(path: Path, refused: bool) -> None:
    (file,) = finish(read_files([path]))
    if bool(file.error) != refused:
        raise RuntimeError("The limit is not where it should be.")


def _refusal(folder: Path) -> Row:
    calls = []
    for rows in (limits.ROWS - 1, limits.ROWS):  # besides the header
        path = folder / f"{rows}.csv"
        path.write_bytes(b"problem,rt,correct\n" + b"7 + 8,1234,1\n" * rows)
        calls.append(partial(_read, path, refused=rows == limits.ROWS))
    reading, refusing = side_by_side(calls, rounds=1)
    what, beside = f"refusing over {limits.ROWS:,} rows", f"reading as many, {reading:.2f} s"
    return Row(what, f"{refusing:.2f} s", beside, refusing / reading, at_most=1.2)


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield _tenfold("1,000,000 trials", partial(write_trials, folder), 5000)
        yield _tenfold("2,000 results in a zip", partial(write_results, folder), 2000)
        yield _refusal(folder)
