"""The table of facts as a grid, first operand down and second across."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mentalbm.arrays import Array
from mentalbm.charts import Grid, Scale
from mentalbm.model.protocol import NO_ANSWER, Recall
from mentalbm.model.task import FIRST, RESULT, SECOND, Task

from .naming import answer_readout, counting_edge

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


def recall_readout(task: Task, recall: Recall, index: int, slot: int) -> str:
    """What the network made of one fact, with this slot left open."""
    if slot == RESULT:
        return answer_readout(task, recall, index)
    name = task.describe(task.problem(index, slot))
    if recall.answers[index] == NO_ANSWER:
        return f"{name}: no answer (never settled)"
    verdict = "right" if recall.correct[index] else "wrong"
    return f"{name}: {recall.answers[index]}, {verdict}\nSettled in {recall.steps[index]} steps"


def answers_grid(
    task: Task, recall: Recall, title: str, note: str = "", slot: int = RESULT
) -> Grid:
    silent = recall.answers == NO_ANSWER
    texts = ["–" if answer == NO_ANSWER else str(answer) for answer in recall.answers.tolist()]
    return fact_grid(
        task,
        title,
        np.select([recall.correct, silent], [0.0, 2.0], 1.0),
        _OUTCOMES,
        lambda index: recall_readout(task, recall, index, slot),
        [text if seen else f"({text})" for text, seen in zip(texts, task.trained, strict=True)],
        struck=~recall.correct & ~silent,
        note=note,
    )


def times_scale(times: Array) -> Scale:
    """Whole steps from the fastest to the slowest of the times that are not NaN."""
    known = times[~np.isnan(times)]
    low, high = (np.floor(known.min()), np.ceil(known.max())) if len(known) else (0, 1)
    return Scale("steps", float(low), float(max(high, low + 1)))


def times_texts(times: Array) -> list[str]:
    return ["×" if np.isnan(time) else f"{time:.0f}" for time in times.tolist()]
