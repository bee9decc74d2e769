"""Finding what tells right from wrong: marks, answers shown for verification, and responses."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import Candidate, Question
from mentalbm.human.reading.column_search import ColumnSearch, Problems
from mentalbm.human.reading.columns import varies_within
from mentalbm.human.reading.names import suggests
from mentalbm.model.operations import OPERATIONS

_NEAR = 5  # a false answer is off by a little, or it would be seen at a glance
_FEWEST_TRUE = 0.2  # the share of the equations, in any verification task


def find_marks(search: ColumnSearch) -> Array:
    """(rows,): 1 for a trial marked as wrong, 0 as right, NaN where it is not marked."""

    def wrong(name: str) -> Array:
        marks = search[name].read(cells.yes_or_no)
        return marks if suggests(name, "error") else 1 - marks

    def is_rate(name: str) -> bool:
        numbers = search[name].read(cells.share)
        return bool(((numbers > 0) & (numbers != 1)).any())

    named = search.named(
        "correct", "error", unless=("expected", "running"), holding=cells.yes_or_no
    )
    marks = [name for name in named if not is_rate(name)]
    # PsychoPy names a component's columns alike: key_resp.rt, key_resp.corr.
    component = search.roles["rt"].rpartition(".")[0]
    alike = [name for name in marks if name.startswith(component + ".")]
    name = search.choose("correct", alike or marks or _spelt_out(search), wrong)
    return wrong(name) if name else np.full(search.sheet.rows, np.nan)


def _spelt_out(search: ColumnSearch) -> list[str]:
    """Columns of any name that say "correct" and "incorrect", unless of the equation."""
    return [
        name
        for name in search.coded()
        if "correct" in search[name].values
        and {"incorrect", "wrong", "error"} & set(search[name].values)
        and not suggests(name, "expected", "condition", "truth", "response", "shown")
    ]


def _responses(search: ColumnSearch) -> list[str]:
    return search.named("response", unless=("expected", "rt", "correct"))


def find_shown(search: ColumnSearch, problems: Problems, wrong: Array) -> Array:
    """(rows,): the answer proposed for verification, or NaN."""
    if np.isnan(problems.shown).all() and "shown" not in search.decided:
        others = ("expected", "rt", "timing", "bookkeeping")
        numbers = [n for n in search.free() if search[n].distinct <= 1000]
        numbers = [n for n in numbers if not suggests(n, *others) and search[n].holds(cells.whole)]
        proposed = [name for name in numbers if _was_proposed(search, problems, wrong, name)]
        search.choose("shown", proposed, lambda name: search[name].read(cells.whole))
    return search.read("shown", cells.whole) if "shown" in search.roles else problems.shown


def _was_proposed(search: ColumnSearch, problems: Problems, wrong: Array, name: str) -> bool:
    """Whether the column holds answers that are often false, and not through people's errors."""
    answers = search[name].read(cells.whole)
    misses = answers - problems.results
    true, false = misses == 0, np.nan_to_num(misses) != 0
    near = (abs(misses[false]) <= _NEAR).all()
    often_true = true.sum() >= _FEWEST_TRUE * np.isfinite(misses).sum()
    if suggests(name, "shown") and false.any():
        return bool(often_true or (near and misses[false].min() < 0 < misses[false].max()))
    # A table of products may list the sums too, and an operand is the product beside a 1.
    derived = [operation.result(problems.a, problems.b) for operation in OPERATIONS.values()]
    derived += [np.maximum(problems.a, problems.b), np.minimum(problems.a, problems.b)]
    derived += [abs(problems.a - problems.b)]
    by_chance = not suggests(name, "result") and len(np.unique(answers[true])) < 3
    if not (often_true and false.any()) or by_chance or any((answers == d).all() for d in derived):
        return False
    if np.isnan(wrong).all():
        others = (n for n in _responses(search) if n != name)
        if any(not _gives_results(search, problems, other) for other in others):
            return True
        if suggests(name, "response") and (len(false) < 20 or false.mean() <= 0.35):
            return False
    elif (false & (wrong == 0)).sum() <= (wrong == 0).sum() / 10:
        return False
    elif near or varies_within(problems.numbers, false) or problems.numbers.max() + 1 == len(false):
        return True
    proposed = Candidate(f"{name} was proposed for verification", {"shown": name})
    given = Candidate(f"{name} was given by the person", {"response": name})
    text = f"{false.mean():.0%} of the answers under {name} are false. Whose are they?"
    raise Question("shown", text, (proposed, given))


def _gives_results(search: ColumnSearch, problems: Problems, name: str) -> bool:
    """Whether the column holds numbers that answer the problems, unlike the codes of keys."""
    answers = search[name].read(cells.whole)
    hits = (answers == problems.results).sum()
    keys = len(search[name].values) <= 2 < len(np.unique(problems.results))
    return bool(hits and hits >= 0.3 * np.isfinite(answers).sum() and not keys)


def find_typed(search: ColumnSearch, problems: Problems, wrong: Array) -> bool:
    """Whether people gave the answers themselves, as numbers."""
    typed = [name for name in _responses(search) if _gives_results(search, problems, name)]
    # A column that is never wrong is the answer sheet, if anything shows an error.
    fallible = [n for n in typed if (search[n].read(cells.whole) != problems.results).any()]
    if fallible or (wrong == 1).any():
        typed = fallible
    if "correct" in search.roles:
        typed = typed[:1]  # it only tells that answers were typed
    name = search.choose("response", typed, lambda name: search[name].read(cells.whole))
    return name is not None and _gives_results(search, problems, name)


def score_responses(search: ColumnSearch, problems: Problems, true: Array) -> Array:
    """(rows,), where no column marks the trials: 1 for a wrong response, 0, or NaN."""
    named, roles = _responses(search), search.roles
    if search.found.typed:
        wrong = search.read("response", cells.whole) != problems.results
    elif (named or "response" in roles) and search.choose("expected", search.named("expected")):
        if not (name := search.choose("response", named)):
            return np.full(len(true), np.nan)
        given, wanted = (search[n].labels.at(slice(None)) for n in (name, roles["expected"]))
        wrong = np.not_equal(given, wanted)
    else:
        # F may be the key for "true", so a verdict must be seen to say yes.
        verdicts = [n for n in named if search.found.verified and search[n].holds(cells.yes_or_no)]
        verdicts = [name for name in verdicts if search[name].where(cells.yes_or_no).any()]
        search.choose("response", verdicts, lambda name: search[name].read(cells.yes_or_no))
        return abs(search.read("response", cells.yes_or_no) - true)
    return np.where(search[roles["response"]].filled, wrong, np.nan)
