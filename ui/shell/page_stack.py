"""The pages, of which one shows. Each is loaded when first wanted, so the window opens sooner."""

from importlib import import_module
from typing import cast

from PySide6.QtWidgets import QStackedWidget

from .. import pages
from ..pages.base import Page
from ..style.appearance import Appearance
from ..workspace import Workspace


def page_class(name: str) -> type[Page]:
    module = import_module(f".{name}", pages.__name__)
    if hasattr(module, "__path__"):  # a page with widgets of its own is a folder
        module = import_module(".page", module.__name__)
    return cast(type[Page], module.PAGE)


class PageStack(QStackedWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._workspace, self._appearance = workspace, appearance
        self._pages: dict[str, Page] = {}

    @property
    def current(self) -> Page:
        name = self._workspace.state.page
        if name not in self._pages:
            self._pages[name] = page_class(name)(self._workspace, self._appearance)
            self.addWidget(self._pages[name])
        return self._pages[name]
