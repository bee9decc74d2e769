"""Options that several experiments share. An option is a `Setting` of the group "Lab"."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, CONTROL_CODES
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value, resolve

GROUP = "Lab"
MAX_NETWORKS = 100  # of each condition; all of them are kept until the experiment ends
MAX_ITEMS = 12  # in a list; more would not fit on an axis
CODE_OPTIONS = ("code", "codes")  # the options that can name a drawn code
NO_TUTOR = {"tutor_epochs": 0, "forced_tutor_epochs": 0}
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d?),(\d{3})(?=, |$)")  # as in "500, 1,500"
_SPLIT_NUMBER = re.compile(r"\d,0\d|\d\d,\d,\d{3}")  # as in "1,000" and "500,1,500"
_CODE_TITLES = {name: code.title for name, code in (CODES | CONTROL_CODES).items()}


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


@dataclass(frozen=True)
class ChoiceOption(Setting):
    """One of its choices. A drawn code among them keeps the capitals of its name."""

    def adding(self, titles: Mapping[str, str]) -> "ChoiceOption":
        """With further choices, each with its title."""
        return replace(
            self, choices=(*self.choices, *titles), titles=(*self.titles, *titles.values())
        )

    def spelt_as_offered(self, given: object) -> str:
        text = str(given).strip().lower()
        return next((choice for choice in self.choices if choice.lower() == text), text)

    def check(self, given: object) -> Value:
        name = self.spelt_as_offered(given)
        return name if name in self.choices else super().check(given)

    def say(self, value: Value) -> str:
        return dict(zip(self.choices, self.titles, strict=True)).get(str(value), str(value))


@dataclass(frozen=True)
class ListOption(ChoiceOption):
    """Items with commas between: one or more of `choices` if it has any, or else free text."""

    belongs_to: str = ""  # another option; when that changes, these items no longer make sense

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one or more of {', '.join(self.choices)}, with commas between"
        return f"up to {MAX_ITEMS} values, with commas between"

    def check(self, given: object) -> str:
        if not self.choices and isinstance(given, str):
            given = _THOUSANDS.sub(r"\1\2", given.strip()) if ", " in given else given
            if _SPLIT_NUMBER.search(given):
                raise InputError(
                    f"Commas stand between the values of {given!r}, so a value can have none: "
                    "write 1000 or 0.05."
                )
        parts = given if isinstance(given, list | tuple) else split_items(str(given))
        items = list(dict.fromkeys(map(self.spelt_as_offered, parts)))
        known = items and set(items) <= set(self.choices)
        if not (known if self.choices else len(items) <= MAX_ITEMS):
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r}.")
        return join_items(items)

    def say(self, value: Value) -> str:
        return ", ".join(map(super().say, split_items(str(value)))) or "not set"


NETWORKS = Setting(
    "networks", 5, GROUP, "Networks", "How many are trained for each condition.", (1, MAX_NETWORKS)
)
TEN_NETWORKS = replace(NETWORKS, default=10)  # where networks differ much by seed
CODE = ChoiceOption("code", "numerosity", GROUP, "Code", "The networks' code.").adding(_CODE_TITLES)


def codes_option(*default: str) -> Setting:
    """With no default named, the five codes."""
    chosen = ",".join(default or CODES)
    return ListOption("codes", chosen, GROUP, "Codes", "The codes to compare.").adding(_CODE_TITLES)


def named_codes(options: Mapping[str, Value]) -> list[str]:
    if "code" in options:
        return [str(options["code"])]
    return split_items(str(options.get("codes", "")))


def with_codes(options: Mapping[str, Value], codes: list[str]) -> dict[str, Value]:
    """The options with these codes in place of those that they name. With none, the default."""
    chosen = {"code": "".join(codes), "codes": join_items(codes)}
    return {
        name: chosen.get(name, value)
        for name, value in options.items()
        if codes or name not in CODE_OPTIONS
    }


def as_supervised(settings: Settings) -> Settings:
    """The supervised preset, with those of the user's changes that mean the same there."""
    changes = settings.changes()
    if resolve(settings.preset).hidden_links:  # then sizes, rates and tutor are another machine's
        kept = ("Facts", "Recall")
        changes = {name: value for name, value in changes.items() if SETTINGS[name].group in kept}
    return resolve("supervised", changes)


def mean_field_only(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` for experiments that mean nothing for another family of models."""
    if settings.origin.dual_code:
        raise InputError(f"This experiment is not about the model “{settings.origin.title}”.")
    return settings


def ignore_settings(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` for models with constants of their own: no setting makes a result outdated."""
    return Settings()
