"""The Numbers page: the codes side by side, or the editor of one that the user draws."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from ...figures.naming import code_word
from ...figures.numbers import CARD_ORDER, LARGEST_NUMBER, YOUR_OWN, cards_figure, code_figure
from ...style.appearance import Appearance
from ...widgets.controls import Button, label, slider
from ...widgets.layouts import flowing, hbox, holding, scrolling, vbox
from ...workspace import Workspace
from ..base import Page, neighbour
from .editor import Editor

_CARDS = len(CARD_ORDER) + 1  # the last is the user's own
_CARD_EMS = 7.4


class NumbersPage(Page):
    key_help = (
        ("← →", "Change the number"),
        ("↑ ↓", "Choose a code"),
        ("E", "Draw your own code"),
        ("Space, Shift+arrows", "In the grid: paint"),
        ("0, 1, 2…9", "In the grid: off, on, or so many tenths"),
        ("+ −", "In the grid: add or remove a unit"),
    )

    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__(workspace, appearance)
        self.follow(workspace.codes.changed, workspace.undo.changed, appearance.changed)
        self.follow(self.state.code_changed, self.state.number_changed)
        self.cards = self.view("The codes", self._pick_card)
        self.patterns = self.view("Patterns and similarity", workspace.state.show_number)
        self.slider = slider("Number to show", workspace.state.show_number, lowest=1)
        self.slider.setMaximum(LARGEST_NUMBER)
        self.slider.setPageStep(1)
        self.bind(self.slider, lambda: self.state.number)
        self._number = label(role="heading")
        self.train_button = Button("Train", self._train, "primary", "play")
        heading = label("How might a brain hold a number?", "heading")
        number = hbox(label("Show the number"), self._number, (self.slider, 1))
        self._scrolled = scrolling(vbox(self.cards), "The codes' cards")
        figures = hbox((vbox(number, (self._scrolled, 1)), 6), (self.patterns, 5))
        self._overview = holding(vbox(flowing(heading, None, self.train_button), (figures, 1)))
        self.editor = Editor(workspace, appearance, self.view("Similarity"), self._train)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._overview)
        self._stack.addWidget(self.editor)
        self.setLayout(vbox(self._stack))
        self._overview_keys = {
            Qt.Key.Key_Left: lambda: self.slider.setValue(workspace.state.number - 1),
            Qt.Key.Key_Right: lambda: self.slider.setValue(workspace.state.number + 1),
            Qt.Key.Key_Up: lambda: self._step_card(-1),
            Qt.Key.Key_Down: lambda: self._step_card(1),
            Qt.Key.Key_Space: self._train,
            Qt.Key.Key_E: workspace.codes.open_editor,
        }

    def first_control(self) -> QWidget:
        return self.editor.grid if self.workspace.codes.editing else self.train_button

    def _pick_card(self, pick: str) -> None:
        if pick == YOUR_OWN:
            self.workspace.codes.open_editor()
        else:
            self.state.choose_code(pick)

    def _step_card(self, by: int) -> None:
        order = dict.fromkeys([*CARD_ORDER, *self.state.codes])
        self.state.choose_code(neighbour(order, self.state.code, by))

    def _train(self) -> None:
        if self.workspace.codes.editing:
            self.state.choose_code(self.workspace.codes.ready().name)
        self.state.show_page("train")
        self.workspace.training.show_view("progress")
        self.workspace.training.start()

    def refresh(self) -> None:
        editing = self.workspace.codes.editing
        shown = self.editor if editing else self._overview
        if shown is not self._stack.currentWidget():
            self._stack.setCurrentWidget(shown)
            self.first_control().setFocus()
        if editing:
            self.keys = {Qt.Key.Key_E: self.workspace.codes.close_editor}
            self.editor.set_narrow(self.narrow)
            self.editor.refresh()
        else:
            self.keys = dict(self._overview_keys)
            self._refresh_overview()

    def _refresh_overview(self) -> None:
        code, number = self.state.codes[self.state.code], self.state.number
        self._number.setMinimumWidth(self._number.fontMetrics().horizontalAdvance("000"))
        self._number.setText(str(number))
        self.train_button.present(f"Train a {code_word(code)} network", "play")
        self.cards.display(cards_figure(number, code, self.workspace.codes.own, invite=True))
        self.patterns.display(code_figure(code, number))
        self._fit_cards()

    def _fit_cards(self) -> None:
        """Under larger text they scroll, since in the same room their units would shrink."""
        height = self.appearance.theme.px(_CARD_EMS) if self.appearance.text_size > 100 else 0
        self.cards.setMinimumHeight(_CARDS * height)
        code = self.state.code
        place = CARD_ORDER.index(code) if code in CARD_ORDER else _CARDS - 1
        self._scrolled.ensureVisible(0, place * height + height // 2, 0, height // 2)


PAGE = NumbersPage
