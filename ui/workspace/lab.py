"""The Lab: the experiment on show, each one's options, its run and its result."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from mentalbm.charts import Figure
from mentalbm.errors import InputError, unknown_name
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import CODE_OPTIONS, GROUP, ListOption, join_items, named_codes, offering
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lab.result import Result, Setup
from mentalbm.model.codes import Code
from mentalbm.model.earlier.registry import Model
from mentalbm.model.protocol import Network
from mentalbm.model.settings import MAX_SEED, Setting, Value
from mentalbm.model.training import train
from mentalbm.storage.lab_results import result_from_json, result_to_json

from ..figures.lab import result_figures
from ..figures.lab_words import plain_text
from .settling import Settling
from .state import Part, State, known
from .work import OpenWork
from .worker import Job, Worker

VIEWS = ("first", "second", "table", "method")
# Not the toolbar's seed: that one belongs to the live network, and moves with the code.
SEED = Setting(
    "seed", 0, GROUP, "First seed", "The networks have this seed and the next ones.", (0, MAX_SEED)
)


def declared_options(name: str, drawn: Iterable[str] = ()) -> dict[str, Setting]:
    """With these drawn codes on offer."""
    options = (*get_experiment(name).options, SEED)
    return {option.name: offering(option, drawn) for option in options}


def checked_options(
    name: str, options: Mapping[str, Any], drawn: Iterable[str] | None = None
) -> dict[str, Value]:
    """While the drawn codes are not known, as in a file that is being read, any name may be one."""
    declared = declared_options(name, named_codes(options) if drawn is None else drawn)
    for option in options:
        known("option", option, declared)
    return {option: declared[option].check(value) for option, value in options.items()}


def _with_codes(options: Mapping[str, Value], codes: list[str]) -> dict[str, Value]:
    """The options with these codes in place of those that they name. With none, the default."""
    chosen = {"code": "".join(codes), "codes": join_items(codes)}
    return {
        name: chosen.get(name, value)
        for name, value in options.items()
        if codes or name not in CODE_OPTIONS
    }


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


class Lab(Part):
    """Where a method takes an experiment's name, it defaults to the selected one."""

    progressed = Signal()

    def __init__(self, state: State, worker: Worker, settling: Settling) -> None:
        super().__init__(state)
        self._worker, self._settling = worker, settling
        self.selected = next(iter(experiments()))
        self.view = VIEWS[0]
        self.sign = 0  # the row of a card that its second view shows in full
        self.results: dict[str, Result] = {}  # outdated ones too; see `current`
        self.failures: dict[str, str] = {}
        self.queue: dict[str, Setup] = {}  # the first is running, and the others wait for it
        self.fraction = 0.0
        self.watching = ""  # the title of the model in training for the Settle page
        self._unknown: dict[str, Any] = {}  # results of a later version's experiments
        self._drawn_before = self.drawn
        self._job: Job | None = None
        self._watch_job: Job | None = None
        state.settings_changed.connect(lambda: self.failures.clear())
        state.codes_changed.connect(self._follow_renaming)

    @property
    def experiment(self) -> Experiment:
        return get_experiment(self.selected)

    @property
    def _options(self) -> Mapping[str, Mapping[str, Value]]:
        """Those that differ from the defaults. They are part of the work, so Undo knows them."""
        return self._state.work.lab_options

    @property
    def running(self) -> str:
        return next(iter(self.queue), "")

    @property
    def drawn(self) -> dict[str, Code]:
        """The user's codes that can be trained now."""
        return {name: code for name, code in self._state.codes.items() if code.matrix}

    def declared(self, name: str = "") -> dict[str, Setting]:
        return declared_options(name or self.selected, self.drawn)

    def defaults(self, name: str = "") -> dict[str, Value]:
        experiment = get_experiment(name or self.selected)
        return experiment.defaults(self._state.settings) | {SEED.name: SEED.default}

    def options(self, name: str = "") -> dict[str, Value]:
        """A drawn code that is gone is passed over, but remembered in case it comes back."""
        chosen = self._options.get(name or self.selected, {})
        offered = {choice for each in self.declared(name).values() for choice in each.choices}
        codes = [code for code in named_codes(chosen) if code in offered]
        return self.defaults(name) | _with_codes(chosen, codes)

    def setup(self, name: str = "") -> Setup:
        """What a run would use now. Refuses settings and options that do not go together."""
        options, experiment = self.options(name), get_experiment(name or self.selected)
        seed = options.pop(SEED.name)
        try:
            return experiment.setup(self._state.settings, seed, options, self.drawn.values())
        except InputError as error:
            raise InputError(plain_text(str(error))) from error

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
        return (
            result_figures(result, outdated=self.outdated(name), sign=self.sign) if result else []
        )

    def select(self, name: str) -> None:
        if get_experiment(name).name != self.selected:
            self.selected, self.view = name, VIEWS[0]
            self.changed.emit()

    def show(self, view: str) -> None:
        self.view = known("view of the Lab", view, VIEWS)
        self.changed.emit()

    def show_sign(self, place: int) -> None:
        self.sign = place
        self.show(VIEWS[1])

    def set_options(self, changes: Mapping[str, object], name: str = "") -> None:
        """Change some of an experiment's options, `seed` among them."""
        name = name or self.selected
        before, checked = self.options(name), checked_options(name, changes, self.drawn)
        after = before | checked
        for option in self.declared(name).values():
            parent = option.belongs_to if isinstance(option, ListOption) else ""
            if parent and after[parent] != before[parent] and option.name not in checked:
                after[option.name] = option.default
        self._adopt(name, after)

    def reset_options(self, name: str = "") -> None:
        if self._options.get(name := name or self.selected):
            with self._state.undoable("reset of the options"):
                self._adopt(name, {})

    def new_seeds(self, name: str = "") -> None:
        options = self.options(name)
        self.set_options({SEED.name: int(options[SEED.name]) + int(options["networks"])}, name)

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
        self.changed.emit()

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
                options[name] = checked_options(
                    name, {o: its[o] for o in declared_options(name) if o in its}
                )
            for name, result in results.items():
                if result.experiment != name:
                    raise InputError(f"the result of {name} belongs to another experiment.")
        except InputError as error:
            raise InputError(f"Cannot read the saved Lab: {error}") from error
        self.cancel()
        self.results, self.failures = results, {}
        self._state.put(lab_options=options)
        self._unknown = {name: data for name, data in stored.items() if name not in known}
        if results and self.selected not in results:
            self.selected, self.view = next(name for name in known if name in results), VIEWS[0]
        self.changed.emit()

    def _follow_renaming(self) -> None:
        """A code with the place and the patterns of an earlier one is that one, renamed."""
        now = {(code.place, code.matrix): name for name, code in self.drawn.items()}
        names = {n: now.get((c.place, c.matrix), n) for n, c in self._drawn_before.items()}
        self._drawn_before = self.drawn
        for name, its in self._options.items():
            renamed = _with_codes(its, [names.get(n, n) for n in named_codes(its)])
            self._state.put(lab_options={**self._options, name: renamed})

    def _follow_work(self, before: OpenWork) -> None:
        if self._options != before.lab_options:
            self.changed.emit()

    def _adopt(self, name: str, options: Mapping[str, Value]) -> None:
        defaults = self.defaults(name)
        changed = {option: each for option, each in options.items() if each != defaults[option]}
        if changed != self._options.get(name, {}):
            self.failures.pop(name, None)
            self._state.put(lab_options={**self._options, name: changed})

    def _advance(self) -> None:
        if self.queue and self._job is None:
            reports = get_experiment(self.running).reports(self.queue[self.running])
            self.fraction = 0
            self._job = self._worker.start(reports, self._received, self._ended)
        self.changed.emit()

    def _received(self, progress: Progress[Result]) -> None:
        self.fraction = progress.fraction
        if progress.partial:
            self.results[self.running] = progress.partial
            self.changed.emit()
            self._state.edited.emit()
        self.progressed.emit()

    def _ended(self, error: Exception | None) -> None:
        if error is not None:
            self.failures[self.running] = str(error) or "It stopped for an unknown reason."
        del self.queue[self.running]
        self._job = None
        self._advance()

    def _watch_ended(self, error: Exception | None) -> None:
        self._watch_job, self.watching = None, ""
        self.changed.emit()

    def _visit(self, title: str, progress: Progress[Network]) -> None:
        if progress.partial:
            self._settling.visit(progress.partial, title, (7, 8, None))
