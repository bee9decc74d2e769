"""Checks what follows an action's name, when the lesson is opened."""

import re
from collections.abc import Callable, Collection
from typing import Any

from mentalbm.errors import InputError
from mentalbm.lab.registry import get_experiment
from mentalbm.lessons.goals import YOURS
from mentalbm.model.codes import CODES, Code
from mentalbm.model.damage import KINDS
from mentalbm.model.drawn import NUMBERS, check_name, drawn_code
from mentalbm.model.settings import parse_assignments, resolve, whole_number
from mentalbm.model.task import full_table

from ..workspace.state import known

_QUOTED = re.compile(r'("[^"]*")')
CODE_OPTIONS = ("code", "codes")  # of experiments
_STRAIGHT = str.maketrans("“”„", '"""')  # word processors curl them


def split_line(line: str) -> tuple[str, str]:
    """The action's name and the rest, in lower case except for names in quotes."""
    parts = _QUOTED.split(" ".join(line.translate(_STRAIGHT).split()))
    lowered = "".join(each if _QUOTED.fullmatch(each) else each.lower() for each in parts)
    name, _, rest = lowered.partition(" ")
    return name, rest


def nothing(text: str) -> None:
    if text:
        raise InputError(f"This action takes nothing after it, not {text!r}.")


def one_of(kind: str, names: Collection[str]) -> Callable[[str], str]:
    return lambda text: known(kind, text, names)


def optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(text) if text else None


def several(read: Callable[[str], str]) -> Callable[[str], list[str]]:
    return lambda text: [read(word) for word in re.findall(r'"[^"]*"|[^\s,]+', text)]


def whole(name: str, lowest: int, highest: int) -> Callable[[str], int]:
    return lambda text: whole_number(name, text, lowest, highest)


def _assignments(text: str) -> dict[str, str]:
    tight = "=".join(part.strip() for part in text.split("="))
    return parse_assignments(re.findall(r'(?:"[^"]*"|\S)+', tight))


def settings(text: str) -> dict[str, str]:
    changes = _assignments(text)
    resolve("standard", changes)
    return changes


def problem(text: str) -> str:
    adds = any(sign in text for sign in "+-−")
    full_table("addition" if adds else "multiplication").parse(text)
    return text


def code(text: str) -> str:
    """A drawn code's name keeps its quotes, and is looked up only when the action runs."""
    if _QUOTED.fullmatch(text):
        return f'"{check_name(text[1:-1])}"'
    return known("code", text, [*CODES, YOURS])


def is_drawn(code: str) -> bool:
    return code == YOURS or bool(_QUOTED.fullmatch(code))


def is_code(text: str) -> bool:
    return text.isalpha() or text.startswith('"')


def rival(text: str) -> str | None:
    return None if text == "off" else code(text) if is_code(text) else problem(text)


def drawing(text: str) -> Code:
    """A name in quotes, then a built-in code to copy or 18 rows with a / between them."""
    if not (name := _QUOTED.match(text)) or not (rest := text[name.end() :].strip()):
        raise InputError('Give a name and a pattern, as in: draw "My code" numerosity')
    if rest.isalpha():
        return drawn_code(name[1][1:-1], CODES[known("code", rest, CODES)].patterns(NUMBERS))
    return drawn_code(name[1][1:-1], [row.split() for row in rest.split("/")])


def damage(text: str) -> dict[str, str]:
    amounts = _assignments(text)
    for kind, amount in amounts.items():
        KINDS[known("kind of damage", kind, KINDS)].check(amount)
    return amounts


def checkable(options: dict[str, str]) -> dict[str, str]:
    """Drawn codes are looked up only when the action runs, so a built-in one stands in for them."""
    return {
        key: ",".join("bar" if is_drawn(name) else name for name in several(str)(value))
        if key in CODE_OPTIONS
        else value
        for key, value in options.items()
    }


def experiment(text: str) -> tuple[str, dict[str, str]]:
    name, _, rest = text.partition(" ")
    options = _assignments(rest)
    get_experiment(name).setup(resolve(), checkable(options))
    return name, options
