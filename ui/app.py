"""Starts the window."""

import ctypes
import gc
import os
import signal
import sys
from argparse import Namespace
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QLibraryInfo,
    QSize,
    QStandardPaths,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from mentalbm import __version__, cli

from .resources import RESOURCES
from .shell.failures import FailureReporter
from .shell.overrides import guard_overrides
from .shell.window import Window
from .workspace.memory import return_large_blocks_at_once

_OPENING_SIZE = QSize(1280, 800)
_TITLE_BAR = 60
_NO_SCREEN = "mentalbm: there is no screen for the window. See mentalbm --help."


def has_screen() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, named))


def is_the_program(path: str) -> bool:
    """macOS takes the main.py in `python main.py` for a document."""
    return os.path.realpath(path) == os.path.realpath(sys.argv[0])


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and not is_the_program(event.file()):
            self.file_opened.emit(Path(event.file()))  # how macOS hands over a double-clicked file
        return super().event(event)


def _explain_failed_start(kind: QtMsgType, _: object, message: str) -> None:
    """Qt aborts when it cannot reach the screen, and blames the same library whatever the cause."""
    if kind != QtMsgType.QtFatalMsg:
        return
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        if not cli.report_missing_library(error):
            print(f"mentalbm: {message}", file=sys.stderr)
    else:
        print(_NO_SCREEN, file=sys.stderr)
    os._exit(cli.BAD_INPUT)


def prepare(application: QApplication) -> None:
    """What must be set for all of Qt before the first window is made."""
    gc.freeze()  # what has been loaded stays, so later collections need not go through it
    gc.enable()
    guard_overrides()
    return_large_blocks_at_once()
    sys.setswitchinterval(0.0005)  # a busy worker must hand the interpreter over quickly
    application.setStyle("Fusion")


def make_application() -> Application:
    qInstallMessageHandler(_explain_failed_start if sys.platform == "linux" else None)
    # macOS also reports each argument as a file to open, and Qt drops those that it is told of.
    application = Application(["MentalBM", *sys.argv])
    qInstallMessageHandler(None)
    prepare(application)
    application.setApplicationName("MentalBM")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("mentalbm")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    return application


def run(arguments: Namespace) -> int:
    if arguments.self_test:
        from .selftest.runner import self_test

        if not has_screen():
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        application = make_application()
        return self_test(arguments.self_test)
    if not has_screen():
        print(_NO_SCREEN, file=sys.stderr)
        return cli.BAD_INPUT

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise sit on Ctrl+C
    application = make_application()
    home = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    )
    window = Window(home)
    sys.excepthook = FailureReporter(window, home / "errors.log")
    room = window.screen().availableSize()
    window.resize(_OPENING_SIZE.boundedTo(room))
    if room.width() > _OPENING_SIZE.width() and room.height() > _OPENING_SIZE.height() + _TITLE_BAR:
        window.show()
    else:
        window.showMaximized()
    window.appearance.set_projector(arguments.projector)
    application.file_opened.connect(lambda path: window.files.take([path]))
    QTimer.singleShot(0, window, lambda: window.files.start_with(arguments.file))
    try:
        return application.exec()
    finally:
        window.workspace.worker.shut_down()
        window.dispose()
