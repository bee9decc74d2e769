"""A race of two problems or two codes, and why one is slower. Every word comes from the runs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis import course
from mentalbm.analysis.curves import Times, larger_is_slower
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Axis, Figure, Grid, Group, Plot, Series, column, legend_entry, row

from .course import by_step, change_plot, switched, units_grid
from .diagram import diagram
from .facts import times_scale
from .naming import counted, fact_name, sentences
from .settled import SettledProblem, repeat

Race = Sequence[SettledProblem]


def racers(race: Race) -> list[tuple[SettledProblem, str, str]]:
    """With the names and colours that tell them apart: their codes', or else their problems'."""
    first, second = race
    if first.network.code != second.network.code:
        return [(settled, settled.title, settled.colour) for settled in race]
    return [(first, first.problem_name, first.colour), (second, second.problem_name, "text")]


def _figure(race: Race, name: str, title: str, content: Plot | Group, description: str) -> Figure:
    """With the caveats of both."""
    caveat = race[0].caveat
    if caveat != race[1].caveat:
        caveat = sentences(*(f"{who} – {one.caveat}" for one, who, _ in racers(race) if one.caveat))
    return race[0].figure(name, title, content, description, caveat=caveat, repeat=repeat(race))


def _racer_grid(settled: SettledProblem, name: str, race: Race, position: float) -> Grid:
    t, note = settled.trajectory, f"Its {settled.open_name} units"
    if position >= settled.last_frame:
        name += f": {t.steps} steps" if t.steps else ": never settled"
        if t.steps and (t.proposed or not t.correct):
            name += f", {'and' if t.correct else 'but'} {settled.outcome}"
        note = switched(settled.front).capitalize()
    return replace(units_grid(settled, position, race), title=name, note=note)


def _finding(race: Race) -> tuple[str, str]:
    """Which is slower and why, in a sentence; and the figures behind it."""
    by_time = sorted(racers(race), key=lambda racer: racer[0].last_frame)
    if failed := [name for settled, name, _ in by_time if not settled.trajectory.correct]:
        return f"No race: {' and '.join(failed)} gave no right answer", ""
    (fast, fast_name, _), (slow, slow_name, _) = by_time
    fast_steps, slow_steps = len(fast.trajectory.change), len(slow.trajectory.change)
    if fast_steps == slow_steps:
        return f"A dead heat at {fast_steps} steps", ""
    late, early, units = slow.front, fast.front, f"{slow.open_name} units"
    share = course.hidden_share_after(slow.trajectory, fast_steps)  # NaN if it cannot be split
    if late.last_step > early.last_step:
        reason = "its answer has further to go" if late.travels else f"its {units} switch later"
    else:
        reason = "its hidden units rest later" if share > 0.5 else "it comes to rest later"
    details = f"The {units} of {slow_name} switch until step {late.last_step}, "
    details += f"and those of {fast_name} until step {early.last_step}."
    if not math.isnan(share):
        details += f" Hidden units make {percent(share)} of the change in the extra steps."
    if held := course.steps_held_by_hidden(slow.trajectory):
        details += f" They hold it above the threshold {counted(held, 'step')} longer."
    return f"{slow_name} is {counted(slow_steps - fast_steps, 'step')} slower: {reason}", details


def why_figure(race: Race, position: float) -> Figure:
    """Drawn as far as the race has come. Nothing gives away its end."""
    grids, whole, parts = [], [], []
    for settled, name, colour in racers(race):
        t, step = settled.trajectory, settled.step_at(position)
        grids.append(replace(_racer_grid(settled, name, race, position), swatch=colour))
        whole.append(by_step(legend_entry(name, colour, marker="filled"), t.change[:step]))
        if (shares := course.hidden_shares(t)) is not None:
            faint = legend_entry(f"{name}, without hidden units", colour, line="faint")
            parts.append(by_step(faint, (t.change * (1 - shares))[:step]))
    title, details = f"{whole[0].label} against {whole[1].label}: which comes to rest first?", ""
    if position >= max(settled.last_frame for settled in race):
        title, details = _finding(race)
    content = row(column(*grids), change_plot("How much is still changing", race, parts + whole))
    return replace(
        _figure(race, "why", title, content, sentences(f"{title}.", details)),
        key=whole + ([legend_entry("without hidden units", line="faint")] if parts else []),
        details=details or "Both start together, and each stops when it has come to rest.",
        detail_panels=row(*(diagram(settled, position) for settled in race)),
    )


def race_figure(race: Race, position: float) -> Figure:
    """Every fact's time, with each racer marked once it has finished."""
    task, series, marks = race[0].network.task, [], []
    facts = [fact_name(task, index) for index in range(len(task.facts))]
    for settled in {(settled.network, settled.slot): settled for settled in race}.values():
        dots = Series(settled.title, task.sums, settled.recall.times, settled.colour, "none")
        series.append(replace(dots, marker="hollow", names=facts, picks=range(len(facts))))
    times = [dots.y for dots in series]
    for settled, name, colour in racers(race):
        time = np.array([settled.trajectory.steps if settled.trajectory.correct else np.nan], float)
        times.append(time)
        if position >= settled.last_frame:
            mark = Series(name, task.sums[[settled.fact]], time, colour, "none", "large")
            marks.append(replace(mark, names=[name], show_names=True))
    slower, level = larger_is_slower(Times(task.operands, race[0].recall.times[None]))
    title = description = "Every fact's time"
    if len(series) == 1 and not math.isnan(slower):
        title = f"The larger sum is slower in {slower:.0%} of pairs"
        description = f"{title}, and {level:.0%} are dead heats"
    scale = times_scale(np.concatenate(times))
    steps = Axis("steps", (scale.low, scale.high), whole=True)
    partial = any(settled.recall.accuracy < PARTIAL_BELOW for settled in race)
    note = "Only the facts it knows" if partial else ""
    scatter = Plot(title, Axis("sum", whole=True), steps, series + marks, note=note)
    return _figure(race, "race", title, scatter, f"{description}.")
