"""Reading an instructor's own lesson, and stepping through one."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest

from mentalbm.errors import InputError
from mentalbm.lessons.script import MAX_BYTES
from mentalbm.model.settings import MAX_SEED, resolve
from tests.ui.driver import finish
from ui.lessons.actions import ACTIONS
from ui.lessons.script import parse_lesson, read_lesson

LESSON = """# Größe

## One

```do
Page  train
set threshold = 0.1 tutor_epochs=0 max_epochs=20
```

Some text.

> A question
> in two lines?

~~~try
trained
rewind 5
~~~

Because.

```python
## not a step
```

## Two
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "a.md").write_bytes(text.encode(encoding))
        return read_lesson(tmp_path / "a.md")

    return read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_lesson_is_read_into_steps_however_it_was_saved(encoding, read):
    lesson = read(LESSON.replace("\n", "\r\n"), encoding)
    assert (lesson.title, lesson.steps) == ("Größe", parse_lesson(LESSON).steps)
    first, second = lesson.steps
    assert (first.text.strip(), first.question) == ("Some text.", "A question in two lines?")
    assert first.on_entry[1].argument["threshold"] == "0.1" and "## not a" in first.explanation
    assert (second.title, second.on_try) == ("Two", None)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("import os", "Unknown action 'import'"),
        ("page trian", "Did you mean train"),
        ("set threshold=-1", "threshold must be"),
        ("ask 12+1", "outside the table"),
        ("race romans", "Unknown code"),
        ("damage cut=2", "cut must be"),
        ("lab damage networks=0", "networks must be"),
        ("train now", "takes nothing"),
        ("page settle weights", "Unknown page"),
        ("preset humanlike", "only as a study"),
        ("preset standard\nask-many", "needs noise"),
        ("reset\n```\n## Later\n```try\nrace 7x8", "addition"),
        ("set operation=multiplication\nask 7+8", "multiplication"),
        ("set operation=multiplication\ntrained yours", "addition only"),
        ("codes", "at least one"),
        ("lab damage code=bar,log", "must be one of"),
        ("set operation=multiplication\nlab signatures\nrun", "did addition"),
        ("\n".join(f'draw "Code {n}" bar' for n in range(9)), "at most 8 codes"),
        (f"seed {MAX_SEED}\nnetworks 2\nstudy", "Seeds end"),
    ],
)
def test_a_faulty_action_is_refused_by_its_line(action, cause, read):
    with pytest.raises(InputError, match=f"Line {4 + action.count(chr(10))}: .*{cause}"):
        read(f"# T\n## S\n```do\n{action}\n```")


@pytest.mark.parametrize(
    "actions", ["ask-many", "ask 7x8", "lab damage code=mirrored", "reset\nstudy humanlike"]
)
def test_an_action_that_the_user_s_own_settings_may_allow_is_accepted(actions, read):
    (step,) = read(f"# T\n## S\n```do\n{actions}\n```").steps
    assert len(step.on_entry) == len(actions.splitlines())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("## S", "needs a title"),
        ("# T", "1 to 100 steps"),
        ("# T\n## S\n```try\ntrain", "Line 3: this block is never closed"),
        ("# T\n```do\n```", "inside a step"),
        ("x" * (MAX_BYTES + 1), "at most 200 kB"),
    ],
    ids=range(5),
)
def test_a_faulty_lesson_is_refused(source, cause, read):
    with pytest.raises(InputError, match=cause):
        read(source)


def test_a_clicker_steps_through_an_own_lesson(window, driver, tmp_path):
    (tmp_path / "a.md").write_text(LESSON, encoding="utf-8")
    window.files.take([tmp_path / "a.md"])
    workspace, panel = window.workspace, window.side.lesson_panel
    assert (workspace.state.page, workspace.state.settings.threshold) == ("train", 0.1)
    assert not panel.explanation.isVisible()
    workspace.worker.hold_all(True)
    for _ in ("try it", "explain"):
        QTest.keyClick(window, Qt.Key.Key_PageDown)
    assert panel.next.text() == "Running…"
    workspace.worker.hold_all(False)
    driver.wait_until_idle()
    assert workspace.training.history.finished and workspace.training.network.epoch == 5
    assert panel.explanation.isVisible() and "Because" in panel.explanation.toPlainText()
    QTest.keyClick(window, Qt.Key.Key_PageDown)
    assert panel.title.text() == "Two"
    QTest.keyClick(window, Qt.Key.Key_PageUp)
    assert (panel.title.text(), panel.next.text()) == ("One", "Try it")


def test_the_explanation_waits_for_the_run_unless_asked_twice(do, guide):
    app = do("set max_epochs=20 tutor_epochs=0", "```try\ntrain\n```\nBecause.")
    for _ in range(2):
        guide.forward()
    assert guide.explaining_soon and not app.notebook.current.step_is_over
    app.training.set_speed(math.inf)
    finish(app)
    assert app.notebook.current.step_is_over
    guide.back()
    for _ in range(3):
        guide.forward()
    assert app.training.running and app.notebook.current.step_is_over


def test_a_lesson_warns_when_the_user_has_changed_its_set_up(window, driver):
    workspace, warning = window.workspace, window.side.lesson_panel.strayed
    window.side.guide.open(window.side.guide.offered()[0], 1)
    assert not warning.isVisible()
    workspace.state.change_settings({"start_activity": 1})
    assert warning.isVisible() and driver.button("Starting activity: 1")
    window.side.guide.forward()
    assert warning.isVisible()
    window.side.guide.back()  # which runs its `reset` again
    assert not warning.isVisible()


@pytest.mark.parametrize("from_the_list", [False, True])
def test_typing_an_answer_sets_off_no_shortcut(from_the_list, window, driver):
    lessons = window.side.guide
    window.side.display("lessons" if from_the_list else None)
    lessons.open(lessons.offered()[0])
    QTest.keyClicks(window.focusWidget(), "plus one? cNs 1")
    assert window.workspace.notebook.current.answers == {0: "plus one? cNs 1"}
    assert (window.workspace.state.code, window.appearance.projector) == ("numerosity", False)


def test_a_lesson_s_text_loads_no_file_and_no_markup(window, driver, tmp_path):
    driver.window.grab().save(str(tmp_path / "a.png"))
    url = QUrl.fromLocalFile(str(tmp_path / "a.png"))
    window.side.guide.open(parse_lesson(f"# T\n## S\n<h1>big</h1>\n\n![x]({url.toString()})"))
    driver.wait_until_idle()
    reader = window.side.lesson_panel.text
    assert "<h1>big</h1>" in reader.toPlainText()
    assert reader.document().size().height() < 200


def test_the_manual_lists_every_action():
    manual = (Path(__file__).parents[3] / "docs" / "reference.md").read_text(encoding="utf-8")
    section = manual.split("### Actions")[1].split("##")[0]
    assert set(ACTIONS) <= {quoted.split()[0] for quoted in section.split("`")[1::2]}


def test_a_reset_gives_the_defaults_and_can_be_undone_while_the_answers_stay(do, guide):
    app = do("preset standard\nset max_epochs=10\ntable addition_children\nnetworks 3\ntrained")
    finish(app)
    settings = app.state.settings
    do("reset\nrestart", "> Q")
    guide.answer("Kept")
    assert app.state.settings == resolve("connected")
    assert (app.tables.current.people, app.studies.plan.networks) == (301, 10)
    assert (app.undo.can_undo, app.training.network.epoch) == ("lesson's reset", 0)
    app.undo.undo()
    assert (app.state.settings, app.training.network.epoch) == (settings, 10)
    assert app.notebook.current.answers == {0: "Kept"}


@pytest.mark.parametrize("closed", [False, True])
def test_a_closed_lesson_stays_closed_in_its_file(closed, window, driver, open_window, tmp_path):
    window.side.guide.open(window.side.guide.offered()[0], 1)
    if closed:
        driver.click("Close the lessons")
    window.workspace.document.save(tmp_path / "a.mbm")
    driver.wait_until_idle()
    other = open_window()
    other.workspace.document.open(tmp_path / "a.mbm")
    driver.wait_until(lambda: other.workspace.document.path, "the file to open")
    assert (other.side.isVisible(), other.workspace.notebook.begun[0].place) == (not closed, 1)


def test_a_view_leads_to_the_page_that_holds_it(do):
    app = do("page compare\nties out\nview people")
    assert app.state.page == "people" and app.people.options.leave_out_ties
    assert do("view table").state.page == "compare" and app.compare.options.details


def test_the_weights_are_in_the_details_of_train(window):
    window.side.guide.open(parse_lesson("# T\n## S\n```do\npage train weights\n```"))
    window.page.catch_up()
    assert window.page.network.details_open


def test_a_lesson_finds_the_class_s_own_table(do, bare_workspace):
    tables = bare_workspace.tables
    for title, operation in (("Earlier", "addition"), ("Ours", "addition"), ("X", "subtraction")):
        tables.add(replace(tables.current, title=title, operation=operation))
    assert do("reset\ntable yours").tables.current.title == "Ours"


def test_a_lesson_runs_the_control(do):
    app = do("set max_epochs=10 hidden_units=2\ncodes bar\nnetworks 1\ncontrol")
    assert app.studies.study.plan.settings.forced_tutor_epochs == 300
