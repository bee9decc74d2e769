"""People's times beside those of networks and of other people."""

from dataclasses import replace

import numpy as np
import pytest

from mentalbm.analysis.curves import Times
from mentalbm.analysis.effects import Networks
from mentalbm.human.builtin import COURSE, builtin_table, builtin_tables
from mentalbm.human.reading.importing import import_tables
from tests.ui.pages.people_steps import write
from ui.figures.people import ARRANGEMENTS, Options, show_run, show_table, show_tables
from ui.figures.same_test import show_same_test
from ui.figures.size_effect import LabelledTimes, size_series


@pytest.fixture
def networks(trained):
    """Two, of which one is a step slower throughout."""
    times = Times(trained.task.operands, trained.recall().times + np.arange(2)[:, None])
    return Networks(trained.number_code, trained.settings, times, 1, "2 networks", "", (trained,))


def test_built_in_tables_have_their_credit_and_their_known_effects():
    numbers = {}
    for table in builtin_tables():
        figure = show_table(table, "", Options())
        assert table.credit in figure.credit
        numbers[table.name] = [round(cell.value, 2) for cell in figure.detail_panels.rows[1][1:4]]
    assert numbers["addition_faulkenberry_digits"] == pytest.approx([0.76, 90, -587], rel=0.006)
    assert numbers[COURSE][::2] == pytest.approx([0.84, -402], rel=0.002)
    assert numbers["subtraction_children"][0] == 0.56


def test_two_tables_on_one_plot():
    def beside_adults(name):
        tables = builtin_table(COURSE), builtin_table(name)
        return show_tables(tables, Options(arrangement="overlay"))

    assert "correlate +0.97" in beside_adults("addition_faulkenberry_digits").details
    figure = beside_adults("subtraction_children")
    labels = [line.label for line in figure.content.parts[0].series if line.in_legend]
    assert labels == ["Adults (addition)", "Children subtracting (subtraction)"]
    assert "Faulkenberry" in figure.credit and "ds001486" in figure.credit


def test_intervals_say_what_they_are_over(networks, tmp_path):
    (pair,) = import_tables([write(tmp_path / f"{base}.csv", base) for base in (500, 700)])
    for table, over in ((pair, "people"), (builtin_table(COURSE), "problems")):
        _, people, model = show_table(table, networks, Options()).detail_panels.rows
        assert (people[-1], model[-1]) == (over, "networks")


@pytest.mark.parametrize(("count", "has_band"), [(4, False), (5, True)])
def test_a_band_needs_five_networks(trained, count, has_band):
    times = Times(trained.task.operands, trained.task.sums + np.arange(float(count))[:, None])
    mean = size_series(LabelledTimes("Bar", "bar", times, "addition"), "sum")[0]
    assert (mean.y[0], mean.low is not None) == (pytest.approx(3 + (count - 1) / 2), has_band)


@pytest.mark.parametrize(
    ("operands", "said"),
    [
        (range(20, 24), "know none of these problems"),
        (range(7, 12), "never learn them: 16 problems"),
        (range(3, 4), "One person answered"),
    ],
)
def test_tables_that_hardly_meet_the_networks(networks, tmp_path, operands, said):
    (table,) = import_tables([write(tmp_path / "odd.csv", 300, operands=operands)])
    for arrangement in set(ARRANGEMENTS) - {"alone"}:
        assert said in show_table(table, networks, Options(arrangement)).credit


def test_a_thousand_problems_have_intervals_too(tmp_path):
    (table,) = import_tables([write(tmp_path / "many.csv", operands=range(1, 34))])
    _, (_, _, slope, ties, _) = show_table(table, "", Options()).detail_panels.rows
    assert (slope.low, ties.low) == pytest.approx((30, 0), abs=1e-6)


def test_a_run_too_short_for_an_interval_says_so(networks, tmp_path):
    (short,) = import_tables([write(tmp_path / "short.csv", operands=range(2, 5))])
    assert show_run(short, networks).title == show_run(None, networks).title
    assert "Too few" in show_run(short, "").title


def test_a_table_without_false_equations_is_no_test(networks):
    table = builtin_table("addition_children")
    assert "no false equations" in show_same_test(table, networks).title
    partial = show_same_test(builtin_table(COURSE), replace(networks, accuracy=0.5))
    assert "50%" in partial.title.splitlines()[0]
