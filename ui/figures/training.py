"""The Train page's network and its table of answers. Its curve is in learning.py."""

from dataclasses import replace

import numpy as np

from mentalbm.charts import Figure, Grid, Group, Scale, row
from mentalbm.model.protocol import Inspectable, Recall

from .diagram import diagram_figure
from .facts import answers_grid
from .naming import counting_edge, fields_edge, network_figure, unit_name
from .settled import SettledProblem

# Fixed, so that colours mean the same at every epoch; larger weights take the end colours.
W_SCALE = Scale("weight", -2, 2)
L_SCALE = Scale("weight", -3, 3)


def table_figure(network: Inspectable, recall: Recall) -> Figure:
    task = network.task
    title = f"{recall.correct.sum()} of {len(task.facts)} right"
    note = "" if task.trained.all() else "(Facts) were never practised"
    description = f"The network's answer to each fact after round {network.epoch}. {title}."
    grid = answers_grid(task, recall, title, note)
    return network_figure(network, "answers", title, description, grid)


def learner_figure(network: Inspectable, recall: Recall, fact: int) -> Figure:
    """The network as it answers one fact, with all its weights behind Details."""
    settled = SettledProblem(network, network.settle(network.task.problem(fact)), recall)
    return replace(
        diagram_figure(settled, settled.last_frame),
        name=f"{network.code}-network",
        details="Learning changes only the strengths of the links, their weights. The largest is "
        f"{max(np.abs(weights).max(initial=0) for weights in network.links()):.1f} in size.",
        detail_panels=_weights(network),
    )


def _weights(network: Inspectable) -> Group:
    (W, L), layout = network.links(), network.layout

    def visible(index: int) -> str:
        return unit_name(layout, ("visible", index))

    to_hidden = Grid(
        "Weights to the hidden units (W)",
        W,
        fields_edge(layout),
        counting_edge("hidden unit", W.shape[1]),
        W_SCALE,
        readout=lambda i, j: f"{visible(i)}\nHidden unit {j + 1}\nweight {W[i, j]:+.2f}",
    )
    among_visible = Grid(
        "Among the visible units (L)",
        L,
        fields_edge(layout),
        fields_edge(layout, "visible unit"),
        L_SCALE,
        readout=lambda i, j: f"{visible(i)}\n{visible(j)}\nweight {L[i, j]:+.2f}",
    )
    return row(to_hidden, among_visible) if W.size else row(among_visible)
