"""A study: many networks of each code, trained under the same settings and the same seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np

from mentalbm.analysis.curves import Times
from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.model.codes import Code, get_code
from mentalbm.model.families import codes_for, create_network
from mentalbm.model.protocol import Network, Recall
from mentalbm.model.settings import MAX_SEED, Settings, check_seed, whole_number
from mentalbm.model.task import Task

MAX_NETWORKS = 1000  # of each code
MAX_MEGABYTES = 900  # of one study's weights, so that it fits in a saved file
CURVE_EPOCHS = (0, 10, 20, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Plan:
    """What to run. Network i of every code has the seed `seed + i`."""

    codes: tuple[Code, ...]
    settings: Settings
    networks: int
    seed: int

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its codes."""
        return tuple(code.name for code in self.codes)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.networks)

    def describe(self) -> str:
        return f"{self.settings.describe()}; {describe_seeds(self.seeds)}"


def describe_seeds(seeds: range) -> str:
    return f"seed {seeds[0]}" if seeds[0] == seeds[-1] else f"seeds {seeds[0]}-{seeds[-1]}"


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

    @staticmethod
    def collect(code: str, outcomes: Iterable[Outcome]) -> "Group":
        return Group(code, tuple(sorted(outcomes, key=lambda each: each.network.seed)))

    @property
    def task(self) -> Task:
        return self.outcomes[0].network.task

    @property
    def correct(self) -> Array:
        return frozen([each.recall.correct for each in self.outcomes])

    @property
    def answers(self) -> Array:
        return frozen([each.recall.answers for each in self.outcomes])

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
    """A plan, and those of its networks that have finished."""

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
