"""A study set beside a table of people: everything that the Compare page draws from."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property

from mentalbm.analysis.curves import Match, Times, match_people
from mentalbm.analysis.study import Study
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.analysis.verdicts import Verdict, verdicts
from mentalbm.human.table import HumanTable
from mentalbm.model.settings import Settings

_UNBROKEN = 100  # networks; so a study of the usual size keeps up with a slider


@dataclass(frozen=True)
class Comparison:
    study: Study
    people: HumanTable
    leave_out_ties: bool = False

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        groups = self.study.groups.items()
        return {code: summarise(group, self.people, self.leave_out_ties) for code, group in groups}

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return verdicts(self.study, list(self.summaries.values()))

    def times(self, code: str) -> Times:
        times = self.study.groups[code].times
        return times.without_ties() if self.leave_out_ties else times

    def match(self, code: str) -> Match:
        return match_people(self.study.groups[code].times, self.people, self.leave_out_ties)


def remeasured(study: Study, settings: Settings) -> Generator[None, None, Study]:
    """The study's final weights under other recall settings. How they learnt stays as it was.

    A large study yields now and then, so that the work can be given up.
    """
    outcomes = []
    for done, outcome in enumerate(study.outcomes):
        if done and done % _UNBROKEN == 0:
            yield
        network = outcome.network.with_settings(settings)
        outcomes.append(replace(outcome, network=network, recall=network.recall()))
    plan = replace(study.plan, settings=study.plan.settings.updated(settings.values("recall")))
    return Study.collect(plan, outcomes)
