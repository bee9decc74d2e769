"""The named list of studies, the one that is running, and how the Compare page shows them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from mentalbm.analysis.comparison import Beside
from mentalbm.analysis.runner import run_study
from mentalbm.analysis.study import Plan, Study, make_plan
from mentalbm.analysis.verdicts import CONTROL_EPOCHS, control_for
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.model.settings import Settings, resolve
from mentalbm.model.task import PREDICTORS

from ..figures.compare import VIEWS, CompareOptions
from .class_codes import ClassCodes
from .comparing import Request, Shown, prepare
from .computation import Computation, after_changes
from .entrants import StudySelection
from .predictions import Predictions
from .settling import Settling
from .state import Part, State, known
from .tables import Tables
from .work import MAX_NAME, NamedStudy, OpenWork, new_id
from .worker import Worker


def _as_control(settings: Settings) -> Settings:
    return settings.updated({"forced_tutor_epochs": CONTROL_EPOCHS})


@lru_cache(maxsize=1)
def _not_begun(plan: Plan) -> Study:
    """The same object each time, or its empty figure would be asked for again and again."""
    return Study.collect(plan, [])


def _chosen_in(work: OpenWork) -> object:
    """All of the work that the Compare page depends on."""
    next_study = work.settings, work.seed, work.drawn, work.left_out, work.networks
    return work.studies, work.study, work.code, next_study


class Studies(Part):
    """A study that nobody asked for fills the empty page. It is no work to save, locks no
    prediction, and gives way to one."""

    def __init__(
        self,
        state: State,
        worker: Worker,
        tables: Tables,
        settling: Settling,
        awaits_prediction: Callable[[], bool],
    ) -> None:
        super().__init__(state)
        self._awaits_prediction = awaits_prediction
        self._unasked_id = 0
        self._may_start = True  # once a visit, or Cancel and Remove would only start another
        self._tables, self._settling = tables, settling
        self.options = CompareOptions()
        self.predictions = Predictions(state)
        self.class_codes = ClassCodes(state, worker)
        self.entrants = StudySelection(state)
        self._seeds_used = 0  # also by studies since removed
        self._running_id = 0
        self._run = Computation[Study](worker)
        self._run.arrived.connect(self._received)
        self._run.ended.connect(self._ended)
        self._figure = Computation[Shown](worker)
        self._asked: Request | None = None
        for source in (self.predictions, self.class_codes, tables, self._run, self._figure):
            source.changed.connect(self.changed)
        self._run.progressed.connect(self.changed)
        state.page_changed.connect(self._redraw)
        self.changed.connect(self._redraw)
        state.page_changed.connect(self._allow_start)
        self.class_codes.opened.connect(self.predictions.close)
        after_changes(self, self._fill_page, self.changed, state.page_changed, state.lesson_changed)

    @property
    def kept(self) -> dict[str, Study]:
        """By name, the oldest first."""
        return {named.name: named.study for named in self._by_id.values()}

    @property
    def selected(self) -> str:
        return self._name_of(self._state.work.study)

    @property
    def running(self) -> str:
        """The name of the study that is running, if any."""
        return self._name_of(self._running_id)

    @property
    def running_on_request(self) -> bool:
        return self._running_id not in (0, self._unasked_id)

    @property
    def fraction(self) -> float:
        return self._run.fraction

    @property
    def shown(self) -> Shown | None:
        return self._figure.value

    @property
    def networks(self) -> int:
        """Of each code, in the next study."""
        return self.entrants.networks_under(self._state.settings)

    @property
    def study(self) -> Study | None:
        return self.kept.get(self.selected)

    @property
    def paused(self) -> bool:
        return self._run.paused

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
        return self.retuned or bool(self.edited_codes or (self.study and self.study.plan.outdated))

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
        named = self._by_id.get(self._state.work.study)
        other = self._name_of(named.beside) if named else ""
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
        self._change(self._state.work.study, beside=self._id_of(name))

    def run(self, preset: str | None = None, new_seeds: bool = False) -> None:
        """Run the chosen codes under the present settings, or under a preset as it comes."""
        self._start(self._next_plan(preset, self._seeds_used if new_seeds else None))

    def repeat(self) -> None:
        """Run the study on show from its start, as it was planned."""
        if self.study:
            self._start(replace(self.study.plan, outdated=False))

    def run_control(self) -> None:
        """The study on show again, with every code tutored; or that control, if it has been run."""
        plan = self._request().study.plan
        plan = replace(plan, settings=control_for(plan.settings) or plan.settings, outdated=False)
        if found := [name for name in self._whole() if self.kept[name].plan == plan]:
            self._reveal(found[-1])
        else:
            self._start(plan, "Control")

    def _next_plan(self, preset: str | None = None, seed: int | None = None) -> Plan:
        settings = self._state.settings
        if preset is not None:
            settings = resolve(preset, {"operation": settings.operation})
        codes = self.entrants.codes_under(settings)
        networks = self.entrants.networks_under(settings)
        return make_plan(codes, settings, networks, self._state.seed if seed is None else seed)

    def _allow_start(self) -> None:
        self._may_start = True

    def _fill_page(self) -> None:
        if self._state.page != "compare":
            return
        if self._awaits_prediction() or self.predictions.sketching:
            self._may_start = True
            self._drop_unasked()
        elif self.class_codes.on_show:
            self._may_start = True
        elif self._may_start and not self.kept:
            with suppress(InputError):  # Run gives the reason
                self._start(self._next_plan(), asked=False)
        else:
            self._may_start = False

    def _drop_unasked(self) -> None:
        if self._running_id == self._unasked_id:
            self.cancel()
        if self._unasked_id in self._by_id:
            self._drop(self._unasked_id)

    def _start(self, plan: Plan, kind: str = "Study", asked: bool = True) -> None:
        if self.running and not self.running_on_request:
            self._drop_unasked()
        self.cancel()
        name = next(name for n in count(1) if (name := f"{kind} {n}") not in self.kept)
        before = self.study.plan.settings if self.study else plan.settings
        changed = before != plan.settings and before.preset == plan.settings.preset
        work, study = self._state.work, Study.collect(plan, [])
        named = NamedStudy(name, study, work.study if changed else 0)  # the old curves as ghosts
        self._running_id = new_id()
        studies = {**work.studies, self._running_id: named}
        self._state.adopt(replace(work, studies=studies, study=self._running_id), edit=asked)
        if asked:
            self.class_codes.show(False)
            self.predictions.lock(study)
        else:
            self._unasked_id = self._running_id
        self._run.start(run_study(plan))

    def _whole(self) -> list[str]:
        """The studies that are complete, or on their way."""
        return [name for name, study in self.kept.items() if study.complete or name == self.running]

    def _reveal(self, name: str) -> None:
        if self._id_of(name) == self._unasked_id:
            self._unasked_id = 0
        self.class_codes.show(False)
        self.predictions.lock(self.kept[name])
        self._state.put(study=self._id_of(name))

    def ensure(self, preset: str | None = None) -> None:
        """Show a study like the one that `run` would make, and run it only if there is none."""
        wanted = self._next_plan(preset)

        def fits(plan: Plan) -> bool:
            enough = plan.networks >= wanted.networks and set(wanted.codes) <= set(plan.codes)
            return enough and replace(plan, codes=wanted.codes, networks=wanted.networks) == wanted

        if found := [name for name in self._whole() if fits(self.kept[name].plan)]:
            self._reveal(found[-1])
        else:
            self.run(preset)

    def toggle_pause(self) -> None:
        self._run.set_paused(not self.paused)

    def cancel(self) -> None:
        """Stop the running study, and keep the networks that have finished."""
        if self.running:
            self._run.cancel()
            self._ended()

    def select(self, name: str) -> None:
        self._state.put(study=self._id_of(known("study", name, self.kept)))
        self.predictions.show(False)

    def rename(self, name: str) -> None:
        name, old = " ".join(name.split()), self.selected
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"A study's name needs 1 to {MAX_NAME} characters.")
        if name != old and name in self.kept:
            raise InputError(f"There is already a study called {name!r}.")
        if self._state.work.study == self._unasked_id:
            self._unasked_id = 0
        self._change(self._state.work.study, name=name)

    def remove(self) -> None:
        study_id = self._state.work.study
        if study_id == self._running_id:
            self.cancel()
        with self._state.undoable("removal of the study"):
            self._drop(study_id)

    def show(self, **changes: Any) -> None:
        """Change how studies are shown; the keywords are fields of CompareOptions."""
        options = replace(self.options, **changes)
        known("view", options.view, VIEWS)
        known("measure of size", options.predictor, PREDICTORS)
        self.options = options
        if "view" in changes:
            self.class_codes.show(False)
            self.predictions.show(False)
        self.changed.emit()

    def open_fact(self, code: str, a: int, b: int) -> None:
        """Settle this fact on the study's first network of the code."""
        if self.shown and (group := self.shown.comparison.study.groups.get(code)):
            network = group.outcomes[0].network
            name = f"{self.selected}, {code}, network {network.seed}"
            if code not in self._state.codes:  # it has no card on the Explore page to explain it
                name += f". {self.shown.comparison.code(code).theory.rstrip('.')}"
            self._settling.visit(network, name, (a, b, None))

    def restore(self, studies: Mapping[str, Study]) -> None:
        """Take over studies that were run elsewhere."""
        self.cancel()
        self._state.put(studies={new_id(): NamedStudy(*named) for named in studies.items()})

    def start_over(self) -> None:
        self.cancel()
        self.predictions.close()
        self._seeds_used = 0

    def _follow_work(self, before: OpenWork) -> None:
        stops = (study.plan.seeds.stop for study in self.kept.values())
        self._seeds_used = max([self._seeds_used, *stops])
        if _chosen_in(self._state.work) != _chosen_in(before):
            self.changed.emit()

    def _redraw(self) -> None:
        if self._state.page == "compare":
            self._asked = self._request()
            self._figure.ask(self._asked, prepare(self._asked, self.shown))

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
            study = _not_begun(plan)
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

    @property
    def _by_id(self) -> Mapping[int, NamedStudy]:
        return self._state.work.studies

    def _name_of(self, study_id: int) -> str:
        return self._by_id[study_id].name if study_id in self._by_id else ""

    def _id_of(self, name: str) -> int:
        return next((study_id for study_id in self._by_id if self._name_of(study_id) == name), 0)

    def _change(self, study_id: int, **fields: Any) -> None:
        if named := self._by_id.get(study_id):
            self._keep({**self._by_id, study_id: replace(named, **fields)}, study_id)

    def _drop(self, study_id: int) -> None:
        self._keep({i: named for i, named in self._by_id.items() if i != study_id}, study_id)

    def _keep(self, studies: Mapping[int, NamedStudy], changed_id: int) -> None:
        work = replace(self._state.work, studies=studies)
        self._state.adopt(work, edit=changed_id != self._unasked_id)

    def _received(self, study: Study) -> None:
        if study.groups:
            self._change(self._running_id, study=study)
            self.predictions.follow(study)

    def _ended(self) -> None:
        study_id, self._running_id = self._running_id, 0
        if not self._by_id[study_id].study.groups:
            self._drop(study_id)
        self.changed.emit()
