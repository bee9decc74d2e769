"""A study: many networks of each code, trained under the same settings and the same seeds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from mentalbm.analysis.curves import Times
from mentalbm.analysis.statistics import mean
from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code, get_code
from mentalbm.model.drawn import MAX_DRAWN
from mentalbm.model.families import codes_for, create_network
from mentalbm.model.protocol import NO_ANSWER, Network, Recall
from mentalbm.model.settings import MAX_SEED, MAX_TRIALS, Settings, check_seed, whole_number
from mentalbm.model.task import Task

MAX_ANSWERS = 10_000_000  # over all networks, facts and trials: about 500 MB as a CSV file
MAX_NETWORKS = 1000  # of each code
MAX_MEGABYTES = 900  # of one study's weights, so that it fits in a saved file
CURVE_EPOCHS = (0, 10, 20, 50, 100, 200, 500, 1000)
_UNBROKEN = 100  # networks measured at a stretch; so a study of the usual size follows a slider


@dataclass(frozen=True)
class Plan:
    """What to run. Network i of every code has the seed `seed + i`."""

    codes: tuple[Code, ...]
    settings: Settings
    networks: int
    seed: int
    trials: int = 1  # how often each network is asked each fact
    outdated: bool = False  # from an older file, and run by rules that have changed since

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its codes."""
        return tuple(code.name for code in self.codes)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.networks)

    @property
    def size(self) -> int:
        return len(self.codes) * self.networks

    def covers(self, other: "Plan") -> bool:
        """Does it hold every network of the other, trained by the present rules?"""
        same = (self.settings, self.seed) == (other.settings, other.seed) and not self.outdated
        return same and self.networks >= other.networks and {*other.codes} <= {*self.codes}

    def in_words(self) -> str:
        return f"{self.settings.in_words()}; {describe_seeds(self.seeds, 'network')}"


def describe_seeds(seeds: range, word: str = "seed") -> str:
    """The window numbers its networks by their seeds, so its word is "network"."""
    return f"{word} {seeds[0]}" if seeds[0] == seeds[-1] else f"{word}s {seeds[0]}-{seeds[-1]}"


def make_plan(
    codes: Iterable[str | Code] | None,
    settings: Settings,
    networks: object = 20,
    seed: object = 0,
    trials: object = 1,
) -> Plan:
    """A checked plan. With no codes named, it has all that the preset offers."""
    chosen = tuple(dict.fromkeys(map(get_code, codes_for(settings) if codes is None else codes)))
    if not chosen:
        raise InputError(f"Choose at least one code from: {', '.join(codes_for(settings))}.")
    names = [code.name.casefold() for code in chosen]
    if twice := [code.name for code in chosen if names.count(code.name.casefold()) > 1]:
        raise InputError(f"Two different codes are called “{twice[0]}”. Rename one of them.")
    if sum(bool(code.matrix) for code in chosen) > MAX_DRAWN:
        raise InputError(f"A study can have at most {MAX_DRAWN} drawn codes.")
    repeats = whole_number("The number of trials", trials, 1, MAX_TRIALS)
    count = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
    first = check_seed(seed)
    if first + count - 1 > MAX_SEED:
        raise InputError(f"Seeds end at {MAX_SEED}, so {count} networks cannot start at {first}.")
    samples = [create_network(code, settings, first) for code in chosen]  # or a refusal
    states = (network.without_training_state().state() for network in samples)
    megabytes = sum(array.nbytes for state in states for array in state.values()) / 1e6
    if count * megabytes > MAX_MEGABYTES:
        raise InputError(
            f"The weights of this study would take {count * megabytes:,.0f} MB, and the limit is "
            f"{MAX_MEGABYTES} MB. Choose fewer hidden units or codes, or at most "
            f"{int(MAX_MEGABYTES / megabytes)} networks."
        )
    answers = len(chosen) * count * repeats * len(samples[0].task.facts)
    if answers > MAX_ANSWERS:
        raise InputError(
            f"This study would have {answers:,} answers, and the limit is {MAX_ANSWERS:,}. "
            "Choose fewer trials, networks or codes."
        )
    return Plan(chosen, settings, count, first, repeats)


@dataclass(frozen=True, eq=False)
class Outcome:
    """One network at the end of its training."""

    network: Network
    recall: Recall
    mastered_at: int | None  # the first epoch at which it passed the mastery test
    learning: Mapping[int, float]  # accuracy without noise, at CURVE_EPOCHS and each phase's end
    later_trials: tuple[Recall, ...] = ()

    @property
    def recalls(self) -> tuple[Recall, ...]:
        """One for each trial. `recall` is the first."""
        return self.recall, *self.later_trials

    def accuracy_at(self, epoch: int) -> float:
        """Once it has stopped, it keeps its last."""
        return self.learning[max(measured for measured in self.learning if measured <= epoch)]

    def asked_again(self, trials: int) -> "Outcome":
        """With so many trials in all. They differ only under noise."""
        network, noisy = self.network, self.network.settings.input_noise > 0
        later = (network.recall(trial=n) if noisy else self.recall for n in range(2, trials + 1))
        return replace(self, later_trials=tuple(later))


@dataclass(frozen=True)
class CodeGroup:
    """The finished networks of one code, in order of seed. Arrays are (networks, facts)."""

    code: str
    outcomes: tuple[Outcome, ...] = field(repr=False)

    @staticmethod
    def collect(code: str, outcomes: Iterable[Outcome]) -> "CodeGroup":
        return CodeGroup(code, tuple(sorted(outcomes, key=lambda outcome: outcome.network.seed)))

    @property
    def networks(self) -> tuple[Network, ...]:
        return tuple(outcome.network for outcome in self.outcomes)

    @property
    def task(self) -> Task:
        return self.outcomes[0].network.task

    @property
    def correct(self) -> Array:
        return frozen([outcome.recall.correct for outcome in self.outcomes])

    @property
    def answers(self) -> Array:
        return frozen([outcome.recall.answers for outcome in self.outcomes])

    @cached_property
    def times(self) -> Times:
        """Each network's mean over its right trials."""
        trials = [[recall.times for recall in outcome.recalls] for outcome in self.outcomes]
        return Times(self.task.operands, frozen(mean(np.array(trials), axis=1)))

    @property
    def accuracy(self) -> float:
        """The share of right answers, over all networks, facts and trials."""
        return float(np.mean([r.correct for outcome in self.outcomes for r in outcome.recalls]))

    @property
    def right_after_reading(self) -> Array:
        """(networks,): the share of the facts that each knew before any tutoring."""
        return self.accuracy_at([self.outcomes[0].network.settings.max_epochs])[:, 0]

    @property
    def tutored_epochs(self) -> Array:
        """(networks,)."""
        return np.array([network.tutored_epochs for network in self.networks])

    @property
    def mastery_epochs(self) -> Array:
        """(networks,), NaN for those that never mastered the table."""
        return np.array([outcome.mastered_at or np.nan for outcome in self.outcomes], float)

    def accuracy_at(self, epochs: Iterable[int]) -> Array:
        """(networks, epochs)."""
        return np.array([[outcome.accuracy_at(n) for outcome in self.outcomes] for n in epochs]).T


@dataclass(frozen=True)
class Study:
    """A plan, and those of its networks that have finished."""

    plan: Plan
    outcomes: tuple[Outcome, ...] = ()  # by code in the plan's order, and then by seed
    original: "Study | None" = None  # as it was trained, if this is its weights measured again

    @staticmethod
    def collect(plan: Plan, outcomes: Iterable[Outcome]) -> "Study":
        names = plan.names

        def place(outcome: Outcome) -> tuple[int, int]:
            return names.index(outcome.network.code), outcome.network.seed

        return Study(plan, tuple(sorted(outcomes, key=place)))

    @cached_property
    def groups(self) -> Mapping[str, CodeGroup]:
        """Only for the codes that have a finished network."""
        by_code = groupby(self.outcomes, lambda outcome: outcome.network.code)
        return {code: CodeGroup(code, tuple(outcomes)) for code, outcomes in by_code}

    def code(self, name: str) -> Code:
        """As it was when the study ran."""
        return self.plan.codes[self.plan.names.index(name)]

    @property
    def complete(self) -> bool:
        return len(self.outcomes) == self.plan.size

    @property
    def remeasuring_note(self) -> str:
        """Empty if it was not. Training under the new settings might have ended elsewhere."""
        then, now = (self.original or self).plan.settings, self.plan.settings
        before, after = then.changes_in_words(now), now.changes_in_words(then)
        return f"Trained with {before}, and measured again with {after}." if then != now else ""


def remeasured(study: Study, settings: Settings) -> Steps[Study]:
    """The study's final weights under other recall settings. How they learnt stays as it was."""
    outcomes: list[Outcome] = []
    for done, outcome in enumerate(study.outcomes):
        if done and done % _UNBROKEN == 0:
            yield Progress(done / len(study.outcomes))
        network = outcome.network.with_settings(settings)
        again = replace(outcome, network=network, recall=network.recall())
        outcomes.append(again.asked_again(study.plan.trials))
    return Study(replace(study.plan, settings=settings), tuple(outcomes), study.original or study)


def fact_rows(study: Study) -> Iterator[list[object]]:
    """The header, then a row for each network, fact and trial."""
    yield [
        "code", "preset", "operation", "seed", "epochs",
        "a", "b", "trained", "answer", "correct", "steps", "tutored_epochs", "trial",
    ]  # fmt: skip
    for outcome in study.outcomes:
        network, task = outcome.network, outcome.network.task
        who = [network.code, network.settings.preset, task.operation, network.seed, network.epoch]
        facts = np.column_stack([task.operands, task.trained]).tolist()
        results = np.array([(r.answers, r.correct, r.steps) for r in outcome.recalls])
        for fact, trials in zip(facts, results.transpose(2, 0, 1).tolist(), strict=True):
            for trial, (answer, correct, steps) in enumerate(trials, start=1):
                if steps == NO_ANSWER:
                    answer = steps = None
                yield [*who, *fact, answer, correct, steps, network.tutored_epochs, trial]
