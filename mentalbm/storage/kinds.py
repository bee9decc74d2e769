"""How each kind of network is rebuilt. A new kind is one function and one line in RESTORERS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.dual.design import DESIGNS
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.dual.network import CORE_CODE, DualNetwork
from mentalbm.model.layout import Layout, make_dual_layout, make_layout
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.protocol import Network
from mentalbm.model.settings import Settings
from mentalbm.model.task import FIRST, RESULT, SECOND, Task, full_table
from mentalbm.storage.archive import damaged


@dataclass(frozen=True, eq=False)
class Stored:
    """One network as a file has it. What all kinds have in common has been checked."""

    code: str
    seed: int
    epoch: int
    settings: Settings
    task: Task
    layout: Layout
    state: Mapping[str, Array]  # as `Network.state` gave it: finite, but of any names and shapes
    generator_state: Mapping[str, Any]


def _mean_field(stored: Stored) -> MeanFieldNetwork:
    settings, layout, state = stored.settings, stored.layout, stored.state
    if not np.array_equal(stored.task.facts, full_table(settings.operation).facts):
        raise damaged(f"the facts are not those of {settings.operation}")
    if [field.slot for field in layout.fields] != [FIRST, SECOND, RESULT] or not all(
        len(field.patterns) == stored.task.facts[:, field.slot].max() and field.patterns.min() >= 0
        for field in layout.fields
    ):
        raise damaged("the code patterns do not fit a mean-field network")

    v, h = layout.size, settings.hidden_units
    shapes = {"W": (v, h), "L": (v, v), "b": (v,), "c": (h,)}
    shapes |= {"K": (h, h)} if settings.hidden_links else {}
    prefixes = ["", "velocity_"] if "velocity_W" in state else [""]
    expected = {prefix + name: shape for prefix in prefixes for name, shape in shapes.items()}
    if {name: array.shape for name, array in state.items()} != expected:
        raise damaged("the weights do not fit the settings and the code patterns")
    parameters, *velocity = (
        Parameters.pack(**{name: state[prefix + name] for name in shapes}).locked()
        for prefix in prefixes
    )
    return MeanFieldNetwork(
        code=stored.code,
        seed=stored.seed,
        epoch=stored.epoch,
        settings=settings,
        task=stored.task,
        layout=layout,
        parameters=parameters,
        velocity=velocity[0] if velocity else None,
        generator_state=stored.generator_state,
    )


def _dual(stored: Stored) -> DualNetwork:
    settings, state = stored.settings, dict(stored.state)
    design = DESIGNS.get(settings.preset)
    if design is None or stored.code != DualNetwork.code:
        raise damaged("a dual-code network has another model's code or preset")
    found, expected = (
        [(field.slot, field.patterns.tolist()) for field in layout.fields]
        for layout in (stored.layout, make_dual_layout(settings.operation))
    )
    if found != expected:
        raise damaged("the code patterns do not fit a dual-code network")

    blank = Lexicon.blank(full_table(settings.operation).span(RESULT)[1])
    lexicons = []
    for prefix in ["", "velocity_"] if "velocity_W" in state else [""]:
        names = blank.named(prefix)
        if any(name not in state or state[name].shape != names[name].shape for name in names):
            raise damaged("the lexicon does not fit the code patterns")
        meaning, naming = map(state.pop, names)
        lexicons.append(Lexicon(meaning, naming, design.resting_bias))
    layout = make_layout(CORE_CODE, settings.operation)
    core = _mean_field(replace(stored, code=CORE_CODE, layout=layout, state=state))
    return DualNetwork(design, core, lexicons[0], lexicons[1] if core.velocity else None)


RESTORERS: dict[str, Callable[[Stored], Network]] = {
    MeanFieldNetwork.kind: _mean_field,
    DualNetwork.kind: _dual,
}
