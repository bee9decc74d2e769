"""The Settle page: asking, races, visitors, pins, rewinding and damage."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import mentalbm
from mentalbm.charts import panels_of
from mentalbm.errors import InputError
from mentalbm.model.damage import KINDS, Lesion
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.training import train
from ui.export import formats
from ui.figures.training import architecture_figure

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


@pytest.fixture
def page(window, driver):
    """Its network trains by itself."""
    driver.open_page("settle")
    return window.page


@pytest.fixture
def settling(page):
    return page.workspace.settling


def at_frame(driver, frame=10_000):
    """What the main figure says there."""
    driver.wait_until_idle(paint=False)
    driver.window.page.player.clock.stop_at(frame)
    return driver.window.page.views.main.accessibleDescription()


def places(view, first_row, last_row):
    """Where to click for each pick in these rows of pixels."""
    rows, columns = range(first_row, last_row, 8), range(0, view.width(), 6)
    points = [QPointF(x, y) for y in rows for x in columns]
    return {hit.pick: point.toPoint() for point in points if (hit := view.drawing.probe(point))}


def test_it_opens_on_a_trained_network_and_explains_a_bad_problem(driver, page, settling, notices):
    assert "7 + 8 = 15 ✓" in at_frame(driver) and not page.workspace.document.unsaved
    at_once = (settling.settled[0].open_units[2] > 0.5).sum()
    assert f"{at_once} answer units on" in page.finding.text()
    assert f"{settling.settled[0].trajectory.steps} steps" in page.player.reached()[0][1]
    driver.wait_until_idle()
    (drawing,) = page.views.main.drawing.panels
    assert {np.sign(strength) for _, strength in drawing._links} == {-1, 1}  # inhibition shows too
    for text, cause in (("12+3", "1 to 9"), ("seven", "Cannot read"), ("7x8", "learnt addition")):
        driver.enter(page.problem, text)
        assert cause in notices[-1] and settling.question.problem == (7, 8, None)


def test_a_long_heading_does_not_push_the_diagram_down(window, driver, page, settling):
    page.state.change_settings({"input_noise": 0.01})  # which brings a fourth tab
    for width in (1024, 1280):
        window.resize(width, 720)
        tops = set()
        for problem in ("1+1", "9+8=16"):
            settling.ask(problem)
            driver.wait_until_idle()
            tops.add(page.views.y())
        assert len(tops) == 1


def test_subtraction_is_typed_and_stays_subtraction(driver, page, settling):
    driver.enter(page.problem, "15-7")
    assert "15 − 7 = 8 ✓" in at_frame(driver)
    settling.ask_fact(0)
    assert "2 − 1 = 1 ✓" in at_frame(driver)
    page.state.change_settings({"operation": "multiplication", "max_epochs": 1, "tutor_epochs": 0})
    driver.wait_until_idle()
    assert settling.question.problem == (7, 8, None)


def test_problems_race_and_a_rival_code_trains_by_itself_under_a_veil(driver, page, settling):
    driver.click("Why slower?")
    driver.enter(page.rival, "2+3=5")
    settling.damage(cut=0.05)
    at_frame(driver)
    expected = mentalbm.ask(settling.intact.damaged(Lesion(cut=0.05)), "2+3=5")
    assert np.array_equal(settling.settled[1].trajectory.visible, expected.visible)
    page.state.change_settings({"max_epochs": 7, "tutor_epochs": 0})
    driver.wait_until_idle()
    settling.race("log")
    page.catch_up()
    assert page.views.main.busy and page.views.main.figure
    driver.click("Details", page.views.main)
    at_frame(driver)
    *_, rival = panels_of(page.views.main.figure.content)
    expected = mentalbm.ask(mentalbm.train("log", max_epochs=7, tutor_epochs=0), "7+8")
    assert np.array_equal(rival.trajectory.visible, expected.visible) and not page.views.main.busy


def test_numbers_and_a_proposed_answer_are_dragged(driver, page, settling):
    view = page.views.main
    for slot, start, end, asked, said in (
        (0, 7, 2, (2, 8, None), "2 + 8 = 10 ✓"),
        (2, 1, 11, (2, 8, 11), "says false ✓"),
        (1, 8, 9, (2, 9, 11), "says true ✓"),
        (2, 11, 0, (2, 9, None), "2 + 9 = 11 ✓"),
    ):
        place = places(view, view.height() - 90, view.height() - 50)
        QTest.mousePress(view.canvas, LEFT, pos=place["number", slot, start])
        QTest.mouseMove(view.canvas, place["number", slot, end])
        assert settling.question.problem == asked and said in at_frame(driver)  # before release
        QTest.mouseRelease(view.canvas, LEFT, pos=place["number", slot, end])


def test_keys_move_each_number_as_far_as_the_table_goes(driver, settling):
    for problem, keys, reached in (
        ("8+8", "↑↑n↓n", "9 + 7"),
        ("7+8", "↑↑n", "7 + 8 = 16"),
        ("15-7", "↑n↑↑↑n", "17 − 8"),
        ("3+?=5", "↑↑", "4 + ? = 5"),
    ):
        settling.ask(problem)
        for key in keys:
            driver.press({"↑": Key.Key_Up, "↓": Key.Key_Down, "n": Key.Key_N}[key])
        assert settling.asked.problem_name == reached


def test_a_hidden_unit_is_picked_by_its_picture_and_held_until_released(driver, page, settling):
    driver.press(Key.Key_I)
    driver.wait_until_idle()
    view = page.views.table
    unit, place = places(view, 100, 101).popitem()
    QTest.mouseClick(view.canvas, LEFT, pos=place)
    driver.wait_until_idle()
    gallery, responses = view.figure.content, settling.intact.next_phases()[1]
    assert settling.question.selected == ("hidden", gallery.selected) == unit
    assert gallery.pictures[unit[1]][gallery.marked] == responses[6 * 9 + 7, unit[1]]
    driver.press(Key.Key_Down, page.unit_bar.pins)
    assert "set by hand" in at_frame(driver)
    assert settling.settled[0].trajectory.hidden[:, unit[1]].min() == 1
    driver.click("Release 1 unit")
    assert "by hand" not in at_frame(driver)


def test_damage_shows_at_once_and_never_reaches_the_live_network(driver, page, settling):
    live, edits, bar = settling.intact, [], page.damage_bar
    weights = {name: array.copy() for name, array in live.state().items()}
    page.state.edited.connect(lambda: edits.append(True))
    for kind in KINDS:
        assert not bar.isVisible()
        driver.press(Key.Key_D)
        bar.sliders[kind].setValue(55)
        driver.press(Key.Key_Right, bar.sliders[kind])
        at_frame(driver)
        right = live.damaged(Lesion(**{kind: 0.6})).recall().correct.sum()
        assert right < 81 and f"Damaged: {right} of 81" in page.views.table.figure.title
        driver.press(Key.Key_D)  # the sliders go, the warning stays
        assert bar.isVisible() and "60%" in bar.status.text()
        driver.press(Key.Key_H)
        assert "7 + 8 = 15 ✓" in at_frame(driver)
    assert settling.asked.network is page.workspace.training.network is live and not edits
    np.testing.assert_equal(live.state(), weights)


def test_a_hidden_unit_is_silenced_by_a_click_or_by_keys(driver, page, settling):
    driver.click("Damage")
    driver.wait_until_idle()
    (_, clicked), place = places(page.views.main, 80, 112).popitem()
    QTest.mouseClick(page.views.main.canvas, LEFT, pos=place)
    for key in (Key.Key_U, Key.Key_X):
        driver.press(key)
    at_frame(driver)
    assert settling.question.lesion.units == {0, clicked}
    assert settling.settled[0].trajectory.hidden[:, [0, clicked]].max() < 1e-6
    driver.click("Restore")
    assert settling.question.lesion.units == {clicked}


def test_a_lesion_outlasts_rewinding_and_bad_amounts_but_not_its_network(driver, page, settling):
    settling.damage(cut=0.2)
    for bad in ({"noise": 2}, {"burn": 0.5}, {"cut": "some"}):
        with pytest.raises(InputError):
            settling.damage(**bad)
    settling.toggle_silence(("hidden", 64))
    page.rewind.slider.setValue(3)
    early = page.workspace.training.history.checkpoints[3]
    assert f"round {early.epoch}, damaged" in at_frame(driver)
    expected = early.damaged(Lesion(cut=0.2)).recall().answers
    assert np.array_equal(settling.settled[0].recall.answers, expected)

    settling.visit(early, "an early one", (2, 2, None))
    assert "damaged" not in at_frame(driver) and "an early one" in page.banner.message.text()
    with pytest.raises(InputError, match="live network"):
        settling.race("bar")
    driver.click("Back to the live network")
    settling.damage(cut=0.2)
    assert settling.live_lesion.cut and settling.intact is early
    page.state.choose_code("bar")
    assert settling.question.lesion == Lesion()


def test_every_earlier_model_is_drawn_alone_and_in_a_race(driver, page, settling):
    for name, model in MODELS.items():
        *_, (last,) = train([model.create(0)], until=2)
        settling.visit(None, problem=page.workspace.training.network.task.parse("1+1=3"))
        settling.select(("hidden", 1))
        settling.visit(last.network, model.title)
        assert f"{model.title}, round 2" in at_frame(driver, 1) and not settling.question.selected
        driver.screenshot(name)
        assert all(figure.caption.startswith(model.title) for figure in page.figures())
        assert b"second" in formats.svg(architecture_figure(last.network), formats.ExportOptions())
        with pytest.raises(InputError, match="can be damaged"):
            settling.damage(cut=0.1)
        with pytest.raises(InputError, match="judge"):
            settling.ask(f"2{last.network.task.sign}2=4")
        driver.press(Key.Key_W)
        at_frame(driver)
        assert len(settling.settled) == 2
        driver.screenshot(name)
        driver.press(Key.Key_W)


def test_noise_brings_trials_and_leaves_the_curve_from_before_as_a_ghost(driver, page, notices):
    settling, plot = page.workspace.settling, page.views.plot
    driver.press(Key.Key_A)
    assert "noise" in notices[0]
    before = settling.settled[0].trajectory
    page.state.change_settings({"input_noise": 0.1})
    at_frame(driver)
    ghost, now = plot.figure.content.series
    assert ghost.y.tolist() == before.change.tolist() != now.y.tolist()
    driver.enter(page.problem, "7+8")
    assert "trial 2" in at_frame(driver)
    settling.ask("1+1")
    at_frame(driver)
    assert len(plot.figure.content.series) == 1
    driver.click("Ask 50 times")
    at_frame(driver)
    assert sum(bars.y.sum() for bars in plot.figure.content.parts[1].series) == 50


def test_the_projector_shows_the_network_and_one_plot_and_no_time_too_soon(driver, page, settling):
    assert len(page.figures()) == 3
    page.appearance.set_projector(True)
    spans = set()
    for problem in ("7+8", "4+5"):
        settling.ask(problem)
        assert "settled" not in at_frame(driver, 4) and page.player.reached() == []
        assert page.shown_views() == [page.views.main, page.views.plot]
        spans.add(page.views.plot.figure.content.x.span)
    assert len(spans) == 1


def test_holding_a_unit_that_was_just_closed_holds_nothing(driver, page, settling):
    driver.wait_until_idle()
    page.unit_bar.pins.activated.emit(1)  # its list was still open
    driver.wait_until_idle()
    assert not settling.question.pins and settling.settled[0].trajectory.answer == 15
