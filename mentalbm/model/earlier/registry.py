"""The earlier models by name. `train_one(model.create(seed))` repeats a network of the Lab's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from mentalbm.errors import unknown_name
from mentalbm.model.earlier.base import EarlierNetwork
from mentalbm.model.earlier.boltzmann import BoltzmannNetwork
from mentalbm.model.earlier.bsb import BsbNetwork
from mentalbm.model.earlier.contrastive import BatchNetwork, EquilibriumNetwork, OnlineNetwork
from mentalbm.model.earlier.mathnet import Mathnet
from mentalbm.model.protocol import Network


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    create: Callable[[int], Network]  # an untrained network, from its seed


MODELS = {
    model.name: model
    for model in (
        Model("boltzmann", "Boltzmann machine", BoltzmannNetwork.create),
        Model("mean-field", "Mean field", EquilibriumNetwork.create),
        Model("cd-batch", "The paper's rule", BatchNetwork.create),
        Model("cd-online", "That rule, fact by fact", OnlineNetwork.create),
        Model("mathnet", "MATHNET", Mathnet.create),
        Model("bsb", "Brain-State-in-a-Box", BsbNetwork.create),
    )
}
MATHNET_VARIANTS = {
    name: Model(name, title, partial(Mathnet.create, schedule=schedule, frequencies=frequencies))
    for name, title, schedule, frequencies in (
        ("mathnet", "MATHNET", True, True),
        ("mathnet-frequencies", "MATHNET, frequencies only", False, True),
        ("mathnet-schedule", "MATHNET, schedule only", True, False),
        ("mathnet-plain", "MATHNET, neither", False, False),
    )
}


def get_model(name: str) -> Model:
    known = MATHNET_VARIANTS | MODELS
    if name not in known:
        raise unknown_name("model", name, known)
    return known[name]


def cost_of_learning(network: Network) -> int:
    """How often activity has crossed a link so far, for a network of one of these models."""
    assert isinstance(network, EarlierNetwork)
    return network.work
