"""The few functions that notebooks use. Every result is read-only."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import make_plan
from mentalbm.human.builtin import COURSE, builtin_table, table_for
from mentalbm.human.table import HumanTable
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


def study(
    codes: Iterable[str | Code] | str | Code | None = None,
    *,
    preset: str = DEFAULT_PRESET,
    networks: int = 20,
    seed: int = 0,
    trials: int = 1,
    people: str | None = None,
    **settings: object,
) -> Comparison:
    """Train `networks` networks of each code, with seeds from `seed` up, and compare them.

    `people` names the built-in table that they are compared with.
    """
    codes = [codes] if isinstance(codes, str | Code) else codes
    plan = make_plan(codes, resolve(preset, settings), networks, seed, trials)
    table = table_for(plan.settings.operation, people)
    return Comparison(finish_study(plan), table)


def people(name: str = COURSE) -> HumanTable:
    """A built-in table of people's mean reaction times."""
    return builtin_table(name)
