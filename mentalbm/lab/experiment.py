"""How an experiment is declared, and how its input is checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from mentalbm.analysis.study import describe_seeds
from mentalbm.errors import InputError, unknown_name
from mentalbm.jobs.steps import Steps
from mentalbm.lab.options import CODE_OPTIONS, SEED, ChoiceOption, named_codes, option
from mentalbm.lab.result import Findings, Result, Setup
from mentalbm.model.codes import Code
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value

MAX_NETWORKS = 100  # of each condition; all of them are kept until the experiment ends


@dataclass(frozen=True)
class Experiment:
    name: str  # for `mentalbm lab NAME` and saved files
    order: int  # its place in lists, which have the first five in front
    title: str
    question: str
    method: str
    work: Callable[[Setup], Steps[Findings]]  # its partial results have only charts
    options: tuple[Setting, ...] = ()  # beside `networks` and `seed`
    networks: int = 5  # by default
    # The settings that it really runs under, from a setup with the user's. It may raise InputError,
    # to refuse a combination before anything is trained. None if no setting applies to its models.
    prepare: Callable[[Setup], Settings] | None = lambda setup: setup.settings
    mean_field_only: bool = False
    addition_only: bool = False
    # Defaults that depend on the user's settings, in place of those declared.
    usual: Callable[[Settings], Mapping[str, Value]] = lambda _: {}
    # The models that Settle can show. `create(setup.seed)` starts the first network of each.
    watchable: Callable[[Setup], Iterable[Model]] = lambda _: ()
    offered: bool = True  # by the window; if not, it is listed there only once it has a result

    def declared(self, drawn: Iterable[str] = ()) -> dict[str, Setting]:
        """All its options by name, with these drawn codes on offer."""
        help = "How many are trained for each condition."
        networks = option("networks", self.networks, "Networks", help, (1, MAX_NETWORKS))
        declared = {setting.name: setting for setting in (*self.options, networks, SEED)}
        for name, setting in declared.items():
            if isinstance(setting, ChoiceOption) and name in CODE_OPTIONS:
                declared[name] = setting.adding({code: code for code in drawn})
        return declared

    def defaults(self, settings: Settings) -> dict[str, Value]:
        declared = {name: setting.default for name, setting in self.declared().items()}
        return {**declared, **self.usual(settings)}

    def checked(self, options: Mapping[str, object], drawn: Iterable[str]) -> dict[str, Value]:
        declared = self.declared(drawn)
        if unknown := [name for name in options if name not in declared]:
            raise unknown_name("option", unknown[0], declared)
        return {name: declared[name].check(value) for name, value in options.items()}

    def setup(
        self, settings: Settings, options: Mapping[str, object] = {}, drawn: Iterable[Code] = ()
    ) -> Setup:
        """Check the input, and fill in the options that were not given. They may name `drawn`."""
        own: dict[str, Code] = {}
        for code in dict.fromkeys(drawn):
            if code.name.lower() in map(str.lower, own):
                raise InputError(f"Two different codes are called “{code.name}”. Rename one.")
            own[code.name] = code
        if self.mean_field_only and settings.origin.dual_code:
            raise InputError(f"This experiment is not about the model “{settings.origin.title}”.")
        if self.addition_only and settings.operation != "addition":
            raise InputError(f"This experiment's people did addition, not {settings.operation}.")
        values = self.defaults(settings) | self.checked(options, own)
        chosen = tuple(own[name] for name in named_codes(values) if name in own)
        seed = int(values.pop(SEED.name))
        setup = Setup(settings, values, seed, int(values["networks"]), chosen)
        setup = replace(setup, settings=self.prepare(setup) if self.prepare else Settings())
        for code in chosen:
            create_network(code, setup.settings, 0)  # or a refusal, as for multiplication
        return setup

    def in_words(self, setup: Setup) -> str:
        """What a run uses, in the window's words."""
        given = {name: value for name, value in setup.options.items() if name != "networks"}
        options = (f"{label}: {value}" for label, value in self._said(given).items() if value)
        model = [setup.settings.in_words()] if self.prepare else []
        return "; ".join([*model, *options, describe_seeds(setup.seeds, "network")])

    def why_outdated(self, result: Result, now: Setup) -> str:
        """What has changed since its run, in the window's words."""
        then = result.setup
        if not result.repeatable:
            return "an earlier version of MentalBM made it"
        if then.settings.preset != now.settings.preset:  # which brings many changes of its own
            return f"the model was “{then.settings.origin.title}”"
        old, new = (
            self._said({**setup.settings.values(), **setup.options, SEED.name: setup.seed})
            for setup in (then, now)
        )
        changes = [
            f"{label} was {old.get(label) or 'not set'} and is now {value or 'not set'}"
            for label, value in new.items()
            if old.get(label) != value
        ]
        edited = [f"the code “{code.name}” was edited" for code in {*now.drawn} - {*then.drawn}]
        return ", ".join(changes or sorted(edited)) or "its options have changed"

    def _said(self, values: Mapping[str, Value]) -> dict[str, str]:
        """By label. A result from a later version may have options that are unknown here."""
        known = SETTINGS | self.declared()
        return {
            known[name].label: known[name].say(values[name]) for name in values if name in known
        }
