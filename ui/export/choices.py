"""What the user has chosen for exports, kept from one start of the app to the next."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from ..style.appearance import remembered
from .formats import ExportOptions

READY = {
    "Slide": ExportOptions(1920, 1080, text=110),
    "Handout": ExportOptions(2000, 1300, text=130, grey=True, dpi=300),  # 169 mm wide
    "Journal column": ExportOptions(1050, 900, caption=False, text=170, dpi=300),  # 89 mm wide
}


def _preferences(widget: QWidget) -> QSettings:
    (preferences,) = widget.window().findChildren(QSettings)
    return preferences


def recall(widget: QWidget, key: str) -> dict[str, Any]:
    """From the preferences of the widget's window. Empty if they lack it, or are damaged."""
    with suppress(IndexError, ValueError, TypeError):
        return dict(json.loads(remembered(_preferences(widget), f"export/{key}")[0]))
    return {}


def keep(widget: QWidget, key: str, choices: dict[str, Any]) -> None:
    _preferences(widget).setValue(f"export/{key}", json.dumps(choices))


def last_options(widget: QWidget) -> ExportOptions:
    kept, usual = recall(widget, "sheet"), READY["Slide"]
    with suppress(TypeError, ValueError):
        if all(type(value) is type(getattr(usual, name, 0)) for name, value in kept.items()):
            return replace(usual, **kept)
    return usual
