"""Judging the whole timed test 50 times, beside recalling as many problems."""

from collections.abc import Iterator

import numpy as np

import mentalbm
from mentalbm.human.timed_test.forms import form_items
from scripts.benchmarks import Row
from scripts.benchmarks._measure import SEED, side_by_side

TRIALS = 50


def measure() -> Iterator[Row]:
    network = mentalbm.train(seed=SEED, input_noise=0.1)  # without noise, one trial serves for all
    equations = np.array([(item.a, item.b, item.shown) for item in form_items("full")])
    equations = equations[network.task.can_judge(equations)]
    count, facts = TRIALS * len(equations), len(network.task.facts)
    tables = round(count / facts)

    def recall() -> None:
        for trial in range(2, tables + 2):  # the first trial's answers are kept, and cost nothing
            network.recall(trial=trial)

    judged, recalled = side_by_side([lambda: network.judge(equations, TRIALS), recall], rounds=5)
    recalled *= count / (tables * facts)
    measured, beside = f"{1000 * judged:.0f} ms", f"recalling as many, {1000 * recalled:.0f} ms"
    yield Row(f"judging {count:,} equations", measured, beside, judged / recalled, at_most=1.5)
