import subprocess
import sys
from pathlib import Path

import pytest

from mentalbm import cli
from mentalbm.web_page.build import web_page


def test_it_writes_the_page(call):
    assert call("timed-test", "--out", "test.html", "--form", "full")[0] == 0
    assert Path("test.html").read_text(encoding="utf-8") == web_page("full")


def test_a_bad_destination_is_named(call):
    status, _, errors = call("timed-test", "--out", "nowhere/test.html")
    assert status == cli.BAD_INPUT
    assert "does not exist" in errors


@pytest.mark.parametrize("name", ["timed_test", "timedtest", "time-test"])
def test_a_near_name_gets_a_hint_and_no_window(call, capsys, name):
    with pytest.raises(SystemExit):
        call(name)
    assert "Did you mean timed-test?" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_gives_a_message(pytestconfig, tmp_path):
    line = [sys.executable, pytestconfig.rootpath / "main.py", "timed-test", "--out", "test.html"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, cwd=tmp_path)
    assert done.returncode == cli.BAD_INPUT
    assert done.stderr == "mentalbm: Cannot write the output: No space left on device.\n"
