"""The long steps of experiments. Each yields progress across its `span` and returns its product.

studies = yield from train([plan(setup, codes)], span=(0, 0.8))
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import TypeVar

from mentalbm.analysis.study import Plan, Study, make_plan, run_studies
from mentalbm.errors import DivergedError
from mentalbm.lab.result import Setup

T = TypeVar("T")
U = TypeVar("U")
Span = tuple[float, float]


def plan(setup: Setup, codes: Iterable[str], **changes: object) -> Plan:
    """The setup's networks of these codes, with some settings changed."""
    return make_plan(codes, setup.settings.updated(changes), setup.networks, setup.seed)


def train(plans: Sequence[Plan], span: Span = (0, 1)) -> Generator[float, None, list[Study]]:
    with closing(run_studies(plans)) as reports:
        for progress in reports:
            yield _within(span, progress.fraction)
    return list(progress.studies)


def try_training(plans: Sequence[Plan]) -> Generator[float, None, list[Study | None]]:
    """As `train`, with None for a plan whose weights blew up: that too is a finding."""
    try:
        return [*(yield from train(plans))]
    except DivergedError:
        pass  # it does not say which plan, so take them one at a time
    studies: list[Study | None] = []
    for done, each in enumerate(plans):
        try:
            studies += yield from train([each], (done / len(plans), (done + 1) / len(plans)))
        except DivergedError:
            studies.append(None)
    return studies


def measure(
    function: Callable[[T], U], items: Sequence[T], span: Span
) -> Generator[float, None, list[U]]:
    """The function's value for each item. One call should take well under a heartbeat."""
    values = []
    for item in items:
        values.append(function(item))
        yield _within(span, len(values) / len(items))
    return values


def _within(span: Span, fraction: float) -> float:
    return span[0] + fraction * (span[1] - span[0])
