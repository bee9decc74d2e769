"""The families of networks: the one place that knows which class a preset or a file needs."""

from typing import Any

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, DUAL, Code, get_code
from mentalbm.model.drawn import check_trainable
from mentalbm.model.dual.network import DualNetwork, DualStack
from mentalbm.model.dual.settling import Design
from mentalbm.model.earlier.base import EarlierNetwork, EarlierStack
from mentalbm.model.layout import Layout, make_layout
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.stack import Stack
from mentalbm.model.task import FIRST, RESULT, SECOND, full_table, make_task

SAVED_KINDS = (Inspectable.kind, DualNetwork.kind)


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
    task = make_task(settings, check_seed(seed))
    layout = make_layout(check_trainable(code), settings.operation)
    return Inspectable.untrained(code.name, seed, settings, task, layout)


def create_inspectable(code: str | Code, settings: Settings, seed: int) -> Inspectable:
    """A network that can be watched as it learns."""
    network = create_network(code, settings, seed)
    if not isinstance(network, Inspectable):
        raise InputError(f"Networks of the {settings.preset} preset are trained only in a study.")
    return network


def reading_stack(network: Network) -> type[Stack[Any]]:
    """The class that lets networks of this one's family read the table."""
    if isinstance(network, EarlierNetwork):
        return EarlierStack
    return DualStack if isinstance(network, DualNetwork) else Stack


def blank_network(
    kind: str, code: str, settings: Settings, layout: Layout, design: Design | None
) -> Network | None:
    """One that is built as a file says, and can take its weights; None if that cannot be."""
    if kind == DualNetwork.kind:
        if design is None or not settings.origin.dual_code or code != DUAL.name:
            return None
        network = DualNetwork.create(settings, 0, design)
        found, expected = (
            [(field.slot, field.patterns.tolist()) for field in fields]
            for fields in (layout.fields, network.layout.fields)
        )
        return network if found == expected else None
    task = full_table(settings.operation)
    fits = [field.slot for field in layout.fields] == [FIRST, SECOND, RESULT] and all(
        len(field.patterns) == task.span(field.slot)[1] for field in layout.fields
    )
    return Inspectable.untrained(code, 0, settings, task, layout) if fits else None
