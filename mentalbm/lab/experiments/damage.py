"""Damage trained networks in four ways, and see how their arithmetic breaks down."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from mentalbm.analysis.statistics import Estimate, mean, percent
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Rule, series_colour
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab import plots
from mentalbm.lab.conditions import Row, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import percent_of
from mentalbm.lab.measures import Measure, report
from mentalbm.lab.options import CODE, option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.damage import KINDS, Lesion
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.task import RESULT, Task

SEVERITIES = (0.0, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75, 1.0)
MISSES = {-3: "≤ −3", -2: "−2", -1: "−1", 1: "+1", 2: "+2", 3: "≥ +3"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Damaged(Row):
    """What the networks answered after one kind and amount of damage."""

    task: Task
    given: Array  # (networks, lesions, facts)

    @property
    def miss(self) -> Array:
        return self.given - self.task.facts[:, RESULT]

    @property
    def wrong(self) -> Array:
        """An answer was given, and it was not the right one."""
        return (self.miss != 0) & (self.given != NO_ANSWER)

    def right(self, among: Array | bool = True) -> Estimate:
        return percent_of(self.miss == 0, among)

    def small(self) -> Estimate:
        return self.right(self.task.sums < np.median(self.task.sums))

    def large(self) -> Estimate:
        return self.right(self.task.sums > np.median(self.task.sums))

    def off_by_one(self) -> Estimate:
        return percent_of(np.abs(self.miss) == 1, self.wrong)

    def missing_by(self, size: int) -> Estimate:
        return percent_of(self.miss.clip(min(MISSES), max(MISSES)) == size, self.wrong)

    def mean_miss(self) -> Estimate:
        return Estimate(float(mean(np.abs(self.miss[self.wrong]).astype(float))))


def off_by_one_by_chance(task: Task) -> float:
    """In percent, if a wrong answer were any other result of the table."""
    results = task.facts[:, RESULT]
    gaps = np.abs(results[:, None] - np.arange(results.min(), results.max() + 1))
    return float(100 * (gaps == 1).sum() / (gaps > 0).sum())


_COLUMNS = (
    Measure("right", Damaged.right),
    Measure("small sums", Damaged.small, brief=True),
    Measure("large sums", Damaged.large, brief=True),
    Measure("no answer", lambda row: percent_of(row.given == NO_ANSWER), brief=True),
    Measure("off by 1", Damaged.off_by_one, brief=True),
    Measure("too low", lambda row: percent_of(row.miss < 0, row.wrong), brief=True),
    Measure("mean miss", Damaged.mean_miss, plots.SUM),
)


def _answers(case: tuple[Any, ...]) -> Array:
    kind, severity, network, seed = case
    return network.damaged(Lesion(**{kind: severity}, seed=seed)).recall().answers


def _work(setup: Setup) -> Steps[Findings]:
    (intact,) = yield from train(setup, share=0.2)
    chosen, task = setup["severity"], intact.group.task
    severities, sums = sorted({*SEVERITIES, chosen}), np.unique(task.sums)
    factors = (KINDS, severities, intact.group.networks, range(setup["lesions"]))
    answers = yield from part(for_each(_answers, list(product(*factors))), 0.2, 0.8)
    given = np.reshape(answers, (*map(len, factors), -1))

    rows, by_severity, by_sum, by_miss = [], [], [], []
    for index, kind in enumerate(KINDS.values()):
        name = "Damage", kind.label, series_colour(index), intact.warning
        levels = [Damaged(*name, task=task, given=level) for level in given[index]]
        row = levels[severities.index(chosen)]
        rows.append(row)
        by_severity.append(row.line([*map(Damaged.right, levels)], 100 * np.array(severities)))
        # A sum has so few facts that four wide intervals would hide the curves.
        by_sum.append(row.line([Estimate(row.right(task.sums == n).value) for n in sums], sums))
        by_miss.append(row.line([*map(row.missing_by, MISSES)]))

    amount, title = Axis("Damage (%)", plots.PERCENT), f"{intact.label} code"
    examined = [Rule("x", 100.0 * chosen, "errors examined")]
    endurance = plots.line_plot(title, amount, plots.RIGHT, by_severity, examined)
    misses = plots.categories("Answer minus the right one", MISSES.values())
    errors = (
        plots.line_plot("Which facts are lost?", plots.SUM, plots.RIGHT, by_sum),
        plots.line_plot("How far off?", misses, Axis("Wrong answers (%)", plots.PERCENT), by_miss),
    )
    ranked = sorted(rows, key=lambda row: row.right().value)
    least, *_, most = (f"{percent_text(row.right())} ({row.label.lower()})" for row in ranked)
    together = replace(rows[0], given=np.hstack([row.given for row in rows]))
    return report(
        f"{percent(chosen)} damage leaves from {least} to {most} of the facts right",
        rows,
        _COLUMNS,
        Chart("How much damage can it take?", [endurance]),
        Chart(f"Errors after {percent(chosen)} damage", errors),
        detail=f"Before, {percent_text(intact.right)} were right. {_errors(together)}",
        note=f"The table is for {percent(chosen)} damage. Small and large sums lie below and above "
        "the middle one. Off by 1, too low and mean miss describe wrong answers. "
        + " ".join(f"{kind.label}: {kind.help.lower()}" for kind in KINDS.values()),
        caveat=tutoring_caveat([intact]) or "Equal amounts of different kinds are not equal harm.",
    )


def _errors(row: Damaged) -> str:
    small, large, near = map(percent_text, (row.small(), row.large(), row.off_by_one()))
    sizes = f"Over the four kinds, {small} of small sums stay right and {large} of large ones"
    if not row.wrong.any():
        return f"{sizes}, and no wrong answer is given."
    chance = f"{off_by_one_by_chance(row.task):.0f}% would be by chance"
    return f"{sizes}, and {near} of wrong answers are off by just one ({chance})."


EXPERIMENT = Experiment(
    name="damage",
    order=20,
    title="Damage it",
    question="How does a damaged network's arithmetic break down?",
    method="Trained networks are damaged at random, more and more: hidden units are silenced, "
    "links are cut, weights are shrunk, or noise is added to them. Each time, the network "
    "is asked the whole table, with no chance to relearn.",
    work=_work,
    options=(
        CODE,
        option("severity", 0.25, "Severity", "The damage at which errors are examined.", (0.01, 1)),
        option("lesions", 3, "Repeats", "How often each damage is done to a network.", (1, 20)),
    ),
    mean_field_only=True,
)
