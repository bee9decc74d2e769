"""A challenge's goal: conditions on one trained network, and how a try measures up to them."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.statistics import is_tie, mean, pearson, signed
from mentalbm.errors import InputError, unknown_name
from mentalbm.model.codes import CODES
from mentalbm.model.damage import Lesion
from mentalbm.model.presets import PRESETS
from mentalbm.model.protocol import NO_ANSWER, Inspectable, Recall

YOURS = "yours"  # stands for a code that the user drew
Value = float | str | None  # None where there is nothing to measure, which meets no condition


@dataclass(frozen=True)
class GoalMeasure:
    label: str
    of: Callable[[Inspectable, Recall], float | str]
    written: Callable[[float], str] = "{:.4g}".format
    names: Sequence[str] = ()  # its values, if they are not numbers

    def text(self, value: Value) -> str:
        if value is None:
            return "none"
        if isinstance(value, str):
            return PRESETS[value].title if value in PRESETS else value
        return self.written(value)


def _size_r(network: Inspectable, recall: Recall) -> float:
    return float(pearson(network.task.sums, recall.times))


def _worst_miss(network: Inspectable, recall: Recall) -> float:
    if (recall.steps == NO_ANSWER).any():
        return math.nan
    return np.abs(recall.answers - network.task.facts[:, 2]).max()


def _tie_saving(network: Inspectable, recall: Recall) -> float:
    ties = is_tie(network.task.operands)
    return 100 * float(1 - mean(recall.times[ties]) / mean(recall.times[~ties]))


def _result_units(network: Inspectable, _: Recall) -> float:
    return network.number_code.patterns(int(network.task.facts[:, 2].max())).shape[1]


_PERCENT = "{:.3g}%".format
MEASURES = {
    "right": GoalMeasure("Facts right", lambda _, recall: 100 * recall.accuracy, _PERCENT),
    "wrong": GoalMeasure("Facts wrong", lambda _, recall: (~recall.correct).sum()),
    "worst-miss": GoalMeasure("Worst miss", _worst_miss),
    "size-r": GoalMeasure("Slows with size", _size_r, signed),
    "tie-saving": GoalMeasure("Ties faster by", _tie_saving, _PERCENT),
    "steps": GoalMeasure("Mean steps", lambda _, recall: float(mean(recall.times))),
    "epochs": GoalMeasure("Rounds in all", lambda network, _: network.epoch, "{:,.0f}".format),
    "tutoring": GoalMeasure("Rounds of tutoring", lambda network, _: network.tutored_epochs),
    "units": GoalMeasure("Units of the code", _result_units),
    "hidden-units": GoalMeasure("Hidden units", lambda network, _: network.settings.hidden_units),
    "changes": GoalMeasure("Settings changed", lambda network, _: len(network.settings.changes())),
    "preset": GoalMeasure(
        "Preset", lambda network, _: network.settings.preset, names=tuple(PRESETS)
    ),
    "code": GoalMeasure(
        "Code",
        lambda network, _: YOURS if network.number_code.matrix else network.code,
        names=(*CODES, YOURS),
    ),
}
_RELATIONS: dict[str, tuple[Callable[..., bool], str]] = {
    "=": (operator.eq, ""),
    "!=": (operator.ne, "not "),
    "<": (operator.lt, "under "),
    "<=": (operator.le, "at most "),
    ">": (operator.gt, "over "),
    ">=": (operator.ge, "at least "),
}
_CONDITION = re.compile(r"([\w-]+) ?(<=|>=|!=|<|>|=) ?(\S+?) ?%?")
_TYPESET = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "−": "-"})


@dataclass(frozen=True)
class Try:
    """What one network measured."""

    set_up: str  # in words: its code, settings, seed and damage
    values: Mapping[str, Value]  # by measure


@dataclass(frozen=True)
class GoalCondition:
    measure: str
    relation: str
    target: float | str

    @property
    def label(self) -> str:
        return MEASURES[self.measure].label

    @property
    def wanted(self) -> str:
        return _RELATIONS[self.relation][1] + MEASURES[self.measure].text(self.target)

    def found(self, attempt: Try) -> str:
        return MEASURES[self.measure].text(attempt.values[self.measure])

    def shortfall(self, attempt: Try) -> str:
        return f"{self.label}: {self.found(attempt)}, needs {self.wanted}"

    def met(self, attempt: Try) -> bool:
        value = attempt.values[self.measure]
        return value is not None and _RELATIONS[self.relation][0](value, self.target)


def read_condition(line: str) -> GoalCondition:
    """Such as "size-r <= -0.3"."""
    if not (parts := _CONDITION.fullmatch(" ".join(line.lower().translate(_TYPESET).split()))):
        raise InputError('A condition is a measure, a sign and a value, such as "right >= 90".')
    name, relation, target = parts.groups()
    if name not in MEASURES:
        raise unknown_name("measure", name, MEASURES)
    if names := MEASURES[name].names:
        if target not in names:
            raise unknown_name(name, target, names)
        if relation not in ("=", "!="):
            raise InputError(f"A {name} can only be compared with = or !=.")
        return GoalCondition(name, relation, target)
    if not re.fullmatch(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)", target):
        raise InputError(f"{name} needs a number such as 12 or -0.5, not {target!r}.")
    return GoalCondition(name, relation, float(target))


def judge(goal: Sequence[GoalCondition], network: Inspectable, lesion: Lesion) -> Try:
    """Ask the network, under the lesion, for its whole table."""
    damage = lesion.describe()
    recall = (network.damaged(lesion) if damage else network).recall()
    values = {term.measure: _value(MEASURES[term.measure].of(network, recall)) for term in goal}
    code, settings = network.number_code.title, network.settings.in_words()
    return Try("; ".join(filter(None, [code, settings, f"network {network.seed}", damage])), values)


def _value(found: float | str) -> Value:
    if isinstance(found, str):
        return found
    return float(found) if math.isfinite(found) else None


def wins(goal: Sequence[GoalCondition], attempt: Try) -> bool:
    return all(condition.met(attempt) for condition in goal)
