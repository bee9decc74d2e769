"""The humanlike model with each mechanism taken out: python -m scripts.humanlike_table"""

from collections.abc import Sequence

import numpy as np

from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.statistics import percent, signed
from mentalbm.arrays import Array
from mentalbm.human.builtin import builtin_table
from mentalbm.model.dual.network import DualNetwork
from mentalbm.model.protocol import Network
from mentalbm.model.settings import HUMANLIKE, PRESETS, SETTINGS, resolve
from mentalbm.model.task import FIRST
from mentalbm.model.training import train

SEEDS = range(1000, 1020)


class NoRivalry(DualNetwork):
    def rivalry(self) -> Array:
        return 0 * super().rivalry()


class EqualRivalry(DualNetwork):
    """Any two digits compete as much as the average pair does."""

    def rivalry(self) -> Array:
        different, digits = ~np.eye(self.lexicon.top, dtype=bool), slice(self.task.span(FIRST)[1])
        return different * super().rivalry()[digits, digits][different[digits, digits]].mean()


class OwnRival(DualNetwork):
    """A digit in one place competes with the same digit in the other."""

    def rivalry(self) -> Array:
        return self.competition()


def trained(kind: type[DualNetwork], **changes: object) -> list[DualNetwork]:
    networks = [kind.create(resolve(HUMANLIKE, changes), seed) for seed in SEEDS]
    return [each.network for epoch in train(networks) for each in epoch if each.final]


def row(label: str, networks: Sequence[Network]) -> str:
    recalls, people = [n.recall() for n in networks], builtin_table("addition_faulkenberry_digits")
    times = Times(networks[0].task.operands, np.array([each.times for each in recalls]))
    cells = [
        percent(float(np.mean([each.accuracy for each in recalls]))),
        signed(times.tie_effect().value, 1),
        signed(times.without_ties().size_r().value),
        *(signed(match_people(times, people, no_ties).r().value) for no_ties in (False, True)),
    ]
    return f"| {' | '.join([label, *cells])} |"


def main() -> None:
    print("| model | right | tie effect | size r, no ties | r with people | the same, no ties |")
    print("| --- " * 6 + "|")
    whole = trained(DualNetwork)
    print(row("the whole model", whole))
    print(row("a symbol competes with itself too", trained(OwnRival)))
    print(row("all different symbols compete equally", trained(EqualRivalry)))
    print(row("no competition", trained(NoRivalry)))
    print(row("no symbols: the machine alone, amounts clamped", [each.core for each in whole]))
    defaults = {name: SETTINGS[name].default for name in PRESETS[HUMANLIKE]}
    print(row("the whole model, with the settings of `standard`", trained(DualNetwork, **defaults)))


if __name__ == "__main__":
    main()
