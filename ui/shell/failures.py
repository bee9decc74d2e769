"""Unexpected errors: logged, shown in a dialog, and survived."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from mentalbm import __version__
from mentalbm.errors import InputError

from ..commands import COMMANDS

_LOG_BYTES = 500_000  # of earlier errors
_SORRY = "Something went wrong in MentalBM. Your work is still here, and you can go on."


class FailureReporter:
    """Install it with `sys.excepthook = reporter`."""

    def __init__(self, window: QWidget, log: Path) -> None:
        self._window, self._log = window, log
        self.dialog: QMessageBox | None = None

    def __call__(self, kind: type[BaseException], error: BaseException, _: object) -> None:
        # Both are shown later, since Qt may be in the middle of painting or laying out.
        if isinstance(error, InputError):  # a refusal, which explains itself
            QTimer.singleShot(0, self._window, lambda: COMMANDS.refused.emit(str(error)))
            return
        details = "".join(traceback.format_exception(error))
        text = f"{_SORRY}\n\n{kind.__name__}: {error}"
        with suppress(OSError):  # the disk may be full
            print(details, file=sys.stderr)
        with suppress(OSError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
            earlier = self._log.read_bytes()[-_LOG_BYTES:] if self._log.exists() else b""
            entry = f"{datetime.now():%Y-%m-%d %H:%M:%S} MentalBM {__version__}\n{details}\n"
            self._log.write_bytes(earlier + entry.encode(errors="replace"))
            text += f"\n\nThe details are in {self._log}."
        QTimer.singleShot(0, self._window, lambda: self._show(text, details))

    def _show(self, text: str, details: str) -> None:
        if self.dialog and self.dialog.isVisible():  # an error in painting repeats
            return
        warning, ok = QMessageBox.Icon.Warning, QMessageBox.StandardButton.Ok
        self.dialog = QMessageBox(warning, "MentalBM", text, ok, self._window, detailedText=details)
        self.dialog.setTextFormat(Qt.TextFormat.PlainText)
        self.dialog.open()
