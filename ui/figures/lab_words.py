"""The Lab's findings in the window's plain words. Commands keep the public names."""

import math
import re

from mentalbm.analysis.statistics import Cell, Quantity
from mentalbm.analysis.study import describe_seeds
from mentalbm.lab.options import CODE_OPTIONS, ListOption, ignore_settings, split_items
from mentalbm.lab.registry import get_experiment
from mentalbm.lab.reporting import title_of
from mentalbm.lab.result import Setup
from mentalbm.model.codes import DUAL
from mentalbm.model.earlier.registry import MODELS
from mentalbm.model.presets import HUMANLIKE, PRESETS
from mentalbm.model.settings import SETTINGS, Setting, Value, show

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
_TITLES = {
    **{name: setting.label for name, setting in SETTINGS.items()},
    **{name: model.title for name, model in MODELS.items()},
}
_ASSIGNMENT = re.compile(rf"\b({'|'.join(SETTINGS)})=([\w.-]*\w)")
# A setting's name of one word, such as "momentum", is plain already.
_PUBLIC_NAME = re.compile(rf"\b(?=[a-z]+_)({'|'.join(SETTINGS)})\b")
_CHOICES = {
    choice: setting.say(choice)
    for setting in SETTINGS.values()
    for choice in setting.choices
    if "-" in choice  # the others are everyday words
}
_NUMBER = r"([+-]?[\d,]+(?:\.\d+)?)"
_QUANTITY = re.compile(rf"{_NUMBER}(%?)(?: \[{_NUMBER}, {_NUMBER}\])?")


def plain_heading(heading: str) -> str:
    return _HEADINGS.get(heading, heading)


def plain_value(name: object, text: str) -> str:
    """A value as commands write it, in the drawer's words if `name` is a setting with choices."""
    if (setting := SETTINGS.get(str(name))) is None:
        return text
    values: list[Value] = [*setting.choices, False, True]
    return {show(value): setting.say(value) for value in values}.get(text, text)


def plain_text(text: str) -> str:
    for name, setting in SETTINGS.items():
        allowed = f"one of: {', '.join(setting.titles)}" if setting.titles else setting.allowed
        text = text.replace(
            f"{name} must be {setting.allowed}", f"“{setting.label}” must be {allowed}"
        )
    text = _ASSIGNMENT.sub(lambda f: f"“{SETTINGS[f[1]].label}: {plain_value(f[1], f[2])}”", text)
    text = _PUBLIC_NAME.sub(lambda found: f"“{SETTINGS[found[1]].label}”", text)
    text = re.sub("|".join(_CHOICES), lambda found: _CHOICES[found[0]], text)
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


def _title(option: Setting, choice: str) -> str:
    if option.name not in CODE_OPTIONS:
        return _TITLES.get(choice, choice)
    return title_of(choice) + f" ({PRESETS[HUMANLIKE].title.lower()})" * (choice == DUAL.name)


def choice_titles(option: Setting) -> dict[str, str]:
    return {choice: _title(option, choice) for choice in option.choices}


def _say(setting: Setting | None, value: Value) -> str:
    if setting is None:  # the preset or the seed
        return f"“{PRESETS[value].title}”" if isinstance(value, str) else str(value)
    if setting.choices and not setting.titles:
        items = split_items(str(value)) if isinstance(setting, ListOption) else [str(value)]
        return ", ".join(_title(setting, item) for item in items)
    return setting.say(value) or "not set"


def _declared(experiment: str) -> dict[str, Setting]:
    return {**SETTINGS, **{each.name: each for each in get_experiment(experiment).options}}


def plain_plan(experiment: str, setup: Setup) -> str:
    """What a run will use."""
    declared, settings = _declared(experiment), setup.settings
    said = dict(setup.options)
    if values := split_items(str(said.get("values", ""))):
        said["values"] = ", ".join(plain_value(said.get("setting"), each) for each in values)
    options = (
        f"{declared[name].label}: {_say(declared[name], value)}"
        if name in declared
        else f"{name}: {value}"  # in a result from a later version
        for name, value in said.items()
        if name != "networks" and value != ""
    )
    model = "" if get_experiment(experiment).prepare is ignore_settings else settings.in_words()
    return "; ".join(filter(None, [model, *options, describe_seeds(setup.seeds)]))


def plain_differences(experiment: str, then: Setup, now: Setup) -> str:
    declared = _declared(experiment)
    labels = {
        "preset": "the model",
        "seed": "the seed",
        **{n: s.label for n, s in declared.items()},
    }
    changes = [
        f"{labels[name]} was {_say(declared.get(name), old)} "
        f"and is now {_say(declared.get(name), new)}"
        for name, (old, new) in then.differences(now).items()
    ]
    edited = (f"the code “{name}” was edited" for name in then.edited_codes(now))
    return ", ".join([*changes, *edited]) or "its options have changed"
