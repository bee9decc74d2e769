"""Goes through a lesson's actions without running them, to refuse those that are sure to fail."""

from itertools import product
from typing import Any

from mentalbm.analysis.study import make_plan
from mentalbm.errors import InputError
from mentalbm.lab.registry import get_experiment
from mentalbm.lessons.script import Call
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import MAX_DRAWN, NUMBERS, drawn_code
from mentalbm.model.settings import SETTINGS, Settings, resolve
from mentalbm.model.task import full_table

from ..workspace.state import LIVE_PRESETS
from .actions import read_call
from .arguments import with_names

_STAND_IN = drawn_code("drawn", CODES["bar"].patterns(NUMBERS))  # for any drawn code


class Rehearsal:
    """Reads a lesson's actions in order, keeping all the settings that the window could have.

    Until a `reset`, they depend on the user's own work. An action is refused if it fails in all.
    """

    def __init__(self) -> None:
        cases = product(LIVE_PRESETS, SETTINGS["operation"].choices, (0, 0.1))
        self._possible = [
            resolve(preset, {"operation": operation, "input_noise": noise})
            for preset, operation, noise in cases
        ]
        self._latest: dict[str, Any] = {}  # by action, its last argument
        self._drawn: set[str] = set()

    def read_call(self, line: str) -> Call:
        call, survivors, refusals = read_call(line), [], []
        self._latest[call.action] = argument = with_names(call.argument, lambda _: _STAND_IN.name)
        for settings in self._possible:
            try:
                survivors.append(self._after(settings, call.action, argument))
            except InputError as refusal:
                refusals.append(refusal)
        if not survivors:
            raise refusals[0]
        self._possible = list(dict.fromkeys(survivors))
        return call

    def _after(self, settings: Settings, action: str, argument: Any) -> Settings:
        """Raises the InputError that the window would."""
        latest, table = self._latest, {"operation": settings.operation}
        match action:
            case "reset":
                latest |= {"seed": 0, "networks": 1}
                return resolve(argument) if argument else resolve()
            case "preset" if argument not in LIVE_PRESETS:
                raise InputError(f"{argument} runs only as a study. Write: study {argument}")
            case "preset":
                return resolve(argument, table)
            case "set":
                return settings.updated(argument)
            case "draw" if argument:
                self._drawn.add(argument.name)
                if len(self._drawn) > MAX_DRAWN:
                    raise InputError(f"A lesson can draw at most {MAX_DRAWN} codes.")
            case "lab" | "run" if "lab" in latest:
                name, options = latest["lab"]
                under = settings if action == "run" else resolve()
                get_experiment(name).setup(under, options, [_STAND_IN])
            case "study":
                studied = resolve(argument, table) if argument else settings
                make_plan(None, studied, latest.get("networks", 1), latest.get("seed", 0))
            case "ask-many" if not settings.input_noise:
                raise InputError("ask-many needs noise. Put this before it: set input_noise=0.1")
            case "codes" if not argument:
                raise InputError("Name at least one code.")
            case "code" | "race" | "why" if argument == _STAND_IN.name:
                make_plan([_STAND_IN], settings, 1)
            case "codes" | "trained" if _STAND_IN.name in argument:
                make_plan([_STAND_IN], settings, 1)
            case "ask" | "race" | "why" if action == "ask" or argument not in (None, *CODES):
                full_table(settings.operation).parse(argument)
        return settings
