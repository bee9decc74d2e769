"""The card at the side of the page, which holds the lessons or the settings."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from ..workspace import Workspace
from .drawer import Drawer

if TYPE_CHECKING:
    from ..lessons.guide import Guide
    from ..lessons.panel import LessonPanel

PANELS = {"lessons": "Lessons", "settings": "Settings"}


class SidePanel(QStackedWidget):
    """What it holds is loaded when first wanted, so that the window opens sooner."""

    changed = Signal()

    def __init__(self, workspace: Workspace, focus_page: Callable[[], None]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self._focus_page = workspace, focus_page
        self.shown: str | None = None
        self.hide()
        workspace.state.lesson_changed.connect(self._follow_lesson)

    @cached_property
    def drawer(self) -> Drawer:
        return Drawer(self._workspace.state, lambda: self.toggle("settings"))

    @cached_property
    def guide(self) -> "Guide":
        from ..lessons.guide import Guide

        return Guide(self._workspace)

    @cached_property
    def lesson_panel(self) -> "LessonPanel":
        from ..lessons.panel import LessonPanel

        return LessonPanel(self._workspace, self.guide, lambda: self.display(None))

    def toggle(self, name: str) -> None:
        notebook = self._workspace.notebook
        if self.shown != name:
            self.display(name)
        elif name == "settings" and notebook.current and not notebook.put_away:
            self.display("lessons")  # which the settings covered
        else:
            self.display(None)

    def display(self, name: str | None) -> None:
        self.shown, focus = name, None
        if name != "settings":
            self._workspace.notebook.put_away = name is None
        if name:
            panel = self.drawer if name == "settings" else self.lesson_panel
            if self.indexOf(panel) < 0:
                self.addWidget(panel)
            self.setCurrentWidget(panel)
            focus = panel.first_control()
        self.setVisible(name is not None)
        self.changed.emit()
        (focus.setFocus if focus else self._focus_page)()

    def click_on(self, by: int) -> None:
        """What a slide clicker does: it steps the lesson if there is one, and else the pages."""
        if self._workspace.notebook.current:
            self.display("lessons")
            (self.guide.forward if by > 0 else self.guide.back)()
        elif self.shown == "lessons" and by > 0:
            self.lesson_panel.chooser.start()
        else:
            self._workspace.state.step_page(by)

    def _follow_lesson(self) -> None:
        if self._workspace.notebook.current or self.shown == "lessons":
            self.display("lessons")
