"""The Help page: what the model is, and whose choices are whose."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ..resources import RESOURCES
from ..widgets.controls import Button, frame, named
from ..widgets.layouts import hbox, vbox
from ..widgets.reader import Reader, show_text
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
        card.setLayout(hbox(None, (self.reader, 1000), None, margin=14))
        licences = Button("Licences", self._show_licences, "quiet")
        self.setLayout(vbox((card, 1), hbox(None, licences), gap=2))
        licences.setVisible(_LICENCES.is_file())

    def _show_licences(self) -> None:
        """Qt's licence must reach every user, and nobody can look inside the Windows app."""
        text = _LICENCES.read_text(encoding="utf-8")
        box = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
        show_text(self.window(), named(box, "Licences"))

    def first_control(self) -> QWidget:
        return self.reader

    def refresh(self) -> None:
        self.reader.setMaximumWidth(self.appearance.theme.px(_LINE))


PAGE = HelpPage
