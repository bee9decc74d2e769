"""The course of one settling, step by step: the free units, the change and the energy."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from mentalbm.model.task import RESULT

from .naming import counting_edge
from .settled import SettledProblem, colours, labels, settle_figure
from .spec import Axis, Edge, Figure, Grid, Plot, Rule, Scale, Series, row


def change_plot(shown: Sequence[SettledProblem], position: float) -> Plot:
    """What must fall below the threshold, at each step so far."""
    threshold = shown[0].trajectory.threshold
    changes = np.concatenate([[threshold], *(settled.trajectory.change for settled in shown)])
    changes = changes[changes > 0] if changes.any() else np.ones(1)
    last = max(len(settled.trajectory.change) for settled in shown)
    series: list[Series] = []
    for settled, name, colour in zip(shown, labels(shown), colours(shown), strict=True):
        so_far = settled.trajectory.change[: settled.step_at(position)]
        line: Literal["dashed", "solid"] = "dashed" if series else "solid"
        series.append(Series(name, np.arange(1, len(so_far) + 1), so_far, colour, line, "filled"))
    traits = shown[0].network.traits
    title, measure = traits.stopping_title, traits.stopping_measure
    # The earlier models' measures reach 0, which a log axis cannot show.
    plain = Axis(measure, (0, changes.max()))
    return Plot(
        title,
        Axis("step", (0, last), whole=True),
        plain if measure else Axis("change (log)", (changes.min() / 2, changes.max()), log=True),
        series,
        [Rule("y", threshold, "threshold")],
        legend=len(shown) > 1,
    )


def course_figure(settled: SettledProblem, position: float) -> Figure:
    """Three panels, drawn as far as the animation has come."""
    t, network = settled.trajectory, settled.network
    frame, step = min(math.floor(position), settled.last_frame), settled.step_at(position)
    slot = t.problem.index(None)
    by_step = t.visible[:: t.frames_per_step, network.layout.units(slot)].T.astype(float)
    by_step[:, step + 1 :] = np.nan
    parts = [(f.part, f.size) for f in network.layout.fields if f.slot == slot]
    units = Grid(
        f"{'Result' if slot == RESULT else 'Operand'} units over time",
        by_step,
        Edge("", groups=parts) if len(parts) > 1 else counting_edge("unit", len(by_step)),
        counting_edge("step", by_step.shape[1] - 1, 0),
        Scale("activity", *t.activity_range),
        rows_rise=True,
    )
    steps = np.arange(frame + 1) / t.frames_per_step
    own_measure = network.traits.stopping_measure
    kind = "energy" if own_measure else "free energy"
    energy = Plot(
        kind.capitalize(),
        Axis("step", (0, len(t.change)), whole=True),
        Axis("energy", (float(t.energy.min()), float(t.energy.max()))),
        [Series(kind, steps, t.energy[: frame + 1], settled.colour)],
    )
    measure = f"measure ({own_measure})" if own_measure else "change"
    change = f"the {measure} is {t.change[step - 1]:.3g}" if step else "nothing has changed yet"
    description = (
        f"At step {step} of {settled.problem_name}, {change} (threshold {t.threshold:g}) and the "
        f"{kind} is {t.energy[frame]:.1f}."
    )
    content = row(units, change_plot([settled], position), energy)
    title = f"Settling on {settled.problem_name}"
    return settle_figure([settled], "course", title, description, content)
