"""The tables that ship with the app: means that we computed from public trial data."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import unknown_name
from mentalbm.human.false_trials import NO_FALSE_TRIALS, FalseTrials
from mentalbm.human.table import HumanTable

COURSE = "addition_course_digits"  # the largest sample

_OURS = "; means computed by MentalBM"
_FAULKENBERRY = f"Data © 2017 Thomas J. Faulkenberry (MIT licence){_OURS}"
_COURSE = f"Data © 2016 Thomas J. Faulkenberry (MIT licence){_OURS}"
_SOH = f"Data © 2025 Soh Mei Ling (MIT licence){_OURS}"
_CHILDREN = (
    f"Data: Suarez-Pellicioni, Lytle, Younger & Booth (2019), OpenNeuro ds001486 (CC0){_OURS}"
)
_KWOK = f"Data: Kwok et al. (2023), OpenNeuro ds004791 (CC0){_OURS}"
_VERIFIED, _REJECTED = "verified answers", "rejected false answers"
_IN_WORDS = "verified answers written as words"
_IN_SCANNER = "verified answers in a scanner"


class _About(NamedTuple):
    title: str
    task: str
    pooled: bool
    credit: str
    people: int


# Under headings that say who did what. A name starts with its operation, and the first table of
# an operation is its default.
_GROUPS = {
    "Addition, by adults": {
        COURSE: _About("Adults", _VERIFIED, True, _COURSE, 301),
        "addition_course_words": _About("Adults reading words", _IN_WORDS, True, _COURSE, 301),
        "addition_faulkenberry_digits": _About("Second sample", _VERIFIED, True, _FAULKENBERRY, 33),
        "addition_faulkenberry_words": _About(
            "Words, second sample", _IN_WORDS, True, _FAULKENBERRY, 33
        ),
    },
    "Addition, by children": {
        "addition_children": _About("Children adding", _IN_SCANNER, False, _KWOK, 65),
        "addition_children_typical": _About("Typical learners", _IN_SCANNER, False, _KWOK, 37),
        "addition_children_dyscalculia": _About("At risk in maths", _IN_SCANNER, False, _KWOK, 28),
    },
    "Multiplication": {
        "multiplication_soh": _About("Typed products", "typed answers", False, _SOH, 122),
        "multiplication_children": _About(
            "Children multiplying", _IN_SCANNER, False, _CHILDREN, 131
        ),
    },
    "Subtraction": {
        "subtraction_children": _About("Children subtracting", _IN_SCANNER, False, _CHILDREN, 130),
    },
}
HEADINGS = {name: heading for heading, group in _GROUPS.items() for name in group}
_TABLES = {name: about for group in _GROUPS.values() for name, about in group.items()} | {
    # These have two rows a problem, one for each false answer shown, so no list offers them.
    f"addition_course_false_{form}": _About(f"Adults (false, {form})", task, True, _COURSE, 301)
    for form, task in (("digits", _REJECTED), ("words", f"{_REJECTED} written as words"))
}


def _rows(name: str) -> Array:
    """(rows,), with a field for each column of the file."""
    text = (files("mentalbm.human") / "tables" / f"{name}.csv").read_text(encoding="utf-8")
    return np.genfromtxt(text.splitlines(), dtype=None, delimiter=",", names=True)


def _false_means(name: str) -> FalseTrials:
    file = name.replace("course_", "course_false_")
    if file == name or file not in _TABLES:
        return NO_FALSE_TRIALS
    rows = _rows(file)
    equations = frozen(np.column_stack([rows["a"], rows["b"], rows["shown"]]), np.int64)
    everyone = frozen(np.zeros(len(rows)), np.int64)
    return FalseTrials(everyone, equations, frozen(rows["rt_ms"]), frozen(rows["error_rate"]))


@cache
def builtin_table(name: str) -> HumanTable:
    if name not in _TABLES:
        raise unknown_name("table of people", name, _TABLES)
    about, rows = _TABLES[name], _rows(name)
    return HumanTable(
        name=name,
        operation=name.partition("_")[0],
        operands=frozen(np.column_stack([rows["a"], rows["b"]]), np.int64),
        rt_ms=frozen(rows["rt_ms"]),
        error_rate=frozen(rows["error_rate"]),
        n=frozen(rows["n"], np.int64),
        tasks=(about.task,),
        false_trials=_false_means(name),
        **about._asdict(),
    )


def builtin_tables(operation: str = "") -> list[HumanTable]:
    """All of them, or one operation's with its default first."""
    return [builtin_table(name) for name in HEADINGS if name.startswith(operation)]


def table_for(operation: str, name: str | None = None) -> HumanTable:
    """The table to compare networks of this operation with: the one named, or the default."""
    tables = {table.name: table for table in builtin_tables(operation)}
    if name is not None and name not in tables:
        raise unknown_name(f"{operation} table of people", name, tables)
    return tables[name or next(iter(tables))]


def course_by_split() -> Array:
    """(splits,): the course's digit trials, by how far the answer shown was from the right one.

    Split 0 is the true equations. The fields are the file's columns; see docs/data.md.
    """
    rows = _rows("addition_course_by_split")
    return rows[rows["format"] == "digits"]
