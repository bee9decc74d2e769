"""How each file of an import is to be read: first on its own, then in the light of the others."""

from collections.abc import Mapping
from functools import cache

from mentalbm.errors import unknown_name
from mentalbm.human.reading.choices import ALL_SHEETS, Choices, Question
from mentalbm.human.reading.reading import Reading
from mentalbm.human.reading.recognition import recognise
from mentalbm.human.reading.roles import column_called, suggests
from mentalbm.human.reading.sheets import DataFile
from mentalbm.jobs.steps import Steps, in_turn, part


def recognise_files(files: Mapping[DataFile, Choices]) -> Steps[list[Reading]]:
    @cache
    def values(name: str) -> set[str]:
        sheets = (sheet for file in files for sheet in file.sheets if name in sheet.columns)
        return {value for sheet in sheets for value in sheet.columns[name].values}

    by_file = yield from in_turn([_sheets_of(Reading(*pair, values)) for pair in files.items()])
    readings = [reading for of_file in by_file for reading in of_file]
    # One program writes one unit, however fast somebody hammered the keys.
    units = {(reading.columns["rt"], reading.unit) for reading in readings if reading.unit}
    for place, reading in enumerate(readings):
        usual = [unit for name, unit in units if name == reading.columns.get("rt")]
        if reading.question and reading.question.key == "unit" and len(usual) == 1:
            readings[place] = yield from part(recognise(reading.anew(unit=usual[0])), 1, 0)
    # Beside files of trials, a folder often holds other tasks and summaries.
    if any(reading.usable and reading.rows == "trials" for reading in readings):
        for reading in (reading for reading in readings if reading.file.from_folder):
            if reading.usable and reading.rows == "means":
                reading.skip("It holds means, and the other files single trials.")
            elif reading.question and reading.question.key == "a" and not reading.columns:
                reading.skip("No column is named like a problem.")
    return readings


def _sheets_of(whole: Reading) -> Steps[list[Reading]]:
    """Those that are to be read. Where there is none, the reading of the whole file says why."""
    sheets, chosen = whole.file.sheets, whole.choices.sheet
    titles = [sheet.name for sheet in sheets if sheet.name]
    if titles and chosen and ((title := column_called(titles, chosen)) or chosen != ALL_SHEETS):
        sheets = [sheet for sheet in sheets if sheet.name == title]
        whole.error = None if sheets else str(unknown_name("sheet", chosen, titles))
    every = yield from in_turn([recognise(whole.anew(sheet)) for sheet in sheets])
    # Among several sheets, one with neither problems nor a question on them holds notes.
    timed = [r for r in every if _has_times(r) and (len(every) == 1 or r.question or r.columns)]
    if every and not timed and whole.file.from_folder:
        every[0].skip("It has no column of reaction times.")
    if len(timed) > 1 and chosen != ALL_SHEETS:
        titles = [*(reading.sheet.name or "" for reading in timed), ALL_SHEETS]
        whole.question = Question.about("sheet", "Which sheet holds the data?", titles)
        return [whole]
    return timed or every[:1] or [whole]


def _has_times(reading: Reading) -> bool:
    """Beside problems, any column may hold them."""
    found = reading.columns.keys() & {"rt", "problem"}
    return bool(found) or any(suggests(name, "rt", "time") for name in reading.header)
