"""Runs every check on a fresh window and writes the report."""

import platform
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler, qVersion
from PySide6.QtGui import QGuiApplication

from mentalbm import __version__
from mentalbm.cli import BAD_INPUT

from ..shell.window import Window
from . import bundled, classroom, demonstration, drawing, lab, people
from .driver import Driver

# They run in this order on one window. Each one's docstring is its line in the report.
CHECKS = [
    *demonstration.CHECKS,
    *people.CHECKS,
    *bundled.CHECKS,
    *lab.CHECKS,
    *classroom.CHECKS,
    *drawing.CHECKS,
]


def self_test(folder: Path) -> int:
    """The exit status: 0 if every check passed."""
    report = folder / "report.txt"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        report.write_text("The self-test did not finish.\n", encoding="utf-8")
    except OSError as error:
        print(f"mentalbm: Cannot write to {folder}: {error.strerror}.", file=sys.stderr)
        return BAD_INPUT
    lines: list[str] = []
    errors: list[str] = []

    def say(line: str) -> None:
        lines.append(line)
        print(line, flush=True)

    def from_qt(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        # Warnings mostly describe the desktop, so they are reported without failing the run.
        if kind in (QtMsgType.QtCriticalMsg, QtMsgType.QtFatalMsg):
            errors.append(message)
        elif f"note  Qt: {message}" not in lines:
            say(f"note  Qt: {message}")

    qInstallMessageHandler(from_qt)
    sys.excepthook = lambda *error: errors.append("".join(traceback.format_exception(*error)))
    say(
        f"MentalBM {__version__} on {platform.platform()}, Python {platform.python_version()}, "
        f"Qt {qVersion()} ({QGuiApplication.platformName()})"
    )
    failed = 0
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:  # not the user's own preferences
        window = Window(Path(home))
        window.appearance.set_dark(False)
        window.resize(1280, 720)
        window.show()
        driver = Driver(window, folder)
        for check in CHECKS:
            try:
                check(driver)
            except Exception:
                errors.append(traceback.format_exc())
            failed += bool(errors)
            say(f"{'FAIL' if errors else 'ok  '}  {check.__doc__}")
            while errors:
                say(errors.pop(0))
        window.shut_down()
        window.dispose()
    qInstallMessageHandler(None)
    say(f"{len(CHECKS) - failed} passed, {failed} failed")
    report.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return int(bool(failed))
