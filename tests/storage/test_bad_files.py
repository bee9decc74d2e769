"""A bad file is refused with its cause. One that is accepted can be used without a traceback."""

import io
import json
import os
import random
import zipfile
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

from mentalbm.analysis import statistics
from mentalbm.analysis.curves import Times, size_curve
from mentalbm.analysis.history import train_one_epoch
from mentalbm.analysis.study import fact_rows
from mentalbm.analysis.summary import summarise
from mentalbm.errors import DivergedError, InputError
from mentalbm.model.settings import resolve
from mentalbm.storage import archive, load

SAMPLE = Path(__file__).with_name("version-1.mbm")
with zipfile.ZipFile(SAMPLE) as sample:
    PARTS = {name: sample.read(name) for name in sample.namelist()}
INDEX = json.loads(PARTS["mentalbm.json"])
LIVE = ("histories", 0, "networks")
GONE = object()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 10)  # only whether intervals fail matters here
    return tmp_path / "work.mbm"


def write(path, changed, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as file:
        for name, content in (PARTS | changed).items():
            if content is not GONE:
                file.writestr(name, content)
    return path


def with_value(place, value):
    index = json.loads(PARTS["mentalbm.json"])
    parent = reduce(getitem, place[:-1], index)
    parent[place[-1]] = value
    if value is GONE:
        del parent[place[-1]]
    return {"mentalbm.json": json.dumps(index)}


def with_array(place, change):
    name, file = reduce(getitem, place, INDEX), io.BytesIO()
    np.save(file, change(np.load(io.BytesIO(PARTS[name]))))
    return {name: file.getvalue()}


def places(node, place=()):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield (*place, key)
            yield from places(node[key], (*place, key))


def refusal(path):
    with pytest.raises(InputError, match=r"^Cannot open ") as caught:
        load(path)
    return str(caught.value).replace(str(path), "")


def refused_or_usable(path, changed=("histories", "studies", "tables")):
    """True if refused. Otherwise does what the window would do with the changed kinds of work."""
    try:
        work = load(path)
    except InputError:
        return True
    for history in work.histories.values() if "histories" in changed else ():
        history.network.settle((3, None, 8))
        with suppress(DivergedError):
            train_one_epoch(history.extended(1) if history.finished else history)
    for study in work.studies.values() if {"studies", "tables"} & {*changed} else ():
        list(fact_rows(study))
        for group in study.groups.values():
            summarise(group, work.tables[0] if work.tables else None)
            group.accuracy_at([0, 1000])
    for table in work.tables:
        size_curve(Times.of_people(table))
    return False


def test_no_file(path):
    assert "No such file" in refusal(path)
    assert "it is a folder" in refusal(path.parent)
    path.touch()
    assert "empty" in refusal(path)


@pytest.mark.parametrize("length", [1, 4, 30, 5000, -23, -1])
def test_a_truncated_file(path, length):
    path.write_bytes(SAMPLE.read_bytes()[:length])
    assert "cut short" in refusal(path)


def test_foreign_files(path):
    for content in (b"a,b,rt\n2,3,800\n", b"\x89PNG\r\n\x1a\n" + bytes(99)):
        path.write_bytes(content)
        assert "not a MentalBM file" in refusal(path)
    assert "not a MentalBM file" in refusal(write(path, {"mentalbm.json": GONE}))
    assert "not a MentalBM file" in refusal(write(path, {"mentalbm.json": "{}"}))


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("version",), 5, "format 5; this one reads up to 4"),
        ((*LIVE, "kind"), "spiking", "Unknown kind 'spiking'"),
        ((*LIVE, "code"), "roman", "Unknown code 'roman'"),
        (("settings", "preset"), "future", "Unknown preset 'future'"),
        (("settings", "values", "dropout"), 0.5, "Unknown setting 'dropout'"),
    ],
)
def test_a_newer_file(path, place, value, cause):
    message = refusal(write(path, with_value(place, value)))
    assert "newer MentalBM" in message
    assert cause in message


def test_missing_settings_take_the_presets_values(path):
    saved = {"preset": "supervised", "values": {"threshold": 0.1}}
    work = load(write(path, with_value(("settings",), saved)))
    assert work.settings == resolve("supervised", {"threshold": 0.1})


def test_oversized_files_are_refused_before_anything_is_unpacked(path, monkeypatch):
    def packed(parts):
        with monkeypatch.context() as patch:
            write(path, parts, zipfile.ZIP_DEFLATED)
            patch.delattr(zipfile.ZipFile, "open")
            return refusal(path)

    monkeypatch.setattr(archive, "MAX_BYTES", 3_000_000)
    monkeypatch.setattr(archive, "MAX_JSON_BYTES", 1_000_000)
    monkeypatch.setattr(archive, "MAX_PARTS", 100)
    assert "4 MB unpacked; the limit is 3 MB" in packed({"more": bytes(3_000_000)})
    assert "2 MB of JSON; the limit is 1 MB" in packed({"lab.json": " " * 1_000_000})
    assert "the limit is 100 parts" in packed({str(n): "" for n in range(100)})
    os.truncate(path, 3_000_001)
    assert "4 MB in all" in refusal(path)


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"view.json": GONE}, "'view.json' is missing"),
        ({"lab.json": "[]"}, "not a JSON object"),
        ({"lab.json": '{"r": NaN}'}, "lab.json cannot be read"),
        ({"lab.json": '{"r": 1e999}'}, "lab.json cannot be read"),
        ({"lab.json": "[" * 100_000}, "lab.json cannot be read"),
        ({"lesson.json": b"\xff\xfe\xfd"}, "lesson.json cannot be read"),
        ({"arrays/0.npy": PARTS["arrays/0.npy"][:-1]}, "cannot be read"),
        (with_array((*LIVE, "state", "W"), lambda w: w * np.nan), "state.W must hold numbers"),
        (with_array((*LIVE, "state", "W"), lambda w: w[:, 1:]), "W cannot have shape"),
        (with_array((*LIVE, "state", "W"), lambda w: w.astype(object)), "must hold float32"),
        (with_array((*LIVE, "facts"), lambda facts: facts[::-1]), "not those of addition"),
        (with_array((*LIVE, "frequencies"), np.zeros_like), "must leave a fact to train"),
        (with_array((*LIVE, "epochs"), np.flip), "epochs must rise"),
        (with_value((*LIVE, "settings", "values", "hidden_units"), 8), "W cannot have shape"),
        (with_value(("studies", 0, "seed"), 100), "the study's codes, seeds"),
        (with_value(("histories",), INDEX["histories"] * 2), "is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(path, changed, cause):
    message = refusal(write(path, changed))
    assert "it is damaged" in message
    assert cause in message


def test_wrong_values_anywhere_in_the_index(path):
    chance, refused = random.Random(0), []
    for place in places(INDEX):
        value = chance.choice([GONE, None, -1, 0, 10**30, 0.5, True, "", "bar", [], [[]], {}])
        refused.append(refused_or_usable(write(path, with_value(place, value)), place))
    assert 0.5 < np.mean(refused) < 1


@pytest.mark.parametrize(
    "change",
    [
        np.zeros_like,
        np.negative,
        np.ravel,
        lambda array: array[:0],
        lambda array: array[..., 1:],
        lambda array: array.flat[0],
        lambda array: np.full_like(array, 10**9),
        lambda array: np.full_like(array, np.nan if array.dtype.kind == "f" else 1),
    ],
)
def test_wrong_arrays_anywhere(path, change):
    arrays = [p for p in places(INDEX) if str(reduce(getitem, p, INDEX)).endswith(".npy")]
    assert len(arrays) == sum(name.endswith(".npy") for name in PARTS)
    changed = [(with_array(place, change), place) for place in arrays]
    differing = [(part, place) for part, place in changed if PARTS | part != PARTS]
    assert sum(refused_or_usable(write(path, part), place) for part, place in differing)


def test_changed_bytes_anywhere(path):
    chance, refused = random.Random(0), []
    for _ in range(60):
        content = bytearray(SAMPLE.read_bytes())
        # Half of them in the zip's directory, which no checksum covers.
        start = chance.choice([0, content.index(b"PK\x01\x02")])
        content[chance.randrange(start, len(content))] ^= chance.randrange(1, 256)
        path.write_bytes(content)
        refused.append(refused_or_usable(path))
    assert np.mean(refused) > 0.5
