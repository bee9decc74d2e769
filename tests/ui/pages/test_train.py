"""The live network: pace, pauses, and what happens when things change in mid-run."""

import math

import numpy as np
import pytest

import mentalbm
from ui.pages.train import status


@pytest.fixture
def training(window, driver):
    driver.open_page("train")
    return window.workspace.training


def test_pauses_steps_and_speeds_do_not_change_the_network(training, driver):
    driver.workspace.state.change_settings({"max_epochs": 40, "tutor_epochs": 5})
    trained = mentalbm.train(max_epochs=40, tutor_epochs=5)
    training.set_speed(4)
    driver.click("Start")
    driver.wait_until(lambda: training.network.epoch >= 3, "some epochs")
    driver.click("Pause")
    paused_at = training.network.epoch
    driver.wait_until_idle()
    assert training.network.epoch == paused_at
    for _ in range(3):
        training.step()
    driver.wait_until_idle()
    assert training.network.epoch == paused_at + 3
    driver.click("Start")
    training.set_speed(math.inf)
    driver.wait_until_idle()
    assert training.network.epoch == trained.epoch
    assert np.array_equal(training.network.state()["W"], trained.state()["W"])


def test_switching_code_in_mid_run_pauses_and_loses_nothing(training, driver, window):
    training.start()
    driver.wait_until(lambda: training.network.epoch >= 1, "an epoch")
    window.workspace.state.choose_code("log")
    reached = training.histories["numerosity"].network
    driver.wait_until_idle()
    assert (training.running, training.network.code, training.network.epoch) == (False, "log", 0)
    assert [history.network for history in training.others()] == [reached]
    window.workspace.state.choose_code("numerosity")
    assert training.network is reached


def test_a_training_setting_stops_the_run_and_marks_the_network(training, driver, window):
    training.start()
    driver.wait_until(lambda: training.network.epoch >= 1, "an epoch")
    window.workspace.state.change_settings({"hidden_units": 8, "max_epochs": 20, "tutor_epochs": 0})
    driver.wait_until_idle()
    assert not training.running
    assert window.page.banner.message.text().startswith("Outdated")
    training.set_speed(math.inf)
    driver.click("Retrain")
    driver.wait_until_idle()
    assert training.network.state()["W"].shape == (36, 8)
    assert not window.page.banner.isVisible()
    assert training.history.finished and training.network.epoch == 20


def test_a_recall_setting_measures_the_same_weights_again(trained_window, training, driver):
    before = training.history
    trained_window.workspace.state.change_settings({"threshold": 0.3})
    assert status(training)[0].startswith("Measuring again")
    driver.wait_until_idle()
    assert training.network.parameters is before.network.parameters
    assert (training.recall.steps < before.recall.steps).all()
    assert not training.outdated()


def test_keep_training_keeps_the_network_at_mastery(trained_window, training, driver):
    at_mastery = training.network
    training.set_speed(math.inf)
    assert driver.button("Keep training")
    training.keep_training(50)
    driver.wait_until_idle()
    assert training.network.epoch == at_mastery.epoch + 50
    training.rewind(at_mastery.epoch)
    assert training.network is at_mastery


def test_diverging_training_stops_and_says_so(training, driver, window, notices):
    window.workspace.state.change_settings({"learning_rate": 100, "weight_decay": 1})
    training.finish_at_once()
    driver.wait_until_idle()
    assert "diverged" in notices[0]
    assert window.page.status.text().startswith("Training failed")
    assert np.isfinite(training.network.state()["W"]).all()


def test_a_drawn_code_that_fails_is_told_the_likely_reason(training, driver, window):
    window.workspace.state.change_settings({"max_epochs": 3, "tutor_epochs": 0})
    window.workspace.codes.add("log", "Grey")
    training.finish_at_once()
    driver.wait_until_idle()
    assert "grey" in window.page.banner.message.text()


def test_quitting_in_mid_run_leaves_no_thread(training, driver, window, answers):
    training.start()
    window.workspace.studies.run()
    driver.wait_until(lambda: training.network.epoch >= 1, "an epoch")
    answers.append("discard")
    assert window.close()
    assert not window.workspace.worker.busy
