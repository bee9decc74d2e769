"""A study: many networks of each code, trained under the same settings and the same seeds."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from math import ceil
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from mentalbm.analysis.curves import Times
from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.jobs.parallel import cores, run_in_processes, run_together
from mentalbm.jobs.processes import can_travel
from mentalbm.jobs.steps import Progress, Steps, finish
from mentalbm.model.codes import Code, get_code
from mentalbm.model.families import codes_for, create_network
from mentalbm.model.protocol import Network, Recall
from mentalbm.model.settings import MAX_SEED, Settings, check_seed, whole_number
from mentalbm.model.task import Task
from mentalbm.model.training import train

MAX_NETWORKS = 1000  # of each code
MAX_MEGABYTES = 900  # of one study's weights, so that it fits in a saved file
CURVE_EPOCHS = (0, 10, 20, 50, 100, 200, 500, 1000)
_LARGEST_STACK = 10  # larger ones gain nothing, and their results come later
_STACKS_PER_CORE = 3  # at least, so that the cores finish at about the same time
_FEW_EPOCHS = 2000  # over all networks; so few are done before a process has started
_REPORT_INTERVAL = 25  # epochs


@dataclass(frozen=True)
class Plan:
    """What to run. Network i of every code has the seed `seed + i`."""

    codes: tuple[Code, ...]
    settings: Settings
    networks: int
    seed: int

    @property
    def names(self) -> tuple[str, ...]:
        """Of its codes."""
        return tuple(code.name for code in self.codes)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.networks)

    def describe(self) -> str:
        first, last = self.seeds[0], self.seeds[-1]
        seeds = f"seed {first}" if first == last else f"seeds {first}-{last}"
        return f"{self.settings.describe()}; {seeds}"


def make_plan(
    codes: Iterable[str | Code] | None, settings: Settings, networks: object = 20, seed: object = 0
) -> Plan:
    """A checked plan. With no codes named, it has all that the preset offers."""
    chosen = tuple(dict.fromkeys(map(get_code, codes_for(settings) if codes is None else codes)))
    if not chosen:
        raise InputError(f"Choose at least one code from: {', '.join(codes_for(settings))}.")
    count = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
    first = check_seed(seed)
    if first + count - 1 > MAX_SEED:
        raise InputError(f"Seeds end at {MAX_SEED}, so {count} networks cannot start at {first}.")
    samples = [create_network(code, settings, first) for code in chosen]  # or a refusal
    weights = (
        array for each in samples for array in each.without_training_state().state().values()
    )
    megabytes = sum(array.nbytes for array in weights) / 1e6
    if count * megabytes > MAX_MEGABYTES:
        raise InputError(
            f"The weights of this study would take {count * megabytes:,.0f} MB, and the limit is "
            f"{MAX_MEGABYTES} MB. Choose fewer hidden units or codes, or at most "
            f"{int(MAX_MEGABYTES / megabytes)} networks."
        )
    return Plan(chosen, settings, count, first)


@dataclass(frozen=True, eq=False)
class Outcome:
    """One network at the end of its training."""

    network: Network
    recall: Recall
    mastered_at: int | None  # the first epoch at which it passed the mastery test
    learning: Mapping[int, float]  # accuracy at CURVE_EPOCHS and at the last epoch


@dataclass(frozen=True, eq=False)
class Group:
    """The finished networks of one code, in order of seed. Arrays are (networks, facts)."""

    code: str
    outcomes: tuple[Outcome, ...] = field(repr=False)

    @property
    def task(self) -> Task:
        return self.outcomes[0].network.task

    @property
    def correct(self) -> Array:
        return frozen([each.recall.correct for each in self.outcomes])

    @property
    def times(self) -> Times:
        return Times(self.task.operands, frozen([each.recall.times for each in self.outcomes]))

    @property
    def mastery_epochs(self) -> Array:
        """(networks,), NaN for those that never mastered the table."""
        return np.array([each.mastered_at or np.nan for each in self.outcomes], float)

    def accuracy_at(self, epochs: Iterable[int]) -> Array:
        """(networks, epochs). A network that has stopped keeps its last accuracy."""
        curves = [each.learning for each in self.outcomes]
        return np.array(
            [[c[max(e for e in c if e <= epoch)] for c in curves] for epoch in epochs]
        ).T


@dataclass(frozen=True, eq=False)
class Study:
    plan: Plan
    groups: Mapping[str, Group]  # in the plan's order; only codes with a finished network

    @staticmethod
    def collect(plan: Plan, outcomes: Iterable[Outcome]) -> "Study":
        ordered = sorted(outcomes, key=lambda each: each.network.seed)
        found = {c: tuple(o for o in ordered if o.network.code == c) for c in plan.names}
        return Study(plan, MappingProxyType({c: Group(c, its) for c, its in found.items() if its}))

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for group in self.groups.values() for outcome in group.outcomes]

    @property
    def complete(self) -> bool:
        return len(self.outcomes) == len(self.plan.codes) * self.plan.networks


@dataclass(frozen=True)
class JointProgress:
    studies: tuple[Study, ...]  # one for each plan, as in `Progress`
    fraction: float  # of all the plans together


def run_study(plan: Plan) -> Steps[Study]:
    """Train the plan, reporting many times a second. Close the generator to cancel."""
    with closing(run_studies([plan])) as reports:
        for report in reports:
            yield Progress(report.fraction, report.studies[0])
    return report.studies[0]


def run_studies(plans: Sequence[Plan]) -> Generator[JointProgress, None, None]:
    """As `run_study`, sharing the cores among several plans. Each gets a first result early."""
    batches = _batches(plans)
    jobs = [partial(train_batch, batch, plans[batch.plan].settings) for batch in batches]
    if _suit_processes(plans):
        arrivals = run_in_processes(jobs)
    else:
        arrivals = run_together([job() for job in jobs])
    studies = [Study.collect(plan, []) for plan in plans]
    total = sum(len(batch.seeds) for batch in batches)
    work_done: dict[Batch, float] = {}
    if not plans:
        yield JointProgress((), 1)
    with closing(arrivals):
        for reports in arrivals:
            arrived: dict[int, list[Outcome]] = defaultdict(list)
            for report in reports:
                work_done[report.batch] = report.work_done
                if report.outcomes:
                    arrived[report.batch.plan] += report.outcomes
            for index, outcomes in arrived.items():
                studies[index] = Study.collect(plans[index], studies[index].outcomes + outcomes)
            yield JointProgress(tuple(studies), sum(work_done.values()) / total)


class Batch(NamedTuple):
    plan: int  # its index
    code: Code
    seeds: range


class Report(NamedTuple):
    batch: Batch
    work_done: float  # in networks
    outcomes: list[Outcome]


def _suit_processes(plans: Sequence[Plan]) -> bool:
    epochs = sum(len(plan.codes) * plan.networks * plan.settings.max_epochs for plan in plans)
    return epochs > _FEW_EPOCHS and all(
        can_travel(create_network(code, plan.settings, plan.seed))
        for plan in plans
        for code in plan.codes
    )


def _batches(plans: Sequence[Plan]) -> list[Batch]:
    """The stacks to train, in order: every code of every plan has a turn before any has another."""
    total = sum(len(plan.codes) * plan.networks for plan in plans)
    size = min(ceil(total / (_STACKS_PER_CORE * cores())), _LARGEST_STACK)
    batches = []
    for index, plan in enumerate(plans):
        # The first network goes alone, so that every code has a curve early.
        starts = [0, *range(1, plan.networks, size), plan.networks]
        batches += [
            Batch(index, code, plan.seeds[start:end])
            for start, end in pairwise(starts)
            for code in plan.codes
        ]
    return sorted(batches, key=lambda batch: batch.seeds[0] - plans[batch.plan].seed)


def train_batch(batch: Batch, settings: Settings) -> Iterator[Report | None]:
    networks = [create_network(batch.code, settings, seed) for seed in batch.seeds]
    finished = 0
    for epoch, outcomes in enumerate(train_outcomes(networks)):
        if outcomes or epoch % _REPORT_INTERVAL == 0:
            finished += len(outcomes)
            share = min(epoch / settings.max_epochs, 1)
            yield Report(batch, finished + (len(networks) - finished) * share, outcomes)
        else:
            yield None


def train_outcomes(networks: list[Network]) -> Iterator[list[Outcome]]:
    """Train one stack. After each epoch, from 0: the networks that finished in it."""
    learning = [{0: network.recall().accuracy} for network in networks]
    mastered_at: dict[int, int] = {}
    yield []
    for snapshots in train(networks, snapshot_at=CURVE_EPOCHS):
        finished = []
        for snapshot in snapshots:
            index, network = snapshot.index, snapshot.network
            if snapshot.mastered:
                mastered_at.setdefault(index, network.epoch)
            if snapshot.final or network.epoch in CURVE_EPOCHS:
                recall = network.recall()
                learning[index][network.epoch] = recall.accuracy
            if snapshot.final:
                light, curve = network.without_training_state(), MappingProxyType(learning[index])
                finished.append(Outcome(light, recall, mastered_at.get(index), curve))
        yield finished


def finish_study(plan: Plan) -> Study:
    """Run the whole plan and return only when it is done."""
    return finish(run_study(plan))
