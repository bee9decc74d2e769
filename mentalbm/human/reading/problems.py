"""Finding where a sheet states its problems: as text in one column, or as operands in two."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, equations, limits
from mentalbm.human.reading.choices import Candidate, Question
from mentalbm.human.reading.cleaning import LeftOut
from mentalbm.human.reading.columns import Column, Sheet
from mentalbm.human.reading.reading import Reading, which_column
from mentalbm.human.reading.roles import operand_pairs, suggests


class _Source(NamedTuple):
    """A column, or a pair of them, that may state the problems."""

    columns: dict[str, str]  # by role
    numbers: Array  # (rows, 4): a, b, the operation and the answer shown; NaN for what is not said

    @property
    def present(self) -> Array:
        return ~np.isnan(self.numbers[:, 0] + self.numbers[:, 1])

    @property
    def well_named(self) -> bool:
        return suggests(self.columns.get("problem", "problem"), "problem") and not any(
            suggests(name, "position") for name in self.columns.values()
        )

    def covers(self, other: "_Source") -> bool:
        """Whether it says the same as the other, wherever that one says anything."""
        differs = abs(self.numbers - other.numbers)[other.present] > 0
        return bool(self.present[other.present].all() and not differs.any())


def find_problems(reading: Reading) -> None:
    """Also narrows the sheet to the rows that have a problem."""
    if not reading.sheet.rows:
        ours = "The run ended before its first trial."
        raise InputError(ours if reading.own_test else "It has a header, but no rows below it.")
    _refuse_spilt(reading.sheet)
    source = _find_source(reading)
    reading.columns.update(source.columns)
    rows, name = source.present, source.columns.get("problem")
    if name:
        unread = reading[name].only(~rows)
        if reading.choices.operation in (None, "subtraction"):
            _refuse_dates(name, unread)
        if example := cells.printable(next(filter(equations.like_a_problem, unread.texts), "")):
            reading.notes.append(f"Some cells under {name} are not taken for problems: {example}.")
    if not rows.any():
        raise InputError(f"No row has a problem under {' and '.join(source.columns.values())}.")
    _refuse_misaligned(reading.sheet, rows)
    summaries = rows & reading[reading.header[0]].where(cells.is_summary)
    summaries &= summaries.mean() < 0.4  # so many would be a condition's label
    reading.left_out[LeftOut.NO_PROBLEM] = int((~rows).sum())
    reading.left_out[LeftOut.SUMMARY] = int(summaries.sum())
    reading.sheet = reading.sheet.only(rows & ~summaries)
    reading.a, reading.b, reading.operations, reading.shown = source.numbers[rows & ~summaries].T
    pairs = reading.a * (limits.LARGEST_OPERAND + 1) + reading.b
    reading.problem = np.unique(pairs, return_inverse=True)[1]
    if name:
        _add_rest(reading, name)


def _find_source(reading: Reading) -> _Source:
    chosen = reading.columns
    if "a" in chosen and "b" in chosen:
        return _pair(reading, chosen["a"], chosen["b"])
    if "a" in chosen or "b" in chosen:
        raise which_column("b" if "a" in chosen else "a", _operands(reading) or reading.free())
    if "problem" in chosen:
        return _text(reading, chosen["problem"])
    sources = _sources(reading)
    # The one that says most stands for those that agree with it.
    sources.sort(key=lambda source: (-source.present.sum(), np.isnan(source.numbers).sum()))
    # One with few problems is a screen of instructions.
    sources = [source for source in sources if source.present.sum() > sources[0].present.sum() / 5]
    distinct: list[_Source] = []
    for source in sources:
        if not any(kept.covers(source) for kept in distinct):
            distinct.append(source)
    named = [source for source in sources if source.well_named]
    named = named or [source for source in sources if not np.isnan(source.numbers[:, 2]).all()]
    named = named or [source for source in sources if "a" in source.columns]
    likely = [source for source in distinct if any(map(source.covers, named))] or distinct
    if len(likely) == 1:
        return likely[0]
    if likely:
        answers = (Candidate(" and ".join(s.columns.values()), s.columns) for s in likely)
        raise Question("problem", "Which columns hold the problems?", tuple(answers))
    for name, column in reading.sheet.columns.items():
        varied = column.distinct > 2 and not column.holds(cells.number)
        if suggests(name, "problem") or (varied and not suggests(name, "about")):
            _refuse_dates(name, column)
    if len(operands := _operands(reading)) >= 2:
        raise which_column("a", operands, "No column is named like a problem. ")
    raise InputError(
        "No column holds problems such as 7 + 8, and no two hold their operands. "
        f"The columns are: {', '.join(reading.header[:30])}."
    )


def _sources(reading: Reading) -> list[_Source]:
    sources = [_pair(reading, a, b) for a, b in operand_pairs(reading.header)]
    for name in reading.free():
        if not suggests(name, "about") and any(map(equations.equation, reading[name].texts)):
            source = _text(reading, name)
            operands = source.numbers[source.present, :2]
            # Under another name, a single "problem" is more likely a screen of 800x600.
            if source.well_named or reading.sheet.rows == 1 or (operands != operands[:1]).any():
                sources.append(source)
    return [source for source in sources if source.present.any()]


def _text(reading: Reading, name: str) -> _Source:
    column = reading[name]
    found = list(map(equations.equation, column.texts))
    # Instructions and feedback quote problems too. So a sentence is a trial only if it is the
    # usual way to put the problem, as "What is 7 + 8?" may be.
    wordings: Counter[str] = Counter({"": 0})
    for equation, rows in zip(found, np.bincount(column.codes).tolist(), strict=True):
        if equation:
            wordings[equation.wording] += rows
    usual = ("", wordings.most_common(1)[0][0])
    numbers = [e[:4] if e and e.wording in usual else (np.nan,) * 4 for e in found]
    return _Source({"problem": name}, np.array(numbers, float)[column.codes])


def _pair(reading: Reading, a: str, b: str) -> _Source:
    numbers = np.full((reading.sheet.rows, 4), np.nan)
    numbers[:, 0], numbers[:, 1] = reading[a].read(cells.operand), reading[b].read(cells.operand)
    return _Source({"a": a, "b": b}, numbers)


def _operands(reading: Reading) -> list[str]:
    others = "rt", "accuracy", "participant", "bookkeeping", "counter"
    names = (name for name in reading.free() if not suggests(name, *others))
    return [name for name in names if reading[name].holds(cells.operand)]


def _add_rest(reading: Reading, name: str) -> None:
    """The 11 of ('8+2', 11) may be an answer proposed, so it is weighed like any other column."""
    column = reading[name]
    rests = [found.rest if found else () for found in map(equations.equation, column.texts)]
    shared = set.intersection(*map(set, rests))
    for kind, digits in (("numbers", True), ("words", False)):
        tokens = ([t for t in rest if t not in shared and t.isdigit() == digits] for rest in rests)
        parts = column.rewritten(map(" ".join, tokens))
        # Other words name a voice or a font, as the F of EN_F_8+2.mp3 does.
        verdicts = (text != "f" and cells.truth(text) in (0, 1) for text in parts.texts)
        if parts.distinct > 1 and (digits or any(verdicts)):
            reading.put(f"{kind} in {name}", parts)
    reading.take_choices()


def _refuse_dates(name: str, column: Column) -> None:
    if date := next(filter(cells.is_date, column.texts), ""):
        raise InputError(
            f"{name} holds dates, such as {cells.printable(date)}. Excel turns a problem such as "
            "9-4 into a date. Import the file as it was before Excel saved it, or type the "
            "problems again in a column formatted as text."
        )


def _refuse_spilt(sheet: Sheet) -> None:
    """A file that was split at spaces too has 8, +, 8 where its header expects one problem."""
    names, columns = list(sheet.columns), list(sheet.columns.values())
    if not (sheet.overflowing.any() or names[-1] == f"column {len(names)}"):
        return
    for place, name in enumerate(names[:-1]):
        first, sign, *rest = columns[place : place + 5]
        named = suggests(name, "problem")
        if named and first.holds(cells.operand) and sign.holds(equations.operation):
            count = 5 if any("=" in piece.texts for piece in rest) else 3
            raise InputError(
                f"Its columns are misaligned: each problem spills over {count} cells, so the rows "
                "have more cells than the header has names. Save it with each problem in one cell."
            )


def _refuse_misaligned(sheet: Sheet, with_problem: Array) -> None:
    if len(lines := sheet.lines[sheet.overflowing & with_problem]):
        raise InputError(
            f"Line {lines[0]} has more cells than the header, so its columns are misaligned. "
            "A decimal comma or a name with a comma may lack its quotation marks."
        )
    # Files that were joined end to end repeat their header, and may not agree on its order.
    others, names = sheet.only(~with_problem), set(map(str.lower, sheet.columns))
    moved = np.zeros(others.rows)
    for name, column in others.columns.items():
        moved += column.labels.where((names - {name.lower()}).__contains__)
    if len(lines := others.lines[moved >= 2]):
        raise InputError(
            f"Line {lines[0]} repeats the header with its columns in another order. "
            "Import the tables as separate files."
        )
