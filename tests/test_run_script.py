"""./run's set-up, with stand-ins for the system's package tools."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="./run is not for Windows")

STAND_INS = """
root=$PWD; source scripts/setup.sh
lineage() { echo "$system"; }
dpkg-query() { :; }
id() { echo 1000; }
sudo() { false; }
need_packages() { :; }
system=$1
need_test_tools
"""


@pytest.mark.parametrize(
    ("system", "qt", "browser"),
    [
        ("debian ", True, True),
        ("ubuntu debian", True, False),
        ("linuxmint ubuntu", True, False),
        ("fedora ", False, False),
        (" ", False, False),
    ],
)
def test_dpkg_alone_does_not_make_a_debian(pytestconfig, system, qt, browser):
    line = ["bash", "-euc", STAND_INS, "run", system]
    done = subprocess.run(line, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == qt
    assert ("libxcb-cursor0" in done.stderr, "chromium-driver" in done.stderr) == (qt, browser)
