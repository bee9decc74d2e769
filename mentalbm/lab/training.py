"""Training the networks of an experiment."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from mentalbm.analysis.runner import run_studies
from mentalbm.analysis.statistics import Cell
from mentalbm.analysis.study import CodeGroup, Plan, Study, make_plan
from mentalbm.charts import code_colour
from mentalbm.errors import DivergedError
from mentalbm.jobs.steps import Progress, part, relay
from mentalbm.lab.conditions import Condition
from mentalbm.lab.options import named_codes
from mentalbm.lab.result import Setup
from mentalbm.model.codes import Code

T = TypeVar("T")
Working = Generator[Progress[Any], None, T]


def plan(setup: Setup, changes: Mapping[str, object] = {}, codes: Iterable[Code] = ()) -> Plan:
    """The setup's networks with some settings changed; by default, of the codes that it names."""
    chosen = codes or map(setup.code, named_codes(setup.options))
    return make_plan(chosen, setup.settings.updated(changes), setup.networks, setup.seed)


def conditions(study: Study, variant: Cell = "") -> list[Condition]:
    """One for each code."""
    groups = (
        (code, study.groups.get(code.name, CodeGroup(code.name, ()))) for code in study.plan.codes
    )
    return [Condition.of(code.title, group, code_colour(code), variant) for code, group in groups]


def train(setup: Setup, share: float = 1) -> Working[list[Condition]]:
    """The codes that the setup names, as the first `share` of an experiment's work."""
    (study,) = yield from part(run_studies([plan(setup)]), 0, share)
    return conditions(study)


def train_plans(plans: Sequence[Plan]) -> Working[list[Study]]:
    return part(run_studies(plans), 0, 1)


def try_training(
    plans: Sequence[Plan], so_far: Callable[..., object] = lambda *studies: None
) -> Working[list[Study]]:
    """A plan whose weights blew up gives a study with no networks: that too is a finding.

    `so_far` makes a partial result of the unfinished studies, whenever a network has ended.
    """
    partial_result = lru_cache(maxsize=1)(so_far)

    def retold(progress: Progress[list[Study]]) -> Progress[object]:
        return Progress(progress.fraction, partial_result(*(progress.partial or ())))

    try:
        return (yield from relay(run_studies(plans), retold))
    except DivergedError:
        pass  # it does not say which plan, so take them one at a time
    studies = []
    for done, single in enumerate(plans):
        try:
            studies += yield from part(run_studies([single]), done / len(plans), 1 / len(plans))
        except DivergedError:
            studies.append(Study(single))
        yield Progress((done + 1) / len(plans))
    return studies
