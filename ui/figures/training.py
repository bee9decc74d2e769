"""The figures of the Train page: the table of answers, the curves and the weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import signed
from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.model.protocol import Inspectable, Recall

from .facts import answers_grid
from .naming import code_title, counting_edge, fields_edge, network_figure, unit_name
from .spec import Axis, Figure, Grid, Plot, Rule, Scale, Series, legend_entry, row

# Fixed, so that colours mean the same at every epoch; larger weights take the end colours.
W_SCALE = Scale("weight", -2, 2)
L_SCALE = Scale("weight", -3, 3)
_RIGHT, _ERROR = Axis("facts right", (0, 1), percent=True), Axis("reconstruction", (0, 0.2))


def table_figure(network: Inspectable, recall: Recall) -> Figure:
    task = network.task
    score = f"{recall.correct.sum()} of {len(task.facts)} right"
    note = f"{code_title(network.code)}, {task.operation}, epoch {network.epoch}"
    if not task.trained.all():
        note += "; (facts) were never trained"
    grid = answers_grid(task, recall, f"Its answers: {score}", note)
    description = f"The network's answer to each fact at epoch {network.epoch}: {score}."
    return network_figure(network, "answers", grid.title, description, grid)


def _curves(histories: Sequence[History], measure: str) -> list[Series]:
    """One field of `Measure` by epoch, for each history."""
    return [
        Series(
            code_title(each.network.code),
            np.array([m.epoch for m in each.measures]),
            np.array([getattr(m, measure) for m in each.measures]),
            each.network.code,
        )
        for each in histories
    ]


def curves_figure(history: History, others: Sequence[History], at_epoch: int) -> Figure:
    network = history.network
    last = max(network.settings.max_epochs, 10, *(each.last_epoch for each in (history, *others)))
    epochs = Axis("epoch (log scale)", (1, last), log=True)
    now = min(history.measures, key=lambda measure: abs(measure.epoch - at_epoch))
    rules = [] if at_epoch == network.epoch else [Rule("x", max(at_epoch, 1), colour="text")]

    histories = (*others, history)
    size_r = _curves(histories, "size_r")
    # On a partial table, r rests on the few facts that are right, so only a faint line shows it.
    firm = [
        replace(r, y=np.where(right.y >= PARTIAL_BELOW, r.y, np.nan), derived=True)
        for r, right in zip(size_r, _curves(histories, "accuracy"), strict=True)
    ]

    def plot(title: str, axis: Axis, curves: list[Series], *more: Series) -> Plot:
        # Each curve ends in its code's marker, so that colour is not all that tells them apart.
        ends = [
            Series(s.label, s.x[-1:], s.y[-1:], s.colour, "none", "filled", derived=True)
            for s in curves
        ]
        return Plot(title, epochs, axis, [*curves, *more, *ends], rules)

    error = f"{now.reconstruction_error:.3f}"
    faint = [replace(each, line="faint") for each in size_r]
    size = plot(f"Size r: {signed(now.size_r)}", Axis("r, time with sum", (-1, 1)), faint, *firm)
    content = row(
        plot(f"Right: {now.accuracy:.0%}", _RIGHT, _curves(histories, "accuracy")),
        plot(f"Error: {error}", _ERROR, _curves(histories, "reconstruction_error")),
        replace(size, rules=[*rules, Rule("y", 0)]),
    )
    description = (
        f"Learning curves; at epoch {now.epoch}, {now.accuracy:.0%} of facts are right, the "
        f"reconstruction error is {error} and the size r is {signed(now.size_r)}."
    )
    codes = [each.network.code for each in (history, *others)]
    key = [legend_entry(code_title(code), code, marker="filled") for code in codes]
    key.append(legend_entry(f"r with under {PARTIAL_BELOW:.0%} right", line="faint"))
    return network_figure(network, "learning", "Learning by epoch", description, content, key)


def weights_figure(network: Inspectable, both: bool = True) -> Figure:
    """W and L, or where there is no room for both, the one that has something to show."""
    (W, L), layout = network.links(), network.layout

    def visible(index: int) -> str:
        return unit_name(layout, ("visible", index))

    to_hidden = Grid(
        "W: visible to hidden",
        W,
        fields_edge(layout),
        counting_edge("hidden unit", W.shape[1]),
        W_SCALE,
        readout=lambda i, j: f"{visible(i)}\nHidden unit {j + 1}\nweight {W[i, j]:+.2f}",
    )
    visible_to_visible = Grid(
        "L: among visible units",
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
    title = f"{code_title(network.code)}: the weights at epoch {network.epoch}"
    one = to_hidden if network.settings.visible_links == "none" else visible_to_visible
    if not both and W.size:
        one = replace(one, note="A wider window shows W and L")
    content = row(to_hidden, visible_to_visible) if both and W.size else one
    return network_figure(network, "weights", title, description, content)
