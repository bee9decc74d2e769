from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from mentalbm import storage
from tests.ui.driver import Driver, finish, wait_until
from ui.workspace.saving import from_file
from ui.workspace.work import NamedStudy, new_id

SAMPLES = Path(__file__).parents[2] / "storage"


@pytest.fixture
def workspace(bare_workspace):
    return bare_workspace


@pytest.fixture
def errors(workspace):
    said = []
    workspace.state.noticed.connect(lambda text, kind: kind == "problem" and said.append(text))
    return said


@pytest.fixture
def path(tmp_path):
    return tmp_path / "größer work.mbm"


def test_work_reopens_whole_in_another_window(studied_window, driver, open_window, answers, path):
    before = studied_window.workspace
    before.studies.rename("Tuesday <b>")
    guide = studied_window.side.guide
    guide.open(next(one for one in guide.offered() if one.title.startswith("Settling")))
    guide.forward()
    guide.answer("At the very end")
    driver.wait_until_idle()
    assert studied_window.isWindowModified()
    answers.append(path)
    studied_window.commands["save"].trigger()
    driver.wait_until_idle()
    assert not studied_window.isWindowModified()
    studied_window.shut_down()

    window = open_window()
    assert window.files.recent == [path]
    window.files.open(window.files.recent[0])
    Driver(window, path.parent).wait_until_idle()
    after = window.workspace
    assert (after.state.page, window.side.shown, window.isWindowModified()) == (
        "settle",
        "lessons",
        False,
    )
    assert window.side.lesson_panel.asking.box.toPlainText() == "At the very end"
    assert window.side.lesson_panel.next.text() == "Explain"
    assert list(after.studies.kept) == ["Tuesday <b>"]
    assert np.array_equal(
        after.training.network.recall().steps, before.training.network.recall().steps
    )


def test_a_network_saved_in_mid_run_trains_on_as_if_never_saved(workspace, path):
    workspace.state.change_settings({"max_epochs": 40, "tutor_epochs": 0})
    workspace.training.finish_at_once()
    finish(workspace)
    trained = workspace.training.network
    workspace.training.start()
    wait_until(lambda: workspace.training.network.epoch >= 1, "an epoch")
    workspace.document.save(path)
    wait_until(lambda: workspace.document.path, "the save")
    workspace.document.new()
    workspace.document.open(path)
    finish(workspace)
    assert 0 < workspace.training.network.epoch < 40
    workspace.training.finish_at_once()
    finish(workspace)
    assert np.array_equal(workspace.training.network.state()["L"], trained.state()["L"])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:300]), "cut short"),
        (lambda path: path.write_text("hello"), "not a MentalBM"),
        (lambda path: path.unlink(), "No such file"),
        (
            lambda path: storage.save(path, storage.Work(lesson={"begun": [7]})),
            "lessons are damaged",
        ),
        (lambda path: storage.save(path, storage.Work(lab={"results": 3})), "saved Lab"),
    ],
)
def test_a_bad_file_leaves_the_open_work_untouched(workspace, errors, path, spoil, cause):
    storage.save(path, storage.Work(seed=5))
    spoil(path)
    workspace.training.step()
    finish(workspace)
    network = workspace.training.network
    workspace.document.open(path)
    finish(workspace)
    assert cause in errors[-1]
    assert workspace.training.network is network and workspace.document.unsaved


def test_nonsense_about_the_view_is_no_reason_to_refuse(workspace, path):
    storage.save(path, storage.Work(seed=5, view={"page": [1], "number": 99, "problem": None}))
    workspace.document.open(path)
    finish(workspace)
    assert (workspace.state.seed, workspace.state.page) == (5, "help")


def places_in(entry):
    for key in entry if isinstance(entry, dict) else range(min(len(entry), 1)):
        yield entry, key
        if isinstance(entry[key], dict | list):
            yield from places_in(entry[key])


def test_nonsense_among_the_windows_entries_is_no_reason_to_refuse(workspace):
    workspace.compare.predictions.begin()
    workspace.compare.predictions.draw((2, 10), (18, 30))
    saved, errors = workspace.gather(), []
    assert from_file(saved, errors.append).predictions and not errors
    for entry, key in list(places_in(saved.view["extras"])):
        good = entry[key]
        for nonsense in (None, "x", -1, 10**400, [[]], {"a": []}):
            entry[key] = nonsense
            assert from_file(saved, errors.append).settings == saved.settings
        entry[key] = good
    assert all(name in str(errors) for name in saved.view["extras"])


def test_closing_asks_first_and_stays_after_a_failed_save(window, driver, answers, notices, path):
    window.workspace.state.change_settings({"threshold": 0.1})
    assert not window.close()  # cancelled
    answers += ["save", path.parent / "nowhere" / "a.mbm"]
    window.close()
    driver.wait_until_idle()
    assert window.isVisible() and "does not exist" in notices[-1]
    answers += ["save", path]
    window.close()
    driver.wait_until(lambda: not window.isVisible(), "the window to close")
    assert storage.load(path).settings.threshold == 0.1


def test_unsaved_work_is_recovered_after_a_crash(window, driver, open_window, answers, tmp_path):
    window.workspace.document.save(tmp_path / "lecture.mbm")
    driver.wait_until_idle()
    window.workspace.state.change_settings({"threshold": 0.1})
    window.workspace.document.keep_copy()
    driver.wait_until_idle()
    second = open_window("help")
    assert second.workspace.document.abandoned() == []  # the first window is still alive
    (copy,) = (tmp_path / "home" / "recovery").glob("*.mbm")
    left_behind = copy.read_bytes()
    window.shut_down()
    assert not copy.exists()

    copy.write_bytes(left_behind)
    answers.append("recover")
    second.files.start_with()
    Driver(second, tmp_path).wait_until_idle()
    assert second.workspace.state.settings.threshold == 0.1
    assert second.workspace.document.unsaved and second.workspace.document.path is None
    assert second.windowTitle().startswith("lecture.mbm (recovered)")


def test_the_choices_for_the_next_study_are_saved(workspace):
    selection = workspace.studies.selection
    selection.choose_codes(["bar", "log"])
    selection.set_networks(3)
    work = workspace.gather()
    workspace.document.new()
    assert (len(selection.plan().names), selection.plan().networks) == (5, 10)
    workspace.restore(work)
    assert (selection.plan().names, selection.plan().networks) == (("bar", "log"), 3)


def test_a_dropped_file_from_the_command_line_opens(window, driver, command, tmp_path):
    command(
        "train",
        "--code",
        "bar",
        "--set",
        "max_epochs=20",
        "--set",
        "tutor_epochs=0",
        "--out",
        "net.mbm",
    )
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(str(tmp_path / "net.mbm"))])
    no_button, no_key = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, no_button, no_key))
    driver.wait_until(lambda: window.workspace.document.path, "the file to open")
    assert (window.workspace.state.code, window.workspace.state.page) == ("bar", "explore")
    assert window.workspace.training.network.epoch == 20


def test_the_sample_of_version_1_opens_whole(workspace, errors):
    workspace.document.open(SAMPLES / "version-1.mbm")
    finish(workspace)
    assert errors == []
    assert workspace.training.network.recall().steps[:3].tolist() == [15, 16, 16]
    assert workspace.notebook.current.answers == {0: "größer, 7 × 8"}
    assert (workspace.notebook.student, workspace.notebook.current.stage) == ("A student", 1)
    assert list(workspace.lab.results) == ["sweep"]
    assert workspace.state.page == "settle"


@pytest.mark.parametrize(("answer", "seed"), [("recover", 1), ("discard", 2), (None, 2)])
def test_recovery_is_offered_when_started_with_a_file(window, driver, answers, path, answer, seed):
    copy = window.workspace.home / "recovery" / "left.mbm"
    copy.parent.mkdir(parents=True)
    storage.save(copy, storage.Work(seed=1))
    storage.save(path, storage.Work(seed=2))
    answers.append(answer)
    window.files.start_with(path)
    driver.wait_until_idle()
    assert (window.workspace.state.seed, copy.exists()) == (seed, answer is None)


def test_opening_a_file_whose_networks_are_measured_again_is_no_edit(workspace):
    workspace.document.open(SAMPLES / "version-3.mbm")
    finish(workspace)
    assert workspace.training.histories and not workspace.document.unsaved


def test_two_windows_on_one_file_ask_before_overwriting(open_window, answers, path):
    storage.save(path, storage.Work())
    first, second = (Driver(open_window("help"), path.parent) for _ in range(2))

    def save(driver, *replies):
        answers.extend(replies)
        driver.window.files.save()
        driver.wait_until_idle()
        return storage.load(path).seed

    for seed, driver in enumerate((first, second), start=1):
        driver.window.files.open(path)
        driver.wait_until_idle()
        driver.workspace.state.set_seed(seed)
    assert [save(first), save(first)] == [1, 1]
    assert save(second) == 1 and second.workspace.document.unsaved  # asked, and cancelled
    assert save(second, "replace") == 2
    assert save(first, "save_as", path.with_name("b.mbm")) == 2
    assert storage.load(path.with_name("b.mbm")).seed == 1


def test_new_work_starts_on_connected_and_an_old_file_keeps_its_settings(workspace):
    assert workspace.training.network.settings.describe() == "connected"
    workspace.document.open(SAMPLES / "version-2.mbm")
    finish(workspace)
    assert (workspace.state.settings.preset, workspace.state.settings.tutor_epochs) == (
        "standard",
        0,
    )
    workspace.document.new()
    assert workspace.training.network.settings.describe() == "connected"


def test_what_older_rules_made_is_outdated_and_is_made_anew(studied_window, driver):
    workspace = studied_window.workspace
    training, studies = workspace.training, workspace.studies
    workspace.state.change_settings(studies.study.plan.settings.changes())
    training.restart()
    training.step()
    driver.wait_until_idle()
    assert not training.outdated() and not studies.outdated
    workspace.state.put(histories={"numerosity": replace(training.history, outdated=True)})
    old = replace(studies.study, plan=replace(studies.study.plan, outdated=True))
    workspace.state.put(studies={new_id(): NamedStudy("Old", old)})
    assert training.outdated() and studies.outdated
    training.step()
    studies.ensure()
    assert training.network.epoch == 1 and not training.outdated()
    assert studies.running and not studies.outdated
