"""One student's size and tie effects, with intervals over that student's own trials."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.statistics import Estimate
from mentalbm.arrays import Array, frozen
from mentalbm.human.reading.cleaning import Cleaning, LeftOut, clean
from mentalbm.human.timed_test.run import Trial

FEWEST_NON_TIES = 12
FEWEST_SUMS = 5
FEWEST_TIES = 4


@dataclass(frozen=True, eq=False)
class OwnEffects:
    """An effect is None where there are too few trials, and its sentence then says so."""

    operands: Array  # (trials kept, 2)
    rt_ms: Array
    left_out: Mapping[LeftOut, int]
    slope: Estimate | None  # ms for each unit of the sum; like size_r, without the ties
    size_r: Estimate | None
    tie_effect: Estimate | None  # ms, ties minus other problems of the same size
    size_sentence: str
    tie_sentence: str


def own_effects(trials: Iterable[Trial], rule: Cleaning | None = None) -> OwnEffects:
    operands, rt_ms, left_out = _kept(trials, rule or Cleaning())
    ties = stats.is_tie(operands)
    sums, times, tie_times = operands[~ties].sum(axis=1).astype(float), rt_ms[~ties], rt_ms[ties]
    slope = size_r = tie_effect = None
    if len(times) >= FEWEST_NON_TIES and len(set(sums)) >= FEWEST_SUMS:
        picks = stats.resampled_rows(len(times))
        slope, size_r = (
            stats.widened(
                statistic(sums, times), statistic(sums[picks], times[picks]), len(times) - 1
            )
            for statistic in (stats.slope, stats.pearson)
        )
        size_r = Estimate(size_r.value, *np.clip([size_r.low, size_r.high], -1, 1).tolist())
        size_sentence = _sentence(
            f"Your time changed by {slope.text(0)} ms for each unit of the sum",
            slope, "larger sums took you longer", "larger sums took you less time",
        )  # fmt: skip
    else:
        size_sentence = (
            "Too few trials to say whether larger sums take you longer: it takes "
            f"{FEWEST_NON_TIES} besides ties, over {FEWEST_SUMS} different sums, "
            f"and you have {len(times)} over {len(set(sums))}."
        )
    if slope and len(tie_times) >= FEWEST_TIES:
        tie_effect = _tie_effect(sums, times, operands[ties].sum(axis=1), tie_times)
        tie_sentence = _sentence(
            f"Ties such as 7 + 7 differed from others of their size by {tie_effect.text(0)} ms",
            tie_effect, "ties took you longer", "you were faster on ties",
        )  # fmt: skip
    else:
        lacking = f": it takes {FEWEST_TIES} ties, and you have {len(tie_times)}" if slope else ""
        tie_sentence = f"Too few trials to say whether you are faster on ties{lacking}."
    return OwnEffects(
        frozen(operands), frozen(rt_ms), left_out, slope, size_r, tie_effect,
        size_sentence, tie_sentence,
    )  # fmt: skip


def _kept(trials: Iterable[Trial], rule: Cleaning) -> tuple[Array, Array, dict[LeftOut, int]]:
    """The trials that an import of the run's file would keep."""
    left_out: Counter[LeftOut] = Counter()
    usable = []
    for trial in trials:
        if trial.practice:
            left_out[LeftOut.PRACTICE] += 1
        elif trial.discarded:
            left_out[LeftOut.DISCARDED] += 1
        elif not (trial.item.true or rule.keep_false):
            left_out[LeftOut.FALSE_EQUATION] += 1
        elif trial.said_true is None or not trial.rt_ms > 0:
            left_out[LeftOut.NO_TIME] += 1
        else:
            usable.append(trial)
    operands = np.array([(trial.item.a, trial.item.b) for trial in usable], int).reshape(-1, 2)
    rt_ms = np.array([trial.rt_ms for trial in usable], float)
    wrong = np.array([not trial.correct for trial in usable], bool)
    cleaned = clean(rule, np.zeros(len(usable), int), rt_ms, wrong, rule.slowest(typed=False))
    return operands[cleaned.kept], rt_ms[cleaned.kept], {**left_out, **cleaned.left_out}


def _tie_effect(sums: Array, times: Array, tie_sums: Array, tie_times: Array) -> Estimate:
    """Ties against the line through the rest, since errors or an early stop unbalance the sizes."""
    gaps = tie_times - stats.fitted(sums, times, tie_sums)
    # Reversed, since the two bootstraps draw from the same seed.
    picks = stats.resampled_rows(len(times))[::-1]
    line_errors = stats.fitted(sums[picks], times[picks], tie_sums.mean())
    line_errors -= stats.fitted(sums, times, tie_sums.mean())
    samples = stats.mean(gaps[stats.resampled_rows(len(gaps))]) - line_errors
    return stats.widened(stats.mean(gaps), samples, len(gaps))


def _sentence(finding: str, effect: Estimate, if_above: str, if_below: str) -> str:
    if effect.low > 0 or effect.high < 0:
        return f"{finding}: {if_above if effect.low > 0 else if_below}."
    return f"{finding}. The interval includes 0, so these trials cannot tell."
