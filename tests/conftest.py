"""Fixtures for all tests."""

import os
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest
from hypothesis import settings

import mentalbm

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def trained():
    """The numerosity network of seed 0 under `standard`, at mastery."""
    return mentalbm.train("numerosity", preset="standard")


@pytest.fixture
def command(tmp_path):
    """Runs `mentalbm ARGS` in a process of its own, in the test's folder."""

    def run(*arguments):
        line = [sys.executable, ROOT / "main.py", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, cwd=tmp_path, check=False)

    return run


@pytest.fixture
def shared_data():
    """Public data that may not be copied into the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not beside this checkout")
    return folder


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that the other core has the rest to do meanwhile."""
    items.sort(key=lambda item: "random_user" not in item.nodeid)
