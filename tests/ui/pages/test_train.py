"""The live network: pace, pauses, and what happens when things change in mid-run."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

import mentalbm
from mentalbm.analysis.inspection import one_epoch
from tests.ui.driver import Driver
from ui.drawing.links import draw_links
from ui.drawing.painter import Painter
from ui.export.numbers import figure_rows
from ui.style.theme import LIGHT


@pytest.fixture
def training(window, driver):
    driver.open_page("train")
    return window.workspace.training


def test_pauses_steps_and_speeds_do_not_change_the_network(training, driver):
    driver.workspace.state.change_settings({"max_epochs": 40, "tutor_epochs": 5})
    trained = mentalbm.train(max_epochs=40, tutor_epochs=5)
    training.set_speed(4)
    driver.click("Watch it learn")
    driver.wait_until(lambda: training.network.epoch >= 3, "some epochs")
    driver.click("Pause")
    paused_at = training.network.epoch
    driver.wait_until_idle()
    assert training.network.epoch == paused_at
    for _ in range(3):
        training.step()
    driver.wait_until_idle()
    assert training.network.epoch == paused_at + 3
    driver.click("Go on")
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
    assert training.measuring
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
    assert window.page.finding.text().startswith("Training failed")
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


def test_watching_it_learn_again_is_no_lost_work_and_restart_stays_untrained(open_window, tmp_path):
    window = open_window("explore")
    driver, training, edits = Driver(window, tmp_path), window.workspace.training, []
    driver.wait_until_idle()
    driver.open_page("train")
    arrived = training.history
    window.workspace.state.edited.connect(lambda: edits.append(True))
    driver.click("Watch it learn")
    driver.wait_until(lambda: training.network.epoch >= 1, "a round")
    assert training.network.epoch < 10
    driver.click("Pause")
    training.set_speed(math.inf)
    driver.click("Go on")
    driver.wait_until_idle()
    assert not edits
    assert len(training.history.checkpoints) > len(arrived.checkpoints)
    assert np.array_equal(window.page.network.figure.content.links[1], arrived.network.links()[1])
    assert str(arrived.mastered_at) in window.page.finding.text()
    driver.click("Restart")
    driver.wait_until_idle()
    assert not window.page.network.figure.content.links[1].any()


def test_a_finished_network_follows_its_settings_and_its_code(trained_window, training, driver):
    state = trained_window.workspace.state
    state.change_settings({"hidden_units": 8, "max_epochs": 5, "tutor_epochs": 0})
    driver.wait_until_idle()
    assert len(trained_window.page.network.figure.content.hidden) == 8
    assert not trained_window.page.banner.isVisible()
    state.choose_code("log")
    driver.wait_until_idle()
    assert (training.network.code, training.network.epoch) == ("log", 5)


def test_the_picture_shows_the_settled_units_and_plays_a_round(
    trained_window, training, driver, monkeypatch
):
    page, final = trained_window.page, training.network
    settled, picture = final.settle((7, 8, None)), page.network.figure.content
    assert picture.visible == pytest.approx(settled.visible[-1], abs=1e-5)
    assert picture.hidden == pytest.approx(settled.hidden[-1], abs=1e-5)
    _, *rows = figure_rows(page.network.figure)
    assert [row[6] for row in rows] == np.concatenate(final.links(), axis=None).tolist()

    monkeypatch.setattr("ui.pages.train._MOVING", 0.01)
    monkeypatch.setattr("ui.pages.train._PHASE", 0.02)
    driver.click("Play one round")
    seen = one_epoch(training.history.at(5), training.fact)
    driver.wait_until(
        lambda: np.array_equal(page.network.figure.content.links[0], seen.difference), "its end"
    )
    driver.press(Qt.Key.Key_Left)
    driver.wait_until(lambda: not page.network.figure.content.changes, "the phase before")
    driver.wait_until(lambda: np.array_equal(page.network.figure.content.visible, seen.v1), "v1")
    assert np.array_equal(page.network.figure.content.fact, seen.v0)
    driver.click("Back")
    assert training.network is final


@pytest.mark.parametrize("strength", [1, 0.3, -0.7])
def test_a_link_on_the_screen_is_the_link_of_an_export(qapp, strength):
    def ink(exporting):
        image = QImage(200, 200, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as qt:
            curve = (20 + 180j, 20 + 100j, 180 + 100j, 180 + 20j)
            area = QRectF(20, 20, 160, 160)
            draw_links(Painter(qt, LIGHT, exporting), area, [curve], np.array([strength]))
        return np.array(image.constBits(), float).reshape(-1, 4)

    screen, export = ink(False), ink(True)
    assert screen.sum(axis=0) == pytest.approx(export.sum(axis=0), rel=0.15, abs=500)
    assert np.corrcoef(screen[:, 3], export[:, 3])[0, 1] > 0.85
