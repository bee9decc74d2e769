"""A seeded stream of clicks, keys and typing, much of it while work is running."""

import random
from collections import Counter

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QSlider,
)

from mentalbm.model.settings import SETTINGS
from ui.workspace.state import PAGES

ACTIONS = 2000
TEXTS = ["7+8", "3+?=8", "9x9", "0", "1", "0.5", "12", "", "-1", "nan", "12+40", "<b>", "1e9"]
SIZES = [(800, 560), (1024, 768), (1280, 720)]


class RandomUser:
    def __init__(self, window, answers, folder, seed):
        self.window, self.workspace, self.answers = window, window.workspace, answers
        self.path = folder / "work.mbm"
        self.choose = random.Random(seed).choice

    def any_of(self, kind):
        return self.choose(
            [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()] or [None]
        )

    def click_button(self):
        button = self.any_of(QAbstractButton)
        if menu := getattr(button, "menu", lambda: None)():
            menu.aboutToShow.emit()
            items = [a for a in menu.actions() if a.text() and not a.menu() and a.text() != "Quit"]
            if items:
                self.choose(items).trigger()
        elif button:
            QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(6, button.height() // 2))

    def pick_from_list(self):
        if (box := self.any_of(QComboBox)) and box.count():
            box.activated.emit(self.choose(range(box.count())))
        if self.choose([True, False]) and (items := self.any_of(QListWidget)):
            QTest.keyClick(items, self.choose([Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return]))

    def drag_slider(self):
        if slider := self.any_of(QSlider):
            slider.setValue(self.choose(range(slider.minimum(), slider.maximum() + 1)))

    def type_text(self):
        if field := self.any_of(QLineEdit):
            field.setText(self.choose(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def press_key(self):
        key = self.choose([*self.window.page.keys, Qt.Key.Key_Escape, Qt.Key.Key_Tab])
        QTest.keyClick(self.window.page, key)

    def use_shortcut(self):
        commands = self.window.commands
        commands[self.choose([name for name in commands if name != "quit"])].trigger()

    def change_page(self):
        self.workspace.state.show_page(self.choose(list(PAGES)))

    def point_at_figure(self):
        if view := self.choose(self.window.page.shown_views() or [None]):
            at = QPoint(
                *(self.choose(range(max(side, 1))) for side in view.canvas.size().toTuple())
            )
            QTest.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)

    def change_setting(self):
        setting = self.choose(list(SETTINGS.values()))
        usual = (
            [True, False]
            if isinstance(setting.default, bool)
            else [*setting.limits, setting.default]
        )
        value = self.choose(setting.choices or usual)
        self.workspace.state.change_settings(
            {setting.name: min(value, 40) if type(value) is int else value}
        )

    def start_work(self):
        workspace = self.workspace
        workspace.studies.set_networks(1)
        workspace.state.change_settings({"max_epochs": 30})
        start = self.choose([workspace.training.finish_at_once, workspace.studies.run])
        workspace.state.attempt(start)

    def save_or_open(self):
        document = self.workspace.document
        self.choose([document.save, document.save, document.open])(self.path)

    def resize(self):
        self.window.resize(*self.choose(SIZES))

    def act(self):
        often = [self.click_button, self.press_key]
        sometimes = [self.pick_from_list, self.drag_slider, self.type_text, self.use_shortcut]
        sometimes += [self.change_page, self.point_at_figure, self.change_setting, self.start_work]
        self.choose(often * 12 + sometimes * 4 + [self.save_or_open, self.resize])()
        QCoreApplication.processEvents()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        if popup := QApplication.activePopupWidget():
            popup.close()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.timeout(900)
def test_nothing_that_a_user_does_raises_hangs_or_leaks(window, driver, answers, tmp_path):
    workspace, user = window.workspace, RandomUser(window, answers, tmp_path, seed=2026)
    pages, in_mid_run = Counter(), 0
    for _ in range(ACTIONS):
        in_mid_run += workspace.worker.busy
        user.act()
        pages[workspace.state.page] += 1
    assert in_mid_run > ACTIONS / 10
    assert set(pages) == set(PAGES)
    for stop in (window.side.guide.close, workspace.studies.cancel, workspace.lab.cancel):
        stop()
    workspace.training.pause()
    driver.wait_until(lambda: not workspace.worker.busy, "every job to end", seconds=60)
