"""Finding what tells right from wrong: marks, answers shown for verification, and responses."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Question
from mentalbm.human.reading.columns import varies_within
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import suggests

_OFTEN = 0.2  # any verification task has a larger share of true equations, and of false ones


def find_marks(reading: Reading) -> None:
    def wrong(name: str) -> Array:
        marks = reading[name].read(cells.yes_or_no)
        return marks if suggests(name, "error") else 1 - marks

    named = reading.named("correct", reader=cells.yes_or_no)
    marks = [name for name in named if not (reading[name].read(cells.share) % 1 > 0).any()]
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
    stated = not np.isnan(reading.shown[counting]).all()
    if not (stated or "shown" in reading.decided):
        names = [n for n in reading.free() if reading[n].distinct <= 1000]
        names = [n for n in names if not suggests(n, "expected", "rt", "timing", "bookkeeping")]
        proposed = [name for name in names if _was_proposed(reading, name)]
        reading.resolve("shown", proposed, lambda name: reading[name].read(cells.whole))
    if "shown" in reading.columns or not stated:
        reading.shown = reading.column("shown").read(cells.whole)


def _was_proposed(reading: Reading, name: str) -> bool:
    """Whether the column holds answers that are often false, and not through people's errors."""
    answers, named = reading[name].read(cells.whole), suggests(name, "shown")
    true, false = answers == reading.results, abs(answers - reading.results) > 0
    # A few hits are chance, as when a key's code of 1 or 2 is also the difference.
    hits = len(np.unique(answers[true])) >= (1 if named or suggests(name, "result") else 3)
    fits = hits and true.sum() >= _OFTEN * (true | false).sum()
    if not (false.any() and (fits or named) and reading[name].holds(cells.whole)):
        return False
    right = reading.wrong == 0
    if "correct" in reading.columns and not named and (false & right).sum() <= right.sum() / 10:
        return False  # the false answers are marked as errors
    keys = [n for n in reading.named("response") if n != name and not _gives_results(reading, n)]
    judged = "correct" in reading.columns or keys
    if not (judged or named) and suggests(name, "response") and false.mean() <= 2 * _OFTEN:
        return False
    # What follows from the operands alone, such as the larger one, may only happen to fit.
    certain = suggests(name, "result") or varies_within(reading.problem, answers == reading.results)
    if fits and (named or (judged and certain)):
        return True
    text = f"{false.mean():.0%} of the numbers under {name} are not the result. What are they?"
    proposed = Candidate(f"{name} was proposed for verification", {"shown": name})
    given = Candidate(f"{name} was given by the person", {"response": name})
    raise Question("shown", text, (proposed, given, Candidate("neither", {"shown": NO_COLUMN})))


def _gives_results(reading: Reading, name: str) -> bool:
    """Whether the column holds numbers that answer the problems, unlike the codes of keys."""
    answers = reading[name].read(cells.whole)
    keys = len(reading[name].values) <= 2 < len(np.unique(reading.results))
    return bool(
        (answers == reading.results).sum() > _OFTEN * np.isfinite(answers).sum() and not keys
    )


def were_typed(reading: Reading) -> bool:
    """Whether people gave the answers themselves, as numbers."""
    typed = [name for name in reading.named("response") if _gives_results(reading, name)]
    # A column that is never wrong is the answer sheet, if anything shows an error.
    fallible = [n for n in typed if (reading[n].read(cells.whole) != reading.results).any()]
    if fallible or (reading.wrong == 1).any():
        typed = fallible
    if "correct" in reading.columns:
        typed = typed[:1]  # it only tells that answers were typed
    name = reading.resolve("response", typed, lambda name: reading[name].read(cells.whole))
    return name is not None and _gives_results(reading, name)


def scored_responses(reading: Reading) -> Array:
    """(rows,), where no column marks the trials: 1 for a wrong response, 0, or NaN."""
    named = reading.named("response")
    if reading.typed:
        wrong = reading.column("response").read(cells.whole) != reading.results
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
