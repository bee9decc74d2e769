"""Measure speed and memory, each beside its yardstick, as a table for docs/performance.md."""

import os
import pkgutil
import platform
import shutil
import subprocess
import sys
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"):
    os.environ[variable] = "1"  # before NumPy loads, and for both sides of every comparison

import benchmarks  # noqa: E402
import numpy as np  # noqa: E402

from mentalbm.jobs.pool import cores  # noqa: E402
from scripts.release.screen import bare_environment  # noqa: E402


@contextmanager
def screen() -> Iterator[dict[str, str]]:
    """The environment for a window: a virtual screen if there can be one, or else the real one."""
    if sys.platform == "linux" and shutil.which("Xvfb"):
        with bare_environment("-screen", "0", "1920x1080x24") as virtual:
            yield os.environ | virtual | {"QT_QPA_PLATFORM": "xcb"}
    else:
        yield dict(os.environ)


def main() -> None:
    names = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name[0] != "_"]
    parser = ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(names)} (default: all)"
    )
    parser.add_argument("--rows-of", choices=names, help=SUPPRESS)
    arguments = parser.parse_args()
    if arguments.rows_of:
        for row in import_module(f"benchmarks.{arguments.rows_of}").measure():
            print(row.markdown(), flush=True)
        return
    chosen = arguments.sections or names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"no section {unknown[0]!r}; choose from {', '.join(names)}")

    print(
        f"{platform.system()} {platform.machine()}, {cores()} cores in use, "
        f"Python {platform.python_version()}, NumPy {np.__version__}\n"
    )
    print(benchmarks.HEADING, flush=True)
    # Each in a process of its own, so that none weighs what another has loaded.
    command = [sys.executable, __file__, "--rows-of"]
    with screen() as environment:
        failed = [name for name in chosen if subprocess.call([*command, name], env=environment)]
    if failed:
        sys.exit(f"These sections failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
