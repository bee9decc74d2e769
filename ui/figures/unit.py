"""One unit of a network: its equation, its summed input, its weights and its response to facts."""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.inspection import latest_update, summed_input, unit_responses, unit_weights
from mentalbm.charts import Axis, Figure, Plot, Rule, Scale, Series, row
from mentalbm.model.protocol import Inspectable, Unit

from .course import steps_axis
from .facts import fact_grid
from .naming import fact_name, unit_name
from .settled import SettledProblem, settle_figure

_SENDERS = ("1st", "2nd", "result")  # by slot


def _inspectable(settled: SettledProblem) -> Inspectable:
    assert isinstance(settled.network, Inspectable)  # no other kind lets a unit be selected
    return settled.network


def _term(value: float) -> str:
    return f"{'−' if round(value, 2) < 0 else '+'} {abs(value):.2f}"


def equation(settled: SettledProblem, unit: Unit, position: float) -> list[tuple[str, str]]:
    """The paper's equation 2 with the unit's present numbers: each term, and what it is."""
    network = _inspectable(settled)
    update = latest_update(network, unit, settled.trajectory, math.floor(position))
    terms = [*zip(update.from_fields.tolist(), _SENDERS, strict=True)]
    terms += [(update.from_hidden, "hidden"), (update.bias, "θ (bias)")]
    terms += [(update.pull, "proposed")] if update.pull else []
    outcome = f"was {update.before:.2f}"
    if update.clamped:
        outcome = f"but held at {update.after:.2f}"
    elif unit[0] == "visible" and network.settings.settle_rate < 1:
        outcome = f"moves {update.before:.2f} → {update.after:.2f}"
    return [
        ("m = σ(Σ w·m + θ) = σ(", f"equation 2, step {update.step}"),
        *((_term(value), name) for value, name in terms),
        (")", ""),
        (f"= {update.target:.2f}", outcome),
    ]


def _input_plot(settled: SettledProblem, unit: Unit, position: float) -> Plot:
    t = settled.trajectory
    inputs = summed_input(_inspectable(settled), unit, t)
    so_far = inputs[: math.floor(position) + 1]
    return Plot(
        "",
        steps_axis([settled]),
        Axis("Σ w·m + θ", (float(inputs.min(initial=0)), float(inputs.max(initial=0)))),
        [
            Series(
                "summed input", np.arange(len(so_far)) / t.frames_per_step, so_far, settled.colour
            )
        ],
        [Rule("y", 0, "half on")],
    )


def unit_figure(settled: SettledProblem, unit: Unit, position: float) -> Figure:
    """Its input as far as the animation has come. Its weights and responses are behind Details."""
    network = _inspectable(settled)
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
    places, names = np.arange(1, len(weights) + 1), [unit_name(layout, one) for one in senders]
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

    its_input = _input_plot(settled, unit, position)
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
        f"({responses.max():.2f}), and its summed input is {its_input.series[0].y[-1]:+.2f}."
    )
    title = f"{name}: its input on {settled.problem_name}"
    figure = settle_figure([settled], "unit", title, description, its_input)
    return replace(figure, detail_panels=row(its_weights, its_responses, weights=(4, 3)))
