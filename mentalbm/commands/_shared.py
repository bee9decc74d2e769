"""Arguments and output that several commands have in common."""

import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Self

from mentalbm.model.presets import DEFAULT_PRESET, PRESETS
from mentalbm.model.settings import SETTINGS, Settings, parse_assignments, resolve


def add_settings_arguments(parser: ArgumentParser, seed_help: str = "the first seed") -> None:
    parser.add_argument(
        "--preset", default=DEFAULT_PRESET, help=f"{', '.join(PRESETS)} (default: %(default)s)"
    )
    parser.add_argument("--seed", default=0, metavar="N", help=f"{seed_help} (default: 0)")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"change a setting; may be repeated. Names: {', '.join(SETTINGS)}",
    )


def settings_from(arguments: Namespace) -> Settings:
    return resolve(arguments.preset, parse_assignments(arguments.set))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_paragraph(text: str, indent: str = "") -> None:
    print(textwrap.fill(text, 100, subsequent_indent=indent))


class ProgressLine:
    """Progress on standard error: one rewritten line on a terminal, a line a tenth in a log."""

    def __init__(self, label: str) -> None:
        self._label, self._shown = label, -1
        self._live = sys.stderr.isatty()

    def show(self, fraction: float) -> None:
        percent = int(fraction * 100) if self._live else int(fraction * 10) * 10
        if percent != self._shown:
            self._shown = percent
            end = "\r" if self._live else "\n"
            print(f"{self._label}: {percent}%", end=end, file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            print(" " * (len(self._label) + 6), end="\r", file=sys.stderr, flush=True)
