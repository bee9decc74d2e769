"""The presets: named sets of values. A model does what its values say, whatever it is called."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Value = bool | int | float | str


@dataclass(frozen=True)
class Preset:
    title: str
    about: str
    values: Mapping[str, Value] = field(default_factory=dict)  # those that are not the defaults
    caveat: str = ""  # one sentence, which goes wherever its results do
    tuned: bool = False  # we searched for values under which numerosity slows down
    dual_code: bool = False  # it runs the dual-code model, which was fitted to people


_TUNED = "We chose the settings so that numerosity would slow down, and small changes can break it."

DEFAULT_PRESET, HUMANLIKE = "connected", "humanlike"
PRESETS = {
    DEFAULT_PRESET: Preset(
        "The paper's machine",
        "Every unit is linked to every other. A tutor steps in where reading fails.",
        {
            "hidden_units": 64,
            "visible_links": "all",
            "hidden_links": True,
            "initial_weights": 0.01,
            "visible_bias": -1.0,
            "hidden_bias": 3.0,
            "learning_rate": 0.1,
            "momentum": 0.9,
            "weight_decay": 0.0002,
            "max_epochs": 400,
            "stop_at_mastery": False,
            "tutor_epochs": 1500,
            "settle_rate": 0.5,
        },
        _TUNED,
        tuned=True,
    ),
    "standard": Preset(
        "Fewer links",
        "No links within a number or among hidden units, and no tutor.",
        caveat=_TUNED,
        tuned=True,
    ),
    "noisy": Preset(
        "Fewer links, noisy learning",
        "Fewer links, and the hidden units fire at random while it learns.",
        {"rule": "sampled-cd"},
        _TUNED,
        tuned=True,
    ),
    "supervised": Preset(
        "Taught the answers",
        "A control: it is corrected on every answer, so that every code learns.",
        {
            "rule": "supervised",
            "hidden_units": 48,
            "learning_rate": 1.5,
            "weight_decay": 0.0001,
            "initial_weights": 0.2,
            "visible_bias": -2.0,
        },
    ),
    HUMANLIKE: Preset(
        "Fitted to people",
        "Our own model, in which a number is both a name and an amount.",
        {
            "hidden_units": 39,
            "visible_bias": 0.9,
            "hidden_bias": -3.9,
            "learning_rate": 0.99,
            "momentum": 0.91,
            "weight_decay": 0.00084,
            "max_epochs": 130,
            "stop_at_mastery": False,
            "settle_rate": 0.45,
            "threshold": 0.046,
            "max_steps": 300,  # not fitted: room for a slower settle_rate
        },
        "We built the size and tie effects into this model and fitted it to people, so its match "
        "to them is no evidence for it.",
        dual_code=True,
    ),
}
