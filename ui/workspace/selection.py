"""Who takes part in the next study: which codes, and how many networks of each."""

from collections.abc import Iterable

from mentalbm.analysis.study import MAX_NETWORKS, Plan, make_plan
from mentalbm.model.codes import CODES, get_code
from mentalbm.model.families import codes_for
from mentalbm.model.settings import resolve, whole_number

from .state import State


class StudySelection:
    def __init__(self, state: State) -> None:
        self._state = state

    def plan(self, preset: str | None = None) -> Plan:
        """Under the present settings, or a preset as it comes. It is checked when it is run."""
        work = self._state.work
        settings = work.settings
        if preset:
            settings = resolve(preset, {"operation": settings.operation})
        chosen = [code for name, code in work.codes.items() if name not in work.left_out]
        usual = codes_for(settings)
        if not chosen or CODES.keys().isdisjoint(usual):  # a model with a code of its own
            chosen = [get_code(name) for name in usual]
        networks = work.networks or (10 if settings.longest_tutoring else 20)
        return Plan(tuple(chosen), settings, networks, work.seed)

    def choose_codes(self, names: Iterable[str]) -> None:
        offered = self._state.codes
        plan = make_plan([offered.get(name, name) for name in names], self._state.settings)
        self._state.put(left_out=frozenset(offered.keys() - plan.names))

    def set_networks(self, networks: object) -> None:
        """None returns to the preset's usual number."""
        if networks is not None:
            networks = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
        self._state.put(networks=networks)
