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
from mentalbm.lab import signs, subjects
from mentalbm.lab.experiments.signatures import EXPERIMENT, built_in
from mentalbm.model.settings import resolve
from mentalbm.model.task import full_table
from tests.lab.running import run

TASK, PEOPLE = full_table("addition"), subjects.people()
SUMS, TIES = TASK.sums, TASK.operands[:, 0] == TASK.operands[:, 1]


@cache
def card(preset, **changes):
    header, *rows = run("signatures", changes, preset, trials=10).findings.table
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
    assert all("can't tell" in card("humanlike")[name].mark for name in (signs.NEAR, signs.FAR))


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
    assert EXPERIMENT.setup(changed, {"code": "dual"}).settings == resolve("humanlike")
    with pytest.raises(InputError, match="has one code"):
        EXPERIMENT.setup(resolve("humanlike"), {"code": "bar"})


def timed(steps, **more):
    """People, but with these times for the whole table."""
    times = Times(TASK.operands, np.broadcast_to(steps, (1, 81)).astype(float))
    return replace(PEOPLE, times=times, quiet_times=times, **more)


def judged(accepted=(0, 0, 0, 0), costs=(0, 0, 0, 0)):
    equations = np.array([(2, 3, 5 + miss) for miss in range(5)])
    said = Performance("addition", equations, 9.0 + np.array([0, *costs]), np.array([0, *accepted]))
    return replace(PEOPLE, judged=said)


@pytest.mark.parametrize(
    ("measure", "having", "lacking"),
    [
        (signs.slower_with_size, timed(SUMS), timed(30 - SUMS)),
        (signs.slower_with_size, PEOPLE, timed(9)),
        (signs.more_errors_with_size, timed(9, wrong=SUMS > 12), timed(9, wrong=SUMS < 8)),
        (signs.near_misses, judged([0.1, 0, 0, 0]), judged([0.1] * 4)),
        (signs.faster_on_far_misses, judged(costs=[2, 2, 1, 1]), judged(costs=[2] * 4)),
        (signs.faster_on_far_misses, judged(costs=[2, 1, 0, 0]), judged(costs=[0, 0, 1, 2])),
        (signs.long_slow_tail, timed(9, quantiles=[1, 2, 4]), timed(9, quantiles=[1, 2, 3])),
        (signs.long_slow_tail, PEOPLE, timed(9, quantiles=[9, 9, 9])),
        (signs.slower_facts_vary_more, timed(SUMS, spread=SUMS), timed(SUMS, spread=20 - SUMS)),
        (signs.flat_ties, timed(np.where(TIES, 5, SUMS)), timed(SUMS)),
        (signs.flat_ties, PEOPLE, timed(5)),
        # Middling sums are slowest in the second. Ties seldom are, so their plain mean is lower.
        (signs.faster_ties, timed(SUMS * np.where(TIES, 0.9, 1)), timed(100 - (SUMS - 11) ** 2)),
    ],
)
def test_each_rule_can_go_either_way(measure, having, lacking):
    assert measure(having).present and not measure(lacking).present


def test_a_few_errors_decide_nothing():
    assert signs.more_errors_with_size(timed(9, wrong=SUMS > 16, errors=3)).doubt
    assert signs.near_misses(judged()).doubt and not signs.near_misses(judged([0.1] * 4)).doubt


def test_skew_and_spread_by_hand():
    spread, skew = subjects.spread_and_skew(np.reshape([19.0] + [9] * 9, (1, 10, 1)))
    assert [*spread, skew] == pytest.approx([3, 8 / 3])


def test_a_missing_answer_is_an_error():
    result = run("signatures", {"max_epochs": 2, "max_steps": 2}, trials=10)
    assert "100.0% wrong" in result.findings.table[2][2]
