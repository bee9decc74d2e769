"""Beside the problem that was asked, the whole table: each fact's time, or its answer."""

from dataclasses import replace

from mentalbm.charts import Figure, Grid
from mentalbm.model.task import RESULT

from .facts import answers_grid, fact_grid, recall_readout, times_scale, times_texts
from .settled import SettledProblem, settle_figure

_FINDING = (
    "Finding the first number",
    "Finding the second number",
    "Finding the answer",
)  # by slot


def _table_figure(settled: SettledProblem, name: str, description: str, grid: Grid) -> Figure:
    grid = replace(grid, selected=[divmod(settled.fact, grid.values.shape[1])])
    figure = settle_figure([settled.without_question], name, grid.title, description, grid)
    # Commands count the right answers only with the result left open.
    return figure if settled.slot == RESULT else replace(figure, repeat=None)


def times_figure(settled: SettledProblem) -> Figure:
    task, recall = settled.network.task, settled.recall
    scale, right = times_scale(recall.times), recall.correct.sum()
    notes = [_FINDING[settled.slot]]
    notes += [f"trial {settled.trial}"] if settled.network.settings.input_noise else []
    notes += ["with none proposed"] if settled.trajectory.proposed else []
    notes += ["no unit set by hand"] if settled.pinned else []
    notes += [] if recall.correct.all() else ["× is an error"]
    grid = fact_grid(
        task,
        f"It takes {scale.low:.0f} to {scale.high:.0f} steps" if right else "No answer is right",
        recall.times,
        scale,
        lambda index: recall_readout(task, recall, index, settled.slot) + "\nClick to ask it",
        times_texts(recall.times),
        struck=~recall.correct,
        note="; ".join(notes),
    )
    description = f"This network gets {right} of {len(task.facts)} facts right. {grid.title}."
    return _table_figure(settled, "times", description, grid)


def answers_figure(settled: SettledProblem) -> Figure:
    """What it answers to every fact, which shows damage better than its times do."""
    task, right = settled.network.task, settled.recall.correct.sum()
    title = f"{'Damaged' if settled.damage else 'Intact'}: {right} of {len(task.facts)} right"
    before = f"Intact: {settled.damage.before.correct.sum()} right. " if settled.damage else ""
    note = before or f"The {settled.open_name} that it finds"
    grid = answers_grid(task, settled.recall, title, note, settled.slot)
    return _table_figure(settled, "answers", f"{title}. {before}".strip(), grid)
