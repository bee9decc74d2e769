"""The main window: the rail, the page on show and a side panel, and where each key goes."""

import gc
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QDialog, QLayout, QWidget

from mentalbm.lessons.script import Lesson

from ..commands import attempt
from ..pages.base import Page
from ..style.appearance import Appearance
from ..style.stylesheet import palette, stylesheet
from ..widgets.layouts import hbox, vbox
from ..workspace import Workspace
from .chips import Chips
from .file_menu import FileMenu
from .menu import MainMenu, enter_typed_value
from .notice import Notice
from .pages import Pages
from .rail import Rail
from .side_panel import SidePanel

_SMALLEST = (800, 440)
_SIDE_EMS = (17.5, 22)  # the side panel's least and greatest width


def _parse_lesson(source: str) -> Lesson:
    from ..lessons.script import parse_lesson  # only now, since it loads the whole Lab

    return parse_lesson(source)


def _is_text_field(control: QWidget | None) -> bool:
    return bool(control and (control.inherits("QLineEdit") or control.inherits("QPlainTextEdit")))


class Window(QWidget):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the user's preferences and for recovery after a crash."""
        super().__init__(acceptDrops=True)
        preferences = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat, self)
        self.appearance = Appearance(preferences, self)
        self.workspace = workspace = Workspace(home, self.appearance, _parse_lesson, self)
        self._state_at_desk: Qt.WindowState | None = None  # while in projector mode
        self._leaving = False
        self._tabbing = True  # the user's last way to reach a control was Tab, and not the mouse
        self.pages = Pages(workspace)
        self.side = SidePanel(workspace, self.pages.take_focus)
        self.files = FileMenu(self, workspace, self.side, preferences)
        menu = MainMenu(self, workspace, self.pages, self.side, self.files)
        self.commands = menu.commands
        self.rail = Rail(workspace, self.side, menu)
        self.chips = Chips(workspace.state, lambda: self.side.display("settings"))
        self.notice = Notice(workspace.state)
        work = hbox((self.pages, 1), self.side, gap=14)
        layout = hbox(self.rail, (vbox((work, 1), self.chips, self.notice, margin=14), 1), gap=0)
        # Large text must never push the window off a small screen.
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumSize(*_SMALLEST)
        self.appearance.changed.connect(self._restyle)
        self._restyle()
        self.pages.turn()

    @property
    def page(self) -> Page:
        return self.pages.current

    def _restyle(self) -> None:
        QApplication.setPalette(palette(self.appearance.theme))
        self.setStyleSheet(stylesheet(self.appearance.theme))
        self._fit_side()
        if self.appearance.projector and self._state_at_desk is None:
            self._state_at_desk = self.windowState()
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        elif not self.appearance.projector and self._state_at_desk is not None:
            at_desk, self._state_at_desk = self._state_at_desk, None
            self.setWindowState(at_desk)

    def _fit_side(self) -> None:
        least, most = map(self.appearance.theme.px, _SIDE_EMS)
        self.side.setFixedWidth(min(max(round(self.width() * 0.31), least), most))

    def resizeEvent(self, event: QEvent) -> None:
        self.appearance.fit_window(self.size())
        self._fit_side()

    def showEvent(self, event: QEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A redraw that is due comes before any input, so that no control acts on an old state."""
        pressed = event.type() == QEvent.Type.MouseButtonPress
        if not (pressed or event.type() in (QEvent.Type.MouseButtonRelease, QEvent.Type.KeyPress)):
            return False
        self.page.catch_up()
        self.workspace.undo.set_dragging(pressed)
        if pressed:
            self._tabbing = False
        elif isinstance(event, QKeyEvent):
            self._tabbing |= event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            if event.key() == Qt.Key.Key_Space and self._space_is_the_pages():
                self.keyPressEvent(event)
                return True
        return False

    def _space_is_the_pages(self) -> bool:
        """A click leaves the focus on a control, but the user does not mean Space for it."""
        control = self.focusWidget()
        # Text needs Space, and so does a number that is being typed, as in 1 000.
        in_number = isinstance(control, QAbstractSpinBox) and control.lineEdit().isModified()
        taken = in_number or _is_text_field(control) or QApplication.activePopupWidget()
        return Qt.Key.Key_Space in self.page.keys and not (self._tabbing or taken)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that the focused control had no use for go to the page."""
        key = Qt.Key.Key_Enter if event.key() == Qt.Key.Key_Return else Qt.Key(event.key())
        held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        plain = not event.modifiers() & held
        if key == Qt.Key.Key_Escape:
            self._escape()
        elif plain and key in self.page.keys and not _is_text_field(self.focusWidget()):
            attempt(self.page.keys[key])
        elif not (plain and self.page.typed(event.text())):
            event.ignore()

    def _escape(self) -> None:
        control = self.focusWidget()
        if self.notice.isVisible():
            self.notice.hide()
        elif _is_text_field(control) or isinstance(control, QAbstractSpinBox):
            self.pages.take_focus()
        elif self.page.enlarged.source:
            self.page.enlarged.close_panel()
        elif self.side.shown == "settings":
            self.side.toggle("settings")
        elif self.appearance.projector:
            self.appearance.set_projector(False)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt also calls this when the focused control vanishes, and would take any neighbour."""
        focused = self.focusWidget()
        if not focused or (focused.isVisibleTo(self) and focused.isEnabled()):
            return super().focusNextPrevChild(forward)
        self.setFocus()  # until the page has finished changing
        QTimer.singleShot(0, self, self._pass_focus_on)
        return True

    def _pass_focus_on(self) -> None:
        if self.focusWidget() is self:
            self.pages.take_focus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Later, so that a question does not hold up the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.files.take(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        def leave() -> None:  # at once, or when the work has been saved
            self.shut_down()
            QTimer.singleShot(0, self, self.close)

        if not self._leaving:
            enter_typed_value(self)
            self.files.confirm_discard(leave)
        event.setAccepted(self._leaving)

    def shut_down(self) -> None:
        """Stop all work, with no questions asked."""
        self._leaving = True
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.workspace.worker.shut_down()
        self.workspace.document.close()

    def dispose(self) -> None:
        """Destroy it while Qt still runs. Python's own exit frees Qt's objects in any order."""
        self.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
