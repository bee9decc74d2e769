"""A sketch of the reaction-time curve, made before a study, and how close it came."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.study import Study
from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError

SUMS = frozen(np.arange(2, 19))
MOST_STEPS = 40  # the top of the empty axes
BLANK = frozen(np.full(len(SUMS), np.nan))

Point = tuple[float, float]  # a sum and a number of steps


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
        ends = {np.clip(round(size), SUMS[0], SUMS[-1]): steps for size, steps in (start, end)}
        sizes, steps = zip(*sorted(ends.items()), strict=True)
        line = np.interp(SUMS, sizes, steps, left=np.nan, right=np.nan)
        return self.with_sketch(np.where(np.isnan(line), self.sketch, line))

    def with_result(self, study: Study) -> "Prediction":
        group, plan = study.groups[self.code], study.plan
        means = dict(zip(*stats.by_level(group.times.sizes(), group.times.means), strict=True))
        return replace(
            self,
            result=frozen([means.get(size, math.nan) for size in SUMS]),
            final=len(group.outcomes) == plan.networks,
            accuracy=group.accuracy,
            run=f"{plan.in_words()}; {len(group.outcomes)} of {plan.networks} networks.",
            caveat=plan.settings.origin.caveat,
        )
