"""Reads what follows an action's name. Whether it suits the settings is for the rehearsal."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from mentalbm.errors import InputError
from mentalbm.lab.options import CODE_OPTIONS
from mentalbm.lessons.goals import YOURS
from mentalbm.model.codes import CODES, CONTROL_CODES, DUAL, Code
from mentalbm.model.damage import KINDS
from mentalbm.model.drawn import NUMBERS, check_name, drawn_code
from mentalbm.model.settings import parse_assignments, whole_number

from ..workspace.state import known

_QUOTED = re.compile(r'("[^"]*")')
_STRAIGHT = str.maketrans("“”„", '"""')  # word processors curl them


@dataclass(frozen=True)
class Drawn:
    """A drawn code, which is looked up only when its action runs. With no name, the student's."""

    name: str = ""


def with_names(argument: Any, name_of: Callable[[Drawn], str]) -> Any:
    """The argument, with a name in place of each drawn code in it."""
    if isinstance(argument, list):
        return [with_names(item, name_of) for item in argument]
    if isinstance(argument, dict):
        return {key: with_names(item, name_of) for key, item in argument.items()}
    return name_of(argument) if isinstance(argument, Drawn) else argument


def split_line(line: str) -> tuple[str, str]:
    """The action's name and the rest, in lower case except for names in quotes."""
    parts = _QUOTED.split(" ".join(line.translate(_STRAIGHT).split()))
    lowered = "".join(part if _QUOTED.fullmatch(part) else part.lower() for part in parts)
    name, _, rest = lowered.partition(" ")
    return name, rest


def nothing(text: str) -> None:
    if text:
        raise InputError(f"This action takes nothing after it, not {text!r}.")


def one_of(kind: str, names: Collection[str]) -> Callable[[str], str]:
    return lambda text: known(kind, text, names)


def optional(read: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: read(text) if text else None


def whole(name: str, lowest: int, highest: int) -> Callable[[str], int]:
    return lambda text: whole_number(name, text, lowest, highest)


def assignments(text: str) -> dict[str, Any]:
    tight = "=".join(part.strip() for part in text.split("="))
    return parse_assignments(re.findall(r'(?:"[^"]*"|\S)+', tight))


def code(text: str, *others: str) -> str | Drawn:
    if _QUOTED.fullmatch(text):
        return Drawn(check_name(text[1:-1]))
    return Drawn() if text == YOURS else known("code", text, [*CODES, YOURS, *others])


def codes(text: str, *others: str) -> list[str | Drawn]:
    return [code(word, *others) for word in re.findall(r'"[^"]*"|[^\s,]+', text)]


def rival(text: str) -> str | Drawn | None:
    """A code, a problem, or None."""
    if text == "off":
        return None
    return code(text) if text.isalpha() or text.startswith('"') else text


def drawing(text: str) -> Code:
    """A name in quotes, then a built-in code to copy or 18 rows with a / between them."""
    if not (name := _QUOTED.match(text)) or not (rest := text[name.end() :].strip()):
        raise InputError('Give a name and a pattern, as in: draw "My code" numerosity')
    if rest.isalpha():
        return drawn_code(name[1][1:-1], CODES[known("code", rest, CODES)].patterns(NUMBERS))
    return drawn_code(name[1][1:-1], [row.split() for row in rest.split("/")])


def damage(text: str) -> dict[str, object]:
    amounts = assignments(text).items()
    return {kind: KINDS[known("kind of damage", kind, KINDS)].check(x) for kind, x in amounts}


def experiment(text: str) -> list[Any]:
    """Its name, and its options."""
    name, _, rest = text.partition(" ")
    options = assignments(rest)
    for key, value in options.items():
        is_code = key in CODE_OPTIONS
        options[key] = codes(value, *CONTROL_CODES, DUAL.name) if is_code else value.strip('"')
    return [name, options]
