"""The Help page: what the model is, and whose choices are whose."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ..resources import RESOURCES
from ..widgets.controls import Button, frame, named
from ..widgets.layouts import hbox, vbox
from ..widgets.reader import Reader
from ..workspace import Workspace
from .base import Page

_LINE = 56  # ems; longer lines are hard to read
_LICENCES = RESOURCES.parent / "LICENCES.txt"  # only a standalone app has one


class HelpPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.reader = Reader("Help")
        self.reader.read((RESOURCES / "help.md").read_text(encoding="utf-8"))
        card = frame("card")
        self.licences = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Licence texts")
        self.licences.hide()
        card.setLayout(hbox(None, (self.reader, 1000), (self.licences, 1000), None, margin=14))
        self._switch = Button("Licences", self._switch_text, "quiet")
        self.setLayout(vbox((card, 1), hbox(None, self._switch), gap=2))
        self._switch.setVisible(_LICENCES.is_file())

    def _switch_text(self) -> None:
        """Qt's licence must reach every user, and nobody can look inside the Windows app."""
        wanted = self.licences.isHidden()
        if self.licences.document().isEmpty():
            self.licences.setPlainText(_LICENCES.read_text(encoding="utf-8"))
        self.licences.setVisible(wanted)
        self.reader.setVisible(not wanted)
        self._switch.present("Back to the help" if wanted else "Licences")

    def first_control(self) -> QWidget:
        return self.reader

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.reader.setMaximumWidth(self.appearance.theme.px(_LINE))


PAGE = HelpPage
