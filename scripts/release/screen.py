"""A screen for a program under test, and an environment with nothing else in it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

WIDTH, HEIGHT = 1600, 1000


@contextmanager
def bare_environment(*xvfb_options: str) -> Iterator[dict[str, str]]:
    """On Linux it names only a virtual screen. Elsewhere it has what the system cannot lack."""
    if sys.platform != "linux":
        needed = ("SYSTEMROOT", "TEMP", "USERPROFILE", "HOME")
        yield {name: os.environ[name] for name in needed if name in os.environ}
        return
    # With -displayfd it picks a free number, and prints that once it is ready.
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(
        [*command, *xvfb_options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as xvfb:
        try:
            number = xvfb.stdout.readline().strip()
            if not number:
                sys.exit("Xvfb did not start.")
            yield {"DISPLAY": f":{number}"}
        finally:
            xvfb.terminate()
