"""Pools the notebooks in students' saved files into one table, a row for each student."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mentalbm.analysis.prediction import Prediction
from mentalbm.bundles import Source, gather, hand_in_count
from mentalbm.errors import InputError
from mentalbm.files import same_file
from mentalbm.human.roster import one_line
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lessons.notebook import Bookmark, Notebook
from mentalbm.storage import SUFFIX
from mentalbm.storage.archive import Archive

MAX_FILES = 2000
MAX_UNPACKED_BYTES = 4_000_000_000  # of all the files
MAX_CELLS = 2000  # of one student

# Whether it is a sketch, its lesson and its step give a column its place. Then comes its heading.
Column = tuple[bool, str, int, str]


class HandIn(NamedTuple):
    """One student's file."""

    name: str
    student: str
    problem: str  # why it could not be read
    cells: dict[Column, object]


class Pool(NamedTuple):
    hand_ins: list[HandIn]

    @property
    def unread(self) -> list[str]:
        """A line for each file that was not read."""
        return [f"{name}: {problem}" for name, _, problem, _ in self.hand_ins if problem]

    def rows(self) -> Iterator[list[object]]:
        """The header first. Columns follow the lessons' own order, whoever answered what."""
        found = dict.fromkeys(column for hand_in in self.hand_ins for column in hand_in.cells)
        columns = sorted(found, key=lambda column: column[:3])
        yield ["file", "name", "problem", *(heading for *_, heading in columns)]
        for *who, cells in self.hand_ins:
            yield [*who, *map(cells.get, columns)]

    def describe(self) -> str:
        return hand_in_count(len(self.hand_ins), len(self.hand_ins) - len(self.unread))

    def report(self) -> str:
        return "\n".join([*self.unread, self.describe()])


def pool_answers(paths: Sequence[Path], sheet: Path | None = None) -> Steps[Pool]:
    """From files, folders and zips. A file that cannot be read gets a row that says why.

    The `sheet` that is about to be written may lie among them, and is passed over.
    """
    finding = gather(paths, (SUFFIX,), most_files=MAX_FILES, most_bytes=MAX_UNPACKED_BYTES)
    found = yield from part(finding, 0, 0.1)
    sources = [source for source in found if not same_file(source.path, sheet)]
    pool = Pool((yield from part(for_each(_read, sources), 0.1, 0.9)))
    if len(pool.unread) == len(sources):
        raise InputError(f"There is no {SUFFIX} file here that can be read.\n{pool.report()}")
    return pool


def _read(source: Source) -> HandIn:
    try:
        with source.open() as file:  # the networks are not read, so damage to them costs nothing
            archive = Archive(file)
            notebook, view = Notebook.read(archive.json("lesson.json")), archive.json("view.json")
        cells = dict(cell for bookmark in notebook.begun for cell in _lesson_cells(bookmark))
        cells |= _sketch_cells(view)
        if len(cells) > MAX_CELLS:
            raise InputError(f"It would need more than {MAX_CELLS:,} columns.")
    except (InputError, OSError) as error:
        cause = str(error)
        return HandIn(one_line(source.name), "", cause[:1].upper() + cause[1:], {})
    return HandIn(one_line(source.name), notebook.student, "", cells)


def _lesson_cells(bookmark: Bookmark) -> Iterator[tuple[Column, object]]:
    title = bookmark.lesson.title
    for place, step in enumerate(bookmark.lesson.steps if bookmark.has_work else ()):
        answer, cells = bookmark.answers.get(place, "").strip(), dict[str, object]()
        if step.question:
            cells[step.question] = answer
        if step.question and step.on_try is not None:
            locked = int(place in bookmark.locked)
            cells[f"{step.title} (locked before the run)"] = locked if answer else None
        if step.right_choices:
            cells[f"{step.title} (right)"] = int(answer in step.right_choices) if answer else None
        if step.goal:
            cells[step.title] = bookmark.standing(place)
            cells[f"{step.title} (won)"] = int(place in bookmark.wins)
        for heading, value in cells.items():
            yield (False, title, place, f"{title}, {place + 1}: {heading}"), value


def _sketch_cells(view: dict[str, Any]) -> dict[Column, object]:
    cells: dict[Column, object] = {}
    try:
        for saved in view.get("extras", {}).get("predictions", {}).get("kept", []):
            drawn, result = (np.array(saved[key], float) for key in ("sketch", "result"))
            sketch = Prediction(str(saved["title"]), saved["code"], drawn, result)
            heading = f"Sketch “{sketch.title}” (mean steps off)"
            cells[True, sketch.title, 0, heading] = round(sketch.distance, 1)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"Its sketches are damaged ({error}).") from error
    return cells
