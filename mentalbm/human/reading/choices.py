"""How a file is to be read: what the user chose, and what is still open."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mentalbm.errors import InputError
from mentalbm.human.reading import cells, equations
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.roles import ROLES

NO_COLUMN = "none"
ALL_SHEETS = "all"
UNITS = tuple(cells.MILLISECONDS_IN)
ROW_KINDS = ("trials", "means")
NUMBERINGS = ("shared", "per-file")
OTHER = "other"  # any operation that tables cannot have
# What a code in a column can stand for, as `equations.operation` and `cells.truth` would read it.
_OPERATIONS = equations.OPERATION_NUMBER | {OTHER: equations.OTHER_OPERATION}
_TRUTHS = {"true": 1, "false": 0}


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


@dataclass(frozen=True)
class Choices:
    """The user's word. Whatever is None, or not in `columns`, is recognised from the file."""

    columns: Mapping[str, str] = field(default_factory=dict)  # role: a column, or NO_COLUMN
    unit: str | None = None
    operation: str | None = None  # of rows that name none; rows that name another are left out
    rows: str | None = None
    sheet: str | None = None  # of a workbook; or ALL_SHEETS
    pool_orders: bool = False  # 7 + 8 with 8 + 7
    cleaning: Cleaning = field(default_factory=Cleaning)
    meanings: tuple[str, ...] = ()  # of codes under the sign or the truth, such as "1=addition"
    numbering: str | None = None  # of participants: "per-file" if it starts again in each

    def __post_init__(self) -> None:
        for pair in self.meanings:
            code, _, meaning = pair.rpartition("=")
            if not code.strip() or meaning not in _OPERATIONS | _TRUTHS:
                allowed = ", ".join(_OPERATIONS | _TRUTHS)
                raise InputError(f"Write {pair!r} like 1=addition, with one of: {allowed}.")

    def meant(self, role: str) -> dict[str, int]:
        """The codes that the user has explained for the role "sign" or "truth"."""
        numbers = _OPERATIONS if role == "sign" else _TRUTHS
        pairs = (pair.rpartition("=")[::2] for pair in self.meanings)
        return {cells.label(code): numbers[word] for code, word in pairs if word in numbers}

    def changed(self, **changes: Any) -> "Choices":
        """With other fields or roles, as in changed(rt="latency", unit="s"). None undoes one."""
        columns = dict(self.columns)
        if meaning := changes.pop("meaning", None):
            changes["meanings"] = (*self.meanings, meaning)
        # The problem is one column of text or two of operands, never both.
        if changes.get("problem"):
            columns.pop("a", None)
            columns.pop("b", None)
        if changes.get("a") or changes.get("b"):
            columns.pop("problem", None)
        columns |= {role: changes.pop(role) for role in ROLES if role in changes}
        chosen = {role: name for role, name in columns.items() if name is not None}
        return replace(self, columns=chosen, **changes)


@dataclass(frozen=True)
class Candidate:
    label: str
    changes: Mapping[str, str]  # for Choices.changed


@dataclass(eq=False)
class Question(Exception):
    """Something that the file leaves open. It ends recognition, as the rest depends on it."""

    key: str  # a role, "unit", "operation", "rows", "meaning" or "sheet"
    text: str
    candidates: tuple[Candidate, ...]  # the likeliest first
    nameless: str = ""  # where the text names a person, the same for a projector
    then: "Question | None" = None  # what would be asked next

    @staticmethod
    def about(key: str, text: str, answers: Iterable[str]) -> "Question":
        return Question(key, text, tuple(Candidate(answer, {key: answer}) for answer in answers))

    def for_commands(self) -> str:
        lines = [f"{self.text} Choose one of:"]
        for candidate in self.candidates[:30]:
            flags = [flag(key) + _argument(value) for key, value in candidate.changes.items()]
            plain = any(candidate.label in value for value in candidate.changes.values())
            lines.append(" ".join(flags if plain else [*flags, f" ({candidate.label})"]))
        return "\n  ".join(lines) + (f"\nThen: {self.then.for_commands()}" if self.then else "")


def _argument(value: str) -> str:
    return ("=" if value.startswith("-") else " ") + shlex.quote(value)
