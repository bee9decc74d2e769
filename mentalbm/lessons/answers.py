"""Pools the notebooks in students' saved files into one table, a row for each student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mentalbm.bundles import Source, gather
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lessons.notebook import Bookmark, Notebook
from mentalbm.storage import SUFFIX
from mentalbm.storage.archive import INDEX, Archive, foreign
from mentalbm.storage.work import FORMAT

MAX_FILES = 2000
MAX_UNPACKED_BYTES = 4_000_000_000  # a file with one study in it is about 5 MB
MAX_CELLS = 2000  # of one student

Column = tuple[str, int, str]  # the lesson's title, the step's place and the heading


@dataclass(frozen=True)
class HandIn:
    """One student's file."""

    name: str
    student: str
    cells: dict[Column, object]
    problem: str = ""  # why it could not be read


@dataclass(frozen=True)
class Pool:
    hand_ins: list[HandIn]

    @property
    def unread(self) -> list[HandIn]:
        return [each for each in self.hand_ins if each.problem]

    def rows(self) -> Iterator[list[object]]:
        """The header first. Columns follow the lessons' own order, whoever answered what."""
        found = dict.fromkeys(column for each in self.hand_ins for column in each.cells)
        columns = sorted(found, key=lambda column: column[:2])
        headings = (f"{title}, {place + 1}: {heading}" for title, place, heading in columns)
        yield ["file", "name", "problem", *headings]
        for each in self.hand_ins:
            yield [each.name, each.student, each.problem, *map(each.cells.get, columns)]

    def describe(self) -> str:
        count = len(self.hand_ins)
        return f"Read {count - len(self.unread)} of {count} file{'s' * (count > 1)}."


def pool_answers(paths: Sequence[Path]) -> Steps[Pool]:
    """From files, folders and zips. A file that cannot be read gets a row that says why."""
    finding = gather(paths, (SUFFIX,), most_files=MAX_FILES, most_bytes=MAX_UNPACKED_BYTES)
    sources = yield from part(finding, 0, 0.1)
    pool = Pool((yield from part(for_each(_read, sources), 0.1, 0.9)))
    if len(pool.unread) == len(sources):
        causes = "".join(f" {each.name}: {each.problem}" for each in pool.unread[:3])
        raise InputError(f"There is no {SUFFIX} file here that can be read.{causes}")
    return pool


def _read(source: Source) -> HandIn:
    try:
        notebook = _notebook(source)
        cells = dict(cell for bookmark in notebook.begun for cell in _cells(bookmark))
        if len(cells) > MAX_CELLS:
            raise InputError(f"it would need more than {MAX_CELLS:,} columns.")
    except (InputError, OSError) as error:
        cause = str(error)
        return HandIn(source.name, "", {}, cause[:1].upper() + cause[1:])
    return HandIn(source.name, notebook.student, cells)


def _notebook(source: Source) -> Notebook:
    """Only the lessons are read, so damage to a file's networks costs no answers."""
    if source.error:
        raise InputError(source.error)
    with source.open() as file:
        archive = Archive(file)
        if archive.json(INDEX).get("format") != FORMAT:
            raise foreign()
        return Notebook.read(archive.json("lesson.json"))


def _cells(bookmark: Bookmark) -> Iterator[tuple[Column, object]]:
    if not bookmark.has_work:
        return
    for place, step in enumerate(bookmark.lesson.steps):
        answer, cells = bookmark.answers.get(place, "").strip(), dict[str, object]()
        if step.question:
            cells[step.question] = answer
        if step.question and step.on_try is not None:
            cells["locked before the run"] = int(place in bookmark.locked) if answer else None
        if step.right_choices:
            cells["right"] = int(answer in step.right_choices) if answer else None
        if step.goal:
            cells[step.title] = bookmark.standing(place)
            cells["won"] = int(place in bookmark.wins)
        # By the step's title too: two lessons of one name must not share a "right" column.
        for heading, value in cells.items():
            named = (
                heading if heading in (step.question, step.title) else f"{step.title} ({heading})"
            )
            yield (bookmark.lesson.title, place, named), value
