"""Tries an installed or frozen MentalBM, away from the source and from any Python set-up."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import sleep
from typing import Any

import psutil

from .screen import bare_environment

_SELF_TEST_SECONDS = 1800
_STUDY = ("study", "--codes", "log", "--networks", "16")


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
    """A study whose children cannot start still succeeds, slowly, so see who does the work."""
    seconds: dict[bool, dict[int, float]] = {True: {}, False: {}}  # by being a child, then by id
    with (
        TemporaryFile() as output,
        psutil.Popen([program, *_STUDY], stdout=output, stderr=output, **apart) as study,
    ):
        while study.poll() is None:
            with suppress(psutil.Error):  # one of them has just ended
                # The command itself can be two processes: a launcher, and the one it starts.
                for process in [study, *study.children(recursive=True)]:
                    if words := process.cmdline():
                        seconds[_STUDY[0] not in words][process.pid] = process.cpu_times().user
            sleep(0.1)
        output.seek(0)
        said = output.read().decode(errors="replace")
    if study.returncode:
        sys.exit(f"{said}The study failed (exit status {study.returncode}).")
    children, parent = (sum(seconds[child].values()) for child in (True, False))
    print(
        f"A study's processor time: {children:.1f} s in {len(seconds[True])} child processes, "
        f"{parent:.1f} s in their parent.",
        flush=True,
    )
    if children <= parent:
        sys.exit("The study did not run in child processes.")
