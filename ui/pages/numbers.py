"""The Numbers page: the five codes side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ..figures.naming import code_title
from ..figures.numbers import CARD_ORDER, LARGEST_NUMBER, cards_figure, code_figure
from ..style.appearance import Appearance
from ..widgets.controls import Button, label, show_number, slider
from ..widgets.layouts import across, down, flowing
from ..workspace import Workspace
from .base import Page, neighbour


class NumbersPage(Page):
    topics = ("code", "number")
    key_help = (("← →", "Change the number"), ("↑ ↓", "Choose a code"))

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.cards = self.view("The five codes", workspace.state.choose_code)
        self.patterns = self.view("Patterns and similarity", workspace.state.show_number)
        self.slider = slider("Number to show", workspace.state.show_number, lowest=1)
        self.slider.setPageStep(1)
        self._number = label(role="heading")
        self.train_button = Button("Train", self._train, "primary", "play")
        heading = label("How might a brain hold a number?", "heading")
        number = across(label("Show the number"), self._number, (self.slider, 1))
        figures = across((down(number, (self.cards, 1)), 6), (self.patterns, 5))
        self.setLayout(down(flowing(heading, None, self.train_button), (figures, 1)))
        self.keys = {
            Qt.Key.Key_Left: lambda: self.slider.setValue(workspace.state.number - 1),
            Qt.Key.Key_Right: lambda: self.slider.setValue(workspace.state.number + 1),
            Qt.Key.Key_Up: lambda: self._step_card(-1),
            Qt.Key.Key_Down: lambda: self._step_card(1),
            Qt.Key.Key_Space: self._train,
        }

    def first_control(self) -> QWidget:
        return self.train_button

    def _step_card(self, by: int) -> None:
        self.state.choose_code(neighbour(CARD_ORDER, self.state.code, by))

    def _train(self) -> None:
        self.state.show_page("train")
        self.workspace.training.show_view("progress")
        self.workspace.training.start()

    def refresh(self) -> None:
        code, number = self.state.code, self.state.number
        show_number(self.slider, number, LARGEST_NUMBER)
        self._number.setMinimumWidth(self._number.fontMetrics().horizontalAdvance("000"))
        self._number.setText(str(number))
        self.train_button.present(f"Train a {code_title(code).lower()} network", "play")
        self.cards.display(cards_figure(number, code))
        self.patterns.display(code_figure(code, number))


PAGE = NumbersPage
