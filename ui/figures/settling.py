"""The figures of the Settle page. A position counts frames of a trajectory, from 0."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mentalbm.analysis.curves import Times, larger_is_slower
from mentalbm.analysis.summary import PARTIAL, PARTIAL_BELOW
from mentalbm.model.damage import Lesion
from mentalbm.model.protocol import Network, Recall, Trajectory, Unit
from mentalbm.model.task import RESULT

from ..style.theme import series_colour
from .facts import answers_grid, fact_grid, times_scale, times_texts
from .naming import (
    answer_readout,
    code_title,
    counted,
    counting_edge,
    fact_name,
    last_word,
    network_figure,
)
from .spec import (
    Axis,
    Diagram,
    Edge,
    Figure,
    Grid,
    Group,
    Panel,
    Plot,
    Rule,
    Scale,
    Series,
    column,
    row,
)


@dataclass(frozen=True, eq=False)
class Damage:
    lesion: Lesion
    silenced: Sequence[int]  # hidden units
    before: Recall  # of the intact network


@dataclass(frozen=True, eq=False)
class SettledProblem:
    """One network on one problem."""

    network: Network
    trajectory: Trajectory
    recall: Recall  # of the whole table, with the result open and nothing pinned
    pinned: bool = False
    harm: Damage | None = None  # if the network is a damaged copy
    name: str = ""  # for an earlier model, which is not known by its code

    @property
    def model(self) -> str:
        """Empty for a network that is known by its code and its settings."""
        return self.network.traits.title and (self.name or self.network.traits.title)

    @property
    def reads_symbols(self) -> bool:
        return self.network.traits.reads_symbols

    @property
    def title(self) -> str:
        return self.model or code_title(self.network.code)

    @property
    def colour(self) -> str:
        return series_colour(0) if self.model else self.network.code

    @property
    def last_frame(self) -> int:
        return len(self.trajectory.readings) - 1

    @property
    def problem_name(self) -> str:
        return self.network.task.describe(self.trajectory.problem)

    @property
    def fact(self) -> int:
        return self.network.task.fact_index(self.trajectory.problem)

    def step_at(self, position: float) -> int:
        """The steps that are complete."""
        return min(math.floor(position), self.last_frame) // self.trajectory.frames_per_step


def runner_figure(
    runner: SettledProblem, name: str, title: str, description: str, content: Panel | Group
) -> Figure:
    """Its caption owns up to any damage, so that an export cannot pass for a healthy network."""
    network = runner.network
    figure = network_figure(network, name, title, description, content)
    if runner.model:  # its constants are no preset of ours
        caption = f"{runner.model}; seed {network.seed}; epoch {network.epoch}."
        return replace(figure, name=f"{network.kind}-{name}", caption=caption, settings={})
    if network.traits.caveat:
        return replace(figure, caption=f"{figure.caption} {network.traits.caveat}")
    if runner.harm:
        caption = f"{figure.caption} Damaged: {runner.harm.lesion.describe()}."
        return replace(figure, name=f"{figure.name}-damaged", caption=caption)
    return figure


def explanation(runner: SettledProblem) -> str:
    """What the marks on the timeline mean."""
    return runner.network.traits.stopping_explanation


def _names(runners: Sequence[SettledProblem]) -> list[str]:
    """What tells the runners apart."""
    if len({runner.network.code for runner in runners}) > 1:
        return [runner.title for runner in runners]
    return [runner.problem_name for runner in runners]


def _colours(runners: Sequence[SettledProblem]) -> list[str]:
    codes = [runner.colour for runner in runners]
    return codes if len(set(codes)) == len(codes) else [codes[0], "text"]


def _headline(runner: SettledProblem, position: float) -> tuple[str, str, str]:
    """The equation as it reads now, a note on what is happening, and the tone."""
    t = runner.trajectory
    done = position >= runner.last_frame
    reading = str(t.readings[math.floor(position)]) if runner.step_at(position) else "?"
    reading = "?" if done and t.steps is None else reading
    a, b, c = (reading if number is None else number for number in t.problem)
    equation = f"{a} {runner.network.task.sign} {b} = {c}"
    if done and t.steps is None:
        return f"{equation}   no answer", f"It had not settled after {len(t.change)} steps.", "bad"
    if done:
        mark, tone = ("✓", "good") if t.correct else ("✗", "bad")
        note = f"The answer was readable from step {t.readable_at}."
        note = note if t.correct else f"Wrong: the answer is {t.right_answer}."
        return f"{equation} {mark}   settled in {t.steps} steps", note, tone
    frame = math.ceil(position)
    if frame == 0:
        how = "shown, but not yet read" if runner.reads_symbols else "clamped"
        return equation, f"At the start: the known numbers are {how}.", "text"
    step, half = divmod(frame - 1, t.frames_per_step)
    flow = ("up to the hidden layer", "down to the free units")[min(half, 1)]
    flow = flow if t.frames_per_step > 1 else "among the units"
    so_far = "   so far" if runner.step_at(position) else ""
    return equation + so_far, f"Step {step + 1}: activity flows {flow}.", "text"


def _reading_captions(runner: SettledProblem) -> dict[int, str]:
    """A shown symbol is not clamped: its unit rises as it is read."""
    t, layout = runner.trajectory, runner.network.layout
    return {
        index: f"reads {t.problem[field.slot]}"
        for index, field in enumerate(layout.fields)
        if t.clamped_visible[layout.field_of_unit == index].all()
    }


def diagram_figure(
    runners: Sequence[SettledProblem], position: float, selected: Unit | None
) -> Figure:
    diagrams = []
    for runner in runners:
        network, at = runner.network, min(position, runner.last_frame)
        title, note, tone = _headline(runner, at)
        who = f"{runner.title}, epoch {network.epoch}" + (", damaged" if runner.harm else "")
        who += ", units set by hand" if runner.pinned else ""
        diagrams.append(
            Diagram(
                title,
                f"{who}. {note}",
                network.layout,
                network.links(),
                runner.trajectory,
                at,
                runner.colour,
                tone,
                selected,
                _reading_captions(runner) if runner.reads_symbols else {},
                silenced=runner.harm.silenced if runner.harm else (),
            )
        )
    description = " ".join(f"{' '.join(each.title.split())} ({each.note})" for each in diagrams)
    title = " against ".join(_names(runners))
    return runner_figure(runners[0], "settling", title, description, column(*diagrams))


def _change_plot(runners: Sequence[SettledProblem], position: float) -> Plot:
    threshold = runners[0].trajectory.threshold
    changes = np.concatenate([[threshold], *(runner.trajectory.change for runner in runners)])
    changes = changes[changes > 0] if changes.any() else np.ones(1)
    last = max(len(runner.trajectory.change) for runner in runners)
    series: list[Series] = []
    for runner, name, colour in zip(runners, _names(runners), _colours(runners), strict=True):
        so_far = runner.trajectory.change[: runner.step_at(position)]
        line: Literal["dashed", "solid"] = "dashed" if series else "solid"
        series.append(Series(name, np.arange(1, len(so_far) + 1), so_far, colour, line, "filled"))
    traits = runners[0].network.traits
    title, measure = traits.stopping_title, traits.stopping_measure
    # The earlier models' measures reach 0, which a log axis cannot show.
    plain = Axis(measure, (0, changes.max()))
    return Plot(
        title,
        Axis("step", (0, last), whole=True),
        plain if measure else Axis("change (log)", (changes.min() / 2, changes.max()), log=True),
        series,
        [Rule("y", threshold, "threshold")],
        legend=len(runners) > 1,
    )


def course_figure(runner: SettledProblem, position: float) -> Figure:
    """The free units, the change and the energy, as far as the animation has come."""
    t, network = runner.trajectory, runner.network
    frame, step = min(math.floor(position), runner.last_frame), runner.step_at(position)
    slot = t.problem.index(None)
    by_step = t.visible[:: t.frames_per_step, network.layout.units(slot)].T.astype(float)
    by_step[:, step + 1 :] = np.nan
    parts = [(last_word(f.name), f.size) for f in network.layout.fields if f.slot == slot]
    units = Grid(
        f"{'Result' if slot == RESULT else 'Operand'} units over time",
        by_step,
        Edge("", groups=parts) if len(parts) > 1 else counting_edge("unit", len(by_step)),
        counting_edge("step", by_step.shape[1] - 1, 0),
        Scale("activity", *t.activity_range),
        rows_rise=True,
    )
    steps = np.arange(frame + 1) / t.frames_per_step
    stepping = network.traits.stopping_measure
    kind = "energy" if stepping else "free energy"
    energy = Plot(
        kind.capitalize(),
        Axis("step", (0, len(t.change)), whole=True),
        Axis("energy", (float(t.energy.min()), float(t.energy.max()))),
        [Series(kind, steps, t.energy[: frame + 1], runner.colour)],
    )
    measure = f"measure ({stepping})" if stepping else "change"
    change = f"the {measure} is {t.change[step - 1]:.3g}" if step else "nothing has changed yet"
    description = (
        f"At step {step} of {runner.problem_name}, {change} (threshold {t.threshold:g}) and the "
        f"{kind} is {t.energy[frame]:.1f}."
    )
    content = row(units, _change_plot([runner], position), energy)
    return runner_figure(
        runner, "course", f"Settling on {runner.problem_name}", description, content
    )


def times_figure(runner: SettledProblem) -> Figure:
    network, recall = runner.network, runner.recall
    task = network.task
    grid = fact_grid(
        task,
        "Steps for each fact",
        recall.times,
        times_scale(recall.times),
        lambda index: answer_readout(task, recall, index) + "\nClick to ask it",
        times_texts(recall.times),
        selected=[runner.fact],
        struck=~recall.correct,
        note="To find the result" + ("" if recall.correct.all() else "; × is an error"),
    )
    scale = times_scale(recall.times)
    description = (
        f"This network gets {recall.correct.sum()} of {len(task.facts)} facts right, in "
        f"{scale.low:.0f} to {scale.high:.0f} steps."
    )
    return runner_figure(runner, "times", grid.title, description, grid)


def answers_figure(runner: SettledProblem) -> Figure:
    """What it answers to every fact, which shows damage better than its times do."""
    task, right = runner.network.task, runner.recall.correct.sum()
    title = f"{'Damaged' if runner.harm else 'Intact'}: {right} of {len(task.facts)} right"
    before = f"Intact: {runner.harm.before.correct.sum()} right. " if runner.harm else ""
    grid = answers_grid(task, runner.recall, title, before or "Its answer to each fact")
    grid = replace(grid, selected=[divmod(runner.fact, grid.values.shape[1])])
    return runner_figure(runner, "answers", title, f"{title}. {before}".strip(), grid)


def race_result(runners: Sequence[SettledProblem]) -> str:
    names = _names(runners)
    steps = [runner.trajectory.steps if runner.trajectory.correct else None for runner in runners]
    first, second = steps
    if first is None or second is None:
        failed = [name for name, time in zip(names, steps, strict=True) if time is None]
        return f"No race: {' and '.join(failed)} gave no right answer."
    if first == second:
        return f"A dead heat at {first} steps."
    return f"{names[second < first]} wins by {counted(abs(first - second), 'step')}."


def race_figure(runners: Sequence[SettledProblem], position: float) -> Figure:
    network = runners[0].network
    task = network.task
    names = [fact_name(task, index) for index in range(len(task.facts))]
    series, times = [], []
    for runner in {runner.network: runner for runner in runners}.values():
        times.append(runner.recall.times)
        series.append(
            Series(
                runner.title, task.sums, times[-1], runner.colour, "none", "hollow",
                names=names, picks=range(len(names)),
            )
        )  # fmt: skip
    for runner, name, colour in zip(runners, _names(runners), _colours(runners), strict=True):
        t = runner.trajectory
        times.append(np.array([t.steps if t.correct else np.nan], float))
        if position >= runner.last_frame:
            size = task.sums[[runner.fact]]
            series.append(
                Series(
                    name, size, times[-1], colour, "none", "large", names=[name], show_names=True
                )
            )
    slower, level = larger_is_slower(Times(task.operands, runners[0].recall.times[None]))
    scale = times_scale(np.concatenate(times))
    note = "" if math.isnan(slower) else f"Larger sum slower in {slower:.0%} of pairs"
    partial = any(runner.recall.accuracy < PARTIAL_BELOW for runner in runners)
    scatter = Plot(
        f"Times ({PARTIAL})" if partial else "Every fact's time",
        Axis("sum", whole=True),
        Axis("steps", (scale.low, scale.high), whole=True),
        series,
        note=note if len({runner.network for runner in runners}) == 1 else "",
    )
    content = column(scatter, _change_plot(runners, position), weights=(1.15, 1))
    title = " against ".join(_names(runners))
    heats = "" if math.isnan(level) else f" {level:.0%} of pairs of sums are dead heats."
    return runner_figure(runners[0], "race", title, race_result(runners) + heats, content)
