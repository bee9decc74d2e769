"""What every experiment promises, and the saved form of a result."""

import csv
import json
import math
import re
import threading
from contextlib import suppress

import numpy as np
import pytest

from mentalbm.analysis.statistics import Estimate
from mentalbm.charts import Axis
from mentalbm.errors import InputError
from mentalbm.files import csv_text
from mentalbm.lab import plots
from mentalbm.lab.experiments import fragility
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lab.result import CSV_HEADER, Chart, Findings, Result, Setup
from mentalbm.model.drawn import drawn_code
from mentalbm.model.settings import MAX_SEED, resolve
from mentalbm.storage.dataclass_json import write
from mentalbm.storage.lab_results import read_lab
from tests.lab.running import run

BRIEF = {"max_epochs": 2, "tutor_epochs": 2, "hidden_units": 4, "max_steps": 3}  # nothing settles
SMALL = {"seed": 5, "lesions": 1, "trials": 10, "values": "4,8", "supervised": False}
SMALL |= {"codes": "bar", "models": "bsb", "small_first_epochs": 2}
COPY = drawn_code("Ann, B", np.tri(18), place=3)
JARGON = re.compile(r"\w_\w|[a-z]=|\bsize r\b|clamp|(?<!\()epoch|\bnan\b")


def run_small(name, changes, preset="standard", **more):
    small = {key: SMALL[key] for key in get_experiment(name).declared() if key in SMALL}
    return run(name, changes, preset, [COPY], **small | more)


def reread(saved, name="unseen"):
    return read_lab({"results": {name: saved}})[1][name]


def example():
    line = plots.series("a", [Estimate(3, 2, 4), Estimate(math.nan)], "bar", [1, 2], [True, False])
    plot = plots.line_plot("L", Axis("x", log=True), Axis("y", (0, 5)), [line])
    findings = Findings(
        "So.", "", [["h", "i"], ["j", plots.cell(Estimate(50))]], [Chart("C", [plot])]
    )
    options = {"networks": 2, "share": 0.5, "code": "bar", "flag": True}
    setup = Setup(resolve("noisy", {"threshold": 0.1}), options, 3, 2, (COPY,))
    return json.loads(json.dumps(write(Result("unseen", setup, findings))))


@pytest.mark.parametrize("name", [name for name in experiments() if name != "mathnet"])
def test_one_untrained_network_gives_a_result_in_plain_words_that_can_be_saved(name, monkeypatch):
    monkeypatch.setattr(fragility, "LEARNING", {})
    fractions = []
    result = run_small(name, BRIEF, watch=fractions.append)
    assert fractions == sorted(fractions) and fractions[-1] == 1
    found, rows = result.findings, [*result.rows()]
    texts = [found.headline, found.detail, found.caveat, *found.all_notes]
    texts += [str(cell) for row in found.table for cell in row]
    texts += [cell for row in rows[1:] for cell in row if isinstance(cell, str)]
    assert not [*filter(JARGON.search, texts)]
    assert {len(row) for row in rows} == {len(CSV_HEADER)}
    saved = json.loads(json.dumps(write(result), allow_nan=False))
    again = reread(saved, name)
    assert again.setup == result.setup and write(again) == saved
    assert csv_text(again.rows()) == csv_text(rows)


@pytest.mark.parametrize("name", ["signatures", "sweep", "damage", "practice", "learnability"])
def test_a_drawn_copy_gives_numerositys_numbers_and_tutoring_is_declared(name):
    changes, one = BRIEF | {"max_epochs": 10, "max_steps": 30}, name in ("signatures", "damage")
    option, typed = ("code", "ann, b") if one else ("codes", '"ann, b"')
    built_in = run_small(name, changes, "connected", **{option: "numerosity"})
    drawn = run_small(name, changes, "connected", **{option: typed})
    assert str([row[6:] for row in drawn.rows()]) == str([row[6:] for row in built_in.rows()])
    assert ("tutor" in drawn.findings.caveat) == (name != "learnability")
    assert drawn.setup.drawn == (COPY,)


@pytest.mark.parametrize("name", ["fragility", "learnability"])
def test_experiments_on_reading_turn_the_tutor_off(name):
    setup = get_experiment(name).setup(resolve(changes={"forced_tutor_epochs": 300}))
    assert setup.settings.describe() == "connected, tutor_epochs=0"


@pytest.mark.parametrize("name", ["sweep", "unseen", "earlier-models"])
def test_closing_cancels_and_leaves_no_thread(name):
    before = threading.active_count()
    reports = get_experiment(name).work(get_experiment(name).setup(resolve()))
    assert next(reports).partial is None
    reports.close()
    assert threading.active_count() == before


def test_experiments_have_distinct_places():
    orders = [experiment.order for experiment in experiments().values()]
    assert orders == sorted(set(orders))


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("unseen", {"netwroks": 2}, "Did you mean networks"),
        ("unseen", {"networks": 0}, "from 1 to 100"),
        ("unseen", {"codes": "bar,roman"}, "one or more of numerosity"),
        ("unseen", {"codes": " , "}, "one or more of numerosity"),
        ("unseen", {"seed": -1}, "seed must be"),
        ("unseen", {"seed": MAX_SEED}, "Seeds end at"),
        ("multiplication", {"codes": '"Ann, B"'}, "addition only"),
        ("sweep", {"values": "8,8.0"}, "2 to 12 values"),
        ("sweep", {"values": str([*range(13)])[1:-1]}, "2 to 12 values"),
        ("sweep", {"values": "8,many"}, "Hidden units” must be a whole number"),
        ("sweep", {"setting": "rule", "values": "a,b"}, "one of: the paper's rule"),
        ("recognition", {"proposed": 19}, "proposed answer must be .* 1 to 18"),
        ("earlier-models", {"models": "hopfield"}, "one or more of boltzmann"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(name, options, complaint):
    with pytest.raises(InputError, match=complaint):
        get_experiment(name).setup(resolve(), options, [COPY])


@pytest.mark.parametrize(
    ("name", "settings", "drawn", "complaint"),
    [
        ("learnability", resolve(changes={"hidden_units": 0}), [], "needs some"),
        ("verification", resolve("humanlike"), [], "not about the model"),
        ("verification", resolve(changes={"operation": "multiplication"}), [], "did addition"),
        ("signatures", resolve(changes={"operation": "multiplication"}), [], "did addition"),
        ("unseen", resolve(), [COPY, drawn_code("ann, b", np.eye(18))], "Two different codes"),
    ],
)
def test_so_are_settings_and_codes_that_do_not_suit_it(name, settings, drawn, complaint):
    with pytest.raises(InputError, match=complaint):
        get_experiment(name).setup(settings, {}, drawn)


def test_a_result_keeps_its_types_and_its_gaps():
    result = reread(example())
    assert [type(value) for value in result.setup.options.values()] == [int, float, str, bool]
    _, known, missing = result.rows()
    assert known[4:] == ["a", 1, 3, 2, 4, 1] and math.isnan(missing[6])
    assert result.findings.table[1][1].value == 0.5


def places(data, path=()):
    yield path
    if isinstance(data, dict | list) and path[-1:] != ("matrix",):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


def changed(text, path, value):
    inner = root = {"": json.loads(text)}
    *parents, last = ("", *path)
    for key in parents:
        inner = inner[key]
    inner[last] = value
    return root[""]


PLOT = ("findings", "charts", 0, "plots", 0)


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ((), [], "unseen must be a set of named values"),
        (("experiment",), "damage", "another's result"),
        (("findings",), {}, "headline is missing"),
        (("findings", "table", 1), ["1"], "ragged"),
        (("setup", "settings", "threshold"), -1, "threshold must be a number from"),
        (("setup", "drawn", 0, "place"), 99, "is damaged"),
        (("setup", "drawn", 0, "matrix"), [[1]], "18 rows"),
        ((*PLOT, "series", 0, "line"), "wavy", "must be one of solid"),
        ((*PLOT, "series", 0, "y"), [1], "differ in length"),
        ((*PLOT, "series", 0, "y", 0), 10**400, r"y\[0\] must be a number"),
        ((*PLOT, "series", 0, "x", 0), 0, "log axis"),
        ((*PLOT, "y", "span"), [5, None], "is empty"),
    ],
)
def test_a_damaged_result_is_refused_with_its_cause(path, value, complaint):
    with pytest.raises(InputError, match=f"Cannot read the saved Lab: .*{complaint}"):
        reread(changed(json.dumps(example()), path, value))


@pytest.mark.parametrize("value", [None, -1, math.inf, "x", [], [[]], {}])
def test_any_damage_is_refused_or_leaves_a_usable_result(value):
    text = json.dumps(example())
    for path in places(example()):
        result = None
        with suppress(InputError):
            result = reread(changed(text, path, value))
        if result:
            assert result.setup.describe() and [*result.rows()]
            assert reread(json.loads(json.dumps(write(result), allow_nan=False)))


def test_the_command_runs_the_default_model_and_writes_a_table_for_excel(command, tmp_path):
    done = command("lab", "damage", "--networks", 1, "--lesions", 1, "--csv", "out.csv")
    assert done.returncode == 0 and "connected;" in done.stdout
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.removeprefix("\ufeff").splitlines())
    assert text.startswith("\ufeff") and tuple(header) == CSV_HEADER
    assert rows[0][5:7] == ["0", "100"]
    assert [row[5] for row in rows[-6:]] == ["≤ −3", "-2", "-1", "1", "2", "≥ +3"]
