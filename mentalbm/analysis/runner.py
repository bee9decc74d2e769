"""Trains many networks at once: in stacks that share each matrix product, on every core."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise
from math import ceil
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from mentalbm.analysis.study import CURVE_EPOCHS, CodeGroup, Outcome, Plan, Study
from mentalbm.jobs.pool import cores, run_here, run_in_processes
from mentalbm.jobs.steps import Progress, Steps, finish, part, relay
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network
from mentalbm.model.protocol import Network
from mentalbm.model.training import train_fully

T = TypeVar("T")

_LARGEST_STACK = 10  # larger ones gain nothing, and their results come later
_EARLIER_STACK = 5  # for earlier models; an epoch of more would hold up a pause
_STACKS_PER_CORE = 3  # at least, so that the cores finish at about the same time
_FEW_EPOCHS = 2000  # over all networks; so few are done before a process has started


class Batch(NamedTuple):
    """Networks that differ only in their seed, and are trained as one stack."""

    owner: int  # the place of its plan or model among those being run
    create: Callable[[int], Network]  # an untrained network, from its seed
    seeds: range
    trials: int = 1


class Report(NamedTuple):
    batch: int  # its place among all batches
    work_done: float  # in networks
    outcomes: Sequence[Outcome] = ()  # once all have ended


def run_study(plan: Plan) -> Steps[Study]:
    """Train the plan. Each report holds the study so far."""
    steps = run_studies([plan])
    (study,) = yield from relay(steps, lambda now: Progress(now.fraction, *(now.partial or ())))
    return study


def finish_study(plan: Plan) -> Study:
    """Run the whole plan and return only when it is done."""
    return finish(run_study(plan))


def run_studies(plans: Sequence[Plan]) -> Steps[list[Study]]:
    """A study for each plan. They share the cores, and each gets a first result early."""
    epochs = sum(plan.size * _most_work(plan) for plan in plans)
    collectors = [partial(Study.collect, plan) for plan in plans]
    return (yield from _run(_batches(plans), collectors, in_processes=epochs > _FEW_EPOCHS))


def _most_work(plan: Plan) -> int:
    """For one network, in epochs of reading. A recall of the table costs about ten."""
    return plan.settings.max_epochs + 4 * plan.settings.longest_tutoring + 10 * (plan.trials - 1)


def run_models(models: Sequence[Model], seeds: range) -> Steps[list[CodeGroup]]:
    """A group for each model, whose `code` is the model's title. There are no partial results."""
    batches = [
        Batch(owner, model.create, seeds[start : start + _EARLIER_STACK])
        for owner, model in enumerate(models)
        for start in range(0, len(seeds), _EARLIER_STACK)
    ]
    collectors = [partial(CodeGroup.collect, model.title) for model in models]
    return part(_run(batches, collectors, in_processes=True), 0, 1)


def _batches(plans: Sequence[Plan]) -> list[Batch]:
    """The stacks to train, in order: every code of every plan has a turn before any has another."""
    total = sum(plan.size for plan in plans)
    size = min(ceil(total / (_STACKS_PER_CORE * cores())), _LARGEST_STACK)
    batches = []
    for owner, plan in enumerate(plans):
        # The first stack is one network, so that every code has a curve early.
        starts = [0, *range(1, plan.networks, size), plan.networks]
        batches += [
            Batch(owner, partial(create_network, code, plan.settings), plan.seeds[a:b], plan.trials)
            for a, b in pairwise(starts)
            # Then backwards: the codes listed last are tutored longest, and would finish alone.
            for code in (reversed(plan.codes) if a else plan.codes)
        ]
    return sorted(batches, key=lambda batch: batch.seeds[0] - plans[batch.owner].seed)


def _run(
    batches: list[Batch], collectors: Sequence[Callable[[list[Outcome]], T]], in_processes: bool
) -> Steps[list[T]]:
    """For each owner, what its collector makes of its outcomes; made anew only when more arrive."""
    jobs = [partial(_train_batch, place, batch) for place, batch in enumerate(batches)]
    outcomes: list[list[Outcome]] = [[] for _ in collectors]
    results = [collect([]) for collect in collectors]
    work_done, total = [0.0] * len(batches), sum(len(batch.seeds) for batch in batches)
    with closing(run_in_processes(jobs) if in_processes else run_here(jobs)) as arrivals:
        for reports in arrivals:
            for place, done, ended in reports:
                work_done[place], owner = done, batches[place].owner
                if ended:
                    outcomes[owner] += ended
                    results[owner] = collectors[owner](outcomes[owner])
            yield Progress(sum(work_done) / total, list(results))
    return results


def _train_batch(place: int, batch: Batch) -> Iterator[Report]:
    """Its networks are handed over together, since the window redraws for every arrival."""
    networks = [batch.create(seed) for seed in batch.seeds]
    settings, count = networks[0].settings, len(networks)
    longest = settings.max_epochs + settings.longest_tutoring
    learning = [{0: network.without_noise().recall().accuracy} for network in networks]
    mastered_at: dict[int, int] = {}
    ended: list[Outcome] = []
    for epoch, snapshots in enumerate(train_fully(networks, CURVE_EPOCHS)):
        for snapshot in snapshots:
            index, network = snapshot.index, snapshot.network
            if snapshot.mastered:
                mastered_at.setdefault(index, network.epoch)
            if snapshot.final or network.epoch in CURVE_EPOCHS:
                learning[index][network.epoch] = network.without_noise().recall().accuracy
            if snapshot.ends_training:
                light, curve = network.without_training_state(), MappingProxyType(learning[index])
                outcome = Outcome(light, network.recall(), mastered_at.get(index), curve)
                ended.append(outcome.asked_again(batch.trials))
        yield Report(place, count - (count - len(ended)) * (1 - epoch / longest))
    yield Report(place, count, ended)
