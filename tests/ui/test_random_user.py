"""A short run of the random user, in a process of its own, since a fault may be a crash."""

import re
import subprocess
import sys
from pathlib import Path


def python(*arguments):
    line, root = [sys.executable, *arguments], Path(__file__).parents[2]
    return subprocess.run(line, capture_output=True, text=True, cwd=root, check=False)


def test_nothing_that_a_user_does_raises_or_hangs():
    run = python("-m", "scripts.random_user", "--actions", "1200")
    assert run.returncode == 0, run.stdout + run.stderr
    counts = re.search(r"(\d+) before a redraw, (\d+) during a job, on (\d+) controls", run.stdout)
    assert min(map(int, counts.groups())) > 100


def test_it_finds_a_fault_that_was_put_in():
    program = (
        "import sys; from scripts.random_user.__main__ import main;"
        "from ui.pages.base import Page; Page.showEvent = lambda *_: 1 / 0; sys.exit(main())"
    )
    run = python("-c", program, "--actions", "5")
    assert run.returncode == 1 and "ZeroDivisionError" in run.stdout
