"""A Boltzmann machine of eleven units, against the distribution found by listing every state."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from mentalbm.model.codes import get_code
from mentalbm.model.earlier.boltzmann import BoltzmannNetwork, sweep
from mentalbm.model.earlier.states import couplings, groups
from mentalbm.model.equations import energy
from mentalbm.model.layout import Field, Layout, visible_link_mask
from mentalbm.model.parameters import Parameters
from mentalbm.model.task import full_table
from mentalbm.model.training import train

HIDDEN = 3
TASK = full_table("addition", 1, 2)
LAYOUT = Layout(
    tuple(Field("", s, get_code("numerosity").patterns(top)) for s, top in enumerate([2, 2, 4]))
)
LINKED = visible_link_mask(LAYOUT, "between-fields")
STATES = np.array(list(product([0, 1], repeat=HIDDEN + LAYOUT.size)))  # hidden units first


def tiny(seed):
    settings = replace(BoltzmannNetwork.constants, hidden_units=HIDDEN)
    return BoltzmannNetwork.build("numerosity", seed, settings, TASK, LAYOUT, LINKED)


def random_parameters(seed):
    normal, size = np.random.default_rng(seed).standard_normal, LAYOUT.size
    upper = np.triu(normal((size, size))) * LINKED
    return Parameters.pack(normal((size, HIDDEN)), upper + upper.T, normal(size), normal(HIDDEN))


def exact_energy(p):
    h, v = STATES[:, :HIDDEN], STATES[:, HIDDEN:]
    pairs = np.einsum("si,ij,sj->s", v, p.W[0], h) + np.einsum("si,ij,sj->s", v, p.L[0], v) / 2
    return -pairs - v @ p.b[0] - h @ p.c[0]


def exact(p, temperature=1):
    weights = np.exp(-exact_energy(p) / temperature)
    return weights / weights.sum()


def place(bits):
    return bits.astype(int) @ 2 ** np.arange(bits.shape[1])[::-1]


def distance(samples, distribution):
    """Total variation: the share of the samples that would have to move."""
    counts = np.bincount(place(samples[:-1].T), minlength=len(STATES))
    return np.abs(counts / counts.sum() - distribution).sum() / 2


def divergence(network):
    visible = exact(network.parameters).reshape(2**HIDDEN, -1).sum(axis=0)
    share = 1 / len(TASK.facts)
    return (share * np.log(share / visible[place(LAYOUT.encode(TASK.facts))])).sum()


def test_the_energy_is_the_textbook_sum():
    p = random_parameters(0)
    found = energy(STATES[:, HIDDEN:], STATES[:, :HIDDEN], **p.named())
    assert found == pytest.approx(exact_energy(p), abs=1e-5)


@pytest.mark.parametrize(("seed", "temperature", "other"), [(0, 1, 1.5), (1, 1, 0.7), (2, 2, 1.4)])
def test_sweeps_reach_the_exact_distribution_of_their_temperature(seed, temperature, other):
    p, generators = random_parameters(seed), [np.random.default_rng(seed)]
    state = np.ones((1, STATES.shape[1] + 1, 100_000), np.float32)
    for _ in range(20):
        sweep(couplings(p), state, groups(HIDDEN, LAYOUT), temperature, generators)
    # So many samples drawn straight from the distribution would be up to 0.05 from it.
    assert distance(state[0], exact(p, temperature)) < 0.055
    assert distance(state[0], exact(p, other)) > 0.11


def test_the_annealed_sleep_phase_samples_the_exact_distribution():
    p = random_parameters(3)
    copies = Parameters.join([p] * 1000)
    dreams = tiny(0).dream(copies, np.random.default_rng(0).spawn(1000))
    assert distance(np.hstack(dreams), exact(p)) < 0.055


def test_learning_lowers_the_exact_divergence_from_the_facts():
    networks = [tiny(seed) for seed in range(3)]
    curves = [[divergence(network)] for network in networks]
    for snapshots in train(networks, (2, 20), until=300, stop_at_mastery=False):
        for snapshot in snapshots:
            if snapshot.network.epoch in (2, 20, 300):
                curves[snapshot.index].append(divergence(snapshot.network))
    for curve in curves:
        assert len(curve) == 4 and curve == sorted(curve, reverse=True)
        assert curve[-1] < curve[0] / 10
