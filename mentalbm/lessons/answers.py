"""Pools the notebooks in students' saved files into one table, a row for each student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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


class AnswerColumn(NamedTuple):
    """The first three give its place in the sheet."""

    is_sketch: bool
    lesson: str
    step: int
    heading: str


@dataclass(frozen=True)
class HandIn:
    """One student's file."""

    name: str
    student: str
    cells: dict[AnswerColumn, object]
    problem: str = ""  # why it could not be read


@dataclass(frozen=True)
class Pool:
    hand_ins: list[HandIn]

    @property
    def unread(self) -> list[HandIn]:
        return [hand_in for hand_in in self.hand_ins if hand_in.problem]

    def rows(self) -> Iterator[list[object]]:
        """The header first. Columns follow the lessons' own order, whoever answered what."""
        found = dict.fromkeys(column for hand_in in self.hand_ins for column in hand_in.cells)
        columns = sorted(found, key=lambda column: column[:3])
        yield ["file", "name", "problem", *(column.heading for column in columns)]
        for hand_in in self.hand_ins:
            yield [hand_in.name, hand_in.student, hand_in.problem, *map(hand_in.cells.get, columns)]

    def describe(self) -> str:
        count = len(self.hand_ins)
        return hand_in_count(count, count - len(self.unread))

    def report(self) -> str:
        """A line for each file that was not read, and then the count."""
        causes = [f"{hand_in.name}: {hand_in.problem}" for hand_in in self.unread]
        return "\n".join([*causes, self.describe()])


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
        lessons, view = _notes(source)
        notebook = Notebook.read(lessons)
        cells = dict(cell for bookmark in notebook.begun for cell in _lesson_cells(bookmark))
        cells |= _sketch_cells(view)
        if len(cells) > MAX_CELLS:
            raise InputError(f"It would need more than {MAX_CELLS:,} columns.")
    except (InputError, OSError) as error:
        cause = str(error)
        return HandIn(one_line(source.name), "", {}, cause[:1].upper() + cause[1:])
    return HandIn(one_line(source.name), notebook.student, cells)


def _notes(source: Source) -> tuple[dict[str, Any], dict[str, Any]]:
    """The networks are not read, so damage to them costs no answers."""
    with source.open() as file:
        archive = Archive(file)
        return archive.json("lesson.json"), archive.json("view.json")


def _lesson_cells(bookmark: Bookmark) -> Iterator[tuple[AnswerColumn, object]]:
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
            yield AnswerColumn(False, title, place, f"{title}, {place + 1}: {heading}"), value


def _sketch_cells(view: dict[str, Any]) -> dict[AnswerColumn, object]:
    cells: dict[AnswerColumn, object] = {}
    try:
        for saved in view.get("extras", {}).get("predictions", {}).get("kept", []):
            drawn, result = (np.array(saved[key], float) for key in ("sketch", "result"))
            sketch = Prediction(str(saved["title"]), saved["code"], drawn, result)
            column = AnswerColumn(
                True, sketch.title, 0, f"Sketch “{sketch.title}” (mean steps off)"
            )
            cells[column] = round(sketch.distance, 1)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"Its sketches are damaged ({error}).") from error
    return cells
