"""Train and Settle under the connected preset: the tutor, why, noise, and the back row."""

import math
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider

from mentalbm.analysis.history import History, train_watched
from mentalbm.charts import panels_of
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from ui.drawing import painter
from ui.workspace import settling as settling_module

Key = Qt.Key


@cache
def numerosity():
    *_, last = train_watched(History.begin(create_network("numerosity", resolve("connected"), 0)))
    return last


@pytest.fixture
def settling(driver):
    driver.workspace.training.restore({"numerosity": numerosity()})
    driver.open_page("settle")
    return driver.workspace.settling


def at_frame(driver, frame=10_000):
    """The main picture's first panel."""
    driver.wait_until_idle()
    driver.window.page.player.seek(frame)
    return panels(driver.window.page.diagram)[0]


def panels(view):
    return list(panels_of(view.figure.content))


def test_reading_and_tutoring_are_two_phases_to_watch_rewind_and_extend(driver, window):
    state, training = driver.workspace.state, driver.workspace.training
    state.change_settings({"max_epochs": 3, "tutor_epochs": 4})
    state.choose_code("symbolic")
    driver.open_page("train")
    page = window.page
    for _ in range(3):
        driver.click("One round")
    driver.wait_until_idle()
    assert page.finding.text().endswith("a tutor takes over")
    training.set_speed(math.inf)
    driver.click("Go on")
    driver.wait_until_idle()
    assert page.finding.text().startswith("The tutor gave up")
    (curve,) = panels(page.curves)
    assert (curve.series[0].x.tolist(), curve.rules[0].value) == (list(range(8)), 3)

    training.keep_training(2)
    training.show_view("epoch", 1)
    driver.wait_until_idle()
    assert training.network.tutored_epochs == 6
    own_answer = training.network.next_phases(True)[2][training.fact]
    driver.wait_until(lambda: np.array_equal(panels(page.network)[0].visible, own_answer), "v1")
    assert "tutoring" in page.network.figure.title
    training.rewind(2)
    assert driver.button("2  Imagine it back") and "reading" in page.network.figure.title


def test_why_slower_is_answered_from_the_run_and_only_at_its_end(driver, window, settling):
    settling.ask("9+8")
    driver.click("Why slower?")
    at_frame(driver, 6)
    view = window.page.diagram
    assert "slower" not in view.figure.title
    assert [grid.title for grid in panels(view)[:2]] == ["9 + 8", "2 + 3"]
    at_frame(driver)
    slow, fast = (settled.trajectory for settled in settling.settled)
    assert view.figure.title.startswith(f"9 + 8 is {slow.steps - fast.steps} steps slower")
    units, _, change = panels(view)
    assert np.array_equal(units.values[:, slow.steps], slow.visible[-1, 18:])
    assert [line.y.tolist() for line in change.series[2:]] == [
        t.change.tolist() for t in (slow, fast)
    ]
    free = np.abs(np.diff(slow.visible[::2], axis=0)).sum(axis=1)
    assert change.series[0].y == pytest.approx(free, rel=0.01)

    for change, finding in (
        (lambda: driver.enter(window.page.problem, "1+1"), "2 + 3 is"),
        (lambda: driver.enter(window.page.rival, "1+1"), "A dead heat"),
        (lambda: settling.damage(cut=1), "No race"),
    ):
        change()
        at_frame(driver)
        assert view.figure.title.startswith(finding)


def test_a_unit_s_equation_follows_the_animation(driver, settling):
    settling.select(("hidden", 2))
    for frame in (1, 9):
        *_, (result, _) = at_frame(driver, frame).equation
        assert result == f"= {settling.settled[0].trajectory.hidden[frame, 2]:.2f}"


@pytest.mark.parametrize(("problem", "noise"), [("15-7", 0), ("?+3=9", 0), ("7+8", 0.1)])
def test_the_table_of_times_agrees_with_the_timeline(driver, window, settling, problem, noise):
    driver.workspace.state.change_settings({"input_noise": noise})
    for _ in range(2):
        driver.enter(window.page.problem, problem)
        at_frame(driver)
        (table,), t = panels(window.page.table), settling.settled[0].trajectory
        assert settling.settled[0].recall.steps[settling.settled[0].fact] == t.steps
        assert table.values[table.selected[0]] == t.steps or not t.correct
        assert f"settled: {t.steps} steps" in dict(window.page.player.timeline.reached()).values()


def test_subtraction_is_typed_and_stays_subtraction(driver, window, settling):
    driver.enter(window.page.problem, "15-7")
    assert at_frame(driver).title.startswith("15 − 7 = 8 ✓")
    settling.ask_fact(0)
    assert at_frame(driver).title.startswith("2 − 1 = 1 ✓")
    driver.workspace.state.change_settings({"operation": "multiplication"})
    driver.workspace.training.restart()
    assert settling.problem == (7, 8, None)


def test_with_noise_a_problem_is_asked_50_times(driver, window, settling, notices, monkeypatch):
    monkeypatch.setattr(settling_module, "_SECONDS_A_TRIAL", 0)
    driver.press(Key.Key_A)
    assert "noise" in notices[0]
    driver.workspace.state.change_settings({"input_noise": 0.1})
    driver.wait_until_idle()
    driver.click("Ask 50 times")
    driver.wait_until_idle()
    times, answers = panels(window.page.plot)
    right, wrong = (bars.y.sum() for bars in answers.series)
    assert right + wrong == 50 and times.series[0].y.sum() == right
    assert len(times.series[0].x) > 3
    driver.click("Network")
    assert settling.view == "network"


def test_the_projector_shows_the_network_and_one_plot_and_no_time_too_soon(
    driver, window, settling
):
    window.appearance.set_projector(True)
    page, spans = window.page, set()
    for problem in ("7+8", "4+5"):
        settling.ask(problem)
        assert "settled" not in at_frame(driver, 4).title
        assert [len(panels(view)) for view in page.shown_views()] == [1, 1]
        assert page.player.timeline.reached() == []
        spans.add(panels(page.plot)[0].x.span)
    assert len(spans) == 1


def test_the_curve_from_before_a_setting_changed_stays_as_a_ghost(driver, window, settling):
    at_frame(driver)
    before = settling.settled[0].trajectory
    driver.workspace.state.change_settings({"threshold": 0.3})
    at_frame(driver)
    ghost, now = panels(window.page.plot)[0].series
    assert ghost.y.tolist() == before.change.tolist() and len(now.y) < len(ghost.y)
    settling.ask("1+1")
    at_frame(driver)
    assert len(panels(window.page.plot)[0].series) == 1

    driver.workspace.state.change_settings({"hidden_units": 8})
    driver.workspace.training.restart()
    driver.open_page("train")
    ghost = panels(window.page.curves)[0].series[0]
    assert (ghost.label, ghost.x[-1]) == ("before, with hidden units 64", 400)


def test_a_drawn_code_trains_beside_numerosity_and_an_edit_outdates_it(driver, window):
    workspace, name = driver.workspace, "1+1 <b>"
    training, settling = workspace.training, workspace.settling
    workspace.state.change_settings({"max_epochs": 3, "tutor_epochs": 0})
    workspace.codes.add("numerosity", name)
    workspace.codes.set_matrix(np.arange(64) < 3.5 * np.arange(1, 19)[:, None])
    training.set_speed(math.inf)
    training.start()
    driver.open_page("train")
    assert [entry.label for entry in window.page.curves.figure.key[:2]] == [name, "Numerosity"]
    workspace.state.choose_code("numerosity")
    driver.open_page("settle")
    settling.race(name)
    assert at_frame(driver) and len(panels(window.page.diagram)[1].values) == 64

    workspace.codes.choose(name)
    workspace.codes.mirror()
    workspace.state.choose_code("numerosity")
    settling.race(None)
    assert training.outdated(name) and not training.others()
    workspace.state.choose_code(name)
    assert training.why_outdated() == "the code was edited"
    training.finish_at_once()
    driver.open_page("train")
    assert not training.outdated()
    assert window.page.curves.figure.key[-1].label == "before the code was edited"


def test_a_trained_drawing_leads_on_to_its_reaction_times(driver, window):
    workspace = driver.workspace
    workspace.state.change_settings({"max_epochs": 3, "tutor_epochs": 0})
    workspace.studies.entrants.set_networks(1)
    workspace.studies.entrants.choose_codes(["numerosity"])
    workspace.studies.run()
    workspace.codes.add("numerosity", "Mine")
    workspace.training.finish_at_once()
    driver.open_page("train")
    driver.click("Race numerosity")
    driver.wait_until_idle()
    assert [plot.title for plot in panels(window.page.figure)[:2]] == ["Numerosity", "Mine"]
    assert workspace.studies.study.plan.names == ("numerosity", "Mine")


def test_details_hold_the_weights_the_size_effect_the_error_and_the_energy(
    driver, window, settling
):
    def opened(view):
        driver.click("Details", view)
        driver.wait_until_idle()
        shown = panels(view)[1:]
        driver.click("Details", view)
        return shown

    at_frame(driver)
    _, energy = opened(window.page.plot)
    assert np.array_equal(energy.series[0].y, settling.settled[0].trajectory.energy)
    driver.open_page("train")
    assert [len(panels(view)) for view in window.page.shown_views()] == [1, 1, 1]
    for grid, weights in zip(
        opened(window.page.network), numerosity().network.links(), strict=True
    ):
        assert np.array_equal(grid.values, weights)
    for plot, measure in zip(
        opened(window.page.curves), ["size_r", "reconstruction_error"], strict=True
    ):
        assert plot.series[0].y[-1] == numerosity().curves[measure][-1]


@pytest.mark.parametrize("page", ["train", "settle"])
def test_a_page_at_rest_has_few_controls_and_figures(driver, window, settling, page):
    driver.open_page(page)
    kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider)
    found = [control for kind in kinds for control in window.page.findChildren(kind)]
    shown = [c for c in found if c.isVisible() and not c.accessibleName().startswith("Export")]
    rows = [window.page.tabs.buttons()[0].parent(), window.page.first_control().parent()]
    assert len({c.parent() if c.parent() in rows else c for c in shown}) <= 8
    assert len(window.page.figures()) == 3


@pytest.mark.parametrize("page", ["train", "settle"])
def test_larger_text_shrinks_no_figure_s_text(driver, window, settling, page, monkeypatch):
    def smallest_text():
        driver.wait_until_idle()
        sizes.clear()
        window.appearance.set_dark(not window.appearance.dark)  # so that all is painted anew
        for view in window.page.shown_views():
            view.grab()
        digits = [size for text, size in sizes if text == "17"]
        return min(size for _, size in sizes), max(digits, default=0) if page == "train" else 0

    sizes, set_line = [], painter._set_line

    def noting(text, *style):
        line = set_line(text, *style)
        sizes.append((text, line[1].pixelSize()))
        return line

    monkeypatch.setattr(painter, "_set_line", noting)
    window.resize(1366, 768)
    driver.open_page(page)
    usual = smallest_text()
    for percent in (125, 140, 160):
        window.appearance.set_text_size(percent)
        assert np.all(np.greater_equal(smallest_text(), usual)), percent
