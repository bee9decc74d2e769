"""Whether each of the paper's three claims held in one study. The rules are in docs/model.md."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.study import Plan
from mentalbm.analysis.summary import STRONG, Summary
from mentalbm.arrays import Array
from mentalbm.model.codes import CODES
from mentalbm.model.settings import Settings, resolve

HELD, PARTLY, NOT_HELD, CANT_TELL = "held", "partly held", "not held", "can't tell"
_AHEAD, _LEVEL, _BEHIND = "ahead of", "level with", "behind"  # numerosity against a rival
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


def is_control(settings: Settings) -> bool:
    return settings.forced_tutor_epochs == CONTROL_EPOCHS


def verdicts(plan: Plan, summaries: Sequence[Summary]) -> tuple[Verdict, ...]:
    """One for each of the CLAIMS, in their order. Only the five built-in codes take part."""
    entered = {summary.code: summary for summary in summaries if summary.code in CODES}
    if obstacle := _obstacle(plan, sum(summary.networks for summary in entered.values())):
        return tuple(Verdict(claim, CANT_TELL, obstacle) for claim in CLAIMS)
    ours, rivals = entered.pop(FAVOURITE), list(entered.values())
    leads = {  # numerosity's r with people minus that of each rival that knows the table
        rival.code: ours.match.lead_over(rival.match)
        for rival in rivals
        if ours.match and rival.match and not rival.partial
    }
    size, people = _size(ours, rivals), _people(ours, rivals, leads)
    if ours.partial:
        size = people = CANT_TELL, f"Times decide nothing while {_only_part([ours])}."
    return (
        Verdict(CLAIMS[0], *_learning(ours, rivals, plan.settings.max_epochs)),
        Verdict(CLAIMS[1], *size, f"Numerosity's size r is {ours.size_r.text()}."),
        Verdict(CLAIMS[2], *people, _lead_in_words(ours, leads)),
    )


def _obstacle(plan: Plan, finished: int) -> str:
    """Why this study can judge no claim at all; empty if it can."""
    kinds = [CODES[name].kind for name in plan.names if name in CODES]
    if not kinds:
        return "The study has none of the codes that the paper compares."
    if finished < len(kinds) * plan.networks:
        return "The run is not complete."
    if missing := sorted({code.kind for code in CODES.values()} - {*kinds}):
        return f"The study has no {' or '.join(missing)} code to compare."
    if plan.networks < FEWEST_NETWORKS:
        return f"It takes at least {FEWEST_NETWORKS} networks of each code."
    return ""


def _only_part(partial: Sequence[Summary]) -> str:
    names = ", ".join(summary.code for summary in partial)
    return f"{names} {'knows' if len(partial) == 1 else 'know'} only part of the table"


def _grouped(words: Mapping[str, str]) -> str:
    """Such as "ahead of bar, log; behind linear", from the words for each code."""
    return "; ".join(
        f"{word} {', '.join(code for code in words if words[code] == word)}"
        for word in sorted({*words.values()})
    )


def _standing(low: float, high: float) -> str:
    """From the two ends of numerosity's lead."""
    return _AHEAD if low > 0 else _BEHIND if high < 0 else _LEVEL


def _ranking(standings: Mapping[str, str]) -> str:
    found = {*standings.values()}
    return HELD if found == {_AHEAD} else PARTLY if found == {_AHEAD, _LEVEL} else NOT_HELD


def _ease(summary: Summary, reading: int) -> Array:
    """(3, 2): the intervals of three measures, where higher is easier.

    They are the share that mastered within the epochs of `reading`, the share that mastered at
    all, and minus the median epoch at which those did.
    """
    epochs = summary.group.mastery_epochs[stats.resampled_rows(summary.networks)]
    median = np.ma.median(np.ma.masked_invalid(epochs), axis=1).filled(np.nan)
    measures = (epochs <= reading).mean(axis=1), np.isfinite(epochs).mean(axis=1), -median
    return np.array([stats.interval(measure) for measure in measures])


def _learning(ours: Summary, rivals: Sequence[Summary], reading: int) -> tuple[str, str]:
    if not any(summary.mastered for summary in (ours, *rivals)):
        return CANT_TELL, f"In every code, 0 of {ours.networks} networks mastered the table."
    ease, standings = _ease(ours, reading), {}
    for rival in rivals:
        # Our low end minus their high end, and the reverse. The first measure to part them decides.
        by_measure = (_standing(*lead) for lead in ease - _ease(rival, reading)[:, ::-1])
        standings[rival.code] = next((word for word in by_measure if word != _LEVEL), _LEVEL)
    opening = f"{ours.mastered} of {ours.networks} numerosity networks mastered the table"
    if any(summary.tutored for summary in (ours, *rivals)):
        unaided = int((ours.group.mastery_epochs <= reading).sum())
        opening += f", {'all' if 0 < unaided == ours.mastered else unaided} by reading alone"
    epochs = f" (after {ours.median_epochs:.0f} rounds)" if ours.mastered else ""
    return _ranking(standings), f"{opening}{epochs}: {_grouped(standings)}."


def _size(ours: Summary, rivals: Sequence[Summary]) -> tuple[str, str]:
    partial = [rival for rival in rivals if rival.partial]
    whole = {rival.code: f"{rival.size_word} for" for rival in rivals if not rival.partial}
    reason = f"The effect is {ours.size_word} for numerosity; {_grouped(whole)}".rstrip("; ")
    ignored = f"; {_only_part(partial)}, which is no evidence." if partial else "."
    as_large = [rival for rival in rivals if rival.size_word in (STRONG, ours.size_word)]
    if not ours.slows or any(rival.code in whole for rival in as_large):
        return NOT_HELD, reason + ignored
    if not whole:
        return CANT_TELL, f"{reason}, but no rival knows the table."
    if as_large:
        return CANT_TELL, f"{reason}; it may be there in a rival too, but {_only_part(as_large)}."
    return HELD if ours.size_word == STRONG else PARTLY, reason + ignored


def _people(
    ours: Summary, rivals: Sequence[Summary], leads: Mapping[str, stats.Estimate]
) -> tuple[str, str]:
    if math.isnan(ours.people_r.low):
        return CANT_TELL, "There are too few problems with times from both numerosity and people."
    if ours.people_r.high < 0:
        return NOT_HELD, "Numerosity is slow where people are fast, which is no match at all."
    standings = {code: _standing(lead.low, lead.high) for code, lead in leads.items()}
    partial = [rival for rival in rivals if rival.partial]
    if partial and _BEHIND not in standings.values():
        return CANT_TELL, f"The codes cannot be ranked while {_only_part(partial)}."
    return _ranking(standings), f"In its match, numerosity is {_grouped(standings)}."


def _lead_in_words(ours: Summary, leads: Mapping[str, stats.Estimate]) -> str:
    lows = {code: lead.low for code, lead in leads.items() if not math.isnan(lead.low)}
    nearest = min(lows, key=lambda code: lows[code], default="")
    margin = f", and its lead over {nearest} is {leads[nearest].text()}" if nearest else ""
    return f"Its r with people is {ours.people_r.text()}{margin}."
