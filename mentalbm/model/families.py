"""The families of networks: the one place that knows which class a preset or a file needs."""

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, DUAL, Code, get_code
from mentalbm.model.drawn import check_trainable
from mentalbm.model.dual.network import DualNetwork
from mentalbm.model.dual_design import Design
from mentalbm.model.layout import Layout, make_dual_layout
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Settings
from mentalbm.model.task import FIRST, RESULT, SECOND, full_table

SAVED_KINDS = (MeanFieldNetwork.kind, DualNetwork.kind)


def codes_for(settings: Settings) -> tuple[str, ...]:
    """The names of the codes that a study runs when none are named."""
    return (DUAL.name,) if settings.origin.dual_code else tuple(CODES)


def create_network(code: str | Code, settings: Settings, seed: int) -> Network:
    """An untrained network."""
    code = get_code(code)
    if settings.origin.dual_code:
        if code != DUAL:
            raise InputError(
                f"The {settings.preset} preset has one model, "
                f"whose code is {DUAL.name}, not {code.name!r}."
            )
        return DualNetwork.create(settings, seed)
    if code == DUAL:
        raise InputError(f"The {DUAL.name} code needs the {HUMANLIKE} preset.")
    if code.matrix and settings.operation != "addition":
        raise InputError(f"A drawn code such as “{code.name}” is for addition only.")
    return MeanFieldNetwork.create(check_trainable(code), settings, seed)


def create_inspectable(code: str | Code, settings: Settings, seed: int) -> Inspectable:
    """A network that can be watched as it learns."""
    network = create_network(code, settings, seed)
    if not isinstance(network, Inspectable):
        raise InputError(f"Networks of the {settings.preset} preset are trained only in a study.")
    return network


def blank_network(
    kind: str, code: str, settings: Settings, layout: Layout, design: Design | None
) -> Network:
    """One that is built as a file says, and can take its weights. InputError names a misfit."""
    if kind == DualNetwork.kind:
        if design is None or not settings.origin.dual_code or code != DUAL.name:
            raise InputError("a dual-code network has another model's code or preset")
        found, expected = (
            [(field.slot, field.patterns.tolist()) for field in fields]
            for fields in (layout.fields, make_dual_layout(settings.operation).fields)
        )
        if found != expected:
            raise InputError("the code patterns do not fit a dual-code network")
        return DualNetwork.create(settings, 0, design)
    task = full_table(settings.operation)
    if [field.slot for field in layout.fields] != [FIRST, SECOND, RESULT] or not all(
        len(field.patterns) == task.span(field.slot)[1] and field.patterns.min() >= 0
        for field in layout.fields
    ):
        raise InputError("the code patterns do not fit a mean-field network")
    return MeanFieldNetwork.untrained(code, 0, settings, task, layout)
