"""How each file of an import is to be read: first on its own, then in the light of the others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from mentalbm.errors import InputError, unknown_name
from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.choices import ALL_SHEETS, Choices, Question
from mentalbm.human.reading.column_search import ColumnSearch
from mentalbm.human.reading.columns import Sheet
from mentalbm.human.reading.names import column_called, suggests
from mentalbm.human.reading.preview import Reading
from mentalbm.human.reading.recognition import Trials, recognise
from mentalbm.human.reading.sheets import DataFile
from mentalbm.jobs.steps import Steps, part

SAMPLE_ROWS = 8
_NO_HEADER = "No row names its columns. Put a row such as a, b, rt above the data."

Readings = dict[Reading, Trials | None]  # the trials of those that are usable


def recognise_files(
    files: Sequence[DataFile], choices_for: Callable[[DataFile], Choices]
) -> Steps[Readings]:
    first: Readings = {}
    for done, file in enumerate(files):
        steps = _recognise_file(file, choices_for(file))
        first |= yield from part(steps, done / len(files), 1 / len(files))
    changes = _common_units(first) | _differing_codes(first)
    readings: Readings = {}
    for reading, trials in first.items():
        if reading.sheet and reading in changes:
            choices = choices_for(reading.file).changed(**changes[reading])
            readings |= yield from part(_recognise(reading.file, reading.sheet, choices), 1, 0)
        else:
            readings[reading] = trials
    return _without_strays(readings)


def _recognise(file: DataFile, sheet: Sheet, choices: Choices) -> Steps[Readings]:
    name = f"{file.name}, sheet {sheet.name}" if len(file.sheets) > 1 else file.name
    search = ColumnSearch(sheet, choices, f"{file.path.name} {sheet.name or ''}")
    reading, trials = Reading(file, name, sheet, recognised=search.found), None
    try:
        trials = yield from part(recognise(search), 0, 1)
    except Question as question:
        reading = replace(reading, question=question.with_traceback(None))
        if question.key == "operation":  # which spares the command line a round
            answered = choices.changed(**question.candidates[0].changes)
            (after,) = yield from part(_recognise(file, sheet, answered), 0, 1)
            question.then = after.question
    except InputError as error:
        reading = replace(reading, error=str(error))
    if search.found.own_test and not sheet.rows:
        reading = reading.skip("The run ended before its first trial.")
    columns = (map(printable, c.at(slice(SAMPLE_ROWS))) for c in search.sheet.columns.values())
    sample = tuple(zip(*columns, strict=True))
    return {replace(reading, header=search.sheet.header, sample=sample): trials}


def _recognise_file(file: DataFile, choices: Choices) -> Steps[Readings]:
    if file.error or not file.sheets:
        return {Reading(file, file.name, error=file.error or _NO_HEADER): None}
    sheets = list(file.sheets)
    titles = [sheet.name for sheet in sheets if sheet.name]
    if titles and choices.sheet:
        if title := column_called(titles, choices.sheet):
            sheets = [sheets[titles.index(title)]]
        elif choices.sheet != ALL_SHEETS:
            error = str(unknown_name("sheet", choices.sheet, titles))
            return {Reading(file, file.name, error=error): None}
    every: Readings = {}
    for sheet in sheets:
        every |= yield from part(_recognise(file, sheet, choices), 0, 1 if len(sheets) == 1 else 0)
    related = list(filter(_has_times, every))
    if len(sheets) > 1:  # then one with neither problems nor a question on them holds notes
        related = [reading for reading in related if reading.question or reading.recognised.columns]
    if not related:
        first = next(iter(every))
        return {
            first.skip("It has no column of reaction times.") if file.from_folder else first: None
        }
    if len(related) > 1 and choices.sheet != ALL_SHEETS:
        answers = [*(r.sheet.name or "" for r in related if r.sheet), ALL_SHEETS]
        question = Question.about("sheet", "Which sheet holds the data?", answers)
        return {replace(related[0], name=file.name, question=question, error=None): None}
    return {reading: every[reading] for reading in related}


def _has_times(reading: Reading) -> bool:
    """Beside problems, any column may hold them."""
    found = reading.recognised.columns.keys() & {"rt", "problem"}
    return bool(found) or any(suggests(name, "rt", "time") for name in reading.header)


def _common_units(readings: Iterable[Reading]) -> dict[Reading, dict[str, str]]:
    """One program writes one unit, however fast somebody hammered the keys."""
    units: dict[str, set[str]] = defaultdict(set)
    for found in (reading.recognised for reading in readings):
        if found.unit and not found.doubtful_unit:
            units[found.columns["rt"]].add(found.unit)
    doubtful = {
        r: units[r.recognised.columns["rt"]] for r in readings if r.recognised.doubtful_unit
    }
    return {reading: {"unit": min(unit)} for reading, unit in doubtful.items() if len(unit) == 1}


def _differing_codes(readings: Iterable[Reading]) -> dict[Reading, dict[str, str]]:
    """An operation's code that is constant in each file may still vary between them."""
    coded = {r: code for r in readings if (code := r.recognised.operation_code)}
    values = Counter(column for column, _ in set(coded.values()))
    return {r: {"sign": column} for r, (column, _) in coded.items() if values[column] > 1}


def _without_strays(readings: Readings) -> Readings:
    """Beside files of trials, a folder often holds other tasks and summaries."""
    if not any(trials and r.recognised.rows == "trials" for r, trials in readings.items()):
        return readings
    kept: Readings = {}
    for reading, trials in readings.items():
        found, stray = reading.recognised, reading.file.from_folder
        if stray and trials and found.rows == "means":
            kept[reading.skip("It holds means, and the other files single trials.")] = None
        elif stray and reading.question and reading.question.key == "a" and not found.columns:
            kept[reading.skip("No column is named like a problem.")] = None
        else:
            kept[reading] = trials
    return kept
