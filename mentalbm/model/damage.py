"""Lesions. Damage makes a new network and leaves the old one whole: to heal, go back to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.settings import Setting, check_seed, whole_number

_OFF = -80.0  # a bias under which a unit with no input has no activity to speak of

# fmt: off
KINDS = {kind.name: kind for kind in (
    Setting("silence", 0.0, "Damage", "Silence units",
            "Share of the hidden units that is switched off.", limits=(0, 1)),
    Setting("cut", 0.0, "Damage", "Cut links", "Share of the links that is cut.", limits=(0, 1)),
    Setting("shrink", 0.0, "Damage", "Shrink weights",
            "Share of its strength that every link loses.", limits=(0, 1)),
    Setting("noise", 0.0, "Damage", "Add noise",
            "Spread of the noise added to each weight, as a share of the typical weight.",
            limits=(0, 1)),
)}
# fmt: on


@dataclass(frozen=True)
class Lesion:
    """A severity for each of `KINDS`. With one seed, a worse lesion contains a milder one."""

    silence: float = 0.0
    cut: float = 0.0
    shrink: float = 0.0
    noise: float = 0.0
    units: frozenset[int] = frozenset()  # hidden units silenced by hand, besides those drawn
    seed: int = 0  # which units and links are struck; networks of other seeds get other draws

    def __post_init__(self) -> None:
        for name, kind in KINDS.items():
            object.__setattr__(self, name, kind.check(getattr(self, name)))
        object.__setattr__(self, "seed", check_seed(self.seed))

    def describe(self) -> str:
        """ "cut links 20%, 1 unit silenced by hand"; empty if it does no harm."""
        amounts = {kind.label.lower(): getattr(self, name) for name, kind in KINDS.items()}
        parts = [f"{label} {amount:.0%}" for label, amount in amounts.items() if amount]
        if count := len(self.units):
            parts.append(f"{count} {'units' if count > 1 else 'unit'} silenced by hand")
        return ", ".join(parts)

    def toggled(self, unit: int) -> "Lesion":
        """With this hidden unit added to those silenced by hand, or taken from them."""
        return replace(self, units=self.units ^ {unit})

    def silenced(self, hidden_units: int, network_seed: int) -> Array:
        """A mask (hidden units,): true for those that are switched off."""
        order = self._generator(network_seed, "silence").permutation(hidden_units)
        off = order < round(self.silence * hidden_units)
        for unit in self.units:
            off[whole_number("A hidden unit", unit, 0, hidden_units - 1)] = True
        return off

    def applied_to(self, weights: Mapping[str, Array], network_seed: int) -> dict[str, Array]:
        """Damaged copies of W, L, b, c and K. Links stay symmetric, and no new one is made."""
        arrays = {name: np.array(array) for name, array in weights.items()}
        cuts, noise = (self._generator(network_seed, kind) for kind in ("cut", "noise"))
        for name in (name for name in ("W", "L", "K") if name in arrays):
            matrix, within_layer = arrays[name], name != "W"
            # Within a layer each link is stored twice, so strike one half and mirror it.
            rows, columns = np.nonzero(np.triu(matrix) if within_layer else matrix)
            links = matrix[rows, columns]
            if count := len(links):
                links += self.noise * np.sqrt(np.mean(links**2)) * noise.standard_normal(count)
                links *= (1 - self.shrink) * (cuts.permutation(count) >= round(self.cut * count))
            matrix[rows, columns] = links
            if within_layer:
                matrix[columns, rows] = links
        off = self.silenced(len(arrays["c"]), network_seed)
        arrays["W"][:, off] = 0
        arrays["c"][off] = _OFF
        if "K" in arrays:
            arrays["K"][off] = arrays["K"][:, off] = 0
        return arrays

    def _generator(self, network_seed: int, kind: str) -> np.random.Generator:
        """A stream for each kind, so that changing one severity does not move the other damage."""
        return np.random.default_rng([network_seed, 2, self.seed, list(KINDS).index(kind)])
