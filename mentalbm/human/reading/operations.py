"""The operation of each row. It takes a sign, a name or answers."""

import re
from dataclasses import replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, equations
from mentalbm.human.reading.choices import NO_COLUMN, OTHER, Candidate, Question
from mentalbm.human.reading.columns import MOST, varies_within
from mentalbm.human.reading.equations import MINUS, OPERATION_NUMBER, OTHER_OPERATION
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import operation_named, suggests
from mentalbm.model.operations import OPERATIONS

_MOST_KEYS = 4  # a column with no more values than this may hold the keys that were pressed


def find_operations(reading: Reading) -> None:
    problems, stated = reading.problems, reading.problems.operation
    # 3-8 may be a mere pair of numbers. But beside 8+2.png, the hyphen of 8-2.png is a sign.
    pairs = (stated == MINUS).all() and (problems.a < problems.b).any()
    unsigned = np.isnan(stated).all() or pairs
    operations = _from_columns(reading) if unsigned else np.nan_to_num(stated, nan=MINUS)
    tasks = [] if "sign" in reading.decided else reading.named("task")
    for name in tasks:
        operations[reading[name].read(equations.operation) == OTHER_OPERATION] = OTHER_OPERATION
    name = reading.columns.get("sign") or next(iter(tasks), "")
    if name and (operations == OTHER_OPERATION).all():
        raise InputError(f"{name} names another task: {', '.join(reading[name].values[:10])}.")
    reading.problems = replace(problems, operation=operations)


def _from_columns(reading: Reading) -> Array:
    meant, answers = reading.choices.meant("sign"), _answer_columns(reading)

    def read(cell: str) -> float:
        return meant.get(cells.label(cell), equations.operation(cell))

    signs = _sign_columns(reading) or _coded_columns(reading, answers)
    if not (name := reading.resolve("sign", signs, lambda name: reading[name].read(read))):
        reading.operation = _only_operation(reading, answers)
        return np.full(reading.sheet.rows, float(OPERATION_NUMBER[reading.operation]))
    column = reading[name]
    for value in [] if column.holds(equations.operation) else column.values:
        if np.isnan(read(value)) and not cells.is_practice(value):
            text = f"{name} holds {', '.join(column.values[:10])}. Which operation is {value}?"
            fitting = _fitting(reading, answers, column.labels.where(value.__eq__))
            words = dict.fromkeys([*sorted(fitting), *OPERATIONS, OTHER])
            meanings = [Candidate(word, {"meaning": f"{value}={word}"}) for word in words]
            unrelated = Candidate("this column is about something else", {"sign": NO_COLUMN})
            raise Question("meaning", text, (*meanings, unrelated))
    return column.read(read)


def _sign_columns(reading: Reading) -> list[str]:
    """The less a column's name says, the more its values must."""
    header, varying, constant = reading.header, [], []
    operands = sorted(header.index(reading.columns[r]) for r in "ab" if r in reading.columns)
    for name in reading.coded():
        column, named = reading[name], reading[name].read(equations.operation)
        kinds = len(np.unique(named[~np.isnan(named)]))
        if not kinds or suggests(name, "participant", "response"):
            continue
        if suggests(name, "sign"):
            return [name]
        # A dash also marks an empty cell or bad feedback, but then beside any operands.
        if ((named == MINUS) & ~column.filled & (reading.problems.a < reading.problems.b)).any():
            continue
        # A lone + or x may be the mark that people looked at, unless it is between the operands.
        everywhere, spelt = column.holds(equations.operation), any(v[1:] for v in column.values)
        between = bool(operands) and operands[0] < header.index(name) < operands[-1]
        if everywhere and kinds == 1 and (spelt or between):
            constant.append(name)
        elif (everywhere and kinds > 1) or (spelt and suggests(name, "condition")):
            varying.append(name)
    return varying or constant


def _coded_columns(reading: Reading, answers: list[str]) -> list[str]:
    """Columns of unknown values that are named like the operation, or go with the answers'."""
    coded = [name for name in reading.coded() if len(reading[name].values) > 1]
    if named := [name for name in coded if suggests(name, "only operation")]:
        return named
    for name in coded:
        column = reading[name].labels
        if name in answers or suggests(name, "rt") or column.distinct > _MOST_KEYS:
            continue
        parts = [_fitting(reading, answers, column.where(value.__eq__)) for value in column.values]
        fits = {frozenset(part) for part in parts if len(part) < 2}
        if not suggests(name, "task") or column.holds(cells.truth):
            fits.discard(frozenset())  # as with the false equations of a verification task
        if len(fits) > 1:
            return [name]
    return []


def _answer_columns(reading: Reading) -> list[str]:
    """Those named like answers, and those of any name that vary as proposed answers do."""
    named = reading.named("result", "response", "shown", unless=("rt",), reader=cells.whole)
    keys = min(2, reading.problems.numbers.max())  # 1 and 2 are often the difference by chance
    return [name for name in named if reading[name].distinct > keys] or [
        name
        for name in reading.free()
        if _MOST_KEYS < reading[name].distinct <= 1000 and not suggests(name, "bookkeeping")
        if varies_within(reading.problems.numbers, reading[name].codes)
        if _fitting(reading, [name])
    ]


def _shares(reading: Reading, name: str, rows: Array | bool = True) -> Array:
    """(operations,): the share of the problems that get its result at least once in the column."""
    problems, answers = reading.problems, np.where(rows, reading[name].read(cells.whole), np.nan)
    answered = max(len(np.unique(problems.numbers[~np.isnan(answers)])), 1)
    results = [operation.result(problems.a, problems.b) for operation in OPERATIONS.values()]
    # If some differences are below 0, then the answers that fit are distances.
    hits = [(answers == result) & (result >= 0).all() for result in results]
    return np.array([len(np.unique(problems.numbers[hit])) for hit in hits]) / answered


def _fitting(reading: Reading, answers: list[str], rows: Array | bool = True) -> set[str]:
    """The operations that some column of answers fits, in these rows."""
    shares = (zip(OPERATIONS, _shares(reading, name, rows), strict=True) for name in answers)
    return {operation for pairs in shares for operation, share in pairs if share >= MOST}


def _only_operation(reading: Reading, answers: list[str]) -> str:
    shares = np.array([np.zeros(len(OPERATIONS)), *(_shares(reading, name) for name in answers)])
    for name in answers if shares.max() <= 1 - MOST and "response" not in reading.decided else []:
        if suggests(name, "only answers") and reading[name].distinct > _MOST_KEYS:
            raise InputError(
                f"The answers under {name} are not the sums, products or differences of the "
                "operands, so it holds another task. If they are no answers, choose none as "
                "the answer given (--response none)."
            )
    if reading.choices.operation:
        return reading.choices.operation
    title = f"{reading.file.path.name} {reading.sheet.name or ''}"
    names = [*reading.columns.values(), *reading.named("rt"), title]
    named, fitting = set(filter(None, map(operation_named, names))), _fitting(reading, answers)
    evidence = (fitting & named) or (fitting | named)
    # The hours between 3 and 8 o'clock are 8 − 3, but nobody was asked to subtract.
    tasks = (value for name in reading.named("task") for value in reading[name].values)
    strange = any(re.search(r"[^\W\d]{3}", t) and not suggests(t, "usual task") for t in tasks)
    if len(evidence) == 1 and (named or not strange):
        return evidence.pop()
    text = "Nothing in it shows arithmetic: no sign, name or answer tells the operation."
    if evidence:
        text = f"It could be {' or '.join(sorted(evidence))}, or another task."
    for name in reading.named("only operation", "task", "response")[:3]:
        if reading[name].distinct <= _MOST_KEYS:
            text += f" {name} holds {' or '.join(reading[name].values)}."
    likely = shares.sum(axis=0)
    likely[MINUS] += (reading.problems.a > reading.problems.b).all() / 2
    order = sorted(OPERATIONS, key=lambda name: -likely[OPERATION_NUMBER[name]])
    raise Question.about("operation", f"{text} If it is arithmetic, which operation?", order)
