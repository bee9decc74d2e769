"""The command line: runs a command, or says that the window is wanted. Never imports Qt."""

import os
import pkgutil
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mentalbm import commands
from mentalbm.errors import InputError, unknown_name
from mentalbm.version import __version__

BAD_INPUT = 2
INTERRUPTED = 130
_LIKE_A_COMMAND = re.compile(r"[^\W\d_]+([-_][^\W\d_]+)*")  # words, and so no file's name
_MISSING_LIBRARY = re.compile(r"(lib[\w.+-]+)\.so\.(\d+): cannot open shared object")
_OFTEN_MISSING = "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"


def _command_module(name: str) -> ModuleType:
    return import_module(f"{commands.__name__}.{name.replace('-', '_')}")


def _window_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="mentalbm",
        usage="%(prog)s [options] [FILE]\n       %(prog)s COMMAND [--help] ...",
        description="Watch a Boltzmann machine learn arithmetic. Alone, it opens the window.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="saved work, a lesson or reaction times")
    add("--projector", action="store_true", help="start in projector mode")
    add("--version", action="version", version=f"mentalbm {__version__}")
    add("--self-test", type=Path, metavar="DIR", help="try every page, and write a report to DIR")
    parser.set_defaults(run=None)
    return parser


def parse(argv: Sequence[str]) -> Namespace:
    """The arguments. Their `run` is the command's function, or None for the window."""
    modules = pkgutil.iter_modules(commands.__path__)
    names = [module.name.replace("_", "-") for module in modules if not module.name.startswith("_")]
    if argv and argv[0] in names:
        module = _command_module(argv[0])
        parser = ArgumentParser(
            f"mentalbm {argv[0]}", description=module.__doc__, allow_abbrev=False
        )
        parser.set_defaults(run=module.run)
        module.configure(parser)
        return parser.parse_args(argv[1:])
    parser = _window_parser()
    if argv and _LIKE_A_COMMAND.fullmatch(argv[0]) and not os.path.exists(argv[0]):
        parser.error(str(unknown_name("command", argv[0], names)))
    if {"-h", "--help"} & set(argv):  # only then, since importing them all would slow the start
        listing = parser.add_subparsers(title="commands (no screen needed)", metavar="COMMAND")
        for name in names:
            listing.add_parser(name, help=_command_module(name).__doc__)
    return parser.parse_args(argv)


def run_command(arguments: Namespace) -> int:
    """Run it and return the exit status."""
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except ChildProcessError as error:
        return _fail(str(error), 1)
    except KeyboardInterrupt:
        return _fail("stopped.", INTERRUPTED)
    except OSError as error:  # such as a full disk behind ">"
        # Or Python would fail once more as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has seen enough
            place = error.filename or "Cannot write the output"
            return _fail(f"{place}: {error.strerror or error}.", BAD_INPUT)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"mentalbm: {message}", file=sys.stderr)
    return status


def report_missing_library(error: Exception) -> bool:
    """If Linux's loader raised this for want of a system library, say which package holds it."""
    if found := _MISSING_LIBRARY.search(str(error)):
        name, version = found[1].lower(), found[2]
        package = f"{name}-{version}" if name[-1].isdigit() else name + version  # Debian's rule
        packages = " ".join(dict.fromkeys([package, *_OFTEN_MISSING.split()]))
        print(
            f"mentalbm: the window needs the package {package} ({found[1]}.so.{version}).\n"
            f"On Debian or Ubuntu, this installs it and those often missing with it:\n"
            f"    sudo apt install {packages}",
            file=sys.stderr,
        )
    return bool(found)
