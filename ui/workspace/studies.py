"""The named list of studies, the one that is running, and how the Compare page shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from mentalbm.analysis.comparison import Comparison, remeasured
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.statistics import PREDICTORS
from mentalbm.analysis.study import MAX_NETWORKS, Plan, Study, make_plan
from mentalbm.analysis.verdicts import Verdict
from mentalbm.errors import InputError
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Progress, Steps, part
from mentalbm.model.codes import CODES, get_code
from mentalbm.model.families import codes_for
from mentalbm.model.settings import Settings, resolve, whole_number

from ..figures.compare import VIEWS, Options
from ..figures.spec import Figure
from .settling import Settling
from .state import State, known
from .tables import MAX_NAME, Tables
from .worker import Job, Worker


@dataclass(frozen=True)
class Shown:
    """What the worker has made of the selected study."""

    source: Study
    comparison: Comparison  # of the source, or of the source measured again
    figure: Figure
    verdicts: list[Verdict]


def _prepare(
    source: Study, settings: Settings, people: HumanTable, options: Options, last: Shown | None
) -> Steps[Shown]:
    if last and last.source is source and last.comparison.study.plan.settings == settings:
        study = last.comparison.study
    elif source.plan.settings == settings:
        study = source
    else:
        study = yield from part(remeasured(source, settings), 0, 1)
    comparison = Comparison(study, people, options.leave_out_ties)
    if last and last.comparison == comparison:
        comparison = last.comparison  # it has its statistics already
    figure = VIEWS[options.view].build(comparison, options)
    return Shown(source, comparison, figure, comparison.verdicts)


class Studies:
    def __init__(self, state: State, worker: Worker, tables: Tables, settling: Settling) -> None:
        self._state, self._worker, self._tables, self._settling = state, worker, tables, settling
        self.kept: dict[str, Study] = {}
        self.selected = ""
        self.codes = tuple(CODES)
        self.networks = 20
        self.options = Options()
        self.running = ""  # its name
        self.fraction = 0.0
        self._seeds_used = 0  # also by studies since removed
        self._job: Job | None = None
        self.shown: Shown | None = None
        self._asked: object = None
        state.changed.connect(self._follow)

    @property
    def study(self) -> Study | None:
        return self.kept.get(self.selected)

    @property
    def paused(self) -> bool:
        return self._job is not None and self._job.paused

    @property
    def operation(self) -> str:
        return (self.study.plan.settings if self.study else self._state.settings).operation

    @property
    def outdated(self) -> bool:
        """Has a training setting of the study's own preset changed since it ran?"""
        return self._differs("training")

    @property
    def remeasuring(self) -> bool:
        return self._differs("recall") and not self.outdated and self.running != self.selected

    def _differs(self, stage: str) -> bool:
        if self.study is None:
            return False
        then, now = self.study.plan.settings, self._state.settings
        return then.preset == now.preset and then.values(stage) != now.values(stage)

    def choose_codes(self, codes: Iterable[str]) -> None:
        chosen = make_plan(codes, self._state.settings).codes
        self.codes = tuple(code for code in CODES if code in chosen) or self.codes
        self._state.announce("studies")

    def set_networks(self, networks: object) -> None:
        self.networks = whole_number("The number of networks", networks, 1, MAX_NETWORKS)
        self._state.announce("studies")

    def run(self, preset: str | None = None, new_seeds: bool = False) -> None:
        """Run the chosen codes under the present settings, or under a preset as it comes."""
        settings = self._state.settings
        if preset is not None:
            settings = resolve(preset, {"operation": settings.operation})
        codes = [code for code in codes_for(settings) if code in self.codes] or None
        seed = self._seeds_used if new_seeds else self._state.seed
        self._start(make_plan(codes, settings, self.networks, seed))

    def repeat(self) -> None:
        """Run the study on show from its start, as it was planned."""
        if self.study:
            self._start(self.study.plan)

    def _start(self, plan: Plan) -> None:
        self.cancel()
        self._seeds_used = max(self._seeds_used, plan.seeds.stop)
        name = next(name for n in count(1) if (name := f"Study {n}") not in self.kept)
        self.kept[name] = Study.collect(plan, [])
        self.selected = self.running = name
        self.fraction = 0
        self._job = self._worker.start(run_study(plan), self._received, self._ended)
        self._state.announce("studies")

    def ensure(self, preset: str | None = None) -> None:
        """Show a study like the one that `run` would make, and run it only if there is none."""
        settings = self._state.settings if preset is None else resolve(preset)

        def fits(name: str, plan: Plan) -> bool:
            wanted = {code for code in codes_for(settings) if code in self.codes}
            whole = name == self.running or self.kept[name].complete
            enough = plan.networks >= self.networks and wanted <= set(plan.names)
            return whole and enough and (plan.settings, plan.seed) == (settings, self._state.seed)

        if found := [name for name, study in self.kept.items() if fits(name, study.plan)]:
            self.select(found[-1])
        else:
            self.run(preset)

    def toggle_pause(self) -> None:
        if self._job:
            self._job.set_paused(not self._job.paused)
            self._state.announce("studies")

    def cancel(self) -> None:
        """Stop the running study, and keep the networks that have finished."""
        if self._job:
            self._job.cancel()
            self._ended(None)

    def select(self, name: str) -> None:
        self.selected = known("study", name, self.kept)
        self._state.announce("studies")

    def rename(self, name: str) -> None:
        name, old = " ".join(name.split()), self.selected
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"A study's name needs 1 to {MAX_NAME} characters.")
        if name != old and name in self.kept:
            raise InputError(f"There is already a study called {name!r}.")
        if self.study:
            self.kept = {name if each == old else each: s for each, s in self.kept.items()}
            self.running = name if self.running == old else self.running
            self.selected = name
            self._state.announce("studies", edited=True)

    def remove(self) -> None:
        name = self.selected
        if name == self.running:
            self.cancel()
        self._drop(name)
        self._state.announce("studies", edited=True)

    def show(self, **changes: Any) -> None:
        """Change how studies are shown; the keywords are the fields of Options."""
        options = replace(self.options, **changes)
        known("view", options.view, VIEWS)
        known("measure of size", options.predictor, PREDICTORS)
        self.options = options
        self._state.announce("studies")

    def open_fact(self, code: str, a: int, b: int) -> None:
        """Settle this fact on the study's first network of the code."""
        if self.shown and (group := self.shown.comparison.study.groups.get(code)):
            network = group.outcomes[0].network
            name = f"{self.selected}, {code}, seed {network.seed}"
            if code not in CODES:  # it has no card on the Numbers page to explain it
                name += f". {get_code(code).theory.rstrip('.')}"
            self._settling.visit(network, name, (a, b, None))

    def restore(self, studies: Mapping[str, Study]) -> None:
        self.cancel()
        self.kept = dict(studies)
        self.selected = next(reversed(self.kept), "")
        self._seeds_used = max((each.plan.seeds.stop for each in studies.values()), default=0)
        self._state.announce("studies")

    def _follow(self, topic: str) -> None:
        if self._state.page != "compare" or topic not in ("page", "settings", "tables", "studies"):
            return
        people = self._tables.for_operation(self.operation)
        asked = (self.study, self.codes, self.running, self._state.settings, people, self.options)
        if asked != self._asked:
            self._asked = asked
            self._worker.compute_in_steps(self, self.comparing(), self._show)

    def _show(self, shown: Shown) -> None:
        self.shown = shown
        self._state.announce("studies")

    def comparing(self) -> Steps[Shown]:
        """Notes the state now. The steps that it returns are slow, and safe on a worker."""
        study = self.study or Study.collect(
            Plan(tuple(map(get_code, self.codes)), self._state.settings, self.networks, 0), []
        )
        settings = self._state.settings if self.remeasuring else study.plan.settings
        people = self._tables.for_operation(self.operation)
        return _prepare(study, settings, people, self.options, self.shown)

    def _drop(self, name: str) -> None:
        self.kept.pop(name, None)
        if self.selected == name:
            self.selected = next(reversed(self.kept), "")

    def _received(self, progress: Progress[Study]) -> None:
        self.fraction = progress.fraction
        if progress.partial and progress.partial.groups:
            self.kept[self.running] = progress.partial
            self._state.announce("studies", edited=True)
        self._state.announce("progress")

    def _ended(self, error: Exception | None) -> None:
        if not self.kept[self.running].groups:
            self._drop(self.running)
        self._job, self.running = None, ""
        self._state.announce("studies")
