"""The network itself as it settles, under a headline that says what is happening."""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.inspection import input_terms
from mentalbm.arrays import logistic
from mentalbm.charts import Diagram, Figure
from mentalbm.model.protocol import Unit
from mentalbm.model.task import RESULT, Subtraction

from .settled import SettledProblem


def _fact(settled: SettledProblem, reading: object) -> str:
    """The problem with this in its open place, or the equation as a question."""
    if settled.trajectory.proposed:
        return f"{settled.problem_name}?"
    if isinstance(settled.problem, Subtraction) or settled.slot == RESULT:
        return f"{settled.problem_name} = {reading}"
    return settled.problem_name.replace("?", str(reading))


def _at_rest(settled: SettledProblem) -> tuple[str, str, str]:
    """The headline at the end, a note under it, and its tone."""
    t, fact = settled.trajectory, _fact(settled, settled.trajectory.answer or "?")
    mark, tone = ("✓", "good") if t.correct else ("✗", "bad")
    if t.steps is None:
        return f"{fact}   no answer", f"It had not settled after {len(t.change)} steps.", "bad"
    if t.proposed:
        note = f"It came to rest on {t.answer}" + ("." if t.correct else ", and so is wrong.")
        return f"{fact}   It {settled.outcome} {mark}   in {t.steps} steps", note, tone
    note = f"The answer was readable from step {t.readable_at}."
    note = note if t.correct else f"Wrong: the answer is {t.right_answer}."
    return f"{fact} {mark}   settled in {t.steps} steps", note, tone


def _on_the_way(settled: SettledProblem, position: float) -> tuple[str, str, str]:
    """The same while it is still moving."""
    t, title = settled.trajectory, _fact(settled, "?")
    if not position:
        how = "shown, but not yet read" if settled.network.traits.reads_symbols else "held fixed"
        return title, f"At the start: the known numbers are {how}.", "text"
    if settled.step_at(position):
        reading = t.readings[math.floor(position)]
        so_far = f"It reads {reading} so far" if t.proposed else "so far"
        title = f"{_fact(settled, reading)}   {so_far}"
    step, half = divmod(math.ceil(position) - 1, t.frames_per_step)
    flow = "down to the free units" if half else "up to the hidden layer"
    flow = flow if t.frames_per_step > 1 else "among the units"
    return title, f"Step {step + 1}: activity flows {flow}.", "text"


def _reading_captions(settled: SettledProblem) -> dict[int, str]:
    """A shown symbol is not clamped: its unit rises as it is read."""
    t, layout = settled.trajectory, settled.network.layout
    return {
        index: f"reads {t.problem[field.slot]}"
        for index, field in enumerate(layout.fields)
        if t.clamped_visible[layout.field_of_unit == index].all()
    }


def equation(settled: SettledProblem, unit: Unit, position: float) -> list[tuple[str, str]]:
    """The paper's equation 2 at the unit's latest update, or its first: each term, and its name."""
    t, (layer, index) = settled.trajectory, unit
    first = 1 if layer == "hidden" else 2  # the two layers take turns
    step = max(math.floor(position - first) // 2, 0)
    frame = first + 2 * step
    terms = {name: term[frame - 1] for name, term in input_terms(settled.network, unit, t).items()}
    own, held = (t.hidden, t.clamped_hidden) if first == 1 else (t.visible, t.clamped_visible)
    before, after = own[frame - 1 : frame + 1, index]
    outcome = f"was {before:.2f}"
    if held[index]:
        outcome = f"but held at {after:.2f}"
    elif layer == "visible" and settled.network.settings.settle_rate < 1:
        outcome = f"moves {before:.2f} → {after:.2f}"  # only part of the way
    return [
        ("m = σ(Σ w·m + θ) = σ(", f"equation 2, step {step + 1}"),
        *((f"{'−' if round(v, 2) < 0 else '+'} {abs(v):.2f}", name) for name, v in terms.items()),
        (")", ""),
        (f"= {logistic(np.array([sum(terms.values())]))[0]:.2f}", outcome),
    ]


def handles(settled: SettledProblem) -> dict[int, int]:
    """The numbers that can be moved, by slot. A proposed answer of 0 is none yet."""
    given = {slot: number for slot, number in enumerate(settled.problem) if number is not None}
    return {RESULT: 0, **given} if settled.intact.can_judge else given


def diagram(settled: SettledProblem, position: float, selected: Unit | None = None) -> Diagram:
    network, position = settled.network, min(position, settled.last_frame)
    moving = position < settled.last_frame
    title, note, tone = _on_the_way(settled, position) if moving else _at_rest(settled)
    who = f"{settled.title}, round {network.epoch}" + (", damaged" if settled.damage else "")
    who += f", trial {settled.trial}" if network.settings.input_noise else ""
    who += ", units set by hand" if settled.pins else ""
    return Diagram(
        title, f"{who}. {note}", network.layout, network.links(), settled.trajectory, position,
        settled.colour, tone, selected,
        captions=_reading_captions(settled) if network.traits.reads_symbols else {},
        silenced=settled.silenced,
        equation=equation(settled, selected, position) if selected else (),
    )  # fmt: skip


def diagram_figure(
    settled: SettledProblem, position: float, unit: Unit | None = None, active: int | None = None
) -> Figure:
    """`unit` is the one being looked at, and `active` the slot that the keys would move."""
    picture = replace(diagram(settled, position, unit), handles=handles(settled), active=active)
    description = f"{' '.join(picture.title.split())} ({picture.note})"
    return settled.figure("settling", picture.title, picture, description)
