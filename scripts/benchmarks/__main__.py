"""Measure speed and memory against each target, beside its yardstick, as a Markdown table."""

import os
import pkgutil
import platform
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from mentalbm.jobs.pool import cores
from scripts.benchmarks import HEADING
from scripts.release.screen import bare_environment

# For both sides of every comparison.
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")
_PRINT_ROWS = (
    "from scripts.benchmarks.{} import measure\nfor row in measure(): print(row.markdown())"
)


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in modules if not module.name.startswith("_")]
    parser = ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"{', '.join(names)} (default: all)")
    chosen = parser.parse_args().sections or names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"no section {unknown[0]!r}; choose from {', '.join(names)}")
    print(
        f"{platform.system()} {platform.machine()}, {cores()} cores in use, "
        f"Python {platform.python_version()}, NumPy {np.__version__}\n\n{HEADING}",
        flush=True,
    )
    environment, failed = os.environ | dict.fromkeys(_ONE_THREAD, "1"), []
    with ExitStack() as screen:
        if sys.platform == "linux" and shutil.which("Xvfb"):
            environment |= screen.enter_context(bare_environment("-screen", "0", "1920x1080x24"))
            environment["QT_QPA_PLATFORM"] = "xcb"
        for name in chosen:  # each in a process of its own, so that none weighs another's memory
            command = [sys.executable, "-u", "-c", _PRINT_ROWS.format(name)]
            if subprocess.call(command, env=environment):
                failed.append(name)
    if failed:
        sys.exit(f"These sections failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
