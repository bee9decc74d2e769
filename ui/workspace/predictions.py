"""The curves that the user has sketched. Each is locked by the study that puts it to the test."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from PySide6.QtCore import Signal

from mentalbm.analysis.prediction import BLANK, Point, Prediction
from mentalbm.analysis.study import Study
from mentalbm.analysis.verdicts import FAVOURITE
from mentalbm.charts import Figure

from ..figures.prediction import prediction_figure
from .state import Part


class Predictions(Part):
    shows = ("predictions",)
    begun = Signal()
    title = ""  # of the one that has a tab on the Compare page

    @property
    def kept(self) -> Mapping[str, Prediction]:
        return self._state.work.predictions

    @property
    def current(self) -> Prediction | None:
        return self.kept.get(self.title)

    def begin(self, title: str = "", code: str = FAVOURITE) -> None:
        """Show the prediction of this title, blank if it is new. With none, the next to draw."""
        locked = [sketch.title for sketch in self.kept.values() if sketch.locked]
        numbered = (f"Prediction {number}" for number in count(1))
        self.title = title or next(title for title in numbered if title not in locked)
        self._keep(self.current or Prediction(self.title, code, BLANK, BLANK))
        self.begun.emit()
        self._state.show_page("compare")

    def close(self) -> None:
        """It loses its tab, and is kept."""
        self.title = ""
        self.changed.emit()

    def draw(self, start: Point, end: Point) -> None:
        self._keep(self.kept[self.title].with_stroke(start, end))

    def clear(self) -> None:
        if sketch := self.current:  # its button may outlast it until the next redraw
            with self._state.undoable("clearing of the sketch"):
                self._keep(sketch.with_sketch(BLANK))

    def lock(self, study: Study) -> None:
        """The study is about to show its curves, so the sketches of its codes are final."""
        for sketch in self.kept.values():
            at_hand = sketch.drawn or sketch is self.current
            if at_hand and not sketch.locked and sketch.code in study.plan.names:
                self._keep(replace(sketch, locked=True))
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
