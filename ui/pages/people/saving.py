"""Saves something from this page as a file."""

from collections.abc import Callable
from pathlib import Path

from ...widgets import dialogs
from ..base import Page


def save_as(page: Page, name: str, kind: str, write: Callable[[Path], object]) -> None:
    """Ask where, write it there and say so."""
    if path := dialogs.ask_where_to_save(page, name, kind):
        write(path)
        page.state.tell(f"Saved {path}")
