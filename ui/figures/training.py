"""The Train page's network and its table of answers. Its curve is in learning.py."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis.history import History
from mentalbm.charts import Figure, Grid, Group, Scale, Wiring, code_colour, row
from mentalbm.model.protocol import NO_ANSWER, Inspectable, Recall

from .facts import answers_grid
from .naming import counted, counting_edge, fact_name, fields_edge, network_figure, unit_name
from .settled import code_of

# Fixed, so that colours mean the same at every epoch; larger weights take the end colours.
W_SCALE = Scale("weight", -2, 2)
L_SCALE = Scale("weight", -3, 3)
SAMPLE = "Only a sample of the links is drawn."
TUTOR = "The tutor is our addition, not the paper's: it asks each problem and corrects the answer."


def finding(history: History, network: Inspectable, recall: Recall) -> tuple[str, str]:
    """How far this checkpoint of the history has come: a heading, and a sentence on how."""
    right, facts = int(recall.correct.sum()), len(recall.correct)
    known = f"all {facts} facts" if right == facts else f"{right} of {facts} facts"
    ended = history.finished and network is history.network
    if not network.epoch:
        return f"Before any practice, it gets {known} right", (
            "Its links are weak and random. In each round it will read the whole table once."
        )
    if history.tutoring and network.epoch >= network.settings.max_epochs:
        if not network.tutored_epochs:
            return f"Reading taught it {known}, so a tutor takes over", TUTOR
        if ended and not (history.tutor_succeeded or history.extended_to):
            return f"The tutor gave up: it knows {known}", (
                f"It keeps its best links, of round {history.best_epoch}. The tutor is ours."
            )
        return (
            f"After {counted(network.tutored_epochs, 'round')} with a tutor, it knows {known}",
            TUTOR,
        )
    story = "Each round, it reads the whole table and adjusts its links. Nobody asks it a question."
    if network.settings.rule == "supervised":
        story = "Each round, it is asked every problem and corrected. That rule is not the paper's."
    if ended and history.mastered_at and right == facts:
        return f"It learnt {known} in {counted(history.mastered_at, 'round')}, with no tutor", story
    return f"After {counted(network.epoch, 'round')} of practice, it knows {known}", story


def table_figure(network: Inspectable, recall: Recall, fact: int | None = None) -> Figure:
    """`fact` is the one that the picture of the network follows."""
    task = network.task
    title = f"{recall.correct.sum()} of {len(task.facts)} right"
    note = "" if task.trained.all() else "(Facts) were never practised"
    description = f"The network's answer to each fact after round {network.epoch}. {title}."
    grid = answers_grid(task, recall, title, note)
    if fact is not None:
        grid = replace(grid, selected=[divmod(fact, grid.values.shape[1])])
    return network_figure(network, "answers", title, description, grid)


def learner_figure(network: Inspectable, fact: int) -> Figure:
    """The network as it answers one fact, with all its weights behind Details."""
    problem = network.task.problem(fact)
    recall, colour = network.recall(), code_colour(code_of(network))
    mark = "✓" if recall.correct[fact] else "✗"
    answer = "none" if recall.answers[fact] == NO_ANSWER else f"{recall.answers[fact]} {mark}"
    numbers = str(problem[0]), str(problem[1]), answer
    visible, hidden = network.final_activity(fact)
    picture = Wiring("", network.layout, network.links(), visible, hidden, colour, numbers)
    title = f"The network, asked {fact_name(network.task, fact)}"
    description = f"{title} after round {network.epoch}. Its answer: {answer}."
    return replace(
        network_figure(network, "network", title, description, picture),
        details="Learning changes only the strengths of the links, their weights. The picture has "
        "an even sample of those to the hidden units, and each unit's strongest to each "
        "number. These tables have all. The largest is "
        f"{max(np.abs(weights).max(initial=0) for weights in network.links()):.1f} in size.",
        detail_panels=_weights(network),
        caveat=SAMPLE,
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
