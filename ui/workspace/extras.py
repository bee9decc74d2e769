"""What parts of the workspace keep in a file's view.json, each under a name of its own."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from mentalbm.errors import InputError


class Keeper(Protocol):
    def saved(self) -> Mapping[str, Any]:
        """Plain JSON data that shares nothing with the part; empty if there is nothing to keep."""

    def restore(self, data: Mapping[str, Any], /) -> None:
        """Take over what `saved` gave. Empty data means a fresh start."""


class Extras:
    def __init__(self, complain: Callable[[str], None]) -> None:
        self._complain = complain
        self._keepers: dict[str, Keeper] = {}
        self._waiting: dict[str, Any] = {}  # for parts that load late, or belong to a later version

    def keep(self, name: str, keeper: Keeper) -> None:
        """From now on the keeper is saved and restored with the work. Call it once it is ready."""
        self._keepers[name] = keeper
        if name in self._waiting:
            self._hand_over(name, self._waiting.pop(name))

    def saved(self) -> dict[str, Any]:
        kept = {name: keeper.saved() for name, keeper in self._keepers.items()}
        return self._waiting | {name: dict(data) for name, data in kept.items() if data}

    def restore(self, data: object) -> None:
        self._waiting = dict(data) if isinstance(data, Mapping) else {}
        for name in list(self._keepers):
            self._hand_over(name, self._waiting.pop(name, {}))

    def put_back(self, data: Mapping[str, Any]) -> None:
        """For Undo. A keeper with something that must not be undone has a `put_back` of its own."""
        now = self.saved()
        for name, keeper in list(self._keepers.items()):
            if data.get(name) != now.get(name):
                getattr(keeper, "put_back", keeper.restore)(data.get(name, {}))

    def _hand_over(self, name: str, data: Any) -> None:
        try:
            self._keepers[name].restore(data)
        except (InputError, AttributeError, LookupError, TypeError, ValueError) as error:
            self._keepers[name].restore({})
            self._complain(f"The file's entry {name!r} is damaged and was left out ({error}).")
