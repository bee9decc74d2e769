"""Lesions. Damage makes a new network and leaves the old one whole: to heal, go back to it."""

from dataclasses import dataclass, replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError
from mentalbm.model.meanfield.network import MeanFieldNetwork
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.protocol import Network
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
            parts.append(f"{count} unit{'s' * (count > 1)} silenced by hand")
        return ", ".join(parts)

    def toggled(self, unit: int) -> "Lesion":
        """With this hidden unit added to those silenced by hand, or taken from them."""
        return replace(self, units=self.units ^ {unit})


def silenced(network: Network, lesion: Lesion) -> Array:
    """(hidden units,) bool: the units that the lesion switches off."""
    count = network.links()[0].shape[1]
    off = _generator(network, lesion, "silence").permutation(count) < round(lesion.silence * count)
    for unit in lesion.units:
        off[whole_number("A hidden unit", unit, 0, count - 1)] = True
    return off


def damaged(network: Network, lesion: Lesion) -> MeanFieldNetwork:
    """The network after the lesion. Links stay symmetric, and none is made where none was."""
    if not isinstance(network, MeanFieldNetwork):
        raise InputError("Only a mean-field network can be damaged.")
    arrays = {name: np.array(array) for name, array in network.parameters.named().items()}
    cuts, noise = (_generator(network, lesion, kind) for kind in ("cut", "noise"))
    for name in (name for name in ("W", "L", "K") if name in arrays):
        weights, within_layer = arrays[name], name != "W"
        # Within a layer each link is stored twice, so strike one half and mirror it.
        rows, columns = np.nonzero(np.triu(weights) if within_layer else weights)
        links = weights[rows, columns]
        if count := len(links):
            links += lesion.noise * np.sqrt(np.mean(links**2)) * noise.standard_normal(count)
            links *= (1 - lesion.shrink) * (cuts.permutation(count) >= round(lesion.cut * count))
        weights[rows, columns] = links
        if within_layer:
            weights[columns, rows] = links

    off = silenced(network, lesion)
    arrays["W"][:, off] = 0
    arrays["c"][off] = _OFF
    if "K" in arrays:
        arrays["K"][off] = arrays["K"][:, off] = 0
    return replace(network, parameters=Parameters.pack(**arrays).locked(), velocity=None)


def _generator(network: Network, lesion: Lesion, kind: str) -> np.random.Generator:
    """A stream for each kind, so that changing one severity does not move the other damage."""
    return np.random.default_rng([network.seed, 2, lesion.seed, list(KINDS).index(kind)])
