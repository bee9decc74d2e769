"""Fits the humanlike model to Faulkenberry's digits, and to nothing else: ./run fit

With --held-out it fits four times, each on three quarters of the problems, and reports how well
the other quarter is predicted. It prints what it finds and changes no preset.
"""

import warnings
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import fields, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times, match_people
from mentalbm.arrays import Array
from mentalbm.human.builtin import builtin_table
from mentalbm.model.dual.network import FITTED, DualNetwork, DualStack
from mentalbm.model.dual.settling import Design
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.settings import resolve

PEOPLE = builtin_table("addition_faulkenberry_digits")
# Lowest, start and highest. Positive ranges are searched on a log scale.
RANGES = {
    "hidden_units": (6, 16, 48),
    "visible_bias": (-5, -2, 1),
    "hidden_bias": (-6, -4, 0),
    "learning_rate": (0.3, 1, 3),
    "momentum": (0.3, 0.8, 0.92),
    "weight_decay": (0.00003, 0.0005, 0.003),
    "max_epochs": (80, 220, 450),
    "settle_rate": (0.08, 0.25, 0.8),
    "threshold": (0.01, 0.1, 0.6),
    "learning_boost": (2, 10, 30),
    "resting_bias": (-6, -3, -2),
    "rivalry": (0.3, 5, 30),
    "ten_first": (1, 6, 24),
}
FOLDS, POPULATION, NETWORKS = 4, 14, 3
MAX_STEPS = 100  # fewer than the preset allows, so that recall stays short enough to watch
FIRST_SEED = 1_000_000  # far from the seeds of every published figure
JUDGING_SEEDS = range(200, 212)

Values = dict[str, float]


def decode(shares: Array) -> Values:
    """From 0 to 1 along each range, rounded to the two digits that a preset will hold."""
    values = {}
    for (name, (low, _, high)), share in zip(RANGES.items(), shares, strict=True):
        value = low * (high / low) ** share if low > 0 else low + (high - low) * share
        values[name] = round(value) if name == "hidden_units" else float(f"{value:.2g}")
    return values


def start() -> list[float]:
    scaled = (np.log(bounds) if bounds[0] > 0 else bounds for bounds in RANGES.values())
    return [(middle - low) / (high - low) for low, middle, high in scaled]


def simulate(values: Values, seeds: Iterable[int]) -> tuple[float, Array]:
    """The share of facts right, and the mean steps for each of the people's problems."""
    constants = {f.name: values[f.name] for f in fields(Design) if f.name in values}
    design = replace(FITTED, **constants)
    settings = resolve(HUMANLIKE, {name: values[name] for name in values.keys() - constants})
    settings = settings.updated({"max_steps": MAX_STEPS})
    networks = [DualNetwork.create(settings, seed, design) for seed in seeds]
    stack = DualStack(networks)
    for _ in range(settings.max_epochs):  # the preset does not stop at mastery, so none is tested
        stack.learn()
    rows = np.array([stack.snapshot(index).recall().times for index in range(len(networks))])
    steps = match_people(Times(networks[0].task.operands, rows), PEOPLE).model.means
    return float(np.isfinite(rows).mean()), steps


def merit(values: Values, seeds: Iterable[int], used: Array) -> float:
    right, steps = simulate(values, seeds)
    r = float(np.nan_to_num(stats.pearson(PEOPLE.rt_ms[used], steps[used])))
    # Failing a fact must never pay by taking an awkward problem out of r.
    return r - 3 * (1 - right) - 0.05 * np.isnan(steps).sum()


def fit(used: Array, generations: int, seed: int) -> Values:
    """By CMA-ES. Every generation has new networks, so that no lucky seed is fitted."""
    with warnings.catch_warnings(action="ignore"):  # that it cannot plot
        from cma import CMAEvolutionStrategy

    options = {"bounds": [0, 1], "popsize": POPULATION, "seed": seed, "verbose": -9}
    search, leaders = CMAEvolutionStrategy(start(), 0.16, options), []
    for first in range(FIRST_SEED, FIRST_SEED + generations * NETWORKS, NETWORKS):
        asked = search.ask()
        merits = [merit(decode(point), range(first, first + NETWORKS), used) for point in asked]
        search.tell(asked, [-value for value in merits])
        leaders.append((max(merits), decode(asked[np.argmax(merits)])))
    leaders.sort(key=lambda leader: -leader[0])
    finalists = [decode(search.result.xfavorite), *(values for _, values in leaders[:6])]
    return max(finalists, key=lambda values: merit(values, JUDGING_SEEDS, used))


def folds() -> Array:
    """Dealt out in order of size, ties last, so that each fold has problems of every kind."""
    a, b = PEOPLE.operands.T
    return np.argsort(np.lexsort((a, a + b, a == b))) % FOLDS


def held_out_r(generations: int, seed: int) -> float:
    predicted = np.empty_like(PEOPLE.rt_ms)
    for fold in range(FOLDS):
        used = folds() != fold
        _, steps = simulate(fit(used, generations, seed), JUDGING_SEEDS)
        line = np.polyfit(steps[used], PEOPLE.rt_ms[used], 1)
        predicted[~used] = np.polyval(line, steps[~used])
    return float(stats.pearson(PEOPLE.rt_ms, predicted))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--generations", type=int, default=150)
    parser.add_argument(
        "--seed", type=int, default=1, help="of the search, from 1; 2 gave the preset"
    )
    arguments = parser.parse_args()
    if arguments.held_out:
        print(f"held-out r = {held_out_r(arguments.generations, arguments.seed):.3f}")
        return
    values = fit(np.ones(len(PEOPLE.rt_ms), bool), arguments.generations, arguments.seed)
    right, steps = simulate(values, JUDGING_SEEDS)
    print(*(f"{name} = {value:g}" for name, value in values.items()), sep="\n")
    print(f"r = {stats.pearson(PEOPLE.rt_ms, steps):.3f}; {right:.1%} right")


if __name__ == "__main__":
    main()
