"""Options that several experiments share. An option is a `Setting` of the group "Lab"."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, CONTROL_CODES
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value, resolve

GROUP = "Lab"
MAX_NETWORKS = 100  # of each condition; all of them are kept until the experiment ends
MAX_ITEMS = 12  # in a list; more would not fit on an axis
EVERY_CODE = (*CODES, *CONTROL_CODES)
CODE_OPTIONS = ("code", "codes")  # the options that can name a drawn code
CONNECTED = "connected"
NO_TUTOR = {"tutor_epochs": 0, "forced_tutor_epochs": 0}


def split_items(text: str) -> list[str]:
    """A list is one line of CSV, since the name of a drawn code may hold a comma."""
    try:
        lines = list(csv.reader(text.splitlines(), skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"Cannot read the list: {error}.") from error
    return [item.strip() for line in lines for item in line if item.strip()]


def join_items(items: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    return line.getvalue()


def _spelt_as_offered(given: object, choices: Iterable[str]) -> str:
    text = str(given).strip().lower()
    return next((choice for choice in choices if choice.lower() == text), text)


@dataclass(frozen=True)
class CodeOption(Setting):
    """One code. A drawn one keeps the capitals of its name."""

    def check(self, given: object) -> Value:
        name = _spelt_as_offered(given, self.choices)
        return name if name in self.choices else super().check(given)


@dataclass(frozen=True)
class ListOption(Setting):
    """Items with commas between: one or more of `choices` if it has any, or else free text."""

    belongs_to: str = ""  # another option; when that changes, these items no longer make sense

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one or more of {', '.join(self.choices)}, with commas between"
        return f"up to {MAX_ITEMS} values, with commas between"

    def check(self, given: object) -> str:
        parts = given if isinstance(given, list | tuple) else split_items(str(given))
        items = list(dict.fromkeys(_spelt_as_offered(part, self.choices) for part in parts))
        known = items and set(items) <= set(self.choices)
        if not (known if self.choices else len(items) <= MAX_ITEMS):
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r}.")
        return join_items(items)


def networks_option(default: int) -> Setting:
    help = "How many networks are trained for each condition."
    return Setting("networks", default, GROUP, "Networks", help, limits=(1, MAX_NETWORKS))


def codes_option(*default: str) -> ListOption:
    """With no default named, the five codes."""
    chosen = ",".join(default or CODES)
    return ListOption("codes", chosen, GROUP, "Codes", "The codes to compare.", choices=EVERY_CODE)


CODE_OPTION = CodeOption(
    "code", "numerosity", GROUP, "Code", "The code of the networks.", choices=EVERY_CODE
)


def offering(option: Setting, drawn: Iterable[str]) -> Setting:
    """The option with these drawn codes among its choices, if it is a choice of codes."""
    if option.name not in CODE_OPTIONS:
        return option
    return replace(option, choices=(*option.choices, *drawn))


def named_codes(options: Mapping[str, Value]) -> list[str]:
    if "code" in options:
        return [str(options["code"])]
    return split_items(str(options.get("codes", "")))


def under_connected(**defaults: Value) -> Callable[[Settings], Mapping[str, Value]]:
    """For `usual`. That preset's networks cost more, and hardly differ by seed: five will do."""
    return lambda settings: {"networks": 5, **defaults} if settings.preset == CONNECTED else {}


def as_supervised(settings: Settings) -> Settings:
    """The supervised preset, with those of the user's changes that mean the same there."""
    changes = settings.changes()
    if settings.preset == CONNECTED:  # its sizes, rates and tutor are those of another machine
        kept = ("Facts", "Recall")
        changes = {name: value for name, value in changes.items() if SETTINGS[name].group in kept}
    return resolve("supervised", changes)


def mean_field_only(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` for experiments that mean nothing for another family of models."""
    if settings.origin.dual_code:
        raise InputError(
            f"This experiment is about the mean-field network, not the preset {settings.preset}."
        )
    return settings


def ignore_settings(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` that keeps the user's changes, which have no effect, out of the caption."""
    return Settings()
