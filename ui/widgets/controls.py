"""Controls that get an accessible name when they are made, and show text only as text.

One that holds a value takes a command, which only the user's changes call, and has `display`.
"""

import html
import math
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Self, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPalette, QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QWidget,
)

from mentalbm.model.numerals import read_number
from mentalbm.model.settings import Setting, show

from ..commands import COMMANDS, attempt
from .icons import icon

W = TypeVar("W", bound=QWidget)
_RESTYLED = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.StyleChange)


def named(widget: W, name: str, tip: str = "", role: str = "") -> W:
    widget.setAccessibleName(name)
    if tip:
        widget.setToolTip(f"<p>{html.escape(tip)}</p>")  # a paragraph, so that it wraps
    if role:
        widget.setProperty("role", role)
    return widget


def _literal(text: str) -> str:
    """For buttons and menus, which would take an ampersand as the mark of a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False, centred: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if centred:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def keeping_room(widget: W) -> W:
    """Its neighbours stay where they are while it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    return widget


def frame(role: str) -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    return widget


class Button(QPushButton):
    """With `icon_only`, the text is just its name and tooltip."""

    def __init__(
        self,
        text: str,
        command: Callable[[], object] | None = None,
        role: str = "",
        icon: str = "",
        tip: str = "",
        icon_only: bool = False,
    ) -> None:
        super().__init__(autoDefault=False)
        self.command, self._icon_only, self._drawn = command, icon_only, ("", "", 0)
        named(self, text, tip or (text if icon_only else ""), role)
        self.present(text, icon)
        self.clicked.connect(lambda: attempt(self.command) if self.command else None)

    def opening(self, menu: QMenu) -> Self:
        self.setMenu(menu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so a click leaves no focus ring
        # A dialog that the menu opens would swallow the event that says the pointer has left.
        menu.aboutToHide.connect(lambda: self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
        return self

    def present(self, text: str, icon: str = "") -> None:
        self._text, self._icon = text, icon
        self.setText("" if self._icon_only else _literal(text))
        self.setAccessibleName(text)
        self._draw_icon()

    def set_icon_only(self, icon_only: bool) -> None:
        self._icon_only = icon_only
        self.present(self._text, self._icon)

    def _draw_icon(self) -> None:
        if not self._icon:
            return
        colour = self.palette().color(QPalette.ColorRole.ButtonText)
        wanted = (self._icon, colour.name(), self.fontInfo().pixelSize())
        if wanted != self._drawn:
            self._drawn = wanted
            self.setIcon(icon(self._icon, colour.name()))
            self.setIconSize(QSize(wanted[2] + 1, wanted[2] + 1))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (*_RESTYLED, QEvent.Type.EnabledChange):
            self._draw_icon()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()  # arrows belong to the page, not to moving the focus


def menu_button(text: str, fill: Callable[[QMenu], None], role: str = "", tip: str = "") -> Button:
    """A button whose menu is filled afresh each time that it opens."""
    button = Button(text, None, role, "down", tip)
    button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the arrow after the text
    menu = QMenu(button)
    menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)

    def refill() -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu):  # which `clear` leaves behind
            submenu.setParent(None)  # or PySide would keep its wrapper, and those of its items
            submenu.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return button.opening(menu)


def menu_item(
    menu: QMenu,
    text: str,
    command: Callable[[], object],
    checked: bool | None = None,
    enabled: bool = True,
) -> None:
    action = menu.addAction(_literal(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.setEnabled(enabled)
    action.triggered.connect(lambda: attempt(command))


def _ignore_wheel(control: QWidget, event: QEvent, /) -> None:
    event.ignore()  # scrolling past a control must not change it


class Choice(QComboBox):
    """A list of values with their titles. Only the user's own choices call the command."""

    wheelEvent = _ignore_wheel

    def __init__(
        self,
        name: str,
        command: Callable[[Any], object],
        options: Mapping[Any, str] | Iterable[str] = (),
        tip: str = "",
    ) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        named(self, name, tip)
        self._options: dict[Any, str] = {}
        self.offer(options)
        self.activated.connect(lambda index: attempt(command, list(self._options)[index]))

    def offer(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        titles = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        if list(titles.items()) != list(self._options.items()):
            self._options = titles
            self.clear()
            self.addItems(list(titles.values()))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def display(self, value: object) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)

    def showPopup(self) -> None:
        """The list is as wide as its longest title, even where the closed box is narrow."""
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        super().showPopup()

    def fit_characters(self, count: int) -> None:
        """Take this much room, or more where there is more, however long the titles are."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(count)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)


class Tabs:
    """Buttons of which one is on. The caller puts `buttons()` in a layout.

    Not a QButtonGroup, which would take all but one of them out of the Tab order.
    """

    def __init__(
        self, titles: Mapping[Any, str], command: Callable[[Any], object], role: str = "tab"
    ) -> None:
        self._command = command
        self._buttons = {
            value: Button(title, partial(self._choose, value), role)
            for value, title in titles.items()
        }
        for button in self.buttons():
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so a click leaves no focus ring

    def buttons(self) -> list[Button]:
        return list(self._buttons.values())

    def offer(self, values: Container[Any]) -> None:
        """The buttons of all other values are hidden."""
        for value, button in self._buttons.items():
            button.setVisible(value in values)

    def _choose(self, value: object) -> None:
        self.display(value)
        self._command(value)

    def display(self, value: object) -> None:
        for choice, button in self._buttons.items():
            button.setChecked(choice == value)


class CheckBox(QCheckBox):
    def __init__(self, text: str, command: Callable[[bool], object], tip: str = "") -> None:
        super().__init__(_literal(text))
        named(self, text, tip)
        self.clicked.connect(lambda: attempt(command, self.isChecked()))

    def display(self, on: bool) -> None:
        self.setChecked(on)


class NumberBox(QDoubleSpinBox):
    """A number to type or step. Between whole limits it is whole, and the command gets an int.

    Every key is let in and the entry is judged whole. Qt's own box drops the keys that it has no
    use for, which turns 0,5 into 5, and 1000 into 100 where the limit is 512.
    """

    refused = Signal(str)  # why an entry was put back
    wheelEvent = _ignore_wheel

    def __init__(
        self,
        name: str,
        lowest: float,
        highest: float,
        command: Callable[[Any], object],
        tip: str = "",
    ) -> None:
        super().__init__()
        named(self, name, tip)
        self._whole = isinstance(lowest, int) and isinstance(highest, int)
        self.setDecimals(0 if self._whole else 10)
        self.setRange(lowest, highest)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # not by the wheel
        if not self._whole:
            self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.valueChanged.connect(
            lambda value: attempt(command, int(value) if self._whole else value)
        )

    def display(self, value: float) -> None:
        if value != self.value():  # else a number being typed would be wiped
            with QSignalBlocker(self):
                self.setValue(value)

    def sizeHint(self) -> QSize:
        """Qt measures only the limits, which leaves no room for 0.25 between 0 and 1."""
        hint, metrics = super().sizeHint(), self.fontMetrics()
        limits = max(
            metrics.horizontalAdvance(show(end)) for end in (self.minimum(), self.maximum())
        )
        wanted = 0 if self._whole else metrics.horizontalAdvance("0.0005")
        return hint + QSize(max(wanted - limits, 0), 0)

    def textFromValue(self, value: float) -> str:
        return show(value)

    def valueFromText(self, text: str) -> float:
        return read_number(text.removesuffix(self.suffix()))

    def validate(self, text: str, position: int) -> object:
        number = self.valueFromText(text)
        fits = self.minimum() <= number <= self.maximum()
        if fits and (number == math.floor(number) or not self._whole):
            return QValidator.State.Acceptable, text, position
        return QValidator.State.Intermediate, text, position

    def fixup(self, text: str) -> str:
        kind = "a whole number" if self._whole else "a number"
        limits = f"from {show(self.minimum())} to {show(self.maximum())}"
        self.refused.emit(f"{self.accessibleName()} must be {kind} {limits}, not “{text}”.")
        return text


def setting_control(
    setting: Setting, name: str, command: Callable[[Any], object], tip: str
) -> CheckBox | Choice | NumberBox:
    """The control for its kind of value. The caller gives it a caption."""
    if isinstance(setting.default, bool):
        return named(CheckBox("", command), name, tip)
    if setting.choices:
        choices = Choice(name, command, {one: setting.say(one) for one in setting.choices}, tip)
        choices.setMinimumWidth(1)  # on a small projector it gives way to its caption
        return choices
    lowest, highest = map(int if isinstance(setting.default, int) else float, setting.limits)
    box = NumberBox(name, lowest, highest, command, tip)
    box.refused.connect(COMMANDS.refused)
    return box


class Slider(QSlider):
    wheelEvent = _ignore_wheel

    def __init__(self, name: str, command: Callable[[int], object], tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name, tip)
        self.valueChanged.connect(lambda value: attempt(command, value))

    def display(self, value: int, highest: int | None = None) -> None:
        with QSignalBlocker(self):
            self.setMaximum(self.maximum() if highest is None else highest)
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The handle comes to the click, and the drag goes on from there."""
        half = self.height() // 2  # about half the handle
        along, length = round(event.position().x()) - half, self.width() - 2 * half
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, length))
        super().mousePressEvent(event)


class StopSlider(Slider):
    """It stops only at the given values, and shows any other value at the nearest stop."""

    def __init__(
        self, name: str, stops: Sequence[float], command: Callable[[Any], object], tip: str = ""
    ) -> None:
        super().__init__(name, lambda place: command(stops[place]), tip)
        self._stops = stops
        self.setMaximum(len(stops) - 1)
        self.setPageStep(1)

    def display_nearest(self, value: float) -> None:
        distances = [abs(stop - value) for stop in self._stops]
        self.display(distances.index(min(distances)))


class ProgressBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False, maximum=1000)
        named(self, name)

    def display(self, fraction: float) -> None:
        self.setValue(round(1000 * fraction))


class TextField(QLineEdit):
    """One line of text, about so many characters wide."""

    def __init__(self, name: str, characters: int, tip: str = "", role: str = "field") -> None:
        super().__init__()
        named(self, name, tip, role)
        self._characters = characters
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0" * (self._characters + 1))
        return QSize(width, super().sizeHint().height())

    def display(self, text: str) -> None:
        """Show the text, unless the user is in the middle of typing."""
        if not (self.hasFocus() and self.isModified()) and text != self.text():
            self.setText(text)
