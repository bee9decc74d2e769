"""Codes that users draw: a row for each number from 1 to 18, and a column for each unit."""

import unicodedata
from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.model.codes import BUILT_IN_CODES, Code, mean_similarity

NUMBERS = 18  # the largest sum
LARGEST_OPERAND = 9
MAX_UNITS = 64
MAX_DRAWN = 8  # codes in one file or study
LONGEST_NAME = 40
# The mean similarity of two numbers at which runs of units (width 13) start to need no tutor.
_ENOUGH_SHARED = 0.55


def drawn_code(name: str, matrix: ArrayLike, place: int = 0) -> Code:
    """A code with a checked name and matrix (18, units). It may still have an `obstacle`."""
    name = check_name(name)
    rows = tuple(map(tuple, _checked_matrix(matrix).tolist()))
    return Code(name, name, "drawn", "A code of your own.", rows, place)


def check_name(given: object) -> str:
    """The name as it is kept: on one line, with single spaces."""
    if not isinstance(given, str):
        raise InputError(f"A code's name must be text, not {given!r}.")
    spaced = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", given))
    name = " ".join(spaced.split())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise InputError(f"A code's name needs 1 to {LONGEST_NAME} characters, not {len(name)}.")
    for code in BUILT_IN_CODES.values():
        if name.casefold() in (code.name, code.title.casefold()):
            raise InputError(f"“{name}” is the name of a built-in code. Choose another.")
    if name.casefold() == "people":
        raise InputError(f"“{name}” names the people's curve in figures. Choose another name.")
    return name


def _checked_matrix(matrix: ArrayLike) -> np.ndarray:
    try:
        values = np.array(matrix, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("A code must be a table of numbers, with equally long rows.") from error
    if values.ndim != 2 or len(values) != NUMBERS or not 1 <= values.shape[1] <= MAX_UNITS:
        raise InputError(
            f"A code needs {NUMBERS} rows, one for each number, and 1 to {MAX_UNITS} columns, "
            f"one for each unit. This one has the shape {values.shape}."
        )
    for row, column in np.argwhere(~((values >= 0) & (values <= 1))):
        raise InputError(
            f"Row {row + 1}, column {column + 1} holds {values[row, column]:g}, "
            "but a unit's activity runs from 0 to 1."
        )
    return values.astype(np.float32)  # as networks and files hold it


def run_of_units(width: int) -> Array:
    """Unit j is on for n if n − width < j ≤ n. Width 1 marks a place, and 18 is numerosity."""
    return np.tri(NUMBERS) - np.tri(NUMBERS, k=-width)


def obstacle(code: Code) -> str:
    """Why the code cannot be trained; empty if it can."""
    if not code.matrix:
        return ""
    if not np.any(code.matrix[:LARGEST_OPERAND]):
        return f"No unit is on in rows 1 to {LARGEST_OPERAND}, so the operands cannot be shown."
    numbers_by_pattern = defaultdict(list)
    for number, pattern in enumerate(code.matrix, start=1):
        numbers_by_pattern[pattern].append(str(number))
    alike = [numbers for numbers in numbers_by_pattern.values() if len(numbers) > 1]
    if not alike:
        return ""
    first, *others = (f"{', '.join(numbers[:-1])} and {numbers[-1]}" for numbers in alike)
    more = "".join(f"; so do {numbers}" for numbers in others)
    return f"{first} have the same pattern{more}. A network cannot tell them apart."


def likely_handicap(code: Code) -> str:
    """From the code alone: why it may fail to learn or to slow down. Empty if nothing shows."""
    patterns = code.patterns(NUMBERS)
    if code.grey:
        return "Its units are grey, and this network needs them fully on or off."
    if (units := len(np.unique(patterns[:, patterns.any(axis=0)], axis=1).T)) < LARGEST_OPERAND:
        return f"It has too few units: {units} must tell {NUMBERS} numbers apart."
    if mean_similarity(patterns) < _ENOUGH_SHARED:
        return "Its numbers share too few units, so one fact teaches little about the next."
    return ""


def check_trainable(code: Code) -> Code:
    if cause := obstacle(code):
        raise InputError(f"The code “{code.name}” cannot be trained. {cause}")
    return code
