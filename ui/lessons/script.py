"""Reads a lesson. The format is described in docs/lessons.md."""

import re
from functools import cache
from pathlib import Path

from mentalbm.errors import InputError
from mentalbm.files import decode

from ..resources import RESOURCES
from ..workspace.notebook import Call, Lesson, Step
from .actions import read_call

MAX_BYTES = 200_000
MAX_STEPS = 100
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})\s*(\S*)")
_HEADING = re.compile(r" {0,3}(#{1,2})\s+(\S.*)")


def parse_lesson(source: str) -> Lesson:
    """Refuses a faulty lesson whole, naming the line, so that none fails in front of a class."""
    if len(source) > MAX_BYTES:
        raise InputError(f"A lesson can have at most {MAX_BYTES:,} characters.")
    opening, steps = Step(""), list[Step]()
    fence, calls = "", None  # the block that we are in, and where its actions go
    for number, line in enumerate(re.split(r"\r\n|\r|\n", source), start=1):
        step, mark = steps[-1] if steps else opening, _FENCE.match(line)
        try:
            if fence and mark and mark[1].startswith(fence) and not mark[2]:
                if calls is None:
                    _add_text(step, line)
                fence, calls = "", None
            elif fence and calls is not None:
                calls += [read_call(line)] if line.strip() else []
            elif fence:
                _add_text(step, line)
            elif mark:
                fence, opened = mark[1], number
                if (calls := _open_block(step, mark[2].lower(), bool(steps))) is None:
                    _add_text(step, line)
            elif (heading := _HEADING.match(line)) and heading[1] == "##":
                steps.append(Step(heading[2].strip()))
            elif heading and not opening.title:
                opening.title = heading[2].strip()
            elif line.lstrip().startswith(">") and steps and step.on_try is None:
                step.question = f"{step.question} {line.lstrip()[1:].strip()}".strip()
            else:
                _add_text(step, line)
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from error
    if fence:
        raise InputError(f"Line {opened}: this block is never closed with {fence}.")
    if not opening.title:
        raise InputError('A lesson needs a title, on a line that starts with "# ".')
    if not 0 < len(steps) <= MAX_STEPS:
        raise InputError(f'A lesson needs 1 to {MAX_STEPS} steps, each starting with "## ".')
    return Lesson(source, opening.title, " ".join(opening.text.split()), tuple(steps))


def _add_text(step: Step, line: str) -> None:
    if step.on_try is None:
        step.text += line + "\n"
    else:
        step.explanation += line + "\n"


def _open_block(step: Step, kind: str, in_step: bool) -> list[Call] | None:
    """The list that the block's actions join; None for an ordinary block of code."""
    if kind not in ("do", "try"):
        return None
    if not in_step:
        raise InputError('Actions belong inside a step, after a line that starts with "## ".')
    if step.on_try is not None:
        raise InputError('A step has its "do" blocks first and at most one "try" block.')
    if kind == "do":
        return step.on_entry
    step.on_try = []
    return step.on_try


def read_lesson(path: Path) -> Lesson:
    try:
        if path.exists() and not path.is_file():
            raise InputError("It is not a plain file.")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"A lesson can be at most {MAX_BYTES // 1000} kB.")
        return parse_lesson(decode(content))
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot open the lesson {path.name}. {error}") from error


@cache
def builtin_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted((RESOURCES / "lessons").glob("*.md"))]
