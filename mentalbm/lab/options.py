"""An experiment's options. Each is a `Setting`, so it is checked and shown as those are."""

import csv
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, CONTROL_CODES
from mentalbm.model.settings import MAX_SEED, Setting, Value

CODE_OPTIONS = ("code", "codes")  # the options that can name a drawn code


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


def option(
    name: str, default: Value, label: str, help: str, limits: tuple[float, float] = (0, 0)
) -> Setting:
    """A number, or a switch."""
    return Setting(name, default, "Lab", label, help, limits)


class TextOption(Setting):
    """Values with commas between, as typed. Only its experiment can tell what they mean."""

    allowed = "values with commas between"

    def check(self, given: object) -> str:
        return str(given).strip()


@dataclass(frozen=True)
class ChoiceOption(Setting):
    """A drawn code among its choices keeps the capitals of its name."""

    several: bool = False  # it holds a list of them

    def adding(self, titles: Mapping[str, str]) -> Self:
        return replace(
            self, choices=(*self.choices, *titles), titles=(*self.titles, *titles.values())
        )

    @property
    def allowed(self) -> str:
        listed = ", ".join(self.choices)
        return f"one or more of {listed}, with commas between" if self.several else super().allowed

    def items(self, value: object) -> list[str]:
        if isinstance(value, list):
            return value
        return split_items(str(value)) if self.several else [str(value).strip()]

    def check(self, given: object) -> str:
        offered = {choice.lower(): choice for choice in self.choices}
        names = dict.fromkeys(item.lower() for item in self.items(given))
        if not names or names.keys() - offered.keys() or (len(names) > 1 and not self.several):
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r}.")
        chosen = [offered[name] for name in names]
        return join_items(chosen) if self.several else chosen[0]

    def say(self, value: Value) -> str:
        titles = dict(zip(self.choices, self.titles, strict=True))
        return ", ".join(titles.get(item, item) for item in self.items(value))


def choice(
    name: str, default: str, help: str, titles: Mapping[str, str], several: bool = False
) -> ChoiceOption:
    return ChoiceOption(name, default, "Lab", name.title(), help, several=several).adding(titles)


_CODE_TITLES = {name: code.title for name, code in (CODES | CONTROL_CODES).items()}
CODE = choice("code", "numerosity", "The networks' code.", _CODE_TITLES)
# Not the window's seed: that one belongs to the live network, and moves with the code.
SEED = option("seed", 0, "First network", "Its seed. The others have the next ones.", (0, MAX_SEED))


def codes_option(*default: str) -> ChoiceOption:
    """With no default named, the five codes."""
    chosen = ",".join(default or CODES)
    return choice("codes", chosen, "The codes to compare.", _CODE_TITLES, several=True)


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
