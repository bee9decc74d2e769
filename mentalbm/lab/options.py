"""Options that several experiments share. An option is a `Setting` of the group "Lab"."""

from collections.abc import Mapping
from dataclasses import dataclass

from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, CONTROL_CODES
from mentalbm.model.families import MEAN_FIELD
from mentalbm.model.settings import Setting, Settings, Value

GROUP = "Lab"
MAX_NETWORKS = 100  # of each condition; all of them are kept until the experiment ends
MAX_ITEMS = 12  # in a list; more would not fit on an axis
EVERY_CODE = (*CODES, *CONTROL_CODES)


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
        parts = given if isinstance(given, list | tuple) else str(given).split(",")
        items = list(dict.fromkeys(filter(None, (str(part).strip().lower() for part in parts))))
        known = not self.choices or (items and set(items) <= set(self.choices))
        if not known or len(items) > MAX_ITEMS:
            raise InputError(f"{self.name} must be {self.allowed}, not {given!r}.")
        return ",".join(items)


def networks_option(default: int) -> Setting:
    help = "How many networks are trained for each condition."
    return Setting("networks", default, GROUP, "Networks", help, limits=(1, MAX_NETWORKS))


def codes_option(*default: str) -> ListOption:
    """With no default named, the five codes."""
    chosen = ",".join(default or CODES)
    return ListOption("codes", chosen, GROUP, "Codes", "The codes to compare.", choices=EVERY_CODE)


CODE_OPTION = Setting(
    "code", "numerosity", GROUP, "Code", "The code of the networks.", choices=EVERY_CODE
)


def mean_field_only(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` for experiments that mean nothing for another family of models."""
    if settings.preset not in MEAN_FIELD.presets:
        raise InputError(
            f"This experiment is about the mean-field network, not the preset {settings.preset}."
        )
    return settings


def ignore_settings(settings: Settings, options: Mapping[str, Value]) -> Settings:
    """A `prepare` that keeps the user's changes, which have no effect, out of the caption."""
    return Settings()
