"""Reads a lesson's text. The format is described in docs/reference.md."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mentalbm.errors import InputError
from mentalbm.lessons.goals import GoalCondition, read_condition

MAX_BYTES = 200_000
MAX_STEPS = 100
MAX_CHOICES = 8
MAX_CONDITIONS = 8
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})\s*(\S*)")
_HEADING = re.compile(r" {0,3}(#{1,2})\s+(\S.*)")
_CHOICE = re.compile(r"[-*+]\s+\[([ xX]?)\]\s*(\S.*)")

Lines = Iterator[tuple[int, str]]  # each with its number


@dataclass(frozen=True)
class Call:
    """One line of a lesson's actions."""

    action: str
    argument: Any


@dataclass
class Step:
    title: str
    text: str = ""  # Markdown, as is the explanation
    question: str = ""
    choices: list[str] = field(default_factory=list)  # with none, the answer is typed
    right_choices: list[str] = field(default_factory=list)
    explanation: str = ""  # kept back until the step has been tried, or its goal reached
    on_entry: list[Call] = field(default_factory=list)
    on_try: list[Call] | None = None
    goal: list[GoalCondition] = field(default_factory=list)  # makes the step a challenge

    @property
    def has_outcome(self) -> bool:
        return self.on_try is not None or bool(self.goal)


@dataclass(frozen=True)
class Lesson:
    source: str
    title: str
    summary: str
    steps: tuple[Step, ...]


def unchecked_call(line: str) -> Call:
    """Enough for reading a lesson's questions. Only the window can check and perform an action."""
    name, *rest = line.split()
    return Call(name.lower(), " ".join(rest))


def parse_script(source: str, read_call: Callable[[str], Call] = unchecked_call) -> Lesson:
    """Refuses a faulty lesson whole, naming the line, so that none fails in front of a class."""
    if len(source) > MAX_BYTES:
        raise InputError(f"A lesson can have at most {MAX_BYTES:,} characters.")
    opening, steps = Step(""), list[Step]()
    lines: Lines = enumerate(re.split(r"\r\n|\r|\n", source), start=1)
    for number, line in lines:
        step = steps[-1] if steps else opening
        if mark := _FENCE.match(line):
            *inside, closing = _block(lines, mark[1], number)
            if (kind := mark[2].lower()) in ("do", "try", "goal"):
                with _at_line(number):
                    _check_place(step, bool(steps))
                _add_block(step, kind, number, inside, read_call)
            else:
                _add_text(step, "\n".join([line, *(text for _, text in [*inside, closing])]))
        elif line.lstrip().startswith("<!--"):
            _add_text(step, _after_comment(lines, line, number))
        elif (heading := _HEADING.match(line)) and heading[1] == "##":
            steps.append(Step(heading[2].strip()))
        elif heading and not opening.title:
            opening.title = heading[2].strip()
        elif line.lstrip().startswith(">") and steps and not step.has_outcome:
            with _at_line(number):
                _add_question(step, line.lstrip()[1:].strip())
        else:
            _add_text(step, line)
    if not opening.title:
        raise InputError('A lesson needs a title, on a line that starts with "# ".')
    if not 0 < len(steps) <= MAX_STEPS:
        raise InputError(f'A lesson needs 1 to {MAX_STEPS} steps, each starting with "## ".')
    return Lesson(source, opening.title, " ".join(opening.text.split()), tuple(steps))


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Line {number}: {error}") from error


def _block(lines: Lines, fence: str, opened: int) -> list[tuple[int, str]]:
    """The lines up to and with the closing fence."""
    taken = []
    for number, line in lines:
        taken.append((number, line))
        if (mark := _FENCE.match(line)) and mark[1].startswith(fence) and not mark[2]:
            return taken
    raise InputError(f"Line {opened}: this block is never closed with {fence}.")


def _after_comment(lines: Lines, line: str, opened: int) -> str:
    """Skips a comment, and returns what follows it on its last line."""
    while "-->" not in line:
        if (following := next(lines, None)) is None:
            raise InputError(f"Line {opened}: this comment is never closed with -->.")
        line = following[1]
    return line.partition("-->")[2]


def _add_text(step: Step, text: str) -> None:
    if step.has_outcome:
        step.explanation += text + "\n"
    else:
        step.text += text + "\n"


def _add_question(step: Step, text: str) -> None:
    if not (choice := _CHOICE.match(text)):
        if step.choices and text:
            raise InputError('After the first choice, each line needs its own "- [ ]".')
        step.question = f"{step.question} {text}".strip()
    elif not step.question:
        raise InputError("The question must come before its choices.")
    elif choice[2] in step.choices or len(step.choices) == MAX_CHOICES:
        raise InputError(f"A question can have up to {MAX_CHOICES} choices, all different.")
    else:
        step.choices.append(choice[2])
        if choice[1].strip():
            step.right_choices.append(choice[2])


def _check_place(step: Step, in_step: bool) -> None:
    if not in_step:
        raise InputError('Actions belong inside a step, after a line that starts with "## ".')
    if step.has_outcome:
        raise InputError('A step has its "do" blocks first, then at most one "try" or "goal".')


def _add_block(
    step: Step,
    kind: str,
    opened: int,
    inside: list[tuple[int, str]],
    read_call: Callable[[str], Call],
) -> None:
    read: Callable[[str], Any] = read_condition if kind == "goal" else read_call
    items = []
    for number, line in inside:
        if line.strip() and not line.lstrip().startswith("#"):
            with _at_line(number):
                items.append(read(line))
    if kind == "do":
        step.on_entry += items
    elif kind == "try":
        step.on_try = items
    elif 0 < len(items) <= MAX_CONDITIONS:
        step.goal = items
    else:
        raise InputError(f"Line {opened}: a goal needs 1 to {MAX_CONDITIONS} conditions.")
