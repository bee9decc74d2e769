"""A short run of the random user, in a process of its own, since a fault may be a crash."""

import re
import subprocess
import sys
from pathlib import Path


def test_nothing_that_a_user_does_raises_or_hangs():
    line = [sys.executable, "-m", "scripts.random_user", "--actions", "1200"]
    root = Path(__file__).parents[2]
    run = subprocess.run(line, capture_output=True, text=True, cwd=root, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    counts = re.search(r"(\d+) before a redraw, (\d+) during a job, on (\d+) controls", run.stdout)
    assert min(map(int, counts.groups())) > 100
