"""read people's reaction times from files and print the mean of each problem as CSV"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.files import csv_text
from mentalbm.human.reading.choices import (
    ALL_SHEETS,
    NO_COLUMN,
    ROLES,
    ROW_KINDS,
    UNITS,
    Choices,
    flag,
)
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.human.table import table_rows
from mentalbm.jobs.steps import finish
from mentalbm.model.operations import OPERATIONS


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="CSV, TSV or xlsx, or a folder of them")
    add("--unit", choices=UNITS, help="of the times")
    add("--operation", choices=OPERATIONS, help="of rows that name none; others are left out")
    add("--rows", choices=ROW_KINDS, help="single trials, which are cleaned, or problems' means")
    add("--sheet", metavar="NAME", help=f"of a workbook, or {ALL_SHEETS}")
    add("--pool-orders", action="store_true", help="count 8 + 7 as 7 + 8")

    columns = parser.add_argument_group(f"columns (recognised unless named; {NO_COLUMN} for none)")
    for role, meaning in ROLES.items():
        columns.add_argument(flag(role), metavar="COLUMN", help=meaning)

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
    )
    preview = finish(interpret(finish(read_files(arguments.files)), choices))
    tables = preview.require_tables()
    print(*preview.report(), sep="\n", file=sys.stderr)
    print(csv_text(table_rows(tables)), end="")
