"""A start that cannot succeed says why."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from mentalbm.cli import report_missing_library

# The platform is unknown, so that Qt gives up as it does when its plugin for X cannot be loaded.
START = """
import ctypes, main, ui.app
def fail(path):
    raise OSError("libxcb-image.so.0: cannot open shared object file: No such file or directory")
ctypes.CDLL = fail
main.main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux may lack Qt's libraries")
def test_qt_does_not_abort_for_want_of_a_library():
    done = subprocess.run(
        [sys.executable, "-c", START],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"QT_QPA_PLATFORM": "unknown"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert "apt install libxcb-image0 " in done.stderr


@pytest.mark.parametrize(
    ("library", "package"),
    [("libEGL.so.1", "libegl1"), ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0")],
)
def test_a_library_is_named_by_its_package(capsys, library, package):
    assert not report_missing_library(ImportError("No module named 'PySide6'"))
    assert report_missing_library(ImportError(f"{library}: cannot open shared object file"))
    assert f"apt install {package} " in capsys.readouterr().err
