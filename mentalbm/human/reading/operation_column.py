"""Telling the operation of rows that give only their operands."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import OTHER, OpenQuestion, Question
from mentalbm.human.reading.column_search import FEWEST_ROWS, ColumnSearch
from mentalbm.human.reading.names import suggests
from mentalbm.model.operations import OPERATIONS

_NAMES = tuple(OPERATIONS)
_MOST_CODES = 8  # a column with more values than this stands for something else


def find_operations(search: ColumnSearch, a: Array, b: Array) -> Array:
    """(rows,): each row's operation, by its number."""
    read = search.choices.operation_of
    if "sign" not in search.decided:
        signs = [name for name in search.free() if _names_operations(search, name, a >= b)]
        signs = search.in_use(signs) or signs or _coded(search, a, b)
        search.choose("sign", signs, search.reader(read))
    if "sign" in search.columns:
        unknown = search.unknown_values("sign", cells.operation)
        asked = [value for value in unknown if not cells.is_practice(value)]
        search.ask_meanings("sign", asked, "Which operation", [*OPERATIONS, OTHER])
        return search.sample.read(search.columns["sign"], read)
    for name in [] if "sign" in search.decided else search.named("only operation"):
        if values := search.sample.values(name):
            search.found.operation_code = name, values[0]
    search.found.operation = search.choices.operation or _implied(search, a, b)
    return np.full(len(a), float(cells.OPERATION_NUMBER[search.found.operation]))


def _names_operations(search: ColumnSearch, name: str, falling: Array) -> bool:
    """The less its name says, the more its values must. `falling` (rows,) is true where a >= b."""
    if suggests(name, "operation") and search.sample.holds(name, cells.operation):
        return True
    values = search.sample.values(name)
    named = {cells.operation(each) for each in values if not np.isnan(cells.operation(each))}
    if suggests(name, "operation", "condition"):
        return bool(named)
    # A dash also marks an empty cell or bad feedback, but then beside any operands.
    minus = search.sample.read(name, cells.equal_to("-")) == 1
    subtracts = bool(minus.any() and falling[minus].all() and not falling.all())
    return len(named) + subtracts > 1 and search.sample.holds(name, cells.operation)


def _coded(search: ColumnSearch, a: Array, b: Array) -> list[str]:
    """Columns of a few unknown values: named like the operation, or going with the answers'."""
    few = [name for name in search.free() if 1 < len(search.sample.values(name)) <= _MOST_CODES]
    if named := [name for name in few if suggests(name, "only operation")]:
        return named
    for hits in _answers(search, a, b):
        if (hits.mean(axis=1) > 0.1).sum() < 2:
            continue
        for name in (n for n in few if not suggests(n, "rt", "time", "result", "response")):
            groups = search.sample.groups(name)
            sizes = np.bincount(groups)
            parts = (hits[:, groups == each] for each in np.flatnonzero(sizes >= FEWEST_ROWS // 2))
            if len(set(map(_usual, parts)) - {None}) > 1:
                return [name]
    return []


def _answers(search: ColumnSearch, a: Array, b: Array) -> list[Array]:
    """For each column of answers (operations, rows): true where just that operation gives it."""
    results = np.array([each.result(a, b) for each in OPERATIONS.values()])
    names = search.named("result", "response", "shown", unless=("rt",))
    matches = (results == search.sample.read(name, cells.whole) for name in names)
    # Keys such as 1 and 2 are often the difference by chance, but give few different ones.
    return [
        hits & (hits.sum(axis=0) == 1)
        for name, hits in zip(names, matches, strict=True)
        if len(a) < FEWEST_ROWS or len(search.sample.values(name)) > 2
    ]


def _usual(hits: Array) -> str | None:
    shares = hits.mean(axis=1)
    return _NAMES[shares.argmax()] if shares.max() > 0.3 else None


def _implied(search: ColumnSearch, a: Array, b: Array) -> str:
    first = search.columns["a"]
    if suggests(first, *OPERATIONS):
        return next(name for name in OPERATIONS if suggests(first, name))
    for hits in _answers(search, a, b):
        if usual := _usual(hits):
            return usual
    if search.found.operation_code:
        name = search.found.operation_code[0]
        text = f"The values under {name} name no known operation. Which one is meant?"
        raise OpenQuestion(Question.about("operation", text, OPERATIONS))
    if len(set(zip(a, b, strict=True))) >= FEWEST_ROWS and (a > b).all():
        text = "The first number is always the larger, as in subtraction. Which operation is meant?"
        raise OpenQuestion(Question.about("operation", text, OPERATIONS))
    search.found.assumed_operation = True
    search.found.notes.append("Nothing in it names the operation, so it is taken as addition.")
    return "addition"
