"""Each branch of the verdict rules, on made-up studies whose right verdict is plain."""

import math
from dataclasses import replace

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.curves import Match, Times
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Outcome, Plan, Study, make_plan
from mentalbm.analysis.summary import effect_word, summarise
from mentalbm.analysis.verdicts import (
    CANT_TELL,
    GREY_HANDICAP,
    HELD,
    NOT_HELD,
    PARTLY,
    caveats,
    verdicts,
)
from mentalbm.model.codes import get_code
from mentalbm.model.drawn import drawn_code
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Recall
from mentalbm.model.settings import resolve

THREE = ("numerosity", "symbolic", "log")


def made_up(codes=THREE, networks=6, epochs=(100, 100, 100)):
    """Every network is always right; those of a code master at about its epoch, or never."""
    outcomes = []
    for code, epoch in zip(codes, epochs, strict=False):
        for seed in range(networks):
            network = create_network(code, resolve("standard"), seed)
            recall = Recall(network.task.sums, network.task.sums, np.ones(81, bool))
            outcomes.append(Outcome(network, recall, epoch and epoch + 10 * seed, {0: 1.0}))
    return Study.collect(
        Plan(tuple(map(get_code, codes)), resolve("standard"), networks, 0), outcomes
    )


def judge(study, **columns):
    """The verdicts, with some fields of the summaries replaced: one value for each code."""
    summaries = [
        replace(summarise(group, None), **{name: values[i] for name, values in columns.items()})
        for i, group in enumerate(study.groups.values())
    ]
    return verdicts(study.plan, summaries)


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
        (lambda: made_up(networks=4), "at least 5 networks"),
        (lambda: made_up(epochs=(100, 100)), "not complete"),
        (lambda: made_up(epochs=()), "not complete"),
        (lambda: made_up(("numerosity", "log")), "no symbolic code"),
        (lambda: made_up(("mirrored", "symbolic", "log")), "no cardinal code"),
    ],
)
def test_too_little_evidence(study, reason):
    found = judge(study())
    assert [verdict.result for verdict in found] == [CANT_TELL] * 3
    assert all(reason in verdict.reason for verdict in found)


@pytest.mark.parametrize(
    ("epochs", "result", "reason"),
    [
        ((900, None, None), HELD, "ahead of symbolic, log"),
        ((100, 300, None), HELD, "ahead of symbolic, log"),
        ((100, 110, 300), PARTLY, "ahead of log; level with symbolic"),
        ((100, 100, 100), NOT_HELD, "level with symbolic, log"),
        ((300, 100, None), NOT_HELD, "ahead of log; behind symbolic"),
        ((None, None, 900), NOT_HELD, "behind log; level with symbolic"),
        ((None, None, None), CANT_TELL, "0 of 6"),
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
    ("noises", "result"),
    [
        ((0.2, 3, 9), HELD),
        ((0.5, 0.5, 9), PARTLY),
        ((0.5, 0.5, 0.5), NOT_HELD),
        ((1, 0, 9), NOT_HELD),
        ((math.nan, 1, 1), CANT_TELL),
    ],
)
def test_the_match_with_people(noises, result):
    assert judge(made_up(), **matches(*noises))[2].result == result


def test_a_partial_table_is_named_and_is_no_rival():
    _, size, people = judge(made_up(), **matches(0.2, 9, 9), accuracy=(1, 0.9, 0.89))
    assert size.reason.endswith("log knows only part of the table, which is no evidence.")
    assert people.result == CANT_TELL
    assert "log knows only part of the table" in people.reason


def test_a_reversed_effect_is_called_that_and_matches_nobody():
    backwards = intervals(-0.6, 0, 0)
    _, size, people = judge(made_up(), size_r=backwards, people_r=backwards, accuracy=(1, 1, 0.5))
    assert "reversed for numerosity" in size.reason
    assert (size.result, people.result) == (NOT_HELD, NOT_HELD)


@pytest.mark.parametrize(
    ("lows", "accuracy", "result"),
    [
        ((0.9, 0, 0.64), (1, 1, 0.16), CANT_TELL),
        ((0.9, 0, 0), (1, 1, 0.16), HELD),
        ((0.9, 0, 0), (1, 0.6, 0.16), CANT_TELL),
        ((0.9, 0.8, 0.64), (1, 1, 0.16), NOT_HELD),
        ((0.9, 0, 0), (0.5, 1, 1), CANT_TELL),
        ((0, 0, 0), (0.5, 1, 1), CANT_TELL),
        ((math.nan,) * 3, (0, 0, 0), CANT_TELL),
    ],
)
def test_times_from_part_of_the_table_refute_nothing(lows, accuracy, result):
    assert judge(made_up(), size_r=intervals(*lows), accuracy=accuracy)[1].result == result


def test_a_whole_rival_that_is_closer_to_people_decides_despite_a_partial_one():
    found = judge(made_up(), **matches(1, 0, 9), accuracy=(1, 1, 0.5))
    assert found[2].result == NOT_HELD


def test_one_word_grades_an_effect_and_the_api_keeps_its_three():
    summary = summarise(made_up().groups["log"], None)
    graded = [replace(summary, size_r=r) for r in intervals(0.6, 0.3, -0.25, -0.6)]
    words = ["strong", "weak", "not clear", "reversed"]
    assert (
        [summary.size_word for summary in graded]
        == [effect_word(s.size_r) for s in graded]
        == words
    )
    assert [summary.size_effect for summary in graded] == [*words[:2], "absent", "absent"]


def test_learning_by_reading_beats_being_tutored_even_if_the_tutor_never_fails():
    study = made_up(epochs=(100, 1600, 1600), networks=12)
    assert study.plan.settings.max_epochs < 1600  # where reading ends
    unlucky = [
        replace(outcome, mastered_at=None) if outcome.mastered_at in range(170, 220) else outcome
        for outcome in study.outcomes
    ]
    assert judge(Study.collect(study.plan, unlucky))[0].result == HELD


def test_a_drawn_code_takes_no_part():
    mine = drawn_code("Mine", get_code("numerosity").patterns(18))
    study = made_up((*THREE, mine), epochs=(100, 300, 300, 10))
    lows = intervals(0.6, 0, 0, 0.85)
    assert [verdict.result for verdict in judge(study, size_r=lows, **matches(0.2, 9, 9, 0))] == [
        HELD
    ] * 3
    unfinished = made_up((*THREE, mine), epochs=(100, 300, 300))
    assert judge(unfinished)[0].result == HELD


def test_the_verdict_tells_of_the_handicap_only_where_a_grey_code_takes_part():
    assert GREY_HANDICAP in caveats(make_plan(None, resolve()))
    assert GREY_HANDICAP not in caveats(make_plan(["numerosity", "symbolic", "bar"], resolve()))
