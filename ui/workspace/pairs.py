"""Which other study is drawn beside each one, by their names."""

from collections.abc import Mapping
from typing import Any

from .state import Part, State


class Pairs(Part):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._others: dict[str, str] = {}
        state.extras.keep("beside", self)

    def other(self, name: str) -> str:
        return self._others.get(name, "")

    def pair(self, name: str, other: str) -> None:
        """An empty `other` leaves the study alone on its plots."""
        self._others[name] = other

    def rename(self, old: str, new: str) -> None:
        """An empty `new` says that the study is gone."""
        renamed = {old: new}
        self._others = {renamed.get(a, a): renamed.get(b, b) for a, b in self._others.items()}

    def saved(self) -> dict[str, str]:
        return {name: other for name, other in self._others.items() if name and other}

    def restore(self, data: Mapping[str, Any]) -> None:
        self._others = {name: str(other) for name, other in data.items()}
        self.changed.emit()
