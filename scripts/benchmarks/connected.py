"""The window's default study under `connected` beside that of `standard`, and a tutoring epoch."""

from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np
import psutil

from benchmarks import Row
from benchmarks._measure import SEED, default_plan, megabytes, side_by_side, timed_study
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.study import Study, make_plan
from mentalbm.jobs.pool import cores
from mentalbm.model.families import create_network
from mentalbm.model.meanfield.network import MeanFieldNetwork, MeanFieldStack
from mentalbm.model.meanfield.tutoring import TUTOR_STEPS
from mentalbm.model.settings import resolve
from mentalbm.model.task import RESULT
from mentalbm.model.training import train_one

NETWORKS = 10  # of each code, as in the window
STACK = 4  # as in a study
EPOCHS, ROUNDS = 5, 15


def _have_read(study: Study) -> np.ndarray:
    """(codes,): how many networks of each have read the table."""
    stages = (study.groups,)
    return np.array(
        [sum(len(s[code].outcomes) for s in stages if code in s) for code in study.plan.names]
    )


def _study() -> tuple[float, float, float, float, Study]:
    """Seconds until every code has read, until every network has, and in all; peak MB; itself."""
    plan = make_plan(None, resolve("connected"), NETWORKS, SEED)
    start, reached, most = perf_counter(), {}, 0.0
    for look, progress in enumerate(run_study(plan)):
        for networks in (1, NETWORKS):
            if _have_read(progress.partial).min() >= networks:
                reached.setdefault(networks, perf_counter() - start)
        if look % 10 == 0:
            most = max(most, megabytes(psutil.Process()))
    return reached[1], reached[NETWORKS], perf_counter() - start, most, progress.partial


def _arithmetic(network: MeanFieldNetwork) -> Callable[[], None]:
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
        return generator.standard_normal((STACK, *shape), np.float32)

    factors = {s: (drawn(s[0], s[1]), drawn(s[1], s[2]), drawn(s[0], s[2])) for s in set(products)}
    drives = {units: (drawn(units, facts), drawn(units, facts)) for units in set(layers)}

    def epoch() -> None:
        for shape in products:
            np.matmul(*factors[shape])
        for units in layers:
            np.exp(*drives[units])

    return epoch


def _epoch_seconds(code: str) -> np.ndarray:
    """For one network: a tutoring epoch, and its arithmetic alone."""
    network = train_one(create_network(code, resolve("connected", {"tutor_epochs": 0}), SEED))
    epochs = MeanFieldStack([network] * STACK).tutor, _arithmetic(network)
    calls = [lambda epoch=epoch: [epoch() for _ in range(EPOCHS)] for epoch in epochs]
    return side_by_side(calls, ROUNDS) / (EPOCHS * STACK)


def measure() -> Iterator[Row]:
    _, before = timed_study(default_plan())
    *read_after, seconds, most, study = _study()
    standard = (before + timed_study(default_plan())[1]) / 2
    beside = f"the default `standard` study, {standard:.1f} s"
    what = "the window's `connected` study"
    yield Row(what, f"{seconds:.1f} s", beside, seconds / standard, at_most=1.5)
    stages = "numerosity's curve and a reading result of every code", "every network's reading"
    for stage, after in zip(stages, read_after, strict=True):
        yield Row(stage, f"{after:.1f} s", "the same", after / standard, at_most=1.5 / 5)
    yield Row("its memory, with its processes", f"{most:.0f} MB", "", most, " MB", at_most=500)
    rivals = ("symbolic", "bar", "linear", "log")
    each_code = np.array([_epoch_seconds(code) for code in rivals])
    epochs = np.array([study.groups[code].tutored_epochs.sum() for code in rivals])
    least = epochs @ each_code[:, 1] / cores()
    what = f"the products and exponentials of its {epochs.sum():,} tutoring epochs, on every core"
    yield Row(what, f"{least:.1f} s", beside, least / standard)
    epoch, arithmetic = 1e6 * each_code.mean(axis=0)
    yield Row(
        f"a tutoring epoch, per network in a stack of {STACK}",
        f"{epoch:.0f} µs",
        f"its products and exponentials, {arithmetic:.0f} µs",
        epoch / arithmetic,
        at_most=1.4,
    )
