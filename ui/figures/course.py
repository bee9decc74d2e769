"""The course of one settling, step by step: the change that sets its time, and what lies behind."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.course import Front
from mentalbm.analysis.inspection import unit_labels
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Edge, Figure, Grid, Plot, Rule, Scale, Series, legend_entry, row

from .learning import ghost_style
from .naming import counted, counting_edge
from .settled import SettledProblem


def _last_step(shown: Sequence[SettledProblem]) -> int:
    """Where an axis of steps ends. The table's slow facts set it, so it gives no time away."""
    slow = (np.percentile(settled.recall.steps, 95) for settled in shown)  # but not one straggler
    return 5 * math.ceil(max(*slow, *(len(settled.trajectory.change) for settled in shown)) / 5)


def switched(front: Front, unit: str = "unit") -> str:
    """Such as "10 units on at once, then 7 one by one"."""
    on, off, late = front.went_on.sum(), (~front.went_on).sum(), front.steps[front.at_once :]
    if not (on or off):
        return f"no {unit} {'for good' if front.last_step else 'on or off'}"
    if on and off:
        return f"{counted(on, unit)} on and {off} off"
    text = f"{counted(front.at_once, unit)} {'on' if on else 'off'}"
    text += " at once" if front.at_once > 1 else ""
    pace = "one by one" if 1 < len(late) == len(set(late)) else "more"
    return f"{text}, then {len(late)} {pace}" if len(late) else text


def _open_edge(settled: SettledProblem) -> Edge:
    """The units of the number that was left open."""
    layout = settled.network.layout
    fields = [field for field in layout.fields if field.slot == settled.slot]
    if len(fields) > 1:
        return Edge("", groups=[(field.part, field.size) for field in fields])
    digits = unit_labels(layout.code, len(fields[0].patterns))
    return Edge("digit", digits) if digits else counting_edge("unit", fields[0].size)


def units_grid(settled: SettledProblem, position: float, beside: Sequence[SettledProblem]) -> Grid:
    """The open number's units at each step so far, on an axis that also holds those `beside`."""
    last, step = _last_step([settled, *beside]), settled.step_at(position)
    so_far = settled.open_units[: step + 1].T.astype(float)
    return Grid(
        f"{settled.open_name.capitalize()} units over time",
        np.pad(so_far, [(0, 0), (0, last - step)], constant_values=np.nan),
        _open_edge(settled),
        counting_edge("step", last, 0),
        Scale("activity", *settled.trajectory.activity_range),
        rows_rise=True,
    )


def by_step(style: Series, values: Array) -> Series:
    return replace(style, x=np.arange(1, len(values) + 1), y=values)


def frames_plot(
    settled: SettledProblem, position: float, label: str, values: Array, *levels: Rule
) -> Plot:
    """Of (frames,) values as far as the animation has come, on axes that hold them all."""
    so_far, ends = values[: math.floor(position) + 1], np.append(values, [r.value for r in levels])
    steps = np.arange(len(so_far)) / settled.trajectory.frames_per_step
    across = Axis("step", (0, _last_step([settled])), whole=True)
    upright = Axis(label, (float(ends.min()), float(ends.max())))
    return Plot("", across, upright, [Series(label, steps, so_far, settled.colour)], levels)


def change_plot(title: str, shown: Sequence[SettledProblem], series: Sequence[Series]) -> Plot:
    """Axes for what must fall below the threshold, which hold the whole of each settling."""
    threshold, measure = shown[0].trajectory.threshold, shown[0].network.traits.stopping_measure
    changes = np.concatenate([settled.trajectory.change for settled in shown])
    low = float(changes[changes > 0].min(initial=threshold / 4 or 1))
    high = float(changes.max(initial=max(4 * threshold, 4 * low)))
    # The earlier models' measures reach 0, which a log axis cannot show.
    upright = Axis(measure, (0, high)) if measure else Axis("change", (low, high), log=True)
    rule = Rule("y", threshold, "at rest")
    return Plot(title, Axis("step", (0, _last_step(shown)), whole=True), upright, series, [rule])


def course_figure(
    settled: SettledProblem, position: float, before: SettledProblem | None = None
) -> Figure:
    """Drawn as far as the animation has come. `before` stays as a ghost."""
    t, traits = settled.trajectory, settled.network.traits
    frame, step = min(math.floor(position), settled.last_frame), settled.step_at(position)
    title = "Coming to rest…"
    if frame == settled.last_frame:
        title = f"At rest after {t.steps} steps" if t.steps else "It never came to rest"
    style, key = legend_entry(settled.problem_name, settled.colour, marker="filled"), []
    if before:
        key = [by_step(ghost_style(before.network, settled.network), before.trajectory.change)]
    plot = change_plot("", [settled, before or settled], [*key, by_step(style, t.change[:step])])
    kind = "energy" if traits.stopping_measure else "free energy"
    energy = replace(frames_plot(settled, frame, "energy", t.energy), title=kind.capitalize())
    change = f"{plot.y.label} is {t.change[step - 1]:.3g}" if step else "network has not moved yet"
    description = (
        f"At step {step} of {settled.problem_name}, the {change} (threshold {t.threshold:g}) "
        f"and the {kind} is {t.energy[frame]:.1f}."
    )
    details = f"{traits.stopping_title} is plotted. {traits.stopping_explanation}"
    figure = settled.figure("course", title, plot, description, key=key, details=details)
    return replace(figure, detail_panels=row(units_grid(settled, position, []), energy))
