"""One round of practice for one fact, played on the picture of the network."""

from dataclasses import replace

import numpy as np

from mentalbm.charts import Figure, Wiring
from mentalbm.model.layout import visible_link_mask
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.task import RESULT

from .settled import SettledProblem
from .training import SAMPLE

SEE, REDRAW, RESPOND, ADJUST = range(4)  # the phases: wake, reconstruct, sleep and difference
# The page shows redrawing and the hidden units' response to it as one.
STEPS = {SEE: "See the fact", RESPOND: "Imagine it back", ADJUST: "Adjust"}
TUTORED_STEPS = STEPS | {RESPOND: "Answer alone"}


def _whole_fact(asked: SettledProblem) -> str:
    return f"{asked.problem_name} = {asked.network.task.facts[asked.fact, RESULT]}"


def _answers_alone(network: Network, tutoring: bool) -> bool:
    """Or does it redraw the whole fact?"""
    return tutoring or network.settings.rule == "supervised"


def phase_words(asked: SettledProblem, phase: int, tutoring: bool) -> tuple[str, str]:
    """What happens in this phase: a heading, and a sentence."""
    if phase == SEE:
        who = "The tutor (our addition) shows" if tutoring else "It sees"
        return f"{who} {_whole_fact(asked)}", (
            "All three numbers are shown at once, and the hidden units respond."
        )
    if phase == ADJUST:
        return "It adjusts its links by the difference", (
            "A link grows if the fact joins its two units more than the network's version did."
        )
    if _answers_alone(asked.network, tutoring):
        return f"It must answer {asked.problem_name} alone", (
            "It is given only the two numbers. The outlines show the right answer."
        )
    return "It imagines the fact back", (
        "Its links redraw all three numbers. The outlines show the real fact."
    )


def _method(network: Network, tutoring: bool) -> str:
    if _answers_alone(network, tutoring):
        copy = "the result recalled from the operands"
    else:
        sampled = network.settings.rule == "sampled-cd"
        copy = "σ(h0 Wᵀ + v0 L + b)" + (", from a binary sample of h0" if sampled else "")
    size = " The tutor gives each weight a step of its own size (Adam)." if tutoring else ""
    return (
        f"Wake: v0 is the fact, and h0 = σ(v0 W + c). Reconstruct: v1 = {copy}. "
        "Sleep: h1 = σ(v1 W + c). Difference: ΔW follows v0 h0 − v1 h1, and ΔL follows "
        f"v0 v0 − v1 v1. A round averages this over all facts.{size}"
    )


def epoch_figure(asked: SettledProblem, phase: int, tutoring: bool, done: float = 1) -> Figure:
    """`done` is how far the phase has come, from 0 to 1."""
    network, layout, fact = asked.network, asked.network.layout, asked.fact
    assert isinstance(network, Inspectable)  # as every live one is
    v0, h0, v1, h1 = (activities[fact] for activities in network.next_phases(tutoring))
    # Activity travels during the first half of a phase, and the units follow in the second.
    travelled, risen = min(2 * done, 1), max(2 * done - 1, 0)
    shown = v0 if phase == SEE else v1
    numbers = [str(layout.read(slot, shown[layout.units(slot)])) for slot in range(3)]
    picture = Wiring("", layout, network.links(), shown, h0, asked.colour, numbers, fact=v0)
    if phase == SEE:
        picture = replace(picture, hidden=risen * h0, travelled=travelled, fact=None)
    if phase in (REDRAW, RESPOND):
        alone = _answers_alone(network, tutoring)
        held = alone & ~np.isin(np.arange(layout.size), layout.units(RESULT))
        picture = replace(
            picture,
            visible=np.where(held, v0, risen * v1),
            hidden=h1 if phase == RESPOND and done == 1 else h0,
            travelled=-travelled,
            numbers=numbers if done == 1 else [*(numbers[:2] if alone else "??"), "?"],
        )
    if phase == ADJUST:
        linked = visible_link_mask(layout, network.settings.visible_links)
        among_visible = linked * (np.outer(v0, v0) - np.outer(v1, v1))
        changes = done * (np.outer(v0, h0) - np.outer(v1, h1)), done * among_visible
        picture = replace(picture, links=changes, hidden=h1, changes=True)
    kind = "tutoring" if tutoring else "reading"
    title = f"Round {network.epoch + 1}: {kind} {_whole_fact(asked)}"
    words, details = ". ".join(phase_words(asked, phase, tutoring)), _method(network, tutoring)
    return asked.figure("one-epoch", title, picture, words, details=details, caveat=SAMPLE)
