"""The rule by which trials are kept or left out before they are averaged."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from mentalbm.arrays import Array
from mentalbm.errors import InputError

SLOWEST_MS = 5_000.0
SLOWEST_TYPED_MS = 10_000.0


class LeftOut(StrEnum):
    """Why a row does not count. Code tells reasons by their names; the values are only shown."""

    NO_PROBLEM = "no problem"
    SUMMARY = "total or mean of other rows"
    REPEATED = "copy of a row already counted"
    OTHER_OPERATION = "another operation"
    OTHER_FORMAT = "another format"
    PRACTICE = "practice"
    DISCARDED = "marked as discarded"
    FALSE_EQUATION = "false equation"
    NO_TRUTH = "not known to be true or false"
    NO_TIME = "no reaction time"
    NO_CORRECTNESS = "not known to be right or wrong"
    NO_PARTICIPANT = "no participant"
    ALREADY_POOLED = "person already in the table"
    TOO_FAST = "too fast"
    TOO_SLOW = "too slow"
    WRONG = "wrong answer"
    OUTLIER = "outlier for that person"


def describe_counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{reason} ({count:,})" for reason, count in counts.items())


@dataclass(frozen=True)
class Cleaning:
    min_ms: float = 200.0
    max_ms: float | None = None  # None: 5 s, or 10 s for typed answers
    sd: float = 3.0  # of the person's log RT; 0 keeps every outlier
    keep_false: bool = False  # the false equations of a verification task

    def __post_init__(self) -> None:
        if not 0 <= self.min_ms < math.inf:
            raise InputError(f"The shortest time must be 0 ms or more, not {self.min_ms:g}.")
        if self.max_ms is not None and not self.max_ms > self.min_ms:
            raise InputError(
                f"The longest time ({self.max_ms:g} ms) must be above "
                f"the shortest ({self.min_ms:g} ms)."
            )
        if not 0 <= self.sd < math.inf:
            raise InputError(f"The outlier limit must be 0 SD or more, not {self.sd:g}.")

    def slowest(self, typed: bool) -> float:
        return self.max_ms or (SLOWEST_TYPED_MS if typed else SLOWEST_MS)

    def describe(self, typed: bool, verified: bool) -> str:
        outliers = f" within {self.sd:g} SD of the person's log RT" if self.sd else ""
        rule = f"times from {self.min_ms:g} to {self.slowest(typed):g} ms; correct trials{outliers}"
        fate = "kept" if self.keep_false else "set aside"
        return f"{rule}; false equations {fate}" if verified else rule


def clean(
    rule: Cleaning | None, person: Array, trials: Array
) -> tuple[Array, Array, dict[LeftOut, int]]:
    """Masks of the trials that count towards the error rate, and of those that are averaged.

    `trials` are records with times above 0, and `person` (trials,) numbers their people from 0.
    With no rule they are means, which all count.
    """
    if rule is None:
        return np.ones(len(trials), bool), np.ones(len(trials), bool), {}
    rt_ms, wrong = trials["rt_ms"], trials["wrong"] == 1
    rounded = np.round(rt_ms, 6)  # so that a limit treats seconds and milliseconds alike
    fast = rounded < rule.min_ms
    slow = ~fast & (rounded > trials["slowest"])
    timely = ~fast & ~slow
    right = timely & ~wrong
    outlier = np.zeros(len(rt_ms), bool)
    if rule.sd and right.any():
        who, logs = person[right], np.log(rt_ms[right])
        counts = np.bincount(who)
        gaps = logs - (np.bincount(who, logs) / np.maximum(counts, 1))[who]
        spread = np.sqrt(np.bincount(who, gaps**2) / np.maximum(counts - 1, 1))
        outlier[right] = np.abs(gaps) > rule.sd * spread[who] + 1e-9
    reasons = {
        LeftOut.TOO_FAST: fast,
        LeftOut.TOO_SLOW: slow,
        LeftOut.WRONG: timely & wrong,
        LeftOut.OUTLIER: outlier,
    }
    left_out = {reason: int(rows.sum()) for reason, rows in reasons.items() if rows.any()}
    return timely, right & ~outlier, left_out
