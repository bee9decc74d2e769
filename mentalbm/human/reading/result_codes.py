"""Results of the timed test, wherever they were pasted: in plain text or in a form's cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.formats import Row
from mentalbm.human.reading.roles import suggests
from mentalbm.human.timed_test.result_code import START, FoundCode, find_codes, has_codes
from mentalbm.human.timed_test.run import ANONYMOUS
from mentalbm.jobs.steps import Progress, Steps, part

_SEARCHED = 1_000_000  # characters; in longer text a mark must be in one piece somewhere
_AT_ONCE = 50_000  # characters: a few milliseconds of work
_NO_NAME = re.compile(r"an[oó]n([yi]m\w*( \w+)?)?|n/a|\W*", re.IGNORECASE)
_NOT_THE_STUDENT = re.compile(
    r"\b(tutor|teacher|instructor|lecturer|ta|course|class|section|group|team|file)('?s)? name"
    r"|name of (your |the )?(tutor|teacher|instructor|lecturer|ta|course|class|section|group|team)",
    re.IGNORECASE,
)


@dataclass
class PastedResults:
    rows: list[Row] = field(default_factory=list)  # trials, as in the timed test's own file
    whole: int = 0
    damaged: list[str] = field(default_factory=list)  # a sentence or two on each missing result
    about: dict[str, dict[str, str]] = field(default_factory=dict)  # a form's other cells, by run
    names: dict[str, list[str]] = field(default_factory=dict)  # who handed each run in on a form

    @property
    def unread(self) -> int:
        """Those without a result of their own: it is damaged, missing or somebody else's."""
        others = (len(set(map(str.casefold, names))) - 1 for names in self.names.values())
        return len(self.damaged) + sum(others)

    def add(self, code: FoundCode, line: int, name: str, about: dict[str, str]) -> None:
        """`line` is where the code's text starts in the file."""
        line += code.line - 1
        if code.damage:
            label = code.label.replace(f"line {code.line}", f"line {line}", 1)
            self.damaged.append(f"Left out as damaged: {label}{_whose(name)}. {code.damage}")
            return
        run = code.rows[0][0]
        self.whole += 1
        self.rows += [(line, list(row)) for row in code.rows]
        self.about.setdefault(run, about)
        if name:
            self.names.setdefault(run, []).append(name)


def _whose(name: str) -> str:
    return f" ({name})" if name else ""


def holds_codes(text: str) -> bool:
    """Whether a result's mark is in the text, if only as a mention."""
    if len(text) > _SEARCHED and "MBM" not in text and "mbm" not in text:
        return False
    return len(text) >= len(START) and has_codes(text)


def in_file(text: str | None, sheets: Iterable[Sequence[Row]]) -> Steps[PastedResults]:
    """From all rows of each sheet, headers too, and from the text if the file is text."""
    codes = PastedResults()
    for rows in sheets:
        yield from part(_add_form(rows, codes), 0, 0.7)
    is_form = any(codes.about.values())
    if text is None or (is_form and not codes.damaged):
        return codes
    # Rows and cells cut a result whose lines were wrapped.
    uncut = yield from part(_in_text(text), 0.7, 0.3)
    if uncut.whole > codes.whole or not (is_form or len(codes.damaged) == len(uncut.damaged)):
        return replace(uncut, about=uncut.about | codes.about, names=codes.names)
    return codes


def _in_text(text: str) -> Steps[PastedResults]:
    codes, start, line = PastedResults(), 0, 1
    while start < len(text):
        yield Progress(start / len(text))
        end = text.find(START, start + _AT_ONCE)  # no code is cut in two
        piece = text[start : end if end > 0 else None]
        for code in find_codes(piece):
            codes.add(code, line, "", {})
        start, line = start + len(piece), line + piece.count("\n")
    return codes


def _add_form(rows: Sequence[Row], codes: PastedResults) -> Steps[None]:
    """Each row's results, with its name and other cells. A response without one is reported."""
    found: dict[int, list[FoundCode]] = {}
    for index, (_, row) in enumerate(rows):
        if in_row := [code for cell in row if holds_codes(cell) for code in find_codes(cell)]:
            found[index] = in_row
        if in_row or index % 500 == 0:
            yield Progress(index / len(rows))
    if not found:
        return
    start, header = _header([row for _, row in rows[: min(found)]])
    responses = {
        index: {
            heading: printable(cell)
            for heading, cell in zip(header, row, strict=False)
            if heading and len(row) <= len(header) and not holds_codes(cell)
        }
        for index, (_, row) in enumerate(rows[start:], start)
    }
    # One who takes the test again may well give the same name and nickname.
    people = {index: _nickname(in_row[0]) or index for index, in_row in found.items()}
    answers = [(people.get(index, index), about) for index, about in responses.items()]
    naming = [heading for heading in header if _names_people(heading, answers)]
    for index, about in responses.items():
        line = rows[index][0]
        given = dict.fromkeys(about.get(heading, "") for heading in naming)
        name = " ".join(cell for cell in given if not _NO_NAME.fullmatch(cell))
        for code in found.get(index, ()):
            codes.add(code, line, name, about)
        if index not in found and (name or sum(map(bool, about.values())) > 1):
            codes.damaged.append(f"There is no result on line {line}{_whose(name)}.")


def _header(above: list[list[str]]) -> tuple[int, list[str]]:
    """From the rows above the first result: where the responses start, and the columns' headings.

    Qualtrics writes three rows: Q1, the question's text, and {"ImportId": ...}.
    """
    widths = [sum(bool(cell.strip()) for cell in row) for row in above]
    if max(widths, default=0) < 2:
        return 0, []
    first = next(index for index, width in enumerate(widths) if 2 * width > max(widths))
    last = max(
        index
        for index, row in enumerate(above)
        if index == first or any(cell.startswith('{"') or _asks_for_a_name(cell) for cell in row)
    )
    header: list[str] = []
    for column in zip_longest(*above[first : last + 1], fillvalue=""):
        texts = [printable(cell) for cell in column if cell.strip() and not cell.startswith('{"')]
        heading = next(filter(_asks_for_a_name, texts), texts[-1] if texts else "")
        header.append(
            f"{heading} ({len(header) + 1})" if heading and heading in header else heading
        )
    return last + 1, header


def _asks_for_a_name(heading: str) -> bool:
    return suggests(heading, "personal") and not (
        "@" in heading or _NOT_THE_STUDENT.search(heading)
    )


def _nickname(code: FoundCode) -> str:
    return code.rows[0][1].casefold() if code.rows and code.rows[0][1] != ANONYMOUS else ""


def _names_people(heading: str, answers: Sequence[tuple[object, dict[str, str]]]) -> bool:
    """Whether the column asks for a name, and tells apart most of those who gave one."""
    given = [(person, about.get(heading, "").casefold()) for person, about in answers]
    names = {person: cell for person, cell in given if not _NO_NAME.fullmatch(cell)}
    return _asks_for_a_name(heading) and 2 * len(set(names.values())) > len(names)
