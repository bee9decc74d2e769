"""How a file is to be read: what the user chose, what was recognised, and what is still open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading import cells
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.model.operations import OPERATIONS

NO_COLUMN = "none"
ALL_SHEETS = "all"
UNITS = tuple(cells.MILLISECONDS_IN)
ROW_KINDS = ("trials", "means")
NUMBERINGS = ("shared", "per-file")
OTHER = "other"  # any operation that tables cannot have
# What a code in a column can stand for, as `cells.operation` and `cells.truth` would read it.
_OPERATIONS = cells.OPERATION_NUMBER | {OTHER: cells.OTHER_OPERATION}
_TRUTHS = {"true": 1, "false": 0}

# What a column can hold.
ROLES = {
    "problem": "the problem as text, such as 7 + 8",
    "a": "the first operand",
    "b": "the second operand",
    "sign": "the operation of each row",
    "rt": "the reaction time",
    "correct": "whether the response was right",
    "response": "the answer or key that was given",
    "expected": "the key that would have been right",
    "shown": "the answer proposed for verification",
    "truth": "whether the equation was true",
    "format": "the format of the problem, such as digits or words",
    "participant": "who responded",
    "practice": "the mark of practice trials",
    "discarded": "the mark of discarded trials",
    "error_rate": "the error rate, or accuracy, of a mean",
    "n": "the number of trials in a mean",
}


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
        for kind, values, known in (
            ("kind of column", self.columns, ROLES),
            ("unit", [self.unit], UNITS),
            ("operation", [self.operation], OPERATIONS),
            ("kind of row", [self.rows], ROW_KINDS),
            ("numbering", [self.numbering], NUMBERINGS),
        ):
            for value in values:
                if value is not None and value not in known:
                    raise unknown_name(kind, value, known)
        for each in self.meanings:
            code, _, meaning = each.rpartition("=")
            if not code.strip() or meaning not in _OPERATIONS | _TRUTHS:
                allowed = ", ".join(_OPERATIONS | _TRUTHS)
                raise InputError(f"Write {each!r} like 1=addition, with one of: {allowed}.")

    def meant(self, role: str) -> dict[str, int]:
        """The codes that the user has explained for the role "sign" or "truth"."""
        numbers = _OPERATIONS if role == "sign" else _TRUTHS
        pairs = (each.rpartition("=")[::2] for each in self.meanings)
        return {cells.label(code): numbers[word] for code, word in pairs if word in numbers}

    def operation_of(self, cell: str) -> float:
        return self.meant("sign").get(cells.label(cell), cells.operation(cell))

    def truth_of(self, cell: str) -> float:
        return self.meant("truth").get(cells.label(cell), cells.truth(cell))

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
    explained: str = ""  # what it means, where the label does not say


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open."""

    key: str  # a role, "unit", "operation", "rows", "meaning" or "sheet"
    text: str
    candidates: tuple[Candidate, ...]
    nameless: str = ""  # where the text names a person, the same for a projector

    @staticmethod
    def about(key: str, text: str, answers: Iterable[str]) -> "Question":
        return Question(key, text, tuple(Candidate(each, {key: each}) for each in answers))

    def for_commands(self) -> str:
        ways = [" and ".join(map(flag, candidate.changes)) for candidate in self.candidates]
        ways = ["--a and --b"] if self.key in ("a", "b") else ways
        flags = ", or with ".join(dict.fromkeys(ways))
        labels = [c.label + f" ({c.explained})" * bool(c.explained) for c in self.candidates]
        listed = ", ".join(labels[:30]) + (", …" if labels[30:] else "")
        return f"{self.text} Candidates: {listed}. Choose with {flags}."


class OpenQuestion(Exception):
    """Ends recognition, since what follows depends on the answer."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


@dataclass
class Recognised:
    """The reading in force, chosen or recognised. Up to an open question, it is partial."""

    columns: dict[str, str] = field(default_factory=dict)  # role: column, for the roles in use
    unit: str | None = None
    operation: str | None = None  # None where each row names its own
    rows: str | None = None
    typed: bool = False  # the answers were numbers, which allows for slower times
    own_test: bool = False  # written by "Take the test"
    summaries: bool = False  # some rows start with a word such as "Total"
    thousands: str = ""  # the marks that separate thousands in the times
    percent: bool = False  # the error rates are out of 100
    assumed_operation: bool = False  # nothing names it
    operation_code: tuple[str, str] | None = None  # a column, and its one unknown value
    doubtful_unit: bool = False  # the times alone leave it open
    truth_said: bool = False  # the truth is what the person said, reversed where that was wrong
    formats_apart: bool = True
    about: tuple[str, ...] = ()  # other columns, with one value for each person
    notes: list[str] = field(default_factory=list)  # what was assumed, as sentences
