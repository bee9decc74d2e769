"""The course of one settling, step by step: the change that sets its time, and what lies behind."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.inspection import unit_labels
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Edge, Figure, Grid, Plot, Rule, Scale, Series, row

from .ghost import ghost_label
from .naming import counting_edge
from .settled import SettledProblem, settle_figure


def steps_axis(shown: Sequence[SettledProblem]) -> Axis:
    return Axis("step", (0, _last_step(shown)), whole=True)


def _last_step(shown: Sequence[SettledProblem]) -> int:
    """Where an axis of steps ends. The table's slow facts set it, so it gives no time away."""
    slow = (np.percentile(settled.recall.steps, 95) for settled in shown)  # but not one straggler
    return 5 * math.ceil(max(*slow, *(len(settled.trajectory.change) for settled in shown)) / 5)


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
    t, last, step = settled.trajectory, _last_step([settled, *beside]), settled.step_at(position)
    so_far = t.visible[:: t.frames_per_step, settled.network.layout.units(settled.slot)][: step + 1]
    by_step = np.full((so_far.shape[1], last + 1), np.nan)
    by_step[:, : step + 1] = so_far.T
    return Grid(
        f"{settled.open_name.capitalize()} units over time",
        by_step,
        _open_edge(settled),
        counting_edge("step", last, 0),
        Scale("activity", *t.activity_range),
        rows_rise=True,
    )


def by_step(label: str, values: Array, colour: str) -> Series:
    return Series(label, np.arange(1, len(values) + 1), values, colour)


def change_plot(title: str, shown: Sequence[SettledProblem], series: Sequence[Series]) -> Plot:
    """Axes for what must fall below the threshold, which hold the whole of each settling."""
    threshold, measure = shown[0].trajectory.threshold, shown[0].network.traits.stopping_measure
    changes = np.concatenate([settled.trajectory.change for settled in shown])
    low = float(changes[changes > 0].min(initial=threshold / 4 or 1))
    high = float(changes.max(initial=max(4 * threshold, 4 * low)))
    # The earlier models' measures reach 0, which a log axis cannot show.
    upright = Axis(measure, (0, high)) if measure else Axis("change", (low, high), log=True)
    rule = Rule("y", threshold, "at rest")
    return Plot(title, steps_axis(shown), upright, series, [rule])


def course_figure(
    settled: SettledProblem, position: float, before: SettledProblem | None = None
) -> Figure:
    """Drawn as far as the animation has come. `before` stays as a ghost."""
    t, traits = settled.trajectory, settled.network.traits
    frame, step = min(math.floor(position), settled.last_frame), settled.step_at(position)
    title = "Coming to rest…"
    if frame == settled.last_frame:
        title = f"At rest after {t.steps} steps" if t.steps else "It never came to rest"
    now = by_step(settled.problem_name, t.change[:step], settled.colour)
    series, key = [replace(now, marker="filled")], []
    if before:
        label = ghost_label(before.network.settings, settled.network.settings)
        key = [replace(by_step(label, before.trajectory.change, "muted"), line="dashed")]
    plot = change_plot("", [settled, before or settled], key + series)
    kind = "energy" if traits.stopping_measure else "free energy"
    steps = np.arange(frame + 1) / t.frames_per_step
    energy = Plot(
        kind.capitalize(),
        steps_axis([settled]),
        Axis("energy", (float(t.energy.min()), float(t.energy.max()))),
        [Series(kind, steps, t.energy[: frame + 1], settled.colour)],
    )
    change = f"{plot.y.label} is {t.change[step - 1]:.3g}" if step else "network has not moved yet"
    description = (
        f"At step {step} of {settled.problem_name}, the {change} (threshold {t.threshold:g}) "
        f"and the {kind} is {t.energy[frame]:.1f}."
    )
    return replace(
        settle_figure([settled], "course", title, description, plot),
        key=key,
        details=f"{traits.stopping_title} is plotted. {traits.stopping_explanation}",
        detail_panels=row(units_grid(settled, position, []), energy),
    )
