"""The card at the side of the page, which holds the lessons or the settings."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from ..style.appearance import Appearance
from ..widgets.layouts import vbox
from ..workspace import Workspace
from .drawer import Drawer

if TYPE_CHECKING:
    from ..lessons.guide import Guide
    from ..lessons.panel import LessonPanel

PANELS = {"lessons": "Lessons", "settings": "Settings"}


class SidePanel(QFrame):
    """What it holds is loaded when first wanted, so that the window opens sooner."""

    changed = Signal()

    def __init__(
        self, workspace: Workspace, appearance: Appearance, focus_page: Callable[[], None]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self._appearance, self._focus_page = workspace, appearance, focus_page
        self.shown: str | None = None
        self._lesson_covered = False
        self._stack = QStackedWidget()
        self.setLayout(vbox(self._stack, margin=1))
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

        return LessonPanel(
            self._workspace, self.guide, self._appearance, lambda: self.display(None)
        )

    def toggle(self, name: str) -> None:
        if self.shown != name:
            self.display(name)
        else:  # the settings close onto the lesson that they covered
            self.display("lessons" if name == "settings" and self._lesson_covered else None)

    def display(self, name: str | None) -> None:
        if name != self.shown:
            self._lesson_covered = self.shown == "lessons"
        self.shown, focus = name, None
        self._workspace.notebook.put_away = name is None
        if name is not None:
            panel = self.drawer if name == "settings" else self.lesson_panel
            if self._stack.indexOf(panel) < 0:
                self._stack.addWidget(panel)
            self._stack.setCurrentWidget(panel)
            focus = panel.first_control()
        self.setVisible(name is not None)
        self.changed.emit()
        (focus.setFocus if focus else self._focus_page)()

    def _follow_lesson(self) -> None:
        if self._workspace.notebook.current or self.shown == "lessons":
            self.display("lessons")
