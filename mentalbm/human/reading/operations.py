"""The operation of each row. It takes a sign, a name or answers."""

import re

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, equations
from mentalbm.human.reading.answers import OFTEN, number_columns
from mentalbm.human.reading.choices import NO_COLUMN, OTHER, Candidate, Question
from mentalbm.human.reading.columns import MOST, varies_within
from mentalbm.human.reading.equations import MINUS, OPERATION_NUMBER, OTHER_OPERATION
from mentalbm.human.reading.reading import Reading, which_column
from mentalbm.human.reading.roles import operation_named, suggests
from mentalbm.model.operations import OPERATIONS

_MOST_KEYS = 4  # a column with no more values than this may hold the keys that were pressed


def find_operations(reading: Reading) -> None:
    results = np.array([its.result(reading.a, reading.b) for its in OPERATIONS.values()])
    if _is_signed(reading):  # beside 8+2.png, the hyphen of 8-2.png is a sign
        operations = np.nan_to_num(reading.operations, nan=MINUS)
    else:
        operations = _from_columns(reading, _hits(reading, results))
    for name in [] if "sign" in reading.decided else reading.named("task"):
        operations[reading[name].read(equations.operation) == OTHER_OPERATION] = OTHER_OPERATION
    if (operations == OTHER_OPERATION).all():
        for name in filter(None, [reading.columns.get("sign"), *reading.named("task")]):
            raise InputError(f"{name} names another task: {', '.join(reading[name].values[:10])}.")
    masks = [operations == number for number in OPERATION_NUMBER.values()]
    reading.operations, reading.results = operations, np.select(masks, list(results), np.nan)


def _is_signed(reading: Reading) -> bool:
    """3-8 is a mere pair of numbers. So may 8-3 and 3x8 be, unless they are called problems."""
    stated, name = reading.operations, reading.columns.get("problem", "")
    if np.isnan(stated).all() or ((stated == MINUS).all() and (reading.a < reading.b).any()):
        return False
    bare = all(re.fullmatch(r"\d+[-x]\d+", text) for text in reading[name].texts)
    return suggests(name, "problem") or not bare


def _hits(reading: Reading, results: Array) -> Array:
    """(operations, rows): true where an answer, given or proposed, is that operation's result."""
    hits = np.zeros(results.shape, bool)
    responded = any(reading[name].values[1:] for name in reading.named("response"))
    for name in number_columns(reading):
        column = reading[name]
        size = responded and suggests(name, "size")  # a comparison's file may note the sum too
        if suggests(name, "result", "response", "shown") and not size:
            # Keys 1 and 2 are often the difference by chance.
            counts = column.distinct > min(2, reading.problem.max())
        else:
            counts = column.distinct > _MOST_KEYS and varies_within(reading.problem, column.codes)
        hits |= (column.read(equations.answer) == results) & counts
    # If some differences are below 0, then the answers that fit are distances.
    return hits & (results >= 0).all(axis=1, keepdims=True)


def _likeliest(reading: Reading, hits: Array) -> list[str]:
    stated = [(reading.operations == number).any() for number in OPERATION_NUMBER.values()]
    stated[MINUS] = (reading.a > reading.b).all()
    scores = dict(zip(OPERATIONS, hits.sum(axis=1) + stated, strict=True))
    return sorted(scores, key=lambda name: -scores[name])


def _from_columns(reading: Reading, hits: Array) -> Array:
    meant = reading.choices.meant("sign")

    def read(cell: str) -> float:
        return meant.get(cells.label(cell), equations.operation(cell))

    signs = [name for name in reading.coded() if _holds_signs(reading, name)]
    signs = [name for name in signs if reading[name].distinct > 1] or signs
    if not (name := reading.resolve("sign", signs, lambda name: reading[name].read(read))):
        _refuse_other_tasks(reading, hits)
        reading.operation = reading.choices.operation or _only_operation(reading, hits)
        return np.full(reading.sheet.rows, float(OPERATION_NUMBER[reading.operation]))
    column = reading[name]
    for value in [] if column.holds(equations.operation) else column.values:
        if np.isnan(read(value)) and not cells.is_practice(value):
            text = f"{name} holds {', '.join(column.values[:10])}. Which operation is {value}?"
            words = [*_likeliest(reading, hits[:, column.labels.where(value.__eq__)]), OTHER]
            meanings = [Candidate(word, {"meaning": f"{value}={word}"}) for word in words]
            unrelated = Candidate("this column is about something else", {"sign": NO_COLUMN})
            raise Question("meaning", text, (*meanings, unrelated))
    return column.read(read)


def _holds_signs(reading: Reading, name: str) -> bool:
    """The less a column's name says, the more its values must."""
    column, stated = reading[name], reading[name].read(equations.operation)
    if np.isnan(stated).all():  # a code for the operation may vary only between the files
        named = suggests(name, "only operation") or _names_strange_tasks(reading, name)
        return named and len(reading.values_in_all_files(name)) > 1
    if suggests(name, "sign", "participant", "response"):
        return suggests(name, "sign")
    if any(len(value) > 1 for value in column.values):
        return column.holds(equations.operation) or suggests(name, "condition")
    # A lone + is the mark that people looked at. A dash beside any operands is bad feedback.
    negative = (stated == MINUS) & (reading.a < reading.b)
    return len(column.values) > 1 and column.holds(equations.operation) and not negative.any()


def _names_strange_tasks(reading: Reading, name: str) -> bool:
    """The hours between 3 and 8 o'clock are 8 − 3, but nobody was asked to subtract."""
    tasks = reading[name].values if suggests(name, "task") else []
    return any(re.search(r"[^\W\d]{3}", t) and not suggests(t, "usual task") for t in tasks)


def _refuse_other_tasks(reading: Reading, hits: Array) -> None:
    """Where the answers fit no operation, or one here and another there."""
    fitting = (hits[:, ~hits.all(axis=0)].sum(axis=1) > OFTEN * reading.sheet.rows).sum()
    codes = [name for name in reading.coded() if 1 < reading[name].distinct <= _MOST_KEYS]
    codes = [n for n in codes if not suggests(n, "rt", "accuracy", "bookkeeping", "participant")]
    if fitting > 1 and codes and "sign" not in reading.decided:
        raise which_column("sign", codes, "The answers fit more than one operation. ")
    if not fitting and "response" not in reading.decided:
        for name in number_columns(reading):
            if suggests(name, "only answers") and reading[name].distinct > _MOST_KEYS:
                raise InputError(
                    f"The answers under {name} are not the sums, products or differences of the "
                    "operands, so it holds another task. If they are no answers, choose none as "
                    "the answer given (--response none)."
                )


def _only_operation(reading: Reading, hits: Array) -> str:
    title = f"{reading.file.path.name} {reading.sheet.name or ''}"
    names = [*reading.columns.values(), *reading.named("rt"), title]
    named = set(filter(None, map(operation_named, names)))
    # An operation fits if most problems get its result at least once, and not by chance.
    fitting = {
        name
        for name, hit in zip(OPERATIONS, hits, strict=True)
        if hit.mean() > OFTEN and np.isin(reading.problem, reading.problem[hit]).mean() >= MOST
    }
    evidence = (fitting & named) or (fitting | named)
    strange = any(_names_strange_tasks(reading, name) for name in reading.named("task"))
    if len(evidence) == 1 and (named or not strange):
        return evidence.pop()
    text = "Nothing in it shows arithmetic: no sign, name or answer tells the operation."
    if evidence:
        text = f"It could be {' or '.join(sorted(evidence))}, or another task."
    for name in reading.named("only operation", "task", "response")[:3]:
        if reading[name].distinct <= _MOST_KEYS:
            text += f" {name} holds {' or '.join(reading[name].values)}."
    text += " If it is arithmetic, which operation?"
    raise Question.about("operation", text, _likeliest(reading, hits))
