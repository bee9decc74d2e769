"""A race of two problems or two codes, and why one is slower. Every word comes from the runs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis import course
from mentalbm.analysis.curves import Times, larger_is_slower
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Axis, Figure, Grid, Plot, Series, column, legend_entry, row

from .course import by_step, change_plot, units_grid
from .diagram import diagram
from .facts import times_scale
from .naming import counted, fact_name, sentences
from .settled import SettledProblem, colours, labels, settle_figure


def _front(settled: SettledProblem) -> course.Front:
    return course.front(course.open_units(settled.trajectory, settled.network.layout))


def _switching(front: course.Front) -> str:
    """Such as "10 switch on at once, then 7 one by one"."""
    if not len(front.units):
        return "No unit switches"
    way = " on" if front.went_on.all() else "" if front.went_on.any() else " off"
    first = f"{front.at_once} switch{way} at once" if front.at_once > 1 else f"1 switches{way}"
    if not (late := len(front.units) - front.at_once):
        return first
    return f"{first}, then {late}" + (" one by one" if late > 1 and front.travels else " more")


def _racer_grid(shown: Sequence[SettledProblem], index: int, position: float) -> Grid:
    settled, name = shown[index], labels(shown)[index]
    t, note = settled.trajectory, f"Its {settled.open_name} units"
    if position >= settled.last_frame:
        name += f": {t.steps} steps" if t.steps else ": never settled"
        if t.steps and (t.proposed or not t.correct):
            name += f", {'and' if t.correct else 'but'} {settled.outcome}"
        note = _switching(_front(settled))
    grid = units_grid(settled, position, shown)
    return replace(grid, title=name, note=note, swatch=colours(shown)[index])


def _finding(shown: Sequence[SettledProblem]) -> tuple[str, str]:
    """Which is slower and why, in a sentence; and the figures behind it."""
    racers = sorted(zip(shown, labels(shown), strict=True), key=lambda pair: pair[0].last_frame)
    if failed := [name for settled, name in racers if not settled.trajectory.correct]:
        return f"No race: {' and '.join(failed)} gave no right answer", ""
    (fast, fast_name), (slow, slow_name) = racers
    fast_steps, slow_steps = len(fast.trajectory.change), len(slow.trajectory.change)
    if fast_steps == slow_steps:
        return f"A dead heat at {fast_steps} steps", ""
    late, early, units = _front(slow), _front(fast), f"{slow.open_name} units"
    share = course.hidden_share_after(slow.trajectory, fast_steps)  # NaN if it cannot be split
    if late.last_step > early.last_step:
        reason = "its answer has further to go" if late.travels else f"its {units} switch later"
    else:
        reason = "its hidden units rest later" if share > 0.5 else "it comes to rest later"
    held = course.steps_held_by_hidden(slow.trajectory)
    details = sentences(
        f"The {units} of {slow_name} switch until step {late.last_step}, and those of "
        f"{fast_name} until step {early.last_step}.",
        f"Hidden units make {percent(share)} of the change in the extra steps."
        if share >= 0
        else "",
        f"They hold it above the threshold {counted(held, 'step')} longer." if held else "",
    )
    return f"{slow_name} is {counted(slow_steps - fast_steps, 'step')} slower: {reason}", details


def why_figure(shown: Sequence[SettledProblem], position: float) -> Figure:
    """Drawn as far as the race has come. Nothing gives away its end."""
    title, details = f"{' against '.join(labels(shown))}: which comes to rest first?", ""
    if position >= max(settled.last_frame for settled in shown):
        title, details = _finding(shown)
    whole, parts = [], []
    for settled, name, colour in zip(shown, labels(shown), colours(shown), strict=True):
        t, step = settled.trajectory, settled.step_at(position)
        whole.append(replace(by_step(name, t.change[:step], colour), marker="filled"))
        if (shares := course.hidden_shares(t)) is not None:
            free = by_step(
                f"{name}, without hidden units", (t.change * (1 - shares))[:step], colour
            )
            parts.append(replace(free, line="faint"))
    change = change_plot("How much is still changing", shown, parts + whole)
    content = row(column(*(_racer_grid(shown, index, position) for index in (0, 1))), change)
    return replace(
        settle_figure(shown, "why", title, sentences(f"{title}.", details), content),
        key=whole + ([legend_entry("without hidden units", line="faint")] if parts else []),
        details=details or "Both start together, and each stops when it has come to rest.",
        detail_panels=row(*(diagram(settled, position) for settled in shown)),
    )


def race_figure(shown: Sequence[SettledProblem], position: float) -> Figure:
    """Every fact's time, with each racer marked once it has finished."""
    task = shown[0].network.task
    facts = [fact_name(task, index) for index in range(len(task.facts))]
    tables = {(settled.network, settled.slot): settled for settled in shown}.values()
    series = [
        Series(
            settled.title, task.sums, settled.recall.times, settled.colour, "none", "hollow",
            names=facts, picks=range(len(facts)),
        )
        for settled in tables
    ]  # fmt: skip
    times = [dots.y for dots in series]
    for settled, name, colour in zip(shown, labels(shown), colours(shown), strict=True):
        time = np.array([settled.trajectory.steps if settled.trajectory.correct else np.nan], float)
        times.append(time)
        if position >= settled.last_frame:
            size = task.sums[[settled.fact]]
            mark = Series(name, size, time, colour, "none", "large", names=[name], show_names=True)
            series.append(mark)
    slower, level = larger_is_slower(Times(task.operands, shown[0].recall.times[None]))
    title = description = "Every fact's time"
    if len(tables) == 1 and not math.isnan(slower):
        title = f"The larger sum is slower in {slower:.0%} of pairs"
        description = f"{title}, and {level:.0%} are dead heats"
    scale = times_scale(np.concatenate(times))
    partial = any(settled.recall.accuracy < PARTIAL_BELOW for settled in shown)
    scatter = Plot(
        title,
        Axis("sum", whole=True),
        Axis("steps", (scale.low, scale.high), whole=True),
        series,
        note="Only the facts it knows" if partial else "",
    )
    return settle_figure(shown, "race", title, f"{description}.", scatter)
