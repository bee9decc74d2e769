"""The window's one message. It has a line of its own, so that it never covers a control."""

from PySide6.QtCore import QTimer

from ..widgets.controls import named
from ..widgets.messages import Banner
from ..workspace.state import State

_READING_MS = 5000
_LONGEST = 400  # characters; the rest is in the tooltip


class Notice(Banner):
    """News goes by itself. A complaint stays until the user does something else."""

    def __init__(self, state: State) -> None:
        super().__init__(closable=True)
        self._kind = "info"
        # The action that brought the message may still be announcing its changes.
        self._arriving = QTimer(self, singleShot=True, interval=0)
        self._reading = QTimer(self, singleShot=True, interval=_READING_MS)
        self._reading.timeout.connect(self._read)
        state.noticed.connect(self._show)
        state.acting.connect(self._outdate)
        for choice in (state.page_changed, state.code_changed, state.seed_changed):
            choice.connect(self._outdate)
        state.settings_changed.connect(self._outdate)
        state.opening.connect(self._outdate)
        state.edited.connect(self._edited)

    def _show(self, message: str, kind: str) -> None:
        self._kind, lines = kind, message.splitlines()
        short = "\n".join(lines[:4])[:_LONGEST]
        self.say(message if short == "\n".join(lines) else f"{short}…", kind)
        named(self, "Message", message)
        self._arriving.start()
        self._reading.start()

    def _read(self) -> None:
        if self._kind == "info":
            self.hide()

    def _outdate(self) -> None:
        if self._kind != "info" and not self._arriving.isActive():
            self.hide()

    def _edited(self) -> None:
        if not self._reading.isActive():  # a job edits all the time, and must not cut it short
            self._outdate()
