"""Arguments and output that several commands have in common."""

import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from mentalbm.jobs.steps import Steps, finish
from mentalbm.model.presets import DEFAULT_PRESET, PRESETS
from mentalbm.model.settings import SETTINGS, Settings, parse_assignments, resolve

T = TypeVar("T")


def add_repeatable(
    parser: ArgumentParser, flag: str, metavar: str, help: str, kind: type = str
) -> None:
    help = f"{help}; may be repeated"
    parser.add_argument(flag, action="append", default=[], type=kind, metavar=metavar, help=help)


def add_settings_arguments(parser: ArgumentParser, seed_help: str = "the first seed") -> None:
    add = parser.add_argument
    add("--preset", default=DEFAULT_PRESET, help=f"{', '.join(PRESETS)} (default: %(default)s)")
    add("--seed", default=0, metavar="N", help=f"{seed_help} (default: 0)")
    add_repeatable(parser, "--set", "NAME=VALUE", f"change a setting ({', '.join(SETTINGS)})")


def settings_from(arguments: Namespace) -> Settings:
    return resolve(arguments.preset, parse_assignments(arguments.set))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_paragraph(text: str, indent: str = "") -> None:
    print(textwrap.fill(text, 100, subsequent_indent=indent))


def with_progress(label: str, steps: Steps[T]) -> T:
    """Do them. Standard error gets one rewritten line on a terminal, or a line a tenth in a log."""
    stride, end = (1, "\r") if sys.stderr.isatty() else (10, "\n")

    @lru_cache(maxsize=1)  # so that no line is written twice
    def tell(percent: int) -> None:
        print(f"{label}: {percent}%", end=end, file=sys.stderr, flush=True)

    try:
        return finish(steps, lambda fraction: tell(int(100 * fraction) // stride * stride))
    finally:
        print(file=sys.stderr)
