"""One unit of a network: its weights, its summed input and its response to every fact."""

import numpy as np

from mentalbm.analysis.inspection import summed_input, unit_responses, unit_weights
from mentalbm.model.protocol import Inspectable, Unit

from .facts import fact_grid
from .naming import fact_name, unit_name
from .settled import SettledProblem, settle_figure
from .spec import Axis, Figure, Plot, Rule, Scale, Series, row

_SENDERS = ("first", "second", "result")  # by slot


def unit_figure(settled: SettledProblem, unit: Unit) -> Figure:
    network, trajectory = settled.network, settled.trajectory
    assert isinstance(network, Inspectable)  # no other kind lets a unit be selected
    layout, task = network.layout, network.task
    name = unit_name(layout, unit)
    from_visible, from_hidden, bias = unit_weights(network, unit)
    sources = [(_SENDERS[field.slot], field.size) for field in layout.fields]
    senders = [("visible", i) for i in range(layout.size)]
    weights = from_visible
    if from_hidden.any():
        sources.append(("hidden", len(from_hidden)))
        senders += [("hidden", i) for i in range(len(from_hidden))]
        weights = np.concatenate([from_visible, from_hidden])
    ends = np.cumsum([size for _, size in sources])
    middles = tuple((end - (size - 1) / 2, s) for (s, size), end in zip(sources, ends, strict=True))
    places, names = np.arange(1, len(weights) + 1), [unit_name(layout, each) for each in senders]
    bars = [
        Series(label, places, np.where(side, weights, np.nan), role, "none", bars="up", names=names)
        for label, role, side in (
            ("excites", "positive", weights >= 0),
            ("inhibits", "negative", weights < 0),
        )
    ]
    silenced = unit[0] == "hidden" and settled.damage and unit[1] in settled.damage.silenced
    its_weights = Plot(
        "Silenced: it has no links" if silenced else f"Its weights (bias {bias:+.2f})",
        Axis("from unit", names=middles),
        Axis("weight"),
        bars,
        [Rule("x", end + 0.5) for end in ends[:-1]],
    )

    inputs = summed_input(network, unit, trajectory)
    steps = np.arange(len(inputs)) / trajectory.frames_per_step
    its_input = Plot(
        f"Its input on {task.describe(trajectory.problem)}",
        Axis("step", whole=True),
        Axis("summed input"),
        [Series("summed input", steps, inputs, network.code)],
        [Rule("y", 0, "half on")],
    )

    responses = unit_responses(network, unit)
    its_responses = fact_grid(
        task,
        "Its response to each fact",
        responses,
        Scale("activity", 0, 1),
        lambda index: f"{fact_name(task, index)}: activity {responses[index]:.2f}",
    )
    description = (
        f"{name} responds most to {fact_name(task, int(responses.argmax()))} "
        f"({responses.max():.2f}), and its summed input ends at {inputs[-1]:+.2f}."
    )
    content = row(its_weights, its_input, its_responses)
    return settle_figure([settled], "unit", name, description, content)
