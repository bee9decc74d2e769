"""Every setting, declared once. The drawer, --set, saved files and the docs derive from this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from mentalbm.errors import InputError, unknown_name
from mentalbm.model.numerals import read_number
from mentalbm.model.presets import DEFAULT_PRESET, PRESETS, Preset, Value

MAX_EPOCHS = 100_000  # of one phase
LAST_EPOCH = 2 * MAX_EPOCHS  # of reading and tutoring together
MAX_TRIALS = 1000
MAX_SEED = 2**31 - 1
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Setting:
    name: str
    default: Value
    group: str  # Facts, Network, Learning or Recall
    label: str
    help: str
    limits: tuple[float, float] = (0, 0)
    choices: tuple[str, ...] = ()
    unit: str = ""
    titles: tuple[str, ...] = ()  # the choices in plain words

    @property
    def stage(self) -> str:
        """A recall setting re-measures existing weights; a training setting needs new ones."""
        return "recall" if self.group == "Recall" else "training"

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {show(self.limits[0])} to {show(self.limits[1])}"

    def say(self, value: Value) -> str:
        """The value in the window's words."""
        if isinstance(value, bool):
            return "on" if value else "off"
        return dict(zip(self.choices, self.titles, strict=False)).get(str(value), show(value))

    def nearest(self, number: float) -> Value:
        """Within its limits, and rounded down if it must be whole."""
        return type(self.default)(min(max(number, self.limits[0]), self.limits[1]))

    def check(self, given: object) -> Value:
        """The given value, or the text for it, as this setting's own type."""
        text = str(given).strip().lower()
        if isinstance(self.default, bool):
            if text in _TRUTH:
                return _TRUTH[text]
        elif self.choices:
            if text in self.choices:
                return text
            if text in self.titles:
                return self.choices[self.titles.index(text)]
        elif self.limits[0] <= (number := read_number(given)) <= self.limits[1]:
            if isinstance(self.default, float):
                return number
            if number.is_integer():
                return int(number)
        raise InputError(f"{self.name} must be {self.allowed}, not {given!r}.")


def show(value: Value) -> str:
    """A value as --set takes it."""
    if isinstance(value, float):
        return f"{value:.10f}".rstrip("0").rstrip(".")
    return str(value).lower()


def _setting(default: Value, group: str, label: str, help: str, **more: Any) -> Any:
    return field(default=default, metadata={"group": group, "label": label, "help": help, **more})


@dataclass(frozen=True)
class Settings:
    """Resolved, checked settings. Make them with `resolve`, and change them with `updated`.

    The fields' defaults never change: a saved file that lacks a later setting gets them.
    """

    preset: str = "standard"

    # fmt: off
    hidden_units: int = _setting(
        32, "Network", "Hidden units", "Size of the hidden layer.", limits=(0, 512), unit="units")
    visible_links: str = _setting(
        "between-fields", "Network", "Links among number units",
        "Which visible units, those that hold the numbers, are linked to each other directly.",
        choices=("between-fields", "none", "all"), titles=("across numbers", "none", "all"))
    hidden_links: bool = _setting(
        False, "Network", "Links among hidden units", "Link the hidden units to each other.")
    initial_weights: float = _setting(
        0.1, "Network", "Size of first weights",
        "Standard deviation of the random weights at the start.", limits=(0, 10))
    visible_bias: float = _setting(
        0.0, "Network", "First bias of number units",
        "Bias of every visible unit at the start.", limits=(-10, 10))
    hidden_bias: float = _setting(
        -2.0, "Network", "First bias of hidden units",
        "Bias of every hidden unit at the start.", limits=(-10, 10))

    rule: str = _setting(
        "mean-field-cd", "Learning", "Learning rule",
        "How the sleep phase is made: the whole fact is reconstructed from the hidden "
        "activities (mean-field-cd) or from a binary sample of them (sampled-cd), or the result "
        "is recalled from the operands (supervised).",
        choices=("mean-field-cd", "sampled-cd", "supervised"),
        titles=("the paper's rule", "with noise", "taught answers"))
    learning_rate: float = _setting(
        1.0, "Learning", "Learning rate", "Size of each epoch's change to the weights.",
        limits=(0.0001, 100))
    momentum: float = _setting(
        0.5, "Learning", "Momentum", "Share of the last change that carries over to the next.",
        limits=(0, 0.99))
    weight_decay: float = _setting(
        0.0005, "Learning", "Weight decay", "How strongly weights are pulled toward zero.",
        limits=(0, 1))
    max_epochs: int = _setting(
        1500, "Learning", "Longest reading", "Reading the table stops after this many epochs.",
        limits=(1, MAX_EPOCHS), unit="epochs")
    stop_at_mastery: bool = _setting(
        True, "Learning", "Stop at mastery",
        "Stop reading once every trained fact is recalled rightly (tested every 10 epochs).")
    tutor_epochs: int = _setting(
        0, "Learning", "Longest tutoring",
        "A network that does not know the table after reading is tutored until it does, for at "
        "most this many epochs. With 0 there is no tutor.", limits=(0, MAX_EPOCHS), unit="epochs")
    forced_tutor_epochs: int = _setting(
        0, "Learning", "Forced tutoring",
        "A control: every network reads to the end and is then tutored for at least this many "
        "epochs, even if it knows the table.", limits=(0, MAX_EPOCHS), unit="epochs")

    settle_rate: float = _setting(
        0.25, "Recall", "Settling rate",
        "How far a free unit moves toward its target in one step.", limits=(0.01, 1))
    threshold: float = _setting(
        0.03, "Recall", "Threshold",
        "The network has settled when a step changes it by less than this.",
        limits=(0.00001, 10))
    change_measure: str = _setting(
        "sum", "Recall", "Change measured on",
        "A step's change is the sum over the free units, or the largest of them.",
        choices=("sum", "max"), titles=("all units", "the fastest unit"))
    start_activity: float = _setting(
        0.0, "Recall", "Starting activity", "Activity of the free visible units at the start.",
        limits=(0, 1))
    max_steps: int = _setting(
        100, "Recall", "Longest recall", "Not settled after this many steps is no answer.",
        limits=(2, 1000), unit="steps")
    input_noise: float = _setting(
        0.0, "Recall", "Input noise",
        "On each trial, every clamped unit's activity is off by a random share of itself, with "
        "this standard deviation. Times and errors then vary from trial to trial.", limits=(0, 1))
    suggestion: float = _setting(
        0.1, "Recall", "Pull of a proposed answer",
        "How strongly the 16 of 7 + 8 = 16 pulls on the result. The rule and its strength are "
        "ours, not the paper's. With 0, judging equals recalling.", limits=(0, 5))

    operation: str = _setting(
        "addition", "Facts", "Operation",
        "The table to learn. Multiplication needs the supervised preset to be learnt fully.",
        choices=("addition", "multiplication"))
    frequency: str = _setting(
        "uniform", "Facts", "Practice",
        "How often each fact is practised: all alike, or from 7 times (smallest sum) down to "
        "once (largest sum).", choices=("uniform", "small-facts"),
        titles=("all facts alike", "small facts more"))
    tie_weight: float = _setting(
        1.0, "Facts", "Practice of ties", "Ties such as 7 + 7 are practised this much more often.",
        limits=(0.1, 20), unit="×")
    small_first_epochs: int = _setting(
        0, "Facts", "Small facts first",
        "Facts join the training in order of their sum over this many epochs. With 0, all are "
        "there from the start.", limits=(0, MAX_EPOCHS), unit="epochs")
    held_out: float = _setting(
        0.0, "Facts", "Facts left out",
        "Share of the facts that is never trained, both orders together, drawn by the seed.",
        limits=(0, 0.9))
    # fmt: on

    @property
    def origin(self) -> Preset:
        """The preset that they were changed from."""
        return PRESETS[self.preset]

    @property
    def longest_tutoring(self) -> int:
        return max(self.tutor_epochs, self.forced_tutor_epochs)

    def updated(self, changes: Mapping[str, object]) -> "Settings":
        checked: dict[str, Any] = {
            name: get_setting(name).check(value) for name, value in changes.items()
        }
        return replace(self, **checked)

    def with_recall(self, changes: Mapping[str, object]) -> "Settings":
        """As `updated`, for weights that stay as they are."""
        for name in changes:
            if get_setting(name).stage != "recall":
                names = ", ".join(self.values("recall"))
                raise InputError(
                    f"{name} needs new training. These can be measured again: {names}."
                )
        return self.updated(changes)

    def values(self, stage: str | None = None) -> dict[str, Value]:
        """All settings by name, or only the "training" or the "recall" ones."""
        return {
            s.name: getattr(self, s.name) for s in SETTINGS.values() if stage in (None, s.stage)
        }

    def record(self) -> dict[str, Value]:
        """The preset and every setting, as an export's metadata holds them."""
        return {"preset": self.preset, **self.values()}

    def changes(self, since: "Settings | None" = None) -> dict[str, Value]:
        """The settings that differ from those given, or else from the preset."""
        usual = vars(since) if since else {**_DEFAULTS, **self.origin.values}
        return {name: value for name, value in self.values().items() if value != usual[name]}

    def describe(self) -> str:
        """In the public names, for commands."""
        changes = [f"{name}={show(value)}" for name, value in self.changes().items()]
        return ", ".join([self.preset, *changes])

    def changes_in_words(self, since: "Settings | None" = None) -> str:
        changed = ((SETTINGS[name], value) for name, value in self.changes(since).items())
        return ", ".join(f"{setting.label} {setting.say(value)}" for setting, value in changed)

    def in_words(self) -> str:
        """As `describe`, but in the window's words."""
        return ", ".join(filter(None, [self.origin.title, self.changes_in_words()]))


SETTINGS = {
    entry.name: Setting(entry.name, getattr(Settings, entry.name), **entry.metadata)
    for entry in fields(Settings)
    if entry.metadata
}
_DEFAULTS = {name: setting.default for name, setting in SETTINGS.items()}


def get_setting(name: str) -> Setting:
    if name not in SETTINGS:
        raise unknown_name("setting", name, SETTINGS)
    return SETTINGS[name]


def resolve(preset: str = DEFAULT_PRESET, changes: Mapping[str, object] | None = None) -> Settings:
    if preset not in PRESETS:
        raise unknown_name("preset", preset, PRESETS)
    return Settings(preset).updated({**PRESETS[preset].values, **(changes or {})})


def parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    """["threshold=0.1"] as {"threshold": "0.1"}."""
    changes = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"Write a setting as NAME=VALUE, not {assignment!r}.")
        changes[name.strip()] = value
    return changes


def whole_number(name: str, given: object, lowest: int, highest: int) -> int:
    """Check a count or a seed the way settings are checked."""
    return int(Setting(name, lowest, "", "", "", (lowest, highest)).check(given))


def check_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)
