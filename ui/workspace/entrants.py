"""Who takes part in the next study: which codes, and how many networks of each."""

from collections.abc import Iterable

from mentalbm.analysis.study import MAX_NETWORKS, make_plan
from mentalbm.model.codes import CODES, Code, get_code
from mentalbm.model.families import codes_for
from mentalbm.model.settings import Settings, whole_number

from .state import State


class StudySelection:
    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def names(self) -> tuple[str, ...]:
        left_out = self._state.work.left_out
        return tuple(c for c in self._state.codes if c not in left_out) or tuple(CODES)

    def codes_under(self, settings: Settings) -> list[Code]:
        """A model that has a code of its own runs that alone."""
        own = codes_for(settings)
        if CODES.keys().isdisjoint(own):
            return [get_code(name) for name in own]
        return [self._state.codes[name] for name in self.names]

    def networks_under(self, settings: Settings) -> int:
        return self._state.work.networks or (10 if settings.longest_tutoring else 20)

    def choose_codes(self, codes: Iterable[str]) -> None:
        offered = self._state.codes
        chosen = make_plan([offered.get(code, code) for code in codes], self._state.settings).names
        if offered.keys() & chosen:
            self._state.put(left_out=frozenset(offered.keys() - chosen))

    def set_networks(self, networks: object) -> None:
        """None returns to the preset's usual number."""
        if networks is not None:
            networks = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
        self._state.put(networks=networks)
