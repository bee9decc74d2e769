"""How the app looks just now: theme, text size and projector mode. The first two are remembered."""

from PySide6.QtCore import QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication

from .theme import BASE_EM, DARK, LIGHT, PROJECTOR, Theme

TEXT_SIZES = (80, 90, 100, 110, 125, 140, 160)  # percent
_PROJECTOR_LINES = 42  # of text, in the height of the screen
_FEWEST_COLUMNS = 48  # ems across the window; in fewer, the pages no longer fit
_FEWEST_LINES = 36  # and down it
_SMALLEST_EM = 12
_ROOMY = QSize(1700, 950)


def remembered(preferences: QSettings, key: str) -> list[str]:
    """The texts stored under the key: usually one, and none if it is missing or damaged."""
    try:
        value = preferences.value(key)
    except Exception:  # PySide raises whatever it meets while converting a damaged value
        return []
    listed = value if isinstance(value, list) else [value]
    return [str(item) for item in listed if isinstance(item, str | int) and "\0" not in str(item)]


class Appearance(QObject):
    changed = Signal()

    def __init__(self, preferences: QSettings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._preferences = preferences
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = "".join(remembered(preferences, "dark")).lower()
        self.dark = {"true": True, "false": False}.get(dark, system_is_dark)
        size = "".join(remembered(preferences, "text_size"))
        self.text_size = next((percent for percent in TEXT_SIZES if str(percent) == size), 100)
        self.projector = False
        self._window = QSize(1280, 720)
        self.theme = self._theme()

    def set_dark(self, dark: bool) -> None:
        self.dark = dark
        self._preferences.setValue("dark", dark)
        self._update()

    def set_projector(self, on: bool) -> None:
        self.projector = on
        self._update()

    def toggle_projector(self) -> None:
        self.set_projector(not self.projector)

    def set_text_size(self, percent: int) -> None:
        self.text_size = percent
        self._preferences.setValue("text_size", percent)
        self._update()

    def step_text_size(self, by: int) -> None:
        index = TEXT_SIZES.index(self.text_size) + by
        self.set_text_size(TEXT_SIZES[min(max(index, 0), len(TEXT_SIZES) - 1)])

    def fit_window(self, size: QSize) -> None:
        self._window = size
        self._update()

    def _theme(self) -> Theme:
        if self.projector:
            theme, em = PROJECTOR, max(self._window.height() / _PROJECTOR_LINES, BASE_EM * 1.2)
        else:
            roomy = self._window.expandedTo(_ROOMY) == self._window
            theme, em = DARK if self.dark else LIGHT, BASE_EM * (1.2 if roomy else 1)
        # A screen at 200% scaling has few of Qt's pixels, but each is large.
        room = min(self._window.width() / _FEWEST_COLUMNS, self._window.height() / _FEWEST_LINES)
        return theme.sized(round(min(em * self.text_size / 100, max(room, _SMALLEST_EM))))

    def _update(self) -> None:
        if (theme := self._theme()) != self.theme:
            self.theme = theme
            self.changed.emit()
