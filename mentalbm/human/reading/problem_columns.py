"""Finding where a sheet states its problems: as text in one column, or as operands in two."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.human.reading import cells, names
from mentalbm.human.reading.choices import Candidate, OpenQuestion, Question
from mentalbm.human.reading.column_search import ColumnSearch
from mentalbm.human.reading.operation_column import find_operations
from mentalbm.human.reading.sample import Sample, read_equations, right_answers


class NoProblems(InputError):
    """The sheet holds nothing that could be a problem."""


@dataclass(frozen=True, eq=False)
class Problems:
    """Each is (rows,), over the rows of the sample."""

    a: Array
    b: Array
    operations: Array
    shown: Array  # the answer proposed in the problem's text, or NaN
    results: Array


@dataclass(frozen=True, eq=False)
class _Source:
    """A column, or a pair of them, that may state the problems."""

    columns: Mapping[str, str]
    equations: Array  # (rows, 4), as read_equations gives them, NaN for what the columns don't say

    @property
    def present(self) -> Array:
        return ~np.isnan(self.equations[:, 0] + self.equations[:, 1])

    def covers(self, other: "_Source") -> bool:
        """Whether it says the same as the other, wherever that one says anything."""
        ours, theirs = self.equations[other.present], other.equations[other.present]
        same_rest = (ours == theirs) | np.isnan(ours + theirs)
        return bool((ours[:, :2] == theirs[:, :2]).all() and same_rest.all())

    def candidate(self) -> Candidate:
        return Candidate(" and ".join(self.columns.values()), self.columns)


def find_problems(search: ColumnSearch) -> Problems:
    """The problems of the sample, which is narrowed to the rows that have one."""
    sample, columns = search.sample, search.columns
    source = _find_source(sample, columns)
    columns.update(source.columns)
    sample.narrow(source.present)
    a, b, operations, shown = source.equations[source.present].T
    if "problem" not in columns:
        operations = find_operations(search, a, b)
    return Problems(a, b, operations, shown, right_answers(a, b, operations))


def _find_source(sample: Sample, chosen: Mapping[str, str]) -> _Source:
    if "problem" in chosen:
        return _required(_text(sample, chosen["problem"]), "a problem such as 7 + 8")
    if "a" in chosen and "b" in chosen:
        return _required(_pair(sample, chosen["a"], chosen["b"]), "two whole numbers")
    if "a" in chosen or "b" in chosen:
        role, given = ("b", chosen["a"]) if "a" in chosen else ("a", chosen["b"])
        others = [name for name in _whole_columns(sample) if name != given] or sample.header
        raise OpenQuestion(Question.about(role, "Which column holds the other operand?", others))
    _refuse_spilt(sample)
    texts = [_text(sample, name) for name in sample.header]
    sources = [source for source in texts if _convincing(source)]
    pairs = [(_pair(sample, a, b), vague) for a, b, vague in names.operand_pairs(sample.header)]
    sources += [pair for pair, vague in pairs if pair.present.any() and not vague]
    sources = sources or [pair for pair, _ in pairs if pair.present.any()]
    sources.sort(key=lambda each: (-each.present.sum(), np.isnan(each.equations).sum()))
    distinct: list[_Source] = []
    for source in sources:
        if not any(kept.covers(source) for kept in distinct):
            distinct.append(source)
    if len(distinct) == 1:
        return distinct[0]
    if distinct:
        candidates = tuple(source.candidate() for source in distinct)
        raise OpenQuestion(Question("problem", "Which columns hold the problems?", candidates))
    if len(wholes := _whole_columns(sample)) >= 2:
        text = "No column is named like a problem. Which one holds the first operand?"
        raise OpenQuestion(Question.about("a", text, wholes))
    raise NoProblems(
        "No column holds problems such as 7 + 8, and no two hold their operands. "
        f"The columns are: {', '.join(sample.header[:30])}."
    )


def _text(sample: Sample, name: str) -> _Source:
    return _Source({"problem": name}, read_equations(sample.texts(name)))


def _pair(sample: Sample, a: str, b: str) -> _Source:
    equations = np.full((len(sample), 4), np.nan)
    equations[:, 0], equations[:, 1] = (sample.read(name, cells.operand) for name in (a, b))
    return _Source({"a": a, "b": b}, equations)


def _required(source: _Source, what: str) -> _Source:
    if not source.present.any():
        raise NoProblems(f"No row has {what} under {source.candidate().label}.")
    return source


def _convincing(source: _Source) -> bool:
    """A screen of 800x600, or an age of 18-25, is no problem."""
    found = source.equations[source.present]
    if names.suggests(source.columns["problem"], "problem"):
        return len(found) > 0
    minus = found[:, 2] == cells.OPERATION_NUMBER["subtraction"]
    if (minus & (found[:, 0] < found[:, 1])).any():
        found = found[~minus]
    found = found[(found[:, 2] != cells.OTHER_OPERATION) & (found[:, :2] < 100).any(axis=1)]
    return len(np.unique(found[:, :2], axis=0)) > 1 or len(found) == len(source.equations) == 1


def _whole_columns(sample: Sample) -> list[str]:
    others = ("rt", "correct", "participant")
    return [
        name
        for name in sample.header
        if not names.suggests(name, *others) and sample.holds(name, cells.operand)
    ]


def _refuse_spilt(sample: Sample) -> None:
    """A file that was split at spaces too has 8, +, 8 where its header expects one problem."""
    sheet = sample.sheet
    beyond = any(map(sample.filled, sheet.header[sheet.named_columns :]))
    if not (beyond or any(block.overflowing.any() for block in sheet.blocks)):
        return
    for place, name in enumerate(sheet.header[:-1]):
        if not (names.suggests(name, "problem") and sample.holds(name, cells.operand)):
            continue
        rows = zip(*map(sample.texts, sheet.header[place : place + 5]), strict=True)
        for row in rows:
            for count in (5, 4, 3):
                if len(row) >= count and cells.equation(" ".join(row[:count])):
                    pieces = " | ".join(map(cells.printable, row[:count]))
                    raise InputError(
                        f"Its columns are misaligned: each problem spills over {count} cells "
                        f"({pieces}), so the rows have more cells than the header has names. "
                        "Save it again with each problem in one cell."
                    )
