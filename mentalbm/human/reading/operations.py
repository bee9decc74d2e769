"""The operation of each row. It takes a sign, a name or answers."""

import re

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
    stated = reading.operations
    # 3-8 may be a mere pair of numbers. But beside 8+2.png, the hyphen of 8-2.png is a sign.
    unsigned = np.isnan(stated).all() or ((stated == MINUS).all() and (reading.a < reading.b).any())
    operations = _from_columns(reading) if unsigned else np.nan_to_num(stated, nan=MINUS)
    tasks = [] if "sign" in reading.decided else reading.named("task")
    for name in tasks:
        operations[reading[name].read(equations.operation) == OTHER_OPERATION] = OTHER_OPERATION
    name = reading.columns.get("sign") or next(iter(tasks), "")
    if name and (operations == OTHER_OPERATION).all():
        raise InputError(f"{name} names another task: {', '.join(reading[name].values[:10])}.")
    masks = [operations == number for number in OPERATION_NUMBER.values()]
    reading.operations, reading.results = operations, np.select(masks, _results(reading), np.nan)


def _results(reading: Reading) -> list[Array]:
    """(rows,) for each operation."""
    return [operation.result(reading.a, reading.b) for operation in OPERATIONS.values()]


def _from_columns(reading: Reading) -> Array:
    meant, fits = reading.choices.meant("sign"), _answers(reading)

    def read(cell: str) -> float:
        return meant.get(cells.label(cell), equations.operation(cell))

    signs = [name for name in reading.coded() if _holds_signs(reading, name)]
    signs = [name for name in signs if reading[name].distinct > 1] or signs
    signs = signs or [name for name in reading.coded() if _parts_answers(reading, name, fits)][:1]
    if not (name := reading.resolve("sign", signs, lambda name: reading[name].read(read))):
        reading.operation = _only_operation(reading, fits)
        return np.full(reading.sheet.rows, float(OPERATION_NUMBER[reading.operation]))
    column = reading[name]
    for value in [] if column.holds(equations.operation) else column.values:
        if np.isnan(read(value)) and not cells.is_practice(value):
            text = f"{name} holds {', '.join(column.values[:10])}. Which operation is {value}?"
            words = [*_likeliest(_answers(reading, column.labels.where(value.__eq__))), OTHER]
            meanings = [Candidate(word, {"meaning": f"{value}={word}"}) for word in words]
            unrelated = Candidate("this column is about something else", {"sign": NO_COLUMN})
            raise Question("meaning", text, (*meanings, unrelated))
    return column.read(read)


def _holds_signs(reading: Reading, name: str) -> bool:
    """The less a column's name says, the more its values must."""
    column, named = reading[name], reading[name].read(equations.operation)
    kinds = len(np.unique(named[~np.isnan(named)]))
    if not kinds:  # a code for the operation may vary only between the files
        return suggests(name, "only operation") and len(reading.values_in_all_files(name)) > 1
    if suggests(name, "sign", "participant", "response"):
        return suggests(name, "sign")
    # A dash also marks an empty cell or bad feedback, but then beside any operands.
    if ((named == MINUS) & ~column.filled & (reading.a < reading.b)).any():
        return False
    # A lone + or x may be the mark that people looked at, unless it is between the operands.
    beside = reading.header[max(reading.header.index(name) - 1, 0) :][:3]
    between = {reading.columns.get("a"), reading.columns.get("b")} <= set(beside)
    spelt = any(len(value) > 1 for value in column.values)
    if column.holds(equations.operation):
        return kinds > 1 or spelt or between
    return spelt and suggests(name, "condition")


def _answers(reading: Reading, rows: Array | bool = True) -> dict[str, Array]:
    """By column: for each operation, the share of the problems that get its result at least once.

    The columns are those named like answers, or else those that vary as proposed answers do.
    """
    keys = min(2, reading.problem.max())  # 1 and 2 are often the difference by chance
    named = reading.named("result", "response", "shown", reader=cells.whole)
    names = [name for name in named if reading[name].distinct > keys] or [
        name
        for name in reading.free()
        if _MOST_KEYS < reading[name].distinct <= 1000 and not suggests(name, "bookkeeping")
        if varies_within(reading.problem, reading[name].codes)
    ]
    fits = {}
    for name in names:
        answers = np.where(rows, reading[name].read(cells.whole), np.nan)
        answered = max(len(np.unique(reading.problem[~np.isnan(answers)])), 1)
        # If some differences are below 0, then the answers that fit are distances.
        hits = [(answers == results) & (results >= 0).all() for results in _results(reading)]
        fits[name] = np.array([len(np.unique(reading.problem[hit])) for hit in hits]) / answered
    return {name: fit for name, fit in fits.items() if name in named or fit.max() >= MOST}


def _likeliest(fits: dict[str, Array]) -> list[str]:
    shares = sum(fits.values(), np.zeros(len(OPERATIONS)))
    return sorted(OPERATIONS, key=lambda name: -shares[OPERATION_NUMBER[name]])


def _parts_answers(reading: Reading, name: str, fits: dict[str, Array]) -> bool:
    """Whether the answers fit one task under one of the column's values, and another elsewhere."""
    if not fits or name in fits or suggests(name, "rt") or reading[name].distinct > _MOST_KEYS:
        return False
    column = reading[name].labels
    parts = (_answers(reading, column.where(value.__eq__)) for value in column.values)
    fitting = {frozenset(its) for its in map(_fitting, parts) if len(its) < 2}
    if not suggests(name, "task") or column.holds(cells.truth):
        fitting.discard(frozenset())  # as with the false equations of a verification task
    return len(fitting) > 1


def _fitting(fits: dict[str, Array]) -> set[str]:
    return {name for fit in fits.values() for name, n in OPERATION_NUMBER.items() if fit[n] >= MOST}


def _only_operation(reading: Reading, fits: dict[str, Array]) -> str:
    if "response" not in reading.decided and all(fit.max() <= 1 - MOST for fit in fits.values()):
        for name in fits:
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
    named, fitting = set(filter(None, map(operation_named, names))), _fitting(fits)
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
    order = _likeliest(fits)
    if not fits and (reading.a > reading.b).all():
        order.sort(key="subtraction".__ne__)
    raise Question.about("operation", f"{text} If it is arithmetic, which operation?", order)
