"""Input noise."""

from mentalbm.model.protocol import N


def without_noise(network: N) -> N:
    return network.without_noise()
