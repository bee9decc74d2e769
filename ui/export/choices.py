"""What the user has chosen for exports, kept from one start of the app to the next."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from ..style.preferences import remembered
from ..style.theme import THEMES
from .formats import ExportOptions

READY = {
    "Slide": ExportOptions(1920, 1080, text=110),
    "Handout": ExportOptions(2000, 1300, text=130, grey=True, dpi=300),  # 169 mm wide
    "Journal column": ExportOptions(1050, 900, caption=False, text=170, dpi=300),  # 89 mm wide
}
_MOST_FIGURES = 30  # whose titles and ranges are kept


class SavedChoices:
    def __init__(self, widget: QWidget) -> None:
        """The preferences are those of the widget's main window."""
        while parent := widget.parentWidget():
            widget = parent
        (self._preferences,) = widget.findChildren(QSettings)

    def read(self, key: str) -> dict[str, Any]:
        """Empty if nothing was kept, or if the file is damaged."""
        with suppress(IndexError, ValueError, TypeError):
            return dict(json.loads(remembered(self._preferences, f"export/{key}")[0]))
        return {}

    def write(self, key: str, data: dict[str, Any]) -> None:
        self._preferences.setValue(f"export/{key}", json.dumps(data))

    @property
    def options(self) -> ExportOptions:
        kept, usual = self.read("sheet"), READY["Slide"]
        with suppress(KeyError, TypeError, ValueError):
            theme = THEMES[kept.pop("theme")]
            if all(type(value) is type(getattr(usual, name, 0)) for name, value in kept.items()):
                return replace(usual, **kept, theme=theme)
        return usual

    def keep_options(self, options: ExportOptions) -> None:
        looks = {name: value for name, value in vars(options).items() if name != "title"}
        self.write("sheet", looks | {"theme": options.theme.name})

    def texts(self, figure: str) -> list[str]:
        """What was typed for this figure alone: its title and the ends of its axes."""
        kept = self.read("figures").get(figure)
        return list(map(str, kept)) if isinstance(kept, list) else []

    def keep_texts(self, figure: str, texts: list[str]) -> None:
        others = [(name, kept) for name, kept in self.read("figures").items() if name != figure]
        self.write("figures", dict([*others, (figure, texts)][-_MOST_FIGURES:]))
