"""The Lab page and its part of the workspace."""

import csv
import io
import json
from dataclasses import replace
from functools import cache

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from mentalbm.charts import panels_of
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, finish
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.model.presets import PRESETS
from mentalbm.model.settings import SETTINGS, resolve
from mentalbm.storage.lab_results import result_to_json
from ui.export import formats
from ui.figures.lab import result_figures
from ui.workspace import lab as lab_module

BRIEF = {"max_epochs": 20}
SMALL = {"networks": 2, "codes": "numerosity,symbolic"}


@cache
def unseen():
    experiment = get_experiment("unseen")
    return finish(experiment.reports(experiment.setup(resolve(changes=BRIEF), 0, SMALL)))


@pytest.fixture
def lab(driver):
    """The page with a current result of `unseen`."""
    lab = driver.workspace.lab
    driver.workspace.state.change_settings(BRIEF)
    lab.restore({"options": {"unseen": SMALL}, "results": {"unseen": result_to_json(unseen())}})
    driver.open_page("lab")
    return lab


@pytest.fixture
def scripted(monkeypatch):
    """Gives every experiment other work to do."""

    def script(work):
        def get(name):
            return replace(get_experiment(name), work=work)

        monkeypatch.setattr(lab_module, "get_experiment", get)

    return script


def endless(setup):
    while True:
        yield Progress(0.5)


def test_a_run_by_keys_gives_the_commands_own_result(driver, window):
    lab, edits = driver.workspace.lab, []
    driver.workspace.state.change_settings(BRIEF)
    driver.open_page("lab")
    while lab.selected != "unseen":
        driver.press(Qt.Key.Key_Down)
    assert not window.page.figures()
    lab.set_options(SMALL)
    driver.workspace.state.edited.connect(lambda: edits.append(True))
    driver.press(Qt.Key.Key_Space)
    assert driver.button("Cancel")
    driver.wait_until_idle()
    assert lab.current() == unseen()
    assert edits
    assert window.page.result.sentence.text() == unseen().findings.sentence
    titles = []
    for _ in range(4):
        titles += [figure.title for figure in window.page.figures()]
        driver.press(Qt.Key.Key_Right)
        driver.wait_until_idle()
    assert titles == [figure.title for figure in lab.figures()]
    lab.ensure()
    assert not lab.running


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (
            lambda w: w.state.change_settings({"threshold": 0.1}),
            f"{SETTINGS['threshold'].label} was 0.03 and is now 0.1",
        ),
        (lambda w: w.lab.set_options({"networks": 3}), "Networks was 2 and is now 3"),
        (lambda w: w.lab.new_seeds(), "the seed was 0 and is now 2"),
        (
            lambda w: w.state.choose_preset("noisy"),
            f"the model was “{PRESETS['standard'].title}” and is now “{PRESETS['noisy'].title}”",
        ),
    ],
)
def test_an_old_result_never_passes_as_current(driver, window, lab, change, said):
    assert lab.current()
    change(driver.workspace)
    driver.wait_until_idle()
    assert lab.current() is None
    assert window.page.banner.message.text() == f"Outdated: {said}."
    assert window.page.result.sentence.text().startswith("Outdated")
    assert all("earlier settings" in figure.caveat for figure in lab.figures())


def test_changes_that_do_not_touch_an_experiment_leave_it_current(driver, lab):
    driver.workspace.state.choose_code("bar")
    driver.workspace.state.new_seed()
    driver.workspace.state.change_settings({"held_out": 0.5})  # the experiment replaces this one
    assert lab.current()


def test_runs_take_turns_and_cancelling_keeps_the_old_result(driver, window, lab, scripted):
    scripted(endless)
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
    assert lab.results == {"unseen": unseen()}


def test_a_failed_run_says_why_and_keeps_the_old_result(driver, window, lab):
    driver.workspace.state.change_settings({"learning_rate": 100, "weight_decay": 1})
    lab.run()
    driver.wait_until_idle()
    assert "The run failed. Training diverged" in window.page.banner.message.text()
    assert lab.outdated()
    driver.workspace.state.reset_settings()
    driver.wait_until_idle()
    assert "failed" not in window.page.banner.message.text()


def test_options_are_checked_where_they_are_typed(driver, window, lab):
    driver.press(Qt.Key.Key_O)
    card = window.page.options
    driver.enter(card.controls["share"], "2")
    assert "Facts left out must be a number from 0.05 to 0.9" in card.problem.text()
    assert lab.current()
    driver.enter(card.controls["share"], "0,3")
    assert lab.options()["share"] == 0.3
    with pytest.raises(InputError, match="colour"):
        lab.set_options({"share": 0.4, "colour": 1})
    assert lab.options()["share"] == 0.3


def test_options_that_do_not_go_together_are_explained(driver, window, lab):
    lab.select("sweep")
    lab.set_options({"values": "8"})
    driver.wait_until_idle()
    assert "at least two different values" in window.page.banner.message.text()
    with pytest.raises(InputError):
        lab.run()
    lab.set_options({"setting": "threshold"})
    assert lab.options()["values"] == ""
    assert not lab.obstacle()


def test_saved_state_comes_back_with_what_a_later_version_added(lab, open_window):
    saved = json.loads(json.dumps(lab.saved(), allow_nan=False))
    saved["results"]["telepathy"] = {"anything": 1}
    other = open_window().workspace
    assert other.lab.saved() == {}
    other.state.choose_preset("standard")
    other.state.change_settings(BRIEF)
    other.lab.restore(saved)
    assert other.lab.current("unseen") == unseen()
    assert other.lab.saved() == saved


@pytest.mark.parametrize(
    "bad",
    [
        [],
        {"results": 3},
        {"results": {"unseen": {"experiment": "unseen"}}},
        {"options": {"unseen": {"networks": 0}}},
        {"options": {"unseen": "many"}},
        "misfiled",
    ],
)
def test_unreadable_saved_state_changes_nothing(lab, bad):
    before = lab.saved()
    with pytest.raises(InputError, match="Cannot read"):
        lab.restore({"results": {"damage": result_to_json(unseen())}} if bad == "misfiled" else bad)
    assert lab.saved() == before


def test_figures_mark_partial_tables_and_export_the_results_numbers(qapp):
    figure = result_figures(unseen())[0]
    symbolic = next(panels_of(figure.content)).series[1]
    assert list(symbolic.hollow) == [True]
    assert b"partial table" in formats.svg(figure, formats.Sheet())
    text = formats.csv(figure, formats.Sheet()).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    plotted = [s.y[0] for panel in unseen().findings.charts[0].panels for s in panel.series]
    assert [float(row["x"]) for row in rows] == pytest.approx(plotted)
    assert rows[1]["name"] == "Symbolic (partial table)"


@pytest.mark.parametrize("name", ["damage", "sweep", "recognition", "practice", "learnability"])
def test_each_kind_of_chart_is_drawn_in_little_room_and_in_much(qapp, name):
    small = {"networks": 1, "lesions": 1, "codes": "bar", "values": "4,8"}
    experiment = get_experiment(name)
    options = {each.name: small[each.name] for each in experiment.options if each.name in small}
    setup = experiment.setup(resolve(changes={"max_epochs": 3, "max_steps": 5}), 0, options)
    result = finish(experiment.reports(setup))
    for figure in [*result_figures(result, 20)[:-1], *result_figures(result)]:
        assert figure.description
        picture = formats.image(figure, formats.Sheet(320, 200))
        assert len({picture.pixel(x, y) for x in range(0, 320, 4) for y in range(200)}) > 5


def test_every_control_has_a_name_and_stays_inside_a_small_window(driver, window, lab):
    window.resize(1024, 768)
    window.side.display("settings")
    window.page.options_button.click()
    for name in experiments():
        lab.select(name)
        driver.wait_until_idle()
        page = window.page
        for each in page.findChildren(QWidget):
            if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus:
                assert each.accessibleName() or each.focusProxy()
                assert page.rect().contains(each.mapTo(page, each.rect().bottomRight()))


def test_tab_goes_into_the_options_and_the_focus_comes_back_when_they_close(driver, window, lab):
    driver.click("Options")
    window.page.options_button.setFocus()
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert window.focusWidget() is window.page.options.controls["share"]
    driver.click("Options")
    assert window.focusWidget() is window.page.run_button


def test_a_model_can_be_watched_without_a_run_and_the_wait_can_be_stopped(driver, window, lab):
    with pytest.raises(InputError):
        lab.watch("bsb")  # not one of this experiment's
    lab.select("earlier-models")
    lab.watch("boltzmann")
    driver.click("Stop")
    driver.wait_until_idle()
    assert driver.workspace.state.page == "lab"
    lab.set_options({"seed": 4})
    lab.watch("bsb")
    driver.wait_until_idle()
    assert driver.workspace.state.page == "settle"
    assert driver.workspace.settling.settled[0].network.seed == 4
    assert not lab.watching
