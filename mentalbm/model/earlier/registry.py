"""The earlier models by name. `train_one(model.create(seed))` repeats a network of the Lab's."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from mentalbm.model.earlier.base import EarlierNetwork
from mentalbm.model.earlier.boltzmann import BoltzmannNetwork
from mentalbm.model.earlier.bsb import BsbNetwork
from mentalbm.model.earlier.contrastive import BatchNetwork, EquilibriumNetwork, OnlineNetwork
from mentalbm.model.earlier.mathnet import Mathnet
from mentalbm.model.protocol import Network


class Model(NamedTuple):
    title: str
    create: Callable[[int], Network]  # an untrained network, from its seed


MODELS = {
    "boltzmann": Model(BoltzmannNetwork.traits.title, BoltzmannNetwork.create),
    "mean-field": Model(EquilibriumNetwork.traits.title, EquilibriumNetwork.create),
    "cd-batch": Model(BatchNetwork.traits.title, BatchNetwork.create),
    "cd-online": Model(OnlineNetwork.traits.title, OnlineNetwork.create),
    "mathnet": Model(Mathnet.traits.title, Mathnet.create),
    "bsb": Model(BsbNetwork.traits.title, BsbNetwork.create),
}


def mathnet_with(practice: str, schedule: bool, frequencies: bool) -> Model:
    create = partial(Mathnet.create, schedule=schedule, frequencies=frequencies)
    return Model(f"MATHNET, {practice.lower()}", create)


def cost_of_learning(network: Network) -> int:
    """How often activity has crossed a link so far, for a network of one of these models."""
    assert isinstance(network, EarlierNetwork)
    return network.work
