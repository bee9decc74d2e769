"""Finding what tells right from wrong: marks, answers shown for verification, and responses."""

from collections import Counter

import numpy as np

from mentalbm.arrays import Array
from mentalbm.human.reading import cells
from mentalbm.human.reading.choices import NO_COLUMN, Candidate, Question
from mentalbm.human.reading.columns import MOST, varies_within
from mentalbm.human.reading.equations import answer
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.roles import marks_beside, suggests

OFTEN = 0.2  # any verification task has a larger share of true equations, and of false ones


def find_marks(reading: Reading) -> None:
    def wrong(name: str) -> Array:
        marks = reading[name].read(cells.yes_or_no)
        return marks if suggests(name, "error") else 1 - marks

    named = reading.named("correct", reader=cells.yes_or_no)
    marks = [name for name in named if not (reading[name].read(cells.share) % 1 > 0).any()]
    beside = marks_beside(reading.columns["rt"], marks)
    name = reading.resolve("correct", beside or marks, wrong)
    reading.wrong = wrong(name) if name else np.full(reading.sheet.rows, np.nan)


def number_columns(reading: Reading) -> list[str]:
    """Those that could hold answers to the problems."""
    names = (n for n in reading.free() if not suggests(n, "rt", "timing", "bookkeeping"))
    return [
        name for name in names if reading[name].distinct <= 1000 and reading[name].holds(answer)
    ]


def _gives_results(reading: Reading, name: str) -> bool:
    """Whether the column's numbers often answer the problems, unlike the codes of two keys."""
    answers = reading[name].read(answer)
    hits = answers[answers == reading.results]
    keys = len(reading[name].values) <= 2 < len(np.unique(reading.results))
    return len(hits) > OFTEN * np.isfinite(answers).sum() and not keys


def find_shown(reading: Reading, counting: Array) -> None:
    """Feedback may give the answer too, so only the trials that count (a mask) are asked."""
    stated = not np.isnan(reading.shown[counting]).all()
    if not (stated or "shown" in reading.decided):
        names = (n for n in number_columns(reading) if not suggests(n, "expected", "given"))
        proposed = [name for name in names if _was_proposed(reading, name)]
        reading.resolve("shown", proposed, lambda name: reading[name].read(answer))
    if "shown" in reading.columns or not stated:
        reading.shown = reading.column("shown").read(answer)


def _was_proposed(reading: Reading, name: str) -> bool:
    """Whether the column holds answers that are often false, and not through people's errors."""
    false, right = abs(reading[name].read(answer) - reading.results) > 0, reading.wrong == 0
    named = suggests(name, "shown") and not reading[name].holds(cells.yes_or_no)
    fits = _gives_results(reading, name)
    if not (false.any() and (named or fits)):
        return False
    # People's own false answers are marked as errors. Without marks, they are at least few.
    if "correct" in reading.columns:
        judged, given = True, (false & right).sum() <= right.sum() / 10
    else:
        judged = any(_two_keys(reading, other) for other in reading.named("response"))
        given = not judged and suggests(name, "response") and false.mean() <= 2 * OFTEN
    if given and not named:
        return False
    # What follows from the operands alone, such as the larger one, may only happen to fit.
    certain = suggests(name, "result") or varies_within(reading.problem, false)
    if fits and (named or (certain and judged)):
        return True
    text = f"{false.mean():.0%} of the numbers under {name} are not the result. What are they?"
    shown = Candidate(f"{name} was proposed for verification", {"shown": name})
    typed = Candidate(f"{name} was given by the person", {"response": name})
    raise Question("shown", text, (shown, typed, Candidate("neither", {"shown": NO_COLUMN})))


def _two_keys(reading: Reading, name: str) -> list[str]:
    """With which people said true and false, if the column holds such verdicts."""
    counts = Counter(reading[name].labels.at(reading[name].filled))
    keys = [key for key, _ in counts.most_common(2)]
    if len(keys) < 2:  # this person pressed only one
        keys = sorted(reading.values_in_all_files(name))
    usual = sum(counts[key] for key in keys) >= MOST * counts.total()
    return keys if len(keys) == 2 and usual and not _gives_results(reading, name) else []


def were_typed(reading: Reading) -> bool:
    """Whether people gave the answers themselves, as numbers."""
    typed = [name for name in reading.named("response") if _gives_results(reading, name)]
    # A column that is never wrong is the answer sheet, if anything shows an error.
    fallible = [name for name in typed if (reading[name].read(answer) != reading.results).any()]
    if fallible or (reading.wrong == 1).any():
        typed = fallible
    if "correct" in reading.columns:
        typed = typed[:1]  # it only tells that answers were typed
    name = reading.resolve("response", typed, lambda name: reading[name].read(answer))
    return name is not None and _gives_results(reading, name)


def scored_responses(reading: Reading) -> Array:
    """(rows,), where no column marks the trials: 1 for a wrong response, 0, or NaN."""
    named = reading.named("response")
    if reading.typed:
        wrong = reading.column("response").read(answer) != reading.results
    elif (named or "response" in reading.columns) and reading.resolve("expected"):
        reading.resolve("response", named)
        given, wanted = reading.column("response").labels, reading.column("expected").labels
        wrong = np.not_equal(given.at(), wanted.at())
    else:
        return _scored_verdicts(reading)
    return np.where(reading.column("response").filled, wrong, np.nan)


def _scored_verdicts(reading: Reading) -> Array:
    """Whichever key or button meant "true", people are right more often than not."""
    verdicts = [n for n in reading.named("response") if reading.verified and _two_keys(reading, n)]
    name = reading.resolve("response", verdicts)
    if not (name and (keys := _two_keys(reading, name))):
        return reading.wrong
    first, second = (reading[name].labels.where(key.__eq__) for key in keys)
    wrong = np.where(first | second, second != reading.true, np.nan)
    if {"true", "yes"} & set(keys):
        return 1 - wrong if keys[0] in ("true", "yes") else wrong
    # The keys may be swapped from one person to the next.
    person = reading.column("participant").labels.codes
    swapped = np.bincount(person, np.nan_to_num(wrong - 0.5))[person] > 0
    reading.notes.append(f"Each person's key for true under {name} is taken to be the likelier.")
    return np.where(swapped, 1 - wrong, wrong)
