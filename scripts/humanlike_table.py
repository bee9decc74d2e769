"""The humanlike model with each mechanism taken out: python -m scripts.humanlike_table"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.statistics import percent, signed
from mentalbm.arrays import Array
from mentalbm.human.builtin import builtin_table
from mentalbm.model.dual.network import CORE_CODE, DualNetwork
from mentalbm.model.families import create_network
from mentalbm.model.presets import HUMANLIKE
from mentalbm.model.protocol import Network
from mentalbm.model.settings import resolve
from mentalbm.model.task import FIRST
from mentalbm.model.training import train

SEEDS = range(2000, 2020)


class EqualRivalry(DualNetwork):
    """Any two digits compete as much as the average pair does."""

    def rivalry(self) -> Array:
        different = ~np.eye(len(self.lexicon.naming), dtype=bool)
        digits = slice(self.task.span(FIRST)[1])
        return different * super().rivalry()[digits, digits][different[digits, digits]].mean()


class OwnRival(DualNetwork):
    """A digit in one place competes with the same digit in the other."""

    def rivalry(self) -> Array:
        return self.competition()


VARIANTS: list[tuple[str, type[DualNetwork], dict[str, Any]]] = [
    ("the whole model", DualNetwork, {}),
    ("a symbol competes with itself too", OwnRival, {}),
    ("all different symbols compete equally", EqualRivalry, {}),
    ("competition slows only reading", DualNetwork, {"slows_retrieval": False}),
    ("no competition", DualNetwork, {"rivalry": 0}),
    ("no waiting for the first ten", DualNetwork, {"ten_first": 0}),
    ("neither competition nor waiting", DualNetwork, {"rivalry": 0, "ten_first": 0}),
]


def row(label: str, networks: Sequence[Network]) -> str:
    recalls, people = [n.recall() for n in networks], builtin_table("addition_faulkenberry_digits")
    times = Times(networks[0].task.operands, np.array([recall.times for recall in recalls]))
    cells = [
        percent(float(np.mean([recall.accuracy for recall in recalls]))),
        signed(times.tie_effect().value, 1),
        signed(times.without_ties().size_r().value),
        *(signed(match_people(times, people, no_ties).r().value) for no_ties in (False, True)),
    ]
    return f"| {' | '.join([label, *cells])} |"


def main() -> None:
    print("| model | right | tie effect | size r, no ties | r with people | the same, no ties |")
    print("| --- " * 6 + "|")
    untrained = [DualNetwork.create(resolve(HUMANLIKE), seed) for seed in SEEDS]
    networks = [
        snapshot.network for epoch in train(untrained) for snapshot in epoch if snapshot.final
    ]
    for label, kind, changes in VARIANTS:
        varied = [
            kind.create(n.settings, n.seed, replace(n.design, **changes)).with_weights_of(n)
            for n in networks
        ]
        print(row(label, varied))
    plain = resolve("standard", networks[0].settings.values())
    machines = [create_network(CORE_CODE, plain, n.seed).with_weights_of(n) for n in networks]
    print(row("no symbols: the machine alone, amounts clamped", machines))


if __name__ == "__main__":
    main()
