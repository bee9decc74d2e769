"""What the Compare page shows: its tab, its options, and the figure that the worker makes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import Signal

from mentalbm.analysis.comparison import Beside, Comparison
from mentalbm.analysis.study import Study, remeasured
from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.model.settings import Settings
from mentalbm.model.task import PREDICTORS

from ..figures.compare import VIEWS, CompareOptions
from .class_codes import ClassCodes
from .computation import Computation, after_changes
from .predictions import Predictions
from .state import Part, State, known
from .studies import Studies
from .tables import Tables

PREDICTION, CLASS = "prediction", "class"  # tabs beside a study's, while there is such a thing


class Shown(NamedTuple):
    comparison: Comparison
    figure: Figure


def _prepare(
    comparison: Comparison, settings: Settings, options: CompareOptions, last: Shown | None
) -> Steps[Shown]:
    """If the settings are not the study's, it is measured again, and stands beside its old self."""
    study = comparison.study
    if settings != study.plan.settings:
        again = last.comparison.study if last else study
        if (again.original, again.plan.settings) != (study, settings):
            again = yield from remeasured(study, settings)
        comparison = replace(comparison, study=again, beside=Beside("before", study))
    return Shown(comparison, VIEWS[options.view].build(comparison, options))


class Comparing(Part):
    _tab_chosen = Signal()

    def __init__(
        self, state: State, studies: Studies, tables: Tables, awaits_curve: Callable[[], bool]
    ) -> None:
        super().__init__(state)
        self._studies, self._tables, self._awaits_curve = studies, tables, awaits_curve
        self.predictions, self.class_codes = Predictions(state), ClassCodes(state)
        self.options = CompareOptions()
        self._chosen_tab = ""
        self.result: Computation[Shown] = self._new_result()
        for part in (studies, tables, self.predictions, self.class_codes):
            part.changed.connect(self.changed)
        self._tab_chosen.connect(self.changed)
        self.changed.connect(self._compute)
        state.page_changed.connect(self._compute)
        studies.requested.connect(self._reveal)
        studies.training.arrived.connect(self.predictions.follow)
        self.predictions.begun.connect(lambda: self.open_tab(PREDICTION))
        self.class_codes.opened.connect(lambda: self.open_tab(CLASS))
        # Not after every change, or Cancel and Remove would only start another study.
        moves = state.page_changed, state.lesson_changed, self._tab_chosen, self.class_codes.changed
        after_changes(self, self._fill_page, *moves)

    @property
    def shown(self) -> Shown | None:
        return self.result.value

    @property
    def extra_tabs(self) -> list[str]:
        things = {PREDICTION: self.predictions.current, CLASS: self.class_codes.files}
        return [tab for tab, thing in things.items() if thing]

    @property
    def tab(self) -> str:
        extra = self._chosen_tab in self.extra_tabs
        return self._chosen_tab if extra else VIEWS[self.options.view].tab

    @property
    def sketching(self) -> bool:
        sketch = self.predictions.current
        return bool(self.tab == PREDICTION and sketch and not sketch.locked)

    def open_tab(self, name: str = "") -> None:
        """A view of the study, or one of the extra tabs; by default, the study as it last was."""
        self._chosen_tab = name
        if name:
            view = name if name in VIEWS else self.options.view
            self.options = replace(self.options, view=view, details=False)
        self._tab_chosen.emit()

    def show(self, **changes: Any) -> None:
        """Change how studies are shown; the keywords are fields of CompareOptions."""
        options = replace(self.options, **changes)
        known("view", options.view, VIEWS)
        known("measure of size", options.predictor, PREDICTORS)
        self.options = options
        if "view" in changes:
            self.open_tab()
        self.changed.emit()

    def preparing(self) -> Steps[Shown]:
        """Notes the state now. The steps that it returns are slow, and safe on a worker."""
        return _prepare(*self._request(), self.shown)

    def _request(self) -> tuple[Comparison, Settings, CompareOptions]:
        studies, plan = self._studies, self._studies.plan
        comparison = Comparison(
            studies.study or Study(plan),
            self._tables.for_operation(plan.settings.operation),
            self.options.leave_out_ties,
            studies.selected,
            Beside(studies.beside, studies.kept[studies.beside]) if studies.beside else None,
        )
        settings = studies.settings_now if studies.remeasuring else plan.settings
        return comparison, settings, self.options

    def _compute(self) -> None:
        if self._state.page == "compare":
            self.result.ask(self._request(), self.preparing())
            if self.tab == CLASS:
                self.class_codes.train()

    def _fill_page(self) -> None:
        """A study that nobody asked for fills the empty page, but gives way to a prediction."""
        if self._state.page != "compare":
            return
        if self._awaits_curve() or self.sketching:
            self._studies.drop_unasked()
        elif self.tab != CLASS and not self._studies.kept:
            with suppress(InputError):  # Run gives the reason
                self._studies.run_unasked()

    def _reveal(self, study: Study) -> None:
        """The curves take the page, unless they are about to appear over a sketch."""
        was_sketching = self.sketching
        self.predictions.lock(study)
        sketch = self.predictions.current
        tested = was_sketching and sketch and sketch.drawn and sketch.locked
        self.open_tab(PREDICTION if tested else "")
