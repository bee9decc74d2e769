"""The Help page: what the model is, and whose choices are whose."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ..resources import RESOURCES
from ..style.appearance import Appearance
from ..widgets.controls import frame
from ..widgets.layouts import across, down
from ..widgets.reader import Reader
from ..workspace import Workspace
from .base import Page

_LINE = 56  # ems; longer lines are hard to read


class HelpPage(Page):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.reader = Reader("Help")
        self.reader.read((RESOURCES / "help.md").read_text(encoding="utf-8"))
        card = frame("card")
        card.setLayout(across(None, (self.reader, 1000), None, margin=14))
        self.setLayout(down(card))

    def first_control(self) -> QWidget:
        return self.reader

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.reader.setMaximumWidth(self.appearance.theme.px(_LINE))


PAGE = HelpPage
