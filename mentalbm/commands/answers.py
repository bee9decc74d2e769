"""pool the answers in students' saved files into one sheet, a row for each student"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.errors import InputError
from mentalbm.files import check_writable, csv_text, write_table
from mentalbm.jobs.steps import finish
from mentalbm.lessons.answers import pool_answers


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help=".mbm, or a folder or zip of them")
    add("--out", type=Path, metavar="FILE", help=".xlsx or .csv (default: print CSV)")


def run(arguments: Namespace) -> None:
    if out := arguments.out:
        if out.suffix.lower() not in (".xlsx", ".csv"):
            raise InputError(f"Cannot write {out}: its name must end in .xlsx or .csv.")
        check_writable(out)
    pool = finish(pool_answers(arguments.files))
    if out:
        write_table(out, pool.rows())
    else:
        print(csv_text(pool.rows()), end="")
    print(pool.report(), file=sys.stderr)
