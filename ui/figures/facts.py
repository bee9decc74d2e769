"""The table of facts as a grid, first operand down and second across: its times, or its answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mentalbm.arrays import Array
from mentalbm.charts import Figure, Grid, Scale
from mentalbm.model.damage import Lesion
from mentalbm.model.protocol import NO_ANSWER, Recall
from mentalbm.model.task import FIRST, RESULT, SECOND, Task

from .naming import SLOT_TITLES, counting_edge
from .settled import SettledProblem

_OUTCOMES = (("right", "good_fill"), ("wrong", "bad_fill"), ("no answer", "grid"))


def fact_grid(
    task: Task,
    title: str,
    values: Array,
    scale: Scale | Sequence[tuple[str, str]],
    readout: Callable[[int], str],
    texts: Sequence[str] = (),
    pick: Callable[[int], object] = int,
    struck: Array | None = None,
    **more: Any,
) -> Grid:
    """`values`, `texts` and `struck` are (facts,); `readout` and `pick` take a fact's index."""
    (top, bottom), (left, right) = task.span(FIRST), task.span(SECOND)
    width = right - left + 1
    return Grid(
        title,
        values.reshape(-1, width),
        counting_edge("first number", bottom, top),
        counting_edge("second number", right, left),
        scale,
        texts=[texts[start : start + width] for start in range(0, len(texts), width)],
        struck=None if struck is None else struck.reshape(-1, width),
        square=True,
        readout=lambda row, column: readout(row * width + column),
        pick=lambda row, column: pick(row * width + column),
        **more,
    )


def times_scale(times: Array) -> Scale:
    """Whole steps from the fastest to the slowest of the times that are not NaN."""
    known = times[~np.isnan(times)]
    low, high = (np.floor(known.min()), np.ceil(known.max())) if len(known) else (0, 1)
    return Scale("steps", float(low), float(max(high, low + 1)))


def times_texts(times: Array) -> list[str]:
    return ["×" if np.isnan(time) else f"{time:.0f}" for time in times.tolist()]


def answer_readout(task: Task, recall: Recall, index: int, slot: int = RESULT) -> str:
    """What the network made of one fact, with this slot left open."""
    name, answer = task.describe(task.problem(index, slot)), recall.answers[index]
    unseen = "" if task.trained[index] else "\nLeft out of training"
    if answer == NO_ANSWER:
        return f"{name}: no answer (never settled){unseen}"
    verdict = "right" if recall.correct[index] else f"wrong (it is {task.facts[index, slot]})"
    return f"{name}: {answer}, {verdict}\nSettled in {recall.steps[index]} steps{unseen}"


def _figure(settled: SettledProblem, name: str, description: str, grid: Grid) -> Figure:
    grid = replace(grid, selected=[divmod(settled.fact, grid.values.shape[1])])
    figure = settled.as_in_table.figure(name, grid.title, grid, description)
    # Commands count the right answers only with the result left open.
    return figure if settled.slot == RESULT else replace(figure, repeat=None)


def times_figure(settled: SettledProblem) -> Figure:
    task, recall = settled.network.task, settled.recall
    scale, right = times_scale(recall.times), recall.correct.sum()
    notes = [f"Finding the {SLOT_TITLES[settled.slot]}"]
    notes += [f"trial {settled.trial}"] if settled.network.settings.input_noise else []
    notes += ["with none proposed"] if settled.trajectory.proposed else []
    notes += ["no unit set by hand"] if settled.pins else []
    notes += [] if recall.correct.all() else ["× is an error"]
    grid = fact_grid(
        task,
        f"It takes {scale.low:.0f} to {scale.high:.0f} steps" if right else "No answer is right",
        recall.times,
        scale,
        lambda index: answer_readout(task, recall, index, settled.slot) + "\nClick to ask it",
        times_texts(recall.times),
        struck=~recall.correct,
        note="; ".join(notes),
    )
    description = f"This network gets {right} of {len(task.facts)} facts right. {grid.title}."
    return _figure(settled, "times", description, grid)


def answers_figure(settled: SettledProblem) -> Figure:
    """What it answers to every fact, which shows learning and damage better than its times do."""
    task, recall = settled.network.task, settled.recall
    title, notes = f"{recall.correct.sum()} of {len(task.facts)} right", []
    if settled.damage:
        title, before = f"Damaged: {title}", replace(settled, lesion=Lesion()).recall
        notes.append(f"Intact: {before.correct.sum()} right")
    notes += [] if settled.slot == RESULT else [f"Finding the {SLOT_TITLES[settled.slot]}"]
    notes += [] if task.trained.all() else ["(Facts) were never practised"]
    silent = recall.answers == NO_ANSWER
    texts = ["–" if answer == NO_ANSWER else str(answer) for answer in recall.answers.tolist()]
    grid = fact_grid(
        task,
        title,
        np.select([recall.correct, silent], [0.0, 2.0], 1.0),
        _OUTCOMES,
        lambda index: answer_readout(task, recall, index, settled.slot),
        [text if seen else f"({text})" for text, seen in zip(texts, task.trained, strict=True)],
        struck=~recall.correct & ~silent,
        note=". ".join(notes),
    )
    description = f"The network's answer to each fact after round {settled.network.epoch}. {title}."
    return _figure(settled, "answers", description, grid)
