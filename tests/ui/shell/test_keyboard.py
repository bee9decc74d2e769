"""Where keys go. Input is sent to the window as the system sends it, not to a chosen widget."""

import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget

from mentalbm.storage import Work, load, save
from ui.shell.menu import tab_keys
from ui.widgets import dialogs
from ui.widgets.controls import Button, CheckBox, Choice, NumberBox, TextField


def click(window, control):
    place = control.mapTo(window, QPoint(8, control.height() // 2))
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)


def press(window, *keys):
    for key in keys:
        QTest.keyClick(window.windowHandle(), key)


@pytest.fixture
def window(open_window):
    return open_window("help")


@pytest.fixture
def add(window, driver):
    """Puts a control on a page that has no others."""

    def put(control):
        window.page.layout().addWidget(control)
        driver.wait_until_idle()
        return control

    return put


def test_space_is_the_pages_after_a_click_and_the_controls_after_tab(window, add):
    used = []
    window.page.keys[Qt.Key.Key_Space] = lambda: used.append("page")
    controls = [
        add(NumberBox("Number", 0, 5000, used.append)),
        add(Choice("List", lambda _: None, ["a", "b"])),
        add(QListWidget()),
        add(CheckBox("Box", lambda _: used.append("box"))),
        add(Button("Button", lambda: used.append("button"))),
    ]
    for control in controls:
        click(window, control)
        if isinstance(control, Choice):
            control.hidePopup()
        assert window.focusWidget() is control
        press(window, " ")
    assert used == ["page", "page", "page", "box", "page", "button", "page"]
    used.clear()
    press(window, Qt.Key.Key_Backtab, " ")
    click(window, controls[0])
    controls[0].selectAll()
    press(window, *"1 000", Qt.Key.Key_Return)
    assert used == ["box", 1000]


@pytest.mark.parametrize("vanish", ["hide", "setDisabled"])
def test_the_focus_of_a_vanished_control_goes_to_the_pages_first(window, driver, add, vanish):
    button, _ = add(Button("Retrain")), add(Button("Neighbour"))
    click(window, button)
    button.hide() if vanish == "hide" else button.setDisabled(True)
    driver.wait_until_idle()
    assert window.focusWidget() is window.page.first_control()


@pytest.mark.parametrize("command", ["save", "quit"])
@pytest.mark.parametrize("kind", [NumberBox, TextField])
def test_a_value_that_was_typed_is_saved(window, driver, add, answers, tmp_path, command, kind):
    def change(value):
        window.workspace.state.change_settings({"max_epochs": value})

    field = add(
        NumberBox("Rounds", 1, 5000, change) if kind is NumberBox else TextField("Rounds", 5)
    )
    if kind is TextField:
        field.editingFinished.connect(lambda: change(field.text()))
    click(window, field)
    field.selectAll()
    press(window, *"77")
    answers += ["save", tmp_path / "a.mbm"] if command == "quit" else [tmp_path / "a.mbm"]
    window.close() if command == "quit" else window.commands["save"].trigger()
    driver.wait_until_idle()
    assert load(tmp_path / "a.mbm").settings.max_epochs == 77


def test_macos_keeps_command_tab(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert tab_keys("Tab", "PgDown") == "Meta+Tab Ctrl+PgDown"


def test_the_recovery_question_names_the_file(window, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(dialogs, "ask", lambda _, question, **__: asked.append(question))
    (tmp_path / "home" / "recovery").mkdir(parents=True, exist_ok=True)
    save(tmp_path / "home" / "recovery" / "a.mbm", Work(view={"copy_of": "week 3.mbm"}))
    window.files.start_with()
    assert "week 3.mbm" in asked[0]


def test_a_controls_refusal_is_shown(window, add, notices):
    add(Button("Seed", lambda: window.workspace.state.set_seed("seven"))).click()
    assert "seven" in notices[0] and window.notice.isVisible()
