"""How each file of an import is to be read: first on its own, then in the light of the others."""

from collections import defaultdict
from collections.abc import Mapping

from mentalbm.errors import unknown_name
from mentalbm.human.reading.choices import ALL_SHEETS, Choices, Question
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.recognition import recognise
from mentalbm.human.reading.roles import column_called, suggests
from mentalbm.human.reading.sheets import DataFile
from mentalbm.jobs.steps import Steps, part

_NO_HEADER = "No row names its columns. Put a row such as a, b, rt above the data."


def recognise_files(files: Mapping[DataFile, Choices]) -> Steps[list[Reading]]:
    readings: list[Reading] = []
    for done, (file, choices) in enumerate(files.items()):
        readings += yield from part(_sheets_of(file, choices), done / len(files), 1 / len(files))
    units, codes = defaultdict(set), defaultdict(set)  # by the column's name
    for reading in readings:
        if reading.unit and not reading.doubtful_unit:
            units[reading.columns["rt"]].add(reading.unit)
        for name in _operation_codes(reading):
            codes[name].update(reading[name].values)
    for place, reading in enumerate(readings):
        # An operation's code that is constant in each file may still vary between them.
        varying = [name for name in _operation_codes(reading) if len(codes[name]) > 1]
        changes = {"sign": varying[0]} if varying else {}
        # One program writes one unit, however fast somebody hammered the keys.
        if reading.doubtful_unit and len(usual := units[reading.columns["rt"]]) == 1:
            changes["unit"] = min(usual)
        if changes:
            again = recognise(reading.file, reading.choices.changed(**changes), reading.whole_sheet)
            readings[place] = yield from part(again, 1, 0)
    # Beside files of trials, a folder often holds other tasks and summaries.
    if any(reading.usable and reading.rows == "trials" for reading in readings):
        for reading in (reading for reading in readings if reading.file.from_folder):
            if reading.usable and reading.rows == "means":
                reading.skip("It holds means, and the other files single trials.")
            elif reading.question and reading.question.key == "a" and not reading.columns:
                reading.skip("No column is named like a problem.")
    return readings


def _operation_codes(reading: Reading) -> list[str]:
    unsigned = reading.operation or (reading.question and reading.question.key == "operation")
    return reading.named("only operation") if unsigned and "sign" not in reading.decided else []


def _sheets_of(file: DataFile, choices: Choices) -> Steps[list[Reading]]:
    sheets, error = list(file.sheets), file.error or _NO_HEADER
    titles = [sheet.name for sheet in sheets if sheet.name]
    if titles and choices.sheet:
        title = column_called(titles, choices.sheet)
        if title or choices.sheet != ALL_SHEETS:
            sheets = [sheet for sheet in sheets if sheet.name == title]
            error = str(unknown_name("sheet", choices.sheet, titles))
    if not sheets:
        unread = Reading(file, choices)
        unread.error = error
        return [unread]
    every = []
    for done, sheet in enumerate(sheets):
        steps = recognise(file, choices, sheet)
        every.append((yield from part(steps, done / len(sheets), 1 / len(sheets))))
    # Among several sheets, one with neither problems nor a question on them holds notes.
    timed = [r for r in every if _has_times(r) and (len(every) == 1 or r.question or r.columns)]
    if not timed and file.from_folder:
        every[0].skip("It has no column of reaction times.")
    if len(timed) > 1 and choices.sheet != ALL_SHEETS:
        first, titles = timed[0], [*(reading.sheet.name or "" for reading in timed), ALL_SHEETS]
        first.question = Question.about("sheet", "Which sheet holds the data?", titles)
        first.name, first.error, first.doubtful_unit, first.operation = file.name, None, False, None
        return [first]
    return timed or every[:1]


def _has_times(reading: Reading) -> bool:
    """Beside problems, any column may hold them."""
    found = reading.columns.keys() & {"rt", "problem"}
    return bool(found) or any(suggests(name, "rt", "time") for name in reading.header)
