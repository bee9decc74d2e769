"""The figures of the Explore page: two problems racing, and the network's curve over people's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mentalbm.analysis.curves import Times
from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.analysis.summary import PARTIAL_BELOW, REVERSED, STRONG, UNCLEAR, WEAK, effect_word
from mentalbm.charts import Axis, Figure, Group, Lane, Plot, Series
from mentalbm.human.builtin import table_for
from mentalbm.human.table import HumanTable
from mentalbm.model.protocol import Network
from mentalbm.model.task import FIRST, RESULT, SECOND

from .naming import counted, sentences
from .settled import SettledProblem, repeat

_LANE_COLOURS = ("good", "positive")
_FINDINGS = {
    STRONG: "It slows down, as people do",
    WEAK: "It slows down a little",
    UNCLEAR: "It does not clearly slow down",
    REVERSED: "It speeds up, unlike people",
}
_USUAL_STEPS = (5, 30)  # the least range of the curve, which grows in fives
_SUMS = Axis("sum", (2, 18), whole=True)
_TIME = Axis("", shared=True)  # such a plot keeps its large text when it is narrow


@dataclass(frozen=True, eq=False)
class Answers:
    history: History
    race: Sequence[SettledProblem]  # of its network, or of a checkpoint
    lengths: list[int]  # of each problem's settling, in steps
    size_r: Estimate
    people: HumanTable

    @property
    def network(self) -> Network:
        return self.race[0].network

    @property
    def slows_down(self) -> bool:
        return effect_word(self.size_r) in (STRONG, WEAK)


@lru_cache(maxsize=4)
def _size_r(network: Network) -> Estimate:
    """Remembered, since dragging an operand does not change it."""
    if network.recall().accuracy < PARTIAL_BELOW:  # times from a part of the table are not graded
        return Estimate(math.nan)
    return Times(network.task.operands, network.recall().times[None]).size_r()


def answer(history: History, race: Sequence[SettledProblem]) -> Answers:
    network, lengths = race[0].network, [len(settled.trajectory.change) for settled in race]
    return Answers(history, race, lengths, _size_r(network), table_for(network.task.operation))


def story(answers: Answers) -> str:
    """How this network came by what it knows."""
    history, network = answers.history, answers.network
    table = f"the {network.task.operation} table"
    knows = percent(history.recall.accuracy)
    if history.tutoring and not history.finished:
        return (
            f"Reading {table} was not enough, so a tutor is correcting it. It knows {knows} so far."
        )
    if network.epoch < history.network.epoch or not history.finished:
        rounds = counted(network.epoch, "round")
        return f"This network has had only {rounds} of practice so far. It goes on under Train."
    if not network.tutored_epochs:
        invitation = "Change how it holds a number, and see if it still slows down."
        return f"This network has just read {table}. {invitation}"
    read = percent(history.at(network.settings.max_epochs).recall().accuracy)
    rounds = counted(network.tutored_epochs, "round")
    ending = f"A tutor taught it the rest, in {rounds}."
    if not history.tutor_succeeded:
        ending = f"After {rounds} with a tutor, its best is {knows}."
    return f"Reading taught this network {read} of {table}. {ending}"


def _figure(answers: Answers, name: str, title: str, content: Group, description: str) -> Figure:
    race = answers.race
    caveat = sentences(race[0].caveat, answers.network.settings.origin.caveat)
    return race[0].figure(name, title, content, description, caveat=caveat, repeat=repeat(race))


def _lane(answers: Answers, index: int, step: float, active: int | None) -> Lane:
    settled, last = answers.race[index], answers.lengths[index]
    t, units, step = settled.trajectory, settled.network.layout.units, min(step, last)
    frames = [t.frames_per_step * whole for whole in (math.floor(step), math.ceil(step))]
    shares = np.array([1 - step % 1, step % 1])
    visible = shares @ t.visible[frames]
    reading = str(t.readings[frames[0]]) if step >= 1 else "?"
    if step < last:
        status = f"step {math.floor(step)}" if step else ""
    elif t.steps is None:
        reading, status = "?", "never settles"
    else:
        status = f"{'in' if t.correct else 'wrong,'} {t.steps} steps"
    return Lane(
        title=f"{settled.problem_name} = ",
        reading=reading,
        settled=step == last,
        status=status,
        tone=_LANE_COLOURS[index] if step < last or t.correct else "bad",
        time=step / max(_USUAL_STEPS[1], *answers.lengths),
        operands=[(t.problem[slot] or 0, visible[units(slot)]) for slot in (FIRST, SECOND)],
        hidden=shares @ t.hidden[frames],
        result=visible[units(RESULT)],
        colour=settled.colour,
        index=index,
        active=active,
    )


def race_figure(answers: Answers, steps: Sequence[float], active: Mapping[int, int]) -> Figure:
    """Each problem after so many steps. `active` has the slot that the keys would move, by lane."""
    lanes = [_lane(answers, index, step, active.get(index)) for index, step in enumerate(steps)]
    description = "; ".join(f"{lane.title}{lane.reading}, {lane.status}" for lane in lanes)
    content = Group("row", lanes, row_from=1.5)
    return _figure(answers, "race", "How it answers", content, f"{description}.")


def _network_plot(answers: Answers) -> Plot:
    task, times, colour = answers.network.task, answers.race[0].recall.times, answers.race[0].colour
    sums, (means,) = Times(task.operands, times[None]).without_ties().rows_by_size()
    # Pointing at a sum asks its most even problem that is no tie.
    picks = [(math.floor((size - 1) / 2), math.ceil((size + 1) / 2)) for size in sums.tolist()]
    series = [Series("average", sums, means, colour, picks=picks)]
    for settled, tone in zip(answers.race, _LANE_COLOURS, strict=True):
        fact, name = [settled.fact], settled.problem_name
        dot = Series(name, task.sums[fact], times[fact], tone, "none", "large")
        series.append(replace(dot, names=[name], show_names=True, derived=True, silent=True))
    reached = [line.y for line in series if answers.history.finished]  # or the axis would jump
    steps = np.concatenate([_USUAL_STEPS, *reached])
    span = 5 * math.floor(np.nanmin(steps) / 5), 5 * math.ceil(np.nanmax(steps) / 5)
    y = replace(_TIME, span=span, name="steps")
    return Plot("The network, in steps", _SUMS, y, series, swatch=colour)


@lru_cache(maxsize=2)
def _people_plot(people: HumanTable) -> Plot:
    sums, (means,) = Times(people.terms, people.rt_ms[None]).without_ties().rows_by_size()
    line, y = Series(people.title, sums, means / 1000), replace(_TIME, name="seconds")
    return Plot(f"{people.people} adults, in seconds", _SUMS, y, [line], swatch="text")


@lru_cache(maxsize=1)
def curve_figure(answers: Answers, hidden: bool = False) -> Figure:
    """If `hidden`, people's curve stands alone, as the user is to predict the network's."""
    right, ours = answers.race[0].recall.accuracy, _network_plot(answers)
    title = _FINDINGS[effect_word(answers.size_r)]
    if title == _FINDINGS[UNCLEAR] and answers.size_r.high < 0:
        title = "It tends to speed up, unlike people"
    description = f"{title}: r = {answers.size_r.text()} with the sum."
    if right < PARTIAL_BELOW:
        title = description = f"It gets only {percent(right)} right"
    if hidden:
        title = description = "Will it slow down, as people do?"
        ours = replace(ours, series=[], empty="Make your prediction first")
    content = Group("row", [ours, _people_plot(answers.people)], row_from=1.2)
    figure = _figure(answers, "curve", title, content, description)
    return replace(figure, credit=f"Ties (7 + 7) are left out. {answers.people.credit}.")
