"""The few functions that notebooks use. Every result is read-only."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType

from numpy.typing import ArrayLike

from mentalbm.analysis.comparison import Comparison, remeasured
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import make_plan
from mentalbm.analysis.summary import Summary, fact_rows
from mentalbm.analysis.verdicts import Verdict
from mentalbm.files import write_table
from mentalbm.human.builtin import COURSE, builtin_table, table_for
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import finish
from mentalbm.model.codes import Code
from mentalbm.model.drawn import check_trainable, drawn_code
from mentalbm.model.families import create_network
from mentalbm.model.presets import DEFAULT_PRESET
from mentalbm.model.protocol import Network, Trajectory
from mentalbm.model.settings import resolve
from mentalbm.model.training import train_one


def code(name: str, matrix: ArrayLike) -> Code:
    """A code of your own: 18 rows of activities from 0 to 1, with a column for each unit."""
    return check_trainable(drawn_code(name, matrix))


def train(
    code: str | Code = "numerosity",
    *,
    preset: str = DEFAULT_PRESET,
    seed: int = 0,
    **settings: object,
) -> Network:
    """Train one network to the end. Further keywords are settings, such as hidden_units=16."""
    return train_one(create_network(code, resolve(preset, settings), seed))


def ask(network: Network, problem: str) -> Trajectory:
    """Let a network settle on a problem such as "7+8", "15-7" or "3+?=8", or judge "7+8=16"."""
    return network.settle(network.task.parse(problem))


@dataclass(frozen=True, eq=False)
class StudyResult:
    summaries: Mapping[str, Summary]
    verdicts: tuple[Verdict, ...]
    networks: Mapping[str, tuple[Network, ...]] = field(repr=False)
    _comparison: Comparison = field(repr=False)

    def to_csv(self, path: str | Path) -> None:
        """Write a row for each network and fact, as `mentalbm study --csv` does."""
        write_table(Path(path), fact_rows(self._comparison.study))

    def remeasured(self, **settings: object) -> "StudyResult":
        """The same weights under other recall settings, such as start_activity=1."""
        done, table = self._comparison.study, self._comparison.people
        again = finish(remeasured(done, done.plan.settings.with_recall(settings)))
        return _result(Comparison(again, table))


def study(
    codes: Iterable[str | Code] | str | Code | None = None,
    *,
    preset: str = DEFAULT_PRESET,
    networks: int = 20,
    seed: int = 0,
    trials: int = 1,
    people: str | None = None,
    **settings: object,
) -> StudyResult:
    """Train `networks` networks of each code, with seeds from `seed` up, and compare them.

    `people` names the built-in table that they are compared with.
    """
    codes = [codes] if isinstance(codes, str | Code) else codes
    plan = make_plan(codes, resolve(preset, settings), networks, seed, trials)
    table = table_for(plan.settings.operation, people)
    return _result(Comparison(finish_study(plan), table))


def _result(comparison: Comparison) -> StudyResult:
    trained = {code: group.networks for code, group in comparison.study.groups.items()}
    summaries, judged = MappingProxyType(comparison.summaries), tuple(comparison.verdicts)
    return StudyResult(summaries, judged, MappingProxyType(trained), comparison)


def people(name: str = COURSE) -> HumanTable:
    """A built-in table of people's mean reaction times."""
    return builtin_table(name)
