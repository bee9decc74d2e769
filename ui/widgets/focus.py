"""Keeps the keyboard on a page whose controls come and go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget


def enter_typed_value(window: QWidget) -> None:
    """As if the user had left the field, which a shortcut or closing the window does not do."""
    field = window.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()
    elif isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()


@contextmanager
def keeping_focus(page: QWidget, fallback: Callable[[], QWidget]) -> Iterator[None]:
    """Qt passes the focus of a vanished control to any other, where Space may leave the page."""
    focused = page.window().focusWidget()
    yield
    if focused and page.isAncestorOf(focused) and not (focused.isVisible() and focused.isEnabled()):
        fallback().setFocus()
