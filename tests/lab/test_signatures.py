"""The card of human signs: its figures, its rules and what it owns up to."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from mentalbm.analysis.curves import Times
from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lab import signs
from mentalbm.lab.experiments.signatures import EXPERIMENT, built_in
from mentalbm.lab.trials import Trials
from mentalbm.model.settings import resolve
from mentalbm.model.task import full_table

TASK = full_table("addition")


@cache
def card(preset, trials=10, **changes):
    setup = EXPERIMENT.setup(resolve(preset, changes), 0, {"networks": 1, "trials": trials})
    findings = finish(EXPERIMENT.reports(setup)).findings
    header, *rows = findings.table
    return {row[0]: SimpleNamespace(**dict(zip(header, row, strict=True))) for row in rows}


def test_peoples_figures_are_those_of_their_tables_and_none_is_invented():
    people = [row.people for row in card("connected", 40).values()]
    assert [text.partition(" (")[0] for text in people] == [
        "r +0.53", "r +0.54", "8.25% accepted", "801, 1,140, 2,036", "no data", "29% faster",
        "+7 against +62", "r +0.62",
    ]  # fmt: skip


def test_the_connected_machine_fails_on_flat_ties_alone():
    rows = card("connected", 40)
    assert [name for name, row in rows.items() if row.mark != "shown"] == [signs.FLAT_TIES]
    assert rows[signs.FLAT_TIES].network.startswith("+1.05 against +1.3")
    assert rows[signs.TIES].network == "10% faster"
    assert rows["Subtraction slows with the difference"].network == "r +0.82 (100% right)"
    assert "searched" in rows[signs.SIZE].caveat and "chose" in rows[signs.ERRORS].caveat
    assert "within a fact only" in rows["Times have a long slow tail"].caveat


def test_what_humanlike_was_designed_for_is_marked_as_built_in():
    marked = [name for name, row in card("humanlike").items() if row.mark == "built in"]
    assert marked == [signs.SIZE, signs.TIES, signs.FLAT_TIES]


def test_uneven_practice_builds_signs_in():
    assert not built_in(resolve("connected"))
    assert set(built_in(resolve("connected", {"tie_weight": 2}))) == {signs.TIES, signs.FLAT_TIES}
    assert signs.SIZE in built_in(resolve("standard", {"frequency": "small-facts"}))


def test_part_of_the_table_shows_no_sign():
    rows = card("standard", max_epochs=10).values()
    assert {(row.mark, row.caveat) for row in rows} == {
        ("not shown", "knows only part of the table")
    }


def test_the_code_and_the_noise_follow_the_settings():
    assert EXPERIMENT.setup(resolve("humanlike-1"))["code"] == "dual"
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
    return Trials(TASK, answers, np.broadcast_to(steps, shape).astype(float))


ONE_TRIAL = (np.arange(10) == 0)[:, None]


@pytest.mark.parametrize(
    ("measure", "having", "lacking"),
    [
        (signs.slower_with_size, made_up(TASK.sums), made_up(30 - TASK.sums)),
        (signs.more_errors_with_size, made_up(9, TASK.sums > 12), made_up(9, TASK.sums < 8)),
        (signs.near_misses, made_up(9, ONE_TRIAL), made_up(9, 2 * ONE_TRIAL)),
        (signs.long_slow_tail, made_up(9 + ONE_TRIAL), made_up(9 - ONE_TRIAL)),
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


def test_ties_count_as_flat_only_if_the_rest_slow_down():
    def flat(steps):
        group = SimpleNamespace(times=Times(TASK.operands, steps[None].astype(float)))
        return signs.flat_ties(group, None).present

    ties = TASK.operands[:, 0] == TASK.operands[:, 1]
    assert flat(np.where(ties, 5, TASK.sums))
    assert not flat(TASK.sums) and not flat(np.full(81, 5))


def test_skew_and_spread_by_hand():
    trials = made_up(9 + 10 * ONE_TRIAL)
    assert trials.spread() == pytest.approx(np.full((1, 81), 3))
    assert trials.skew() == pytest.approx(np.full((1, 81), 8 / 3))
    silent = replace(trials, answers=np.zeros_like(trials.answers))
    assert silent.wrong.all() and not len(silent.misses)
