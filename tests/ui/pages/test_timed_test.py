"""The timed test, by real keys, on a clock that the test winds."""

import csv

import numpy as np
import pytest
import segno
from PIL import Image
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from mentalbm.human.timed_test.forms import PRACTICE, Pace
from mentalbm.human.timed_test.result_code import find_codes
from mentalbm.human.timed_test.run import LOST_FOCUS
from mentalbm.jobs.steps import Progress
from mentalbm.web_page.build import web_page
from tests.ui.pages.people_steps import from_menu
from ui.pages.people import timed_test_window


class Student:
    def __init__(self, driver):
        self.driver, self.people, self.now = driver, driver.workspace.people, 0.0
        self.people.test.pace = Pace(0, 0, 0, 0)
        driver.workspace.state.change_settings({"max_epochs": 5, "tutor_epochs": 0})
        driver.open_page("people")
        driver.click("Take the test")
        self.card = driver.window.page.test

    def start(self, nickname="ann"):
        self.card.nickname.setText(nickname)
        QTest.keyClick(self.card.nickname, Qt.Key.Key_Return)
        self.window = self.driver.window.findChildren(timed_test_window.TimedTestWindow)[-1]
        assert QTest.qWaitForWindowActive(self.window)
        self.run = self.people.test.running

    def press(self, key):
        QTest.keyClick(self.window.windowHandle(), key)

    def see(self):
        window = self.window
        self.driver.wait_until(lambda: window.asking or window.card.isVisible(), "a screen", 10)
        if not window.asking:
            self.press(Qt.Key.Key_Space)
        self.driver.wait_until(lambda: window.asking, "an equation", 10)
        assert window.stimulus.text() == self.run.next_item.text
        return self.run.next_item

    def answer(self, count):
        for _ in range(count):
            item = self.see()
            self.now += 0.8 + 0.03 * (item.a + item.b) - 0.2 * (item.a == item.b)
            self.press(Qt.Key.Key_J if item.true else Qt.Key.Key_F)

    def rows(self, path=None):
        with (path or self.run.path).open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def student(driver, monkeypatch):
    student = Student(driver)
    monkeypatch.setattr(timed_test_window, "perf_counter", lambda: student.now)
    return student


def test_a_whole_run_finds_the_effects_put_in(student, driver, answers, tmp_path):
    driver.workspace.state.reset_settings()
    student.start("=Zoë <b>")
    student.answer(len(PRACTICE) + 72)
    driver.wait_until(lambda: student.people.test.result, "the result", 10)
    driver.wait_until_idle()
    said = driver.window.page.shown_views()[0].accessibleDescription()
    assert "+30 ms [+30, +30], ties -200 ms [-200, -200]. Numerosity: r" in said
    figure = student.people.figure
    assert figure.title.splitlines()[1].startswith("Only you answered ties")
    _, *hard = figure.content.parts[1].rows
    sums = [sum(map(int, equation.split()[:3:2])) for equation, *_ in hard]
    assert len(sums) == 5 and min(sums) >= 14
    assert student.run.path.is_relative_to(tmp_path)
    assert student.card.status.text().endswith(str(student.run.path))
    table = driver.workspace.tables.for_operation("addition")
    assert (table.title, table.roster.names) == ("My times", ("=Zoë <b>",))
    driver.window.appearance.set_projector(True)
    driver.window.page.catch_up()
    fields = student.card.status.text() + student.card.nickname.displayText()
    assert "Zoë" not in f"{said} {table.name} {table.credit} {fields}"
    driver.window.appearance.set_projector(False)
    answers.append(tmp_path / "hand-in.csv")
    from_menu(driver, student.card.hand_in, "Save")
    assert student.rows(tmp_path / "hand-in.csv") == student.rows()
    assert student.rows()[0]["nickname"] == "'=Zoë <b>"


def test_escape_loses_nothing_and_says_too_few(student, driver):
    student.start()
    student.answer(len(PRACTICE) + 4)
    student.see()
    student.press(Qt.Key.Key_Escape)
    driver.wait_until_idle()
    assert [row["correct"] for row in student.rows()] == ["1"] * (len(PRACTICE) + 4)
    assert "Too few trials" in student.people.figure.title
    assert "Stopped after 4 of 72" in student.card.status.text()
    from_menu(driver, student.card.hand_in, "Copy")
    (found,) = find_codes(QGuiApplication.clipboard().text())
    assert list(found.rows) == [tuple(row.values()) for row in student.rows()]


def test_only_a_fresh_answer_key_on_an_equation_counts(student, window):
    student.people.test.pace = Pace(150, 0, 5000, 5000)
    student.start()
    student.press(Qt.Key.Key_Space)
    student.press(Qt.Key.Key_J)
    student.now += 5  # the fixation's time is not the student's
    student.see()
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_J, Qt.KeyboardModifier.NoModifier, "j", True)
    QCoreApplication.sendEvent(student.window.stimulus, held)
    QTest.keyRelease(student.window.windowHandle(), Qt.Key.Key_J)
    student.press(Qt.Key.Key_J)  # a repeat that came unmarked
    for key in (Qt.Key.Key_C, Qt.Key.Key_P, Qt.Key.Key_Return, Qt.Key.Key_Space):
        student.press(key)
    assert not student.run.trials
    assert window.workspace.state.code == "numerosity" and not window.appearance.projector
    student.now += 0.75
    student.press(Qt.Key.Key_F)
    student.press(Qt.Key.Key_J)
    assert [(row["response"], row["rt_ms"]) for row in student.rows()] == [("false", "750")]
    assert "true, so press J" in student.window.remark.text()
    student.press(Qt.Key.Key_Escape)


def test_losing_the_focus_discards_the_trial(student, driver):
    student.start()
    student.answer(len(PRACTICE) + 1)
    lost = student.see()
    other = QDialog(student.window)
    other.show()
    driver.wait_until(student.window.card.isVisible, "a pause", 10)
    other.close()
    student.window.activateWindow()
    assert QTest.qWaitForWindowActive(student.window)
    assert student.see() != lost
    last = student.rows()[-1]
    assert (last["problem"], last["discarded"], last["rt_ms"]) == (lost.text, LOST_FOCUS, "")
    student.press(Qt.Key.Key_Escape)


def test_other_work_rests_meanwhile(student, driver):
    steps = []

    def work():
        while len(steps) < 3:
            steps.append(None)
            yield Progress(0)

    student.start()
    driver.workspace.worker.compute_in_steps("work", work(), print)
    student.answer(3)
    assert len(steps) <= 1
    student.window.close()
    driver.wait_until_idle()
    assert len(steps) == 3


def test_a_start_that_comes_to_nothing_leaves_nothing(student, driver, notices):
    student.start()
    student.press(Qt.Key.Key_Escape)
    student.run.path.parent.rmdir()  # which only an empty folder allows
    student.run.path.parent.write_text("in the way")
    driver.click("Start")
    assert "Cannot make the folder" in notices[-1]
    assert student.people.test.running is student.people.test.result is None


def test_the_page_for_phones_and_its_qr_code(student, driver, answers, tmp_path):
    test, phones, address = student.people.test, student.card.phones, "example.edu/test.html"
    test.choose_place("phones")
    state = driver.workspace.state
    state.put(test_form="full")
    driver.wait_until(phones.isVisible, "the view for phones")
    answers.append(tmp_path / "test.html")
    driver.click("Save the web page…")
    assert (tmp_path / "test.html").read_text(encoding="utf-8") == web_page("full")

    QTest.keyClicks(phones.address, "/")
    driver.wait_until(phones.trouble.isVisible, "an objection")
    phones.address.selectAll()
    QTest.keyClicks(phones.address, address)
    driver.wait_until(lambda: phones.qr.address == f"https://{address}", "the QR code")
    answers.append(tmp_path / "qr.png")
    driver.click("Save the QR code…")
    squares = np.array(segno.make_qr(f"https://{address}").matrix, bool)
    phones.qr.grab().save(str(tmp_path / "screen.png"))
    for name in ("qr.png", "screen.png"):
        dark = np.array(Image.open(tmp_path / name).convert("L")) == 0
        rows, columns = np.nonzero(dark)
        dark = dark[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        scale = len(dark) // len(squares)
        assert scale >= 10
        assert np.array_equal(dark, squares.repeat(scale, 0).repeat(scale, 1))

    saved = driver.workspace.gather()
    driver.workspace.document.new()
    assert state.work.test_address == ""
    driver.workspace.restore(saved)
    assert (test.place, state.work.test_address, state.work.test_form) == (
        "phones",
        address,
        "full",
    )
