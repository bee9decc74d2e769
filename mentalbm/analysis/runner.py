"""Trains many networks at once: in stacks that share each matrix product, on every core."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import ceil
from types import MappingProxyType
from typing import NamedTuple, TypeVar

import numpy as np

from mentalbm.analysis.study import CURVE_EPOCHS, Group, Outcome, Plan, Study
from mentalbm.errors import DivergedError, InputError
from mentalbm.jobs.pool import Pool, cores, run_together
from mentalbm.jobs.steps import Progress, Steps, finish, relay
from mentalbm.model.earlier.registry import get_model
from mentalbm.model.families import RECORDS, create_network
from mentalbm.model.noise import without_noise
from mentalbm.model.protocol import Network
from mentalbm.model.training import Snapshot, train, tutor

T = TypeVar("T")

_LARGEST_STACK = 10  # larger ones gain nothing, and their results come later
_TUTORED_STACK = 4  # tutoring takes long, so its stacks are small enough to share out evenly
_FIRST_TUTORED_STACK = 3  # smaller ones would be tutored more slowly
_READING_SHARE = 0.2  # of a network's progress, where a tutor may follow
_EARLIER_STACK = 5  # for earlier models; an epoch of more would hold up a pause
_STACKS_PER_CORE = 3  # at least, so that the cores finish at about the same time
_FEW_EPOCHS = 2000  # over all networks; so few are done before a process has started
_REPORT_INTERVAL = 25  # epochs


class Batch(NamedTuple):
    """Networks that differ only in their seed, and are trained as one stack."""

    owner: int  # the place of its plan or model among those being run
    create: Callable[[int], Network]  # an untrained network, from its seed
    seeds: range
    trials: int = 1


class Report(NamedTuple):
    batch: int  # its place among all batches
    work_done: float  # in networks
    outcomes: list[Outcome]  # those whose phase ended since the last report


def run_study(plan: Plan) -> Steps[Study]:
    """Train the plan. Each report holds the study so far."""

    def only_study(progress: Progress[list[Study]]) -> Progress[Study]:
        return Progress(progress.fraction, progress.partial[0] if progress.partial else None)

    (study,) = yield from relay(run_studies([plan]), only_study)
    return study


def finish_study(plan: Plan) -> Study:
    """Run the whole plan and return only when it is done."""
    return finish(run_study(plan))


def run_studies(plans: Sequence[Plan]) -> Steps[list[Study]]:
    """A study for each plan. They share the cores, and each gets a first result early."""
    epochs = sum(len(plan.codes) * plan.networks * _most_work(plan) for plan in plans)
    samples = (create_network(code, p.settings, p.seed) for p in plans for code in p.codes)
    in_processes = epochs > _FEW_EPOCHS and all(map(POOL.messages.can_carry, samples))
    collectors = [partial(Study.collect, plan) for plan in plans]
    return (yield from _run(_batches(plans), collectors, in_processes))


def _most_work(plan: Plan) -> int:
    """For one network, in epochs of reading. A recall of the table costs about ten."""
    return plan.settings.max_epochs + 4 * plan.settings.longest_tutoring + 10 * (plan.trials - 1)


def run_earlier_models(names: Sequence[str], seeds: range) -> Steps[list[Group]]:
    """A group for each model, whose `code` is the model's name."""
    batches = [
        Batch(owner, partial(_create_earlier, name), seeds[start : start + _EARLIER_STACK])
        for owner, name in enumerate(names)
        for start in range(0, len(seeds), _EARLIER_STACK)
    ]
    return _run(batches, [partial(Group.collect, name) for name in names], in_processes=True)


def _create_earlier(name: str, seed: int) -> Network:
    return get_model(name).create(seed)


def _batches(plans: Sequence[Plan]) -> list[Batch]:
    """The stacks to train, in order: every code of every plan has a turn before any has another."""
    total = sum(len(plan.codes) * plan.networks for plan in plans)
    size = min(ceil(total / (_STACKS_PER_CORE * cores())), _LARGEST_STACK)
    batches = []
    for owner, plan in enumerate(plans):
        # The first stack is small, so that every code has a curve early.
        first, later = 1, size
        if plan.settings.longest_tutoring:
            first, later = min(size, _FIRST_TUTORED_STACK), min(size, _TUTORED_STACK)
        starts = [0, *range(first, plan.networks, later), plan.networks]
        batches += [
            Batch(owner, partial(create_network, code, plan.settings), plan.seeds[a:b], plan.trials)
            for a, b in pairwise(starts)
            for code in plan.codes
        ]
    return sorted(batches, key=lambda batch: batch.seeds[0] - plans[batch.owner].seed)


def _run(
    batches: list[Batch], collectors: Sequence[Callable[[list[Outcome]], T]], in_processes: bool
) -> Steps[list[T]]:
    """For each owner, what its collector makes of its outcomes; made anew only when more arrive."""
    jobs = deque(partial(_read_batch, place, batch) for place, batch in enumerate(batches))
    outcomes: list[dict[tuple[str, int], Outcome]] = [{} for _ in collectors]  # by code and seed
    results = [collect([]) for collect in collectors]
    work_done, total = [0.0] * len(batches), sum(len(batch.seeds) for batch in batches)
    while jobs:  # again only if tutoring was queued just as the last worker left
        with closing(POOL.run(jobs) if in_processes else run_together(jobs)) as arrivals:
            for reports in arrivals:
                for place, done, arrived in reports:
                    batch, work_done[place] = batches[place], done
                    outcomes[batch.owner] |= {(o.network.code, o.network.seed): o for o in arrived}
                    # Behind all reading, so that every code's reading is seen first.
                    if pupils := [each for each in arrived if each.needs_tutor]:
                        jobs.append(partial(_tutor_batch, place, batch, pupils))
                for owner in {batches[each.batch].owner for each in reports if each.outcomes}:
                    results[owner] = collectors[owner](list(outcomes[owner].values()))
                yield Progress(sum(work_done) / total, list(results))
    return results


def _read_batch(place: int, batch: Batch) -> Iterator[Report | None]:
    networks = [batch.create(seed) for seed in batch.seeds]
    settings = networks[0].settings
    share = _READING_SHARE if settings.longest_tutoring else 1
    epochs = train_outcomes(networks)
    return _reports(place, batch, epochs, len(networks), (0, share), settings.max_epochs)


def _tutor_batch(place: int, batch: Batch, pupils: list[Outcome]) -> Iterator[Report | None]:
    longest = pupils[0].network.settings.longest_tutoring
    epochs = _outcomes(pupils, tutor([each.network for each in pupils], CURVE_EPOCHS))
    return _reports(place, batch, epochs, len(pupils), (_READING_SHARE, 1), longest)


def _reports(
    place: int,
    batch: Batch,
    epochs: Iterator[list[Outcome]],
    unfinished: int,
    span: tuple[float, float],
    longest: int,
) -> Iterator[Report | None]:
    """One phase, in which an unfinished network's progress runs over `span` in `longest` epochs."""
    for epoch, ended in enumerate(epochs):
        for index, outcome in enumerate(ended):
            if batch.trials > 1 and not outcome.needs_tutor:
                ended[index] = yield from _asked_again(outcome, batch.trials)
        unfinished -= sum(not each.needs_tutor for each in ended)
        if ended or epoch % _REPORT_INTERVAL == 0:
            to_go = 1 - float(np.interp(epoch, (0, longest), span))
            yield Report(place, len(batch.seeds) - unfinished * to_go, ended)
        else:
            yield None


def _asked_again(outcome: Outcome, trials: int) -> Generator[None, None, Outcome]:
    network, later = outcome.network, []
    for trial in range(2, trials + 1):
        later.append(
            network.recall(trial=trial) if network.settings.input_noise else outcome.recall
        )
        yield None
    return replace(outcome, later_trials=tuple(later))


def train_outcomes(networks: list[Network]) -> Iterator[list[Outcome]]:
    """Let one stack read. After each epoch, from 0: the networks whose reading ended in it."""
    recalls = [without_noise(each).recall() for each in networks]
    starts = [Outcome(n, r, None, {0: r.accuracy}) for n, r in zip(networks, recalls, strict=True)]
    return _outcomes(starts, train(networks, CURVE_EPOCHS))


def _outcomes(
    starts: list[Outcome], epochs: Iterator[list[Snapshot[Network]]]
) -> Iterator[list[Outcome]]:
    """Follow a phase from these earlier outcomes, noting accuracy and mastery on the way."""
    learning = [dict(each.learning) for each in starts]
    mastered_at = [each.mastered_at for each in starts]
    yield []
    for snapshots in epochs:
        ended = []
        for snapshot in snapshots:
            index, network = snapshot.index, snapshot.network
            if snapshot.mastered:
                mastered_at[index] = mastered_at[index] or network.epoch
            if snapshot.final or network.epoch in CURVE_EPOCHS:
                recall = without_noise(network).recall()
                learning[index][network.epoch] = recall.accuracy
            if snapshot.final:
                recall = network.recall() if network.settings.input_noise else recall
                light, curve = network.without_training_state(), MappingProxyType(learning[index])
                ended.append(
                    Outcome(light, recall, mastered_at[index], curve, snapshot.needs_tutor)
                )
        yield ended


# A study of networks whose classes are not in RECORDS is trained on a thread.
POOL = Pool(
    __name__,
    records=[Batch, Report, Outcome, InputError, DivergedError, *RECORDS],
    functions=[_read_batch, _tutor_batch, create_network, _create_earlier],
)
