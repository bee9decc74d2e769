"""One network asked one problem: what the figures of Explore, Train and Settle are drawn from.

A `position` is how far an animation has come, in frames of the trajectory, from 0.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mentalbm.analysis.course import Front, front
from mentalbm.arrays import Array
from mentalbm.charts import Figure, Group, Panel, Repeat, code_colour, series_colour
from mentalbm.errors import InputError
from mentalbm.model.damage import Lesion
from mentalbm.model.protocol import Inspectable, Network, Pins, Recall, Trajectory
from mentalbm.model.task import RESULT, Problem, to_recall
from mentalbm.model.verification import Equation

from .naming import sentences
from .repeat import of_networks

TRIALS = 50  # of one problem, under noise
_OUR_RULE = "How it judges true or false is our rule, not the paper's."


# These two are remembered, since dragging a number changes neither.
@lru_cache(maxsize=4)
def damaged(network: Network, lesion: Lesion) -> Network:
    if not lesion.describe():
        return network
    if not isinstance(network, Inspectable):
        raise InputError("Only a mean-field network can be damaged.")
    return network.damaged(lesion)


@lru_cache(maxsize=8)
def _recall(network: Network, open_slot: int, trial: int) -> Recall:
    return network.recall(open_slot, trial)


@dataclass(frozen=True)
class SettledProblem:
    """Its fields are the question. What comes of that is computed when it is first wanted."""

    intact: Network
    problem: Problem = (7, 8, None)
    pins: Pins = field(default_factory=dict)
    lesion: Lesion = field(default_factory=Lesion)
    trial: int = 1
    name: str = ""  # for an earlier model, which is not known by its code

    @cached_property
    def network(self) -> Network:
        """The one that is asked: under a lesion, a damaged copy."""
        return damaged(self.intact, self.lesion)

    @cached_property
    def trajectory(self) -> Trajectory:
        return self.network.settle(self.problem, self.pins, self.trial)

    @cached_property
    def recall(self) -> Recall:
        """Of the whole table: the same number open, the same trial, and nothing pinned."""
        return _recall(self.network, self.slot, self.trial)

    @cached_property
    def trials(self) -> list[Trajectory]:
        """Trials 1 to `TRIALS`, which are those of `study --trials`."""
        return [self.network.settle(self.problem, self.pins, n) for n in range(1, TRIALS + 1)]

    @property
    def damage(self) -> str:
        return self.lesion.describe()

    @property
    def silenced(self) -> list[int]:
        """The hidden units that damage has switched off."""
        off = self.lesion.silenced(self.trajectory.hidden.shape[1], self.intact.seed)
        return np.flatnonzero(off).tolist()

    @property
    def model(self) -> str:
        """An earlier model's name; empty for a network that its code and settings identify."""
        return self.intact.traits.title and (self.name or self.intact.traits.title)

    @property
    def title(self) -> str:
        return self.model or self.intact.number_code.title

    @property
    def colour(self) -> str:
        return series_colour(0) if self.model else code_colour(self.intact.number_code)

    @property
    def caveat(self) -> str:
        """All that sets it apart from a network that simply learnt the table and was asked."""
        return sentences(
            self.intact.traits.caveat,
            f"Damaged: {self.damage}." if self.damage else "",
            "Some units were set by hand." if self.pins else "",
            _OUR_RULE if isinstance(self.problem, Equation) else "",
        )

    @property
    def problem_name(self) -> str:
        return self.intact.task.describe(self.problem)

    @property
    def fact(self) -> int:
        """The problem's index in the table of facts."""
        return self.intact.task.fact_index(self.problem)

    @property
    def slot(self) -> int:
        """The number that was left open."""
        return to_recall(self.problem).index(None)

    @property
    def open_name(self) -> str:
        """What the diagram calls that number's units."""
        return "answer" if self.slot == RESULT else "free"

    @property
    def open_units(self) -> Array:
        """(steps + 1, units): that number's activities after each whole step."""
        t = self.trajectory
        return t.visible[:: t.frames_per_step, self.intact.layout.units(self.slot)]

    @property
    def front(self) -> Front:
        return front(self.open_units > np.mean(self.trajectory.activity_range))

    @property
    def outcome(self) -> str:
        """Such as "says false" or "answers 15", once it has settled."""
        t = self.trajectory
        return f"says {str(t.says).lower()}" if t.proposed else f"answers {t.answer}"

    @property
    def last_frame(self) -> int:
        return len(self.trajectory.readings) - 1

    def step_at(self, position: float) -> int:
        """How many steps are complete."""
        return min(math.floor(position), self.last_frame) // self.trajectory.frames_per_step

    def figure(
        self, name: str, title: str, content: Panel | Group, description: str = "", **more: Any
    ) -> Figure:
        """With its caption, its caveat and the way to repeat it. `more` sets other fields."""
        network, name = self.intact, f"{name}-damaged" if self.damage else name
        settings, seed, epoch = network.settings, network.seed, network.epoch
        whose, record = network.code, settings.record()
        caption = f"{self.title}; {settings.in_words()}; network {seed}; round {epoch}."
        if self.model:  # its constants are no preset of ours
            whose, record, caption = network.kind, {}, f"{self.model}; seed {seed}; epoch {epoch}."
        more = {"settings": record, "caveat": self.caveat, "repeat": repeat([self]), **more}
        description = description or f"{title}."
        return Figure(f"{whose}-{name}", title, description, content, caption, **more)

    @property
    def as_in_table(self) -> "SettledProblem":
        """For figures of the whole table, in which neither pins nor a proposed answer hold."""
        return replace(self, problem=to_recall(self.problem), pins={})


def repeat(shown: Sequence[SettledProblem]) -> Callable[[], Repeat] | None:
    """No command repeats a lesion, a pin or any trial but the first."""
    if any(settled.damage or settled.pins or settled.trial > 1 for settled in shown):
        return None
    asked: dict[Network, list[str]] = {}
    for settled in shown:
        asked.setdefault(settled.intact, []).append(settled.problem_name)
    return of_networks(asked)
