"""The families of networks: the one place that knows which class a preset or a file needs."""

from collections.abc import Callable
from dataclasses import dataclass

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, DUAL, Code, get_code
from mentalbm.model.drawn import check_trainable
from mentalbm.model.dual.network import DualNetwork
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.protocol import Inspectable, Network, Stored
from mentalbm.model.settings import Settings


@dataclass(frozen=True)
class Family:
    kind: str  # its name in a file
    codes: tuple[Code, ...]  # those that a study runs when none are named
    create: Callable[[Code, Settings, int], Network]  # an untrained network, from its seed
    restore: Callable[[Stored], Network]  # raises InputError, naming what does not fit


def _create_mean_field(code: Code, settings: Settings, seed: int) -> Network:
    if code == DUAL:
        raise InputError(f"The {DUAL.name} code needs the {HUMANLIKE} preset.")
    if code.matrix and settings.operation != "addition":
        raise InputError(f"A drawn code such as “{code.name}” is for addition only.")
    return MeanFieldNetwork.create(check_trainable(code), settings, seed)


def _create_dual(code: Code, settings: Settings, seed: int) -> Network:
    if code != DUAL:
        raise InputError(
            f"The {settings.preset} preset has one model, "
            f"whose code is {DUAL.name}, not {code.name!r}."
        )
    return DualNetwork.create(settings, seed)


MEAN_FIELD = Family(
    kind=MeanFieldNetwork.kind,
    codes=tuple(CODES.values()),
    create=_create_mean_field,
    restore=MeanFieldNetwork.restore,
)
DUAL_CODE = Family(
    kind=DualNetwork.kind,
    codes=(DUAL,),
    create=_create_dual,
    restore=DualNetwork.restore,
)
FAMILIES = {family.kind: family for family in (MEAN_FIELD, DUAL_CODE)}


def family_of(settings: Settings) -> Family:
    return DUAL_CODE if settings.origin.dual_code else MEAN_FIELD


def codes_for(settings: Settings) -> tuple[str, ...]:
    """The names of the codes that a study runs when none are named."""
    return tuple(code.name for code in family_of(settings).codes)


def create_network(code: str | Code, settings: Settings, seed: int) -> Network:
    return family_of(settings).create(get_code(code), settings, seed)


def create_inspectable(code: str | Code, settings: Settings, seed: int) -> Inspectable:
    """A network that can be watched as it learns."""
    network = create_network(code, settings, seed)
    if not isinstance(network, Inspectable):
        raise InputError(f"Networks of the {settings.preset} preset are trained only in a study.")
    return network
