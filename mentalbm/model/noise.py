"""Input noise."""

from mentalbm.arrays import Array
from mentalbm.model.protocol import N, Network


def without_noise(network: N) -> N:
    return network.without_noise()


def known_facts(network: Network) -> Array:
    return network.known_facts()
