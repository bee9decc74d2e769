"""Whether each of the paper's three claims held in one study. The rules are in docs/model.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.study import Group, Study
from mentalbm.analysis.summary import PARTIAL, Summary
from mentalbm.model.codes import CODES
from mentalbm.model.settings import FIRST_HUMANLIKE, HUMANLIKE

HELD, PARTLY, NOT_HELD, CANT_TELL = "held", "partly held", "not held", "can't tell"
CLAIMS = (
    "Numerosity is the easiest code to learn",
    "Only numerosity shows the problem-size effect",
    "Numerosity matches people best",
)
_FITTED = (
    "and fitted it to Faulkenberry's digits, so its match to those people is no evidence for it."
)
# By preset: what must be said beside its results.
CAVEATS = {
    "standard": "We chose the standard settings so that the first two claims would hold; the part "
    "of the paper that we have gives none. The supervised preset is the control in which every "
    "code learns.",
    HUMANLIKE: f"We designed this model to be quick on ties and slow past ten, {_FITTED}",
    FIRST_HUMANLIKE: f"We designed this model to have a size and a tie effect, {_FITTED}",
}
FAVOURITE = "numerosity"  # the code that the claims are about
FEWEST_NETWORKS = 5


@dataclass(frozen=True)
class Verdict:
    claim: str
    result: str
    reason: str


def verdicts(study: Study, summaries: Sequence[Summary]) -> list[Verdict]:
    """One for each of the CLAIMS, in their order."""
    if obstacle := _obstacle(study):
        return [Verdict(claim, CANT_TELL, obstacle) for claim in CLAIMS]
    ours = next(each for each in summaries if each.code == FAVOURITE)
    others = [each for each in summaries if each is not ours and each.code in CODES]
    judged = [_learning(study, ours, others), _size(ours, others), _people(ours, others)]
    return [Verdict(claim, *each) for claim, each in zip(CLAIMS, judged, strict=True)]


def _obstacle(study: Study) -> str:
    """Why this study can judge no claim at all; empty if it can."""
    if not study.complete:
        return "The run is not complete."
    if not CODES.keys() & study.groups.keys():
        return "This model is ours, and none of those that the paper compares."
    present = {CODES[code].kind for code in study.groups if code in CODES}
    if missing := sorted({code.kind for code in CODES.values()} - present):
        return f"The study has no {' or '.join(missing)} code to compare."
    if study.plan.networks < FEWEST_NETWORKS:
        return f"It takes at least {FEWEST_NETWORKS} networks of each code."
    return ""


def _names(summaries: Sequence[Summary]) -> str:
    return ", ".join(each.code for each in summaries)


def _ranking(standings: Sequence[int]) -> str:
    """From numerosity's standing against each other code: +1 ahead, 0 level, -1 behind."""
    if min(standings) == 1:
        return HELD
    return PARTLY if min(standings) == 0 and max(standings) == 1 else NOT_HELD


def _standing(ours: tuple[float, float], theirs: tuple[float, float]) -> int:
    """+1 if our interval lies wholly above theirs, -1 if wholly below, else 0."""
    return int(ours[0] > theirs[1]) - int(ours[1] < theirs[0])


def _tell_standings(others: Sequence[Summary], standings: Sequence[int]) -> str:
    parts = []
    for standing, words in ((1, "ahead of"), (0, "level with"), (-1, "behind")):
        if those := [each for each, its in zip(others, standings, strict=True) if its == standing]:
            parts.append(f"{words} {_names(those)}")
    return "; ".join(parts)


def _ease(group: Group) -> list[tuple[float, float]]:
    """Intervals of the share that mastered and of minus their median epochs: higher is easier."""
    epochs = np.ma.masked_invalid(group.mastery_epochs[stats.resampled_rows(len(group.outcomes))])
    measures = [epochs.count(axis=1) / epochs.shape[1], -np.ma.median(epochs, 1).filled(np.nan)]
    return [(float(low), float(high)) for low, high in map(stats.interval, measures)]


def _learning(study: Study, ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    share, speed = _ease(study.groups[ours.code])
    standings = []
    for other in others:
        their_share, their_speed = _ease(study.groups[other.code])
        standings.append(_standing(share, their_share) or _standing(speed, their_speed))
    epochs = f" (median epoch {ours.median_epochs:.0f})" if ours.mastered else ""
    return _ranking(standings), (
        f"{ours.mastered} of {ours.networks} numerosity networks mastered the table{epochs}: "
        f"{_tell_standings(others, standings)}."
    )


def _size(ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    effects = {each.size_effect for each in others}
    result = NOT_HELD
    if ours.size_effect == "strong" and "strong" not in effects:
        result = HELD
    elif ours.size_effect == "weak" and effects == {"absent"}:
        result = PARTLY
    effect = "reversed" if ours.size_r.high < -0.2 else ours.size_effect
    parts = [f"The effect is {effect} for numerosity (r = {ours.size_r.text()})"]
    for effect in ("strong", "weak", "absent"):
        if those := [each for each in others if each.size_effect == effect]:
            parts.append(f"{effect} for {_names(those)}")
    partial = [each for each in (ours, *others) if each.partial]
    caveat = f" {PARTIAL.capitalize()}: {_names(partial)}." if partial else ""
    return result, "; ".join(parts) + "." + caveat


def _people(ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    if math.isnan(ours.people_r.low):
        return CANT_TELL, "There are too few problems with times from both numerosity and people."
    opening = f"Numerosity's r with people is {ours.people_r.text()}"
    if ours.people_r.high < 0 and not ours.partial:
        return NOT_HELD, f"{opening}: it is slow where they are fast, which is no match at all."
    if partial := [each for each in (ours, *others) if each.partial]:
        return CANT_TELL, f"{opening}, but a {PARTIAL} is no fair rival ({_names(partial)})."
    standings = [
        _standing((ours.people_r.low, ours.people_r.high), (each.people_r.low, each.people_r.high))
        for each in others
    ]
    return _ranking(standings), f"{opening}: {_tell_standings(others, standings)}."
