"""The Lab: the experiment on show, each one's options, its run and its result."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from mentalbm.errors import InputError, unknown_name
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import GROUP, ListOption
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lab.result import Result, Setup
from mentalbm.model.earlier.registry import Model
from mentalbm.model.protocol import Network
from mentalbm.model.settings import MAX_SEED, Setting, Value
from mentalbm.model.training import train
from mentalbm.storage.lab_results import result_from_json, result_to_json

from ..figures.lab import result_figures
from ..figures.spec import Figure
from .settling import Settling
from .state import State, known
from .worker import Job, Worker

VIEWS = ("first", "second", "table", "method")
# Not the toolbar's seed: that one belongs to the live network, and moves with the code.
SEED = Setting(
    "seed", 0, GROUP, "First seed", "The networks have this seed and the next ones.", (0, MAX_SEED)
)


def declared_options(name: str) -> dict[str, Setting]:
    return {option.name: option for option in (*get_experiment(name).options, SEED)}


def _checked(name: str, options: Mapping[str, object]) -> dict[str, Value]:
    declared = declared_options(name)
    for option in options:
        known("option", option, declared)
    return {option: declared[option].check(value) for option, value in options.items()}


def _by_name(saved: object, what: str) -> dict[str, Any]:
    if not isinstance(saved, Mapping):
        raise InputError(f"Cannot read the saved Lab: {what} must be a set of named values.")
    return dict(saved)


def _train(model: Model, seed: int) -> Steps[Network]:
    for snapshots in train([model.create(seed)]):
        if snapshots and snapshots[0].final:
            break
        yield Progress(0)
    return snapshots[0].network


class Lab:
    """Where a method takes an experiment's name, it defaults to the selected one."""

    def __init__(self, state: State, worker: Worker, settling: Settling) -> None:
        self._state, self._worker, self._settling = state, worker, settling
        self.selected = next(iter(experiments()))
        self.view = VIEWS[0]
        self.results: dict[str, Result] = {}  # outdated ones too; see `current`
        self.failures: dict[str, str] = {}
        self.queue: dict[str, Setup] = {}  # the first is running, and the others wait for it
        self.fraction = 0.0
        self.watching = ""  # the title of the model in training for the Settle page
        self._options: dict[str, dict[str, Value]] = {}  # those that differ from the defaults
        self._unknown: dict[str, Any] = {}  # results of a later version's experiments
        self._job: Job | None = None
        self._watch_job: Job | None = None
        state.changed.connect(self._follow)

    @property
    def experiment(self) -> Experiment:
        return get_experiment(self.selected)

    @property
    def running(self) -> str:
        return next(iter(self.queue), "")

    def options(self, name: str = "") -> dict[str, Value]:
        name = name or self.selected
        defaults = {option: each.default for option, each in declared_options(name).items()}
        return defaults | self._options.get(name, {})

    def setup(self, name: str = "") -> Setup:
        """What a run would use now. Refuses settings and options that do not go together."""
        options = self.options(name)
        seed = options.pop(SEED.name)
        return get_experiment(name or self.selected).setup(self._state.settings, seed, options)

    def obstacle(self, name: str = "") -> str:
        """Why it cannot run as things are, if it cannot."""
        try:
            self.setup(name)
        except InputError as error:
            return str(error)
        return ""

    def current(self, name: str = "") -> Result | None:
        """Its result, if that was made under the present settings and options."""
        result = self.results.get(name or self.selected)
        fits = result and not self.obstacle(name) and result.setup == self.setup(name)
        return result if fits else None

    def outdated(self, name: str = "") -> bool:
        return (name or self.selected) in self.results and not self.current(name)

    def figures(self, name: str = "") -> list[Figure]:
        """Its charts, then its table; none without a result. Captions say how it was made."""
        result = self.results.get(name or self.selected)
        return result_figures(result, outdated=self.outdated(name)) if result else []

    def select(self, name: str) -> None:
        if get_experiment(name).name != self.selected:
            self.selected, self.view = name, VIEWS[0]
            self._state.announce("lab")

    def show(self, view: str) -> None:
        self.view = known("view of the Lab", view, VIEWS)
        self._state.announce("lab")

    def set_options(self, changes: Mapping[str, object]) -> None:
        """Change some of the selected experiment's options, `seed` among them."""
        before, checked = self.options(), _checked(self.selected, changes)
        after = before | checked
        for name, option in declared_options(self.selected).items():
            parent = option.belongs_to if isinstance(option, ListOption) else ""
            if parent and after[parent] != before[parent] and name not in checked:
                after[name] = option.default
        self._adopt(after)

    def reset_options(self) -> None:
        self._adopt({})

    def new_seeds(self) -> None:
        options = self.options()
        self.set_options({SEED.name: int(options[SEED.name]) + int(options["networks"])})

    def run(self) -> None:
        """Run the selected experiment, as soon as any that were started before it have ended."""
        name, setup = self.selected, self.setup()
        self.cancel(name)
        self.failures.pop(name, None)
        self.queue[name] = setup
        self._advance()

    def ensure(self) -> None:
        """Run it only if it has no current result, and none is on the way."""
        setup = self.setup()
        if self.queue.get(self.selected, setup) != setup:
            self.cancel(self.selected)  # it would replace the result with an outdated one
        if not self.current() and self.selected not in self.queue:
            self.run()

    def cancel(self, name: str = "") -> None:
        """Stop one experiment, or with no name all that the Lab is doing. Old results stay."""
        if self._job and name in ("", self.running):
            self._job.cancel()
            self._job = None
        self.queue = {each: setup for each, setup in self.queue.items() if name not in ("", each)}
        if not name:
            self.stop_watching()
        self._advance()

    def models(self) -> dict[str, Model]:
        """Those of the selected experiment that can be watched on the Settle page."""
        if self.obstacle():
            return {}
        return {model.name: model for model in self.experiment.watchable(self.setup())}

    def watch(self, model: str) -> None:
        """Train the model's first network, and open it on the Settle page."""
        if model not in (models := self.models()):
            raise unknown_name("model", model, models)
        self.stop_watching()
        self.watching, seed = models[model].title, self.setup().seed
        self._watch_job = self._worker.start(
            _train(models[model], seed),
            partial(self._visit, self.watching),
            self._watch_ended,
        )
        self._state.announce("lab")

    def stop_watching(self) -> None:
        if self._watch_job:
            self._watch_job.cancel()
            self._watch_ended(None)

    def saved(self) -> Mapping[str, Any]:
        """Plain data for a saved file; empty while there is nothing to keep."""
        results = {name: result_to_json(result) for name, result in self.results.items()}
        options = {name: dict(its) for name, its in self._options.items() if its}
        parts = {"options": options, "results": results | self._unknown}
        return {part: content for part, content in parts.items() if content}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take over what `saved()` gave. If it cannot be read, nothing changes."""
        parts, known = _by_name(saved, "it"), experiments()
        stored = _by_name(parts.get("results", {}), "its results")
        results = {name: result_from_json(data) for name, data in stored.items() if name in known}
        options = {
            name: _by_name(its, f"the options of {name}")
            for name, its in _by_name(parts.get("options", {}), "its options").items()
            if name in known
        }
        try:
            for name, its in options.items():  # a later version may have more of them
                options[name] = _checked(
                    name, {o: its[o] for o in declared_options(name) if o in its}
                )
            for name, result in results.items():
                if result.experiment != name:
                    raise InputError(f"the result of {name} belongs to another experiment.")
        except InputError as error:
            raise InputError(f"Cannot read the saved Lab: {error}") from error
        self.cancel()
        self.results, self._options, self.failures = results, options, {}
        self._unknown = {name: data for name, data in stored.items() if name not in known}
        if results and self.selected not in results:
            self.selected, self.view = next(name for name in known if name in results), VIEWS[0]
        self._state.announce("lab")

    def _follow(self, topic: str) -> None:
        if topic == "settings":
            self.failures.clear()

    def _adopt(self, options: Mapping[str, Value]) -> None:
        declared = declared_options(self.selected)
        changed = {name: each for name, each in options.items() if each != declared[name].default}
        if changed != self._options.get(self.selected, {}):
            self._options[self.selected] = changed
            self.failures.pop(self.selected, None)
            self._state.announce("lab", edited=True)

    def _advance(self) -> None:
        if self.queue and self._job is None:
            reports = get_experiment(self.running).reports(self.queue[self.running])
            self.fraction = 0
            self._job = self._worker.start(reports, self._received, self._ended)
        self._state.announce("lab")

    def _received(self, progress: Progress[Result]) -> None:
        self.fraction = progress.fraction
        if progress.partial:
            self.results[self.running] = progress.partial
            self._state.announce("lab", edited=True)
        self._state.announce("lab progress")

    def _ended(self, error: Exception | None) -> None:
        if error is not None:
            self.failures[self.running] = str(error) or "It stopped for an unknown reason."
        del self.queue[self.running]
        self._job = None
        self._advance()

    def _watch_ended(self, error: Exception | None) -> None:
        self._watch_job, self.watching = None, ""
        self._state.announce("lab")

    def _visit(self, title: str, progress: Progress[Network]) -> None:
        if progress.partial:
            self._settling.visit(progress.partial, title, (7, 8, None))
