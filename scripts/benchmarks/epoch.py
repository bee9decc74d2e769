"""One epoch of one network in a stack, averaged over the codes, beside its bare arithmetic."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.neural_network import BernoulliRBM

from mentalbm.model.families import create_network
from mentalbm.model.learning import TUTOR_STEPS
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import Network
from mentalbm.model.settings import resolve
from mentalbm.model.stack import Stack, TutoredStack
from mentalbm.model.task import RESULT
from mentalbm.model.training import train_one
from scripts.benchmarks import Row
from scripts.benchmarks._measure import SEED, STANDARD, side_by_side

ROUNDS, EPOCHS = 15, 20
TUTORED_STACK = 5  # as in a study


def _reading_products(networks: list[Network]) -> Callable[[], object]:
    """The seven products of the engine's epoch, with the same shapes and memory order."""
    p = Parameters.join([network.parameters for network in networks])
    v0 = networks[0].layout.columns(networks[0].task.facts)
    v1 = np.tile(v0, (len(networks), 1, 1))
    h, weighted_v0, weighted_v1 = p.Wc @ v0, v1.mT.copy(), v1.copy().mT
    factors = [(p.Wc, v0), (p.W, h), (p.Lb, v0), (p.Wc, v1)]
    factors += [(h, weighted_v0), (h, weighted_v1), (v1[:, :-1], weighted_v1)]
    with_outputs = [(a, b, a @ b) for a, b in factors]
    return lambda: [np.matmul(*arrays) for arrays in with_outputs]


def _reading_seconds(code: str) -> np.ndarray:
    """The engine, its products, and scikit-learn."""
    networks = [create_network(code, STANDARD.settings, seed) for seed in STANDARD.seeds]
    patterns = networks[0].layout.encode(networks[0].task.facts)
    own_calls = [Stack(networks).learn, _reading_products(networks)]
    calls = [lambda call=call: [call() for _ in range(EPOCHS)] for call in own_calls]
    epochs = EPOCHS * len(networks)  # in one long fit, so that its checks of the input hardly count
    machine = BernoulliRBM(
        STANDARD.settings.hidden_units, batch_size=len(patterns), n_iter=epochs, random_state=0
    )
    return side_by_side([*calls, partial(machine.fit, patterns)], ROUNDS) / epochs


def _tutoring_arithmetic(network: Network) -> Callable[[], None]:
    """The products and exponentials of a stack's tutoring epoch, on arrays of the same shapes."""
    hidden, facts = network.settings.hidden_units, len(network.task.facts)
    visible, result = network.layout.size + 1, len(network.layout.units(RESULT))
    # (rows, inner, columns): how many. First the clamped input and the recall steps.
    step = [(hidden, result), (hidden, hidden), (result, hidden), (result, result)]
    products = [(hidden + visible - 1, visible, facts)]
    products += [(rows, inner, facts) for rows, inner in step] * TUTOR_STEPS
    # Then the hidden layer's two responses, and the mean products.
    products += [(hidden, visible, facts), *[(hidden, hidden, facts)] * 3] * 2
    products += [(hidden, facts, visible)] * 2 + [(visible - 1, facts, visible)]
    layers = [hidden, result] * TUTOR_STEPS + [hidden] * 7
    generator = np.random.default_rng(0)

    def drawn(*shape: int) -> np.ndarray:
        return generator.standard_normal((TUTORED_STACK, *shape), np.float32)

    factors = {s: (drawn(s[0], s[1]), drawn(s[1], s[2]), drawn(s[0], s[2])) for s in set(products)}
    drives = {units: (drawn(units, facts), drawn(units, facts)) for units in set(layers)}

    def epoch() -> None:
        for shape in products:
            np.matmul(*factors[shape])
        for units in layers:
            np.exp(*drives[units])

    return epoch


def _tutoring_seconds(code: str) -> np.ndarray:
    """The engine, and its arithmetic alone."""
    network = train_one(create_network(code, resolve("connected", {"tutor_epochs": 0}), SEED))
    calls = TutoredStack([network] * TUTORED_STACK).learn, _tutoring_arithmetic(network)
    return side_by_side(calls, ROUNDS, repeats=5) / TUTORED_STACK


def measure() -> Iterator[Row]:
    engine, products, rival = 1e6 * np.mean([*map(_reading_seconds, STANDARD.names)], axis=0)
    what, measured = f"an epoch, per network in a stack of {STANDARD.networks}", f"{engine:.0f} µs"
    beside = f"`BernoulliRBM`, {rival:.0f} µs"
    yield Row(what, measured, beside, rival / engine, "× faster", at_least=4)
    yield Row(
        "the same", measured, f"its products, {products:.0f} µs", engine / products, at_most=2
    )
    tutored = [code for code in STANDARD.names if code != "numerosity"]
    engine, bare = 1e6 * np.mean([*map(_tutoring_seconds, tutored)], axis=0)
    beside = f"its products and exponentials, {bare:.0f} µs"
    yield Row(
        "a tutoring epoch, per network", f"{engine:.0f} µs", beside, engine / bare, at_most=1.4
    )
