"""One epoch of one network in a stack, averaged over the codes."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.neural_network import BernoulliRBM

from benchmarks import Row
from benchmarks._measure import default_plan, side_by_side
from mentalbm.model.families import create_network
from mentalbm.model.meanfield.network import MeanFieldNetwork, MeanFieldStack
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.meanfield.settling import columns

EPOCHS = 20  # in each turn, for each network
ROUNDS = 15


def _repeated(epoch: Callable[[], object]) -> Callable[[], object]:
    def epochs() -> None:
        for _ in range(EPOCHS):
            epoch()

    return epochs


def _products(networks: list[MeanFieldNetwork]) -> Callable[[], object]:
    """The seven products of the engine's epoch, with the same shapes and memory order."""
    p = Parameters.join([network.parameters for network in networks])
    v0 = columns(networks[0].layout, networks[0].task.facts)
    v1 = np.tile(v0, (len(networks), 1, 1))
    h, weighted_v0, weighted_v1 = p.Wc @ v0, v1.mT.copy(), v1.copy().mT
    factors = [(p.Wc, v0), (p.W, h), (p.Lb, v0), (p.Wc, v1)]
    factors += [(h, weighted_v0), (h, weighted_v1), (v1[:, :-1], weighted_v1)]
    with_outputs = [(a, b, a @ b) for a, b in factors]

    def products() -> None:
        for a, b, out in with_outputs:
            np.matmul(a, b, out)

    return products


def _exponentials(networks: list[MeanFieldNetwork]) -> Callable[[], object]:
    """One for each activity of h0, v1 and h1."""
    first = networks[0]
    units = 2 * first.settings.hidden_units + first.layout.size
    shape = (len(networks), units, len(first.task.facts))
    drives = np.random.default_rng(0).standard_normal(shape, np.float32)
    return partial(np.exp, drives, np.empty_like(drives))


def _seconds(networks: list[MeanFieldNetwork]) -> np.ndarray:
    """For an epoch of one network: the engine, its products, its exponentials, and scikit-learn."""
    first = networks[0]
    patterns = first.layout.encode(first.task.facts)
    # One long fit, so that its checks of the input hardly count.
    machine = BernoulliRBM(
        first.settings.hidden_units,
        batch_size=len(patterns),
        n_iter=EPOCHS * len(networks),
        random_state=0,
    )
    calls = [
        _repeated(MeanFieldStack(networks).learn),
        _repeated(_products(networks)),
        _repeated(_exponentials(networks)),
        lambda: machine.fit(patterns),
    ]
    return side_by_side(calls, ROUNDS) / (EPOCHS * len(networks))


def measure() -> Iterator[Row]:
    plan = default_plan()
    stacks = [
        [create_network(code, plan.settings, seed) for seed in plan.seeds] for code in plan.codes
    ]
    engine, products, exps, other = 1e6 * np.mean([_seconds(each) for each in stacks], axis=0)
    what, measured = f"an epoch, per network in a stack of {plan.networks}", f"{engine:.0f} µs"
    yield Row(
        what, measured, f"`BernoulliRBM`, {other:.0f} µs", other / engine, "× faster", at_least=4
    )
    yield Row(
        "the same", measured, f"its products alone, {products:.0f} µs", engine / products, at_most=2
    )
    floor = products + exps
    yield Row(
        "the same", measured, f"its products and exponentials, {floor:.0f} µs", engine / floor
    )
