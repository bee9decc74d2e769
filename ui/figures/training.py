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
from .spec import Axis, Figure, Grid, Plot, Rule, Scale, Series, row

# Fixed, so that colours mean the same at every epoch; larger weights take the end colours.
W_SCALE = Scale("weight", -2, 2)
L_SCALE = Scale("weight", -3, 3)


def table_figure(network: Inspectable, recall: Recall) -> Figure:
    task = network.task
    score = f"{recall.correct.sum()} of {len(task.facts)} right"
    note = f"{code_title(network.code)}, {task.operation}, epoch {network.epoch}"
    if not task.trained.all():
        note += "; (facts) were never trained"
    grid = answers_grid(task, recall, f"Its answers: {score}", note)
    description = f"The network's answer to each fact at epoch {network.epoch}: {score}."
    return network_figure(network, "answers", grid.title, description, grid)


def curves_figure(history: History, others: Sequence[History], at_epoch: int) -> Figure:
    network = history.network
    last = max(network.settings.max_epochs, 10, *(each.last_epoch for each in (history, *others)))
    epochs = Axis("epoch (log scale)", (1, last), log=True)
    now = min(history.measures, key=lambda measure: abs(measure.epoch - at_epoch))
    rules = [] if at_epoch == network.epoch else [Rule("x", max(at_epoch, 1), colour="text")]

    def plot(title: str, measure: str, axis: Axis, *more_rules: Rule) -> Plot:
        series = [
            Series(
                code_title(each.network.code),
                np.array([m.epoch for m in each.measures]),
                np.array([getattr(m, measure) for m in each.measures]),
                each.network.code,
            )
            for each in (*others, history)
        ]
        # Each curve ends in its code's marker, so that colour is not all that tells them apart.
        ends = [
            Series(s.label, s.x[-1:], s.y[-1:], s.colour, "none", "filled", derived=True)
            for s in series
        ]
        if measure == "size_r":  # on a partial table it rests on the few facts that are right
            whole = [
                np.array([m.accuracy >= PARTIAL_BELOW for m in h.measures])
                for h in (*others, history)
            ]
            firm = [
                replace(s, y=np.where(w, s.y, np.nan), derived=True)
                for s, w in zip(series, whole, strict=True)
            ]
            series = [replace(s, line="faint") for s in series] + firm
        return Plot(title, epochs, axis, series + ends, [*rules, *more_rules])

    error = f"{now.reconstruction_error:.3f}"
    content = row(
        plot(f"Right: {now.accuracy:.0%}", "accuracy", Axis("facts right", (0, 1), percent=True)),
        plot(f"Error: {error}", "reconstruction_error", Axis("reconstruction", (0, 0.2))),
        plot(
            f"Size r: {signed(now.size_r)}",
            "size_r",
            Axis("r, time with sum", (-1, 1)),
            Rule("y", 0),
        ),
    )
    description = (
        f"Learning curves; at epoch {now.epoch}, {now.accuracy:.0%} of facts are right, the "
        f"reconstruction error is {error} and the size r is {signed(now.size_r)}."
    )
    key = [code_key(each.network.code) for each in (history, *others)]
    key.append(
        Series(f"r with under {PARTIAL_BELOW:.0%} right", np.empty(0), np.empty(0), line="faint")
    )
    return network_figure(network, "learning", "Learning by epoch", description, content, key)


def code_key(code: str) -> Series:
    return Series(code_title(code), np.empty(0), np.empty(0), code, marker="filled")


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
    among_visible = Grid(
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
    one = to_hidden if network.settings.visible_links == "none" else among_visible
    if not both and W.size:
        one = replace(one, note="A wider window shows W and L")
    content = row(to_hidden, among_visible) if both and W.size else one
    return network_figure(network, "weights", title, description, content)
