"""The earlier models by name. `train_one(model.create(seed))` repeats a network of the Lab's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType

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
    description: str
    create: Callable[[int], Network]  # an untrained network, from its seed


def _by_name(*models: Model) -> Mapping[str, Model]:
    return MappingProxyType({model.name: model for model in models})


# fmt: off
MODELS = _by_name(
    Model("boltzmann", "Boltzmann machine",
          "Binary units flip at random; the free network is annealed to make the sleep phase.",
          BoltzmannNetwork.create),
    Model("mean-field", "Mean field",
          "Graded units replace chance; the sleep phase still runs until nothing moves.",
          EquilibriumNetwork.create),
    Model("cd-batch", "CD in batches",
          "The paper's rule, contrastive divergence: the sleep phase is one reconstruction.",
          BatchNetwork.create),
    Model("cd-online", "CD fact by fact",
          "Contrastive divergence, with the weights changed after each fact.",
          OnlineNetwork.create),
    Model("mathnet", "MATHNET",
          "Multiplication with bars of activity; small facts come first and more often.",
          Mathnet.create),
    Model("bsb", "Brain-State-in-a-Box",
          "Multiplication with no hidden units: feedback drives every unit to its limit.",
          BsbNetwork.create),
)
MATHNET_VARIANTS = _by_name(
    MODELS["mathnet"],
    Model("mathnet-frequencies", "MATHNET, frequencies only",
          "Small facts come more often, but all are there from the start.",
          partial(Mathnet.create, schedule=False)),
    Model("mathnet-schedule", "MATHNET, schedule only",
          "Small facts come first; after that all come equally often.",
          partial(Mathnet.create, frequencies=False)),
    Model("mathnet-plain", "MATHNET, neither",
          "All facts come equally often from the start.",
          partial(Mathnet.create, schedule=False, frequencies=False)),
)
# fmt: on


def get_model(name: str) -> Model:
    known = {**MODELS, **MATHNET_VARIANTS}
    if name not in known:
        raise unknown_name("model", name, known)
    return known[name]


def cost_of_learning(network: Network) -> int:
    """How often activity has crossed a link so far, for a network of one of these models."""
    assert isinstance(network, EarlierNetwork)
    return network.work
