"""Unexpected errors: logged, shown in a dialog, and survived."""

import logging
import sys
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from mentalbm import __version__

_LOG_BYTES = 500_000


class FailureReporter:
    """Install it with `sys.excepthook = reporter`."""

    def __init__(self, window: QWidget, log: Path) -> None:
        self._window, self._log = window, log
        self.dialog: QMessageBox | None = None

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        where = f"The details are in {self._log}." if self._write(details) else ""
        if self.dialog is None:
            self.dialog = QMessageBox(QMessageBox.Icon.Warning, "MentalBM", "", parent=self._window)
            self.dialog.setTextFormat(Qt.TextFormat.PlainText)
            self.dialog.setStandardButtons(QMessageBox.StandardButton.Ok)
        if not self.dialog.isVisible():  # an error in painting repeats; one dialog is enough
            self.dialog.setText(
                "Something went wrong in MentalBM. Your work is still here, and you can go on.\n\n"
                f"{kind.__name__}: {error}\n\n{where}"
            )
            self.dialog.setDetailedText(details)
            self.dialog.open()

    def _write(self, details: str) -> bool:
        try:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(
                self._log, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8"
            )
        except OSError:
            return False
        handler.setFormatter(logging.Formatter(f"%(asctime)s MentalBM {__version__}\n%(message)s"))
        handler.emit(logging.makeLogRecord({"msg": details}))
        handler.close()
        return True
