import numpy as np
import pytest

from mentalbm.analysis import history as module
from mentalbm.analysis.history import History, train_one_epoch, train_quickly, train_watched
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve


def begin(preset="standard", **changes):
    return History.begin(create_network("numerosity", resolve(preset, changes), 0))


def to_the_end(history):
    return [history, *filter(None, train_watched(history))][-1]


@pytest.fixture(scope="module")
def mastered():
    return to_the_end(begin())


def test_watching_gives_the_same_network(mastered, trained):
    assert mastered.finished
    assert mastered.mastered_at == trained.epoch
    np.testing.assert_equal(mastered.network.state(), trained.state())
    assert list(train_watched(mastered)) == [] and train_one_epoch(mastered) is mastered


@pytest.mark.parametrize("seed", range(3))
def test_training_quickly_ends_on_the_same_best_weights(seed):
    settings = resolve(changes={"hidden_units": 4, "max_epochs": 2, "tutor_epochs": 25})
    start = History.begin(create_network("symbolic", settings, seed))
    *_, quick = train_quickly(start)
    assert quick.finished and not quick.tutor_succeeded
    np.testing.assert_equal(quick.network.state(), to_the_end(start).network.state())


def test_measures_are_those_of_the_checkpoints(mastered):
    measures = {measure.epoch: measure for measure in mastered.measures}
    for checkpoint in mastered.checkpoints[::10]:
        assert measures[checkpoint.epoch].accuracy == checkpoint.recall().accuracy
    first, last = mastered.measures[0], mastered.measures[-1]
    assert last.size_r == pytest.approx(
        np.corrcoef(mastered.network.task.sums, mastered.recall.steps)[0, 1]
    )
    assert last.reconstruction_error < first.reconstruction_error / 5


def test_checkpoints_are_bounded_and_span_the_training(mastered):
    epochs = [checkpoint.epoch for checkpoint in mastered.checkpoints]
    assert len(epochs) == module.MAX_CHECKPOINTS
    assert epochs == sorted(set(epochs))
    assert (epochs[0], mastered.checkpoints[-1]) == (0, mastered.network)
    assert abs(mastered.at(100).epoch - 100) <= 5


def test_keep_training_passes_mastery_and_remembers_it(mastered, monkeypatch):
    monkeypatch.setattr(module, "MAX_MEASURES", len(mastered.measures))
    longer = to_the_end(mastered.extended(75))
    assert longer.finished
    assert longer.network.epoch == mastered.network.epoch + 75
    assert longer.at(longer.mastered_at) is mastered.network
    assert len(longer.measures) == len(mastered.measures)


@pytest.mark.parametrize("preset", ["standard", "noisy"])
def test_stepping_and_pausing_give_the_same_history(preset):
    start = begin(preset, max_epochs=12)
    unbroken, stepped = to_the_end(start), start
    for _ in range(5):
        stepped = train_one_epoch(stepped)
    resumed = to_the_end(stepped)
    np.testing.assert_equal(resumed.network.state(), unbroken.network.state())
    assert repr(resumed.measures) == repr(unbroken.measures)


def test_remeasuring_changes_only_the_recall(mastered):
    again = mastered.remeasured(resolve("standard", {"threshold": 0.3, "hidden_units": 5}))
    assert again.network.settings == resolve("standard", {"threshold": 0.3})
    np.testing.assert_equal(again.network.state(), mastered.network.state())
    assert (again.recall.steps < mastered.recall.steps).all()
    assert [m.epoch for m in again.measures] == [c.epoch for c in again.checkpoints]
