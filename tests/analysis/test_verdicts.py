"""Each branch of the verdict rules, on made-up studies whose right verdict is plain."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.curves import Match, Times
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import CodeGroup, Outcome, make_plan
from mentalbm.analysis.summary import summarise
from mentalbm.analysis.verdicts import GREY_HANDICAP, caveats, verdicts
from mentalbm.model.codes import get_code
from mentalbm.model.drawn import drawn_code
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Recall
from mentalbm.model.settings import resolve

THREE, ALL_RIGHT = ("numerosity", "symbolic", "log"), (1, 1, 1)
STANDARD = resolve("standard")  # whose reading ends at epoch 1,500


@cache
def made_up(code, networks, epoch, failures=0):
    """Every network is always right. All but the failures master at about this epoch, or never."""
    outcomes = []
    for seed in range(networks):
        network = create_network(code, STANDARD, seed)
        recall = Recall(network.task.sums, network.task.sums, np.ones(81, bool))
        mastered_at = epoch + 10 * seed if epoch and seed < networks - failures else None
        outcomes.append(Outcome(network, recall, mastered_at, {0: 1.0}))
    return summarise(CodeGroup(network.code, tuple(outcomes)), None)


def judge(codes=THREE, networks=6, epochs=(100, 100, 100), **columns):
    """The verdicts, with some fields of the summaries replaced: one value for each code."""
    summaries = [
        replace(made_up(code, networks, epoch), **{name: columns[name][i] for name in columns})
        for i, (code, epoch) in enumerate(zip(codes, epochs, strict=False))
    ]
    return verdicts(make_plan(codes, STANDARD, networks), summaries)


def matches(*noises):
    """For each code, times that are people's with this much of one noise added."""
    times = mentalbm.people().rt_ms
    ripple = np.random.default_rng(0).standard_normal(len(times))
    rows = times + times.std() * np.array(noises)[:, None] * ripple
    found = [Match(Times(mentalbm.people().operands, row[None]), times) for row in rows]
    return {"match": found, "people_r": [match.r() for match in found]}


def intervals(*lows):
    return [Estimate(low + 0.05, low, low + 0.1) for low in lows]


@pytest.mark.parametrize(
    ("study", "reason"),
    [
        ({"networks": 4}, "at least 5 networks"),
        ({"epochs": (100, 100)}, "not complete"),
        ({"epochs": ()}, "not complete"),
        ({"codes": ("numerosity", "log")}, "no symbolic code"),
        ({"codes": ("mirrored", "symbolic", "log")}, "no cardinal code"),
    ],
)
def test_too_little_evidence(study, reason):
    assert [(v.result, reason in v.reason) for v in judge(**study)] == [("can't tell", True)] * 3


@pytest.mark.parametrize(
    ("epochs", "result", "reason"),
    [
        ((900, None, None), "held", "ahead of symbolic, log"),
        ((100, 300, None), "held", "ahead of symbolic, log"),
        ((100, 110, 300), "partly held", "ahead of log; level with symbolic"),
        ((100, 100, 100), "not held", "level with symbolic, log"),
        ((300, 100, None), "not held", "ahead of log; behind symbolic"),
        ((None, None, 900), "not held", "behind log; level with symbolic"),
        ((None, None, None), "can't tell", "0 of 6"),
    ],
)
def test_ease_of_learning(epochs, result, reason):
    verdict = judge(epochs=epochs)[0]
    assert verdict.result == result and reason in verdict.reason


def test_learning_by_reading_beats_being_tutored_even_if_the_tutor_never_fails():
    tutored = [made_up(code, 12, 1600) for code in THREE[1:]]
    unlucky = made_up("numerosity", 12, 100, failures=5)
    assert verdicts(make_plan(THREE, STANDARD, 12), [unlucky, *tutored])[0].result == "held"


@pytest.mark.parametrize(
    ("lows", "accuracy", "result", "reason"),
    [
        ((0.51, 0.5, -0.9), ALL_RIGHT, "held", "reversed for log; weak for symbolic"),
        ((0.8, 0.51, 0), ALL_RIGHT, "not held", "strong for symbolic"),
        ((0.5, 0.2, math.nan), ALL_RIGHT, "partly held", "weak for numerosity"),
        ((0.3, 0.21, 0), ALL_RIGHT, "not held", "weak for symbolic"),
        ((0.2, 0, 0), ALL_RIGHT, "not held", "not clear for numerosity"),
        ((math.nan, 0, 0), ALL_RIGHT, "not held", "not clear for numerosity"),
        ((-0.6, 0, 0), (1, 1, 0.5), "not held", "reversed for numerosity"),
        ((0.9, 0, 0.64), (1, 1, 0.16), "can't tell", "log knows only part"),
        ((0.9, 0, 0), (1, 0.9, 0.89), "held", "; log knows only part"),
        ((0.9, 0, 0), (1, 0.6, 0.16), "can't tell", "no rival knows"),
        ((0.9, 0.8, 0.64), (1, 1, 0.16), "not held", "strong for symbolic"),
        ((0.9, 0, 0), (0.5, 1, 1), "can't tell", "numerosity knows only part"),
        ((0, 0, 0), (0.5, 1, 1), "can't tell", "numerosity knows only part"),
        ((math.nan,) * 3, (0, 0, 0), "can't tell", "numerosity knows only part"),
    ],
)
def test_the_size_effect_on_which_a_partial_table_is_no_evidence(lows, accuracy, result, reason):
    verdict = judge(size_r=intervals(*lows), accuracy=accuracy)[1]
    assert verdict.result == result and reason in verdict.reason


@pytest.mark.parametrize(
    ("columns", "result", "reason"),
    [
        (matches(0.2, 3, 9), "held", "ahead of symbolic, log"),
        (matches(0.5, 0.5, 9), "partly held", "level with symbolic"),
        (matches(0.5, 0.5, 0.5), "not held", "level with symbolic, log"),
        (matches(1, 0, 9), "not held", "behind symbolic"),
        (matches(math.nan, 1, 1), "can't tell", "too few problems"),
        (matches(0.2, 9, 9) | {"accuracy": (1, 0.9, 0.89)}, "can't tell", "log knows only part"),
        (matches(1, 0, 9) | {"accuracy": (1, 1, 0.5)}, "not held", "behind symbolic"),
        ({"people_r": intervals(-0.6, 0, 0), "accuracy": (1, 1, 0.5)}, "not held", "no match"),
    ],
)
def test_the_match_with_people(columns, result, reason):
    verdict = judge(**columns)[2]
    assert verdict.result == result and reason in verdict.reason


def test_the_api_grades_an_effect_in_its_three_words():
    graded = [replace(made_up("log", 6, 100), size_r=r) for r in intervals(0.6, 0.3, -0.25, -0.6)]
    assert [summary.size_effect for summary in graded] == ["strong", "weak", "absent", "absent"]


def test_a_drawn_code_takes_no_part():
    codes = (*THREE, drawn_code("Mine", get_code("numerosity").patterns(18)))
    better = {"size_r": intervals(0.6, 0, 0, 0.85), **matches(0.2, 9, 9, 0)}
    assert {v.result for v in judge(codes, epochs=(100, 300, 300, 10), **better)} == {"held"}
    assert judge(codes, epochs=(100, 300, 300))[0].result == "held"  # though it is unfinished


def test_the_verdict_tells_of_the_handicap_only_where_a_grey_code_takes_part():
    assert GREY_HANDICAP in caveats(make_plan(None, resolve()))
    assert GREY_HANDICAP not in caveats(make_plan(["numerosity", "symbolic", "bar"], resolve()))
