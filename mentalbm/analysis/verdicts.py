"""Whether each of the paper's three claims held in one study. The rules are in docs/compare.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.study import Group, Study
from mentalbm.analysis.summary import ABSENT, REVERSED, STRONG, WEAK, Summary
from mentalbm.model.codes import CODES
from mentalbm.model.settings import FIRST_HUMANLIKE, HUMANLIKE, PRESET_TITLES, Settings

HELD, PARTLY, NOT_HELD, CANT_TELL = "held", "partly held", "not held", "can't tell"
CLAIMS = (
    "Numerosity is the easiest code to learn",
    "Only numerosity shows the problem-size effect",
    "Numerosity matches people best",
)
_FITTED = (
    "and fitted it to Faulkenberry's digits, so its match to those people is no evidence for it."
)
CONTROL_EPOCHS = 300  # of tutoring for every network, in the control
OUR_TUTOR = (
    "The settings are ours, chosen so that the paper's first two claims would hold, and so is "
    "the tutor."
)
# By preset: what must be said beside its results.
CAVEATS = {
    "connected": f"{OUR_TUTOR} Tutoring is a confound: a code that learns by reading gets none, "
    "so its times may differ for that reason alone. The control tutors every code "
    f"for at least {CONTROL_EPOCHS} epochs.",
    "standard": "We chose these settings so that the first two claims would hold; the part of the "
    f"paper that we have gives none. “{PRESET_TITLES['supervised']}” is the control, in which "
    "every code learns.",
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


def caveat(settings: Settings) -> str:
    """What must be said beside the verdicts of a study."""
    if settings.preset == "connected" and settings.forced_tutor_epochs:
        return (
            f"{OUR_TUTOR} Tutoring is a confound, and this is its control: every network had at "
            f"least {settings.forced_tutor_epochs} epochs of it, needed or not."
        )
    return CAVEATS.get(settings.preset, "")


def verdicts(study: Study, summaries: Sequence[Summary]) -> list[Verdict]:
    """One for each of the CLAIMS, in their order. Only the five built-in codes take part."""
    if obstacle := _obstacle(study):
        return [Verdict(claim, CANT_TELL, obstacle) for claim in CLAIMS]
    ours = next(each for each in summaries if each.code == FAVOURITE)
    others = [each for each in summaries if each is not ours and each.code in CODES]
    judged = [_learning(study, ours, others), _size(ours, others), _people(ours, others)]
    return [Verdict(claim, *each) for claim, each in zip(CLAIMS, judged, strict=True)]


def _obstacle(study: Study) -> str:
    """Why this study can judge no claim at all; empty if it can."""
    codes = [name for name in study.plan.names if name in CODES]
    if not codes:
        return "The study has none of the codes that the paper compares."
    finished = sum(len(study.groups[code].outcomes) for code in codes if code in study.groups)
    if finished < len(codes) * study.plan.networks:
        return "The run is not complete."
    present = {CODES[code].kind for code in codes}
    if missing := sorted({code.kind for code in CODES.values()} - present):
        return f"The study has no {' or '.join(missing)} code to compare."
    if study.plan.networks < FEWEST_NETWORKS:
        return f"It takes at least {FEWEST_NETWORKS} networks of each code."
    return ""


def _names(summaries: Sequence[Summary]) -> str:
    return ", ".join(each.code for each in summaries)


def _only_part(partial: Sequence[Summary]) -> str:
    return f"{_names(partial)} know{'s' * (len(partial) == 1)} only part of the table"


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


def _ease(group: Group, reading: int) -> list[tuple[float, float]]:
    """Intervals of three measures, where higher is easier.

    They are the share that mastered within the epochs of `reading`, the share that mastered at
    all, and minus the median epoch at which those did.
    """
    epochs = np.ma.masked_invalid(group.mastery_epochs[stats.resampled_rows(len(group.outcomes))])
    measures = [
        (epochs <= reading).filled(False).mean(axis=1),
        epochs.count(axis=1) / epochs.shape[1],
        -np.ma.median(epochs, 1).filled(np.nan),
    ]
    return [(float(low), float(high)) for low, high in map(stats.interval, measures)]


def _learning(study: Study, ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    everyone, reading = [ours, *others], study.plan.settings.max_epochs
    if not any(each.mastered for each in everyone):
        return CANT_TELL, f"In every code, 0 of {ours.networks} networks mastered the table."
    ease, *theirs = (_ease(study.groups[each.code], reading) for each in everyone)
    # The first measure that tells two codes apart decides between them.
    standings = [next(filter(None, map(_standing, ease, its)), 0) for its in theirs]
    opening = f"{ours.mastered} of {ours.networks} numerosity networks mastered the table"
    if any(each.tutored for each in everyone):
        unaided = int((study.groups[ours.code].mastery_epochs <= reading).sum())
        opening += f", {'all' if 0 < unaided == ours.mastered else unaided} by reading alone"
    epochs = f" (median epoch {ours.median_epochs:.0f})" if ours.mastered else ""
    return _ranking(standings), f"{opening}{epochs}: {_tell_standings(others, standings)}."


def _size(ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    if ours.partial:
        return CANT_TELL, f"Times decide nothing while {_only_part([ours])}."
    whole = [each for each in others if not each.partial]
    partial = [each for each in others if each.partial]
    reason = f"The effect is {ours.size_word} for numerosity (r = {ours.judged_size_r.text()})"
    for word in (STRONG, WEAK, ABSENT, REVERSED):
        if those := [each for each in whole if each.size_word == word]:
            reason += f"; {word} for {_names(those)}"
    as_large = (STRONG,) if ours.size_word == STRONG else (STRONG, WEAK)
    result = {STRONG: HELD, WEAK: PARTLY}.get(ours.size_word, NOT_HELD)
    if any(each.size_word in as_large for each in whole):
        result = NOT_HELD
    if result != NOT_HELD and (doubts := [each for each in partial if each.size_word in as_large]):
        return CANT_TELL, f"{reason}; it may be there in a rival too, but {_only_part(doubts)}."
    return result, reason + (f"; {_only_part(partial)}, which is no evidence." if partial else ".")


def _people(ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    r = ours.judged_people_r
    if ours.partial:
        return CANT_TELL, f"Times decide nothing while {_only_part([ours])}."
    if math.isnan(r.low):
        return CANT_TELL, "There are too few problems with times from both numerosity and people."
    opening = f"Numerosity's r with people is {r.text()}"
    if r.high < 0:
        return NOT_HELD, f"{opening}: it is slow where they are fast, which is no match at all."
    whole = [each for each in others if not each.partial]
    if ours.over_facts and ours.match:
        leads = {each.code: ours.match.lead_over(each.match) for each in whole if each.match}
        standings = [_standing((each.low, each.high), (0, 0)) for each in leads.values()]
        known = [code for code, lead in leads.items() if not math.isnan(lead.low)]
        nearest = min(known, key=lambda code: leads[code].low, default="")
        margin = f" (its lead over {nearest} is {leads[nearest].text()})" if nearest else ""
    else:
        theirs = [(each.people_r.low, each.people_r.high) for each in whole]
        standings, margin = [_standing((r.low, r.high), its) for its in theirs], ""
    if (partial := [each for each in others if each.partial]) and -1 not in standings:
        return CANT_TELL, f"{opening}, but {_only_part(partial)}."
    return _ranking(standings), f"{opening}: {_tell_standings(whole, standings)}{margin}."
