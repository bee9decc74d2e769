"""Finding where a sheet states its problems: as text in one column, or as operands in two."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, equations
from mentalbm.human.reading.choices import Candidate, Question
from mentalbm.human.reading.column_search import ColumnSearch, Problems, which_column
from mentalbm.human.reading.columns import MOST, Column, Sheet
from mentalbm.human.reading.left_out import LeftOut
from mentalbm.human.reading.names import operand_pairs, suggests
from mentalbm.human.reading.operation_column import MINUS, find_operations


@dataclass(frozen=True, eq=False)
class _Source:
    """A column, or a pair of them, that may state the problems."""

    columns: dict[str, str]  # by role
    numbers: Array  # (rows, 4): a, b, the operation and the answer shown; NaN for what is not said

    @property
    def present(self) -> Array:
        return ~np.isnan(self.numbers[:, 0] + self.numbers[:, 1])

    def covers(self, other: "_Source") -> bool:
        """Whether it says the same as the other, wherever that one says anything."""
        ours, theirs = self.numbers[other.present], other.numbers[other.present]
        same_rest = (ours == theirs) | np.isnan(ours + theirs)
        return bool((ours[:, :2] == theirs[:, :2]).all() and same_rest.all())


def find_problems(search: ColumnSearch) -> Problems:
    """Also narrows the search to the rows that have a problem."""
    _refuse_spilt(search.sheet)
    source = _find_source(search)
    search.roles.update(source.columns)
    rows, first = source.present, search[search.sheet.header[0]]
    if name := source.columns.get("problem"):
        _check_unread(search, name, ~rows)
    if not rows.any():
        raise InputError(f"No row has a problem under {' and '.join(source.columns.values())}.")
    _refuse_misaligned(search.sheet, rows)
    summaries = rows & first.where(cells.is_summary)
    if summaries.mean() >= 0.4:  # so many are a condition's label
        summaries[:] = False
    search.left_out += {LeftOut.NO_PROBLEM: int((~rows).sum())}
    search.left_out += {LeftOut.SUMMARY: int(summaries.sum())}
    search.sheet = search.sheet.only(rows & ~summaries)
    if name:
        _add_rest(search, name)
    problems = Problems(*source.numbers[rows & ~summaries].T)
    return replace(problems, operation=find_operations(search, problems))


def _find_source(search: ColumnSearch) -> _Source:
    chosen = search.roles
    if "problem" in chosen:
        return _text(search, chosen["problem"])
    if "a" in chosen and "b" in chosen:
        return _pair(search, chosen["a"], chosen["b"])
    if "a" in chosen or "b" in chosen:
        raise which_column("b" if "a" in chosen else "a", _operand_columns(search) or search.free())
    texts = (_text(search, name) for name in search.free() if _mentions_problems(search, name))
    ranked = [(_doubt(search, source), source) for source in texts]
    ranked += [(vague, _pair(search, a, b)) for a, b, vague in operand_pairs(search.sheet.header)]
    ranked = [(doubt, source) for doubt, source in ranked if doubt < 3 and source.present.any()]
    least = min((doubt for doubt, _ in ranked), default=0)
    sources = [source for doubt, source in ranked if doubt == least]
    distinct: list[_Source] = []
    for source in sorted(sources, key=lambda s: (-s.present.sum(), np.isnan(s.numbers).sum())):
        if not any(kept.covers(source) for kept in distinct):
            distinct.append(source)
    if len(distinct) == 1:
        return distinct[0]
    if distinct:
        answers = (Candidate(" and ".join(s.columns.values()), s.columns) for s in distinct)
        raise Question("problem", "Which columns hold the problems?", tuple(answers))
    for name in search.free():
        varied = search[name].distinct > 2 and not search[name].holds(cells.number)
        if suggests(name, "problem") or (varied and not suggests(name, "clock")):
            _refuse_dates(name, search[name])
    if len(operands := _operand_columns(search)) >= 2:
        raise which_column("a", operands, "No column is named like a problem. ")
    raise InputError(
        "No column holds problems such as 7 + 8, and no two hold their operands. "
        f"The columns are: {', '.join(search.sheet.header[:30])}."
    )


def _mentions_problems(search: ColumnSearch, name: str) -> bool:
    if search[name].distinct > 1000 and suggests(name, "clock"):  # most of a large file
        return False
    return any(map(equations.equation, search[name].texts))


def _text(search: ColumnSearch, name: str) -> _Source:
    column = search[name]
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


def _pair(search: ColumnSearch, a: str, b: str) -> _Source:
    numbers = np.full((search.sheet.rows, 4), np.nan)
    numbers[:, 0], numbers[:, 1] = search[a].read(cells.operand), search[b].read(cells.operand)
    return _Source({"a": a, "b": b}, numbers)


def _doubt(search: ColumnSearch, source: _Source) -> int:
    """0 for a column of problems, 2 for one that has some, and 3 for one that only seems to."""
    name, (a, b, operation, _) = source.columns["problem"], source.numbers[source.present].T
    if suggests(name, "problem"):
        return 2 if np.isnan(operation).all() else 0
    # A screen of 800x600, or an age of 18-25, is no problem.
    real = (operation < equations.OTHER_OPERATION) & (np.minimum(a, b) < 100)
    if ((operation == MINUS) & (a < b)).any():
        real &= operation != MINUS
    if np.isnan(operation).all() and len(set(zip(a, b, strict=True))) > 1:
        return 2
    if len(set(zip(a[real], b[real], strict=True))) < min(2, search.sheet.rows):
        return 3
    return 0 if len(a) >= MOST * search[name].filled.sum() else 2


def _operand_columns(search: ColumnSearch) -> list[str]:
    others = ("rt", "correct", "participant")
    return [n for n in search.free() if not suggests(n, *others) and search[n].holds(cells.operand)]


def _add_rest(search: ColumnSearch, name: str) -> None:
    """The 11 of ('8+2', 11) may be an answer proposed, so it is weighed like any other column."""
    column, added = search[name], {}
    rests = [found.rest if found else () for found in map(equations.equation, column.texts)]
    shared = set.intersection(*map(set, rests))
    for kind, digits in (("numbers", True), ("words", False)):
        tokens = ([t for t in rest if t not in shared and t.isdigit() == digits] for rest in rests)
        parts = Column.of(map(" ".join, tokens))
        # Other words name a voice or a font, as the F of EN_F_8+2.mp3 does.
        verdicts = (text != "f" and cells.truth(text) in (0, 1) for text in parts.texts)
        if parts.distinct > 1 and (digits or any(verdicts)):
            added[f"{kind} in {name}"] = Column(parts.texts, parts.codes[column.codes])
    search.sheet = replace(search.sheet, columns=search.sheet.columns | added)
    search.take_wishes()


def _check_unread(search: ColumnSearch, name: str, rows: Array) -> None:
    if not rows.any():
        return
    unread = search[name].only(rows)
    if search.choices.operation in (None, "subtraction"):
        _refuse_dates(name, unread)
    if example := next(filter(equations.like_a_problem, unread.texts), ""):
        note = f"Some cells under {name} are not taken for problems: {cells.printable(example)}."
        search.found.notes.append(note)


def _refuse_dates(name: str, column: Column) -> None:
    if date := next(filter(cells.is_date, column.texts), ""):
        raise InputError(
            f"{name} holds dates, such as {cells.printable(date)}. Excel turns a problem such as "
            "9-4 into a date. Import the file as it was before Excel saved it, or type the "
            "problems again in a column formatted as text."
        )


def _refuse_spilt(sheet: Sheet) -> None:
    """A file that was split at spaces too has 8, +, 8 where its header expects one problem."""
    columns = list(sheet.columns.values())
    if sheet.overflowing.any() or sheet.header[-1] == f"column {len(columns)}":
        for place, name in enumerate(sheet.header[:-1]):
            pieces = columns[place : place + 5]
            if suggests(name, "problem") and pieces[0].holds(cells.operand):
                count = 5 if any("=" in piece.texts for piece in pieces) else 3
                if pieces[1].holds(equations.operation):
                    raise InputError(
                        f"Its columns are misaligned: each problem spills over {count} cells, "
                        "so the rows have more cells than the header has names. "
                        "Save it again with each problem in one cell."
                    )


def _refuse_misaligned(sheet: Sheet, with_problem: Array) -> None:
    if len(lines := sheet.lines[sheet.overflowing & with_problem]):
        raise InputError(
            f"Line {lines[0]} has more cells than the header, so its columns are misaligned. "
            "A decimal comma or a name with a comma may lack its quotation marks."
        )
    if with_problem.all():
        return
    # Files that were joined end to end repeat their header, and may not agree on its order.
    others = sheet.only(~with_problem)
    places = {name.casefold(): place for place, name in enumerate(sheet.header)}
    moved = np.zeros(others.rows, int)
    for place, column in enumerate(others.columns.values()):
        named = column.read(lambda cell: places.get(cell.strip().casefold(), -1))
        moved += (named >= 0) & (named != place)
    if len(lines := others.lines[moved >= 2]):
        raise InputError(
            f"Line {lines[0]} repeats the header with its columns in another order. "
            "Import the tables as separate files."
        )
