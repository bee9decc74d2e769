"""The named list of studies, the one that is running, and how the Compare page shows them."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from mentalbm.analysis.comparison import Beside
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.statistics import PREDICTORS
from mentalbm.analysis.study import Plan, Study, make_plan
from mentalbm.analysis.verdicts import CONTROL_EPOCHS
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.settings import Settings, resolve

from ..figures.compare import VIEWS, Options
from .comparing import Request, Shown, prepare
from .entrants import StudySelection
from .pairs import Pairs
from .predictions import Predictions
from .settling import Settling
from .state import Part, State, known
from .tables import MAX_NAME, Tables
from .worker import Job, Worker


def _as_control(settings: Settings) -> Settings:
    return settings.updated({"forced_tutor_epochs": CONTROL_EPOCHS})


class Studies(Part):
    def __init__(self, state: State, worker: Worker, tables: Tables, settling: Settling) -> None:
        super().__init__(state)
        self._worker, self._tables, self._settling = worker, tables, settling
        self.kept: dict[str, Study] = {}
        self.selected = ""
        self.options = Options()
        self.predictions = Predictions(state)
        self.running = ""  # its name
        self.fraction = 0.0
        self.shown: Shown | None = None
        self.entrants = StudySelection(state)
        self._pairs = Pairs(state)
        self._seeds_used = 0  # also by studies since removed
        self._job: Job | None = None
        self._asked: Request | None = None
        for part in (self.predictions, self.entrants, self._pairs, tables):
            part.changed.connect(self.changed)
        state.settings_changed.connect(self.changed)
        state.codes_changed.connect(self.changed)
        state.page_changed.connect(self._redraw)
        self.changed.connect(self._redraw)

    @property
    def networks(self) -> int:
        """Of each code, in the next study."""
        return self.entrants.networks_under(self._state.settings)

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
    def settings_now(self) -> Settings:
        """The present settings, as the study on show would have them: a control stays one."""
        now = self._state.settings
        forced = self.study and self.study.plan.settings.forced_tutor_epochs == CONTROL_EPOCHS
        return (
            _as_control(now) if forced and now.tutor_epochs and not now.forced_tutor_epochs else now
        )

    @property
    def edited_codes(self) -> list[str]:
        """The study's drawn codes that have been edited or removed since it ran."""
        drawn = (code for code in self.study.plan.codes if code.matrix) if self.study else ()
        return [code.name for code in drawn if self._state.codes.get(code.name) != code]

    @property
    def retuned(self) -> bool:
        """Has a training setting of the study's own preset changed since it ran?"""
        return self._differs("training")

    @property
    def outdated(self) -> bool:
        return self.retuned or bool(self.edited_codes)

    @property
    def remeasuring(self) -> bool:
        return self._differs("recall") and not self.retuned and self.running != self.selected

    def _differs(self, stage: str) -> bool:
        if self.study is None:
            return False
        then, now = self.study.plan.settings, self.settings_now
        return then.preset == now.preset and then.values(stage) != now.values(stage)

    @property
    def beside(self) -> str:
        """The name of the study that shares this one's plots; empty if none does."""
        other = self._pairs.other(self.selected)
        return other if other in self.comparable else ""

    @property
    def comparable(self) -> list[str]:
        """The studies that could."""
        return [
            name
            for name, study in self.kept.items()
            if name != self.selected and study.plan.settings.operation == self.operation
        ]

    def set_beside(self, name: str) -> None:
        self._pairs.pair(self.selected, name)
        self.changed.emit()
        self._state.edited.emit()

    def run(self, preset: str | None = None, new_seeds: bool = False) -> None:
        """Run the chosen codes under the present settings, or under a preset as it comes."""
        settings = self._state.settings
        if preset is not None:
            settings = resolve(preset, {"operation": settings.operation})
        seed = self._seeds_used if new_seeds else self._state.seed
        codes, networks = (
            self.entrants.codes_under(settings),
            self.entrants.networks_under(settings),
        )
        self._start(make_plan(codes, settings, networks, seed))

    def repeat(self) -> None:
        """Run the study on show from its start, as it was planned."""
        if self.study:
            self._start(self.study.plan)

    def run_control(self) -> None:
        """The study on show again, with every code tutored; or that control, if it has been run."""
        plan = self._request().study.plan
        plan = replace(plan, settings=_as_control(plan.settings))
        if found := [name for name in self._whole() if self.kept[name].plan == plan]:
            self._reveal(found[-1])
        else:
            self._start(plan, "Control")

    def _start(self, plan: Plan, kind: str = "Study") -> None:
        self.cancel()
        self._seeds_used = max(self._seeds_used, plan.seeds.stop)
        name = next(name for n in count(1) if (name := f"{kind} {n}") not in self.kept)
        before = self.study.plan.settings if self.study else plan.settings
        changed = before != plan.settings and before.preset == plan.settings.preset
        self._pairs.pair(name, self.selected if changed else "")  # the old curves stay as ghosts
        self.kept[name] = Study.collect(plan, [])
        self.selected = self.running = name
        self.fraction = 0
        self.predictions.lock(self.kept[name])
        self._job = self._worker.start(run_study(plan), self._received, self._ended)
        self.changed.emit()

    def _whole(self) -> list[str]:
        """The studies that are complete, or on their way."""
        return [name for name, study in self.kept.items() if study.complete or name == self.running]

    def _reveal(self, name: str) -> None:
        self.predictions.lock(self.kept[name])
        self.selected = name
        self.changed.emit()

    def ensure(self, preset: str | None = None) -> None:
        """Show a study like the one that `run` would make, and run it only if there is none."""
        settings = self._state.settings if preset is None else resolve(preset)
        wanted, networks = (
            set(self.entrants.codes_under(settings)),
            self.entrants.networks_under(settings),
        )

        def fits(plan: Plan) -> bool:
            enough = plan.networks >= networks and wanted <= set(plan.codes)
            return enough and (plan.settings, plan.seed) == (settings, self._state.seed)

        if found := [name for name in self._whole() if fits(self.kept[name].plan)]:
            self._reveal(found[-1])
        else:
            self.run(preset)

    def toggle_pause(self) -> None:
        if self._job:
            self._worker.set_paused(self._job, not self._job.paused)
            self.changed.emit()

    def cancel(self) -> None:
        """Stop the running study, and keep the networks that have finished."""
        if self._job:
            self._job.cancel()
            self._ended(None)

    def select(self, name: str) -> None:
        self.selected = known("study", name, self.kept)
        self.predictions.show(False)
        self.changed.emit()

    def rename(self, name: str) -> None:
        name, old = " ".join(name.split()), self.selected
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"A study's name needs 1 to {MAX_NAME} characters.")
        if name != old and name in self.kept:
            raise InputError(f"There is already a study called {name!r}.")
        if self.study:
            self.kept = {name if each == old else each: s for each, s in self.kept.items()}
            self.running = name if self.running == old else self.running
            self._pairs.rename(old, name)
            self.selected = name
            self.changed.emit()
            self._state.edited.emit()

    def remove(self) -> None:
        name = self.selected
        self._state.undoable("removal of the study")
        if name == self.running:
            self.cancel()
        self._drop(name)
        self.changed.emit()
        self._state.edited.emit()

    def show(self, **changes: Any) -> None:
        """Change how studies are shown; the keywords are the fields of Options."""
        options = replace(self.options, **changes)
        known("view", options.view, VIEWS)
        known("measure of size", options.predictor, PREDICTORS)
        self.options = options
        if "view" in changes:
            self.predictions.show(False)
        self.changed.emit()

    def open_fact(self, code: str, a: int, b: int) -> None:
        """Settle this fact on the study's first network of the code."""
        if self.shown and (group := self.shown.comparison.study.groups.get(code)):
            network = group.outcomes[0].network
            name = f"{self.selected}, {code}, seed {network.seed}"
            if code not in self._state.codes:  # it has no card on the Numbers page to explain it
                name += f". {self.shown.comparison.code(code).theory.rstrip('.')}"
            self._settling.visit(network, name, (a, b, None))

    def restore(self, studies: Mapping[str, Study]) -> None:
        self.cancel()
        self.kept = dict(studies)
        self.selected = next(reversed(self.kept), "")
        self._seeds_used = max((each.plan.seeds.stop for each in studies.values()), default=0)
        self.changed.emit()

    def _redraw(self) -> None:
        if self._state.page == "compare" and (request := self._request()) != self._asked:
            self._asked = request
            self._worker.compute_in_steps(self, prepare(request, self.shown), self._show)

    def _show(self, shown: Shown) -> None:
        self.shown = shown
        self.changed.emit()

    @property
    def figure_is_stale(self) -> bool:
        """Do the page's controls name something else than `shown`, whose successor is coming?"""
        return bool(self.shown and self._asked and self.shown.request.labels != self._asked.labels)

    @property
    def lagging(self) -> bool:
        """Is `shown` still that of earlier settings?"""
        asked = self._asked
        return bool(self.shown and asked and self.shown.request.settings != asked.settings)

    def _request(self) -> Request:
        now, study, beside = self._state.settings, self.study, None
        if study is None:
            plan = Plan(tuple(self.entrants.codes_under(now)), now, self.networks, self._state.seed)
            same = self._asked and not self._asked.name and self._asked.study.plan == plan
            study = self._asked.study if self._asked and same else Study.collect(plan, [])
        if self.remeasuring:
            beside = Beside("before", study)
        elif self.beside:
            beside = Beside(self.beside, self.kept[self.beside])
        settings = self.settings_now if self.remeasuring else study.plan.settings
        people = self._tables.for_operation(self.operation)
        return Request(self.selected, study, settings, people, self.options, beside)

    def comparing(self) -> Steps[Shown]:
        """Notes the state now. The steps that it returns are slow, and safe on a worker."""
        return prepare(self._request(), self.shown)

    def _drop(self, name: str) -> None:
        self.kept.pop(name, None)
        self._pairs.rename(name, "")
        if self.selected == name:
            self.selected = next(reversed(self.kept), "")

    def _received(self, progress: Progress[Study]) -> None:
        self.fraction = progress.fraction
        if (study := progress.partial) and study.groups:
            self.kept[self.running] = study
            self.predictions.follow(study)
            self._state.edited.emit()
        self.changed.emit()

    def _ended(self, error: Exception | None) -> None:
        study = self.kept[self.running]
        if not study.groups:
            self._drop(self.running)
        self._job, self.running = None, ""
        self.changed.emit()
