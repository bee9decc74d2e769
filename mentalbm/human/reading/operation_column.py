"""The operation of each row. It takes a sign, a name or answers."""

import re

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, equations
from mentalbm.human.reading.choices import NO_COLUMN, OTHER, Candidate, Question
from mentalbm.human.reading.column_search import ColumnSearch, Problems
from mentalbm.human.reading.columns import MOST
from mentalbm.human.reading.equations import OPERATION_NUMBER, OTHER_OPERATION
from mentalbm.human.reading.names import operation_named, suggests
from mentalbm.model.operations import OPERATIONS

MINUS = OPERATION_NUMBER["subtraction"]
_MOST_KEYS = 4  # a column with no more values than this may hold the keys that were pressed


def find_operations(search: ColumnSearch, problems: Problems) -> Array:
    """(rows,): each row's operation, by its number."""
    stated = problems.operation
    # 3-8 may be a mere pair of numbers. But beside 8+2.png, the hyphen of 8-2.png is a sign.
    pairs = (stated == MINUS).all() and (problems.a < problems.b).any()
    if np.isnan(stated).all() or pairs:
        operations = _from_columns(search, problems)
    else:
        operations = np.nan_to_num(stated, nan=MINUS)
    tasks = [] if "sign" in search.decided else search.named("task")
    for name in tasks:
        operations[search[name].read(equations.operation) == OTHER_OPERATION] = OTHER_OPERATION
    name = search.roles.get("sign") or next(iter(tasks), "")
    if name and (operations == OTHER_OPERATION).all():
        raise InputError(f"{name} names another task: {', '.join(search[name].values[:10])}.")
    return operations


def _from_columns(search: ColumnSearch, problems: Problems) -> Array:
    meant = search.choices.meant("sign")

    def read(cell: str) -> float:
        return meant.get(cells.label(cell), equations.operation(cell))

    answers = _answer_columns(search, problems)
    signs = _sign_columns(search, problems) or _coded_columns(search, problems, answers)
    if not (name := search.choose("sign", signs, lambda name: search[name].read(read))):
        search.found.operation = _only_operation(search, problems, answers)
        return np.full(search.sheet.rows, float(OPERATION_NUMBER[search.found.operation]))
    column = search[name]
    for value in [] if column.holds(equations.operation) else column.values:
        if np.isnan(read(value)) and not cells.is_practice(value):
            text = f"{name} holds {', '.join(column.values[:10])}. Which operation is {value}?"
            fitting = _fitting(search, problems, answers, column.labels.where(value.__eq__))
            words = dict.fromkeys([*sorted(fitting), *OPERATIONS, OTHER])
            meanings = [Candidate(word, {"meaning": f"{value}={word}"}) for word in words]
            unrelated = Candidate("this column is about something else", {"sign": NO_COLUMN})
            raise Question("meaning", text, (*meanings, unrelated))
    return column.read(read)


def _sign_columns(search: ColumnSearch, problems: Problems) -> list[str]:
    """The less a column's name says, the more its values must."""
    header, varying, constant = search.sheet.header, [], []
    operands = sorted(header.index(search.roles[r]) for r in "ab" if r in search.roles)
    for name in search.coded():
        named = search[name].read(equations.operation)
        kinds = set(named[~np.isnan(named)])
        # A dash also marks an empty cell or bad feedback, but then beside any operands.
        dashes = (named == MINUS) & ~search[name].filled
        if not kinds or suggests(name, "participant", "response"):
            continue
        if suggests(name, "operation"):
            return [name]
        if (problems.a < problems.b)[dashes].any():
            continue
        everywhere = search[name].holds(equations.operation)
        # A lone + or x may be the mark that people looked at, unless it is between the operands.
        spelt = any(len(value) > 1 for value in search[name].values)
        between = bool(operands) and operands[0] < header.index(name) < operands[-1]
        if everywhere and len(kinds) == 1 and (spelt or between):
            constant.append(name)
        elif (everywhere and len(kinds) > 1) or (spelt and suggests(name, "condition")):
            varying.append(name)
    return varying or constant


def _coded_columns(search: ColumnSearch, problems: Problems, answers: list[str]) -> list[str]:
    """Columns of unknown values that are named like the operation, or go with the answers'."""
    coded = [name for name in search.coded() if len(search[name].values) > 1]
    if named := [name for name in coded if suggests(name, "only operation")]:
        return named
    for name in coded if answers else []:
        column = search[name].labels
        if name in answers or suggests(name, "rt") or column.distinct > _MOST_KEYS:
            continue
        parts = [_fitting(search, problems, answers, column.where(v.__eq__)) for v in column.values]
        fits = {frozenset(part) for part in parts if len(part) < 2}
        if not suggests(name, "task") or column.holds(cells.truth):
            fits.discard(frozenset())  # as with the false equations of a verification task
        if len(fits) > 1:
            return [name]
    return []


def _answer_columns(search: ColumnSearch, problems: Problems) -> list[str]:
    """Those named like answers, and those of any name that vary as proposed answers do."""
    named = search.named("result", "response", "shown", unless=("rt",), holding=cells.whole)
    keys = min(2, problems.numbers.max())  # 1 and 2 are often the difference by chance
    return [name for name in named if search[name].distinct > keys] or [
        name
        for name in search.free()
        if _MOST_KEYS < search[name].distinct <= 1000
        and len(set(zip(problems.numbers, search[name].codes, strict=True)))
        > problems.numbers.max() + 1
        and _shares(problems, search[name].read(cells.whole)).max() >= MOST
        and not suggests(name, "bookkeeping")
    ]


def _shares(problems: Problems, answers: Array) -> Array:
    """(operations,): the share of the problems that get its result at least once."""
    answered = max(len(np.unique(problems.numbers[~np.isnan(answers)])), 1)
    results = [operation.result(problems.a, problems.b) for operation in OPERATIONS.values()]
    # If some differences are below 0, then the answers that fit are distances.
    hits = [(answers == result) & (result >= 0).all() for result in results]
    return np.array([len(np.unique(problems.numbers[rows])) for rows in hits]) / answered


def _fitting(
    search: ColumnSearch, problems: Problems, answers: list[str], rows: Array | bool = True
) -> set[str]:
    """The operations that some column of answers fits, in these rows."""
    given = (np.where(rows, search[name].read(cells.whole), np.nan) for name in answers)
    shares = (zip(OPERATIONS, _shares(problems, numbers), strict=True) for numbers in given)
    return {name for pairs in shares for name, share in pairs if share >= MOST}


def _only_operation(search: ColumnSearch, problems: Problems, answers: list[str]) -> str:
    for name in [] if "sign" in search.decided else search.named("only operation"):
        search.found.operation_code = name, search[name].values[0]
    shares = {name: _shares(problems, search[name].read(cells.whole)) for name in answers}
    if not ("response" in search.decided or any(s.max() > 1 - MOST for s in shares.values())):
        for name in answers:
            if suggests(name, "only answers") and search[name].distinct > _MOST_KEYS:
                raise InputError(
                    f"The answers under {name} are not the sums, products or differences of the "
                    "operands, so it holds another task. If they are no answers, choose none as "
                    "the answer given (--response none)."
                )
    fitting = _fitting(search, problems, answers)
    if search.choices.operation:
        return search.choices.operation
    names = [*search.roles.values(), *search.named("rt"), search.title]
    named = set(filter(None, map(operation_named, names)))
    evidence = (fitting & named) or (fitting | named)
    # The hours between 3 and 8 o'clock are 8 − 3, but nobody was asked to subtract.
    tasks = (value for name in search.named("task") for value in search[name].values)
    strange = any(re.search(r"[^\W\d]{3}", t) and not suggests(t, "usual task") for t in tasks)
    if len(evidence) == 1 and (named or not strange):
        return evidence.pop()
    text = "Nothing in it shows arithmetic: no sign, name or answer tells the operation."
    if evidence:
        text = f"It could be {' or '.join(sorted(evidence))}, or another task."
    for name in search.named("only operation", "task", "response")[:3]:
        if search[name].distinct <= _MOST_KEYS:
            text += f" {name} holds {' or '.join(search[name].values)}."
    likely = sum(shares.values(), np.zeros(len(OPERATIONS)))
    likely[MINUS] += (problems.a > problems.b).all() / 2
    order = sorted(OPERATIONS, key=lambda name: -likely[OPERATION_NUMBER[name]])
    raise Question.about("operation", f"{text} If it is arithmetic, which operation?", order)
