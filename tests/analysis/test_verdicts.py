"""Each branch of the verdict rules, on made-up studies whose right verdict is plain."""

import math
from dataclasses import replace

import numpy as np
import pytest

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Outcome, Plan, Study
from mentalbm.analysis.summary import summarise
from mentalbm.analysis.verdicts import CANT_TELL, HELD, NOT_HELD, PARTLY, verdicts
from mentalbm.model.codes import get_code
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Recall
from mentalbm.model.settings import resolve

THREE = ("numerosity", "symbolic", "log")


def made_up(codes=THREE, networks=6, epochs=(100, 100, 100)):
    """Every network is always right; those of a code master at about its epoch, or never."""
    outcomes = []
    for code, epoch in zip(codes, epochs, strict=False):
        for seed in range(networks):
            network = create_network(code, resolve(), seed)
            recall = Recall(network.task.sums, network.task.sums, np.ones(81, bool))
            outcomes.append(Outcome(network, recall, epoch and epoch + 10 * seed, {0: 1.0}))
    return Study.collect(Plan(tuple(map(get_code, codes)), resolve(), networks, 0), outcomes)


def judge(study, **columns):
    """The verdicts, with some fields of the summaries replaced: one value for each code."""
    summaries = [
        replace(summarise(group, None), **{name: values[i] for name, values in columns.items()})
        for i, group in enumerate(study.groups.values())
    ]
    return verdicts(study, summaries)


def intervals(*lows):
    return [Estimate(low + 0.05, low, low + 0.1) for low in lows]


@pytest.mark.parametrize(
    ("study", "reason"),
    [
        (lambda: made_up(networks=4), "at least 5 networks"),
        (lambda: made_up(epochs=(100, 100)), "not complete"),
        (lambda: made_up(epochs=()), "not complete"),
        (lambda: made_up(("numerosity", "log")), "no symbolic code"),
        (lambda: made_up(("mirrored", "symbolic", "log")), "no cardinal code"),
    ],
)
def test_too_little_evidence(study, reason):
    found = judge(study())
    assert [each.result for each in found] == [CANT_TELL] * 3
    assert all(reason in each.reason for each in found)


@pytest.mark.parametrize(
    ("epochs", "result", "reason"),
    [
        ((900, None, None), HELD, "ahead of symbolic, log"),
        ((100, 300, None), HELD, "ahead of symbolic, log"),
        ((100, 110, 300), PARTLY, "ahead of log; level with symbolic"),
        ((100, 100, 100), NOT_HELD, "level with symbolic, log"),
        ((300, 100, None), NOT_HELD, "ahead of log; behind symbolic"),
        ((None, None, 900), NOT_HELD, "level with symbolic; behind log"),
        ((None, None, None), NOT_HELD, "0 of 6"),
    ],
)
def test_ease_of_learning(epochs, result, reason):
    verdict = judge(made_up(epochs=epochs))[0]
    assert verdict.result == result
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("lows", "result"),
    [
        ((0.51, 0.5, -0.9), HELD),
        ((0.8, 0.51, 0), NOT_HELD),
        ((0.5, 0.2, math.nan), PARTLY),
        ((0.3, 0.21, 0), NOT_HELD),
        ((0.2, 0, 0), NOT_HELD),
        ((math.nan, 0, 0), NOT_HELD),
    ],
)
def test_the_size_effect(lows, result):
    assert judge(made_up(), size_r=intervals(*lows))[1].result == result


@pytest.mark.parametrize(
    ("lows", "result"),
    [
        ((0.6, 0.4, 0), HELD),
        ((0.6, 0.55, 0), PARTLY),
        ((0.6, 0.55, 0.65), NOT_HELD),
        ((0.6, 0.8, 0), NOT_HELD),
        ((math.nan, 0, 0), CANT_TELL),
    ],
)
def test_the_match_with_people(lows, result):
    assert judge(made_up(), people_r=intervals(*lows))[2].result == result


def test_a_partial_table_is_named_and_is_no_rival():
    _, size, people = judge(made_up(), people_r=intervals(0.6, 0, 0), accuracy=(1, 0.9, 0.89))
    assert size.reason.endswith("Partial table: log.")
    assert people.result == CANT_TELL
    assert "partial table is no fair rival (log)" in people.reason


def test_a_reversed_effect_is_called_that_and_matches_nobody():
    backwards = intervals(-0.6, 0, 0)
    _, size, people = judge(made_up(), size_r=backwards, people_r=backwards, accuracy=(1, 1, 0.5))
    assert "reversed for numerosity" in size.reason
    assert (size.result, people.result) == (NOT_HELD, NOT_HELD)
