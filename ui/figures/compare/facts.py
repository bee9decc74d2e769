"""A study fact by fact: its errors, its fit to people, and maps of its times."""

from dataclasses import replace
from functools import partial

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import is_tie, percent, signed
from mentalbm.charts import Axis, Figure, Panel, Plot, Series, legend_entry, tiles

from .. import size_effect
from ..facts import fact_grid, times_scale, times_texts
from ..naming import counted, fact_name
from .frame import (
    PEOPLE,
    Options,
    colour_of,
    intervals_are_over,
    label_of,
    panel_for_each_code,
    study_figure,
    title_of,
)


def errors_figure(c: Comparison, options: Options) -> Figure:
    x, y = size_effect.size_axis(options.predictor), Axis("errors", (0, 1), percent=True)

    def draw(code: str) -> tuple[Plot, str]:
        title, colour = title_of(c, code), colour_of(c, code)
        errors = c.errors(code, options.predictor)
        note = f"{percent(errors.overall)} wrong or unanswered"
        answers = counted(c.times(code).rows.size * c.study.plan.trials, "answer")
        empty = "" if errors.by_size.any() else f"No errors in {answers}"
        bars = Series(title, errors.sizes, errors.by_size, colour, "none", bars="up")
        return Plot(title, x, y, [bars], note=note, swatch=colour, empty=empty), f"{title} {note}"

    panels, findings = panel_for_each_code(c, options, draw, x, y)
    theirs = None if PEOPLE in options.hidden else c.people_errors(options.predictor)
    if theirs:
        bars = Series(c.people.title, theirs.sizes, theirs.by_size, line="none", bars="up")
        note, own_scale = f"{percent(theirs.overall)} wrong; note the scale", replace(y, span=None)
        panels.append(Plot(c.people.title, x, own_scale, [bars], note=note, swatch="text"))
    title = "Errors by problem size"
    return study_figure(c, "errors", title, findings, tiles(panels), bool(theirs))


def people_figure(c: Comparison, options: Options) -> Figure:
    x, y = Axis("people (ms)"), Axis("networks (steps)")

    def draw(code: str) -> tuple[Plot, str]:
        match, summary = c.match(code), c.summaries[code]
        label, colour = label_of(c, code), colour_of(c, code)
        series = [Series("fitted line", *match.fitted_line(), "muted", "dashed")]
        for ties in (False, True):
            which = is_tie(match.model.operands) == ties
            part = match.model.only(which)
            dots = Series(
                "ties" if ties else "other problems", match.people[which], part.means, colour,
                "none", "hollow" if ties else "filled",
                names=size_effect.problem_names(part, c.people.operation),
                picks=[(code, a, b) for a, b in part.operands.tolist()],
            )  # fmt: skip
            series.append(dots)
        note = f"r = {summary.people_r.text()}; {counted(summary.people_n, 'problem')}"
        plot = Plot(label, x, y, series, note=note, swatch=colour)
        return plot, f"{label} r = {signed(summary.people_r.value)}"

    panels, findings = panel_for_each_code(c, options, draw, x, y)
    title = "Networks against people, fact by fact"
    key = [] if c.leave_out_ties else [size_effect.TIES_KEY]
    key.append(legend_entry(f"[ ] 95% interval over {intervals_are_over(c)}", line="none"))
    return study_figure(c, "against-people", title, findings, tiles(panels), True, key)


def _map(c: Comparison, code: str) -> tuple[Panel, str]:
    group, label = c.study.groups[code], label_of(c, code)
    task, means, right = group.task, group.times.means, c.right_by_fact(code)
    scale = times_scale(means)

    def readout(index: int) -> str:
        time = f"{means[index]:.1f} steps, " if right[index] else ""
        return f"{fact_name(task, index)}: {time}{percent(right[index])} right"

    grid = fact_grid(
        task, label, means, scale, readout, times_texts(means),
        pick=lambda index: (code, *task.operands[index].tolist()), swatch=colour_of(c, code),
    )  # fmt: skip
    return grid, f"{label} {scale.low:.0f} to {scale.high:.0f} steps"


def maps_figure(c: Comparison, options: Options) -> Figure:
    panels, findings = panel_for_each_code(c, options, partial(_map, c), Axis(""), Axis(""))
    return study_figure(c, "rt-maps", "Reaction time for each fact", findings, tiles(panels))
