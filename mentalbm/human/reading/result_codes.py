"""Results of the timed test, wherever they were pasted: in plain text or in a form's cells."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from mentalbm.errors import InputError
from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.formats import Row, filled, text_rows, unique_names
from mentalbm.human.reading.roles import suggests
from mentalbm.human.timed_test.result_code import START, FoundCode, find_codes
from mentalbm.human.timed_test.run import ANONYMOUS, RUN_COLUMN

_SEARCHED = 1_000_000  # characters; in longer text a mark must be in one piece somewhere
_NO_NAME = re.compile(r"an[oó]n([yi]m\w*( \w+)?)?|n/a|\W*", re.IGNORECASE)


@dataclass
class PastedResults:
    rows: list[Row] = field(default_factory=list)  # trials, as in the timed test's own file
    damaged: list[str] = field(default_factory=list)  # a sentence or two on each missing result
    about: dict[str, dict[str, str]] = field(default_factory=dict)  # a form's other cells, by run
    names: dict[str, list[str]] = field(default_factory=dict)  # who handed each run in on a form

    @property
    def unread(self) -> int:
        """Those without a result of their own: it is damaged, missing or somebody else's."""
        others = (len(set(map(str.casefold, names))) - 1 for names in self.names.values())
        return len(self.damaged) + sum(others)

    def add(self, code: FoundCode, line: int, name: str, about: dict[str, str]) -> None:
        if code.damage:
            label = code.label.replace(f"line {code.line}", f"line {line}", 1)
            self.damaged.append(f"Left out as damaged: {label}{_whose(name)}. {code.damage}")
            return
        run = code.rows[0][0]
        self.rows += [(line, list(row)) for row in code.rows]
        self.about.setdefault(run, about)
        if name:
            self.names.setdefault(run, []).append(name)

    def add_form(self, rows: Sequence[Row]) -> None:
        """Each row's results, with its name and other cells. A response with none is reported."""
        found = {line: codes_in(row) for line, row in rows}
        first = next((place for place, (line, _) in enumerate(rows) if found[line]), 0)
        start, header = _header([row for _, row in rows[:first]])
        responses = {line: _response(header, row) for line, row in rows[start:]}
        naming = [heading for heading in header if _names_people(heading, responses, found)]
        for line, about in responses.items():
            given = dict.fromkeys(about.get(heading, "") for heading in naming)
            name = " ".join(cell for cell in given if not _NO_NAME.fullmatch(cell))
            for code in found[line]:
                self.add(code, line, name, about)
            if not found[line] and (name or sum(map(bool, about.values())) > 1):
                self.damaged.append(f"There is no result on line {line}{_whose(name)}.")

    def with_form(self, text: str) -> "PastedResults":
        """If the text in which these were found is a form's export, it tells whose they are."""
        form = PastedResults()
        with suppress(InputError):
            form.add_form(list(filled(text_rows(text).rows)))
        if any(form.about.values()) and len(form.rows) >= len(self.rows):
            return form
        # It is no form, or its rows cut a result whose lines were wrapped.
        return replace(self, about=self.about | form.about, names=form.names)


def _whose(name: str) -> str:
    return f" ({name})" if name else ""


def in_text(text: str) -> PastedResults:
    results = PastedResults()
    hopeless = len(text) > _SEARCHED and "MBM" not in text and "mbm" not in text
    if not (hopeless or text.startswith(RUN_COLUMN)):
        for code in find_codes(text):
            results.add(code, code.line, "", {})
    return results


def codes_in(row: Sequence[str]) -> list[FoundCode]:
    return [code for cell in row if len(cell) >= len(START) for code in find_codes(cell)]


def _response(header: Sequence[str], row: Sequence[str]) -> dict[str, str]:
    """Its cells by heading, but for results. A row that is wider than the header is misaligned."""
    cells = zip(header, row, strict=False) if len(row) <= len(header) else ()
    return {heading: printable(cell) for heading, cell in cells if START not in cell.upper()}


def _header(above: list[list[str]]) -> tuple[int, Sequence[str]]:
    """From the rows above the first result: where the responses start, and the columns' headings.

    Qualtrics writes three rows: Q1, the question's text, and {"ImportId": ...}.
    """
    widths = [sum(bool(cell.strip()) for cell in row) for row in above]
    if max(widths, default=0) < 2:
        return 0, []
    first = last = next(place for place, width in enumerate(widths) if 2 * width > max(widths))
    naming = [place for place, cell in enumerate(above[first]) if _asks_for_a_name(cell)]
    for place, row in enumerate(above[first:], first):
        # A student who has no result may write "I sent it by email", but beside their name.
        signed = any(
            row[at:] and row[at].strip() and not _asks_for_a_name(row[at]) for at in naming
        )
        if any(cell.startswith('{"') or (_asks_for_a_name(cell) and not signed) for cell in row):
            last = place
    headings = []
    for column in zip_longest(*above[first : last + 1], fillvalue=""):
        texts = [cell for cell in column if cell.strip() and not cell.startswith('{"')]
        headings.append(next(filter(_asks_for_a_name, texts), texts[-1] if texts else ""))
    return last + 1, unique_names(headings)


def _asks_for_a_name(heading: str) -> bool:
    return suggests(heading, "personal") and not ("@" in heading or suggests(heading, "staff"))


def _names_people(
    heading: str, responses: dict[int, dict[str, str]], found: dict[int, list[FoundCode]]
) -> bool:
    """Whether the column asks for a name, and tells apart most of those who gave one."""
    names: dict[object, str] = {}
    for line, about in responses.items():
        # One who takes the test again may well give the same name and nickname.
        nickname = next((code.rows[0][1] for code in found[line] if code.rows), ANONYMOUS)
        if not _NO_NAME.fullmatch(name := about.get(heading, "")):
            names[line if nickname == ANONYMOUS else nickname.casefold()] = name.casefold()
    return _asks_for_a_name(heading) and 2 * len(set(names.values())) > len(names)
