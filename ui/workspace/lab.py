"""The Lab: the experiment on show, each one's options, its run and its result."""

from collections.abc import Callable, Mapping
from typing import Any

from mentalbm.analysis.runner import run_models
from mentalbm.analysis.study import CodeGroup
from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import named_codes, with_codes
from mentalbm.lab.registry import experiments, get_experiment
from mentalbm.lab.result import Findings, Result, Setup
from mentalbm.model.codes import Code
from mentalbm.model.earlier.registry import Model
from mentalbm.model.settings import Value
from mentalbm.storage.lab_results import read_lab, write_lab

from ..figures.lab import result_figures
from .computation import Computation, after_changes
from .settling import Settling
from .state import Part, State, known
from .work import OpenWork

FIRST, SECOND, TABLE, METHOD = VIEWS = ("first", "second", "table", "method")


class Lab(Part):
    """Where a method takes an experiment's name, it defaults to the selected one.

    An experiment with no result runs while it is looked at. That is no work to save, and it gives
    way to a prediction.
    """

    shows = ("lab_options", "settings", "drawn")

    def __init__(self, state: State, settling: Settling, predicting: Callable[[], bool]) -> None:
        super().__init__(state)
        self._settling, self._predicting = settling, predicting
        self._unasked: set[str] = set()  # experiments that ran, or are running, only for a look
        self._look: object = None  # each starts one run, or Cancel would only start it again
        self.selected, self.view = next(iter(experiments())), FIRST
        self.sign = 0  # the tile of a scorecard that its second view shows in full
        self.results: dict[str, Result] = {}  # outdated ones too; see `current`
        self.failures: dict[str, tuple[Setup, str]] = {}  # what failed, and why
        self.queue: dict[str, Setup] = {}  # the first is running, and the others wait for it
        self.computation: Computation[Findings] = self._new_result()
        self.computation.ended.connect(self._ended)
        self.watched: Computation[list[CodeGroup]] = self._new_result()
        self.watched.arrived.connect(self._show_on_settle)
        after_changes(self, self._fill_page, self.changed, state.page_changed, state.lesson_changed)

    @property
    def experiment(self) -> Experiment:
        return get_experiment(self.selected)

    @property
    def running(self) -> str:
        return next(iter(self.queue), "")

    @property
    def running_on_request(self) -> bool:
        return bool(self.queue.keys() - self._unasked)

    @property
    def so_far(self) -> Result | None:
        """The selected experiment's unfinished result, if it is running and gives one."""
        findings = self.computation.value if self.running == self.selected else None
        return Result(self.running, self.queue[self.running], findings) if findings else None

    @property
    def drawn(self) -> dict[str, Code]:
        """The user's codes that can be trained now."""
        return {name: code for name, code in self._state.codes.items() if code.matrix}

    def options(self, name: str = "") -> dict[str, Value]:
        """A drawn code that is gone is passed over, but remembered in case it comes back."""
        experiment = get_experiment(name or self.selected)
        chosen = self._state.work.lab_options.get(experiment.name, {})
        offered = {code for its in experiment.declared(self.drawn).values() for code in its.choices}
        codes = [code for code in named_codes(chosen) if code in offered]
        return experiment.defaults(self._state.settings) | with_codes(chosen, codes)

    def setup(self, name: str = "") -> Setup:
        """What a run would use now. Refuses settings and options that do not go together."""
        experiment = get_experiment(name or self.selected)
        return experiment.setup(self._state.settings, self.options(name), self.drawn.values())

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

    def figures(self, name: str = "") -> list[Figure]:
        """Its charts, then its table; none without a result."""
        result = self.results.get(name or self.selected)
        return result_figures(result, not self.current(name), self.sign) if result else []

    def select(self, name: str) -> None:
        if get_experiment(name).name != self.selected:
            self.selected = name
            self.show(FIRST)

    def show(self, view: str) -> None:
        self.view = known("view of the Lab", view, VIEWS)
        self.changed.emit()

    def show_sign(self, place: int) -> None:
        self.sign = place
        self.show(SECOND)

    def set_options(self, changes: Mapping[str, object], name: str = "") -> None:
        experiment, before = get_experiment(name or self.selected), self.options(name)
        checked = experiment.checked(changes, self.drawn)
        if checked.get("setting") not in (None, before.get("setting")):
            before["values"] = ""  # a sweep's, which were meant for another setting
        defaults, after = experiment.defaults(self._state.settings), before | checked
        changed = {option: value for option, value in after.items() if value != defaults[option]}
        options = {**self._state.work.lab_options, experiment.name: changed}
        self._state.put(lab_options={name: its for name, its in options.items() if its})

    def reset_options(self, name: str = "") -> None:
        defaults = get_experiment(name or self.selected).defaults(self._state.settings)
        with self._state.undoable("reset of the options" if self.options(name) != defaults else ""):
            self.set_options(defaults, name)

    def new_seeds(self, name: str = "") -> None:
        options = self.options(name)
        self.set_options({"seed": int(options["seed"]) + int(options["networks"])}, name)

    def run(self, asked: bool = True) -> None:
        """Run the selected experiment, as soon as any that were started before it have ended."""
        name, setup = self.selected, self.setup()
        self._unasked = self._unasked - {name} if asked else self._unasked | {name}
        self.failures.pop(name, None)
        if self.queue.get(name) != setup:
            self.cancel(name)
            self.queue[name] = setup
        self._advance()

    def ensure(self) -> None:
        """Run it only if it has no current result."""
        self._unasked.discard(self.selected)
        if self.current():
            self.cancel(self.selected)
        else:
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

    def models(self) -> list[Model]:
        """Those of the selected experiment that can be watched on the Settle page."""
        return [] if self.obstacle() else [*self.experiment.watchable(self.setup())]

    def watch(self, model: Model) -> None:
        """Train the model's first network, and open it on the Settle page."""
        self.watched.start(run_models([model], self.setup().seeds[:1]))

    def saved(self) -> Mapping[str, Any]:
        return write_lab(self._state.work.lab_options, self.results)

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take over what `saved()` gave. If it cannot be read, nothing changes."""
        options, self.results = read_lab(saved)
        self.failures, self._unasked, self._look = {}, set(), None
        self.cancel()
        self._state.put(lab_options=options)
        if self.selected not in self.results:
            self.select(next(iter(self.results), self.selected))

    def _show_on_settle(self, groups: list[CodeGroup]) -> None:
        self._settling.visit(groups[0].networks[0], groups[0].code, (7, 8, None))

    def _follow_work(self, before: OpenWork) -> None:
        """A drawn code with the place and the patterns of one that is gone is that one, renamed."""
        super()._follow_work(before)
        work, there = self._state.work, self._state.drawn_names
        now = {(code.place, code.matrix): code.name for code in work.drawn}
        for old in before.drawn:
            if old.name not in there and (new := now.get((old.place, old.matrix))):
                options = {
                    name: with_codes(its, [new if c == old.name else c for c in named_codes(its)])
                    for name, its in work.lab_options.items()
                }
                self._state.put(lab_options=options)

    def _fill_page(self) -> None:
        name, on_show = self.selected, self._state.page == "lab"
        if on_show and self._predicting() and name in self._unasked & self.results.keys():
            del self.results[name]
            self.changed.emit()
        wanted = on_show and not self._predicting() and not self.obstacle()
        before, self._look = self._look, (name, self.setup()) if wanted else None
        if self._look != before:
            for other in self._unasked & self.queue.keys():
                self.cancel(other)
            if wanted and name not in {*self.results, *self.queue}:
                self.run(asked=False)

    def _advance(self) -> None:
        if self.queue and not self.computation.busy:
            self.computation.clear()
            self.computation.start(get_experiment(self.running).work(self.queue[self.running]))
        self.changed.emit()

    def _ended(self) -> None:
        name = self.running
        setup = self.queue.pop(name)
        if self.computation.failure:
            self.failures[name] = setup, self.computation.failure
        elif findings := self.computation.value:
            self.results[name] = Result(name, setup, findings)
            if name not in self._unasked:
                self._state.edited.emit()
        self._advance()
