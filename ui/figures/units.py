"""What units respond to: every hidden one as a small picture of the table, or one unit in full."""

from collections import Counter
from functools import lru_cache

import numpy as np

from mentalbm.analysis.hidden_units import FLAT, FOLLOWS, hidden_units
from mentalbm.analysis.inspection import SLOT_NAMES, input_terms, unit_weights
from mentalbm.charts import Axis, Figure, Gallery, Plot, Rule, Scale, Series, row
from mentalbm.model.protocol import Inspectable, Network, Unit

from .course import frames_plot
from .facts import fact_grid
from .naming import fact_name, unit_name
from .settled import SettledProblem

_DOING = {  # by kind: what several units do, and what one does
    "falls": ("fade as the answer grows", "fades as the answer grows"),
    "rises": ("light up as the answer grows", "lights up as the answer grows"),
    "tuned": ("pick out certain answers", "picks out certain answers"),
    "first": ("follow the first number", "follows the first number"),
    "second": ("follow the second number", "follows the second number"),
    "parity": ("tell odd from even", "tells odd from even"),
    "mixed": ("follow no simple rule", "follows no simple rule"),
    "flat": ("hardly tell the facts apart", "hardly tells the facts apart"),
}
_METHOD = (
    "Each fact is shown whole, with its answer, so a unit may simply be reading that. A unit "
    f"hardly tells facts apart if its activity spans under {FLAT}. It follows a number, or odd "
    f"and even, if that explains {FOLLOWS:.0%} of its variance (adjusted R²). The limits are ours."
)
_units_of = lru_cache(maxsize=2)(hidden_units)


def has_hidden_units(network: Network) -> bool:
    return isinstance(network, Inspectable) and network.settings.hidden_units > 0


def hidden_figure(settled: SettledProblem, selected: Unit | None = None) -> Figure:
    """Its title names the two commonest kinds."""
    units, task = _units_of(settled.network), settled.network.task
    tally = [(n, _DOING[kind][n == 1]) for kind, n in Counter(units.kinds).most_common()]
    (count, doing), *others = tally
    who = f"{count} of {len(units.kinds)}" if others or count == 1 else f"All {count}"
    title = ", and ".join([f"{who} hidden units {doing}", *(f"{n} {do}" for n, do in others[:1])])
    side = len(np.unique(task.operands))
    gallery = Gallery(
        "",
        f"Each unit's activity across the table. The dot is {fact_name(task, settled.fact)}.",
        units.responses.reshape(-1, side, side),
        units.order,
        [_DOING[kind][1] for kind in units.kinds],
        settled.colour,
        divmod(settled.fact, side),
        selected[1] if selected and selected[0] == "hidden" else None,
    )
    details = "; ".join(f"{n} {do}" for n, do in tally) + f". {_METHOD}"
    return settled.as_in_table.figure("hidden", title, gallery, details=details)


def _weights_plot(settled: SettledProblem, unit: Unit) -> Plot:
    layout = settled.network.layout
    from_visible, from_hidden, bias = unit_weights(settled.network, unit)
    sizes = {SLOT_NAMES[field.slot]: field.size for field in layout.fields}
    senders, weights = [("visible", index) for index in range(layout.size)], from_visible
    if from_hidden.any():
        sizes["hidden"] = len(from_hidden)
        senders += [("hidden", index) for index in range(len(from_hidden))]
        weights = np.concatenate([from_visible, from_hidden])
    edges = np.cumsum([0.5, *sizes.values()])
    places, names = np.arange(1, len(weights) + 1), [unit_name(layout, one) for one in senders]
    sides = (("excites", "positive", weights >= 0), ("inhibits", "negative", weights < 0))
    bars = [
        Series(label, places, np.where(side, weights, np.nan), role, "none", bars="up", names=names)
        for label, role, side in sides
    ]
    silenced = unit[0] == "hidden" and unit[1] in settled.silenced
    title = "Silenced: it has no links" if silenced else f"Its weights (bias {bias:+.2f})"
    across = Axis("from unit", names=tuple(zip((edges[:-1] + edges[1:]) / 2, sizes, strict=True)))
    return Plot(title, across, Axis("weight"), bars, [Rule("x", edge) for edge in edges[1:-1]])


def unit_figure(settled: SettledProblem, unit: Unit, position: float) -> Figure:
    """Its input as far as the animation has come. Its weights and responses are behind Details."""
    network, task = settled.network, settled.network.task
    assert isinstance(network, Inspectable)  # no other kind lets a unit be selected
    inputs = np.sum(list(input_terms(network, unit, settled.trajectory).values()), axis=0)
    plot = frames_plot(settled, position, "Σ w·m + θ", inputs, Rule("y", 0, "half on"))
    # With each fact shown whole: a hidden unit's activity, or a visible one's reconstruction.
    _, h0, v1, _ = network.next_phases()
    responses = (v1 if unit[0] == "visible" else h0)[:, unit[1]]
    grid = fact_grid(
        task,
        "Its response to each fact",
        responses,
        Scale("activity", 0, 1),
        lambda index: f"{fact_name(task, index)}: activity {responses[index]:.2f}",
    )
    name = unit_name(network.layout, unit)
    description = (
        f"{name} responds most to {fact_name(task, int(responses.argmax()))} "
        f"({responses.max():.2f}), and its summed input is {plot.series[0].y[-1]:+.2f}."
    )
    title = f"{name}: its input on {settled.problem_name}"
    behind = row(_weights_plot(settled, unit), grid, weights=(4, 3))
    return settled.figure("unit", title, plot, description, detail_panels=behind)
