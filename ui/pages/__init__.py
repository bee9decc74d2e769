"""The pages. Each is the module of its name here, which calls its class PAGE."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from .base import Page

PAGES = {
    "numbers": "Numbers",
    "train": "Train",
    "settle": "Settle",
    "compare": "Compare",
    "people": "People",
    "lab": "Lab",
    "help": "Help",
}


def page_class(name: str) -> "type[Page]":
    """Imported only now, so that the window opens sooner."""
    module = import_module(f".{name}", __name__)
    if hasattr(module, "__path__"):  # a page with widgets of its own is a folder
        module = import_module(".page", module.__name__)
    return cast("type[Page]", module.PAGE)
