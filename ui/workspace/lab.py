"""The Lab: the experiment on show, each one's options, its run and its result."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mentalbm.charts import Figure
from mentalbm.errors import InputError, unknown_name
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import GROUP, ListOption, named_codes, with_codes
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lab.result import Result, Setup
from mentalbm.model.codes import Code
from mentalbm.model.earlier.registry import Model
from mentalbm.model.protocol import Network
from mentalbm.model.settings import MAX_SEED, Setting, Value
from mentalbm.model.training import train
from mentalbm.storage.lab_results import result_from_json, result_to_json

from ..figures.lab import result_figures
from .computation import Computation, after_changes
from .settling import Settling
from .state import Part, State, known
from .work import OpenWork
from .worker import Worker

FIRST, SECOND, TABLE, METHOD = VIEWS = ("first", "second", "table", "method")
# Not the window's seed: that one belongs to the live network, and moves with the code.
SEED = Setting(
    "seed", 0, GROUP, "First network", "Its seed. The others have the next ones.", (0, MAX_SEED)
)


def _checked(name: str, options: Mapping[str, Any], drawn: Iterable[str]) -> dict[str, Value]:
    declared = get_experiment(name).declared(drawn) | {SEED.name: SEED}
    return {
        option: declared[known("option", option, declared)].check(value)
        for option, value in options.items()
    }


def _by_name(saved: object, what: str) -> dict[str, Any]:
    if not isinstance(saved, Mapping):
        raise InputError(f"Cannot read the saved Lab: {what} must be a set of named values.")
    return dict(saved)


def _train(model: Model, seed: int) -> Steps[tuple[Network, str]]:
    """Gives the network, and the model's title."""
    for snapshots in train([model.create(seed)]):
        if snapshots and snapshots[0].final:
            break
        yield Progress(0)
    return snapshots[0].network, model.title


class Lab(Part):
    """Where a method takes an experiment's name, it defaults to the selected one.

    An experiment with no result runs while it is looked at. That is no work to save, and it gives
    way to a prediction.
    """

    def __init__(
        self, state: State, worker: Worker, settling: Settling, predicting: Callable[[], bool]
    ) -> None:
        super().__init__(state)
        self._predicting = predicting
        self._unasked: set[str] = set()  # experiments that ran, or are running, only for that
        self._started_for = ""  # once a visit, or Cancel would only start it again
        self.selected = next(iter(experiments()))
        self.view = FIRST
        self.sign = 0  # the row of a card that its second view shows in full
        self.results: dict[str, Result] = {}  # outdated ones too; see `current`
        self.failures: dict[str, str] = {}
        self.queue: dict[str, Setup] = {}  # the first is running, and the others wait for it
        self._unknown: dict[str, Any] = {}  # results of a later version's experiments
        self._drawn_before = self.drawn
        self.computation: Computation[Result] = Computation(worker)  # of the one that is running
        self.computation.arrived.connect(self.changed)
        self.computation.ended.connect(self._ended)
        self.watched: Computation[tuple[Network, str]] = Computation(worker)
        self.watched.arrived.connect(lambda pair: settling.visit(pair[0], pair[1], (7, 8, None)))
        self.watched.changed.connect(self.changed)
        state.settings_changed.connect(lambda: self.failures.clear())
        state.codes_changed.connect(self._follow_renaming)
        after_changes(self, self._fill_page, self.changed, state.page_changed, state.lesson_changed)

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
    def running_on_request(self) -> bool:
        return bool(self.queue.keys() - self._unasked)

    @property
    def so_far(self) -> Result | None:
        """The selected experiment's unfinished result, if it is running and gives one."""
        shown = self.running == self.selected and not self.computation.stale
        return self.computation.value if shown else None

    @property
    def drawn(self) -> dict[str, Code]:
        """The user's codes that can be trained now."""
        return {name: code for name, code in self._state.codes.items() if code.matrix}

    def declared(self, name: str = "") -> dict[str, Setting]:
        return get_experiment(name or self.selected).declared(self.drawn) | {SEED.name: SEED}

    def defaults(self, name: str = "") -> dict[str, Value]:
        experiment = get_experiment(name or self.selected)
        return experiment.defaults(self._state.settings) | {SEED.name: SEED.default}

    def options(self, name: str = "") -> dict[str, Value]:
        """A drawn code that is gone is passed over, but remembered in case it comes back."""
        chosen = self._options.get(name or self.selected, {})
        offered = {choice for option in self.declared(name).values() for choice in option.choices}
        codes = [code for code in named_codes(chosen) if code in offered]
        return self.defaults(name) | with_codes(chosen, codes)

    def setup(self, name: str = "") -> Setup:
        """What a run would use now. Refuses settings and options that do not go together."""
        options, experiment = self.options(name), get_experiment(name or self.selected)
        seed = options.pop(SEED.name)
        return experiment.setup(self._state.settings, seed, options, self.drawn.values())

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
        if result is None or not result.repeatable or self.obstacle(name):
            return None
        return result if result.setup == self.setup(name) else None

    def outdated(self, name: str = "") -> bool:
        return (name or self.selected) in self.results and not self.current(name)

    def figures(self, name: str = "") -> list[Figure]:
        """Its charts, then its table; none without a result. Captions say how it was made."""
        result = self.results.get(name or self.selected)
        return result_figures(result, self.outdated(name), self.sign) if result else []

    def select(self, name: str) -> None:
        if get_experiment(name).name != self.selected:
            self.selected, self.view = name, FIRST
            self.changed.emit()

    def show(self, view: str) -> None:
        self.view = known("view of the Lab", view, VIEWS)
        self.changed.emit()

    def show_sign(self, place: int) -> None:
        self.sign = place
        self.show(SECOND)

    def set_options(self, changes: Mapping[str, object], name: str = "") -> None:
        """Change some of an experiment's options, `seed` among them."""
        name = name or self.selected
        before, checked = self.options(name), _checked(name, changes, self.drawn)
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
        self._unasked.discard(self.selected)
        self._start()

    def _fill_page(self) -> None:
        name = self.selected if self._state.page == "lab" else ""
        wanted = "" if self._predicting() else name
        for other in self._unasked & self.queue.keys():
            if other != wanted or self.obstacle() or self.queue[other] != self.setup():
                self.cancel(other)
                self._started_for = ""
        if not wanted:
            self._started_for = ""
            if name in self._unasked & self.results.keys():
                del self.results[name]
                self.changed.emit()
        elif name != self._started_for and not self.obstacle():
            self._started_for = name
            if name not in {*self.results, *self.queue, *self.failures}:
                self._unasked.add(name)
                self._start()

    def _start(self) -> None:
        name, setup = self.selected, self.setup()
        self.cancel(name)
        self.failures.pop(name, None)
        self.queue[name] = setup
        self._advance()

    def ensure(self) -> None:
        """Run it only if it has no current result, and none is on the way."""
        setup = self.setup()
        self._unasked.discard(self.selected)
        if self.queue.get(self.selected, setup) != setup:
            self.cancel(self.selected)  # it would replace the result with an outdated one
        if not self.current() and self.selected not in self.queue:
            self.run()

    def cancel(self, name: str = "") -> None:
        """Stop one experiment, or with no name all that the Lab is doing. Old results stay."""
        if name in ("", self.running):
            self.computation.cancel()
        if not name:
            self.queue.clear()
            self.watched.cancel()
        self.queue.pop(name, None)
        self._advance()

    def models(self) -> dict[str, Model]:
        """Those of the selected experiment that can be watched on the Settle page."""
        models = () if self.obstacle() else self.experiment.watchable(self.setup())
        return {model.name: model for model in models}

    def watch(self, model: str) -> None:
        """Train the model's first network, and open it on the Settle page."""
        if model not in (models := self.models()):
            raise unknown_name("model", model, models)
        self.watched.start(_train(models[model], self.setup().seed))

    def saved(self) -> Mapping[str, Any]:
        """Plain data for a saved file; empty while there is nothing to keep."""
        results = {name: result_to_json(result) for name, result in self.results.items()}
        options = {name: dict(its) for name, its in self._options.items() if its}
        parts = {"options": options, "results": results | self._unknown}
        return {part: content for part, content in parts.items() if content}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take over what `saved()` gave. If it cannot be read, nothing changes."""
        parts, results = _by_name(saved, "it"), {}
        options: dict[str, dict[str, Value]] = {}
        stored = _by_name(parts.get("results", {}), "its results")
        chosen = _by_name(parts.get("options", {}), "its options")
        for name, experiment in experiments().items():
            if name in stored:
                results[name] = result_from_json(stored[name])
                if results[name].experiment != name:
                    raise InputError(f"Cannot read the saved Lab: {name} holds another's result.")
            its = _by_name(chosen.get(name, {}), f"the options of {name}")
            # A later version may have more options, and any name may be that of a drawn code.
            its = {key: its[key] for key in (*experiment.declared(), SEED.name) if key in its}
            try:
                options |= {name: _checked(name, its, named_codes(its))} if its else {}
            except InputError as error:
                raise InputError(f"Cannot read the saved Lab: {error}") from error
        self.cancel()
        self.results, self.failures, self._unasked = results, {}, set()
        self._state.put(lab_options=options)
        self._unknown = {name: data for name, data in stored.items() if name not in results}
        if results and self.selected not in results:
            self.selected, self.view = next(iter(results)), FIRST
        self.changed.emit()

    def _follow_renaming(self) -> None:
        """A code with the place and the patterns of an earlier one is that one, renamed."""
        now = {(code.place, code.matrix): name for name, code in self.drawn.items()}
        before = self._drawn_before.items()
        names = {old: now.get((code.place, code.matrix), old) for old, code in before}
        self._drawn_before = self.drawn
        for name, its in self._options.items():
            renamed = with_codes(its, [names.get(code, code) for code in named_codes(its)])
            self._state.put(lab_options={**self._options, name: renamed})

    def _follow_work(self, before: OpenWork) -> None:
        if self._options != before.lab_options:
            self.changed.emit()

    def _adopt(self, name: str, options: Mapping[str, Value]) -> None:
        defaults = self.defaults(name)
        changed = {option: value for option, value in options.items() if value != defaults[option]}
        if changed != self._options.get(name, {}):
            self.failures.pop(name, None)
            self._state.put(lab_options={**self._options, name: changed})

    def _advance(self) -> None:
        if self.queue and not self.computation.busy:
            self.computation.start(get_experiment(self.running).reports(self.queue[self.running]))
        self.changed.emit()

    def _ended(self) -> None:
        if self.computation.failure:
            self.failures[self.running] = self.computation.failure
        elif result := self.computation.value:
            self.results[self.running] = result
            if self.running not in self._unasked:
                self._state.edited.emit()
        del self.queue[self.running]
        self._advance()
