"""The network with its layers named and its links drawn by weight, and how far it has learnt."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis.history import History
from mentalbm.analysis.inspection import SLOT_NAMES
from mentalbm.arrays import Array
from mentalbm.charts import Edge, Figure, Grid, Group, Scale, Wiring, row
from mentalbm.model.protocol import Network

from .naming import counted, counting_edge, sentences, unit_name
from .settled import SettledProblem

SAMPLE = "Only a sample of the links is drawn."
TUTOR = "The tutor is our addition, not the paper's: it asks each problem and corrects the answer."


def finding(history: History, network: Network) -> tuple[str, str]:
    """How far this checkpoint of the history has come: a heading, and a sentence on how."""
    right, facts = int(network.recall().correct.sum()), len(network.task.facts)
    known = f"all {facts} facts" if right == facts else f"{right} of {facts} facts"
    ended = history.finished and network.epoch == history.network.epoch
    if not network.epoch:
        return f"Before any practice, it gets {known} right", (
            "Its links are weak and random. In each round it will read the whole table once."
        )
    if history.tutoring and network.epoch >= network.settings.max_epochs:
        if not network.tutored_epochs:
            return f"Reading taught it {known}, so a tutor takes over", TUTOR
        if ended and not (history.tutor_succeeded or history.extended_to):
            story = "It keeps the best links that it ever had. The tutor is ours."
            return f"The tutor gave up: it knows {known}", story
        rounds = counted(network.tutored_epochs, "round")
        return f"After {rounds} with a tutor, it knows {known}", TUTOR
    story = "Each round, it reads the whole table and adjusts its links. Nobody asks it a question."
    if network.settings.rule == "supervised":
        story = "Each round, it is asked every problem and corrected. That rule is not the paper's."
    if ended and history.mastered_at and right == facts:
        return f"It learnt {known} in {counted(history.mastered_at, 'round')}, with no tutor", story
    return f"After {counted(network.epoch, 'round')} of practice, it knows {known}", story


def _wiring(settled: SettledProblem) -> Wiring:
    """As it comes to rest on the answer."""
    network, t = settled.network, settled.trajectory
    off, on = t.activity_range
    visible, hidden = ((frames[-1] - off) / (on - off) for frames in (t.visible, t.hidden))
    answer = f"{t.answer} {'✓' if t.correct else '✗'}" if t.answer else "none"
    numbers = str(t.problem[0]), str(t.problem[1]), answer
    return Wiring("", network.layout, network.links(), visible, hidden, settled.colour, numbers)


def architecture_figure(network: Network) -> Figure:
    """For a slide."""
    settled, hidden = SettledProblem(network), network.links()[0].shape[1]
    title = "Two numbers and their answer are held in rows of units"
    title += f", linked to {counted(hidden, 'hidden unit')}" if hidden else ""
    caveat = sentences(settled.caveat, SAMPLE)
    return settled.figure("architecture", title, _wiring(settled), caveat=caveat)


def learner_figure(settled: SettledProblem) -> Figure:
    """The network as it answers one fact, with all its weights behind Details."""
    network, picture = settled.network, _wiring(settled)
    title = f"The network, asked {settled.problem_name}"
    description = f"{title} after round {network.epoch}. Its answer: {picture.numbers[-1]}."
    details = (
        "Learning changes only the strengths of the links, their weights. The picture has an even "
        "sample of those to the hidden units, and each unit's strongest to each number. These "
        "tables have all. The largest is "
        f"{max(np.abs(weights).max(initial=0) for weights in network.links()):.1f} in size."
    )
    figure = settled.figure("network", title, picture, description, caveat=SAMPLE, details=details)
    return replace(figure, detail_panels=_weights(network))


def _weights(network: Network) -> Group:
    """On fixed scales, so that colours mean the same at every epoch."""
    (W, L), layout = network.links(), network.layout
    fields = Edge("", groups=tuple((SLOT_NAMES[field.slot], field.size) for field in layout.fields))

    def grid(title: str, weights: Array, layer: str, most: int) -> Grid:
        def readout(i: int, j: int) -> str:
            ends = unit_name(layout, ("visible", i)), unit_name(layout, (layer, j))
            return "\n".join([*ends, f"weight {weights[i, j]:+.2f}"])

        columns = fields if layer == "visible" else counting_edge("", W.shape[1])
        columns = replace(columns, label=f"{layer} unit")
        return Grid(title, weights, fields, columns, Scale("weight", -most, most), readout=readout)

    to_hidden = grid("Weights to the hidden units (W)", W, "hidden", 2)
    among_visible = grid("Among the visible units (L)", L, "visible", 3)
    return row(to_hidden, among_visible) if W.size else row(among_visible)
