"""The curves that the user has sketched. Each is locked by the study that puts it to the test."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from mentalbm.analysis.prediction import BLANK, SUMS, Point, Prediction
from mentalbm.analysis.study import Study
from mentalbm.analysis.verdicts import FAVOURITE
from mentalbm.arrays import Array, frozen
from mentalbm.charts import Figure
from mentalbm.model.codes import CODES

from ..figures.prediction import prediction_figure
from .state import Part, State, known


class Predictions(Part):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.kept: dict[str, Prediction] = {}  # by title
        self._title = ""  # of the one that has a tab on the Compare page
        self.on_show = False  # in place of the study's figure
        state.extras.keep("predictions", self)

    @property
    def current(self) -> Prediction | None:
        return self.kept.get(self._title)

    @property
    def sketching(self) -> bool:
        return self.on_show and self.current is not None and not self.current.locked

    def begin(self, title: str = "", code: str = FAVOURITE) -> None:
        """Show the prediction of this title, blank if it is new. With none, the next to draw."""
        known("code", code, CODES)
        numbered = (f"Prediction {number}" for number in count(1))
        title = title or next(t for t in numbered if t not in self.kept or not self.kept[t].locked)
        self.kept.setdefault(title, Prediction(title, code, BLANK, BLANK))
        self._title, self.on_show = title, True
        self._state.show_page("compare")
        self.changed.emit()

    def show(self, on: bool = True) -> None:
        self.on_show = on and self.current is not None
        self.changed.emit()

    def close(self) -> None:
        """It loses its tab, and is kept."""
        self._title = ""
        self.show(False)

    def draw(self, start: Point, end: Point) -> None:
        if self.current:
            self._keep(self.current.with_stroke(start, end))

    def clear(self) -> None:
        if self.current and self.current.drawn:
            cleared = self.current.with_sketch(BLANK)
            self._state.undoable("clearing of the sketch")
            self._keep(cleared)

    def lock(self, study: Study) -> None:
        """The study is about to show its curves, so the sketches of its codes are final."""
        for each in list(self.kept.values()):
            at_hand = each.drawn or (self.on_show and each is self.current)
            if at_hand and not each.locked and each.code in study.plan.names:
                self._keep(replace(each, locked=True))
        now = self.current
        self.show(bool(self.on_show and now and now.drawn and now.locked and not now.final))
        self.follow(study)

    def follow(self, study: Study) -> None:
        """Give its curves to the locked predictions that still lack a whole result."""
        for each in list(self.kept.values()):
            if each.locked and not each.final and each.code in study.groups:
                self._keep(each.with_result(study))

    def figures(self) -> list[Figure]:
        return [prediction_figure(each) for each in self.kept.values() if each.drawn]

    def saved(self) -> dict[str, Any]:
        kept = [
            {**vars(each), "sketch": _listed(each.sketch), "result": _listed(each.result)}
            for each in self.kept.values()
            if each.drawn or each.locked
        ]
        return {"kept": kept, "current": self._title} if kept else {}

    def restore(self, data: Mapping[str, Any]) -> None:
        self.kept = {each.title: each for each in map(_read, data.get("kept", []))}
        self._title = str(data.get("current", ""))
        self.show(self.on_show)

    def put_back(self, data: Mapping[str, Any]) -> None:
        """For Undo, which must not unlock a sketch once its result has been seen."""
        kept = {each.title: each for each in map(_read, data.get("kept", []))}
        locked = {title: each for title, each in self.kept.items() if each.locked}
        blank = {t: replace(each, sketch=BLANK) for t, each in self.kept.items()}
        self.kept = blank | kept | locked
        self.changed.emit()

    def _keep(self, prediction: Prediction) -> None:
        self.kept[prediction.title] = prediction
        self.changed.emit()
        self._state.edited.emit()


def _listed(steps: Array) -> list[float | None]:
    return [None if math.isnan(each) else each for each in steps.tolist()]


def _steps(listed: object) -> Array:
    steps = np.array(listed, float)
    if steps.shape != SUMS.shape or np.isinf(steps).any():
        raise ValueError(f"a curve needs {len(SUMS)} numbers")
    return frozen(steps)


def _read(saved: Mapping[str, Any]) -> Prediction:
    return Prediction(
        str(saved["title"]),
        known("code", saved["code"], CODES),
        _steps(saved["sketch"]),
        _steps(saved["result"]),
        bool(saved["locked"]),
        bool(saved["final"]),
        float(saved["accuracy"]),
        str(saved["run"]),
        str(saved["caveat"]),
    )
