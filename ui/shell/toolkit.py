"""What must be set for all of Qt before the first window is made."""

import sys

from PySide6.QtWidgets import QApplication

from ..workspace.memory import return_large_blocks_at_once
from .overrides import guard_overrides


def prepare(application: QApplication) -> None:
    guard_overrides()
    return_large_blocks_at_once()
    sys.setswitchinterval(0.0005)  # a busy worker must hand the interpreter over quickly
    application.setStyle("Fusion")
