"""How each file of an import is to be read: first on its own, then in the light of the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading.choices import ALL_SHEETS, Choices, OpenQuestion, Question, Recognised
from mentalbm.human.reading.names import column_called, suggests
from mentalbm.human.reading.preview import Reading
from mentalbm.human.reading.problem_columns import NoProblems
from mentalbm.human.reading.recognition import recognise
from mentalbm.human.reading.sample import Sample
from mentalbm.human.reading.sheets import DataFile, Sheet
from mentalbm.jobs.steps import Progress, Steps, part
from mentalbm.model.operations import OPERATIONS

SAMPLE_ROWS = 8
_NOT_ADDITION = re.compile(r"multipl[iy]|subtract|task-(mul|sub)", re.IGNORECASE)
_NO_HEADER = "No row names its columns. Put a row such as a, b, rt above the data."


def recognise_files(
    files: Sequence[DataFile], choices_for: Callable[[DataFile], Choices]
) -> Steps[list[Reading]]:
    readings: list[Reading] = []
    for done, file in enumerate(files):
        steps = _recognise_file(file, choices_for(file))
        readings += yield from part(steps, done / len(files), 0)
    changes = _common_units(readings) | _differing_codes(readings)
    for place, reading in enumerate(readings):
        if reading.sheet and (change := changes.get(reading)):
            yield Progress(1.0)
            choices = choices_for(reading.file).changed(**change)
            readings[place] = _recognise_sheet(reading.file, reading.sheet, choices)[0]
    return _without_strays(readings)


def _recognise_sheet(file: DataFile, sheet: Sheet, choices: Choices) -> tuple[Reading, bool]:
    """Its reading, and whether it seems to be about something else altogether."""
    name = f"{file.name}, sheet {sheet.name}" if len(file.sheets) > 1 else file.name
    sample, found = Sample(sheet), Recognised()
    reading = Reading(file, name, sheet, recognised=found)
    unrelated = False
    try:
        recognise(sample, choices, found)
        if found.assumed_operation and _NOT_ADDITION.search(f"{file.path.name} {sheet.name}"):
            text = "Only its name tells the operation. Which one is meant?"
            raise OpenQuestion(Question.about("operation", text, OPERATIONS))
    except OpenQuestion as open_question:
        reading = replace(reading, question=open_question.question)
    except InputError as error:
        reading = replace(reading, error=str(error))
        unrelated = isinstance(error, NoProblems) and len(file.sheets) > 1
    if "rt" not in found.columns:
        unrelated |= not any(suggests(column, "rt", "time") for column in sheet.header)
    if found.own_test and not sheet.rows:
        reading = replace(reading, error=None, skipped="The run ended before its first trial.")
    return replace(reading, sample=sample.first_rows(SAMPLE_ROWS)), unrelated


def _recognise_file(file: DataFile, choices: Choices) -> Steps[list[Reading]]:
    if file.error or not file.sheets:
        return [Reading(file, file.name, error=file.error or _NO_HEADER)]
    sheets = list(file.sheets)
    titles = [sheet.name for sheet in sheets if sheet.name]
    if titles and choices.sheet:
        if title := column_called(titles, choices.sheet):
            sheets = [sheets[titles.index(title)]]
        elif choices.sheet != ALL_SHEETS:
            error = str(unknown_name("sheet", choices.sheet, titles))
            return [Reading(file, file.name, error=error)]
    every, related = [], []
    for sheet in sheets:
        yield Progress(0.0)
        reading, unrelated = _recognise_sheet(file, sheet, choices)
        every.append(reading)
        related += [] if unrelated else [reading]
    if not related:
        if not file.from_folder:
            return every[:1]
        return [every[0].skip("It has no column of reaction times.")]
    if len(related) > 1 and choices.sheet != ALL_SHEETS:
        answers = [*(each.sheet.name or "" for each in related if each.sheet), ALL_SHEETS]
        question = Question.about("sheet", "Which sheet holds the data?", answers)
        return [replace(related[0], name=file.name, question=question, error=None)]
    return related


def _common_units(readings: Sequence[Reading]) -> dict[Reading, dict[str, str]]:
    """One program writes one unit, however fast somebody hammered the keys."""
    units: dict[str, Counter[str]] = defaultdict(Counter)
    doubtful = []
    for each in readings:
        found = each.recognised
        if found.doubtful_unit:
            doubtful.append(each)
        elif found.unit:
            units[found.columns["rt"]][found.unit] += 1
    return {
        each: {"unit": next(iter(others))}
        for each in doubtful
        if len(others := units[each.recognised.columns["rt"]]) == 1
    }


def _differing_codes(readings: Sequence[Reading]) -> dict[Reading, dict[str, str]]:
    """An operation's code that is constant in each file may still vary between them."""
    coded = {each: code for each in readings if (code := each.recognised.operation_code)}
    values = Counter(column for column, _ in set(coded.values()))
    return {each: {"sign": column} for each, (column, _) in coded.items() if values[column] > 1}


def _without_strays(readings: list[Reading]) -> list[Reading]:
    """Beside files of trials, a folder often holds other tasks and summaries."""
    if not any(each.usable and each.recognised.rows == "trials" for each in readings):
        return readings

    def checked(reading: Reading) -> Reading:
        if reading.file.from_folder and reading.usable and reading.recognised.rows == "means":
            return reading.skip("It holds means, and the other files single trials.")
        if reading.file.from_folder and reading.question and not reading.recognised.columns:
            unnamed = reading.question.key == "a"
            return reading.skip("No column is named like a problem.") if unnamed else reading
        return reading

    return list(map(checked, readings))
