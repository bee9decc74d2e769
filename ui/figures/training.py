"""The Train page's table of answers and its weights. Its curves are in learning.py."""

from dataclasses import replace

import numpy as np

from mentalbm.charts import Figure, Grid, Scale, row
from mentalbm.model.protocol import Inspectable, Recall

from .facts import answers_grid
from .naming import code_title, counting_edge, fields_edge, network_figure, unit_name
from .settled import code_of

# Fixed, so that colours mean the same at every epoch; larger weights take the end colours.
W_SCALE = Scale("weight", -2, 2)
L_SCALE = Scale("weight", -3, 3)


def table_figure(network: Inspectable, recall: Recall) -> Figure:
    task = network.task
    score = f"{recall.correct.sum()} of {len(task.facts)} right"
    note = f"{code_title(code_of(network))}, {task.operation}, epoch {network.epoch}"
    if not task.trained.all():
        note += "; (facts) were never trained"
    grid = answers_grid(task, recall, f"Its answers: {score}", note)
    description = f"The network's answer to each fact at epoch {network.epoch}: {score}."
    return network_figure(network, "answers", grid.title, description, grid)


def weights_figure(network: Inspectable, both: bool = True) -> Figure:
    """W and L, or where there is no room for both, the one that has something to show."""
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
    visible_to_visible = Grid(
        "Among the visible units (L)",
        L,
        fields_edge(layout),
        fields_edge(layout, "visible unit"),
        L_SCALE,
        readout=lambda i, j: f"{visible(i)}\n{visible(j)}\nweight {L[i, j]:+.2f}",
    )
    description = (
        f"The weights at epoch {network.epoch}; the largest in size is "
        f"{np.abs(W).max(initial=0):.1f} in W and {np.abs(L).max():.1f} in L."
    )
    title = f"{code_title(code_of(network))}: the weights at epoch {network.epoch}"
    one = to_hidden if network.settings.visible_links == "none" else visible_to_visible
    if not both and W.size:
        one = replace(one, note="A wider window shows W and L")
    content = row(to_hidden, visible_to_visible) if both and W.size else one
    return network_figure(network, "weights", title, description, content)
