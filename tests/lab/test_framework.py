"""What every experiment promises, and the saved form of a result."""

import copy
import csv
import json
import math
import threading
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lab.charts import CSV_HEADER, Axis, Chart, Panel, Series, numbers
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lab.result import Findings, Result, Setup
from mentalbm.model.settings import MAX_SEED, resolve
from mentalbm.storage.lab_results import result_from_json, result_to_json
from mentalbm.storage.work import Work, load, save

BRIEF = resolve("standard", {"max_epochs": 2, "max_steps": 3})  # so nothing ever settles


@cache
def example():
    line = Series("a", (1.0, 2.0), numbers([3, math.nan]), code="bar", partial=(True, False))
    lines = Panel("lines", "L", Axis("x", log=True), Axis("y", (0, 5), reference=1.0), (line,))
    across, up = Axis("x", categories=("p", "q")), Axis("y", categories=("r",))
    heat = Panel("heat map", "H", across, up, cells=((1.0, 2.0),), colour=Axis("z"))
    findings = Findings("So.", (("h", "i"), ("1", "2")), (Chart("C", (lines, heat)),))
    options = {"networks": 2, "share": 0.5, "code": "bar", "flag": True}
    return Result("example", Setup(resolve("noisy", {"threshold": 0.1}), options, 3, 2), findings)


def as_saved_by_0_2_0(data):
    later = ("unit", "people", "sources", "warning_column", "note", "marks", "caveat", "drawn")
    return json.loads(
        json.dumps(data), object_pairs_hook=lambda pairs: {k: v for k, v in pairs if k not in later}
    )


def through_text(result):
    return result_from_json(json.loads(json.dumps(result_to_json(result), allow_nan=False)))


@pytest.mark.parametrize("name", experiments())
def test_one_untrained_network_still_gives_a_result_that_can_be_saved(name):
    experiment, fractions = get_experiment(name), []
    setup = experiment.setup(BRIEF, 5, {"networks": 1})
    result = finish(experiment.reports(setup), fractions.append)
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert result.caption.endswith("seed 5")
    assert "nan" not in f"{result.findings.sentence} {result.findings.table}"
    assert through_text(result) == result
    if name != "signatures":  # which is newer
        assert result_from_json(as_saved_by_0_2_0(result_to_json(result))) == result
    assert {len(row) for row in result.rows()} == {len(CSV_HEADER)}


@pytest.mark.parametrize("name", experiments())
def test_closing_cancels_and_leaves_no_thread(name):
    before = threading.active_count()
    reports = get_experiment(name).reports(get_experiment(name).setup(resolve()))
    assert next(reports).partial is None
    reports.close()
    assert threading.active_count() == before


def test_experiments_have_distinct_places():
    orders = [each.order for each in experiments().values()]
    assert orders == sorted(set(orders))


@pytest.mark.parametrize(
    ("seed", "options", "complaint"),
    [
        (0, {"netwroks": 2}, "Did you mean networks"),
        (0, {"networks": 0}, "from 1 to 100"),
        (0, {"codes": "bar,roman"}, "one or more of numerosity"),
        (0, {"codes": " , "}, "one or more of numerosity"),
        (-1, {}, "The seed must be"),
        (MAX_SEED, {}, "Seeds end at"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(seed, options, complaint):
    with pytest.raises(InputError, match=complaint):
        get_experiment("unseen").setup(resolve(), seed, options)


def test_a_result_keeps_its_types_and_its_gaps():
    again = through_text(example())
    assert again == example()
    assert [type(value) for value in again.setup.options.values()] == [int, float, str, bool]
    assert again.caption == "noisy, threshold=0.1; share=0.5, code=bar, flag=true; seeds 3-4"
    assert [row[4:7] for row in again.rows()][-2:] == [["r", "p", 1.0], ["r", "q", 2.0]]


def test_a_result_survives_a_saved_file(tmp_path):
    save(tmp_path / "work.mbm", Work(lab={"example": result_to_json(example())}))
    assert result_from_json(load(tmp_path / "work.mbm").lab["example"]) == example()


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


def changed(path, value):
    root = {"": copy.deepcopy(result_to_json(example()))}
    *parents, last = ("", *path)
    inner = root
    for key in parents:
        inner = inner[key]
    inner[last] = value
    return root[""]


PANELS = ("findings", "charts", 0, "panels")


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ((), [], "result must be a set of named values"),
        (("findings",), {}, "sentence is missing"),
        (("findings", "table", 1), ["1"], "ragged"),
        (("setup", "settings", "threshold"), -1, "threshold must be a number from"),
        ((*PANELS, 0, "kind"), "pie", "must be one of lines"),
        ((*PANELS, 0, "series", 0, "y"), [1], "differ in length"),
        ((*PANELS, 0, "series", 0, "y", 0), 10**400, r"y\[0\] must be a number"),
        ((*PANELS, 0, "series", 0, "x", 0), 0, "log axis"),
        ((*PANELS, 0, "y", "range"), [5, None], "is empty"),
        ((*PANELS, 1, "cells", 0), [1], "do not match"),
    ],
)
def test_a_damaged_result_is_refused_with_its_cause(path, value, complaint):
    with pytest.raises(InputError, match=f"Cannot read a saved Lab result: .*{complaint}"):
        result_from_json(changed(path, value))


@given(st.sampled_from([None, True, -1, 0.5, math.inf, "x", [], [[]], [None], {}, {"a": []}]))
def test_any_damage_is_refused_or_leaves_a_usable_result(value):
    for path in places(result_to_json(example())):
        result = None
        with suppress(InputError):
            result = result_from_json(changed(path, value))
        if result:
            assert result.caption and list(result.rows())
            assert result_to_json(through_text(result)) == result_to_json(result)


def test_the_command_lists_runs_and_refuses(command, tmp_path):
    assert all(name in command("lab").stdout for name in experiments())
    done = command("lab", "unseen", "--codes", "numerosity", "--networks", 2, "--csv", "out.csv")
    assert done.returncode == 0 and "held_out=0.2" in done.stdout
    with (tmp_path / "out.csv").open() as file:
        trained = next(csv.DictReader(file))
    assert (trained["panel"], trained["x"], trained["y"]) == ("Trained", "Numerosity", "100")
    refused = command("lab", "unseen", "--share", "2")
    assert refused.returncode == 2 and "share must be a number from 0.05 to 0.9" in refused.stderr
