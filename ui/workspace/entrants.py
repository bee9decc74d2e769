"""Who takes part in the next study: which codes, and how many networks of each."""

from collections.abc import Iterable, Mapping
from typing import Any

from mentalbm.analysis.study import MAX_NETWORKS, make_plan
from mentalbm.model.codes import CODES, Code, get_code
from mentalbm.model.families import codes_for
from mentalbm.model.settings import Settings, whole_number

from .state import Part, State


class StudySelection(Part):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._left_out: set[str] = set()  # so a code that is newly drawn joins the next study
        self._networks: int | None = None  # until the user chooses
        state.extras.keep("entrants", self)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(c for c in self._state.codes if c not in self._left_out) or tuple(CODES)

    def codes_under(self, settings: Settings) -> list[Code]:
        """A model that has a code of its own runs that alone."""
        own = codes_for(settings)
        if CODES.keys().isdisjoint(own):
            return [get_code(name) for name in own]
        return [self._state.codes[name] for name in self.names]

    def networks_under(self, settings: Settings) -> int:
        return self._networks or (10 if settings.longest_tutoring else 20)

    def choose_codes(self, codes: Iterable[str]) -> None:
        offered = self._state.codes
        chosen = make_plan([offered.get(code, code) for code in codes], self._state.settings).names
        if offered.keys() & chosen:
            self._left_out = offered.keys() - chosen
        self.changed.emit()

    def set_networks(self, networks: object) -> None:
        """None returns to the preset's usual number."""
        name = "The number of networks"
        self._networks = None if networks is None else whole_number(name, networks, 1, MAX_NETWORKS)
        self.changed.emit()

    def saved(self) -> dict[str, Any]:
        chosen = {"left_out": sorted(self._left_out), "networks": self._networks}
        return {name: value for name, value in chosen.items() if value}

    def restore(self, data: Mapping[str, Any]) -> None:
        self._left_out = set(map(str, data.get("left_out", ())))
        self.set_networks(data.get("networks"))
