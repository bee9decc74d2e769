"""Tries an installed or frozen MentalBM, away from the source and from any Python set-up."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from .screen import bare_environment

_SELF_TEST_SECONDS = 1800
_STUDY = ("study", "--codes", "log", "--networks", "24")
_WELL_UNDER_WAY = re.compile(r"\b[3-9]\d%")


def check_program(program: Path, results: Path) -> None:
    """Exits if it fails. The self-test's screenshots and report stay in `results`."""
    shutil.rmtree(results, ignore_errors=True)
    with TemporaryDirectory(prefix="élève ") as elsewhere, bare_environment() as environment:
        apart = {"cwd": elsewhere, "env": environment, "stdin": subprocess.DEVNULL}
        _self_test(program, results, apart)
        _study_in_children(program, apart)


def _self_test(program: Path, results: Path, apart: dict[str, Any]) -> None:
    command = [program, "--self-test", results]
    run = subprocess.run(command, stdout=subprocess.DEVNULL, timeout=_SELF_TEST_SECONDS, **apart)
    report = results / "report.txt"
    text = report.read_text(encoding="utf-8") if report.exists() else "No report was written."
    sys.stdout.reconfigure(errors="replace")
    print(f"Self-test of {program}, kept in {results}:\n{text}", flush=True)
    if run.returncode or not text.endswith(" 0 failed\n"):
        sys.exit(f"The self-test failed (exit status {run.returncode}).")


def _study_in_children(program: Path, apart: dict[str, Any]) -> None:
    """A study whose children cannot start still succeeds, slowly. But they are soon gone.

    Comparing processor times would be more direct, but Wine does not report them.
    """
    said, children = "", None
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    with psutil.Popen([program, *_STUDY], **pipes, **apart) as study:
        for line in study.stdout:
            said += line
            if children is None and _WELL_UNDER_WAY.search(line):
                children = sum(map(_is_training, study.children(recursive=True)))
    if study.returncode:
        sys.exit(f"{said}The study failed (exit status {study.returncode}).")
    if not children:
        sys.exit(f"{said}The study did not run in child processes.")
    print(f"A study ran in {children} child processes.", flush=True)


def _is_training(process: psutil.Process) -> bool:
    try:
        words = process.cmdline()
    except psutil.NoSuchProcess:
        return False
    # On Windows the command itself is a child too, of the launcher that unpacks it.
    return bool(words) and _STUDY[0] not in words
