"""Whether each of the paper's three claims held in one study. The rules are in docs/model.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.study import CodeGroup, Plan, Study
from mentalbm.analysis.summary import REVERSED, STRONG, UNCLEAR, WEAK, Summary
from mentalbm.model.codes import CODES
from mentalbm.model.settings import Settings, resolve

HELD, PARTLY, NOT_HELD, CANT_TELL = "held", "partly held", "not held", "can't tell"
CLAIMS = (
    "Numerosity is the easiest code to learn",
    "Only numerosity shows the problem-size effect",
    "Numerosity matches people best",
)
CONTROL_EPOCHS = 300  # of tutoring for every network, in the control
GREY_HANDICAP = (
    "The two number lines start with a handicap: their units are grey, and numerosity too neither "
    "learns the table nor slows down with its units at 0.95 in place of 1. The bar and the "
    "symbolic code are all-or-none, so the case against those two stands."
)
FAVOURITE = "numerosity"  # the code that the claims are about
FEWEST_NETWORKS = 5


@dataclass(frozen=True)
class Verdict:
    claim: str
    result: str
    reason: str
    evidence: str = ""  # the correlations behind the reason, with their intervals


def caveats(plan: Plan) -> list[str]:
    """What must be said beside the verdicts of a study."""
    settings = plan.settings
    said = [settings.origin.caveat]
    if settings.forced_tutor_epochs:
        said.append(
            "The tutor is ours, and a confound. This is its control: every network had at least "
            f"{settings.forced_tutor_epochs} rounds of it, needed or not."
        )
    elif settings.tutor_epochs:
        said.append(
            "The tutor is ours, and a confound: a code that learns by reading gets none, so its "
            "times may differ for that reason alone. The control tutors every code."
        )
    if settings.origin.tuned and any(code.grey and code.name in CODES for code in plan.codes):
        said.append(GREY_HANDICAP)
    return list(filter(None, said))


def control_for(settings: Settings) -> Settings | None:
    """Settings under which every code gets the same teaching, unless these are such."""
    if settings.forced_tutor_epochs or settings.rule == "supervised" or settings.origin.dual_code:
        return None
    if settings.tutor_epochs:
        return settings.updated({"forced_tutor_epochs": CONTROL_EPOCHS})
    return resolve("supervised", {"operation": settings.operation})


def verdicts(study: Study, summaries: Sequence[Summary]) -> list[Verdict]:
    """One for each of the CLAIMS, in their order. Only the five built-in codes take part."""
    if obstacle := _obstacle(study):
        return [Verdict(claim, CANT_TELL, obstacle) for claim in CLAIMS]
    ours = next(summary for summary in summaries if summary.code == FAVOURITE)
    others = [summary for summary in summaries if summary is not ours and summary.code in CODES]
    judged = [_learning(study, ours, others), _size(ours, others), _people(ours, others)]
    evidence = ["", f"Numerosity's size r is {ours.size_r.text()}.", _leads_in_words(ours, others)]
    return [
        Verdict(claim, *outcome, figures)
        for claim, outcome, figures in zip(CLAIMS, judged, evidence, strict=True)
    ]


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
    return ", ".join(summary.code for summary in summaries)


def _only_part(partial: Sequence[Summary]) -> str:
    return f"{_names(partial)} {'knows' if len(partial) == 1 else 'know'} only part of the table"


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
        if those := [
            summary for summary, its in zip(others, standings, strict=True) if its == standing
        ]:
            parts.append(f"{words} {_names(those)}")
    return "; ".join(parts)


def _ease(group: CodeGroup, reading: int) -> list[tuple[float, float]]:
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
    if not any(summary.mastered for summary in everyone):
        return CANT_TELL, f"In every code, 0 of {ours.networks} networks mastered the table."
    ease, *theirs = (_ease(study.groups[summary.code], reading) for summary in everyone)
    # The first measure that tells two codes apart decides between them.
    standings = [next(filter(None, map(_standing, ease, its)), 0) for its in theirs]
    opening = f"{ours.mastered} of {ours.networks} numerosity networks mastered the table"
    if any(summary.tutored for summary in everyone):
        unaided = int((study.groups[ours.code].mastery_epochs <= reading).sum())
        opening += f", {'all' if 0 < unaided == ours.mastered else unaided} by reading alone"
    epochs = f" (after {ours.median_epochs:.0f} rounds)" if ours.mastered else ""
    return _ranking(standings), f"{opening}{epochs}: {_tell_standings(others, standings)}."


def _size(ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    if ours.partial:
        return CANT_TELL, f"Times decide nothing while {_only_part([ours])}."
    whole = [summary for summary in others if not summary.partial]
    partial = [summary for summary in others if summary.partial]
    reason = f"The effect is {ours.size_word} for numerosity"
    for word in (STRONG, WEAK, UNCLEAR, REVERSED):
        if those := [summary for summary in whole if summary.size_word == word]:
            reason += f"; {word} for {_names(those)}"
    as_large = (STRONG,) if ours.size_word == STRONG else (STRONG, WEAK)
    result = {STRONG: HELD, WEAK: PARTLY}.get(ours.size_word, NOT_HELD)
    if any(summary.size_word in as_large for summary in whole):
        result = NOT_HELD
    if result != NOT_HELD and not whole:
        return CANT_TELL, f"{reason}, but no rival knows the table."
    if result != NOT_HELD and (
        doubts := [summary for summary in partial if summary.size_word in as_large]
    ):
        return CANT_TELL, f"{reason}; it may be there in a rival too, but {_only_part(doubts)}."
    return result, reason + (f"; {_only_part(partial)}, which is no evidence." if partial else ".")


def _leads(ours: Summary, others: Sequence[Summary]) -> dict[str, stats.Estimate]:
    """Numerosity's r with people minus that of each rival that knows the table."""
    return {
        rival.code: ours.match.lead_over(rival.match)
        for rival in others
        if ours.match and rival.match and not rival.partial
    }


def _leads_in_words(ours: Summary, others: Sequence[Summary]) -> str:
    leads = {code: lead for code, lead in _leads(ours, others).items() if not math.isnan(lead.low)}
    nearest = min(leads, key=lambda code: leads[code].low, default="")
    margin = f", and its lead over {nearest} is {leads[nearest].text()}" if nearest else ""
    return f"Its r with people is {ours.people_r.text()}{margin}."


def _people(ours: Summary, others: Sequence[Summary]) -> tuple[str, str]:
    if ours.partial:
        return CANT_TELL, f"Times decide nothing while {_only_part([ours])}."
    if math.isnan(ours.people_r.low):
        return CANT_TELL, "There are too few problems with times from both numerosity and people."
    if ours.people_r.high < 0:
        return NOT_HELD, "Numerosity is slow where people are fast, which is no match at all."
    standings = [_standing((lead.low, lead.high), (0, 0)) for lead in _leads(ours, others).values()]
    if (partial := [rival for rival in others if rival.partial]) and -1 not in standings:
        return CANT_TELL, f"The codes cannot be ranked while {_only_part(partial)}."
    whole = [rival for rival in others if not rival.partial]
    return _ranking(standings), f"In its match, numerosity is {_tell_standings(whole, standings)}."
