"""How much one import may hold."""

from mentalbm.errors import InputError

MEGABYTE = 1_000_000

BYTES = 300 * MEGABYTE  # of all files together; a workbook counts as it is unpacked
WORKBOOK_TEXT_BYTES = 30 * MEGABYTE  # its strings and styles, which are loaded in one piece
FILES = 5_000
SHEETS = 200  # of one workbook
ROWS = 3_000_000  # of one file
COLUMNS = 2_000
CELLS = 150_000_000  # of one file, the empty ones too
LINE_CHARACTERS = 2_000_000
PEOPLE_TIMES_PROBLEMS = 10_000_000
FORMATS = 8  # of the problems in one file
LARGEST_OPERAND = 999


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"There are more than {limit:,} {what}, which is the limit.")
