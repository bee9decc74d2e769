"""Why is one problem slower than another? Every word of the answer comes from the two runs."""

import math
from collections.abc import Sequence

from mentalbm.analysis.course import (
    Front,
    front,
    hidden_share_after,
    hidden_shares,
    open_units,
    steps_held_by_hidden,
)
from mentalbm.analysis.statistics import percent
from mentalbm.charts import Figure, Lane, Why

from .course import change_span, open_edge, steps_span
from .naming import counted, sentences
from .race import race_result
from .settled import SettledProblem, labels, settle_figure


def _front_of(settled: SettledProblem) -> Front:
    return front(open_units(settled.trajectory, settled.network.layout))


def _front_note(its: Front) -> str:
    if not len(its.units):
        return "No unit switches"
    way = " on" if its.went_on.all() else "" if its.went_on.any() else " off"
    late = len(its.units) - its.at_once
    first = f"{its.at_once} switch{way} at once" if its.at_once > 1 else f"1 switches{way}"
    if not late:
        return first
    return f"{first}, then {late}" + (" one by one" if late > 1 and its.travels else " more")


def _change_note(settled: SettledProblem) -> str:
    held = steps_held_by_hidden(settled.trajectory)
    if held is None:
        return ""
    if held:
        return f"Hidden units hold it above the threshold {counted(held, 'step')} longer"
    return f"It rests as soon as its {settled.open_name} units do"


def _larger_part(settled: SettledProblem, after: int) -> str:
    """Such as "hidden units make 85% of the change"; nothing if it cannot be split."""
    share = hidden_share_after(settled.trajectory, after)
    if math.isnan(share):
        return ""
    who = "hidden" if share > 0.5 else settled.open_name
    return f"{who} units make {percent(max(share, 1 - share))} of the change"


def _lane(settled: SettledProblem, name: str, position: float) -> Lane:
    t, done = settled.trajectory, position >= settled.last_frame
    its_front, time = _front_of(settled), f"{t.steps} steps" if t.steps else "never settled"
    wrong = f", but answers {t.answer}" if t.steps and not t.correct else ""
    return Lane(
        f"{name}: {time}{wrong}" if done else name,
        open_units(t, settled.network.layout),
        open_edge(settled),
        its_front,
        _front_note(its_front) if done else "",
        t.change,
        hidden_shares(t),
        _change_note(settled) if done else "",
        settled.step_at(position),
    )


def _question_and_answer(shown: Sequence[SettledProblem]) -> tuple[str, str]:
    runs = [each.trajectory for each in shown]
    if not all(each.correct for each in runs) or runs[0].steps == runs[1].steps:
        return " against ".join(labels(shown)), race_result(shown)
    (fast, fast_name), (slow, slow_name) = sorted(
        zip(shown, labels(shown), strict=True), key=lambda pair: pair[0].last_frame
    )
    on = "" if fast.network.code == slow.network.code else f" on {slow.problem_name}"
    quick = len(fast.trajectory.change)
    extra = counted(len(slow.trajectory.change) - quick, "extra step")
    late, early = _front_of(slow), _front_of(fast)
    switching = f"Its {slow.open_name} units finish switching no later."
    if late.last_step > early.last_step:
        what = "front travels" if late.travels else f"{slow.open_name} units keep switching"
        switching = f"Its {what} until step {late.last_step}"
        switching += f"; {fast_name} is in place by step {early.last_step}."
    part = _larger_part(slow, after=quick)
    lasting = f"In its {extra}, {part}." if part else f"It takes {extra} to come to rest."
    return f"Why is {slow_name} slower than {fast_name}{on}?", sentences(switching, lasting)


def why_figure(shown: Sequence[SettledProblem], position: float) -> Figure:
    """Drawn as far as the race has come. Nothing gives away its end."""
    title, answer = " against ".join(labels(shown)), "Which comes to rest first?"
    if position >= max(each.last_frame for each in shown):
        title, answer = _question_and_answer(shown)
    lanes = [_lane(each, name, position) for each, name in zip(shown, labels(shown), strict=True)]
    names = {each.open_name for each in shown}
    picture = Why(
        title,
        answer,
        lanes,
        names.pop() if len(names) == 1 else "free",
        shown[0].network.traits.stopping_measure or "change",
        shown[0].trajectory.threshold,
        steps_span(shown),
        change_span(shown),
    )
    return settle_figure(shown, "why", title, f"{title} {answer}", picture)
