"""Tries an installed or frozen MentalBM, away from the source and from any Python set-up."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .screen import bare_environment

_SECONDS = 1800
_COMMAND = ("study", "--codes", "numerosity", "--networks", "2")  # commands are found at run time


def check_program(program: Path, results: Path) -> None:
    """Exits if it fails. The self-test's screenshots and report stay in `results`."""
    shutil.rmtree(results, ignore_errors=True)
    with TemporaryDirectory(prefix="élève ") as elsewhere, bare_environment() as environment:
        apart = {"cwd": elsewhere, "env": environment, "stdin": subprocess.DEVNULL}
        self_test, command = (
            subprocess.run([program, *words], stdout=subprocess.DEVNULL, timeout=_SECONDS, **apart)
            for words in (("--self-test", results), _COMMAND)
        )
    report = results / "report.txt"
    text = report.read_text(encoding="utf-8") if report.exists() else "No report was written."
    sys.stdout.reconfigure(errors="replace")
    print(f"Self-test of {program}, kept in {results}:\n{text}", flush=True)
    if self_test.returncode or not text.endswith(" 0 failed\n"):
        sys.exit(f"The self-test failed (exit status {self_test.returncode}).")
    if command.returncode:
        sys.exit(f"The study failed (exit status {command.returncode}).")
