"""The default study beside the plain loop, which must give the same results. Takes minutes."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from benchmarks import Row, _plain
from benchmarks._measure import default_plan, processor_seconds, timed_study

# The two sum in different orders, so a change that lies at the threshold can fall either side.
LEAST_AGREEMENT = 0.999


def measure() -> Iterator[Row]:
    plan = default_plan()
    used = [processor_seconds()]
    study, before = timed_study(plan)
    used.append(processor_seconds())
    start = perf_counter()
    plain = [_plain.train(code, plan.settings, seed) for code in plan.codes for seed in plan.seeds]
    plain_seconds = perf_counter() - start
    used.append(processor_seconds())
    _, after = timed_study(plan)
    work, plain_work = np.diff(used)

    pairs = list(zip(study.outcomes, plain, strict=True))
    same = np.array(
        [(a.recall.answers == b.answers) & (a.recall.steps == b.steps) for a, b in pairs]
    )
    other_epochs = sum(a.network.epoch != b.epoch for a, b in pairs)
    if other_epochs or same.mean() < LEAST_AGREEMENT:
        raise SystemExit(
            f"The engine and the plain loop disagree: {other_epochs} networks stop at another "
            f"epoch, and {(~same).sum()} of {same.size} answers or reaction times differ."
        )
    seconds = (before + after) / 2
    yield Row(
        "the default study",
        f"{seconds:.1f} s",
        f"the plain loop, {plain_seconds:.0f} s",
        plain_seconds / seconds,
        "× faster",
        at_least=15,
    )
    yield Row(
        "its processor time",
        f"{work:.1f} s",
        f"the plain loop, {plain_work:.0f} s",
        plain_work / work,
        "× less",
    )
    yield Row(
        "its answers and reaction times",
        f"{same.sum()} the same",
        f"the plain loop's {same.size}",
        100 * same.mean(),
        "%",
        at_least=100 * LEAST_AGREEMENT,
    )
