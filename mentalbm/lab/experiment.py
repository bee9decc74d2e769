"""How an experiment is declared, and how it is run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from mentalbm.analysis.study import describe_seeds
from mentalbm.errors import InputError, unknown_name
from mentalbm.jobs.steps import Progress, Steps, relay
from mentalbm.lab.options import CODE_OPTIONS, ChoiceOption, ignore_settings, named_codes
from mentalbm.lab.result import Findings, Result, Setup
from mentalbm.model.codes import Code
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value, check_seed


@dataclass(frozen=True)
class Experiment:
    name: str  # for `mentalbm lab NAME` and saved files
    order: int  # its place in lists, which have the first five in front
    title: str
    question: str
    method: str
    options: tuple[Setting, ...]  # one of them is `networks`
    work: Callable[[Setup], Steps[Findings]]
    # The settings that it really runs under, from the user's and the checked options. It may
    # raise InputError, to refuse a combination before anything is trained.
    prepare: Callable[[Settings, Mapping[str, Value]], Settings] = lambda settings, _: settings
    # Defaults that depend on the user's settings, in place of those declared.
    usual: Callable[[Settings], Mapping[str, Value]] = lambda _: {}
    # The models that Settle can show. `create(setup.seed)` starts the first network of each.
    watchable: Callable[[Setup], Iterable[Model]] = lambda _: ()
    offered: bool = True  # by the window; if not, it is listed there only once it has a result

    def declared(self, drawn: Iterable[str] = ()) -> dict[str, Setting]:
        """Its options by name, with these drawn codes on offer."""
        titles = {name: name for name in drawn}
        return {
            option.name: option.adding(titles)
            if isinstance(option, ChoiceOption) and option.name in CODE_OPTIONS
            else option
            for option in self.options
        }

    def defaults(self, settings: Settings) -> dict[str, Value]:
        return {option.name: option.default for option in self.options} | dict(self.usual(settings))

    def setup(
        self,
        settings: Settings,
        seed: object = 0,
        options: Mapping[str, object] | None = None,
        drawn: Iterable[Code] = (),
    ) -> Setup:
        """Check the input, and fill in the options that were not given. They may name `drawn`."""
        own: dict[str, Code] = {}
        for code in dict.fromkeys(drawn):
            if code.name.lower() in map(str.lower, own):
                raise InputError(f"Two different codes are called “{code.name}”. Rename one.")
            own[code.name] = code
        declared, values = self.declared(own), self.defaults(settings)
        for name, value in (options or {}).items():
            if name not in declared:
                raise unknown_name("option", name, declared)
            values[name] = declared[name].check(value)
        used = self.prepare(settings, values)
        chosen = tuple(own[name] for name in named_codes(values) if name in own)
        for code in chosen:
            create_network(code, used, 0)  # or a refusal, as for multiplication
        networks = int(values["networks"])
        return Setup(used, MappingProxyType(values), check_seed(seed), networks, chosen)

    def reports(self, setup: Setup) -> Steps[Result]:
        """Run it. The fraction done never falls, even if the work has to start again.

        A partial result has only charts.
        """
        furthest = 0.0
        so_far: Result | None = None

        def onward(progress: Progress[Findings]) -> Progress[Result]:
            nonlocal furthest, so_far
            furthest = max(furthest, progress.fraction)
            if progress.partial and not (so_far and so_far.findings is progress.partial):
                so_far = Result(self.name, setup, progress.partial)
            return Progress(furthest, so_far)

        return Result(self.name, setup, (yield from relay(self.work(setup), onward)))

    def in_words(self, setup: Setup) -> str:
        """What a run uses, in the window's words."""
        model = "" if self.prepare is ignore_settings else setup.settings.in_words()
        options = (
            ": ".join(self._say(name, value))
            for name, value in setup.options.items()
            if name != "networks" and value != ""
        )
        return "; ".join(filter(None, [model, *options, describe_seeds(setup.seeds, "network")]))

    def why_outdated(self, result: Result, now: Setup) -> str:
        """What has changed since its run, in the window's words."""
        if not result.repeatable:
            return "an earlier version of MentalBM made it"
        then = result.setup

        def said(setup: Setup) -> dict[str, str]:
            # Another preset brings many changes of its own.
            settings = (
                setup.settings.values() if then.settings.preset == now.settings.preset else {}
            )
            values = {**settings, **setup.options, "the first network": setup.seed}
            model = {"the model": f"“{setup.settings.origin.title}”"}
            return model | dict(map(self._say, values, values.values()))

        old, new = said(then), said(now)
        changes = [
            f"{label} was {old.get(label, 'not set')} and is now {value}"
            for label, value in new.items()
            if old.get(label) != value
        ]
        edited = {code.name for code in then.drawn} & {
            code.name for code in now.drawn if code not in then.drawn
        }
        changes += [f"the code “{name}” was edited" for name in sorted(edited)]
        return ", ".join(changes) or "its options have changed"

    def _say(self, name: str, value: Value) -> tuple[str, str]:
        """A label and a value. A result from a later version may have options unknown here."""
        setting = self.declared().get(name) or SETTINGS.get(name)
        return (setting.label, setting.say(value)) if setting else (name, str(value))
