"""Works the real window as a user would, for the tests, the benchmark and the screenshots."""

from collections.abc import Callable
from pathlib import Path
from time import monotonic, sleep

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QWidget

from ui.shell.window import Window
from ui.workspace import Workspace


class Failure(AssertionError):
    pass


def expect(condition: object, what: str) -> None:
    """Unlike `assert`, this survives an optimised build."""
    if not condition:
        raise Failure(f"expected {what}")


def wait_until(condition: Callable[[], object], what: str, seconds: float = 240) -> None:
    deadline = monotonic() + seconds
    while True:
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        expect(monotonic() < deadline, f"{what} within {seconds:.0f} s")
        sleep(0.002)


def finish(workspace: Workspace) -> None:
    for _ in range(3):  # a finished job can bring a redraw, and that a layout
        wait_until(lambda: not workspace.worker.busy, "the work to end")


class Repaint(QEvent):
    """The tests' windows paint only for this, and so skip the frames on the way to a result."""

    def __init__(self) -> None:
        super().__init__(QEvent.Type.UpdateRequest)


class Driver:
    def __init__(self, window: Window, folder: Path) -> None:
        self.window, self.workspace, self.folder = window, window.workspace, folder

    wait_until = staticmethod(wait_until)

    def wait_until_idle(self, paint: bool = True) -> None:
        finish(self.workspace)
        if paint:
            QCoreApplication.sendEvent(self.window, Repaint())

    def button(self, name: str, within: QWidget | None = None) -> QAbstractButton:
        QCoreApplication.processEvents()
        self.window.page.catch_up()  # on Windows, its timer may not have fired yet
        QCoreApplication.processEvents()
        for button in (within or self.window).findChildren(QAbstractButton):
            if button.accessibleName() == name and button.isVisible() and button.isEnabled():
                return button
        raise Failure(f"expected a button called {name!r}")

    def click(self, name: str, within: QWidget | None = None) -> None:
        self.button(name, within).click()
        QCoreApplication.processEvents()

    def enter(self, field: QLineEdit, text: str) -> None:
        field.setText(text)
        self.press(Qt.Key.Key_Return, field)

    def press(self, key: Qt.Key, widget: QWidget | None = None) -> None:
        target = widget or self.window.focusWidget() or self.window
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            QCoreApplication.sendEvent(target, QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier))
        QCoreApplication.processEvents()

    def open_page(self, name: str) -> None:
        self.window.commands[f"page_{name}"].trigger()
        self.wait_until_idle()

    def screenshot(self, name: str, widget: QWidget | None = None) -> None:
        """Of the page, once it is still; or of one widget, which may be holding all work up."""
        if widget is None:
            self.wait_until_idle()
        QCoreApplication.processEvents()
        for view in self.window.page.shown_views() if widget is None else []:
            picture = view.canvas.grab().toImage().scaled(80, 80)
            shades = {picture.pixel(x, y) for x in range(80) for y in range(80)}
            expect(len(shades) > 5, f"something drawn in {view.accessibleName()!r}")
        path = self.folder / f"{name}.png"
        expect((widget or self.window).grab().save(str(path)), f"to save {path.name}")
