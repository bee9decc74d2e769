"""read people's reaction times from files and print the mean of each problem as CSV"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from mentalbm.analysis.effects import roster_rows
from mentalbm.bundles import pasted
from mentalbm.commands._outputs import ROSTER, check_output
from mentalbm.errors import InputError
from mentalbm.files import csv_text, same_file, write_table
from mentalbm.human.reading import limits
from mentalbm.human.reading.choices import (
    ALL_SHEETS,
    NO_COLUMN,
    NUMBERINGS,
    ROW_KINDS,
    UNITS,
    Choices,
    flag,
)
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.roles import ROLES
from mentalbm.human.reading.sheets import DataFile, read_files
from mentalbm.human.table import table_rows
from mentalbm.jobs.steps import finish
from mentalbm.model.operations import OPERATIONS


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="CSV, TSV, xlsx or text with result codes; a folder or zip of them; - for the input",
    )
    add("--roster", type=Path, metavar="FILE", help="write a row for each person, as .csv or .xlsx")
    add("--leave-out-flagged", action="store_true", help="count nobody whom the roster flags")
    add("--unit", choices=UNITS, help="of the times")
    add("--operation", choices=OPERATIONS, help="of rows that name none; others are left out")
    add("--rows", choices=ROW_KINDS, help="single trials, which are cleaned, or problems' means")
    add("--sheet", metavar="NAME", help=f"of a workbook, or {ALL_SHEETS}")
    add("--pool-orders", action="store_true", help="count 8 + 7 as 7 + 8")
    add(
        "--meaning",
        action="append",
        default=[],
        metavar="VALUE=WORD",
        help="of a code for the operation or the truth, as in 1=addition or f=true; repeatable",
    )
    add("--numbering", choices=NUMBERINGS, help="per-file if each file numbers its people anew")

    columns = parser.add_argument_group(f"columns (recognised unless named; {NO_COLUMN} for none)")
    for role in ROLES:
        columns.add_argument(flag(role), metavar="COLUMN", help=ROLES[role].holds)

    rule = Cleaning()
    add = parser.add_argument_group("cleaning of trials").add_argument
    add("--min-ms", type=float, default=rule.min_ms, metavar="MS", help="(default: %(default)g)")
    add(
        "--max-ms",
        type=float,
        metavar="MS",
        help=f"(default: {rule.slowest(False):g}, or {rule.slowest(True):g} for typed answers)",
    )
    add(
        "--sd",
        type=float,
        default=rule.sd,
        metavar="N",
        help="outliers lie beyond N SD of the person's log RT; 0 for none (default: %(default)g)",
    )
    add("--keep-false", action="store_true", help="keep a verification task's false equations")


def run(arguments: Namespace) -> None:
    given = vars(arguments)
    choices = Choices(
        columns={role: given[role] for role in ROLES if given[role] is not None},
        unit=arguments.unit,
        operation=arguments.operation,
        rows=arguments.rows,
        sheet=arguments.sheet,
        pool_orders=arguments.pool_orders,
        cleaning=Cleaning(arguments.min_ms, arguments.max_ms, arguments.sd, arguments.keep_false),
        meanings=tuple(arguments.meaning),
        numbering=arguments.numbering,
    )
    check_output(arguments.roster, ROSTER, arguments.files)
    preview = finish(interpret(_read(arguments.files, arguments.roster), choices))
    tables = preview.require_tables()
    if arguments.leave_out_flagged:
        tables = tuple(
            table.with_roster(roster.counting(roster.flagged, False)) if roster else table
            for table, roster in ((table, table.roster) for table in tables)
        )
    if arguments.roster:
        write_table(arguments.roster, roster_rows(tables))
    print(*replace(preview, tables=tables).report(), sep="\n", file=sys.stderr)
    print(csv_text(table_rows(tables)), end="")


def _read(paths: list[Path], roster: Path | None) -> list[DataFile]:
    # A bad file stops nobody else, but a name that is no file is a slip in the command.
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise InputError(f"{path}: It cannot be read, as there is no such file or folder.")
    piped = sys.stdin.buffer.read(limits.BYTES + 1) if Path("-") in paths else b""
    sources = (pasted("standard input", piped) if str(path) == "-" else path for path in paths)
    # The last run's roster may lie in a folder that is read.
    return [file for file in finish(read_files(sources)) if not same_file(file.path, roster)]
