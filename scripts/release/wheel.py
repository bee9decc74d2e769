"""Build the wheel in dist, install it in a fresh environment elsewhere, and self-test it."""

import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from mentalbm.version import __version__

from . import DIST, ROOT, WORK
from .checks import check_program


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


def install_wheel(environment: Path) -> None:
    uv = os.environ.get("UV", "uv")
    _run(uv, "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", DIST)
    wheel = DIST / f"mentalbm-{__version__}-py3-none-any.whl"
    with ZipFile(wheel) as archive:
        claimed = {name.split("/")[0] for name in archive.namelist()}
    if others := claimed - {"mentalbm", f"mentalbm-{__version__}.dist-info"}:
        sys.exit(f"The wheel claims names that are not ours: {', '.join(sorted(others))}.")
    _run(uv, "venv", "--quiet", "--python", sys.executable, environment)
    locked = ("--constraints", "requirements.lock")
    _run(uv, "pip", "install", "--quiet", "--python", environment, *locked, wheel)


def install_from_git(environment: Path) -> None:
    _run(sys.executable, "-m", "venv", environment)
    _run(environment / "bin" / "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")


def main() -> None:
    parser = ArgumentParser(prog="./run wheel", description=__doc__)
    parser.add_argument(
        "--git", action="store_true", help="instead, let pip install the last commit, with no lock"
    )
    from_git = parser.parse_args().git
    with TemporaryDirectory() as folder:
        (install_from_git if from_git else install_wheel)(Path(folder))
        results = WORK / f"self-test-{'git' if from_git else 'wheel'}"
        check_program(Path(folder, "bin", "mentalbm"), results)


if __name__ == "__main__":
    main()
