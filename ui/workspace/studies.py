"""The named list of studies, and the one that is running."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from PySide6.QtCore import Signal

from mentalbm.analysis.runner import run_study
from mentalbm.analysis.study import Plan, Study, make_plan
from mentalbm.analysis.verdicts import FAVOURITE, control_for, is_control
from mentalbm.errors import InputError
from mentalbm.model.settings import Settings

from .computation import Computation
from .selection import StudySelection
from .state import Part, State, known
from .work import MAX_NAME, NamedStudy, new_id


class Studies(Part):
    shows = ("studies", "study", "settings", "seed", "drawn", "left_out", "networks")
    requested = Signal(object)  # the user has asked for this study, be it new or kept

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.selection = StudySelection(state)
        self._running_id = 0
        self._unasked_id = 0  # of a study that only fills the empty page, and is no work to save
        self.training: Computation[Study] = self._new_result()
        self.training.progressed.connect(self.changed)
        self.training.arrived.connect(lambda study: self._change(self._running_id, study=study))
        self.training.ended.connect(self._ended)
        state.opening.connect(self.cancel)

    @property
    def kept(self) -> dict[str, Study]:
        """By name, the oldest first."""
        return {named.name: named.study for named in self._by_id.values()}

    @property
    def selected(self) -> str:
        return self._name_of(self._state.work.study)

    @property
    def study(self) -> Study | None:
        return self.kept.get(self.selected)

    @property
    def running(self) -> str:
        """The name of the study that is running, if any."""
        return self._name_of(self._running_id)

    @property
    def running_on_request(self) -> bool:
        return self._running_id not in (0, self._unasked_id)

    @property
    def plan(self) -> Plan:
        """That of the selected study, or else of the next."""
        return self.study.plan if self.study else self.selection.plan()

    @property
    def comparable(self) -> list[str]:
        """The other studies that could share the selected one's plots."""
        operation = self.plan.settings.operation
        alike = (name for name, s in self.kept.items() if s.plan.settings.operation == operation)
        return [name for name in alike if name != self.selected]

    @property
    def beside(self) -> str:
        """The one of those that does; empty if none."""
        name = self._name_of(self._by_id[self._state.work.study].beside) if self.study else ""
        return name if name in self.comparable else ""

    @property
    def settings_now(self) -> Settings:
        """The present settings, as the selected study would have them: a control stays one."""
        now = self._state.settings
        stays_control = is_control(self.plan.settings) and now.tutor_epochs
        return (control_for(now) or now) if stays_control else now

    @property
    def edited_codes(self) -> list[str]:
        """The study's drawn codes that have been edited or removed since it ran."""
        drawn = (code for code in self.plan.codes if code.matrix)
        return [code.name for code in drawn if self._state.codes.get(code.name) != code]

    @property
    def retuned(self) -> bool:
        """Has a training setting of the study's own preset changed since it ran?"""
        return self._differs("training")

    @property
    def outdated(self) -> bool:
        return self.retuned or self.plan.outdated or bool(self.edited_codes)

    @property
    def remeasuring(self) -> bool:
        return self._differs("recall") and not self.retuned and self.running != self.selected

    def _differs(self, stage: str) -> bool:
        then, now = self.plan.settings, self.settings_now
        return then.preset == now.preset and then.values(stage) != now.values(stage)

    def run(self, plan: Plan | None = None) -> None:
        """By default, the chosen codes under the present settings."""
        self._start(plan or self.selection.plan())

    def run_other_networks(self) -> None:
        unused = max((study.plan.seeds.stop for study in self.kept.values()), default=0)
        self.run(replace(self.selection.plan(), seed=unused))

    def race(self, names: Iterable[str]) -> None:
        """One study of these codes and numerosity."""
        self.selection.choose_codes([FAVOURITE, *names])
        self._state.show_page("compare")
        self.run()

    def ensure(self, preset: str | None = None) -> None:
        """Show a study like the next one, and run it only if there is none."""
        self._find_or_start(self.selection.plan(preset), "Study")

    def run_control(self) -> None:
        """The same for the selected study with every code tutored."""
        settings = control_for(self.plan.settings) or self.plan.settings
        self._find_or_start(replace(self.plan, settings=settings), "Control")

    def run_unasked(self) -> None:
        self._start(self.selection.plan(), asked=False)

    def drop_unasked(self) -> None:
        if not self.running_on_request:
            self.cancel()
        self._put(self._unasked_id, None)

    def cancel(self) -> None:
        """Stop the running study, and keep the networks that have finished."""
        if self.running:
            self.training.cancel()
            self._ended()

    def select(self, name: str) -> None:
        self._state.put(study=self._id_of(known("study", name, self.kept)))

    def set_beside(self, name: str) -> None:
        self._change(self._state.work.study, beside=self._id_of(name))

    def rename(self, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME:
            raise InputError(f"A study's name needs 1 to {MAX_NAME} characters.")
        if name != self.selected and name in self.kept:
            raise InputError(f"There is already a study called {name!r}.")
        self._claim_selected()
        self._change(self._state.work.study, name=name)

    def remove(self) -> None:
        study_id = self._state.work.study
        if study_id == self._running_id:
            self.cancel()  # first, so that Undo brings back no study without networks
        with self._state.undoable("removal of the study"):
            self._put(study_id, None)

    def _find_or_start(self, wanted: Plan, kind: str) -> None:
        for name, study in reversed(self.kept.items()):
            if study.plan.covers(wanted) and (study.complete or name == self.running):
                self.select(name)
                self._claim_selected()
                self.requested.emit(study)
                return
        self._start(wanted, kind)

    def _start(self, wanted: Plan, kind: str = "Study", asked: bool = True) -> None:
        plan = make_plan(wanted.codes, wanted.settings, wanted.networks, wanted.seed)
        if self.running and not self.running_on_request:
            self.drop_unasked()
        self.cancel()
        work, before = self._state.work, self.plan.settings
        name = next(f"{kind} {n}" for n in count(1) if f"{kind} {n}" not in self.kept)
        retuned = before != plan.settings and before.preset == plan.settings.preset
        named = NamedStudy(name, Study(plan), beside=work.study if retuned else 0)
        self._running_id = new_id()
        studies = {**work.studies, self._running_id: named}
        self._state.adopt(replace(work, studies=studies, study=self._running_id), edit=asked)
        if asked:
            self.requested.emit(named.study)
        else:
            self._unasked_id = self._running_id
        self.training.start(run_study(plan))

    def _ended(self) -> None:
        study_id, self._running_id = self._running_id, 0
        if not self._by_id[study_id].study.outcomes:
            self._put(study_id, None)
        self.changed.emit()

    def _claim_selected(self) -> None:
        """From now on it is the user's own, even if it had started by itself."""
        if self._state.work.study == self._unasked_id:
            self._unasked_id = 0

    @property
    def _by_id(self) -> Mapping[int, NamedStudy]:
        return self._state.work.studies

    def _name_of(self, study_id: int) -> str:
        return self._by_id[study_id].name if study_id in self._by_id else ""

    def _id_of(self, name: str) -> int:
        return next((study_id for study_id in self._by_id if self._name_of(study_id) == name), 0)

    def _change(self, study_id: int, **fields: Any) -> None:
        if named := self._by_id.get(study_id):
            self._put(study_id, replace(named, **fields))

    def _put(self, study_id: int, named: NamedStudy | None) -> None:
        """None removes it."""
        studies = {i: kept for i, kept in {**self._by_id, study_id: named}.items() if kept}
        work = replace(self._state.work, studies=studies)
        self._state.adopt(work, edit=study_id != self._unasked_id)
