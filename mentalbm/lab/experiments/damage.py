"""Damage trained networks in four ways, and see how their arithmetic breaks down."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mentalbm.analysis.statistics import Cell, Estimate, mean, percent
from mentalbm.analysis.summary import PARTIAL
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Rule, series_colour
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab import plots
from mentalbm.lab.conditions import INTERVALS, PARTIAL_NOTE, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import percent_of
from mentalbm.lab.options import CODE, GROUP, NETWORKS, mean_field_only
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.damage import KINDS, Lesion
from mentalbm.model.protocol import NO_ANSWER, Inspectable, Network
from mentalbm.model.settings import Setting
from mentalbm.model.task import RESULT, Task

SEVERITIES = (0.0, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75, 1.0)
MISSES = {-3: "≤ −3", -2: "−2", -1: "−1", 1: "+1", 2: "+2", 3: "≥ +3"}


@dataclass(frozen=True, eq=False)
class DamagedAnswers:
    """What damaged networks answered. Every measure is a percentage."""

    task: Task
    given: Array  # (networks, lesions, facts)

    @property
    def miss(self) -> Array:
        """(networks, lesions, facts): the answer given, less the right one."""
        return self.given - self.task.facts[:, RESULT]

    @property
    def wrong(self) -> Array:
        """An answer was given, and it was not the right one."""
        return (self.miss != 0) & (self.given != NO_ANSWER)

    def right(self, among: Array | bool = True) -> Estimate:
        return percent_of(self.miss == 0, among)

    def small_and_large(self) -> tuple[Estimate, Estimate]:
        """Right among the facts below the middle sum, and among those above it."""
        sums = self.task.sums
        return self.right(sums < np.median(sums)), self.right(sums > np.median(sums))

    def off_by_one(self) -> Estimate:
        """Of the wrong answers, those off by one."""
        return percent_of(np.abs(self.miss) == 1, self.wrong)

    def off_by_one_by_chance(self) -> float:
        """The same, if a wrong answer were any other result of the table."""
        results = self.task.facts[:, RESULT]
        gaps = np.abs(results[:, None] - np.arange(results.min(), results.max() + 1))
        return float(100 * (gaps == 1).sum() / (gaps > 0).sum())

    def cells(self) -> dict[str, Cell]:
        """Its row of the table, by heading."""
        small, large = self.small_and_large()
        distances = np.where(self.wrong, np.abs(self.miss), np.nan)
        return {
            "right": plots.cell(self.right()),
            "small sums": plots.cell(small.value),
            "large sums": plots.cell(large.value),
            "no answer": plots.cell(percent_of(self.given == NO_ANSWER).value),
            "off by 1": plots.cell(self.off_by_one().value),
            "too low": plots.cell(percent_of(self.miss < 0, self.wrong).value),
            "mean miss": plots.cell(float(mean(distances.ravel())), plots.SUM),
        }


def _answers(case: tuple[Network, str, float, int]) -> Array:
    network, kind, severity, seed = case
    assert isinstance(network, Inspectable)
    severities: dict[str, Any] = {kind: severity}
    return network.damaged(Lesion(**severities, seed=seed)).recall().answers


def _work(setup: Setup) -> Steps[Findings]:
    (intact,) = yield from train(setup, share=0.2)
    chosen, task, partial = setup["severity"], intact.group.task, intact.partial
    networks = [outcome.network for outcome in intact.group.outcomes]
    severities = sorted({*SEVERITIES, chosen})
    factors = (networks, KINDS, severities, range(setup["lesions"]))
    measured = yield from part(for_each(_answers, list(product(*factors))), 0.2, 0.8)
    given = np.reshape(measured, (*map(len, factors), -1))

    damaged, by_severity, by_sum, by_miss = {}, [], [], []
    percentages, sums = 100 * np.array(severities), np.unique(task.sums)
    for index, kind in enumerate(KINDS.values()):
        label, colour = kind.label, series_colour(index)
        levels = [DamagedAnswers(task, given[:, index, level]) for level in range(len(severities))]
        rights = [level.right() for level in levels]
        by_severity.append(plots.series(label, rights, colour, percentages, partial))
        damaged[label] = answers = levels[severities.index(chosen)]
        # A sum has so few facts that four wide intervals would hide the curves.
        rights = [Estimate(answers.right(task.sums == total).value) for total in sums]
        by_sum.append(plots.series(label, rights, colour, sums, partial))
        miss = answers.miss.clip(min(MISSES), max(MISSES))
        shares = [percent_of(miss == size, answers.wrong) for size in MISSES]
        by_miss.append(plots.series(label, shares, colour, partial=partial))

    amount = Axis("Damage (%)", plots.PERCENT)
    examined = [Rule("x", 100.0 * chosen, "errors examined")]
    endurance = plots.line_plot(f"{intact.label} code", amount, plots.RIGHT, by_severity, examined)
    misses = plots.categories("Answer minus the right one", MISSES.values())
    errors = (
        plots.line_plot("Which facts are lost?", plots.SUM, plots.RIGHT, by_sum),
        plots.line_plot("How far off?", misses, Axis("Wrong answers (%)", plots.PERCENT), by_miss),
    )
    warning = f" [{PARTIAL}]" if partial else ""
    rows = [{"damage": label + warning} | answers.cells() for label, answers in damaged.items()]
    ranked = sorted(damaged, key=lambda label: damaged[label].right().value)
    left = [f"{percent_text(damaged[label].right())} ({label.lower()})" for label in ranked]
    return Findings(
        f"{percent(chosen)} damage leaves from {left[0]} to {left[-1]} of the facts right.",
        f"Before, {percent_text(intact.right)} were right. "
        + _errors(DamagedAnswers(task, np.hstack([answers.given for answers in damaged.values()]))),
        [[*rows[0]], *([*row.values()] for row in rows)],
        (
            Chart("How much damage can it take?", [endurance]),
            Chart(f"Errors after {percent(chosen)} damage", errors),
        ),
        (
            f"The table is for {percent(chosen)} damage. Small and large sums lie below and above "
            f"the middle one. Off by 1, too low and mean miss describe wrong answers. {INTERVALS}",
            " ".join(f"{kind.label}: {kind.help.lower()}" for kind in KINDS.values()),
            PARTIAL_NOTE if partial else "",
        ),
        tutoring_caveat([intact]) or "Equal percentages of different kinds are not equal harm.",
    )


def _errors(answers: DamagedAnswers) -> str:
    small, large = map(percent_text, answers.small_and_large())
    sizes = f"Over the four kinds, {small} of small sums stay right and {large} of large ones"
    if math.isnan(answers.off_by_one().value):
        return f"{sizes}, and no wrong answer is given."
    return (
        f"{sizes}, and {percent_text(answers.off_by_one())} of wrong answers are off by just one "
        f"({answers.off_by_one_by_chance():.0f}% would be by chance)."
    )


EXPERIMENT = Experiment(
    name="damage",
    order=20,
    title="Damage it",
    question="How does a damaged network's arithmetic break down?",
    method="Trained networks are damaged at random, more and more: hidden units are silenced, "
    "links are cut, weights are shrunk, or noise is added to them. Each time, the network "
    "is asked the whole table, with no chance to relearn.",
    options=(
        CODE,
        Setting(
            "severity",
            0.25,
            GROUP,
            "Severity",
            "The amount of damage at which the errors are examined.",
            limits=(0.01, 1),
        ),
        Setting(
            "lesions",
            3,
            GROUP,
            "Repeats",
            "How often each network is damaged anew, for each kind and severity.",
            limits=(1, 20),
        ),
        NETWORKS,
    ),
    work=_work,
    prepare=mean_field_only,
)
