"""The live networks: pace, pauses, and what happens when things change in mid-run."""

import math

import numpy as np
import pytest

import mentalbm
from tests.ui.driver import finish, wait_until
from ui.figures.learning import curves_figure
from ui.figures.training import finding
from ui.workspace import ready_network

BRIEF = {"max_epochs": 20, "tutor_epochs": 0}


@pytest.fixture
def workspace(bare_workspace):
    return bare_workspace


@pytest.fixture
def training(workspace):
    workspace.training.set_speed(math.inf)
    return workspace.training


def begin_slowly(training):
    training.set_speed(4)
    training.start()
    wait_until(lambda: training.network.epoch >= 1, "an epoch")


def key_of(training):
    figure = curves_figure(training.history, training.others(), 0, training.ghost)
    return [entry.label for entry in figure.key]


def test_pauses_steps_and_speeds_do_not_change_the_network(workspace, training):
    workspace.state.change_settings({"max_epochs": 40, "tutor_epochs": 5})
    begin_slowly(training)
    training.pause()
    paused_at = training.network.epoch
    finish(workspace)
    for _ in range(3):
        training.step()
    assert training.network.epoch == paused_at + 3
    begin_slowly(training)
    training.set_speed(math.inf)
    finish(workspace)
    whole = mentalbm.train(max_epochs=40, tutor_epochs=5)
    np.testing.assert_equal(training.network.state(), whole.state())
    assert "gave up" in finding(training.history, training.network)[0]


def test_switching_code_in_mid_run_pauses_and_loses_nothing(workspace, training):
    begin_slowly(training)
    workspace.state.choose_code("log")
    reached = training.histories["numerosity"].network
    finish(workspace)
    assert (training.running, training.network.code, training.network.epoch) == (False, "log", 0)
    assert [history.network for history in training.others()] == [reached]
    workspace.state.choose_code("numerosity")
    assert training.network is reached


def test_a_recall_setting_measures_the_same_weights_again(workspace, training):
    workspace.state.show_page("explore")
    finish(workspace)
    before = training.history
    workspace.state.change_settings({"threshold": 0.3})
    assert training.measuring and (training.network.recall().steps < before.recall.steps).all()
    finish(workspace)
    assert training.history.network.parameters is before.network.parameters
    assert not (training.measuring or training.outdated() or workspace.ready.busy)
    assert (training.ghost, key_of(training)[-1]) == (before, "before, with threshold 0.03")


def test_a_network_trained_on_is_rewound_and_returns_with_its_settings(workspace, training):
    workspace.state.show_page("explore")
    finish(workspace)
    at_the_end = training.network
    training.keep_training(5)
    finish(workspace)
    training.rewind(400)
    assert training.network is at_the_end
    workspace.state.change_settings(BRIEF)
    finish(workspace)
    assert training.network.epoch == 20
    workspace.undo.undo()
    assert training.network.epoch == 405


def test_a_drawn_code_trains_beside_numerosity_and_an_edit_outdates_it(workspace, training):
    workspace.state.change_settings(BRIEF)
    workspace.codes.add("bar", "1+1 <b>")
    training.start()
    finish(workspace)
    assert key_of(training) == ["1+1 <b>", "Numerosity"]
    workspace.codes.mirror()
    assert training.outdated() and "edited" in training.why_outdated()
    training.finish_at_once()
    finish(workspace)
    assert not training.outdated() and "edited" in key_of(training)[-1]
    workspace.state.choose_code("numerosity")
    workspace.state.show_page("settle")
    workspace.settling.race("1+1 <b>")  # a code's name, though it reads like a problem
    finish(workspace)
    assert workspace.settling.settled[1].network is training.histories["1+1 <b>"].network


@pytest.mark.parametrize("own_codes", [0, 8])
def test_the_slider_s_stops_are_trained_ahead_if_its_code_has_room(workspace, own_codes):
    workspace.state.change_settings({"max_epochs": 1 + own_codes, "tutor_epochs": 0})
    for _ in range(own_codes):
        workspace.codes.add("log")
    workspace.state.show_page("explore")
    for _ in range(19):
        finish(workspace)
        workspace.ready._train_ahead()
    alike = [key for key in ready_network._remembered if key[2] == workspace.state.settings]
    assert (len(alike), len(workspace.codes.own)) == ((2, 8) if own_codes else (18, 0))
    if not own_codes:
        workspace.codes.set_width(1)
        assert workspace.training.history.finished and not workspace.ready.busy
