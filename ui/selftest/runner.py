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
from .checks import CHECKS

_UNFINISHED = "The self-test did not finish.\n"


def _claim(report: Path) -> None:
    """The checks replace files, so the folder must be empty or an earlier self-test's."""
    report.parent.mkdir(parents=True, exist_ok=True)
    earlier = report.read_text("utf-8", "replace") if report.is_file() else ""
    is_ours = earlier == _UNFINISHED or (
        earlier.startswith("MentalBM ") and earlier.endswith(" failed\n")
    )
    if any(report.parent.iterdir()) and not is_ours:
        raise FileExistsError(0, "It holds other files. Choose a new folder")
    report.write_text(_UNFINISHED, encoding="utf-8")


def self_test(folder: Path) -> int:
    """The exit status: 0 if every check passed."""
    report = folder / "report.txt"
    try:
        _claim(report)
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
        window.resize(1280, 720)
        window.show()
        for check in CHECKS:
            try:
                check(window, folder)
            except Exception:
                errors.append(traceback.format_exc())
            failed += bool(errors)
            say("\n".join([f"{'FAIL' if errors else 'ok  '}  {check.__doc__}", *errors]))
            errors.clear()
        window.shut_down()
        window.dispose()
    qInstallMessageHandler(None)
    say(f"{len(CHECKS) - failed} passed, {failed} failed")
    report.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return int(bool(failed))
