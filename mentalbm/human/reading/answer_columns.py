"""Finding what tells right from wrong: marks, answers shown for verification, and responses."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import Candidate, OpenQuestion, Question
from mentalbm.human.reading.column_search import FEWEST_ROWS, ColumnSearch
from mentalbm.human.reading.names import suggests
from mentalbm.human.reading.problem_columns import Problems
from mentalbm.human.reading.truth_column import find_truth
from mentalbm.model.operations import OPERATIONS

_NEAR = 5  # a false answer is off by a little, or it would be seen at a glance


def find_correctness(search: ColumnSearch) -> None:
    if "correct" in search.decided:
        return
    named = search.in_use(search.named("correct", "error", unless=("expected", "running")))
    marks = [name for name in named if _is_binary(search, name)]
    # PsychoPy names a component's columns alike: key_resp.rt, key_resp.corr.
    component = search.columns["rt"].rpartition(".")[0]
    alike = [name for name in marks if component and name.startswith(component + ".")]

    def rightness(name: str) -> Array:
        marked = search.sample.read(name, cells.yes_or_no)
        return np.nan_to_num(1 - marked if suggests(name, "error") else marked, nan=-1)

    search.choose("correct", alike or marks or _spelt_out(search), rightness)


def _spelt_out(search: ColumnSearch) -> list[str]:
    """Columns of any name that say "correct" and "incorrect", unless of the equation."""
    spelt = []
    for name in search.sample.header:
        said = set(map(cells.tidy, set(search.sample.texts(name))))
        judges = "correct" in said and said & {"incorrect", "wrong", "error"}
        if judges and not suggests(name, "expected", "condition", "truth", "response", "shown"):
            spelt.append(name)
    return spelt


def _is_binary(search: ColumnSearch, name: str) -> bool:
    numbers = search.sample.read(name, cells.share)
    fractions = (numbers > 0) & (numbers != 1)
    return search.sample.holds(name, cells.yes_or_no) and not fractions.any()


def find_verification(search: ColumnSearch, problems: Problems) -> bool:
    """Whether the people judged equations, of which some were false."""
    if np.isnan(problems.shown).all() and "shown" not in search.decided:
        search.choose("shown", _shown_answers(search, problems), search.reader(cells.whole))
    if np.isnan(problems.shown).all() and "shown" not in search.columns:
        answers = search.named("response", unless=("expected", "rt", "correct"))
        typed = any(_gives_results(search, problems, name) for name in answers)
        find_truth(search, problems, typed)
    false_shown = (np.nan_to_num(problems.shown - problems.results) != 0).any()
    return bool(false_shown or search.columns.keys() & {"shown", "truth"})


def _shown_answers(search: ColumnSearch, problems: Problems) -> list[str]:
    """Columns of answers that are often false, and not through the person's own errors."""
    shown = []
    right = _marked_right(search)
    named = search.named("shown", "result", unless=("expected", "rt"))
    named += [n for n in search.free() if n not in named and _often_the_result(search, problems, n)]
    for name in search.holding(cells.whole, named):
        answers = search.sample.read(name, cells.whole)
        true, false = answers == problems.results, np.nan_to_num(answers - problems.results) != 0
        misses = answers - problems.results
        near = (abs(misses) <= _NEAR).mean() > 0.8 and (misses < 0).any() and (misses > 0).any()
        if not false.any() or (true.mean() < 0.2 and not (near and suggests(name, "shown"))):
            continue
        pressed = any(
            search.sample.filled(other) and not _gives_results(search, problems, other)
            for other in search.named("response", unless=("expected", "rt", "correct"))
            if other != name
        )
        if right is not None:
            pressed = (false & right).sum() > 0.1 * right.sum()
        if suggests(name, "shown") or pressed:
            shown.append(name)
        elif right is None and (
            not suggests(name, "response") or (len(false) >= 20 and false.mean() > 0.35)
        ):
            text = f"{false.mean():.0%} of the answers under {name} are false. Whose are they?"
            proposed = Candidate(f"{name} was proposed for verification", {"shown": name})
            given = Candidate(f"{name} was given by the person", {"response": name})
            raise OpenQuestion(Question("shown", text, (proposed, given)))
    return shown


def _often_the_result(search: ColumnSearch, problems: Problems, name: str) -> bool:
    """Whatever its name: the column holds the results of too many problems for chance."""
    if len(problems.a) < FEWEST_ROWS or suggests(name, "expected", "rt", "response"):
        return False
    answers = search.sample.read(name, cells.whole)
    hits = answers == problems.results
    # Unless it is the sum, say, in a table that also has products.
    results = (each.result(problems.a, problems.b) for each in OPERATIONS.values())
    computed = any((answers == each).all() for each in results)
    return bool(hits.mean() >= 0.25 and len(set(answers[hits])) >= 3 and not computed)


def _marked_right(search: ColumnSearch) -> Array | None:
    """A mask (rows,) of the trials marked as right; None if no column marks them."""
    if name := search.columns.get("correct"):
        return search.sample.read(name, cells.yes_or_no) == (not suggests(name, "error"))
    return None


def _gives_results(search: ColumnSearch, problems: Problems, name: str) -> bool:
    """Whether the column holds numbers that answer the problems, unlike key codes."""
    answers = search.sample.read(name, cells.whole)
    hits = (answers == problems.results).sum()
    keys = len(search.sample.values(name)) <= 2 < len(set(problems.results))
    return bool(hits and hits >= 0.3 * np.isfinite(answers).sum() and not keys)


def find_responses(search: ColumnSearch, problems: Problems, verified: bool) -> None:
    named = search.in_use(search.named("response", unless=("expected", "rt", "correct")))
    right = _marked_right(search)
    if not verified:
        typed = [name for name in named if _gives_results(search, problems, name)]
        # A column that is never wrong is the answer sheet, if anything shows an error.
        fallible = [
            n for n in typed if (search.sample.read(n, cells.whole) != problems.results).any()
        ]
        if fallible or (right is not None and not right.all()):
            typed = fallible
        if right is not None:
            typed = typed[:1]  # it only tells that answers were typed
        search.choose("response", typed, search.reader(cells.whole))
        search.found.typed = "response" in search.columns and _gives_results(
            search, problems, search.columns["response"]
        )
    if right is not None or search.found.typed:
        return
    search.choose("expected", search.in_use(search.named("expected")) if named else [])
    if "expected" in search.columns:
        search.choose("response", named)
    elif verified or not np.isnan(problems.shown).all():
        # F may be the key for "true", so a verdict needs both of its values to be seen.
        verdicts = [
            name
            for name in named
            if search.sample.holds(name, cells.yes_or_no, 0.9)
            and (search.sample.read(name, cells.yes_or_no) == 1).any()
        ]
        search.choose("response", verdicts, search.reader(cells.yes_or_no))
    if "response" not in search.columns:
        search.columns.pop("expected", None)
