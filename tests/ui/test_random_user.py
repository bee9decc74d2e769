"""A short run of the random user, in a process of its own, since a fault may be a crash."""

import re
import subprocess
import sys
from pathlib import Path


def python(*arguments):
    line, root = [sys.executable, *arguments], Path(__file__).parents[2]
    return subprocess.run(line, capture_output=True, text=True, cwd=root, check=False)


def test_nothing_that_a_user_does_raises_or_hangs_and_a_seed_repeats_its_run():
    runs = [python("-m", "scripts.random_user", "--actions", "300") for _ in range(2)]
    assert runs[0].returncode == 0, runs[0].stdout + runs[0].stderr
    counts = re.search(r"(\d+) before a redraw, (\d+) during a job, on (\d+) ", runs[0].stdout)
    assert min(map(int, counts.groups())) > 50
    first, second = (re.search(r"Checksum \w+", run.stdout)[0] for run in runs)
    assert first == second


def test_it_finds_a_fault_that_was_put_in():
    program = (
        "import sys; from scripts.random_user.__main__ import main;"
        "from ui.pages.base import Page; Page.showEvent = lambda *_: 1 / 0; sys.exit(main())"
    )
    run = python("-c", program, "--actions", "5", "--real-time")
    assert run.returncode == 1 and "ZeroDivisionError" in run.stdout
