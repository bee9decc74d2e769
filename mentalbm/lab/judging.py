"""True or false? Networks judge every fact, and our rules compare them with people."""

from collections.abc import Sequence

from mentalbm.analysis.likeness import FAR, judging_traits
from mentalbm.analysis.verification import SPLITS, Performance, averaged, every_equation, take_test
from mentalbm.jobs.steps import Steps, for_each
from mentalbm.model.protocol import Network

NEAR_RULE = f"a miss of 1 is accepted at least 1.5 times as often as one of {SPLITS[-1]}"
COST_RULE = "the cost falls with the distance, in the whole 95% interval over equations"


def with_noise(network: Network, noise: float) -> Network:
    return network.with_settings(network.settings.updated({"input_noise": noise}))


def judge_every_fact(networks: Sequence[Network], trials: int, noise: float) -> Steps[Performance]:
    """Each fact is shown true, and off by each split in both directions."""

    def judge(network: Network) -> Performance:
        return take_test(with_noise(network, noise), every_equation(network.task), trials)

    return averaged((yield from for_each(judge, networks)))


def percent_accepted(judged: Performance) -> list[float]:
    """For each split, as it is written."""
    return [round(100 * share, 1) for share in judged.accepted().tolist()]


def fooled_by_near_misses(judged: Performance) -> bool:
    nearest, *_, furthest = percent_accepted(judged)
    return nearest > 0 and nearest >= 1.5 * furthest


def rejects_far_misses_faster(judged: Performance) -> bool:
    return judging_traits(judged)[FAR].low > 0
