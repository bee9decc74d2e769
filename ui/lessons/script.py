"""Lesson files: the user's own and the built-in ones, read with every action checked."""

from functools import cache
from pathlib import Path

from mentalbm.errors import InputError
from mentalbm.files import decode
from mentalbm.lessons.script import MAX_BYTES, Lesson, parse_script

from ..resources import RESOURCES
from .actions import read_call
from .rehearsal import Rehearsal

_FOLDER = RESOURCES / "lessons"
TEMPLATE = _FOLDER / "template.md"


def parse_lesson(source: str) -> Lesson:
    """With no rehearsal, since a saved file must open whatever its lessons would do."""
    return parse_script(source, read_call)


def read_lesson(path: Path) -> Lesson:
    try:
        if path.exists() and not path.is_file():
            raise InputError("It is not a plain file.")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"A lesson can be at most {MAX_BYTES // 1000} kB.")
        return parse_script(decode(content), Rehearsal().read_call)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot open the lesson {path.name}. {error}") from error


@cache
def builtin_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted(_FOLDER.glob("[0-9]*.md"))]


@cache
def builtin_challenges() -> Lesson:
    return read_lesson(_FOLDER / "challenges.md")
