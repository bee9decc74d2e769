"""Predictions, choices, the handout, the template and pooling, in the window."""

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from ui.export import handout
from ui.export.handout_dialog import HandoutDialog
from ui.lessons.pooling import pool_answers
from ui.lessons.script import builtin_lessons, parse_lesson, read_lesson

LESSON = parse_lesson("""# Homework
## Typed
```do
set max_epochs=10 tutor_epochs=0
```
> How fast?
```try
trained
```
Like this.
## Picked
> Which?
> - [ ] This
> - [x] That
> - [ ] Neither
```try
number 3
```
That.
""")


def reopen(window, driver, path):
    window.workspace.document.save(path)
    driver.wait_until_idle()
    window.workspace.document.new()
    window.workspace.document.open(path)
    driver.wait_until_idle()


def finish_dialogs(driver):
    dialogs = lambda: driver.window.findChildren(QDialog)  # noqa: E731
    driver.wait_until(lambda: not any(each.isVisible() for each in dialogs()), "the dialogs")


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_prediction_is_locked_by_the_run_and_stays_so(by_hand, window, driver, tmp_path):
    guide, box = window.side.guide, window.side.lesson_panel.asking.box
    guide.open(LESSON)
    QTest.keyClicks(box, "slowly")
    window.workspace.training.finish_at_once() if by_hand else driver.click("Try it")
    QTest.keyClicks(box, "!")
    guide.back()
    reopen(window, driver, tmp_path / "a.mbm")
    QTest.keyClicks(box, "!")
    now = window.workspace.notebook.current
    assert (box.toPlainText(), now.answers, now.locked) == ("slowly", {0: "slowly"}, {0})


def test_a_choice_is_picked_locked_and_marked_only_when_explained(window, driver):
    window.side.guide.open(LESSON, 1)
    rows = window.side.lesson_panel.asking.rows

    def on_show():
        return [row.text.text() for row in rows if row.isVisible()]

    assert on_show() == ["This", "That", "Neither"]
    QTest.mouseClick(rows[2].text, Qt.MouseButton.LeftButton)
    QTest.mouseClick(rows[0].button, Qt.MouseButton.LeftButton)
    assert [row.button.isChecked() for row in rows[:3]] == [True, False, False]
    driver.click("Try it")
    QTest.mouseClick(rows[1].text, Qt.MouseButton.LeftButton)
    assert on_show() == ["This", "That", "Neither"]
    driver.click("Explain")
    assert on_show() == ["This", "That  ✓"]
    assert window.workspace.notebook.current.answers == {1: "This"}


@pytest.fixture
def printed(monkeypatch):
    """The names of the figures that the handout is given."""
    names = []
    monkeypatch.setattr(handout, "paint", lambda _, figure, __: names.append(figure.name))
    return names


def pages_of(path):
    return path.read_bytes().count(b"/Type /Page\n")


def test_the_handout_of_a_lesson_has_two_pages(trained_window, driver, answers, printed, tmp_path):
    guide, workspace = trained_window.side.guide, trained_window.workspace
    guide.open(parse_lesson("# Only looked at\n## S\n> Unanswered?"))
    guide.open(LESSON, 1)
    guide.answer("That")
    guide.forward()
    guide.open(parse_lesson("# Questions\n" + "## S\n> What do you expect, and why?\n" * 5))
    for _ in range(5):
        guide.answer("<b>Slower</b>, since more units have to be switched on. " * 3)
        guide.forward()
    workspace.compare.predictions.begin("Mine")
    workspace.compare.predictions.draw((2, 10), (18, 20))
    trained_window.commands["handout"].trigger()
    driver.wait_until_idle()
    dialog = trained_window.findChild(HandoutDialog)
    QTest.keyClicks(dialog.student, "A  student")
    for row in (2, 3):
        dialog.list.item(row).setCheckState(Qt.CheckState.Checked)
    answers.append(tmp_path / "handout.pdf")
    driver.click("Save as PDF…", dialog)
    finish_dialogs(driver)
    assert printed == ["prediction", *(key.split(":")[0] for key in workspace.notebook.picked)]
    texts = [text for _, text in handout.paragraphs(workspace)]
    assert texts[0] == "A student" and "Prediction, locked before the run: That" in texts
    assert len(printed) == 3 and "Only looked at" not in texts
    assert pages_of(tmp_path / "handout.pdf") == 2


@pytest.mark.parametrize("answer", ["W" * 5000, "line\n" * 100], ids=["one word", "lines"])
def test_a_long_answer_wraps_and_turns_the_page(answer, window, driver, answers, tmp_path):
    window.side.guide.open(builtin_lessons()[0])
    window.side.guide.answer(answer)
    window.commands["handout"].trigger()
    driver.wait_until_idle()
    answers.append(tmp_path / "handout.pdf")
    driver.click("Save as PDF…", window.findChild(HandoutDialog))
    finish_dialogs(driver)
    assert pages_of(tmp_path / "handout.pdf") >= 2


def test_a_new_lesson_is_a_template_that_opens(window, answers, tmp_path):
    answers.append(tmp_path / "mine.md")
    window.side.lesson_panel.chooser.new_lesson()
    lesson = read_lesson(tmp_path / "mine.md")
    assert "<!--" in lesson.source
    assert [(bool(s.on_try), bool(s.choices), bool(s.goal)) for s in lesson.steps] == [
        (True, False, False), (False, True, False), (False, False, True),
    ]  # fmt: skip
    assert not any("--" in step.text + step.explanation for step in lesson.steps)


def test_the_window_pools_a_folder(window, driver, answers, notices, tmp_path):
    (folder := tmp_path / "class").mkdir()
    window.side.display("lessons")
    QTest.keyClicks(window.side.lesson_panel.chooser.student, "Ada Lovelace")
    window.side.guide.open(LESSON)
    window.side.guide.answer("slowly")
    studies, compare = window.workspace.studies, window.workspace.compare
    compare.predictions.begin("Mine")
    compare.predictions.draw((2, 10), (18, 20))
    studies.selection.choose_codes(["numerosity"])
    studies.selection.set_networks(1)
    studies.run()
    driver.wait_until_idle()
    distance = compare.predictions.current.distance
    reopen(window, driver, folder / "a.mbm")
    (folder / "b.mbm").write_text("nothing")
    answers += ["folder", folder, tmp_path / "answers.xlsx"]
    pool_answers(window, window.workspace)
    finish_dialogs(driver)
    header, ada, _ = openpyxl.load_workbook(tmp_path / "answers.xlsx").active.values
    assert (ada[1], ada[3]) == ("Ada Lovelace", "slowly")
    assert (header[-1], ada[-1]) == ("Sketch “Mine” (mean steps off)", round(distance, 1))
    assert "2 handed in, 1 read" in notices[-1] and "b.mbm" not in notices[-1]
