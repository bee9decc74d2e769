"""Damage trained networks in four ways, and see how their arithmetic breaks down."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.summary import PARTIAL
from mentalbm.arrays import Array
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel, Series, percent_axis
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    CODE_OPTION,
    GROUP,
    mean_field_only,
    networks_option,
    under_connected,
)
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, train
from mentalbm.model.damage import KINDS, Lesion
from mentalbm.model.protocol import NO_ANSWER, Inspectable, Network
from mentalbm.model.settings import Setting
from mentalbm.model.task import RESULT, Task

SEVERITIES = (0.0, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.75, 1.0)
FURTHEST = 3  # misses of this size or more are counted together
MISSES = (*range(-FURTHEST, 0), *range(1, FURTHEST + 1))


@dataclass(frozen=True, eq=False)
class Answers:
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

    def share(self, hits: Array, among: Array | bool = True) -> Estimate:
        # A network's lesions are not independent, so they are pooled before the bootstrap.
        among = np.broadcast_to(among, hits.shape)
        return report.percent_of(hits.reshape(len(hits), -1), among.reshape(len(hits), -1))

    def right(self, among: Array | bool = True) -> Estimate:
        return self.share(self.miss == 0, among)

    def small_and_large(self) -> tuple[Estimate, Estimate]:
        """Right among the facts below the middle sum, and among those above it."""
        sums = self.task.sums
        return self.right(sums < np.median(sums)), self.right(sums > np.median(sums))

    def off_by_one(self) -> Estimate:
        """Of the wrong answers, those off by one."""
        return self.share(np.abs(self.miss) == 1, self.wrong)

    def off_by_one_by_chance(self) -> float:
        """The same, if a wrong answer were any other result of the table."""
        results = self.task.facts[:, RESULT]
        gaps = np.abs(results[:, None] - np.arange(results.min(), results.max() + 1))
        return float(100 * (gaps == 1).sum() / (gaps > 0).sum())


def _answers(case: tuple[Network, str, float, int]) -> Array:
    network, kind, severity, seed = case
    assert isinstance(network, Inspectable)
    severities: dict[str, Any] = {kind: severity}
    return network.damaged(Lesion(**severities, seed=seed)).recall().answers


def _work(setup: Setup) -> Steps[Findings]:
    code, chosen = setup["code"], setup["severity"]
    (study,) = yield from train([plan(setup, [code])], share=0.2)
    group = study.groups[code]
    networks = [each.network for each in group.outcomes]
    severities = sorted({*SEVERITIES, chosen})
    factors = (networks, KINDS, severities, range(setup["lesions"]))
    measured = yield from part(for_each(_answers, list(product(*factors))), 0.2, 0.8)
    given = np.reshape(measured, (*map(len, factors), -1))
    found = {
        kind: {s: Answers(group.task, given[:, k, i]) for i, s in enumerate(severities)}
        for k, kind in enumerate(KINDS)
    }
    damaged = {kind: found[kind][chosen] for kind in KINDS}
    intact = report.percent_of(group.correct)
    partial = report.is_partial(intact)
    header = ["damage", "right", "small sums", "large sums", "no answer", "off by 1", "too low"]
    return Findings(
        _sentence(damaged, chosen, intact),
        table([*header, "mean miss", "note"], (_row(k, damaged[k], partial) for k in KINDS)),
        (_severity_chart(found, code, chosen, partial), _error_chart(damaged, chosen, partial)),
        (
            f"The table is for {stats.percent(chosen)} damage. Small and large sums lie below and "
            "above the middle one. Off by 1, too low and mean miss describe the wrong answers. "
            + report.INTERVALS,
            " ".join(f"{kind.label}: {kind.help.lower()}" for kind in KINDS.values())
            + " So equal percentages of different kinds are not equal amounts of harm.",
            *([report.PARTIAL_NOTE] if partial else []),
        ),
        warning_column=True,
        caveat=report.tutoring_caveat([group]),
    )


def _row(kind: str, answers: Answers, partial: bool) -> list[str]:
    shares = (
        *answers.small_and_large(),
        answers.share(answers.given == NO_ANSWER),
        answers.off_by_one(),
        answers.share(answers.miss < 0, answers.wrong),
    )
    distances = np.where(answers.wrong, np.abs(answers.miss), np.nan)
    return [
        KINDS[kind].label,
        report.percent_text(answers.right(), interval=True),
        *map(report.percent_text, shares),
        report.decimal(float(stats.mean(distances.ravel()))),
        report.warning(partial),
    ]


def _sentence(damaged: dict[str, Answers], severity: float, intact: Estimate) -> str:
    ranked = sorted(damaged, key=lambda kind: damaged[kind].right().value)
    worst, mildest = (
        f"{report.percent_text(damaged[kind].right())} ({KINDS[kind].label.lower()})"
        for kind in (ranked[0], ranked[-1])
    )
    every = Answers(damaged[ranked[0]].task, np.hstack([each.given for each in damaged.values()]))
    small, large = map(report.percent_text, every.small_and_large())
    sentence = (
        f"From {report.percent_text(intact)} right"
        f"{f' (a {PARTIAL})' if report.is_partial(intact) else ''}, {stats.percent(severity)} "
        f"damage leaves between {worst} and {mildest}. Over the four kinds, {small} of small "
        f"sums are right and {large} of large ones"
    )
    if math.isnan(every.off_by_one().value):
        return f"{sentence}, and no wrong answer is given."
    return (
        f"{sentence}, and {report.percent_text(every.off_by_one())} of wrong answers are off by "
        f"just one ({every.off_by_one_by_chance():.0f}% would be by chance)."
    )


def _severity_chart(
    found: dict[str, dict[float, Answers]], code: str, chosen: float, partial: bool
) -> Chart:
    series = tuple(
        Series.of(
            KINDS[kind].label,
            [answers.right() for answers in levels.values()],
            [100 * severity for severity in levels],
            partial=[partial] * len(levels),
        )
        for kind, levels in found.items()
    )
    x = percent_axis("Damage", reference=100 * chosen, reference_label="errors examined")
    panel = Panel("lines", f"{report.title_of(code)} code", x, report.RIGHT_AXIS, series)
    return Chart("How much damage can it take?", (panel,))


def _error_chart(damaged: dict[str, Answers], severity: float, partial: bool) -> Chart:
    by_sum, by_miss = [], []
    for kind, answers in damaged.items():
        label, sums = KINDS[kind].label, answers.task.sums
        levels, miss = np.unique(sums), answers.miss.clip(-FURTHEST, FURTHEST)
        rights = [answers.right(sums == level) for level in levels]
        by_sum.append(Series.of(label, rights, levels, partial=[partial] * len(levels)))
        shares = [answers.share(miss == size, answers.wrong) for size in MISSES]
        by_miss.append(Series.of(label, shares, partial=[partial] * len(MISSES)))
    names = [f"{size:+d}".replace("-", "−") for size in MISSES]
    names[0], names[-1] = f"≤ {names[0]}", f"≥ {names[-1]}"
    misses = Axis("Answer minus the right one", categories=tuple(names))
    shares_axis = percent_axis("Wrong answers")
    return Chart(
        f"Errors after {stats.percent(severity)} damage",
        (
            Panel("lines", "Which facts are lost?", Axis("Sum"), report.RIGHT_AXIS, tuple(by_sum)),
            Panel("lines", "How far off?", misses, shares_axis, tuple(by_miss)),
        ),
    )


EXPERIMENT = Experiment(
    name="damage",
    order=30,
    title="Damage",
    question="How does a damaged network's arithmetic break down?",
    method="Trained networks are damaged at random, more and more: hidden units are silenced, "
    "links are cut, weights are shrunk, or noise is added to them. Each time, the network "
    "is asked the whole table, with no chance to relearn.",
    options=(
        CODE_OPTION,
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
        networks_option(20),
    ),
    work=_work,
    prepare=mean_field_only,
    usual=under_connected(),
)
