"""The Train page: its words, its picture, and one round played on it."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from mentalbm.charts import panels_of
from ui.drawing import painter
from ui.drawing.links import draw_links
from ui.export.numbers import figure_rows
from ui.style.theme import LIGHT


@pytest.fixture
def training(window, monkeypatch):
    monkeypatch.setattr("ui.pages.train._MOVING", 0.01)
    monkeypatch.setattr("ui.pages.train._PHASE", 0.02)
    return window.workspace.training


@pytest.fixture
def page(window, driver, training):
    """With the network that Explore has trained."""
    for name in ("explore", "train"):
        window.workspace.state.show_page(name)
        driver.wait_until_idle(paint=False)
    return window.page


def picture(window):
    return window.page.network.figure.content


def test_a_training_setting_stops_the_run_and_marks_the_network(training, driver, window):
    training.step()
    driver.click("Go on")
    window.workspace.state.change_settings({"hidden_units": 8, "max_epochs": 20, "tutor_epochs": 0})
    driver.wait_until_idle()
    assert not training.running and "Outdated" in window.page.banner.message.text()
    training.set_speed(math.inf)
    driver.click("Retrain")
    driver.wait_until_idle()
    assert (len(picture(window).hidden), training.network.epoch) == (8, 20)
    assert not window.page.banner.isVisible()


def test_diverging_training_stops_and_says_so(training, driver, window, notices):
    window.workspace.state.change_settings({"learning_rate": 100, "weight_decay": 1})
    training.finish_at_once()
    driver.wait_until_idle()
    assert "diverged" in notices[0] and window.page.headline.lead.text() == notices[0]
    assert np.isfinite(training.network.state()["W"]).all()


def test_a_drawn_code_is_told_why_it_fails_and_leads_on_to_a_race(training, driver, window):
    workspace = window.workspace
    workspace.state.change_settings({"max_epochs": 3, "tutor_epochs": 0})
    workspace.studies.selection.set_networks(1)
    workspace.codes.add("log", "Grey")
    training.finish_at_once()
    driver.wait_until_idle()
    assert "grey" in window.page.banner.message.text()
    driver.click("Race numerosity")
    driver.wait_until_idle()
    assert (workspace.state.page, workspace.studies.study.plan.names[1]) == ("compare", "Grey")


def test_quitting_in_mid_run_leaves_no_thread(training, window, answers):
    training.step()
    training.start()
    window.workspace.studies.run()
    answers.append("discard")
    assert window.close() and not window.workspace.worker.busy


def test_a_finished_network_follows_changes_and_watching_it_again_loses_no_work(page, driver):
    window, training, edits = driver.window, page.workspace.training, []
    assert str(training.history.mastered_at) in page.headline.finding.text()
    page.state.change_settings({"hidden_units": 8, "max_epochs": 12, "tutor_epochs": 0})
    page.state.choose_code("log")
    driver.wait_until_idle()
    arrived = training.history
    assert (arrived.network.code, len(picture(window).hidden)) == ("log", 8) and arrived.finished
    page.state.edited.connect(lambda: edits.append(True))
    driver.click("Watch it learn")
    driver.click("Pause")
    driver.click("One round")
    training.set_speed(math.inf)
    driver.click("Go on")
    driver.wait_until_idle()
    assert not edits and len(training.history.checkpoints) > len(arrived.checkpoints)
    assert np.array_equal(picture(window).links[1], arrived.network.links()[1])
    driver.click("Restart")
    driver.wait_until_idle()
    assert not picture(window).links[1].any()


def test_the_picture_shows_the_settled_units_and_plays_a_round(page, training, driver, window):
    final = training.network
    assert np.array_equal(picture(window).visible, final.settle((7, 8, None)).visible[-1])
    _, *rows = figure_rows(page.network.figure)
    assert [row[6] for row in rows] == np.concatenate(final.links(), axis=None).tolist()
    driver.click("Play one round")
    v0, h0, v1, h1 = (phase[training.fact] for phase in training.history.at(5).next_phases())
    difference = np.outer(v0, h0) - np.outer(v1, h1)
    driver.wait_until(lambda: np.array_equal(picture(window).links[0], difference), "its end", 20)
    driver.press(Qt.Key.Key_Left)
    driver.wait_until(lambda: not picture(window).changes, "the phase before", 20)
    driver.wait_until(lambda: np.array_equal(picture(window).visible, v1), "v1", 20)
    assert np.array_equal(picture(window).fact, v0)
    driver.click("Back")
    assert training.network is final


def test_reading_and_tutoring_are_two_phases_to_watch_rewind_and_extend(training, driver, window):
    window.workspace.state.change_settings({"max_epochs": 3, "tutor_epochs": 4})
    for _ in range(3):
        driver.click("One round")
    assert "tutor takes over" in window.page.headline.finding.text()
    training.set_speed(math.inf)
    driver.click("Go on")
    driver.wait_until_idle()
    curve = window.page.curves.figure.content
    assert (curve.series[0].x.tolist(), curve.rules[0].value) == (list(range(8)), 3)
    assert driver.button("Keep training")
    training.keep_training(2)
    training.show_view("epoch", 1)
    driver.wait_until_idle()
    assert training.network.tutored_epochs == 6
    own_answer = training.network.next_phases(True)[2][training.fact]
    driver.wait_until(lambda: np.array_equal(picture(window).visible, own_answer), "v1", 20)
    assert "tutoring" in window.page.network.figure.title
    training.rewind(2)
    assert driver.button("2  Imagine it back") and "reading" in window.page.network.figure.title


def test_details_hold_the_weights_the_size_effect_and_the_error(page, training, driver):
    assert [len(list(panels_of(figure.content))) for figure in page.figures()] == [1, 1, 1]
    driver.click("Details", page.network)
    _, *grids = panels_of(page.network.figure.content)
    np.testing.assert_equal([grid.values for grid in grids], training.network.links())
    driver.click("Details", page.curves)
    _, *plots = panels_of(page.curves.figure.content)
    last = training.history.measures[-1]
    assert [plot.series[0].y[-1] for plot in plots] == [last.size_r, last.reconstruction_error]
    assert training.view == "curves"


@pytest.mark.parametrize("name", ["train", "settle"])
def test_larger_text_shrinks_no_figure_s_text(page, driver, window, name, monkeypatch):
    def smallest_text():
        driver.wait_until_idle()
        sizes.clear()
        window.appearance.set_dark(not window.appearance.dark)  # so that all is painted anew
        for view in window.page.shown_views():
            view.grab()
        digits = [size for text, size in sizes if text == "17"]
        return min(size for _, size in sizes), max(digits, default=0) if name == "train" else 0

    sizes, set_line = [], painter._set_line

    def noting(text, *style):
        line = set_line(text, *style)
        sizes.append((text, line[1].pixelSize()))
        return line

    monkeypatch.setattr(painter, "_set_line", noting)
    window.resize(1366, 768)
    driver.open_page(name)
    usual = smallest_text()
    for percent in (125, 140, 160):
        window.appearance.set_text_size(percent)
        assert np.all(np.greater_equal(smallest_text(), usual)), percent


@pytest.mark.parametrize("strength", [1, 0.3, -0.7])
def test_a_link_on_the_screen_is_the_link_of_an_export(qapp, strength):
    def ink(exporting):
        image = QImage(200, 200, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as qt:
            curve = (20 + 180j, 20 + 100j, 180 + 100j, 180 + 20j)
            area = QRectF(20, 20, 160, 160)
            draw_links(painter.Painter(qt, LIGHT, exporting), area, [curve], np.array([strength]))
        return np.array(image.constBits(), float).reshape(-1, 4)

    screen, export = ink(False), ink(True)
    assert screen.sum(axis=0) == pytest.approx(export.sum(axis=0), rel=0.15, abs=500)
    assert np.corrcoef(screen[:, 3], export[:, 3])[0, 1] > 0.85
