"""Goes through a lesson's actions without running them, to refuse those that are sure to fail."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from mentalbm.analysis.study import make_plan
from mentalbm.errors import InputError
from mentalbm.lab.registry import get_experiment
from mentalbm.lessons.goals import YOURS
from mentalbm.lessons.script import Call
from mentalbm.model.codes import CODES
from mentalbm.model.drawn import MAX_DRAWN, NUMBERS, drawn_code
from mentalbm.model.families import create_network
from mentalbm.model.settings import SETTINGS, Settings, resolve
from mentalbm.model.task import full_table

from ..workspace.state import LIVE_PRESETS
from . import arguments
from .actions import read_call

_OPERATIONS = SETTINGS["operation"].choices
_SOME_DRAWING = drawn_code(YOURS, CODES["bar"].patterns(NUMBERS))


@dataclass(frozen=True)
class _SetUp:
    """What decides whether an action can be performed."""

    settings: Settings
    seed: int = 0
    networks: int = 1
    experiment: tuple[str, tuple[tuple[str, str], ...]] | None = None  # with its options


def _after(set_up: _SetUp, action: str, argument: Any) -> _SetUp:
    """Raises the InputError that the window would."""
    settings = set_up.settings
    match action:
        case "reset":
            return _SetUp(resolve(argument) if argument else resolve(), 0, 1, set_up.experiment)
        case "preset" if argument not in LIVE_PRESETS:
            raise InputError(f"The preset {argument} runs only as a study. Write: study {argument}")
        case "preset":
            return replace(set_up, settings=resolve(argument, {"operation": settings.operation}))
        case "set":
            return replace(set_up, settings=settings.updated(argument))
        case "seed" | "networks":
            return replace(set_up, **{action: argument})
        case "lab":
            name, options = argument
            return replace(set_up, experiment=(name, tuple(options.items())))
        case "run" if set_up.experiment:
            name, options = set_up.experiment
            get_experiment(name).setup(settings, arguments.checkable(dict(options)))
        case "study":
            if argument:
                settings = resolve(argument, {"operation": settings.operation})
            make_plan(None, settings, set_up.networks, set_up.seed)
        case "ask" | "race" | "why" if argument and not arguments.is_code(argument):
            full_table(settings.operation).parse(argument)
        case "ask-many" if not settings.input_noise:
            raise InputError("ask-many needs noise. Put this before it: set input_noise=0.1")
        case "codes" if not argument:
            raise InputError("Name at least one code.")
        case "code" | "codes" | "trained" | "race" | "why" if argument:
            if any(map(arguments.is_drawn, [argument] if isinstance(argument, str) else argument)):
                create_network(_SOME_DRAWING, settings, 0)
    return set_up


class Rehearsal:
    """Reads a lesson's actions in order, keeping every set-up that the window could be in.

    Until a `reset`, that depends on the user's own work. An action is refused if it fails in all.
    """

    def __init__(self) -> None:
        self._possible = [
            _SetUp(resolve(preset, {"operation": operation, "input_noise": noise}))
            for preset, operation, noise in product(LIVE_PRESETS, _OPERATIONS, (0, 0.1))
        ]
        self._drawn: set[str] = set()

    def read_call(self, line: str) -> Call:
        call, survivors, refusals = read_call(line), [], []
        for set_up in self._possible:
            try:
                survivors.append(_after(set_up, call.action, call.argument))
            except InputError as refusal:
                refusals.append(refusal)
        if not survivors:
            raise refusals[0]
        self._possible = list(dict.fromkeys(survivors))
        self._follow_drawings(call)
        return call

    def _follow_drawings(self, call: Call) -> None:
        if call.action == "draw" and call.argument:
            self._drawn.add(call.argument.name)
        if len(self._drawn) > MAX_DRAWN:
            raise InputError(f"A lesson can draw at most {MAX_DRAWN} codes.")
