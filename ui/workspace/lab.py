"""The Lab's results."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .core import Workspace


class Lab:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self._saved: Mapping[str, Any] = {}

    def saved(self) -> Mapping[str, Any]:
        """Plain data for a saved file."""
        return self._saved

    def restore(self, saved: Mapping[str, Any]) -> None:
        self._saved = saved
        self._workspace.changed.emit("lab")
