"""The Lab's findings in the window's plain words. Commands keep the public names."""

import math
import re

from mentalbm.analysis.statistics import Cell, Quantity
from mentalbm.analysis.study import describe_seeds
from mentalbm.lab.registry import get_experiment
from mentalbm.lab.result import Setup
from mentalbm.model.settings import PRESET_TITLES, SETTINGS, Value, show

from .naming import changes_in_words

_HEADINGS = {
    "size r": "slows with size (r)",
    "mastered": "learnt it all",
    "epochs": "epochs to learn",
    "tie effect": "ties minus rest (steps)",
    "slope": "steps a unit",
    "rejects ±1": "rejects if off by 1",
    "rejects ±3": "rejects if off by 3",
    **{name: setting.label.lower() for name, setting in SETTINGS.items()},
}
_ASSIGNMENT = re.compile(rf"\b({'|'.join(SETTINGS)})=")
_NUMBER = r"([+-]?[\d,]+(?:\.\d+)?)"
_QUANTITY = re.compile(rf"{_NUMBER}(%?)(?: \[{_NUMBER}, {_NUMBER}\])?")


def plain_heading(heading: str) -> str:
    return _HEADINGS.get(heading, heading)


def plain_text(text: str) -> str:
    text = _ASSIGNMENT.sub(lambda found: f"“{SETTINGS[found[1]].label}” ", text)
    return re.sub(r"\b([Ss]ize) r\b", r"\1 effect (r)", text)


def typed_cell(text: str) -> Cell:
    """A result keeps its table as text, and always has. A spreadsheet wants the numbers in it.

    A percentage becomes a share, as in the other pages' tables.
    """
    if text == "n/a":
        return Quantity(text, math.nan)
    if not (found := _QUANTITY.fullmatch(text)):
        return text
    value, per_cent, *ends = found.groups()
    numbers = (each.replace(",", "") + "e-2" * len(per_cent) for each in (value, *ends) if each)
    return Quantity(text, *map(float, numbers))


def plain_plan(setup: Setup) -> str:
    """What a run will use, apart from the experiment's options."""
    settings = setup.settings
    parts = [PRESET_TITLES[settings.preset], changes_in_words(settings)]
    return "; ".join(filter(None, [*parts, describe_seeds(setup.seeds)]))


def plain_differences(experiment: str, then: Setup, now: Setup) -> str:
    declared = {**SETTINGS, **{each.name: each for each in get_experiment(experiment).options}}

    def words(name: str, value: Value) -> str:
        if name == "preset":
            return f"“{PRESET_TITLES[str(value)]}”"
        return (value if isinstance(value, str) else show(value)) or "not set"

    changes = [
        f"{declared[name].label if name in declared else f'the {name}'} "
        f"was {words(name, old)} and is now {words(name, new)}"
        for name, (old, new) in then.differences(now).items()
    ]
    edited = (f"the code “{name}” was edited" for name in then.edited_codes(now))
    return ", ".join([*changes, *edited]) or "its options have changed"
