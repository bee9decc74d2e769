"""What the experiments on earlier models share: training by name, and the measures in common."""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from mentalbm.analysis.curves import Times, size_curve
from mentalbm.analysis.statistics import Estimate, signed
from mentalbm.analysis.study import Group, Outcome, train_outcomes
from mentalbm.analysis.summary import Summary, describe_people, summarise
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable
from mentalbm.jobs.parallel import run_in_processes
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Panel, Series, numbers
from mentalbm.lab.result import Result, Setup
from mentalbm.model.codes import get_code
from mentalbm.model.earlier.registry import MATHNET_VARIANTS, Model, get_model
from mentalbm.model.families import create_network
from mentalbm.model.settings import Settings, Value

OWN_CONSTANTS = "These models have constants of their own; presets and settings do not change them."
COLUMNS = ("right", "mastered", "epochs", "size r", "effect")
COLUMN_NOTES = f"{report.INTERVALS} Epochs: median of those that mastered. {report.GRADES}"
SIZE_AXIS = Axis("Size effect (r)", (-1, 1), reference=0)
PEOPLE_AXIS = Axis("Fit to people (r)", (-1, 1), reference=0)
_STACK = 5  # networks; an epoch of more would hold up a pause


def watchable(result: Result) -> tuple[Model, ...]:
    """The models behind a result; none for an experiment that is not about earlier models.

    `train_one(model.create(result.setup.seed))` repeats the first of a model's networks.
    """
    setup = result.setup
    if result.experiment == "multiplication":
        return tuple(
            Model(
                code.name,
                code.title,
                code.theory,
                partial(create_network, code.name, setup.settings),
            )
            for code in map(get_code, setup.listed("codes"))
        )
    if result.experiment == "earlier-models":
        return tuple(map(get_model, setup.listed("models")))
    return tuple(MATHNET_VARIANTS.values()) if result.experiment == "mathnet" else ()


def ignore_settings(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` that keeps the user's changes, which have no effect, out of the caption."""
    return Settings()


def train_models(names: Sequence[str], setup: Setup) -> Generator[float, None, list[Group]]:
    """The setup's networks of each model. A group's `code` is the model's name."""
    seeds = range(setup.seed, setup.seed + setup.networks)
    stacks = [seeds[start : start + _STACK] for start in range(0, len(seeds), _STACK)]
    jobs = [partial(train_stack, name, stack) for name in names for stack in stacks]
    done: dict[tuple[str, range], float] = {}
    found: dict[str, list[Outcome]] = {name: [] for name in names}
    with closing(run_in_processes(jobs)) as arrivals:
        for reports in arrivals:
            for name, stack, networks_done, outcomes in reports:
                done[name, stack] = networks_done
                found[name] += outcomes
            yield sum(done.values()) / (len(names) * len(seeds))
    return [Group(n, tuple(sorted(found[n], key=lambda o: o.network.seed))) for n in names]


def train_stack(name: str, seeds: range) -> Iterator[tuple[str, range, float, list[Outcome]]]:
    networks = [get_model(name).create(seed) for seed in seeds]
    left = len(networks)
    for epoch, outcomes in enumerate(train_outcomes(networks)):
        left -= len(outcomes)
        to_go = 1 - epoch / networks[0].settings.max_epochs
        yield name, seeds, len(networks) - left * to_go, outcomes


def default_people(group: Group) -> HumanTable:
    return builtin_tables(group.task.operation)[0]


@dataclass(frozen=True)
class Measured:
    """A group of networks, beside the default table of people for its operation."""

    title: str
    group: Group
    summary: Summary
    right: Estimate  # percent

    @staticmethod
    def of(title: str, group: Group) -> "Measured":
        summary = summarise(group, default_people(group))
        return Measured(title, group, summary, report.percent_of(group.correct))

    def cells(self) -> list[str]:
        """Under `COLUMNS`."""
        summary = self.summary
        return [
            report.percent_text(self.right),
            f"{summary.mastered} of {summary.networks}",
            report.decimal(summary.median_epochs, 0),
            summary.size_r.text(),
            report.grade(summary),
        ]


def dots(
    title: str, rows: Sequence[Measured], values: Sequence[Estimate], y: Axis, x_label: str
) -> Panel:
    x = Axis(x_label, categories=tuple(each.title for each in rows))
    series = Series.of("Networks", values, partial=[each.summary.partial for each in rows])
    return Panel("dots", title, x, y, (series,))


def curve_series(
    label: str, times: Times, partial: bool = False, code: str | None = None
) -> Series:
    """Reaction time by the sum of the operands."""
    curve = size_curve(times)
    x, y, low, high = map(numbers, (curve.sizes, curve.means, curve.low, curve.high))
    return Series(label, x, y, low, high, code, (partial,) * len(x))


def people_note(people: HumanTable) -> str:
    """Who they are, and how well the plain sum fits them: the figure for a model to beat."""
    size_r = Times.of_people(people).size_r().value
    return (
        f"{people.title}, {people.operation}: {describe_people(people)} The sum of the operands "
        f"alone fits them at r = {signed(size_r)}. {people.credit}."
    )


def best_fit(rows: Sequence[Measured]) -> str:
    """For a sentence: which fits people best, of those that learnt the table."""
    fair = [m for m in rows if not m.summary.partial and not math.isnan(m.summary.people_r.value)]
    if not fair:
        return "none learnt enough of the table for a fair comparison with people"
    best = max(fair, key=lambda each: each.summary.people_r.value)
    sum_r = Times.of_people(default_people(best.group)).size_r().value
    return (
        f"the highest r with people is {signed(best.summary.people_r.value)} for {best.title}; "
        f"the sum of the operands alone gives {signed(sum_r)}"
    )
