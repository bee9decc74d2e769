"""A real window for each test. A Qt warning, an exception in a slot or a leaked thread fails it."""

import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QSettings
from PySide6.QtTest import QTest

from tests.ui.driver import Driver, Repaint
from ui.app import prepare
from ui.lessons.script import parse_lesson
from ui.shell.window import Window
from ui.style.appearance import Appearance
from ui.widgets import dialogs
from ui.workspace import Workspace


class SkipFrames(QObject):
    def eventFilter(self, _, event):
        return event.type() == QEvent.Type.UpdateRequest and not isinstance(event, Repaint)


@pytest.fixture(scope="session")
def qapp(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer to the next blocking questions. With none left, they cancel."""
    waiting = []
    for name in [name for name in vars(dialogs) if name.startswith("ask")]:
        monkeypatch.setattr(dialogs, name, lambda *_, **__: waiting.pop(0) if waiting else None)
    return waiting


@pytest.fixture
def fills_pages():
    """Ask for this, and Compare and the Lab run by themselves, as they do for users."""


@pytest.fixture
def quiet(qapp, qtbot, monkeypatch, request):
    """Nothing runs in spare moments, and no thread outlives the test."""
    threads = set(threading.enumerate())
    monkeypatch.setattr("ui.workspace.ready_network._BREATHER_MS", 10**6)
    if "fills_pages" not in request.fixturenames:  # a whole study would run for every look
        for part in ("comparing.Comparing", "lab.Lab"):
            monkeypatch.setattr(f"ui.workspace.{part}._fill_page", lambda self: None)
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not {t for t in set(threading.enumerate()) - threads if "timeout" not in t.name}


@pytest.fixture
def bare_workspace(quiet, tmp_path):
    """With no window, which makes it far quicker. Wait for its jobs with `finish`."""
    owner = QObject()
    appearance = Appearance(QSettings(str(tmp_path / "ini"), QSettings.Format.IniFormat))
    workspace = Workspace(tmp_path / "home", appearance, parse_lesson, owner)
    workspace.state.show_page("help")  # where nothing trains by itself
    yield workspace
    workspace.worker.shut_down()
    workspace.document.close()
    owner.deleteLater()


@pytest.fixture
def open_window(quiet, tmp_path, answers, monkeypatch):
    """Opens a window; those of one test share a home folder."""
    windows = []

    def make(page="explore"):
        monkeypatch.setattr("ui.workspace.state.FIRST_PAGE", page)
        window = Window(tmp_path / "home")
        windows.append(window)
        window.resize(1280, 720)
        window.installEventFilter(SkipFrames(window))
        window.setUpdatesEnabled(False)
        window.show()
        assert QTest.qWaitForWindowActive(window)
        window.setUpdatesEnabled(True)
        return window

    yield make
    for window in windows:
        QCoreApplication.sendEvent(window, Repaint())
        window.shut_down()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    """On the Train page, where nothing is trained unasked."""
    return open_window("train")


@pytest.fixture
def driver(window, tmp_path):
    return Driver(window, tmp_path)


@pytest.fixture
def notices(window):
    """The messages that the workspace has given the user."""
    said = []
    window.workspace.state.noticed.connect(lambda message, kind: said.append(message))
    return said


@pytest.fixture(scope="session")
def made():
    """What the first window to need it has trained. It never changes, so later windows share it."""
    return {}


@pytest.fixture
def trained_window(window, driver, made):
    """A window whose numerosity network has mastered the table."""
    training = window.workspace.training
    if "histories" in made:
        window.workspace.state.put(histories=made["histories"])
    else:
        training.finish_at_once()
    driver.wait_until_idle(paint=False)
    made["histories"] = dict(training.histories)
    return window


@pytest.fixture
def studied_window(trained_window, driver, made):
    """That, and a tiny study of two codes on the Compare page."""
    state, studies = trained_window.workspace.state, trained_window.workspace.studies
    state.show_page("help")  # where nothing trains by itself
    state.change_settings({"max_epochs": 30, "tutor_epochs": 0})
    studies.selection.choose_codes(["numerosity", "log"])
    studies.selection.set_networks(2)
    if "studies" in made:
        state.put(studies=made["studies"])
    else:
        studies.run()
    state.show_page("compare")
    driver.wait_until_idle(paint=False)
    state.reset_settings()
    driver.wait_until_idle(paint=False)
    made["studies"] = state.work.studies
    return trained_window
