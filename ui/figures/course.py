"""The course of one settling, step by step: the free units, the change and the energy."""

import math
from collections.abc import Sequence

import numpy as np

from mentalbm.analysis.inspection import unit_labels
from mentalbm.charts import Axis, Edge, Figure, Grid, Plot, Rule, Scale, Series, row

from .ghost import ghost_label
from .naming import counting_edge
from .settled import SettledProblem, settle_figure


def steps_span(shown: Sequence[SettledProblem]) -> int:
    """Where an axis of steps ends. The table's slow facts set it, so it gives no time away."""
    slow = (np.percentile(each.recall.steps, 95) for each in shown)  # but not one straggler
    return 5 * math.ceil(max(*slow, *(len(each.trajectory.change) for each in shown)) / 5)


def change_span(shown: Sequence[SettledProblem]) -> tuple[float, float]:
    """For a log axis, from somewhat below the threshold."""
    changes = np.concatenate([each.trajectory.change for each in shown])
    lowest = min(each.trajectory.threshold for each in shown) or changes[changes > 0].min(initial=1)
    return lowest / 4, float(max(changes.max(), 4 * lowest))


def open_edge(settled: SettledProblem) -> Edge:
    """The units of the number that was left open."""
    layout = settled.network.layout
    fields = [field for field in layout.fields if field.slot == settled.slot]
    if len(fields) > 1:
        return Edge("", groups=[(field.part, field.size) for field in fields])
    digits = unit_labels(layout.code, len(fields[0].patterns))
    return Edge("digit", digits) if digits else counting_edge("unit", fields[0].size)


def change_plot(
    settled: SettledProblem, position: float, before: SettledProblem | None = None
) -> Plot:
    """What must fall below the threshold, at each step so far. `before` stays as a ghost."""
    t, traits = settled.trajectory, settled.network.traits
    so_far = t.change[: settled.step_at(position)]
    steps = np.arange(1, len(so_far) + 1)
    series = [Series(settled.problem_name, steps, so_far, settled.colour, marker="filled")]
    shown, note = [settled], ""
    if before:
        shown.append(before)
        then = before.trajectory.change
        series.insert(0, Series("before", np.arange(1, len(then) + 1), then, "muted", "dashed"))
        note = f"Dashed: {ghost_label(before.network.settings, settled.network.settings)}"
    low, high = change_span(shown)
    # The earlier models' measures reach 0, which a log axis cannot show.
    plain = Axis(traits.stopping_measure, (0, high))
    lowest = float(min(low, t.change[t.change > 0].min(initial=low)))
    return Plot(
        traits.stopping_title,
        Axis("step", (0, steps_span(shown)), whole=True),
        plain if plain.label else Axis("change (log)", (lowest, high), log=True),
        series,
        [Rule("y", t.threshold, "threshold", label_under=True)],
        note,
    )


def _description(settled: SettledProblem, position: float) -> str:
    t, step = settled.trajectory, settled.step_at(position)
    own_measure = settled.network.traits.stopping_measure
    measure = f"measure ({own_measure})" if own_measure else "change"
    change = f"the {measure} is {t.change[step - 1]:.3g}" if step else "nothing has changed yet"
    return f"At step {step} of {settled.problem_name}, {change} (threshold {t.threshold:g})"


def change_figure(
    settled: SettledProblem, position: float, before: SettledProblem | None = None
) -> Figure:
    plot, description = change_plot(settled, position, before), _description(settled, position)
    return settle_figure([settled], "change", plot.title, f"{description}.", plot)


def course_figure(
    settled: SettledProblem, position: float, before: SettledProblem | None = None
) -> Figure:
    """Three panels, drawn as far as the animation has come."""
    t, network, last = settled.trajectory, settled.network, steps_span([settled])
    frame, step = min(math.floor(position), settled.last_frame), settled.step_at(position)
    so_far = t.visible[: frame + 1 : t.frames_per_step, network.layout.units(settled.slot)].T
    by_step = np.full((len(so_far), last + 1), np.nan)
    by_step[:, : step + 1] = so_far
    units = Grid(
        f"{settled.open_name.capitalize()} units over time",
        by_step,
        open_edge(settled),
        counting_edge("step", last, 0),
        Scale("activity", *t.activity_range),
        rows_rise=True,
    )
    steps = np.arange(frame + 1) / t.frames_per_step
    kind = "energy" if network.traits.stopping_measure else "free energy"
    energy = Plot(
        kind.capitalize(),
        Axis("step", (0, last), whole=True),
        Axis("energy", (float(t.energy.min()), float(t.energy.max()))),
        [Series(kind, steps, t.energy[: frame + 1], settled.colour)],
    )
    description = f"{_description(settled, position)} and the {kind} is {t.energy[frame]:.1f}."
    content = row(units, change_plot(settled, position, before), energy)
    title = f"Settling on {settled.problem_name}"
    return settle_figure([settled], "course", title, description, content)
