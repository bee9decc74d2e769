"""Training the networks of an experiment."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

from mentalbm.analysis.runner import run_studies
from mentalbm.analysis.study import Plan, Study, make_plan
from mentalbm.errors import DivergedError
from mentalbm.jobs.steps import Progress, part
from mentalbm.lab.result import Setup


def plan(setup: Setup, codes: Iterable[str], **changes: object) -> Plan:
    """The setup's networks of these codes, with some settings changed."""
    chosen = map(setup.code, codes)
    return make_plan(chosen, setup.settings.updated(changes), setup.networks, setup.seed)


def train(plans: Sequence[Plan], share: float = 1) -> Generator[Progress[Any], None, list[Study]]:
    """A study for each plan, as the first `share` of an experiment's work."""
    return part(run_studies(plans), 0, share)


def try_training(plans: Sequence[Plan]) -> Generator[Progress[Any], None, list[Study | None]]:
    """As `train`, with None for a plan whose weights blew up: that too is a finding."""
    try:
        return [*(yield from train(plans))]
    except DivergedError:
        pass  # it does not say which plan, so take them one at a time
    studies: list[Study | None] = []
    for done, each in enumerate(plans):
        try:
            studies += yield from part(run_studies([each]), done / len(plans), 1 / len(plans))
        except DivergedError:
            studies.append(None)
        yield Progress((done + 1) / len(plans))
    return studies
