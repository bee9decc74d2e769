"""Our statistics against SciPy's, and against figures computed elsewhere from the same tables."""

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import mentalbm
from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Match, Times, larger_is_slower, match_people, size_curve
from mentalbm.model.task import full_table

OPERANDS = full_table("addition").operands
SUMS = OPERANDS.sum(axis=1)


def covers(estimate, value):
    return estimate.low <= value <= estimate.high


def noisy_times(seed, networks=20, missing=0.0):
    generator = np.random.default_rng(seed)
    rows = 12 + 0.3 * SUMS + 4 * generator.standard_normal((networks, len(SUMS)))
    return Times(OPERANDS, np.where(generator.random(rows.shape) < missing, np.nan, rows))


@given(st.integers(0, 10_000), st.floats(0, 0.7))
def test_correlation_slope_and_line_match_scipy(seed, missing):
    (y,) = noisy_times(seed, 1, missing).rows
    known = ~np.isnan(y)
    line = scipy.stats.linregress(SUMS[known], y[known])
    assert stats.pearson(SUMS, y) == pytest.approx(scipy.stats.pearsonr(SUMS[known], y[known])[0])
    assert stats.slope(SUMS, y) == pytest.approx(line.slope)
    assert stats.fitted(SUMS, y, SUMS) == pytest.approx(line.intercept + line.slope * SUMS)


@pytest.mark.parametrize("y", [[0.1, 0.1, 0.1], [1, 2, np.nan], [np.nan] * 3])
def test_too_little_data_gives_no_correlation(y):
    assert np.isnan(stats.pearson(np.arange(3), np.array(y)))


@pytest.mark.parametrize("count", [2, 3, 5, 9, 16, 60])
def test_a_slopes_interval_is_students_over_the_networks_own_slopes(count):
    times = noisy_times(2, networks=count)
    slopes = [np.polyfit(SUMS, row, 1)[0] for row in times.rows]
    theirs, ours = scipy.stats.ttest_1samp(slopes, 0).confidence_interval(), times.slope()
    assert [ours.low, ours.high] == pytest.approx(theirs, abs=0.003 * (theirs.high - theirs.low))


@pytest.fixture
def few_resamples(monkeypatch):
    """Quicker, and if anything it narrows an interval."""
    monkeypatch.setattr(stats, "RESAMPLES", 150)


@pytest.mark.parametrize(("networks", "noise"), [(5, 0.5), (5, 4), (20, 4)])
def test_every_interval_covers_the_long_run_value(few_resamples, networks, noise):
    generator, truth, covered = np.random.default_rng(0), 12 + 0.3 * SUMS + np.sin(range(81)), []
    long_run = Times(OPERANDS, truth[None])
    for _ in range(150):
        skewed = generator.gamma(4, noise / 2, (networks, 81)) - 2 * noise
        times = Times(OPERANDS, truth + skewed + generator.standard_normal((networks, 1)))
        curve, true_curve = size_curve(times), size_curve(long_run).means
        covered.append(
            [
                covers(times.size_r(), stats.pearson(SUMS, truth)),
                covers(times.slope(), stats.slope(SUMS, truth)),
                covers(times.tie_effect(), stats.tie_effect(OPERANDS, truth)),
                np.mean((curve.low <= true_curve) & (true_curve <= curve.high)),
            ]
        )
    assert np.mean(covered, axis=0).min() >= 0.9


@pytest.mark.parametrize("facts", [24, 81])
def test_intervals_over_facts_cover_the_value_for_all_facts(few_resamples, facts):
    generator, covered = np.random.default_rng(0), []
    for _ in range(200):
        people, own, other = generator.standard_normal((3, facts))
        ours, rival = (
            Match(Times(OPERANDS[:facts], row[None]), people)
            for row in (0.8 * people + 0.6 * own, other)
        )
        covered.append(
            [covers(ours.r(), 0.8), covers(rival.r(), 0), covers(ours.lead_over(rival), 0.8)]
        )
    assert np.mean(covered, axis=0).min() >= 0.9


def test_one_network_has_no_interval_over_networks():
    times = noisy_times(3, networks=1)
    assert "[" not in times.slope().text()
    assert np.isnan(size_curve(times).low).all()


def test_a_curve_averages_the_problems_of_each_size():
    times = noisy_times(4)
    curve = size_curve(times)
    assert curve.sizes.tolist() == list(range(2, 19))
    assert curve.means == pytest.approx([times.rows[:, n == SUMS].mean() for n in range(2, 19)])
    assert ((curve.low < curve.means) & (curve.means < curve.high)).all()
    assert times.z_scores().means == pytest.approx(scipy.stats.zscore(times.rows.mean(axis=0)))


def test_larger_is_slower_counts_pairs_with_different_sums():
    times = Times(np.array([[1, 1], [1, 2], [2, 1], [2, 2]]), np.array([[5, 5, np.nan, 6]]))
    assert larger_is_slower(times) == pytest.approx((2 / 3, 1 / 3))


def assert_figures(times, expected, tie_ms):
    found = [times.size_r(predictor).value for predictor in ("sum", "sum²", "min", "product")]
    assert [*found, times.without_ties().size_r().value] == pytest.approx(expected, abs=0.0051)
    assert times.tie_effect().value == pytest.approx(tie_ms, abs=0.51)


@pytest.mark.parametrize(
    ("name", "expected", "tie_ms"),
    [
        ("addition_faulkenberry_digits", [0.48, 0.44, 0.30, 0.42, 0.76], -587),
        ("addition_faulkenberry_words", [0.48, 0.43, 0.24, 0.39, 0.79], -798),
        ("multiplication_soh", [0.83, 0.83, 0.73, 0.81, 0.85], -139),
    ],
)
def test_the_built_in_tables(name, expected, tie_ms):
    assert_figures(Times.of_people(mentalbm.people(name)), expected, tie_ms)


def test_aiken_and_williams(shared_data):
    path = shared_data / "yardsticks" / "addition_aiken_williams_1973.csv"
    rows = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1, 2))
    assert_figures(Times(rows[:, :2], rows[None, :, 2]), [0.69, 0.66, 0.49, 0.63, 0.81], -139)


def test_a_match_pools_orders_only_where_the_people_are_pooled():
    model = Times(OPERANDS, (10.0 * OPERANDS[:, 0] + OPERANDS[:, 1])[None])
    people = mentalbm.people("addition_faulkenberry_digits")
    pooled = match_people(model, people)
    assert pooled.n == 36
    assert pooled.model.means == pytest.approx(5.5 * pooled.model.sizes())
    assert pooled.r().value == pytest.approx(
        scipy.stats.pearsonr(pooled.model.means, pooled.people)[0]
    )
    assert match_people(model, people, leave_out_ties=True).n == 28

    ordered = match_people(model, mentalbm.people("multiplication_soh"))
    assert ordered.model.means == pytest.approx(ordered.model.operands @ [10, 1])


def test_rounding_never_claims_all_or_nothing():
    shares = [0, 0.0001, 0.5, 0.9999, 1, np.nan]
    assert list(map(stats.percent, shares)) == ["0%", "0.1%", "50%", "99.9%", "100%", "n/a"]
