"""A study set beside a table of people: what Compare draws, and what `mentalbm.study` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from mentalbm.analysis.study import Study, fact_rows, remeasured
from mentalbm.analysis.summary import Summary, summarise
from mentalbm.analysis.verdicts import Verdict, verdicts
from mentalbm.files import write_table
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import finish
from mentalbm.model.protocol import Network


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

    def __repr__(self) -> str:
        return f"Study(summaries={dict(self.summaries)}, verdicts={self.verdicts})"

    @cached_property
    def summaries(self) -> Mapping[str, Summary]:
        groups = self.study.groups.values()
        found = (summarise(group, self.people, self.leave_out_ties) for group in groups)
        return MappingProxyType({summary.code: summary for summary in found})

    @cached_property
    def verdicts(self) -> tuple[Verdict, ...]:
        return verdicts(self.study.plan, list(self.summaries.values()))

    @property
    def networks(self) -> Mapping[str, tuple[Network, ...]]:
        return MappingProxyType({code: group.networks for code, group in self.study.groups.items()})

    def remeasured(self, **settings: object) -> "Comparison":
        """The same weights under other recall settings, such as start_activity=1."""
        steps = remeasured(self.study, self.study.plan.settings.with_recall(settings))
        return replace(self, study=finish(steps))

    def to_csv(self, path: str | Path) -> None:
        """Write a row for each network, fact and trial."""
        write_table(Path(path), fact_rows(self.study))
