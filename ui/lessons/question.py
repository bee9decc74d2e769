"""A step's question, with a box to type the answer in or choices to pick it from."""

from collections.abc import Callable
from itertools import chain, repeat
from string import ascii_uppercase

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QRadioButton, QWidget

from mentalbm.lessons.notebook import Bookmark, Stage
from mentalbm.lessons.script import MAX_CHOICES

from ..style.appearance import Appearance
from ..widgets.controls import label, named
from ..widgets.layouts import hbox, vbox


class _ChoiceRow(QWidget):
    """A radio button whose text wraps."""

    def __init__(self, letter: str, answer: Callable[[str], object]) -> None:
        super().__init__()
        self.button, self.text = named(QRadioButton(f"{letter})"), letter), label(wrap=True)
        self.button.setAutoExclusive(False)  # a group would take the others out of the Tab order
        self.button.clicked.connect(lambda: answer(self.button.accessibleName()))  # its choice
        self.setLayout(hbox(self.button, (self.text, 1), gap=2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.button.click()


class QuestionCard(QFrame):
    def __init__(self, appearance: Appearance, answer: Callable[[str], object]) -> None:
        """After `answer`, the card must be displayed again."""
        super().__init__()
        self.setProperty("role", "info")
        self._appearance = appearance
        self.question, self.note = label(role="strong", wrap=True), label(role="small", wrap=True)
        self.box = named(QPlainTextEdit(tabChangesFocus=True), "Your answer")
        self.box.textChanged.connect(lambda: answer(self.box.toPlainText()))
        self.rows = [_ChoiceRow(letter, answer) for letter in ascii_uppercase[:MAX_CHOICES]]
        self.setLayout(vbox(self.question, *self.rows, self.box, self.note, margin=8, gap=4))

    def display(self, now: Bookmark) -> None:
        step, answer = now.step, now.answers.get(now.place, "")
        locked, presenting = now.place in now.locked, self._appearance.projector
        self.setVisible(bool(step.question))
        self.question.setText(step.question)
        right = step.right_choices if now.stage == Stage.EXPLAINED else []
        for row, choice in zip(self.rows, chain(step.choices, repeat("")), strict=False):
            # The explanation needs the room of the choices that were neither picked nor right.
            row.setVisible(bool(choice) and (not right or choice in (answer, *right)))
            row.text.setText(f"{choice}  ✓" if choice in right else choice)
            row.button.setAccessibleName(choice)
            row.button.setChecked(choice == answer)
            row.button.setEnabled(bool(choice) and not locked and not right)
        self.box.setVisible(not step.choices and not presenting)
        self.box.setReadOnly(locked)
        self.box.setFixedHeight(self._appearance.theme.px(3.6 if now.stage else 5))
        predicts = step.on_try is not None and now.place not in now.tried
        self.box.setPlaceholderText("Type your prediction." if predicts else "Type your answer.")
        if answer != self.box.toPlainText():
            with QSignalBlocker(self.box):
                self.box.setPlainText(answer)
        late = "Your prediction is locked." if locked else "This was not locked before the run."
        self.note.setText("It is locked when the run starts." if predicts else late)
        self.note.setVisible(step.on_try is not None and not presenting)
