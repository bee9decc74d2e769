"""The card of human signs: its figures, its rules and what it owns up to."""

import re
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from mentalbm.analysis.curves import Times
from mentalbm.analysis.verification import Performance
from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lab import signs
from mentalbm.lab.experiments.signatures import EXPERIMENT, built_in
from mentalbm.lab.trials import NoisyTrials
from mentalbm.model.settings import resolve
from mentalbm.model.task import full_table

TASK = full_table("addition")


@cache
def card(preset, trials=10, **changes):
    setup = EXPERIMENT.setup(resolve(preset, changes), 0, {"networks": 1, "trials": trials})
    header, *rows = finish(EXPERIMENT.reports(setup)).findings.table
    return {row[0]: SimpleNamespace(**dict(zip(header, row, strict=True))) for row in rows}


def main(cell):
    return cell.partition(" [")[0]


def test_peoples_figures_are_those_of_their_tables_and_none_is_invented():
    figures = [main(row.people) for row in card("connected").values()]
    assert [re.findall(r"[\d.]+", text) for text in figures] == [
        ["0.53"], ["0.54"], ["8.3", "1"], ["175", "52"], ["2.7"], [], ["28"], ["7", "62"], ["0.62"],
    ]  # fmt: skip


def test_a_sign_is_shown_only_where_data_show_it():
    rows = card("connected")
    assert [main(row.mark) for row in rows.values()] == [
        "shown", "shown", "shown", "not shown", "not shown",
        "can't tell", "not shown", "not shown", "shown",
    ]  # fmt: skip
    assert "searched" in rows[signs.SIZE].mark and "chose" in rows[signs.ERRORS].mark


def test_what_humanlike_was_designed_for_is_marked_as_built_in():
    marked = [name for name, row in card("humanlike").items() if main(row.mark) == "built in"]
    assert marked == [signs.SIZE, signs.TIES, signs.FLAT_TIES]
    assert {main(card("humanlike")[name].mark) for name in (signs.NEAR, signs.FAR)} == {
        "can't tell"
    }


def test_uneven_practice_builds_signs_in():
    assert not built_in(resolve("connected"))
    assert set(built_in(resolve("connected", {"tie_weight": 2}))) == {signs.TIES, signs.FLAT_TIES}
    assert signs.SIZE in built_in(resolve("standard", {"frequency": "small-facts"}))


def test_part_of_the_table_shows_no_sign():
    assert {main(row.mark) for row in card("standard", max_epochs=10).values()} == {"not shown"}


def test_the_code_and_the_noise_follow_the_settings():
    assert EXPERIMENT.setup(resolve("humanlike"))["code"] == "dual"
    assert EXPERIMENT.setup(resolve("standard", {"input_noise": 0.2}))["noise"] == 0.2
    changed = resolve("connected", {"hidden_bias": 0})
    assert EXPERIMENT.setup(changed, 0, {"code": "dual"}).settings == resolve("humanlike")
    with pytest.raises(InputError, match="has one code"):
        EXPERIMENT.setup(resolve("humanlike"), 0, {"code": "bar"})
    with pytest.raises(InputError, match="those of addition"):
        EXPERIMENT.setup(resolve("standard", {"operation": "multiplication"}))


def made_up(steps, miss=0):
    """Ten trials of one network."""
    shape = (1, 10, 81)
    answers = np.broadcast_to(TASK.facts[:, 2] + miss, shape)
    return NoisyTrials(TASK, answers, np.broadcast_to(steps, shape).astype(float))


def judged(accepted=(0, 0, 0, 0), costs=(0, 0, 0, 0)):
    equations = np.array([(2, 3, 5 + miss) for miss in range(5)])
    said = Performance("addition", equations, 9.0 + np.array([0, *costs]), np.array([0, *accepted]))
    return replace(made_up(9), judged=said)


SPREAD = np.arange(1, 11)[:, None]
ONE_TRIAL = (np.arange(10) == 0)[:, None]


@pytest.mark.parametrize(
    ("measure", "having", "lacking"),
    [
        (signs.slower_with_size, made_up(TASK.sums), made_up(30 - TASK.sums)),
        (signs.more_errors_with_size, made_up(9, TASK.sums > 12), made_up(9, TASK.sums < 8)),
        (signs.near_misses, judged([0.1, 0, 0, 0]), judged([0.1] * 4)),
        (signs.faster_on_far_misses, judged(costs=[2, 2, 1, 1]), judged(costs=[2] * 4)),
        (signs.faster_on_far_misses, judged(costs=[2, 1, 0, 0]), judged(costs=[0, 0, 1, 2])),
        (signs.long_slow_tail, made_up(SPREAD**2), made_up(SPREAD)),
        (
            signs.slower_facts_vary_more,
            made_up(TASK.sums * (1 + ONE_TRIAL)),
            made_up(TASK.sums + ONE_TRIAL * (20 - TASK.sums)),
        ),
    ],
)
def test_each_rule_on_trials_can_go_either_way(measure, having, lacking):
    assert measure(None, having).present and not measure(None, lacking).present
    assert not measure(None, made_up(9)).present


def test_a_few_errors_decide_nothing():
    few = made_up(9, ONE_TRIAL * (TASK.sums > 16))
    assert signs.more_errors_with_size(None, few).doubt and signs.near_misses(None, judged()).doubt
    assert not signs.near_misses(None, judged([0.1] * 4)).doubt


def test_ties_are_judged_beside_the_rest_and_not_by_their_size():
    def has(sign, steps):
        group = SimpleNamespace(times=Times(TASK.operands, steps[None].astype(float)))
        return sign(group, None).present

    ties = TASK.operands[:, 0] == TASK.operands[:, 1]
    assert has(signs.flat_ties, np.where(ties, 5, TASK.sums))
    assert not has(signs.flat_ties, TASK.sums) and not has(signs.flat_ties, np.full(81, 5))
    assert has(signs.faster_ties, TASK.sums * np.where(ties, 0.9, 1))
    # Middling sums are slowest here, and ties are seldom middling, so their plain mean is lower.
    assert not has(signs.faster_ties, 100 - (TASK.sums - 11) ** 2)


def test_skew_and_spread_by_hand():
    trials = made_up(9 + 10 * ONE_TRIAL)
    assert trials.spread() == pytest.approx(np.full((1, 81), 3))
    assert trials.skew() == pytest.approx(np.full((1, 81), 8 / 3))
    silent = replace(trials, answers=np.zeros_like(trials.answers))
    assert silent.wrong.all()
