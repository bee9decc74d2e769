"""The public Python API, and that docs/reference.md tells the truth about it."""

import doctest
import re
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import mentalbm

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


@pytest.fixture
def results(trained):
    study = mentalbm.study("log", networks=2, max_epochs=20, tutor_epochs=0)
    return {
        "Network": trained,
        "Recall": trained.recall(),
        "Trajectory": mentalbm.ask(trained, "7+8"),
        "Study": study,
        "Summary": study.summaries["log"],
        "Estimate": study.summaries["log"].size_r,
        "Verdict": study.verdicts[0],
        "People": mentalbm.people(),
    }


def documented(label):
    """The names in the list item that starts with this label."""
    item = re.search(rf"^- \*\*{label}:\*\*(.*?)(?=^\S|\Z)", PAGE, re.MULTILINE | re.DOTALL)[1]
    return re.findall(r"`([\w.]+)[^`]*`", item)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        PAGE.replace("```", ""), {}, "reference.md", None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 10
    assert not failed


def test_exactly_the_documented_names_are_public():
    section = PAGE.split("### Names")[1].split("###")[0]
    assert sorted(re.findall(r"^- `(\w+)", section, re.MULTILINE)) == sorted(mentalbm.__all__)


def test_every_documented_attribute_exists_and_is_read_only(results):
    for heading, result in results.items():
        assert documented(heading)
        for path in documented(heading):
            value = result
            for name in path.split("."):
                with pytest.raises(AttributeError):
                    setattr(value, name, None)
                value = getattr(value, name)
            assert not isinstance(value, list | dict | set), path
            if isinstance(value, np.ndarray) and value is attrgetter(path)(result):  # not a copy
                assert not value.flags.writeable, path


@pytest.mark.parametrize("text", ["7+8", " 7 + 8 ", "7+8=", "7 + 8 = ?"])
def test_ways_to_write_a_problem(trained, text):
    assert mentalbm.ask(trained, text).answer == 15


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10+1", "operands run from 1 to 9"),
        ("0+1", "operands run from 1 to 9"),
        ("3+?=19", "result.* from 2 to 18"),
        ("9+?=3", "no operand from 1 to 9 fits"),
        ("7+8=19", "from 1 to 18"),
        ("?+?=4", "exactly one number open"),
        ("7x8", "learnt addition"),
        ("seven", "Cannot read"),
        ("", "Cannot read"),
    ],
)
def test_a_bad_problem_names_its_cause(trained, text, cause):
    with pytest.raises(mentalbm.InputError, match=cause):
        mentalbm.ask(trained, text)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: mentalbm.train("roman"), "Unknown code"),
        (lambda: mentalbm.train(hiden_units=3), "Did you mean hidden_units"),
        (lambda: mentalbm.train(seed=1.5), "seed must be a whole number"),
        (lambda: mentalbm.study(networks=0), "number of networks"),
        (lambda: mentalbm.people("adults"), "Unknown table of people"),
    ],
)
def test_other_mistakes_name_their_cause(mistake, cause):
    with pytest.raises(mentalbm.InputError, match=cause):
        mistake()


def test_numpy_numbers_are_accepted():
    network = mentalbm.train(
        seed=np.int64(3), max_epochs=np.int32(2), tutor_epochs=0, momentum=np.float32(0.25)
    )
    assert (network.seed, network.epoch, network.settings.momentum) == (3, 2, 0.25)


def test_neither_the_api_nor_a_command_loads_qt():
    script = "import sys, mentalbm.cli as c; c.parse(['study']); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0
