"""The tables that ship with the app: means that we computed from public trial data."""

from functools import cache
from importlib.resources import files

import numpy as np

from mentalbm.arrays import frozen
from mentalbm.errors import unknown_name
from mentalbm.human.table import HumanTable

_FAULKENBERRY = "Data © 2017 Thomas J. Faulkenberry (MIT licence); means computed by MentalBM"
_SOH = "Data © 2025 Soh Mei Ling (MIT licence); means computed by MentalBM"
_CHILDREN = (
    "Data: Suarez-Pellicioni, Lytle, Younger & Booth (2019), OpenNeuro ds001486 (CC0); "
    "means computed by MentalBM"
)

# name: title, task, orders pooled, credit, people. A name starts with its operation.
_TABLES = {
    "addition_faulkenberry_digits": (
        "People (digits)", "verified answers", True, _FAULKENBERRY, 33,
    ),
    "addition_faulkenberry_words": (
        "People (words)", "verified answers written as words", True, _FAULKENBERRY, 33,
    ),
    "multiplication_soh": ("People (typed)", "typed answers", False, _SOH, 122),
    "multiplication_children": ("Children", "verified answers in a scanner", False, _CHILDREN, 131),
}  # fmt: skip


@cache
def builtin_table(name: str) -> HumanTable:
    if name not in _TABLES:
        raise unknown_name("table of people", name, _TABLES)
    title, task, pooled, credit, people = _TABLES[name]
    text = (files("mentalbm.human") / "tables" / f"{name}.csv").read_text(encoding="utf-8")
    rows = np.loadtxt(text.splitlines(), delimiter=",", skiprows=1)
    return HumanTable(
        name, title, name.partition("_")[0], task, pooled, credit, people,
        operands=frozen(rows[:, :2], np.int64),
        rt_ms=frozen(rows[:, 2]),
        error_rate=frozen(rows[:, 3]),
        n=frozen(rows[:, 4], np.int64),
        tasks=(task,),
    )  # fmt: skip


def builtin_tables(operation: str | None = None) -> list[HumanTable]:
    """All of them, or one operation's with its default first."""
    return [builtin_table(name) for name in _TABLES if name.startswith(operation or "")]
