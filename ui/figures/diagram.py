"""The network itself as it settles, under a headline that says what is happening."""

import math
from dataclasses import replace

from mentalbm.charts import Diagram, Figure, Wiring
from mentalbm.model.protocol import Network, Unit
from mentalbm.model.task import RESULT, Subtraction

from .naming import counted, sentences
from .settled import SettledProblem, settle_figure
from .unit import equation


def _headline(settled: SettledProblem, position: float) -> tuple[str, str, str]:
    """The fact as it reads now, a note on what is happening, and the tone."""
    t = settled.trajectory
    done = position >= settled.last_frame
    reading = str(t.readings[math.floor(position)]) if settled.step_at(position) else "?"
    reading = "?" if done and t.steps is None else reading
    a, b, c = (reading if number is None else number for number in t.problem)
    fact = f"{a} {settled.network.task.sign} {b} = {c}"
    if isinstance(t.problem, Subtraction):
        fact = f"{settled.problem_name} = {reading}"
    elif t.proposed:
        fact = f"{settled.problem_name}?"
    if done and t.steps is None:
        return f"{fact}   no answer", f"It had not settled after {len(t.change)} steps.", "bad"
    if done:
        mark, tone = ("✓", "good") if t.correct else ("✗", "bad")
        note = f"The answer was readable from step {t.readable_at}."
        if t.proposed:
            note = f"It came to rest on {t.answer}" + ("." if t.correct else ", and so is wrong.")
            return f"{fact}   It {settled.outcome} {mark}   in {t.steps} steps", note, tone
        note = note if t.correct else f"Wrong: the answer is {t.right_answer}."
        return f"{fact} {mark}   settled in {t.steps} steps", note, tone
    frame = math.ceil(position)
    if frame == 0:
        how = "shown, but not yet read" if settled.network.traits.reads_symbols else "held fixed"
        return fact, f"At the start: the known numbers are {how}.", "text"
    step, half = divmod(frame - 1, t.frames_per_step)
    flow = ("up to the hidden layer", "down to the free units")[min(half, 1)]
    flow = flow if t.frames_per_step > 1 else "among the units"
    so_far = f"   It reads {reading} so far" if t.proposed else "   so far"
    so_far = so_far if settled.step_at(position) else ""
    return fact + so_far, f"Step {step + 1}: activity flows {flow}.", "text"


def _reading_captions(settled: SettledProblem) -> dict[int, str]:
    """A shown symbol is not clamped: its unit rises as it is read."""
    t, layout = settled.trajectory, settled.network.layout
    return {
        index: f"reads {t.problem[field.slot]}"
        for index, field in enumerate(layout.fields)
        if t.clamped_visible[layout.field_of_unit == index].all()
    }


def handles(settled: SettledProblem) -> dict[int, int]:
    """The given numbers by slot, and the proposed answer wherever there could be one."""
    t = settled.trajectory
    given = {slot: number for slot, number in enumerate(t.problem) if number is not None}
    return {RESULT: t.proposed or 0, **given} if settled.network.can_judge else given


def diagram(settled: SettledProblem, position: float, selected: Unit | None = None) -> Diagram:
    network, position = settled.network, min(position, settled.last_frame)
    title, note, tone = _headline(settled, position)
    who = f"{settled.title}, round {network.epoch}" + (", damaged" if settled.damage else "")
    who += f", trial {settled.trial}" if network.settings.input_noise else ""
    who += ", units set by hand" if settled.pinned else ""
    return Diagram(
        title, f"{who}. {note}", network.layout, network.links(), settled.trajectory, position,
        settled.colour, tone, selected,
        captions=_reading_captions(settled) if network.traits.reads_symbols else {},
        silenced=settled.damage.silenced if settled.damage else (),
        equation=equation(settled, selected, position) if selected else (),
    )  # fmt: skip


def diagram_figure(
    settled: SettledProblem,
    position: float,
    selected: Unit | None = None,
    active: int | None = None,
) -> Figure:
    picture = replace(diagram(settled, position, selected), handles=handles(settled), active=active)
    description = f"{' '.join(picture.title.split())} ({picture.note})"
    return settle_figure([settled], "settling", picture.title, description, picture)


def architecture_figure(network: Network) -> Figure:
    """For a slide: the labelled layers and their links, as the network answers one fact."""
    t = network.settle((7, 8, None))
    settled, hidden = SettledProblem(network, t, network.recall()), t.hidden.shape[1]
    title = "Two numbers and their answer are held in rows of units"
    title += f", linked to {counted(hidden, 'hidden unit')}" if hidden else ""
    rest, full = t.activity_range
    levels = ((frames[-1] - rest) / (full - rest) for frames in (t.visible, t.hidden))
    numbers = ["7", "8", str(t.answer or "none")]
    wiring = Wiring(
        "", network.layout, network.links(), next(levels), next(levels), settled.colour, numbers
    )
    figure = settle_figure([settled], "architecture", title, f"{title}.", wiring)
    return replace(figure, caveat=sentences(figure.caveat, "Only a sample of the links is drawn."))
