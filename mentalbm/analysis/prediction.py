"""A sketch of the reaction-time curve, made before a study, and how close it came."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import size_curve
from mentalbm.analysis.study import Study
from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError

SUMS = frozen(np.arange(2, 19))
MOST_STEPS = 40  # the top of the empty axes
BLANK = frozen(np.full(len(SUMS), np.nan))

Point = tuple[float, float]  # a sum and a number of steps


def place_of(size: float) -> int:
    """The place in SUMS of the nearest one."""
    return int(np.abs(SUMS - size).argmin())


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays are steps (SUMS,), with NaN where there is nothing."""

    title: str
    code: str  # a built-in one
    sketch: Array
    result: Array
    locked: bool = False
    final: bool = False  # the result rests on all of its study's networks
    accuracy: float = 0
    run: str = ""  # which study the result is from
    caveat: str = ""

    @property
    def drawn(self) -> bool:
        return bool(np.isfinite(self.sketch).any())

    @property
    def distance(self) -> float:
        """The mean number of steps between sketch and result; NaN if they share no sum."""
        return float(stats.mean(np.abs(self.sketch - self.result)))

    @property
    def likeness(self) -> float:
        """The correlation of the two, which looks at their shapes alone."""
        return float(stats.pearson(self.sketch, self.result))

    def with_sketch(self, sketch: Array) -> "Prediction":
        if self.locked:
            raise InputError("This prediction was locked when its study started.")
        return replace(self, sketch=frozen(np.clip(sketch, 0, MOST_STEPS)))

    def with_stroke(self, start: Point, end: Point) -> "Prediction":
        """A straight line drawn over the sketch, from the sum nearest each of its ends."""
        first, last = place_of(start[0]), place_of(end[0])
        places = np.linspace(first, last, abs(last - first) + 1).round().astype(int)
        sketch = self.sketch.copy()
        sketch[places] = np.linspace(start[1], end[1], len(places)) if first != last else end[1]
        return self.with_sketch(sketch)

    def with_result(self, study: Study) -> "Prediction":
        group, plan = study.groups[self.code], study.plan
        curve = size_curve(group.times)
        means = dict(zip(curve.sizes.tolist(), curve.means.tolist(), strict=True))
        return replace(
            self,
            result=frozen([means.get(size, math.nan) for size in SUMS.tolist()]),
            final=len(group.outcomes) == plan.networks,
            accuracy=float(group.accuracy),
            run=f"{plan.in_words()}; {len(group.outcomes)} of {plan.networks} networks.",
            caveat=plan.settings.origin.caveat,
        )
