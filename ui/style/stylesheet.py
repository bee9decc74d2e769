"""Dresses Qt's Fusion style in a theme. Widgets choose their look with a "role" property."""

import re
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from ..resources import RESOURCES
from .theme import LIGHT, Theme

_Role = QPalette.ColorRole
_PALETTE = {
    "window": [_Role.Window],
    "surface": [_Role.Base, _Role.Button, _Role.ToolTipBase],
    "sunken": [_Role.AlternateBase, _Role.Light, _Role.Midlight],
    "outline": [_Role.Mid, _Role.Dark, _Role.Shadow],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "muted": [_Role.PlaceholderText],
    "accent": [_Role.Highlight, _Role.Link, _Role.LinkVisited, _Role.Accent],
    "on_accent": [_Role.HighlightedText],
}
_FLAT_ROLES = ("quiet", "nav", "aside", "tab", "link", "corner")
_SIZE = re.compile(r"(?P<ems>[\d.]+)em(?P<pixels>-1)?")

# $name is one of the theme's colours, or a value that `stylesheet` gives. Sizes are in the
# theme's ems; 0.3em-1 is a pixel less, to make room for a wider border.
_SHEET = """
* { font-size: 1em; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QToolTip { color: $text; background: $surface; border: 1px solid $outline; padding: 0.3em; }
QLabel[role=question] { font-size: 2em; font-weight: bold; }
QLabel[role=finding] { font-size: 1.65em; font-weight: bold; }
QLabel[role=heading] { font-size: 1.25em; font-weight: bold; }
QLabel[role=title] { font-size: 1.15em; font-weight: 600; }
QLabel[role=lead] { color: $muted; font-size: 1.15em; }
QLabel[role=strong] { font-weight: bold; }
QLabel[role=section] { color: $accent; font-weight: bold; margin-top: 0.5em; qproperty-indent: 0; }
QLabel[role=muted] { color: $muted; }
QLabel[role=small] { color: $muted; font-size: 0.87em; }
QLabel[role=error] { color: $bad; }
QLabel[role=small_error] { color: $bad; font-size: 0.87em; }
QLabel[role=good] { color: $good; font-weight: bold; }
QLabel[role=bad] { color: $bad; font-weight: bold; }
QLabel[large=true] { font-size: 1.2em; }
QLabel[role=readout] { color: $surface; background: $text; border-radius: 0.3em;
    padding: 0.25em 0.45em; }

QFrame[role=card] { background: $surface; border: 1px solid $edge; border-radius: 0.8em; }
QFrame[role=rail] { background: $surface; border-right: 1px solid $edge; }
QFrame[role=warning] { background: $warning_fill; border-radius: 0.4em; }
QFrame[role=problem] { background: $bad_fill; border-radius: 0.4em; }
QFrame[role=info] { background: $tint; border-radius: 0.4em; }
QScrollArea, QWidget[role=scrolled], QTextBrowser { background: transparent; border: none; }

QPushButton, QComboBox, QDoubleSpinBox, QLineEdit[role], QPlainTextEdit {
    background: $surface; border: 1px solid $outline; border-radius: 0.4em; }
QPushButton, QComboBox, QDoubleSpinBox { color: $text; padding: 0.3em 0.6em; min-height: 1.3em; }
QLineEdit[role], QPlainTextEdit { padding: 0.2em; }
QLineEdit[role=problem] { font-size: 1.25em; font-weight: bold; padding: 0.1em; }
QLineEdit[role]:focus, QPlainTextEdit:focus { border: 2px solid $accent; }
QPushButton:focus, QComboBox:focus, QDoubleSpinBox:focus {
    border: 2px solid $accent; padding: 0.3em-1 0.6em-1; }

QPushButton { outline: none; }
QPushButton:hover, QPushButton:checked { background: $tint; }
QPushButton::menu-indicator { width: 0; image: none; }
QPushButton[role=primary] { background: $accent; color: $on_accent; border-color: $accent;
    font-weight: bold; }
QPushButton:disabled, QComboBox:disabled, QDoubleSpinBox:disabled {
    background: $sunken; color: $outline; border-color: $border; }
$flat_buttons { background: transparent; border: 2px solid transparent; padding: 0.3em-1 0.45em; }
QPushButton[role=corner] { padding: 1px; min-height: 0; }
QPushButton[role=nav], QPushButton[role=aside] { text-align: left; border-radius: 0.55em; }
QPushButton[role=nav] { font-size: 1.1em; padding: 0.5em 0.7em; }
QPushButton[role=aside] { color: $muted; padding: 0.35em 0.7em; }
QPushButton[role=link] { color: $accent; font-weight: 600; }
QPushButton[role=tab] { color: $muted; font-size: 1.1em; border-radius: 0; }
QPushButton[role=chip] { background: $warning_fill; font-size: 0.9em; border: 1px solid $warning;
    border-radius: 0.7em; padding: 0.1em 0.5em; }
QPushButton[role=chip]:hover, QPushButton[role=chip]:focus, $hovered_flat_buttons,
QPushButton[role=quiet]:checked, QPushButton[role=aside]:checked { background: $tint; }
QPushButton[role=nav]:checked { background: $accent; color: $on_accent; }
QPushButton[role=tab]:checked { color: $text; border-bottom-color: $accent; }
QPushButton[role=primary]:hover, QPushButton[role]:focus { border-color: $text; }

QComboBox { combobox-popup: 0; }
QComboBox::drop-down { border: none; width: 1.6em; }
QComboBox::down-arrow { image: url("$resources/arrow.svg"); width: 0.9em; height: 0.9em; }
QDoubleSpinBox::up-button, QDoubleSpinBox::down-button { width: 0; border: none; }
QCheckBox::indicator, QListWidget::indicator, QRadioButton::indicator { width: 1em; height: 1em;
    background: $surface; border: 2px solid $outline; border-radius: 0.2em; }
QRadioButton::indicator { border-radius: ${radio_radius}px; }
QCheckBox::indicator:checked, QListWidget::indicator:checked, QRadioButton::indicator:checked {
    background: $under_tick; image: url("$resources/tick.svg"); }
QCheckBox::indicator:focus, QRadioButton::indicator:focus { border-color: $text; }

QSlider { min-height: 1.5em; }
QSlider::groove:horizontal { height: 0.3em; background: $border; border-radius: 0.12em; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 0.12em; }
QSlider::handle:horizontal { width: ${handle_inside}px; margin: -0.5em 0; background: $surface;
    border: 3px solid $accent; border-radius: ${handle_radius}px; }
QSlider::handle:horizontal:focus { background: $accent; border-color: $text; }
QSlider[role=idle]::handle:horizontal { border-color: $outline; }
QSlider::handle:horizontal:disabled { border-color: $border; }
QSlider[role=idle]::sub-page:horizontal, QSlider::sub-page:horizontal:disabled {
    background: $border; }
QProgressBar { border: 1px solid $outline; border-radius: 0.3em; background: $surface;
    max-height: 0.7em; }
QProgressBar::chunk { background: $accent; border-radius: 0.2em; }

QListWidget { background: transparent; border: none; outline: none; }
QListWidget::item { padding: 0.5em 0.4em; border-radius: 0.4em; }
QListWidget::item:hover, QListWidget::item:selected { background: $tint; color: $text; }
QListWidget::item:selected:focus, QMenu::item:selected { background: $accent; color: $on_accent; }
QMenu { background: $surface; border: 1px solid $outline; padding: 0.3em; }
QMenu::item { padding: 0.35em 1em; }
QMenu::item:disabled { color: $outline; }
"""


def palette(theme: Theme) -> QPalette:
    result = QPalette()
    for name, roles in _PALETTE.items():
        for role in roles:
            result.setColor(role, QColor(theme[name]))
    for role in _PALETTE["text"]:
        result.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme["outline"]))
    return result


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def stylesheet(theme: Theme) -> str:
    def in_pixels(size: re.Match[str]) -> str:
        return f"{theme.px(float(size['ems'])) + int(size['pixels'] or 0)}px"

    handle = 2 * theme.px(0.5) + theme.px(0.3)  # a slider's, which must come out round
    flat = [f"QPushButton[role={role}]" for role in _FLAT_ROLES]
    return Template(_SIZE.sub(in_pixels, _SHEET)).substitute(
        theme.roles,
        flat_buttons=", ".join(flat),
        hovered_flat_buttons=", ".join(f"{button}:hover" for button in flat),
        handle_inside=handle - 6,
        handle_radius=handle // 2,
        radio_radius=theme.px(1) // 2 + 2,
        under_tick=LIGHT["accent"],
        resources=RESOURCES.as_posix(),
    )
