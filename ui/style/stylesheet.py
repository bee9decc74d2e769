"""Dresses Qt's Fusion style in a theme. Widgets choose their look with a "role" property."""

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


def stylesheet(t: Theme) -> str:
    px = t.px
    return f"""
    * {{ font-size: {px(1)}px; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QToolTip {{ color: {t["text"]}; background: {t["surface"]}; border: 1px solid {t["outline"]};
        padding: {px(0.3)}px; }}
    QLabel[role=heading] {{ font-size: {px(1.25)}px; font-weight: bold; }}
    QLabel[role=question] {{ font-size: {px(2)}px; font-weight: bold; }}
    QLabel[role=finding] {{ font-size: {px(1.65)}px; font-weight: bold; }}
    QLabel[role=lead] {{ color: {t["muted"]}; font-size: {px(1.15)}px; }}
    QLabel[role=title] {{ font-size: {px(1.15)}px; font-weight: 600; }}
    QLabel[role=strong] {{ font-weight: bold; }}
    QLabel[role=section] {{ color: {t["accent"]}; font-weight: bold; margin-top: {px(0.5)}px;
        qproperty-indent: 0; }}
    QLabel[role=muted] {{ color: {t["muted"]}; }}
    QLabel[role=small] {{ color: {t["muted"]}; font-size: {px(0.87)}px; }}
    QLabel[role=small_error] {{ color: {t["bad"]}; font-size: {px(0.87)}px; }}
    QLabel[role=good] {{ color: {t["good"]}; font-weight: bold; }}
    QLabel[role=bad] {{ color: {t["bad"]}; font-weight: bold; }}
    QLabel[large=true] {{ font-size: {px(1.2)}px; }}
    QLabel[role=error] {{ color: {t["bad"]}; }}
    QLabel[role=readout] {{ color: {t["surface"]}; background: {t["text"]};
        border-radius: {px(0.3)}px; padding: {px(0.25)}px {px(0.45)}px; }}

    QFrame[role=card] {{ background: {t["surface"]}; border: 1px solid {t["edge"]};
        border-radius: {px(0.8)}px; }}
    QFrame[role=rail] {{ background: {t["surface"]}; border-right: 1px solid {t["edge"]}; }}
    QFrame[role=warning] {{ background: {t["warning_fill"]}; border-radius: {px(0.4)}px; }}
    QFrame[role=problem] {{ background: {t["bad_fill"]}; border-radius: {px(0.4)}px; }}
    QFrame[role=info] {{ background: {t["tint"]}; border-radius: {px(0.4)}px; }}
    QScrollArea, QScrollArea > QWidget > QWidget[role=scrolled], QTextBrowser {{
        background: transparent; border: none; }}

    QPushButton {{ background: {t["surface"]}; color: {t["text"]};
        border: 1px solid {t["outline"]}; border-radius: {px(0.4)}px;
        padding: {px(0.3)}px {px(0.7)}px; min-height: {px(1.3)}px; outline: none; }}
    QPushButton:hover, QPushButton:checked {{ background: {t["tint"]}; }}
    QPushButton:focus {{ border: 2px solid {t["accent"]};
        padding: {px(0.3) - 1}px {px(0.7) - 1}px; }}
    QPushButton[role=primary] {{ background: {t["accent"]}; color: {t["on_accent"]};
        border-color: {t["accent"]}; font-weight: bold; }}
    QPushButton[role=primary]:focus, QPushButton[role=primary]:hover {{
        border-color: {t["text"]}; }}
    QPushButton:disabled {{ background: {t["sunken"]}; color: {t["outline"]};
        border-color: {t["border"]}; }}
    QPushButton[role=quiet], QPushButton[role=nav], QPushButton[role=aside], QPushButton[role=tab],
    QPushButton[role=link] {{
        background: transparent; border: 2px solid transparent;
        padding: {px(0.3) - 1}px {px(0.45)}px; }}
    QPushButton[role=corner] {{ background: transparent; border: 2px solid transparent;
        padding: 1px; min-height: 0; }}
    QPushButton[role=nav], QPushButton[role=aside] {{ text-align: left;
        padding: {px(0.5)}px {px(0.7)}px; border-radius: {px(0.55)}px; }}
    QPushButton[role=nav] {{ font-size: {px(1.1)}px; }}
    QPushButton[role=aside] {{ color: {t["muted"]}; padding: {px(0.35)}px {px(0.7)}px; }}
    QPushButton[role=link] {{ color: {t["accent"]}; font-weight: 600; }}
    QPushButton[role=tab] {{ color: {t["muted"]}; font-size: {px(1.1)}px; border-radius: 0; }}
    QPushButton[role=quiet]:hover, QPushButton[role=quiet]:checked, QPushButton[role=nav]:hover,
    QPushButton[role=aside]:hover, QPushButton[role=aside]:checked, QPushButton[role=link]:hover,
    QPushButton[role=corner]:hover, QPushButton[role=tab]:hover {{ background: {t["tint"]}; }}
    QPushButton[role=nav]:checked {{ background: {t["accent"]}; color: {t["on_accent"]}; }}
    QPushButton[role=tab]:checked {{ color: {t["text"]}; border-bottom-color: {t["accent"]}; }}
    QPushButton[role=quiet]:focus, QPushButton[role=nav]:focus, QPushButton[role=tab]:focus,
    QPushButton[role=aside]:focus, QPushButton[role=link]:focus,
    QPushButton[role=corner]:focus {{ border-color: {t["text"]}; }}
    QPushButton[role=chip] {{ background: {t["warning_fill"]}; font-size: {px(0.9)}px;
        border: 1px solid {t["warning"]}; border-radius: {px(0.7)}px;
        padding: {px(0.1)}px {px(0.5)}px; }}
    QPushButton[role=chip]:hover, QPushButton[role=chip]:focus {{ background: {t["tint"]};
        border-color: {t["text"]}; }}
    QPushButton::menu-indicator {{ width: 0; image: none; }}

    QLineEdit[role=field], QLineEdit[role=problem], QPlainTextEdit {{ background: {t["surface"]};
        border: 1px solid {t["outline"]}; border-radius: {px(0.4)}px; padding: {px(0.2)}px; }}
    QLineEdit[role=problem] {{ font-size: {px(1.25)}px; font-weight: bold; padding: {px(0.1)}px; }}
    QLineEdit[role=field]:focus, QLineEdit[role=problem]:focus, QPlainTextEdit:focus {{
        border: 2px solid {t["accent"]}; }}
    QComboBox, QDoubleSpinBox {{ background: {t["surface"]}; color: {t["text"]};
        border: 1px solid {t["outline"]}; border-radius: {px(0.4)}px;
        padding: {px(0.3)}px {px(0.6)}px; min-height: {px(1.3)}px; combobox-popup: 0; }}
    QComboBox:focus, QDoubleSpinBox:focus {{ border: 2px solid {t["accent"]};
        padding: {px(0.3) - 1}px {px(0.6) - 1}px; }}
    QComboBox:disabled, QDoubleSpinBox:disabled {{ background: {t["sunken"]}; color: {t["outline"]};
        border-color: {t["border"]}; }}
    QComboBox::drop-down {{ border: none; width: {px(1.6)}px; }}
    QComboBox::down-arrow {{ image: url("{(RESOURCES / "arrow.svg").as_posix()}");
        width: {px(0.9)}px; height: {px(0.9)}px; }}
    QDoubleSpinBox::up-button, QDoubleSpinBox::down-button {{ width: 0; border: none; }}
    QCheckBox::indicator, QListWidget::indicator, QRadioButton::indicator {{
        width: {px(1)}px; height: {px(1)}px; background: {t["surface"]};
        border: 2px solid {t["outline"]}; border-radius: {px(0.2)}px; }}
    QRadioButton::indicator {{ border-radius: {px(1) // 2 + 2}px; }}
    QCheckBox::indicator:checked, QListWidget::indicator:checked, QRadioButton::indicator:checked {{
        background: {LIGHT["accent"]};
        image: url("{(RESOURCES / "tick.svg").as_posix()}"); }}
    QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {t["text"]}; }}

    QSlider {{ min-height: {px(1.5)}px; }}
    QSlider::groove:horizontal {{ height: {px(0.3)}px; background: {t["border"]};
        border-radius: {px(0.12)}px; }}
    QSlider::sub-page:horizontal {{ background: {t["accent"]}; border-radius: {px(0.12)}px; }}
    QSlider::handle:horizontal {{ width: {2 * px(0.5) + px(0.3) - 6}px; margin: -{px(0.5)}px 0;
        background: {t["surface"]}; border: 3px solid {t["accent"]};
        border-radius: {(2 * px(0.5) + px(0.3)) // 2}px; }}
    QSlider::handle:horizontal:focus {{ background: {t["accent"]}; border-color: {t["text"]}; }}
    QSlider[role=idle]::handle:horizontal {{ border-color: {t["outline"]}; }}
    QSlider[role=idle]::sub-page:horizontal, QSlider::sub-page:horizontal:disabled,
    QSlider::groove:horizontal:disabled {{
        background: {t["border"]}; }}
    QSlider::handle:horizontal:disabled {{ border-color: {t["border"]}; }}
    QProgressBar {{ border: 1px solid {t["outline"]}; border-radius: {px(0.3)}px;
        background: {t["surface"]}; max-height: {px(0.7)}px; }}
    QProgressBar::chunk {{ background: {t["accent"]}; border-radius: {px(0.2)}px; }}

    QListWidget {{ background: transparent; border: none; outline: none; }}
    QListWidget::item {{ padding: {px(0.5)}px {px(0.4)}px; border-radius: {px(0.4)}px; }}
    QListWidget::item:hover, QListWidget::item:selected {{ background: {t["tint"]};
        color: {t["text"]}; }}
    QListWidget::item:selected:focus {{ background: {t["accent"]}; color: {t["on_accent"]}; }}
    QMenu {{ background: {t["surface"]}; border: 1px solid {t["outline"]}; padding: {px(0.3)}px; }}
    QMenu::item {{ padding: {px(0.35)}px {px(1)}px; }}
    QMenu::item:selected {{ background: {t["accent"]}; color: {t["on_accent"]}; }}
    QMenu::item:disabled {{ color: {t["outline"]}; }}
    """
