"""Noise on the clamped units, which makes one trial differ from the next."""

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.protocol import N, Network

_NOISE_STREAM = 4  # of the seed's random numbers; recall never draws from training's


def shown_facts(network: Network, trial: int) -> Array:
    """(facts, visible): the facts' patterns on this trial, each unit times 1 + input_noise · z.

    The standard normal z depends on the seed, the fact and the trial alone.
    """
    patterns, noise = network.layout.encode(network.task.facts), network.settings.input_noise
    if not noise:
        return patterns
    z = np.random.default_rng([network.seed, _NOISE_STREAM, trial]).standard_normal(patterns.shape)
    return (patterns * (1 + noise * z)).astype(np.float32)


def without_noise(network: N) -> N:
    if not network.settings.input_noise:
        return network
    return network.with_settings(network.settings.updated({"input_noise": 0}))


def known_facts(network: Network) -> Array:
    """A mask (trained facts,): true for those that it answers rightly without noise."""
    return without_noise(network).recall().correct[network.task.trained]
