"""Where networks come from: the one place that knows which class a code and preset need."""

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, DUAL, get_code
from mentalbm.model.dual.network import DualNetwork
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.protocol import Network
from mentalbm.model.settings import DUAL_PRESETS, HUMANLIKE, Settings


def codes_for(settings: Settings) -> tuple[str, ...]:
    """The codes that a study runs when none are named."""
    return (DUAL.name,) if settings.preset in DUAL_PRESETS else tuple(CODES)


def create_network(code: str, settings: Settings, seed: int) -> Network:
    if settings.preset in DUAL_PRESETS:
        if code != DUAL.name:
            raise InputError(
                f"The {settings.preset} preset has one model, "
                f"whose code is {DUAL.name}, not {code!r}."
            )
        return DualNetwork.create(settings, seed)
    if get_code(code) is DUAL:
        raise InputError(f"The {DUAL.name} code needs the {HUMANLIKE} preset.")
    return MeanFieldNetwork.create(code, settings, seed)
