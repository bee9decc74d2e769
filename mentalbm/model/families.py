"""Where networks come from: the one place that knows which class a code and preset need."""

from mentalbm.model.codes import CODES, get_code
from mentalbm.model.meanfield import MeanFieldNetwork
from mentalbm.model.protocol import Network
from mentalbm.model.settings import Settings


def codes_for(settings: Settings) -> tuple[str, ...]:
    """The codes that a study runs when none are named."""
    return tuple(CODES)


def create_network(code: str, settings: Settings, seed: int) -> Network:
    return MeanFieldNetwork.create(get_code(code).name, settings, seed)
