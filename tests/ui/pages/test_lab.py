"""The Lab page and its part of the workspace."""

import json
from dataclasses import replace
from functools import cache

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from mentalbm.charts import code_colour, panels_of
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.model.settings import SETTINGS, resolve
from mentalbm.storage.dataclass_json import write
from tests.lab.running import run
from tests.ui.driver import finish
from ui.workspace import lab as lab_module

BRIEF = {"max_epochs": 10, "tutor_epochs": 0, "hidden_units": 8}
SMALL = {"networks": 2, "codes": "numerosity,symbolic"}


@cache
def saved_result(name="unseen", **options):
    return write(run(name, BRIEF, "connected", **options or SMALL))


def with_a_result(workspace):
    workspace.state.change_settings(BRIEF)
    workspace.lab.restore({"options": {"unseen": SMALL}, "results": {"unseen": saved_result()}})
    return workspace.lab


@pytest.fixture
def lab(driver):
    """The page with a current result of `unseen`."""
    lab = with_a_result(driver.workspace)
    driver.open_page("lab")
    return lab


def endless(setup):
    while True:
        yield Progress(0.5)


def choose(button, place):
    button.menu().aboutToShow.emit()
    button.menu().actions()[place].trigger()


def test_the_questions_keep_to_one_row_and_all_stay_within_reach(driver, window, lab):
    page, offered = window.page, [name for name, its in experiments().items() if its.offered]
    assert offered[:5] == ["fragility", "damage", "practice", "signatures", "earlier-models"]
    for width in (900, 500, 380):
        page.setFixedWidth(width)
        driver.wait_until_idle()
        tabs, reached = [tab for tab in page.list.buttons() if tab.isVisible()], []
        for place in range(len(offered)):
            tabs[place].click() if place < len(tabs) else choose(page.more, place - len(tabs))
            reached.append(lab.selected)
        driver.wait_until_idle()
        assert reached == offered and page.more.y() < tabs[0].geometry().bottom()
        assert len(tabs) == 5 or width < 900
        assert page.more.isChecked() and not any(tab.isChecked() for tab in tabs)


def test_a_run_by_keys_gives_the_commands_own_result(driver, window, lab):
    edits = []
    lab.restore({"options": {"unseen": SMALL}})
    driver.press(Qt.Key.Key_Up)
    driver.press(Qt.Key.Key_Down)
    driver.wait_until_idle()
    assert not window.page.figures()
    driver.workspace.state.edited.connect(lambda: edits.append(True))
    driver.press(Qt.Key.Key_Space)
    driver.wait_until_idle()
    assert write(lab.current()) == saved_result() and edits
    titles = []
    for _ in range(3):
        titles += [figure.title for figure in window.page.figures()]
        driver.press(Qt.Key.Key_Right)
        driver.wait_until_idle()
    assert titles == [figure.title for figure in lab.figures()]
    assert titles[0] == lab.current().findings.headline
    lab.show("method")
    driver.wait_until_idle()
    assert lab.experiment.method in window.page.chart.details.toPlainText()
    lab.ensure()
    assert not lab.running


def test_an_old_result_never_passes_as_current(driver, window, lab):
    def said():
        driver.wait_until_idle()
        assert lab.current() is None and all("earlier" in f.caveat for f in lab.figures())
        return window.page.banner.message.text()

    driver.workspace.state.choose_code("bar")
    driver.workspace.state.new_seed()
    driver.workspace.state.change_settings({"held_out": 0.5})  # the experiment replaces this one
    assert lab.current()
    lab.new_seeds()
    assert "First network was 0 and is now 2" in said()
    lab.set_options({"seed": 0, "networks": 3})
    assert "Networks was 2 and is now 3" in said() and "First" not in said()
    driver.workspace.state.change_settings({"threshold": 0.1})
    assert f"{SETTINGS['threshold'].label} was 0.03 and is now 0.1" in said()
    driver.workspace.state.choose_preset("noisy")
    assert resolve().origin.title in said()
    driver.workspace.state.choose_preset("connected")
    driver.workspace.state.change_settings(BRIEF)
    older = saved_result() | {"repeatable": False}
    lab.restore({"options": {"unseen": SMALL}, "results": {"unseen": older}})
    assert "earlier version" in said() and not any(figure.repeat for figure in lab.figures())


def test_runs_take_turns_and_cancelling_keeps_the_old_result(driver, window, lab, monkeypatch):
    before = dict(lab.results)
    monkeypatch.setattr(
        lab_module, "get_experiment", lambda name: replace(get_experiment(name), work=endless)
    )
    lab.run()
    driver.wait_until(lambda: window.page.progress.value() == 500, "progress")
    lab.select("damage")
    lab.ensure()
    driver.wait_until(lambda: window.page.progress.value() == 0, "a wait")
    assert list(lab.queue) == ["unseen", "damage"]
    lab.cancel("unseen")
    assert lab.running == "damage"
    driver.press(Qt.Key.Key_X)
    driver.wait_until_idle()
    assert not lab.queue
    assert lab.results == before


def test_a_failed_run_says_why_and_keeps_the_old_result(driver, window, lab):
    state = driver.workspace.state
    state.change_settings({"learning_rate": 100, "weight_decay": 1, "max_epochs": 50})
    lab.run()
    driver.wait_until_idle()
    assert "The run failed. Training diverged" in window.page.banner.message.text()
    assert lab.results and not lab.current()
    state.reset_settings()
    driver.wait_until_idle()
    assert "failed" not in window.page.banner.message.text()


def test_options_are_checked_where_they_are_typed(driver, window, lab, notices):
    driver.press(Qt.Key.Key_O)
    card = window.page.cards[lab.selected]
    driver.enter(card.controls["share"].lineEdit(), "2")
    assert "Facts left out must be a number from 0.05 to 0.9" in notices[-1]
    assert lab.current()
    driver.enter(card.controls["share"].lineEdit(), "0,3")
    assert lab.options()["share"] == 0.3
    with pytest.raises(InputError, match="colour"):
        lab.set_options({"share": 0.4, "colour": 1})
    assert lab.options()["share"] == 0.3
    driver.enter(card.controls["seed"].lineEdit(), "1,000")
    assert lab.options()["seed"] == 1000


def test_options_that_do_not_go_together_are_explained(driver, window, lab):
    lab.select("sweep")
    lab.set_options({"values": "8"})
    driver.wait_until_idle()
    assert "2 to 12 values" in window.page.banner.message.text()
    with pytest.raises(InputError):
        lab.run()
    lab.set_options({"setting": "threshold"})
    assert lab.options()["values"] == ""
    assert not lab.obstacle()


def test_saved_state_comes_back_and_what_is_unreadable_changes_nothing(bare_workspace):
    lab = with_a_result(bare_workspace)
    before = json.loads(json.dumps(lab.saved(), allow_nan=False))
    lab.restore({})
    assert lab.saved() == {}
    later = {"unseen": SMALL | {"newer": 1}, "telepathy": {"anything": 1}}
    lab.restore(before | {"options": later})
    for bad in (
        {"results": 3},
        {"options": {"unseen": {"networks": 0}}},
        {"options": {"unseen": "many"}},
    ):
        with pytest.raises(InputError, match="Cannot read"):
            lab.restore(bad)
        assert lab.current() and lab.saved() == before


def test_work_without_results_does_not_leave_the_page_empty(fills_pages, bare_workspace):
    lab = with_a_result(bare_workspace)
    bare_workspace.state.show_page("lab")
    finish(bare_workspace)
    lab.restore({"options": {"unseen": SMALL}})
    finish(bare_workspace)
    assert write(lab.current()) == saved_result()


def test_every_control_has_a_name_and_stays_inside_a_small_window(driver, window, lab):
    window.resize(1024, 768)
    window.side.display("settings")
    window.page.options_button.click()
    for name in experiments():
        lab.select(name)
        driver.wait_until_idle()
        page = window.page
        for widget in page.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                assert widget.accessibleName() or widget.focusProxy()
                assert page.rect().contains(widget.mapTo(page, widget.rect().bottomRight()))


def test_tab_goes_into_the_options_and_the_focus_comes_back_when_they_close(driver, window, lab):
    driver.click("Options")
    window.page.options_button.setFocus()
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert window.focusWidget() is window.page.cards[lab.selected].controls["share"]
    driver.click("Options")
    assert window.focusWidget() is window.page


def test_a_model_can_be_watched_without_a_run_and_the_wait_can_be_stopped(driver, window, lab):
    assert not window.page.watch.isVisible()
    lab.select("earlier-models")
    choose(window.page.watch, 0)
    driver.click("Stop")
    driver.wait_until_idle()
    assert driver.workspace.state.page == "lab"
    lab.set_options({"seed": 4})
    choose(window.page.watch, -1)
    driver.wait_until_idle()
    assert driver.workspace.state.page == "settle"
    assert driver.workspace.settling.settled[0].network.seed == 4
    assert not lab.watched.busy


def test_a_drawn_code_is_chosen_run_edited_and_removed(driver, window, lab):
    codes = driver.workspace.codes
    lab.set_options({"networks": 1, "codes": "bar"})
    driver.click("Options")
    codes.add("numerosity", "Ann, B")
    choose(window.page.cards[lab.selected].controls["codes"], -1)
    lab.run()
    driver.wait_until_idle()
    mine = code_colour(codes.own[0])

    def drawn():
        return [(s.label, s.colour) for s in next(panels_of(lab.figures()[0].content)).series]

    assert lab.current() and drawn() == [("Bar", "bar"), ("Ann, B", mine)]
    codes.mirror()
    driver.wait_until_idle()
    assert window.page.banner.message.text() == "Outdated: the code “Ann, B” was edited."
    codes.mirror()
    assert lab.current()
    codes.remove()
    driver.wait_until_idle()
    assert not lab.current() and lab.options()["codes"] == "bar"
    lab.restore(lab.saved())
    assert drawn() == [("Bar", "bar"), ("Ann, B", mine)]


def test_one_drawn_code_is_followed_when_renamed_and_dropped_when_removed(driver, window, lab):
    lab.select("damage")
    driver.click("Options")
    driver.workspace.codes.add("numerosity", "Mine")
    driver.wait_until_idle()
    choice = window.page.cards[lab.selected].controls["code"]
    choice.activated.emit(choice.findText("Mine"))
    driver.wait_until_idle()
    assert choice.currentText() == lab.setup().drawn[0].name == "Mine"
    driver.workspace.codes.rename("Ann, B")
    assert lab.setup().drawn[0].name == "Ann, B"
    driver.workspace.undo.undo()
    assert lab.setup().drawn[0].name == "Mine"
    driver.workspace.codes.remove()
    choice.activated.emit(choice.findText("Mine"))  # before the redraw
    driver.wait_until_idle()
    assert choice.currentText() == "Numerosity" and not lab.obstacle()


def test_controls_of_the_last_experiment_act_on_that_one_until_they_are_hidden(driver, window, lab):
    lab.select("earlier-models")
    lab.set_options({"networks": 2})
    driver.click("Options")
    card = window.page.cards[lab.selected]
    lab.select("damage")
    lab.set_options({"lesions": 1})
    choose(card.controls["models"], 0)
    assert "boltzmann" not in lab.options("earlier-models")["models"]
    for button in card.stops[-2:]:  # Other networks, Reset
        button.click()
    assert lab.saved()["options"] == {"unseen": SMALL, "damage": {"lesions": 1}}


def test_the_scorecard_is_whole_in_a_small_window_and_a_sign_opens(driver, window, lab):
    window.resize(1024, 768)
    lab.restore({"results": {"signatures": saved_result("signatures", networks=1, trials=10)}})
    driver.wait_until_idle()
    view, marks = window.page.chart, lab.results["signatures"].findings.marks
    assert view.visibleRegion().boundingRect().size() == view.size()
    tile = view.drawing.panel_areas[3].center().toPoint()
    QTest.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=tile)
    driver.wait_until_idle()
    assert view.figure.title.startswith(marks[3].title)
    driver.press(Qt.Key.Key_Period)
    driver.wait_until_idle()
    assert view.figure.title.startswith(marks[4].title)
