"""One epoch of learning for one fact, uncovered phase by phase."""

import numpy as np

from mentalbm.analysis.inspection import one_epoch, own_answer
from mentalbm.arrays import Array
from mentalbm.charts import Edge, Figure, Grid, Scale, column, row
from mentalbm.model.protocol import Inspectable
from mentalbm.model.task import RESULT

from .naming import counting_edge, fact_name, fields_edge, network_figure

PHASES = ("Wake", "Reconstruct", "Sleep", "Difference")
TUTORED_PHASES = ("Right answer", "Own answer", "Respond", "Difference")


def _top(*arrays: Array) -> float:
    """A round end for a scale. Early hidden activities are too faint to see on one up to 1."""
    largest = max(np.abs(array).max(initial=0) for array in arrays)
    return next((top for top in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if top >= largest), 1)


def _tutored_text(phase: int) -> tuple[str, str]:
    return [
        ("h0 = σ(v0 W + c)", "The tutor (our addition, not the paper's) shows the right fact, and "
         "the hidden units respond, just as in reading."),
        ("v1 = its answer after 15 steps", "Here tutoring differs: only the operands "
         "are shown, and the network must find the result itself, starting from nothing."),
        ("h1 = σ(v1 W + c)", "The hidden units respond to the network's own answer. "
         "A second table records the pairs that are active together now."),
        ("ΔW follows ⟨v0 h0⟩ − ⟨v1 h1⟩", "Weights move towards the right answer and away from its "
         "own, each by a step of its own size (Adam). A round averages this over all facts."),
    ][phase]  # fmt: skip


def phase_text(network: Inspectable, phase: int, tutoring: bool = False) -> tuple[str, str]:
    """The phase's equation, and what it means."""
    if tutoring:
        return _tutored_text(phase)
    if phase == 1 and network.settings.rule == "supervised":
        return "v1 = the result recalled from the operands", (
            "The operands are held fixed, and the network fills in the result for 25 steps."
        )
    sampled = "a binary sample of " if network.settings.rule == "sampled-cd" else ""
    return [
        ("h0 = σ(v0 W + c)", "The whole fact is shown and the hidden units respond. "
         "The table records which pairs of units are active together."),
        ("v1 = σ(h0 Wᵀ + v0 L + b)", f"From {sampled}the hidden units and the visible links, the "
         "network redraws the fact. Where v1 differs from v0, it has more to learn."),
        ("h1 = σ(v1 W + c)", "The hidden units respond to the network's own version. "
         "A second table records the pairs that are active together now."),
        ("ΔW ∝ ⟨v0 h0⟩ − ⟨v1 h1⟩", "A weight grows where the fact joins two units more than the "
         "network's version does, and shrinks where less. A round averages this over all facts."),
    ][phase]  # fmt: skip


def epoch_figure(network: Inspectable, fact: int, phase: int, tutoring: bool = False) -> Figure:
    seen, task = one_epoch(network, fact, tutoring), network.task
    name = f"{fact_name(task, fact)} = {task.facts[fact, RESULT]}"
    visible = fields_edge(network.layout)
    hidden = counting_edge("hidden unit", len(seen.h0))

    first, second = ("Right", "Own") if tutoring else ("Wake", "Sleep")
    shown = f"Visible: {name}"
    if tutoring and phase:
        shown += f"; its own answer reads {own_answer(network, seen)}"

    top, most = _top(seen.h0, seen.h1), _top(seen.difference)
    product = Scale("product", 0, top)

    def covered(values: Array, until: int) -> Array:
        return values if phase >= until else np.full(values.shape, np.nan)

    def layer(
        title: str, names: tuple[str, str], both: list[Array], edge: Edge, end: float
    ) -> Grid:
        title += f" (faint: the scale ends at {end:g})" if end < 1 else ""
        return Grid(title, np.array(both), Edge("", names), edge, Scale("activity", 0, end))

    def table(title: str, values: Array, until: int, scale: Scale) -> Grid:
        return Grid(title, covered(values, until), visible, hidden, scale)

    content = column(
        row(
            layer(shown, ("v0", "v1"), [seen.v0, covered(seen.v1, 1)], visible, 1),
            layer(
                "Hidden", ("h0", "h1"), [seen.h0, covered(seen.h1, 2)], Edge("", hidden.names), top
            ),
        ),
        row(
            table(f"{first}: v0 × h0", seen.wake, 0, product),
            table(f"{second}: v1 × h1", seen.sleep, 2, product),
            table(
                f"{first} − {second.lower()}", seen.difference, 3, Scale("difference", -most, most)
            ),
        ),
        weights=(1, 1.8),
    )
    description = (
        f"The {(TUTORED_PHASES if tutoring else PHASES)[phase].lower()} phase for {name} after "
        f"round {network.epoch}; the largest difference between the two tables of products is "
        f"{np.abs(seen.difference).max(initial=0):.2f}."
    )
    kind = "tutoring" if tutoring else "reading"
    title = f"One round of {kind} for {name}, after round {network.epoch}"
    return network_figure(network, "one-epoch", title, description, content)
