"""What is saved comes back the same."""

import dataclasses
import math
import os
import runpy
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.history import History, train_one_epoch, train_watched
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import Study, make_plan
from mentalbm.errors import DivergedError, InputError
from mentalbm.model.families import create_network
from mentalbm.model.layout import Layout
from mentalbm.model.settings import MAX_SEED, resolve
from mentalbm.storage import Work, archive, load, save
from mentalbm.storage.work import VERSION

SAMPLE = Path(__file__).with_name("version-1.mbm")


@pytest.fixture
def reopened(tmp_path):
    def through_a_file(work):
        save(tmp_path / "été 1.mbm", work)
        return load(tmp_path / "été 1.mbm")

    return through_a_file


def contents(value):
    """Every field at every depth, so that a field which storage forgets fails the tests."""
    if dataclasses.is_dataclass(value):
        return {f.name: contents(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return [(key, contents(item)) for key, item in value.items()]
    if isinstance(value, tuple | list):
        return [contents(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes(), value.flags.writeable
    return "NaN" if isinstance(value, float) and math.isnan(value) else value


def watched(code, settings, epochs, seed=3):
    history = History.begin(create_network(code, settings, seed))
    for _ in range(epochs):
        history = train_one_epoch(history)
    return history


def test_empty_work(reopened):
    assert contents(reopened(Work())) == contents(Work())


def test_all_kinds_of_work(reopened):
    settings = resolve("noisy", {"max_epochs": 12, "held_out": 0.2, "threshold": 0.1})
    done = finish_study(make_plan(["log", "mirrored"], settings, 3, MAX_SEED - 2))
    work = dataclasses.replace(
        load(SAMPLE),
        settings=settings,
        code="bar",
        seed=MAX_SEED,
        histories={
            "log": watched("log", settings, 2).extended().remeasured(resolve()),
            "bar": watched("bar", resolve(), 0),
        },
        studies={
            'z/../"名"\n': done,
            "cancelled": Study.collect(done.plan, done.outcomes[1:3]),
            "": Study.collect(done.plan, []),
        },
        tables=(*load(SAMPLE).tables, mentalbm.people()),
    )
    assert contents(reopened(work)) == contents(work)


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("standard", {}),
        ("noisy", {"hidden_links": True, "small_first_epochs": 8, "frequency": "small-facts"}),
        ("supervised", {"operation": "multiplication", "hidden_units": 0}),
    ],
)
def test_it_answers_and_trains_on_as_if_never_saved(reopened, preset, changes):
    before = watched("linear", resolve(preset, {"max_epochs": 11, **changes}), 5)
    after = reopened(Work(histories={"linear": before})).histories["linear"]
    assert contents(after.network.recall()) == contents(before.recall)
    assert contents(after.at(2).settle((7, 8, None))) == contents(before.at(2).settle((7, 8, None)))
    assert contents(list(train_watched(after))[-1]) == contents(list(train_watched(before))[-1])


def test_a_network_of_the_earlier_tutor_keeps_its_weights():
    history = load(SAMPLE.with_name("version-3.mbm")).histories["Größer"]
    sizes = [np.abs(links).sum(dtype=float) for links in history.network.links()]
    assert sizes == pytest.approx([1.4976975303143263, 8.986775321885943], rel=1e-12)  # in 0.3.0
    assert history.outdated and history.network.tutored_epochs == 3


def test_a_reopened_network_uses_the_stored_patterns(reopened, trained):
    fields = [dataclasses.replace(f, patterns=f.patterns[::-1]) for f in trained.layout.fields]
    other = dataclasses.replace(trained, layout=Layout(tuple(fields)))
    work = reopened(Work(histories={"numerosity": History.begin(other)}))
    answers = work.histories["numerosity"].network.recall().answers
    np.testing.assert_array_equal(answers, other.recall().answers)
    assert (answers != trained.recall().answers).any()


def test_the_last_history_before_divergence_can_be_saved(reopened):
    histories = []
    start = watched("bar", resolve("standard", {"learning_rate": 100, "weight_decay": 1}), 0)
    with pytest.raises(DivergedError):
        histories.extend(train_watched(start))
    work = Work(histories={"bar": histories[-1]})
    assert contents(reopened(work)) == contents(work)


def test_notes_may_hold_read_only_mappings_and_numpy_values(reopened):
    lab = MappingProxyType({"a": MappingProxyType({"b": (np.int64(1), np.arange(2.0))})})
    assert reopened(Work(lab=lab)).lab == {"a": {"b": [1, [0.0, 1.0]]}}


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_file_of_every_version_still_opens_and_saves_again(version, reopened):
    work = reopened(load(SAMPLE.with_name(f"version-{version}.mbm")))
    history, study = work.histories["numerosity"], work.studies["Cancelled"]
    trajectory = mentalbm.ask(history.network, "7+8")
    assert (history.mastered_at, trajectory.answer, trajectory.steps) == (190, 15, 19)
    assert [outcome.network.seed for outcome in study.outcomes] == [7, 8]
    assert (study.complete, study.plan.settings.rule) == (False, "sampled-cd")
    if version > 1:
        (outcome,) = work.studies["Humanlike"].outcomes
        assert outcome.network.settings.preset == "humanlike"
        # On another processor, a change that lies at the threshold can fall either side of it.
        gaps = np.abs(outcome.network.recall().times - outcome.recall.times)
        assert gaps.max() <= 1 and np.count_nonzero(gaps) <= 3
    if version > 2:
        (code,), tutored = work.codes, work.histories["Größer"]
        assert code.name == "Größer" and np.array_equal(code.matrix, np.eye(18) / 2)
        assert (tutored.network.layout.code, tutored.network.tutored_epochs) == (code, 3)
        assert train_one_epoch(tutored.extended(1)).network.tutored_epochs == 4
        assert work.tables[0].roster.counted.tolist() == [True, True]
    assert work.tables[0].rt_ms.tolist() == [700, 850, 1300]
    assert work.lesson["begun"][0]["answers"] == {"0": "größer, 7 × 8"}


@pytest.mark.parametrize(
    ("changes", "limit", "cause"),
    [
        ({"lab": {"r": math.nan}}, None, "lab.json would not be plain JSON"),
        ({"view": {"page": object()}}, None, "view.json would not be plain JSON"),
        ({"tables": (mentalbm.people(),) * 2}, None, "two tables are called"),
        ({"seed": -1}, None, "seed must be"),
        ({}, "MAX_BYTES", "too large"),
        ({}, "MAX_JSON_BYTES", "too large"),
        ({}, "MAX_PARTS", "too large"),
    ],
)
def test_what_would_not_open_is_never_written(tmp_path, monkeypatch, changes, limit, cause):
    path, work = tmp_path / "work.mbm", dataclasses.replace(load(SAMPLE), **changes)
    path.write_bytes(b"old")
    if limit:
        monkeypatch.setattr(archive, limit, 20)
    with pytest.raises(InputError, match=f"Cannot save .*{cause}"):
        save(path, work)
    assert path.read_bytes() == b"old"
    assert os.listdir(tmp_path) == ["work.mbm"]


def test_the_documented_way_to_read_a_file_with_numpy(tmp_path, monkeypatch):
    page = (SAMPLE.parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    (tmp_path / "example.py").write_text(page.split("```python")[1].split("```")[0])
    (tmp_path / "net.mbm").write_bytes(SAMPLE.read_bytes())
    monkeypatch.chdir(tmp_path)
    weights = runpy.run_path("example.py")["weights"]
    np.testing.assert_array_equal(weights, load(SAMPLE).histories["numerosity"].network.links()[0])
