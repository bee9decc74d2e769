"""The Settle page: asking, races, visitors, pins, rewinding and damage."""

from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import mentalbm
from mentalbm.analysis.history import History, train_watched
from mentalbm.charts import panels_of
from mentalbm.errors import InputError
from mentalbm.model.damage import Lesion
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.families import create_network
from mentalbm.model.settings import resolve
from mentalbm.model.training import train
from ui.export import formats
from ui.figures.diagram import architecture_figure

Key = Qt.Key


@cache
def history(code):
    """Numerosity to mastery; any other code for a few epochs."""
    latest = History.begin(create_network(code, resolve(), 0))
    for shown in filter(None, train_watched(latest)):
        latest = shown
        if code != "numerosity" and latest.network.epoch == 5:
            break
    return latest


@pytest.fixture
def settling(driver):
    driver.workspace.training.restore({code: history(code) for code in ("numerosity", "bar")})
    driver.open_page("settle")
    return driver.workspace.settling


def finished(driver):
    """What the diagram says at the end of the settling."""
    driver.wait_until_idle()
    driver.window.page.player.seek(10_000)
    return driver.window.page.diagram.accessibleDescription()


def test_it_never_opens_on_an_untrained_network(driver, window):
    driver.open_page("settle")
    assert window.workspace.settling.settled[0].trajectory.answer == 15
    assert not window.workspace.document.unsaved


@pytest.mark.parametrize(
    ("text", "said"),
    [("12+3", "operands run from 1 to 9"), ("seven", "Cannot read"), ("7x8", "learnt addition")],
)
def test_a_bad_problem_is_explained_and_the_last_one_stays(
    driver, window, settling, notices, text, said
):
    driver.enter(window.page.problem, text)
    assert said in notices[0]
    assert settling.problem == (7, 8, None)


def test_problems_and_codes_race(driver, window, settling):
    driver.press(Key.Key_R)
    finished(driver)
    first, second = (runner.trajectory.steps for runner in settling.settled)
    assert window.page.diagram.figure.title.startswith(f"7 + 8 is {first - second} steps slower")
    settling.race("bar")
    driver.click("Details", window.page.diagram)
    finished(driver)
    *_, rival = panels_of(window.page.diagram.figure.content)
    assert rival.trajectory.steps == history("bar").network.settle((7, 8, None)).steps


def test_a_rival_code_trains_by_itself_under_a_veil(driver, window, settling):
    driver.workspace.state.change_settings({"max_epochs": 7, "tutor_epochs": 0})
    driver.wait_until_idle()
    settling.race("log")
    window.page.catch_up()
    assert window.page.diagram.busy and window.page.diagram.figure
    driver.wait_until_idle()
    rival = settling.settled[1].network
    assert (rival.code, rival.epoch, window.page.diagram.busy) == ("log", 7, False)


def place_of(view, pick):
    points = (QPointF(x, y) for y in range(0, view.height(), 6) for x in range(0, view.width(), 5))
    return next(p for p in points if (hit := view.drawing.probe(p)) and hit.pick == pick).toPoint()


def test_numbers_and_a_proposed_answer_are_dragged(driver, window, settling):
    view, left = window.page.diagram, Qt.MouseButton.LeftButton
    for slot, start, end, asked, said in (
        (0, 7, 2, (2, 8, None), "2 + 8 = 10 ✓"),
        (2, 1, 11, (2, 8, 11), "says false ✓"),
        (1, 8, 9, (2, 9, 11), "says true ✓"),
        (2, 11, 0, (2, 9, None), "2 + 9 = 11 ✓"),
    ):
        here, there = (place_of(view, ("number", slot, number)) for number in (start, end))
        QTest.mousePress(view.canvas, left, pos=here)
        QTest.mouseMove(view.canvas, there)
        assert settling.problem == asked and said in finished(driver)  # before it is let go
        QTest.mouseRelease(view.canvas, left, pos=there)


@pytest.mark.parametrize(
    ("problem", "keys", "reached"),
    [
        ("8+8", "↑↑n↓", "9 + 7"),
        ("7+8", "nn↑↑", "7 + 8 = 16"),
        ("15-7", "↑n↑↑↑", "17 − 8"),
        ("3+?=5", "↑↑", "4 + ? = 5"),
    ],
)
def test_keys_move_each_number_as_far_as_the_table_goes(driver, settling, problem, keys, reached):
    settling.ask(problem)
    for key in keys:
        driver.press({"↑": Key.Key_Up, "↓": Key.Key_Down, "n": Key.Key_N}[key])
    assert settling.intact.task.describe(settling.problem) == reached


def test_an_equation_is_judged_in_a_race_with_damage_and_with_noise(
    driver, window, settling, monkeypatch
):
    monkeypatch.setattr("ui.workspace.settling._SECONDS_A_TRIAL", 0)
    page, network = window.page, settling.network
    driver.enter(page.problem, "7+8=16")
    assert f"says false ✓ in {mentalbm.ask(network, '7+8=16').steps} steps" in finished(driver)
    assert page.diagram.figure.caveat and not page.table.figure.caveat
    assert "7+8=16" in page.diagram.figure.repeat().command
    settling.race("2+3=5")
    settling.damage(cut=0.05)
    finished(driver)
    expected = mentalbm.ask(network.damaged(Lesion(cut=0.05)), "2+3=5")
    assert np.array_equal(settling.settled[1].trajectory.visible, expected.visible)

    settling.heal()
    driver.workspace.state.change_settings({"input_noise": 0.3})
    driver.wait_until_idle()
    settling.ask_many()
    driver.wait_until_idle()
    fooled = settling.network.judge(np.array([[7, 8, 16]]), 50).said_true.sum()
    right, wrong = list(panels_of(page.plot.figure.content))[1].series
    assert (right.y.tolist(), wrong.y.tolist()) == ([50 - fooled], [fooled])


def test_the_resting_diagram_draws_what_inhibits_as_well(driver, window, settling):
    finished(driver)
    (drawing,) = window.page.diagram.drawing.panels
    assert {np.sign(strength) for _, strength in drawing._links} == {-1, 1}


def test_a_hidden_unit_is_picked_by_its_picture(driver, window, settling):
    driver.press(Key.Key_I)
    driver.wait_until_idle()
    view = window.page.table
    QTest.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=place_of(view, ("hidden", 5)))
    driver.wait_until_idle()
    gallery = view.figure.content
    assert settling.selected == ("hidden", gallery.selected) == ("hidden", 5)
    assert gallery.pictures[5][gallery.marked] == settling.network.next_phases()[1][6 * 9 + 7, 5]


def test_a_pin_holds_a_unit_until_it_is_released(driver, window, settling):
    driver.press(Key.Key_U)
    driver.press(Key.Key_Down, window.page.unit_bar.pins)
    assert "set by hand" in finished(driver)
    assert settling.settled[0].trajectory.hidden[:, 0].min() == 1
    driver.click("Release 1 unit")
    assert "by hand" not in finished(driver)


def test_rewinding_asks_an_earlier_network_and_keeps_the_lesion(driver, window, settling):
    settling.damage(cut=0.2)
    window.page.rewind.slider.setValue(3)
    early = history("numerosity").checkpoints[3]
    assert f"round {early.epoch}, damaged" in finished(driver)
    expected = early.damaged(Lesion(cut=0.2)).recall().answers
    assert np.array_equal(settling.settled[0].recall.answers, expected)


@pytest.mark.parametrize("kind", ["silence", "cut", "shrink", "noise"])
def test_damage_shows_at_once_and_never_reaches_the_live_network(driver, window, settling, kind):
    live, edits = driver.workspace.training.network, []
    weights = {name: array.copy() for name, array in live.state().items()}
    driver.workspace.state.edited.connect(lambda: edits.append(True))
    assert not window.page.damage_bar.isVisible()
    driver.press(Key.Key_D)
    for _ in range(12):
        driver.press(Key.Key_Right, window.page.damage_bar.sliders[kind])
    driver.wait_until_idle()
    right = live.damaged(Lesion(**{kind: 0.6})).recall().correct.sum()
    assert right < 81
    assert f"Damaged: {right} of 81 right" in window.page.table.accessibleDescription()
    assert all("Damaged" in figure.caveat for figure in window.page.figures())

    driver.press(Key.Key_D)  # the sliders go, the warning stays
    assert "60%" in window.page.damage_bar.status.text()
    assert window.page.damage_bar.isVisible()
    driver.press(Key.Key_H)
    assert "7 + 8 = 15 ✓" in finished(driver)
    assert not window.page.damage_bar.isVisible()
    assert settling.network is driver.workspace.training.network is live
    assert all(np.array_equal(live.state()[name], array) for name, array in weights.items())
    assert not edits


def test_a_hidden_unit_is_silenced_by_a_click_or_by_keys(driver, window, settling):
    driver.click("Damage")
    driver.wait_until_idle()
    view = window.page.diagram
    QTest.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=place_of(view, ("hidden", 3)))
    for key in (Key.Key_U, Key.Key_X):
        driver.press(key)
    finished(driver)
    assert settling.lesion.units == {0, 3}
    assert settling.settled[0].trajectory.hidden[:, [0, 3]].max() < 1e-6
    driver.click("Restore")
    assert settling.lesion.units == {3}


def test_bad_damage_is_refused_and_another_code_starts_whole(driver, settling):
    settling.damage(noise=0.5)
    for bad in ({"noise": 2}, {"burn": 0.5}, {"cut": "some"}):
        with pytest.raises(InputError):
            settling.damage(**bad)
    with pytest.raises(InputError):
        settling.toggle_silence(64)
    assert settling.lesion == Lesion(noise=0.5)
    driver.workspace.state.choose_code("bar")
    assert "damaged" not in finished(driver)


def test_a_visitor_leaves_the_live_network_alone(driver, window, settling):
    settling.damage(cut=0.5)
    settling.visit(history("numerosity").at(50), "an early one", (2, 2, None))
    assert "damaged" not in finished(driver)
    assert "an early one" in window.page.banner.message.text()
    with pytest.raises(InputError, match="live network"):
        settling.race("bar")
    driver.click("Back to the live network")
    assert "2 + 2 = 4 ✓" in finished(driver)


@pytest.mark.parametrize("name", MODELS)
def test_every_earlier_model_is_drawn_alone_and_in_a_race(driver, window, settling, name):
    model = MODELS[name]
    *_, (last,) = train([model.create(0)], until=2)
    settling.select(("hidden", 1))
    settling.ask("1+1=3")
    settling.visit(last.network, model.title)
    assert f"{model.title}, round 2" in finished(driver)
    assert last.network.task.fact_index(settling.problem) >= 0
    window.page.player.seek(1)
    driver.screenshot(name)
    assert all(figure.caption.startswith(model.title) for figure in window.page.figures())
    assert model.title.encode() in formats.svg(window.page.diagram.figure, formats.ExportOptions())
    with pytest.raises(InputError, match="can be damaged"):
        settling.damage(cut=0.1)
    assert b"second" in formats.svg(architecture_figure(last.network), formats.ExportOptions())
    with pytest.raises(InputError, match="judge"):
        settling.ask(f"2{last.network.task.sign}2=4")
    driver.press(Key.Key_R)
    finished(driver)
    driver.screenshot(name)
    assert len(settling.settled) == 2


def test_the_humanlike_model_shows_its_reading_and_says_that_it_was_fitted(
    driver, window, settling
):
    settling.visit(mentalbm.train("dual", preset="humanlike"), "a study's own", (7, 8, None))
    assert "7 + 8 = 15 ✓" in finished(driver)
    window.page.player.seek(0)
    (diagram,) = panels_of(window.page.diagram.figure.content)
    assert list(diagram.captions.values()) == ["reads 7", "reads 8"]
    for figure in window.page.figures():
        assert "Fitted to people" in figure.caption and "fitted" in figure.caveat
        assert figure.settings["preset"] == "humanlike"
