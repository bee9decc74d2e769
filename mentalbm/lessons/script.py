"""Reads a lesson's text. The format is described in docs/reference.md."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from mentalbm.errors import InputError
from mentalbm.lessons.goals import GoalCondition, read_condition

MAX_BYTES = 200_000
MAX_STEPS = 100
MAX_CHOICES = 8
MAX_CONDITIONS = 8
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})\s*(\S*)")
_HEADING = re.compile(r" {0,3}(#{1,2})\s+(\S.*)")
_CHOICE = re.compile(r"[-*+]\s+\[([ xX]?)\]\s*(\S.*)")
_ORDER = re.compile(r"\s*[^#\s]")  # a line of a block that is neither empty nor a comment

Lines = Iterator[tuple[int, str]]  # each with its number


class Call(NamedTuple):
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

    def write(self, text: str) -> None:
        if self.has_outcome:
            self.explanation += text + "\n"
        else:
            self.text += text + "\n"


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
    title, steps = "", [Step("")]  # what comes before the first step is the summary
    lines: Lines = enumerate(re.split(r"\r\n|\r|\n", source), start=1)
    try:
        for number, line in lines:
            step, fence, heading = steps[-1], _FENCE.match(line), _HEADING.match(line)
            if fence and (kind := fence[2].lower()) in ("do", "try", "goal"):
                inside = [row for row in _block(lines, fence[1])[:-1] if _ORDER.match(row[1])]
                items = _place_for(step, kind, len(inside))
                for number, text in inside:  # noqa: B007 (a refusal names the line)
                    items.append(read_condition(text) if kind == "goal" else read_call(text))
            elif fence:
                step.write("\n".join([line, *(text for _, text in _block(lines, fence[1]))]))
            elif line.lstrip().startswith("<!--"):
                step.write(_after_comment(lines, line))
            elif heading and heading[1] == "##":
                steps.append(Step(heading[2].strip()))
            elif heading and not title:
                title = heading[2].strip()
            elif line.lstrip().startswith(">") and step.title and not step.has_outcome:
                _add_question(step, line.lstrip()[1:].strip())
            else:
                step.write(line)
    except InputError as error:
        raise InputError(f"Line {number}: {error}") from error
    if not title:
        raise InputError('A lesson needs a title, on a line that starts with "# ".')
    if not 0 < len(steps[1:]) <= MAX_STEPS:
        raise InputError(f'A lesson needs 1 to {MAX_STEPS} steps, each starting with "## ".')
    return Lesson(source, title, " ".join(steps[0].text.split()), tuple(steps[1:]))


def _block(lines: Lines, fence: str) -> list[tuple[int, str]]:
    """The lines up to and with the closing fence."""
    taken = []
    for number, line in lines:
        taken.append((number, line))
        if (mark := _FENCE.match(line)) and mark[1].startswith(fence) and not mark[2]:
            return taken
    raise InputError(f"this block is never closed with {fence}.")


def _after_comment(lines: Lines, opening: str) -> str:
    """Skips a comment, and returns what follows it on its last line."""
    for _, line in chain([(0, opening)], lines):
        if "-->" in line:
            return line.partition("-->")[2]
    raise InputError("this comment is never closed with -->.")


def _place_for(step: Step, kind: str, count: int) -> list[Any]:
    """The list that a block of so many actions or conditions is to fill."""
    if not step.title:
        raise InputError('Actions belong inside a step, after a line that starts with "## ".')
    if step.has_outcome:
        raise InputError('A step has its "do" blocks first, then at most one "try" or "goal".')
    if kind == "goal" and not 0 < count <= MAX_CONDITIONS:
        raise InputError(f"a goal needs 1 to {MAX_CONDITIONS} conditions.")
    if kind == "try":
        step.on_try = []
        return step.on_try
    return step.goal if kind == "goal" else step.on_entry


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
