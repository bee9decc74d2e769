"""The first screen, worked with real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import mentalbm
from mentalbm.charts import panels_of
from mentalbm.model.drawn import run_of_units
from ui.export import formats
from ui.lessons.script import parse_lesson

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
BRIEF = {"max_epochs": 20, "tutor_epochs": 0}


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def page(window, driver):
    driver.wait_until_idle()
    return window.page


def lanes(page):
    return list(panels_of(page.race.figure.content))


def test_it_opens_on_the_engine_s_own_network_racing_and_leaves_nothing_to_save(window, page):
    workspace, real = window.workspace, mentalbm.train()
    shown = workspace.exploring.answers
    assert shown.network is workspace.training.network
    assert np.array_equal(shown.network.links()[0], real.links()[0])
    assert shown.lengths == [mentalbm.ask(real, problem).steps for problem in ("2+3", "9+8")]
    assert page.race.clock.playing and page.curve.figure.title == "It slows down, as people do"
    assert not workspace.document.unsaved and not workspace.undo.can_undo


def test_the_answer_follows_an_operand_while_it_is_dragged(window, driver, page):
    canvas, field = page.race.canvas, page.race.drawing.panels[0]._fields[0]

    def at(number):
        return QPointF(field.left() + number / 9 * field.width(), field.center().y()).toPoint()

    QTest.mousePress(canvas, LEFT, pos=at(2))
    for number, shown in ((6, 6), (14, 9)):
        QTest.mouseMove(canvas, at(number))
        driver.wait_until(lambda n=shown: lanes(page)[0].reading == str(n + 3), "its answer", 20)
    QTest.mouseRelease(canvas, LEFT, pos=at(14))
    assert window.workspace.exploring.problems == ((9, 3), (9, 8))


def test_keys_and_pointing_at_the_curve_pose_problems(window, driver, page):
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Right):
        driver.press(key)
    assert window.workspace.exploring.problems[0] == (2, 4)
    driver.wait_until_idle()
    plot = page.curve.drawing.panels[0]
    xs, ys = plot._places(plot.spec.series[0])
    place = plot.spec.series[0].x.tolist().index(13)
    QTest.mouseMove(page.curve.canvas, QPointF(xs[place], ys[place]).toPoint())
    assert window.workspace.exploring.problems == ((2, 4), (6, 7))


def test_the_slider_reuses_one_code_and_never_overwrites_the_student_s(window, driver, page):
    workspace, codes = window.workspace, window.workspace.codes
    workspace.state.change_settings(BRIEF)
    for width in (12, 3):
        page.code.slider.setValue(width)
    (slid,) = codes.own
    assert np.array_equal(slid.matrix, run_of_units(3)) and workspace.state.code == slid.name
    codes.mirror()
    codes.rename(f"{slid.name} of mine")
    mine = codes.shown
    page.code.slider.setValue(5)
    codes.set_brightness(0.9)
    assert len(codes.own) == 2 and mine in codes.own and (codes.width, codes.brightness) == (5, 0.9)
    page.code.slider.setValue(18)
    assert workspace.state.code == "numerosity"


def test_one_drag_of_the_slider_is_undone_at_once(bare_workspace):
    codes, undo = bare_workspace.codes, bare_workspace.undo
    undo.set_dragging(True)
    for width in (17, 16, 15):
        codes.set_width(width)
    undo.set_dragging(False)
    undo.undo()
    assert codes.own == () and not undo.can_undo


def test_tutoring_is_told_and_ends_on_the_weights_that_the_command_gives(window, driver, page):
    workspace, settings = window.workspace, {"max_epochs": 50, "tutor_epochs": 120}
    workspace.state.change_settings(settings | {"hidden_units": 6})
    told = []
    workspace.ready.changed.connect(lambda: told.append(workspace.ready.so_far))
    workspace.codes.set_width(4)
    driver.wait_until_idle()
    real = mentalbm.train(workspace.codes.shown, hidden_units=6, **settings)
    assert np.array_equal(workspace.training.network.links()[0], real.links()[0])
    assert any(history and history.tutoring for history in told)
    assert "tutor" in page.headline.lead.text() and "share too few" in page.code.status.text()


def test_every_way_to_break_it_changes_the_curve_and_is_mended(window, driver, page):
    def curve():
        driver.wait_until_idle(paint=False)
        return next(panels_of(page.curve.figure.content)).series[0].y

    whole = curve()
    window.workspace.state.change_settings({"tutor_epochs": 0})
    driver.click("Try to break it")
    for slider in page.breaking.sliders.values():
        slider.setValue(slider.maximum() // 3)
        assert not np.array_equal(curve(), whole)
        driver.click("Mend it")
        assert np.array_equal(curve(), whole)


@pytest.mark.parametrize(
    "steps",
    ["```try\nwidth 18\n```", "## Later\n```do\nsketch\n```\n```try\nstudy\n```"],
    ids=["this step", "a later sketch"],
)
def test_a_prediction_hides_the_curve(window, driver, page, steps):
    window.side.guide.open(parse_lesson(f"# Lesson\n## Step\n```do\npage explore\n```\n{steps}"))
    driver.wait_until_idle()
    network, people = panels_of(page.curve.figure.content)
    assert not network.series and people.series
    assert "r =" not in page.curve.figure.description and not page.caveat.text()


def test_an_export_has_the_caveat_and_the_credit_and_no_invitation(page):
    curve, race = (formats.svg(figure, formats.ExportOptions()) for figure in page.figures())
    assert b"We chose" in curve and b"Faulkenberry" in curve
    assert b"We chose" in race and b"Drag" not in race
