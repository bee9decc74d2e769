"""Keeps the keyboard on a page whose controls come and go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QWidget


@contextmanager
def keeping_focus(page: QWidget, fallback: Callable[[], QWidget]) -> Iterator[None]:
    """Qt passes the focus of a vanished control to any other, where Space may leave the page."""
    focused = page.window().focusWidget()
    yield
    if focused and page.isAncestorOf(focused) and not (focused.isVisible() and focused.isEnabled()):
        fallback().setFocus()
