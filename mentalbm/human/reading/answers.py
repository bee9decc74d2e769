"""Finding what tells right from wrong: marks, answers shown for verification, and responses."""

from dataclasses import replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import Candidate, Question
from mentalbm.human.reading.columns import varies_within
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import suggests
from mentalbm.model.operations import OPERATIONS

_NEAR = 5  # a false answer is off by a little, or it would be seen at a glance
_FEWEST_TRUE = 0.2  # the share of the equations, in any verification task


def find_marks(reading: Reading) -> None:
    def wrong(name: str) -> Array:
        marks = reading[name].read(cells.yes_or_no)
        return marks if suggests(name, "error") else 1 - marks

    shares = {name: reading[name].read(cells.share) for name in reading.candidates("correct")}
    marks = [name for name, share in shares.items() if not ((share > 0) & (share != 1)).any()]
    # PsychoPy names a component's columns alike: key_resp.rt, key_resp.corr.
    component = reading.columns["rt"].rpartition(".")[0]
    alike = [name for name in marks if name.startswith(component + ".")]
    name = reading.resolve("correct", alike or marks or _spelt_out(reading), wrong)
    reading.wrong = wrong(name) if name else np.full(reading.sheet.rows, np.nan)


def _spelt_out(reading: Reading) -> list[str]:
    """Columns of any name that say "correct" and "incorrect", unless of the equation."""
    others = ("expected", "condition", "truth", "response", "shown")
    values = {n: set(reading[n].values) for n in reading.coded() if not suggests(n, *others)}
    return [n for n, v in values.items() if "correct" in v and v & {"incorrect", "wrong", "error"}]


def find_shown(reading: Reading, counting: Array) -> None:
    """Feedback may give the answer too, so only the trials that count (a mask) are asked."""
    stated = not np.isnan(reading.problems.shown[counting]).all()
    if not (stated or "shown" in reading.decided):
        others = ("expected", "rt", "timing", "bookkeeping")
        names = [n for n in reading.free() if reading[n].distinct <= 1000]
        names = [n for n in names if not suggests(n, *others) and reading[n].holds(cells.whole)]
        proposed = [name for name in names if _was_proposed(reading, name)]
        reading.resolve("shown", proposed, lambda name: reading[name].read(cells.whole))
    if "shown" in reading.columns or not stated:
        shown = reading.column("shown").read(cells.whole)
        reading.problems = replace(reading.problems, shown=shown)


def _was_proposed(reading: Reading, name: str) -> bool:
    """Whether the column holds answers that are often false, and not through people's errors."""
    problems, right, answers = reading.problems, reading.wrong == 0, reading[name].read(cells.whole)
    misses = answers - problems.results
    true, false = misses == 0, np.nan_to_num(misses) != 0
    near = (abs(misses[false]) <= _NEAR).all()
    often_true = true.sum() >= _FEWEST_TRUE * np.isfinite(misses).sum()
    if suggests(name, "shown") and false.any():
        return bool(often_true or (near and misses[false].min() < 0 < misses[false].max()))
    # A table of products may list the sums too, and an operand is the product beside a 1.
    a, b = problems.a, problems.b
    derived = [operation.result(a, b) for operation in OPERATIONS.values()]
    derived += [np.maximum(a, b), np.minimum(a, b), abs(a - b)]
    by_chance = not suggests(name, "result") and len(np.unique(answers[true])) < 3
    if not (often_true and false.any()) or by_chance or any((answers == d).all() for d in derived):
        return False
    if np.isnan(reading.wrong).all():
        if any(
            n != name and not _gives_results(reading, n) for n in reading.candidates("response")
        ):
            return True
        if suggests(name, "response") and (len(false) < 20 or false.mean() <= 0.35):
            return False
    elif (false & right).sum() <= right.sum() / 10:
        return False
    elif near or varies_within(problems.numbers, false) or problems.numbers.max() + 1 == len(false):
        return True
    proposed = Candidate(f"{name} was proposed for verification", {"shown": name})
    given = Candidate(f"{name} was given by the person", {"response": name})
    text = f"{false.mean():.0%} of the answers under {name} are false. Whose are they?"
    raise Question("shown", text, (proposed, given))


def _gives_results(reading: Reading, name: str) -> bool:
    """Whether the column holds numbers that answer the problems, unlike the codes of keys."""
    answers, results = reading[name].read(cells.whole), reading.problems.results
    hits, keys = (
        (answers == results).sum(),
        len(reading[name].values) <= 2 < len(np.unique(results)),
    )
    return bool(hits and hits >= 0.3 * np.isfinite(answers).sum() and not keys)


def were_typed(reading: Reading) -> bool:
    """Whether people gave the answers themselves, as numbers."""
    typed = [name for name in reading.candidates("response") if _gives_results(reading, name)]
    # A column that is never wrong is the answer sheet, if anything shows an error.
    results = reading.problems.results
    fallible = [name for name in typed if (reading[name].read(cells.whole) != results).any()]
    if fallible or (reading.wrong == 1).any():
        typed = fallible
    if "correct" in reading.columns:
        typed = typed[:1]  # it only tells that answers were typed
    name = reading.resolve("response", typed, lambda name: reading[name].read(cells.whole))
    return name is not None and _gives_results(reading, name)


def scored_responses(reading: Reading) -> Array:
    """(rows,), where no column marks the trials: 1 for a wrong response, 0, or NaN."""
    named = reading.candidates("response")
    if reading.typed:
        wrong = reading.column("response").read(cells.whole) != reading.problems.results
    elif (named or "response" in reading.columns) and reading.resolve("expected"):
        reading.resolve("response", named)
        given, wanted = reading.column("response").labels, reading.column("expected").labels
        wrong = np.not_equal(given.at(), wanted.at())
    else:
        # F may be the key for "true", so a verdict must be seen to say yes.
        verdicts = [n for n in named if reading.verified and reading[n].holds(cells.yes_or_no)]
        verdicts = [name for name in verdicts if reading[name].where(cells.yes_or_no).any()]
        reading.resolve("response", verdicts, lambda name: reading[name].read(cells.yes_or_no))
        return abs(reading.column("response").read(cells.yes_or_no) - reading.true)
    return np.where(reading.column("response").filled, wrong, np.nan)
