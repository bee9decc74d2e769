"""pool the answers in students' saved files into one sheet, a row for each student"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.commands._outputs import ANSWERS, check_output
from mentalbm.files import csv_text, write_table
from mentalbm.jobs.steps import finish
from mentalbm.lessons.answers import pool_answers


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help=".mbm, or a folder or zip of them")
    add("--out", type=Path, metavar="FILE", help=".xlsx or .csv (default: print CSV)")


def run(arguments: Namespace) -> None:
    check_output(arguments.out, ANSWERS, arguments.files)
    pool = finish(pool_answers(arguments.files, arguments.out))
    if arguments.out:
        write_table(arguments.out, pool.rows())
    else:
        print(csv_text(pool.rows()), end="")
    print(pool.report(), file=sys.stderr)
