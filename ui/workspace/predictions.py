"""The curves that the user has sketched. Each is locked by the study that puts it to the test."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from mentalbm.analysis.prediction import BLANK, Point, Prediction
from mentalbm.analysis.study import Study
from mentalbm.analysis.verdicts import FAVOURITE
from mentalbm.charts import Figure
from mentalbm.model.codes import CODES

from ..figures.prediction import prediction_figure
from .state import Part, State, known
from .work import OpenWork


class Predictions(Part):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.title = ""  # of the one that has a tab on the Compare page
        self.on_show = False  # in place of the study's figure

    @property
    def kept(self) -> Mapping[str, Prediction]:
        return self._state.work.predictions

    @property
    def current(self) -> Prediction | None:
        return self.kept.get(self.title)

    @property
    def sketching(self) -> bool:
        return self.on_show and self.current is not None and not self.current.locked

    def begin(self, title: str = "", code: str = FAVOURITE) -> None:
        """Show the prediction of this title, blank if it is new. With none, the next to draw."""
        known("code", code, CODES)
        numbered = (f"Prediction {number}" for number in count(1))
        title = title or next(t for t in numbered if t not in self.kept or not self.kept[t].locked)
        self._keep(self.kept.get(title) or Prediction(title, code, BLANK, BLANK))
        self.title, self.on_show = title, True
        self._state.show_page("compare")
        self.changed.emit()

    def show(self, on: bool = True) -> None:
        self.on_show = on and self.current is not None
        self.changed.emit()

    def close(self) -> None:
        """It loses its tab, and is kept."""
        self.title = ""
        self.show(False)

    def draw(self, start: Point, end: Point) -> None:
        if self.current:
            self._keep(self.current.with_stroke(start, end))

    def clear(self) -> None:
        if self.current and self.current.drawn:
            with self._state.undoable("clearing of the sketch"):
                self._keep(self.current.with_sketch(BLANK))

    def lock(self, study: Study) -> None:
        """The study is about to show its curves, so the sketches of its codes are final."""
        for sketch in self.kept.values():
            at_hand = sketch.drawn or (self.on_show and sketch is self.current)
            if at_hand and not sketch.locked and sketch.code in study.plan.names:
                self._keep(replace(sketch, locked=True))
        now = self.current
        self.show(bool(self.on_show and now and now.drawn and now.locked and not now.final))
        self.follow(study)

    def follow(self, study: Study) -> None:
        """Give its curves to the locked predictions that still lack a whole result."""
        for sketch in self.kept.values():
            if sketch.locked and not sketch.final and sketch.code in study.groups:
                self._keep(sketch.with_result(study))

    def figures(self) -> list[Figure]:
        return [prediction_figure(sketch) for sketch in self.kept.values() if sketch.drawn]

    def _keep(self, prediction: Prediction) -> None:
        self._state.put(predictions={**self.kept, prediction.title: prediction})

    def _follow_work(self, before: OpenWork) -> None:
        if self.kept != before.predictions:
            self.changed.emit()
