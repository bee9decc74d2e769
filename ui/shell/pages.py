"""The pages, of which one is on show."""

from importlib import import_module

from PySide6.QtWidgets import QStackedWidget

from ..pages.base import Page
from ..workspace import Workspace


class Pages(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._made: dict[str, Page] = {}
        workspace.state.page_changed.connect(self.turn)

    @property
    def current(self) -> Page:
        return self.named(self._workspace.state.page)

    def named(self, name: str) -> Page:
        """Each is loaded when first wanted, so that the window opens sooner."""
        if name not in self._made:
            module = import_module(f"..pages.{name}", __package__)
            if hasattr(module, "__path__"):  # a page with widgets of its own is a folder
                module = import_module(".page", module.__name__)
            self._made[name] = module.PAGE(self._workspace)
            self.addWidget(self._made[name])
        return self._made[name]

    def turn(self) -> None:
        self.setCurrentWidget(self.current)
        self.take_focus()

    def take_focus(self) -> None:
        self.current.first_control().setFocus()
