"""A study set beside a table of people: everything that the Compare page draws from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Match, Times, match_people
from mentalbm.analysis.study import CURVE_EPOCHS, CodeGroup, Study
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.analysis.verdicts import Verdict, verdicts
from mentalbm.arrays import Array
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code
from mentalbm.model.settings import Settings

_UNBROKEN = 100  # networks; so a study of the usual size keeps up with a slider


class Shares(NamedTuple):
    """How often answers were right, or wrong, from 0 to 1."""

    sizes: Array  # (sizes,)
    by_size: Array  # (sizes,)
    overall: float


class Beside(NamedTuple):
    """Another study, whose curves are drawn with those of the first."""

    name: str
    study: Study


@dataclass(frozen=True)
class Comparison:
    study: Study
    people: HumanTable
    leave_out_ties: bool = False
    name: str = ""
    beside: Beside | None = None
    trained_under: Settings | None = None  # they differ from its plan's if it was measured again
    known: Mapping[str, Summary] = field(default_factory=dict, compare=False)  # see `following`

    def code(self, name: str) -> Code:
        return self.study.code(name)

    def following(self, earlier: "Comparison") -> "Comparison":
        """With the summaries that still hold, since a running study changes one code at a time."""
        if (earlier.people, earlier.leave_out_ties) != (self.people, self.leave_out_ties):
            return self
        known = {
            code: earlier.summaries[code]
            for code, group in earlier.study.groups.items()
            if code in self.study.groups and self.study.groups[code].outcomes == group.outcomes
        }
        return replace(self, known=known)

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        return {
            code: self.known.get(code) or summarise(group, self.people, self.leave_out_ties)
            for code, group in self.study.groups.items()
        }

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return verdicts(self.study, list(self.summaries.values()))

    def times(self, code: str) -> Times:
        return self.study.groups[code].times.without_ties(self.leave_out_ties)

    def size_r(self, code: str, predictor: str) -> stats.Estimate:
        usual = predictor == "sum"  # which the summary has worked out already
        return self.summaries[code].size_r if usual else self.times(code).size_r(predictor)

    def group_beside(self, code: str) -> CodeGroup | None:
        return self.beside.study.groups.get(code) if self.beside else None

    def match(self, code: str) -> Match:
        return match_people(self.study.groups[code].times, self.people, self.leave_out_ties)

    def errors(self, code: str, predictor: str) -> Shares:
        """A fact with no answer counts as an error."""
        right = self._scores(code)
        sizes, errors = stats.by_level(right.sizes(predictor), 1 - right.means)
        return Shares(sizes, errors, 1 - right.rows.mean())

    def people_errors(self, predictor: str) -> Shares | None:
        """None if the table has no error rates."""
        if np.isnan(self.people.error_rate).all():
            return None
        wrong = Times(self.people.operands, self.people.error_rate[None])
        wrong = wrong.without_ties(self.leave_out_ties)
        sizes, errors = stats.by_level(wrong.sizes(predictor), wrong.means)
        return Shares(sizes, errors, float(stats.mean(wrong.means)))

    def shares_right(self, code: str) -> Array:
        """(networks, facts): the share of its trials on which each was right."""
        outcomes = self.study.groups[code].outcomes
        return np.array(
            [np.mean([r.correct for r in outcome.recalls], axis=0) for outcome in outcomes]
        )

    def right_by_fact(self, code: str) -> Array:
        """(facts,): the share of right answers, over networks and trials."""
        return self.shares_right(code).mean(axis=0)

    def _scores(self, code: str) -> Times:
        """Those shares in the place of times."""
        scores = Times(self.study.groups[code].task.operands, self.shares_right(code))
        return scores.without_ties(self.leave_out_ties)

    @property
    def learning_epochs(self) -> list[int]:
        """Those at which accuracy was measured, up to the last that any network reached."""
        last = max(
            (outcome.network.epoch for outcome in self.study.outcomes), default=CURVE_EPOCHS[-1]
        )
        measured = sorted({*CURVE_EPOCHS, self.study.plan.settings.max_epochs})
        return [epoch for epoch in measured if epoch < last] + [last]

    def learning_curve(self, code: str) -> tuple[Array, Array, Array]:
        """Mean accuracy and that of the worst and the best network, each (learning_epochs,)."""
        accuracy = self.study.groups[code].accuracy_at(self.learning_epochs)
        return accuracy.mean(axis=0), accuracy.min(axis=0), accuracy.max(axis=0)


def remeasured(study: Study, settings: Settings) -> Steps[Study]:
    """The study's final weights under other recall settings. How they learnt stays as it was.

    A large study yields now and then, so that the work can be given up.
    """
    outcomes = []
    for done, outcome in enumerate(study.outcomes):
        if done and done % _UNBROKEN == 0:
            yield Progress(done / len(study.outcomes))
        network = outcome.network.with_settings(settings)
        first, *later = (network.recall(trial=n + 1) for n in range(study.plan.trials))
        outcomes.append(replace(outcome, network=network, recall=first, later_trials=tuple(later)))
    plan = replace(study.plan, settings=study.plan.settings.updated(settings.values("recall")))
    return Study.collect(plan, outcomes)


def remeasuring_note(trained_under: Settings, now: Settings) -> str:
    """Empty if they are the same. Training under the new settings might have ended elsewhere."""
    if trained_under == now:
        return ""
    before, after = trained_under.changes_in_words(now), now.changes_in_words(trained_under)
    return f"Trained with {before}, and measured again with {after}."
