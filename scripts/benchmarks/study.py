"""The `standard` study beside the plain loop, which must give the same results. Takes minutes."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from scripts.benchmarks import Row, _plain
from scripts.benchmarks._measure import STANDARD, standard_study

# Percent. The two sum in different orders, so a change at the threshold can fall either side.
LEAST_AGREEMENT = 99.9


def measure() -> Iterator[Row]:
    study, before = standard_study()
    start = perf_counter()
    networks = [outcome.network for outcome in study.outcomes]
    plain = [_plain.train(network.code, STANDARD.settings, network.seed) for network in networks]
    plain_seconds = perf_counter() - start
    seconds = (before + standard_study()[1]) / 2
    measured, beside = f"{seconds:.1f} s", f"the plain loop, {plain_seconds:.0f} s"
    yield Row(
        "the `standard` study", measured, beside, plain_seconds / seconds, "× faster", at_least=15
    )

    pairs = list(zip(study.outcomes, plain, strict=True))
    same = np.array(
        [(a.recall.answers == b.answers) & (a.recall.steps == b.steps) for a, b in pairs]
    )
    measured, beside = f"{same.sum()} the same", f"the plain loop's {same.size}"
    yield Row(
        "its answers and times", measured, beside, 100 * same.mean(), "%", at_least=LEAST_AGREEMENT
    )
    if 100 * same.mean() < LEAST_AGREEMENT or any(a.network.epoch != b.epoch for a, b in pairs):
        raise SystemExit("The engine and the plain loop disagree.")
