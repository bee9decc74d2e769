"""True or false? The course's adults and a code's networks, and our rules for comparing them."""

from collections.abc import Iterable
from functools import cache

from mentalbm.analysis.likeness import FAR, judging_traits, performance_of
from mentalbm.analysis.verification import SPLITS, Performance, averaged, every_equation, take_test
from mentalbm.charts import Axis
from mentalbm.human.builtin import COURSE, builtin_table
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.model.protocol import Network

OFF_BY = Axis("Off by", whole=True)
NEAR_RULE = f"a miss of 1 is accepted at least 1.5 times as often as one of {SPLITS[-1]}"
COST_RULE = "the cost falls with the distance, in the whole 95% interval over equations"


@cache
def adults_judging() -> Performance:
    return performance_of(builtin_table(COURSE))


def judge_every_fact(networks: Iterable[Network], trials: int, noise: float) -> Steps[Performance]:
    """Each fact is shown true, and off by each split in both directions."""

    def judge(network: Network) -> Performance:
        noisy = network.with_settings(network.settings.updated({"input_noise": noise}))
        return take_test(noisy, every_equation(network.task), trials)

    return averaged((yield from part(for_each(judge, list(networks)), 0, 1)))


def percent_accepted(judged: Performance) -> list[float]:
    """For each split, as it is written."""
    return [round(100 * share, 1) for share in judged.accepted().tolist()]


def fooled_by_near_misses(judged: Performance) -> bool:
    nearest, *_, furthest = percent_accepted(judged)
    return nearest > 0 and nearest >= 1.5 * furthest


def rejects_far_misses_faster(judged: Performance) -> bool:
    return judging_traits(judged)[FAR].low > 0
