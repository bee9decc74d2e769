"""The window's one message. It has a line of its own, so that it never covers a control."""

from PySide6.QtCore import QTimer

from ..commands import COMMANDS
from ..widgets.controls import named
from ..widgets.messages import Banner
from ..workspace.state import State

_READING_MS = 5000
_LONGEST = 400  # characters; the rest is in the tooltip


class Notice(Banner):
    """News goes by itself. A complaint stays until the user does something else."""

    def __init__(self, state: State) -> None:
        super().__init__(closable=True)
        # The action that brought a complaint may still be announcing its changes.
        self._arriving = QTimer(self, singleShot=True, interval=0)
        self._reading = QTimer(self, singleShot=True, interval=_READING_MS)
        self._reading.timeout.connect(self.hide)
        state.noticed.connect(self._show)
        for signal in (COMMANDS.given, state.page_changed, state.opening):
            signal.connect(self._outdate)

    def _show(self, message: str, kind: str) -> None:
        lines = message.splitlines()
        short = "\n".join(lines[:4])[:_LONGEST]
        self.say(message if short == "\n".join(lines) else f"{short}…", kind)
        named(self, "Message", message)
        self._arriving.start()
        (self._reading.start if kind == "info" else self._reading.stop)()

    def _outdate(self) -> None:
        if not (self._reading.isActive() or self._arriving.isActive()):
            self.hide()
