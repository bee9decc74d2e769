"""Measure speed and memory, each beside its yardstick, as a table for docs/performance.md."""

import os
import pkgutil
import platform
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"):
    os.environ[variable] = "1"  # before NumPy loads, and for both sides of every comparison

import benchmarks  # noqa: E402
import numpy as np  # noqa: E402

from mentalbm.analysis.parallel import cores  # noqa: E402


def main() -> None:
    names = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name[0] != "_"]
    parser = ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(names)} (default: all)"
    )
    chosen = parser.parse_args().sections or names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"no section {unknown[0]!r}; choose from {', '.join(names)}")

    print(
        f"{platform.system()} {platform.machine()}, {cores()} cores in use, "
        f"Python {platform.python_version()}, NumPy {np.__version__}\n"
    )
    print(benchmarks.HEADING, flush=True)
    for name in chosen:
        for row in import_module(f"benchmarks.{name}").measure():
            print(row.markdown(), flush=True)


if __name__ == "__main__":
    main()
