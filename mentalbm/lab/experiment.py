"""How an experiment is declared, and how it is run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from mentalbm.errors import unknown_name
from mentalbm.jobs.steps import Progress, Steps, relay
from mentalbm.lab.result import Findings, Result, Setup
from mentalbm.model.earlier.registry import Model
from mentalbm.model.settings import Setting, Settings, Value, check_seed


@dataclass(frozen=True)
class Experiment:
    name: str  # for `mentalbm lab NAME` and saved files
    order: int  # its place in lists
    title: str
    question: str
    method: str
    options: tuple[Setting, ...]  # one of them is `networks`
    work: Callable[[Setup], Steps[Findings]]
    # The settings that it really runs under, from the user's and the checked options. It may
    # raise InputError, to refuse a combination before anything is trained.
    prepare: Callable[[Settings, Mapping[str, Value]], Settings] = lambda settings, _: settings
    # The models that Settle can show. `create(setup.seed)` starts the first network of each.
    watchable: Callable[[Setup], Iterable[Model]] = lambda _: ()

    def setup(
        self, settings: Settings, seed: object = 0, options: Mapping[str, object] | None = None
    ) -> Setup:
        """Check the input, and fill in the options that were not given."""
        declared = {option.name: option for option in self.options}
        values = {name: option.default for name, option in declared.items()}
        for name, value in (options or {}).items():
            if name not in declared:
                raise unknown_name("option", name, declared)
            values[name] = declared[name].check(value)
        used = self.prepare(settings, values)
        return Setup(used, MappingProxyType(values), check_seed(seed), int(values["networks"]))

    def reports(self, setup: Setup) -> Steps[Result]:
        """Run it. The fraction done never falls, even if the work has to start again."""
        furthest = 0.0

        def onward(progress: Progress[Findings]) -> Progress[Result]:
            nonlocal furthest
            furthest = max(furthest, progress.fraction)
            return Progress(furthest)

        return Result(self.name, setup, (yield from relay(self.work(setup), onward)))
