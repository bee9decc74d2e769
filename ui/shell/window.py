"""The main window: the rail, the page on show and a side panel."""

import gc
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from mentalbm.lessons.script import Lesson

from ..export.commands import Exports
from ..pages.base import Page, page_class
from ..style.appearance import Appearance
from ..style.stylesheet import palette, stylesheet
from ..widgets.commands import COMMANDS
from ..widgets.focus import can_spare_space, enter_typed_value
from ..widgets.layouts import hbox, vbox
from ..workspace import Workspace
from .actions import make_actions
from .chips import Chips
from .file_menu import FileMenu
from .notice import Notice
from .rail import Rail
from .side_panel import SidePanel

_SIDE_EMS = 22
_INPUT = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.KeyPress,
    QEvent.Type.KeyRelease,
    QEvent.Type.Wheel,
)
_SMALLEST = (800, 440)


def _parse_lesson(source: str) -> Lesson:
    from ..lessons.script import parse_lesson  # only now, since it loads the whole Lab

    return parse_lesson(source)


class Window(QWidget):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the user's preferences and for recovery after a crash."""
        super().__init__()
        preferences = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat, self)
        self.setAcceptDrops(True)
        self.appearance = Appearance(preferences, self)
        self.workspace = Workspace(home, self.appearance, _parse_lesson, self)
        COMMANDS.refused.connect(self.workspace.state.show_error)
        COMMANDS.given.connect(self.workspace.state.acting)
        self._apply_theme()
        self._state_at_desk = Qt.WindowState.WindowNoState
        self._presenting = self._leaving = False
        self._tabbing = True  # the user's last way to reach a control was Tab, and not the mouse
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self.side = SidePanel(self.workspace, self.appearance, self._focus_page)
        self.files = FileMenu(self, self.workspace, self.side, preferences)
        self.exports = Exports(self, self.workspace)
        parts = (self.workspace, self.appearance, lambda: self.page, self.side)
        self.commands = make_actions(self, *parts, self.files, self.exports)
        self.rail = Rail(
            self.workspace, self.appearance, self.side, self.files, self.exports, self.commands
        )
        self._build()
        self.workspace.state.page_changed.connect(self._show_page)
        self.appearance.changed.connect(self._apply_theme)
        self.appearance.changed.connect(self._restyle)
        self._restyle()
        self._show_page()

    def _build(self) -> None:
        self.chips = Chips(self.workspace.state, lambda: self.side.display("settings"))
        self.notice = Notice(self.workspace.state)
        work = hbox((self._stack, 1), self.side, gap=14)
        layout = hbox(self.rail, (vbox((work, 1), self.chips, self.notice, margin=14), 1), gap=0)
        # Large text must never push the window off a small screen.
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumSize(*_SMALLEST)

    @property
    def page(self) -> Page:
        return self.page_named(self.workspace.state.page)

    def page_named(self, name: str) -> Page:
        if name not in self._pages:
            self._pages[name] = page_class(name)(self.workspace)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def _show_page(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self._focus_page()

    def _focus_page(self) -> None:
        self.page.first_control().setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt also calls this when the focused control vanishes, and would take any neighbour."""
        focused = self.focusWidget()
        if not focused or (focused.isVisibleTo(self) and focused.isEnabled()):
            return super().focusNextPrevChild(forward)
        self.setFocus()  # until the page has finished changing
        QTimer.singleShot(
            0, self, lambda: self._focus_page() if self.focusWidget() is self else None
        )
        return True

    def _apply_theme(self) -> None:
        application = cast(QApplication, QApplication.instance())
        application.setPalette(palette(self.appearance.theme))
        self.setStyleSheet(stylesheet(self.appearance.theme))

    def _restyle(self) -> None:
        presenting = self.appearance.projector
        self.rail.refresh()
        self._fit()
        if presenting != self._presenting:
            self._presenting = presenting
            if presenting:
                self._state_at_desk = self.windowState()
            self.setWindowState(
                Qt.WindowState.WindowFullScreen if presenting else self._state_at_desk
            )

    def _fit(self) -> None:
        px = self.appearance.theme.px
        self.side.setFixedWidth(min(px(_SIDE_EMS), max(round(self.width() * 0.31), px(17.5))))

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A redraw that is due comes before any input, so that no control acts on an old state."""
        if event.type() not in _INPUT:
            return False
        self.page.catch_up()
        self.workspace.undo.set_dragging(event.type() == QEvent.Type.MouseButtonPress)
        if event.type() == QEvent.Type.MouseButtonPress:
            self._tabbing = False
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self._tabbing |= event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            if event.key() == Qt.Key.Key_Space and self._space_is_the_pages():
                self.keyPressEvent(event)
                return True
        return False

    def _space_is_the_pages(self) -> bool:
        """A click leaves the focus on a control, but the user does not mean Space for it."""
        if self._tabbing or QApplication.activePopupWidget():
            return False
        return Qt.Key.Key_Space in self.page.keys and can_spare_space(self.focusWidget())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.fit_window(self.size())
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the focused control had no use for go to the page."""
        key = Qt.Key.Key_Enter if event.key() == Qt.Key.Key_Return else Qt.Key(event.key())
        plain = not event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        )
        if key == Qt.Key.Key_Escape:
            self._escape()
        elif plain and key in self.page.keys and not self._typing():
            self.workspace.state.attempt(self.page.keys[key])
        elif not (plain and self.page.typed(event.text())):
            event.ignore()

    def _typing(self) -> bool:
        return isinstance(self.focusWidget(), QLineEdit | QPlainTextEdit)

    def _escape(self) -> None:
        if self.notice.isVisible():
            self.notice.hide()
        elif self._typing() or isinstance(self.focusWidget(), QAbstractSpinBox):
            self._focus_page()
        elif self.page.enlarged.source:
            self.page.enlarged.close_panel()
        elif self.side.shown == "settings":
            self.side.toggle("settings")
        elif self.appearance.projector:
            self.appearance.set_projector(False)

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

        event.setAccepted(self._leaving)
        if not self._leaving:
            enter_typed_value(self)
            self.files.confirm_discard(leave)
        if self._leaving:
            event.accept()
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
