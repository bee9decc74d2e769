"""Result codes of the timed test, wherever they were pasted: in plain text or in a form's cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.formats import Row
from mentalbm.human.reading.names import suggests
from mentalbm.human.timed_test.result_code import START, FoundCode, find_codes, has_codes
from mentalbm.jobs.steps import Progress, Steps

_SHORTEST = 7  # characters of a cell that could hold a code's mark
_SEARCHED = 1_000_000  # characters; in longer text a mark must be in one piece somewhere
_AT_ONCE = 50_000  # characters: a few milliseconds of work


@dataclass
class Codes:
    rows: list[tuple[int, Sequence[str]]] = field(default_factory=list)  # trials, with their line
    whole: int = 0
    damaged: list[str] = field(default_factory=list)  # a sentence or two on each
    about: dict[str, dict[str, str]] = field(default_factory=dict)  # a form's other cells, by run

    def add(self, code: FoundCode, line: int, about: dict[str, str]) -> None:
        """`line` is where the code's text starts in the file."""
        line += code.line - 1
        if code.damage:
            label = code.label.replace(f"line {code.line}", f"line {line}", 1)
            self.damaged.append(f"Left out as damaged: {label}{_whose(about)}. {code.damage}")
        else:
            self.whole += 1
            self.rows += [(line, row) for row in code.rows]
            self.about.setdefault(code.rows[0][0], about)


def _whose(about: dict[str, str]) -> str:
    names = [cell for column, cell in about.items() if cell and suggests(column, "personal")]
    return f" ({' '.join(names)})" if names else ""


def holds_codes(text: str) -> bool:
    if len(text) > _SEARCHED and "MBM" not in text and "mbm" not in text:
        return False
    return len(text) >= _SHORTEST and has_codes(text)


def in_text(text: str) -> Steps[Codes]:
    codes, start, line = Codes(), 0, 1
    while start < len(text):
        yield Progress(start / len(text))
        end = text.find(START, start + _AT_ONCE)  # no code is cut in two
        piece = text[start : end if end > 0 else None]
        for code in find_codes(piece):
            codes.add(code, line, {})
        start, line = start + len(piece), line + piece.count("\n")
    return codes


def in_rows(rows: Iterable[Row], codes: Codes) -> Iterator[Row]:
    """The rows, as they pass. Their codes are collected, with what the form asked besides."""
    header: list[str] = []
    for line, row in rows:
        holding = [cell for cell in row if holds_codes(cell)]
        if holding:
            named = zip(header, row, strict=False) if len(row) <= len(header) else ()
            about = {name: printable(cell) for name, cell in named if name and cell not in holding}
            for cell in holding:
                for code in find_codes(cell):
                    codes.add(code, line, about)
        elif not (codes.whole or codes.damaged) and _filled(row) > _filled(header):
            header = list(map(printable, row))
        yield line, row


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
