"""Faults that must not end the app, and other people's machines."""

import inspect
import pkgutil
import sys
from importlib import import_module

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from shiboken6 import Shiboken

import ui
from ui.app import is_the_program
from ui.pages.help import HelpPage
from ui.widgets.controls import TextField


@pytest.fixture
def raised(qtbot, monkeypatch):
    errors = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda kind, *_: errors.append(kind))
        yield errors


def test_every_override_of_a_qt_method_is_guarded(qapp):
    modules = [import_module(found.name) for found in pkgutil.walk_packages(ui.__path__, "ui.")]
    classes = {c for m in modules for _, c in inspect.getmembers(m, inspect.isclass)}
    guarded = {}
    for kind in (c for c in classes if issubclass(c, Shiboken.Object)):
        qts = [base for base in kind.__mro__ if base.__module__.startswith("PySide6")]
        for name in (name for name in dir(kind) if not name.startswith("_")):
            method = inspect.getattr_static(kind, name, None)
            ours = inspect.isfunction(method) and method.__module__.startswith("ui.")
            if ours and any(hasattr(base, name) for base in qts):
                guarded[f"{kind.__name__}.{name}"] = hasattr(method, "__wrapped__")
    assert {"Page.showEvent", "Canvas.paintEvent"} <= guarded.keys()
    assert [name for name, is_guarded in guarded.items() if not is_guarded] == []


def test_a_page_that_fails_while_it_is_being_shown_is_survived(window, raised, monkeypatch):
    monkeypatch.setattr(HelpPage, "refresh", lambda self: 1 / 0)
    window.workspace.state.show_page("help")
    assert raised == [ZeroDivisionError] and window.page.isVisible()


def test_qt_gets_an_answer_of_the_right_type_from_a_failed_override(qapp, raised):
    field = TextField("Broken", None)
    field.adjustSize()
    assert not field.sizeHint().isValid() and set(raised) == {TypeError}


def test_a_due_redraw_comes_before_the_next_input(window, driver, monkeypatch):
    driver.wait_until_idle()
    redrawn = []
    monkeypatch.setattr(window.page, "refresh", lambda: redrawn.append(True))
    window.workspace.state.choose_code("bar")
    assert not redrawn
    key = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_F9, Qt.KeyboardModifier.NoModifier)
    QCoreApplication.sendEvent(window.windowHandle(), key)
    assert redrawn


@pytest.mark.parametrize(
    "content",
    [
        b"[General]\ndark=a, b\ntext_size=@Rect(1 2 3 4)\nrecent=@Size(1 2)\n",
        b"[General]\ndark=@Invalid()\nrecent=@ByteArray(x), a\\0b\ntext_size=1e99\n",
        bytes(range(256)),
    ],
)
def test_damaged_preferences_are_passed_over(open_window, tmp_path, content):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "preferences.ini").write_bytes(content)
    window = open_window("help")
    assert (window.appearance.dark, window.appearance.text_size) == (False, 100)
    assert window.files.recent == []


def test_the_pages_keys_work_on_azerty(window):
    for key, page in ((Qt.Key.Key_Eacute, "train"), (Qt.Key.Key_Ampersand, "explore")):
        QTest.sendKeyEvent(
            QTest.KeyAction.Click, window, key, "x", Qt.KeyboardModifier.ControlModifier
        )
        assert window.workspace.state.page == page
    keys = [key.toString() for action in window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) and all(keys)


def test_the_program_is_not_a_document(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["main.py"])
    assert is_the_program(str(tmp_path / "main.py"))
    assert not is_the_program(str(tmp_path / "work.mbm"))
