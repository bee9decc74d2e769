"""The main window: a rail of pages, the toolbar, the page on show and a side panel."""

import gc
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from ..export.commands import Exports
from ..pages import PAGES, page_class
from ..pages.base import Page
from ..style.appearance import Look
from ..style.stylesheet import palette, stylesheet
from ..widgets.controls import Tabs, frame, label
from ..widgets.layouts import across, down
from ..widgets.messages import Banner
from ..workspace import Workspace
from .actions import make_actions
from .drawer import Drawer
from .file_menu import FileMenu
from .toolbar import Toolbar

if TYPE_CHECKING:
    from ..lessons.panel import LessonPanel

_NOTICE_MS = 5000
_SIDE_EMS = 22
_SMALLEST = (800, 560)


class Window(QWidget):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the user's preferences and for recovery after a crash."""
        super().__init__()
        preferences = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat, self)
        self.setAcceptDrops(True)
        self.workspace = Workspace(home, self)
        self.look = Look(preferences, self)
        self._dress()
        self.side_titles = {"lessons": "Lessons", "settings": "Settings"}
        self.side: str | None = None
        # Pages and panels are built when first wanted, so that the window opens sooner.
        self._pages: dict[str, Page] = {}
        self._state_at_desk = Qt.WindowState.WindowNoState
        self._presenting = False
        self._leaving = self._lesson_covered = False
        self.files = FileMenu(self, preferences)
        self.exports = Exports(self, self.workspace)
        self.commands = make_actions(self)
        self._build()
        self.workspace.changed.connect(self._observe)
        self.workspace.noticed.connect(self._notify)
        self.look.changed.connect(self._dress)
        self.look.changed.connect(self._restyle)
        self._restyle()
        self._observe("page")

    def _build(self) -> None:
        titles = {
            name: title if name == "help" else f"{number}  {title}"
            for number, (name, title) in enumerate(PAGES.items(), start=1)
        }
        self.navigation = Tabs(self, titles, self.workspace.show_page, "nav")
        *steps, last = self.navigation.buttons()
        brand = label("MentalBM", "brand")
        brand.setContentsMargins(6, 6, 0, 10)
        self._rail = frame("rail")
        self._rail.setLayout(down(brand, *steps, None, last, margin=8, gap=3))

        self.toolbar = Toolbar(self)
        self._stack, self._side_stack = QStackedWidget(), QStackedWidget()
        self._side_panel = frame("card")
        self._side_panel.setLayout(down(self._side_stack, margin=1))
        self._side_panel.hide()
        work = across((self._stack, 1), self._side_panel)
        layout = across(self._rail, (down(self.toolbar, (work, 1), margin=10), 1), gap=0)
        # Large text must never push the window off a small screen.
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumSize(*_SMALLEST)

        self.notice = Banner(closable=True)  # floats, so that the page under it stays put
        self.notice.setParent(self)
        self.notice.hide()
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self.notice.hide)

    @property
    def page(self) -> Page:
        name = self.workspace.page
        if name not in self._pages:
            self._pages[name] = page_class(name)(self.workspace, self.look)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    @cached_property
    def drawer(self) -> Drawer:
        return Drawer(self.workspace, lambda: self.toggle_side("settings"))

    @cached_property
    def lesson_panel(self) -> "LessonPanel":
        from ..lessons.panel import LessonPanel

        return LessonPanel(self.workspace, self.look, lambda: self.show_side(None))

    def toggle_side(self, name: str) -> None:
        if self.side != name:
            self.show_side(name)
        else:  # the settings close onto the lesson that they covered
            self.show_side("lessons" if name == "settings" and self._lesson_covered else None)

    def show_side(self, name: str | None) -> None:
        if name != self.side:
            self._lesson_covered = self.side == "lessons"
        self.side, focus = name, None
        if name is not None:
            panel = self.drawer if name == "settings" else self.lesson_panel
            if self._side_stack.indexOf(panel) < 0:
                self._side_stack.addWidget(panel)
            self._side_stack.setCurrentWidget(panel)
            focus = panel.first_control()
        self._side_panel.setVisible(name is not None)
        self.toolbar.refresh()
        (focus or self.page.first_control()).setFocus()

    def _observe(self, topic: str) -> None:
        if topic == "page":
            self._stack.setCurrentWidget(self.page)
            self.navigation.display(self.workspace.page)
            self.page.first_control().setFocus()
        elif topic == "lesson" and (self.workspace.lessons.current or self.side == "lessons"):
            self.show_side("lessons")

    def _notify(self, message: str, kind: str) -> None:
        self.notice.say(message, kind)
        self._place_notice()
        if kind == "info":
            self._notice_timer.start()
        else:
            self._notice_timer.stop()

    def _place_notice(self) -> None:
        width = min(self.look.theme.px(44), self.width() - 40)
        height = self.notice.heightForWidth(width)
        self.notice.setGeometry(
            (self.width() - width) // 2, self.height() - height - 16, width, height
        )
        self.notice.raise_()

    def _dress(self) -> None:
        application = cast(QApplication, QApplication.instance())
        application.setPalette(palette(self.look.theme))
        self.setStyleSheet(stylesheet(self.look.theme))

    def _restyle(self) -> None:
        presenting = self.look.projector
        self._rail.setVisible(not presenting)
        self.toolbar.refresh()
        self._fit()
        if presenting != self._presenting:
            self._presenting = presenting
            if presenting:
                self._state_at_desk = self.windowState()
            self.setWindowState(
                Qt.WindowState.WindowFullScreen if presenting else self._state_at_desk
            )

    def _fit(self) -> None:
        self._side_panel.setFixedWidth(
            min(
                self.look.theme.px(_SIDE_EMS),
                max(round(self.width() * 0.31), self.look.theme.px(17.5)),
            )
        )
        self._place_notice()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.look.fit_window(self.size())
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the focused control had no use for go to the page."""
        key = Qt.Key(event.key())
        plain = not event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        )
        if key == Qt.Key.Key_Escape:
            self._escape()
        elif plain and key in self.page.keys and not self._typing():
            self.workspace.attempt(self.page.keys[key])
        elif not (plain and self.page.typed(event.text())):
            event.ignore()

    def _typing(self) -> bool:
        return isinstance(self.focusWidget(), QLineEdit | QPlainTextEdit)

    def _escape(self) -> None:
        if self.notice.isVisible():
            self.notice.hide()
        elif self._typing():
            self.page.first_control().setFocus()
        elif self.side == "settings":
            self.toggle_side("settings")
        elif self.look.projector:
            self.look.set_projector(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Later, so that a question does not hold up the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.files.take(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        def leave() -> None:
            self._leaving = True
            QTimer.singleShot(0, self, self.close)

        if not self._leaving:
            self.files.once_safe(leave)
        event.setAccepted(self._leaving)
        if self._leaving:
            self.shut_down()

    def shut_down(self) -> None:
        """Stop all work, with no questions asked."""
        self._leaving = True
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.workspace.worker.shut_down()
        self.workspace.document.close()

    def dispose(self) -> None:
        """Destroy it while Qt still runs. Python's own exit frees scene items in any order."""
        self.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
