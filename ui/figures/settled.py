"""What every figure of the Settle page is drawn from: one network settled on one problem.

A `position` is how far the animation has come, in frames of the trajectory, from 0.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mentalbm.charts import Figure, Group, Panel, code_colour, series_colour
from mentalbm.model.codes import Code
from mentalbm.model.damage import Lesion
from mentalbm.model.protocol import Network, Recall, Trajectory
from mentalbm.model.task import RESULT

from .naming import code_title, network_figure, sentences
from .repeat import of_networks

_OUR_RULE = "How it judges true or false is our rule, not the paper's."


def code_of(network: Network) -> Code | str:
    """As it was trained on it. An earlier model may have only a code's name."""
    return network.layout.code or network.code


@dataclass(frozen=True, eq=False)
class Damage:
    lesion: Lesion
    silenced: Sequence[int]  # hidden units
    before: Recall  # of the intact network


@dataclass(frozen=True, eq=False)
class SettledProblem:
    network: Network
    trajectory: Trajectory
    recall: Recall  # of the whole table: the same number open, the same trial, nothing pinned
    pinned: bool = False  # some units were clamped or freed by hand
    damage: Damage | None = None  # if the network is a damaged copy
    name: str = ""  # for an earlier model, which is not known by its code
    trial: int = 1

    @property
    def model(self) -> str:
        """An earlier model's name; empty for a network that its code and settings identify."""
        return self.network.traits.title and (self.name or self.network.traits.title)

    @property
    def title(self) -> str:
        return self.model or code_title(code_of(self.network))

    @property
    def colour(self) -> str:
        return series_colour(0) if self.model else code_colour(code_of(self.network))

    @property
    def caveat(self) -> str:
        """All that sets it apart from a network that simply learnt the table and was asked."""
        return sentences(
            self.network.traits.caveat,
            f"Damaged: {self.damage.lesion.describe()}." if self.damage else "",
            "Some units were set by hand." if self.pinned else "",
            _OUR_RULE if self.trajectory.proposed else "",
        )

    @property
    def without_question(self) -> "SettledProblem":
        """For a figure of the whole table, for which neither pins nor a proposed answer hold."""
        return replace(self, pinned=False, trajectory=replace(self.trajectory, proposed=None))

    @property
    def last_frame(self) -> int:
        return len(self.trajectory.readings) - 1

    @property
    def problem_name(self) -> str:
        return self.network.task.describe(self.trajectory.question)

    @property
    def outcome(self) -> str:
        """Such as "says false" or "answers 15", once it has settled."""
        t = self.trajectory
        return f"says {str(t.says).lower()}" if t.proposed else f"answers {t.answer}"

    @property
    def slot(self) -> int:
        """The number that was left open."""
        return self.trajectory.problem.index(None)

    @property
    def open_name(self) -> str:
        return "answer" if self.slot == RESULT else "missing number"

    @property
    def fact(self) -> int:
        """The problem's index in the table of facts."""
        return self.network.task.fact_index(self.trajectory.problem)

    def step_at(self, position: float) -> int:
        """How many steps are complete."""
        return min(math.floor(position), self.last_frame) // self.trajectory.frames_per_step


def labels(shown: Sequence[SettledProblem]) -> list[str]:
    """What tells them apart: their codes if those differ, or else their problems."""
    if len({settled.network.code for settled in shown}) > 1:
        return [settled.title for settled in shown]
    return [settled.problem_name for settled in shown]


def colours(shown: Sequence[SettledProblem]) -> list[str]:
    own = [settled.colour for settled in shown]
    return own if len(set(own)) == len(own) else [own[0], "text"]


def settle_figure(
    shown: Sequence[SettledProblem], name: str, title: str, description: str, content: Panel | Group
) -> Figure:
    """A figure of one settled problem or a race of two, with the caveats of all that it shows."""
    first, network = shown[0], shown[0].network
    figure = network_figure(network, name, title, description, content)
    if first.model:  # its constants are no preset of ours
        caption = f"{first.model}; seed {network.seed}; epoch {network.epoch}."
        figure = replace(figure, name=f"{network.kind}-{name}", caption=caption, settings={})
    caveat = first.caveat
    if any(settled.caveat != caveat for settled in shown):
        caveats = zip(labels(shown), (settled.caveat for settled in shown), strict=True)
        caveat = sentences(*(f"{label} – {text}" for label, text in caveats if text))
    ending = "-damaged" if first.damage else ""
    # No command repeats a lesion, a pin or any trial but the first.
    plain = not any(settled.damage or settled.pinned or settled.trial > 1 for settled in shown)
    asked: dict[Network, list[str]] = {}
    for settled in shown:
        asked.setdefault(settled.network, []).append(settled.problem_name)
    repeat = of_networks(asked) if plain else None
    return replace(figure, name=figure.name + ending, caveat=caveat, repeat=repeat)
