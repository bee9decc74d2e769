"""How an experiment is declared, and how it is run."""

from collections import deque
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from time import monotonic
from types import MappingProxyType

from mentalbm.errors import unknown_name
from mentalbm.jobs.parallel import HEARTBEAT
from mentalbm.jobs.steps import Progress
from mentalbm.lab.result import Findings, Result, Setup
from mentalbm.model.settings import Setting, Settings, Value, check_seed

# An experiment's own work. It yields the fraction done, at least once a heartbeat.
Work = Generator[float, None, Findings]


@dataclass(frozen=True)
class Experiment:
    name: str  # for `mentalbm lab NAME` and saved files
    order: int  # its place in lists
    title: str
    question: str
    method: str
    options: tuple[Setting, ...]  # one of them is `networks`
    work: Callable[[Setup], Work]
    # The settings that it really runs under, from the user's and the checked options. It may
    # raise InputError, to refuse a combination before anything is trained.
    prepare: Callable[[Settings, Mapping[str, Value]], Settings] = lambda settings, _: settings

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

    def run(
        self, settings: Settings, seed: object = 0, options: Mapping[str, object] | None = None
    ) -> Generator[Progress[Result], None, None]:
        """Report about every 50 ms. Close it to cancel. Bad options are refused at the call."""
        return self.reports(self.setup(settings, seed, options))

    def finish(
        self, settings: Settings, seed: object = 0, options: Mapping[str, object] | None = None
    ) -> Result:
        """Run it, and return only when it is done."""
        result = deque(self.run(settings, seed, options), maxlen=1).pop().partial
        assert result is not None
        return result

    def reports(self, setup: Setup) -> Generator[Progress[Result], None, None]:
        """As `run`, for a setup that has been checked."""
        fraction, due = 0.0, monotonic()
        with closing(self.work(setup)) as work:
            while True:
                try:
                    fraction = max(fraction, min(next(work), 1.0))
                except StopIteration as end:
                    findings = end.value
                    break
                if monotonic() >= due:
                    yield Progress(fraction)
                    # Under a heartbeat, so that none of a study's own reports is skipped.
                    due = monotonic() + 0.8 * HEARTBEAT
        yield Progress(1.0, Result(self.name, setup, findings))
