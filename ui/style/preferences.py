"""Reading the user's preferences, whose file may hold anything."""

from PySide6.QtCore import QSettings


def remembered(preferences: QSettings, key: str) -> list[str]:
    """The texts stored under the key: usually one, and none if it is missing or damaged."""
    try:
        value = preferences.value(key)
    except Exception:  # PySide raises whatever it meets while converting a damaged value
        return []
    listed = value if isinstance(value, list) else [value]
    return [str(item) for item in listed if isinstance(item, str | int) and "\0" not in str(item)]
