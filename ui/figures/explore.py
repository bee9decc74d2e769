"""The figures of the Explore page: two problems racing, and the network's curve over people's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mentalbm.analysis.curves import Times
from mentalbm.analysis.history import History
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.analysis.summary import PARTIAL_BELOW, REVERSED, STRONG, UNCLEAR, WEAK, effect_word
from mentalbm.charts import Axis, Figure, Group, Lane, Plot, Series, code_colour
from mentalbm.human.table import HumanTable
from mentalbm.model.damage import Lesion
from mentalbm.model.protocol import Inspectable, Recall, Trajectory
from mentalbm.model.settings import Settings
from mentalbm.model.task import FIRST, RESULT, SECOND

from .naming import counted, network_figure, sentences

Operands = tuple[int, int]
_LANE_COLOURS = ("good", "positive")
_FINDINGS = {
    STRONG: "It slows down, as people do",
    WEAK: "It slows down a little",
    UNCLEAR: "It does not clearly slow down",
    REVERSED: "It speeds up, unlike people",
}
_USUAL_STEPS = (5, 30)  # the least range of the curve, which grows in fives


@dataclass(frozen=True, eq=False)
class Answers:
    history: History
    network: Inspectable  # as it is asked: under the present recall settings, and any damage
    lesion: Lesion
    recall: Recall
    size_r: Estimate
    trajectories: tuple[Trajectory, ...]
    people: HumanTable

    @property
    def colour(self) -> str:
        return code_colour(self.network.layout.code or self.network.code)

    @property
    def slows_down(self) -> bool:
        return effect_word(self.size_r) in (STRONG, WEAK)

    @property
    def lengths(self) -> list[int]:
        """Of each problem's settling, in steps."""
        return [len(trajectory.change) for trajectory in self.trajectories]


@lru_cache(maxsize=4)
def _measured(
    network: Inspectable, settings: Settings, lesion: Lesion
) -> tuple[Inspectable, Recall, Estimate]:
    """Remembered, since dragging an operand changes none of these."""
    if network.settings != settings:
        network = network.with_settings(settings)
    if lesion.describe():
        network = network.damaged(lesion)
    recall = network.recall()
    if recall.accuracy < PARTIAL_BELOW:  # times from a part of the table are not graded
        return network, recall, Estimate(math.nan)
    return network, recall, Times(network.task.operands, recall.times[None]).size_r()


def answer(
    history: History,
    network: Inspectable,
    settings: Settings,
    lesion: Lesion,
    problems: Sequence[Operands],
    people: HumanTable,
) -> Answers:
    asked, recall, size_r = _measured(network, settings, lesion)
    trajectories = tuple(asked.settle((a, b, None)) for a, b in problems)
    return Answers(history, asked, lesion, recall, size_r, trajectories, people)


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


def _figure(answers: Answers, name: str, title: str, description: str, content: Group) -> Figure:
    figure = network_figure(answers.network, name, title, description, content)
    damage = answers.lesion.describe()
    caveat = sentences(
        f"Damaged: {damage}." if damage else "", answers.network.settings.origin.caveat
    )
    return replace(figure, caveat=caveat, repeat=None if damage else figure.repeat)


def _lane(answers: Answers, index: int, step: float, active: int | None) -> Lane:
    network, trajectory = answers.network, answers.trajectories[index]
    last, layout = answers.lengths[index], network.layout
    step = min(step, last)
    frames = [trajectory.frames_per_step * whole for whole in (math.floor(step), math.ceil(step))]
    shares = np.array([1 - step % 1, step % 1])
    visible, hidden = shares @ trajectory.visible[frames], shares @ trajectory.hidden[frames]
    reading, status = str(trajectory.readings[frames[0]]) if step >= 1 else "?", ""
    if step < last:
        status = f"step {math.floor(step)}" if step else ""
    elif trajectory.steps is None:
        reading, status = "?", "never settles"
    else:
        status = f"{'in' if trajectory.correct else 'wrong,'} {trajectory.steps} steps"
    return Lane(
        title=f"{network.task.describe(trajectory.problem)} = ",
        reading=reading,
        settled=step == last,
        status=status,
        tone=_LANE_COLOURS[index] if step < last or trajectory.correct else "bad",
        time=step / max(_USUAL_STEPS[1], *answers.lengths),
        operands=[
            (trajectory.problem[slot] or 0, visible[layout.units(slot)]) for slot in (FIRST, SECOND)
        ],
        hidden=hidden,
        result=visible[layout.units(RESULT)],
        colour=answers.colour,
        index=index,
        active=active,
    )


def race_figure(
    answers: Answers, steps: Sequence[float], handle: tuple[int, int] | None = None
) -> Figure:
    """Each problem after so many steps. `handle` is the lane and slot that the keys would move."""
    lanes = [
        _lane(answers, index, step, handle[1] if handle and handle[0] == index else None)
        for index, step in enumerate(steps)
    ]
    description = "; ".join(f"{lane.title}{lane.reading}, {lane.status}" for lane in lanes)
    content = Group("row", lanes, row_from=1.5)
    return _figure(answers, "race", "How it answers", f"{description}.", content)


def _network_plot(answers: Answers, x: Axis) -> Plot:
    task, times = answers.network.task, answers.recall.times
    sums, (means,) = Times(task.operands, times[None]).without_ties().rows_by_size()
    # Pointing at a sum asks its most even problem that is no tie.
    picks = [(math.floor((size - 1) / 2), math.ceil((size + 1) / 2)) for size in sums.tolist()]
    series = [Series("average", sums, means, answers.colour, picks=picks)]
    for trajectory, tone in zip(answers.trajectories, _LANE_COLOURS, strict=True):
        fact, name = task.fact_index(trajectory.problem), task.describe(trajectory.problem)
        dot = Series(name, task.sums[[fact]], times[[fact]], tone, "none", "large")
        series.append(replace(dot, names=[name], show_names=True, derived=True, silent=True))
    reached = [line.y for line in series if answers.history.finished]  # or the axis would jump
    steps = np.concatenate([_USUAL_STEPS, *reached])
    span = 5 * math.floor(np.nanmin(steps) / 5), 5 * math.ceil(np.nanmax(steps) / 5)
    return Plot(
        "The network, in steps", x, Axis("", span, name="steps"), series, swatch=answers.colour
    )


@lru_cache(maxsize=2)
def _people_plot(people: HumanTable, x: Axis) -> Plot:
    sums, (means,) = Times(people.terms, people.rt_ms[None]).without_ties().rows_by_size()
    line = Series(people.title, sums, means / 1000)
    y = Axis("", name="seconds")
    return Plot(f"{people.people} adults, in seconds", x, y, [line], swatch="text")


def curve_figure(answers: Answers, hidden: bool = False) -> Figure:
    """If `hidden`, people's curve stands alone, as the user is to predict the network's."""
    right, x = answers.recall.accuracy, Axis("sum", (2, 18), whole=True)
    title = _FINDINGS[effect_word(answers.size_r)]
    if title == _FINDINGS[UNCLEAR] and answers.size_r.high < 0:
        title = "It tends to speed up, unlike people"
    if right < PARTIAL_BELOW:
        title = f"It gets only {percent(right)} right"
    ours = _network_plot(answers, x)
    if hidden:
        title = "Will it slow down, as people do?"
        ours = replace(ours, series=[], empty="Make your prediction first")
    graded = not hidden and right >= PARTIAL_BELOW
    description = f"{title}: r = {answers.size_r.text()} with the sum." if graded else title
    content = Group("row", [ours, _people_plot(answers.people, x)], row_from=1.3)
    figure = _figure(answers, "curve", title, description, content)
    return replace(figure, credit=f"Ties (7 + 7) are left out. {answers.people.credit}.")
