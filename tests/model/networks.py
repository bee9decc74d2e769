"""Shorthands for the tests of the model."""

import numpy as np

from mentalbm.model.training import train


def after(epochs, *networks):
    """The networks, stacked, after so many more epochs of reading."""
    *_, snapshots = train(networks, until=networks[0].epoch + epochs, stop_at_mastery=False)
    return [snapshot.network for snapshot in snapshots]


def under(network, **settings):
    return network.with_settings(network.settings.updated(settings))


def same_weights(one, other):
    return np.array_equal(one.parameters.packed, other.parameters.packed)
