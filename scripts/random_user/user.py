"""What the random user does. It knows no page: it finds the controls that are on the screen."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDropEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)
from shiboken6 import isValid

from ui.shell.window import Window

from .sandbox import Sandbox

Key, LEFT, PLAIN = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_TEXTS = ["7+8", "3+?=8", "15-7", "9x9", "0", "1", "2", "0.5", "0,2", "12", "", " ", "-1", "nan"]
_TEXTS += ["12+40", "<b>&", "1e9", "=1+1", "log", "Größer ٣", "{name}", "x" * 90]
_KEYS = [Key.Key_Tab, Key.Key_Backtab, Key.Key_Return, Key.Key_Space, Key.Key_Escape, Key.Key_Home]
_KEYS += [Key.Key_End, Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Delete]
_KEYS += [Key.Key_F, Key.Key_J, Key.Key_1, Key.Key_5]
_SIZES = [(800, 440), (960, 480), (1024, 768), (1280, 720)]
_CONTROLS = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit | QAbstractScrollArea
# These restyle the whole window, which takes as long as a hundred other actions.
_SLOW_COMMANDS = ("projector", "dark", "larger", "smaller", "usual_size")


def _is_control(widget: QWidget) -> bool:
    handles_the_mouse = hasattr(type(widget).mousePressEvent, "is_guard")  # written in Python
    return handles_the_mouse or (
        isinstance(widget, _CONTROLS) and not isinstance(widget, QScrollArea)
    )


def _on_screen(parent: QWidget) -> Iterator[QWidget]:
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isVisible():
            yield child
            yield from _on_screen(child)


def _name(widget: QWidget) -> str:
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or text or type(widget).__name__


class RandomUser:
    def __init__(
        self, window: Window, sandbox: Sandbox, random: Random, note: Callable[[str], None]
    ) -> None:
        """`note` is told of each action before it happens."""
        self._window, self._sandbox, self._random, self._note = window, sandbox, random, note
        self.used: Counter[str] = Counter()
        self._slow = {window.commands[name].text() for name in _SLOW_COMMANDS}

    def act(self) -> None:
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if isinstance(popup, QMenu):
            self._pick_from(popup)
        elif popup:
            self._pick_from_list(popup)
        else:
            front = dialog or self._window
            if QApplication.activeWindow() is not front:
                front.activateWindow()
            weights = {self._use_control: 100, self._press_key: 30}
            if not dialog:
                weights |= {self._use_shortcut: 10, self._drop_files: 1, self._resize: 0.3}
            self._random.choices(list(weights), list(weights.values()))[0](front)

    def _weight(self, name: str) -> float:
        return 0.01 if name in self._slow else 1

    def _seldom_used(self, names: list[str]) -> int:
        """The place of one name. Favouring the new leads into the app's far corners."""
        weights = [self._weight(name) / (3 + self.used[name]) for name in names]
        (place,) = self._random.choices(range(len(names)), weights)
        self.used[names[place]] += 1
        return place

    def _pick_from(self, menu: QMenu) -> None:
        items = [a for a in menu.actions() if a.text() and a.isEnabled() and a.text() != "Quit"]
        if not items or self._random.random() < 0.1:
            self._key(menu, Key.Key_Escape)
            return
        menu.setActiveAction(items[self._seldom_used([item.text() for item in items])])
        self._note(f"menu: {menu.activeAction().text()}")
        QTest.keyClick(menu, Key.Key_Return)

    def _pick_from_list(self, popup: QWidget) -> None:
        target = popup.focusWidget() or popup
        QTest.keyClick(target, Key.Key_Home)
        for _ in range(steps := self._random.choice((0, 1, 1, 2, 3, 4, 6, 12))):
            QTest.keyClick(target, Key.Key_Down)
        self._note(f"list: item {steps}")
        QTest.keyClick(target, Key.Key_Return)
        if isValid(popup) and popup.isVisible():
            popup.close()

    def _use_control(self, front: QWidget) -> None:
        found = [w for w in _on_screen(front) if _is_control(w) and w.isEnabled()]
        if not found:
            self._key(front, Key.Key_Escape)
            return
        widget = found[self._seldom_used([_name(control) for control in found])]
        if isinstance(widget, QLineEdit | QPlainTextEdit):
            self._type(widget)
        elif isinstance(widget, QAbstractButton | QComboBox):
            self._note(f"click {_name(widget)}")
            QTest.mouseClick(widget, LEFT, pos=QPoint(6, widget.height() // 2))
        else:
            how = self._random.choice(["click"] * 5 + ["drag"] * 3 + ["double", "wheel", "menu"])
            self._point(widget, how)

    def _type(self, field: QLineEdit | QPlainTextEdit) -> None:
        text = self._random.choice(_TEXTS)
        self._note(f"type {text!r} in {_name(field)}")
        field.setFocus()
        field.selectAll()
        QTest.sendKeyEvent(QTest.KeyAction.Click, field, Key.Key_Delete, "", PLAIN)
        if text:
            QTest.sendKeyEvent(QTest.KeyAction.Click, field, Key.Key_unknown, text, PLAIN)
        if self._random.random() < 0.8:  # or it is left half typed
            QTest.keyClick(field, Key.Key_Return)

    def _point(self, widget: QWidget, how: str) -> None:
        area = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        start, end = (
            QPoint(*(self._random.randrange(1, max(side, 2)) for side in area.size().toTuple()))
            for _ in range(2)
        )
        self._note(f"{how} {_name(widget)} at {start.toTuple()}")
        on_screen = area.mapToGlobal(start)
        if how == "menu":
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, start, on_screen)
            QApplication.sendEvent(area, event)
        elif how == "wheel":
            turn = QPoint(0, self._random.choice((-120, 120)))
            rest = (Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
            QApplication.sendEvent(area, QWheelEvent(start, on_screen, QPoint(), turn, *rest))
        elif how == "double":
            QTest.mouseDClick(area, LEFT, pos=start)
        elif how == "click":
            QTest.mouseClick(area, LEFT, pos=start)
        else:
            end += end - area.rect().center()  # often beyond the edge
            QTest.mousePress(area, LEFT, pos=start)
            for at in ((start + end) / 2, end):
                held = (Qt.MouseButton.NoButton, LEFT, PLAIN)
                move = QMouseEvent(QEvent.Type.MouseMove, at, area.mapToGlobal(at), *held)
                QApplication.sendEvent(area, move)
            QTest.mouseRelease(area, LEFT, pos=end)

    def _press_key(self, front: QWidget) -> None:
        self._key(front, self._random.choice([*_KEYS, *self._window.page.keys]))

    def _use_shortcut(self, front: QWidget) -> None:
        commands = [c for n, c in self._window.commands.items() if c.shortcuts() and n != "quit"]
        (command,) = self._random.choices(commands, [self._weight(c.text()) for c in commands])
        keys = command.shortcut()[0]
        self._key(front, keys.key(), keys.keyboardModifiers())

    def _key(self, front: QWidget, key: Qt.Key, held: Qt.KeyboardModifier = PLAIN) -> None:
        target = front.focusWidget() or front
        self._note(f"key {key.name}{'' if held == PLAIN else f' {held.name}'} on {_name(target)}")
        text = chr(key).lower() if key < 127 and held == PLAIN else ""
        QTest.sendKeyEvent(QTest.KeyAction.Click, target, key, text, held)

    def _drop_files(self, front: QWidget) -> None:
        paths, files = self._sandbox.files(), QMimeData()
        self._note(f"drop {[QUrl.fromLocalFile(path).fileName() for path in paths]}")
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        front.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, LEFT, PLAIN))

    def _resize(self, front: QWidget) -> None:
        size = self._random.choice(_SIZES)
        self._note(f"resize to {size}")
        front.resize(*size)
