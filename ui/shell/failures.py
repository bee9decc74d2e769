"""Unexpected errors: logged, shown in a dialog, and survived."""

import logging
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from mentalbm import __version__
from mentalbm.errors import InputError

from ..workspace.state import State

_LOG_BYTES = 500_000
_LOG_ENTRY = f"%(asctime)s MentalBM {__version__}\n%(message)s"


class FailureReporter:
    """Install it with `sys.excepthook = reporter`."""

    def __init__(self, window: QWidget, state: State, log: Path) -> None:
        self._window, self._state, self._log = window, state, log
        self.dialog: QMessageBox | None = None

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, InputError):  # a refusal, which explains itself
            message = str(error)
            QTimer.singleShot(0, self._window, lambda: self._state.show_error(message))
            return
        details = "".join(traceback.format_exception(kind, error, trace))
        with suppress(OSError):  # the disk may be full
            print(details, file=sys.stderr)
        where = f"The details are in {self._log}." if self._write(details) else ""
        summary = f"{kind.__name__}: {error}\n\n{where}"
        # Later, since Qt may be in the middle of painting or laying out.
        QTimer.singleShot(0, self._window, lambda: self._show(summary, details))

    def _show(self, summary: str, details: str) -> None:
        if self.dialog is None:
            self.dialog = QMessageBox(QMessageBox.Icon.Warning, "MentalBM", "", parent=self._window)
            self.dialog.setTextFormat(Qt.TextFormat.PlainText)
            self.dialog.setStandardButtons(QMessageBox.StandardButton.Ok)
        if not self.dialog.isVisible():  # an error in painting repeats; one dialog is enough
            self.dialog.setText(
                "Something went wrong in MentalBM. Your work is still here, and you can go on.\n\n"
                + summary
            )
            self.dialog.setDetailedText(details)
            self.dialog.open()

    def _write(self, details: str) -> bool:
        try:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(
                self._log, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8"
            )
            handler.setFormatter(logging.Formatter(_LOG_ENTRY))
            handler.emit(logging.makeLogRecord({"msg": details}))
            handler.close()
        except OSError:
            return False
        return True
