"""Telling what a sheet's columns hold. Each step takes its columns from those that are left."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import answers, cells, equations, limits, truth
from mentalbm.human.reading.choices import ROW_KINDS, Question
from mentalbm.human.reading.columns import Column, varies_within
from mentalbm.human.reading.operations import find_operations
from mentalbm.human.reading.problems import find_problems
from mentalbm.human.reading.reading import Reading, which_column
from mentalbm.human.reading.roles import suggests
from mentalbm.human.reading.times import find_times
from mentalbm.jobs.steps import Steps, for_each, part


def recognise(reading: Reading) -> Steps[Reading]:
    """The first step that has a question, or fails, ends the reading."""
    steps = (
        find_problems, find_operations, find_times, answers.find_marks,
        _find_participant, _find_trials_to_leave_out, _find_formats, _find_answers,
    )  # fmt: skip
    try:
        yield from for_each(lambda step: step(reading), steps)
    except InputError as error:
        reading.error = str(error)
    except Question as question:
        reading.question = question.with_traceback(None)
        if question.key == "operation":  # which spares the command line a round
            answered = reading.anew(None, **question.candidates[0].changes)
            question.then = (yield from part(recognise(answered), 1, 0)).question
    return reading


def _find_participant(reading: Reading) -> None:
    def fits(name: str) -> bool:
        """A column that is new on every row, or that follows the problem, numbers no people."""
        return varies_within(reading[name].codes, reading.problem)

    def comes_in_turns(name: str) -> bool:
        codes, count = reading[name].codes, reading[name].distinct
        turns = count > 2 and np.count_nonzero(np.diff(codes)) == count - 1
        other = suggests(name, "bookkeeping", "condition", "counter", "sitting", "format", "rt")
        return turns and not other and fits(name) and varies_within(reading.problem, codes)

    named = reading.named("participant") or list(filter(fits, reading.named("identifier")))
    if name := reading.resolve("participant", named, lambda name: reading[name].labels.codes):
        filled = reading[name].filled
        # As in merged cells, a name may stand only in the first of its rows.
        if filled[0] and filled.sum() == len(reading[name].values) < len(filled) / 2:
            names = reading[name].only(filled)
            reading.put(name, Column(names.texts, names.codes[filled.cumsum() - 1]))
    elif not any(suggests(name, "program") for name in reading.header):
        unnamed = list(filter(comes_in_turns, reading.free()))
        if unnamed and "participant" not in reading.decided:
            raise which_column("participant", unnamed, "The same problems come again and again. ")


def _find_trials_to_leave_out(reading: Reading) -> None:
    def marked(name: str) -> Array:
        if suggests(name, "practice loop"):
            return reading[name].filled
        yes = reading[name].where(cells.yes_or_no) & (not suggests(name, "condition"))
        return yes | reading[name].where(cells.is_practice)  # but block 1 is not "yes"

    labels = [n for n in reading.free() if suggests(n, "condition", "practice loop")]
    labels = [name for name in labels if marked(name).any()]
    named = reading.named("practice", reader=cells.yes_or_no)
    name = reading.resolve("practice", named or labels, marked)
    reading.practice = marked(name) if name else np.zeros(reading.sheet.rows, bool)
    reading.resolve("discarded")
    reading.discarded = reading.column("discarded").where(cells.is_discarded)


def _find_formats(reading: Reading) -> None:
    """Words take far longer than digits, so each format gets a table of its own."""

    def fits(name: str) -> bool:
        values = reading[name].values
        if suggests(name, "format"):
            return 0 < len(values) <= limits.FORMATS
        return len(values) > 1 and all(map(cells.known_format, values))

    if not reading.own_test:
        reading.resolve("format", list(filter(fits, reading.coded())), lambda n: reading[n].codes)
    reading.formats = stated = reading.column("format")
    if "format" in reading.decided and "format" not in reading.columns:
        return
    in_words = reading.column("problem").where(equations.is_in_words)
    in_words |= reading.column("a").filled & np.isnan(reading.column("a").read(cells.number))
    names = Column.of(cells.format_of(text, w) for text in stated.texts for w in (False, True))
    reading.formats = Column(names.texts, names.codes[2 * stated.codes + in_words])
    limits.check(reading.formats.only(~reading.practice).distinct, limits.FORMATS, "formats")


def _find_answers(reading: Reading) -> None:
    """Which equations were true, and which trials were wrong."""
    columns = reading.columns
    counting = ~(reading.practice | reading.discarded | np.isnan(reading.rt_ms))
    answers.find_shown(reading, counting)
    shown = ~np.isnan(reading.shown)
    true = truth.stated_truth(reading) if "truth" in columns or not shown.any() else None
    told = true is not None or bool(shown.any())
    reading.true = 1.0 * (~shown | (reading.shown == reading.results)) if true is None else true
    reading.typed = bool((reading.true == 1).all()) and answers.were_typed(reading)
    reading.verified = told and not reading.typed
    if "correct" not in columns:
        reading.wrong = answers.scored_responses(reading)
    reading.rows = reading.choices.rows or _kind_of_rows(reading)
    if reading.rows == "means":
        _find_error_rates(reading)
    # A column called "answer" may be the answer sheet, and not what people typed.
    produced = reading.typed and not (
        suggests(columns["response"], "result")
        and (reading.column("response").read(equations.answer) == reading.results).all()
    )
    if not (told or produced or "truth" in reading.decided or reading.choices.cleaning.keep_false):
        truth.ask_about_unused(reading, counting)
    if reading.rows == "trials" and not reading.judged:
        _ask_for_marks(reading)


def _ask_for_marks(reading: Reading) -> None:
    """Where no name is that of marks, any yes or no that follows no person or problem could be."""
    groups = reading.problem, reading.column("participant").codes
    marks = [name for name in reading.coded() if reading[name].holds(cells.yes_or_no)]
    marks = [name for name in marks if not suggests(name, "bookkeeping", "counter")]
    marks = [n for n in marks if all(varies_within(group, reading[n].codes) for group in groups)]
    marks += [name for name in reading.named("correct") if name not in marks]
    if marks and "correct" not in reading.decided:
        raise which_column("correct", marks, "No column clearly marks right and wrong. ")
    reading.notes.append("Nothing tells right from wrong, so all trials count as right.")


def _rates(reading: Reading) -> list[str]:
    errors = reading.named("error_rate", reader=cells.share)
    return errors or reading.named("correct", reader=cells.share)


def _kind_of_rows(reading: Reading) -> str:
    columns, rt_ms = reading.columns, reading.rt_ms
    if suggests(columns["rt"], "mean") or columns.keys() & {"error_rate", "n"}:
        return "means"
    people = reading.column("participant").labels
    asked = (reading.problem * people.distinct + people.codes) + 1j * np.nan_to_num(reading.shown)
    once = len(np.unique(asked + np.nan_to_num(reading.operations) / 10)) == len(asked)
    fractions = any((reading[name].read(cells.share) % 1 > 0).any() for name in _rates(reading))
    # Under "n", trials are numbered from 0 or 1, whereas means have many trials each.
    counted = any((reading[name].read(cells.count) > 1).all() for name in reading.named("n"))
    rates = not reading.judged and (reading.named("error_rate") or (once and fractions))
    if rates or (once and counted):
        return "means"
    of_trials = reading.judged or reading.verified or reading.named("trial")
    if of_trials or "participant" in columns or not once:
        return "trials"
    # It matters only if cleaning would leave a time out.
    rule = reading.choices.cleaning
    odd = (rt_ms < rule.min_ms) | (rt_ms > rule.slowest(reading.typed))
    if odd.any():
        text = (
            f"Each problem comes once, as in a table of means, but {rt_ms[odd][0]:g} ms under "
            f"{columns['rt']} looks like a single trial. What does a row hold?"
        )
        raise Question.about("rows", text, ROW_KINDS)
    reading.notes.append("Each problem comes once, so its time is taken as a mean.")
    return "means"


def _find_error_rates(reading: Reading) -> None:
    reading.typed = False
    for role in ("correct", "response", "expected"):  # accuracies may happen to be all 0 or 1
        reading.columns.pop(role, None)
    reading.resolve("n")
    name = reading.resolve("error_rate", _rates(reading)) or ""
    column, percent = reading.column("error_rate"), suggests(name, "percent")
    if not percent and (column.read(cells.number) > 1).any():
        percent = True
        reading.notes.append(f"{name} goes above 1, so it is taken as a percentage.")
    rates = column.read(lambda cell: cells.share(cell, percent))
    if len(lines := reading.sheet.lines[(rates < 0) | (rates > 1)]):
        raise InputError(f"Line {lines[0]} has a value under {name} that cannot be a rate.")
    reading.wrong = 1 - rates if suggests(name, "accuracy") else rates
