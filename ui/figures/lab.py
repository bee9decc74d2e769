"""A Lab result as figures: its plots side by side with a key, and its table."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from mentalbm.analysis.summary import PARTIAL_BELOW
from mentalbm.charts import Figure, Group, Plot, Repeat, Series, Table, column, legend_entry, row
from mentalbm.lab.options import named_codes, with_codes
from mentalbm.lab.plots import PEOPLE_R, SIZE_R, written
from mentalbm.lab.registry import get_experiment
from mentalbm.lab.result import Chart, Result
from mentalbm.model.settings import show

from . import repeat
from .naming import fitted_caveat, sentences
from .size_effect import ONLY_PART

_MOST_ACROSS = 3  # plots; more go in two lines
_PLOT_WIDTH = 28  # letters, beside the names of its rows
_SIDES = {SIZE_R.label: "faster ← large sums → slower", PEOPLE_R.label: "unlike ← people → alike"}
_HOLLOW = legend_entry(
    f"{ONLY_PART} of the table (under {PARTIAL_BELOW:.0%} right)", line="none", marker="hollow"
)


def _in_plain_words(plot: Plot) -> Plot:
    """The axis says what its two sides mean. Readouts and saved numbers keep the field's term."""
    plain = _SIDES.get(plot.x.label)
    return replace(plot, x=replace(plot.x, label=plain, name=plot.x.label)) if plain else plot


def _arranged(plots: Sequence[Plot]) -> Plot | Group:
    """Side by side. Rows that are alike are named only by the first plot of a line."""
    if len(plots) > _MOST_ACROSS:
        return column(_arranged(plots[: len(plots) // 2]), _arranged(plots[len(plots) // 2 :]))
    # In all of the plots or in none, so that they stay level.
    headroom = any(rule.axis == "x" and rule.label for plot in plots for rule in plot.rules)
    first, *others = (replace(plot, headroom=headroom) for plot in plots)
    if not first.y.names or any(plot.y.names != first.y.names for plot in others):
        return row(first, *others)
    quiet = [replace(plot, y=replace(plot.y, label="", quiet=True)) for plot in others]
    widths = [_PLOT_WIDTH + max(len(name) for _, name in first.y.names)]
    # An empty row says that it is no oversight.
    marks = [series for plot in plots for series in plot.series]
    filled = {y for series in marks for y in series.y[np.isfinite(series.x)]}
    names = tuple((y, name if y in filled else f"{name} (no result)") for y, name in first.y.names)
    first = replace(first, y=replace(first.y, label="", names=names))
    return row(first, *quiet, weights=widths + [_PLOT_WIDTH] * len(quiet))


def _key(chart: Chart) -> list[Series]:
    """The series that nothing else names, and the mark of a partial table if there is one."""
    every = [series for plot in chart.plots for series in plot.series]
    named = {series.label: series for series in every if series.in_legend}
    hollow = [replace(_HOLLOW, bars=series.bars) for series in every if any(series.hollow)]
    return [*named.values(), *hollow[:1]]


def _extremes(plot: Plot) -> str:
    """For a description: what a plot shows, with its lowest and its highest point."""
    axis, name = (plot.x, "x") if plot.y.names else (plot.y, "y")
    points = [(at, series.label) for series in plot.series for at in getattr(series, name)]
    if not (points := [point for point in points if math.isfinite(point[0])]):
        return f"{plot.title}: no result."
    low, high = (f"{written(at, axis)} ({label})" for at, label in (min(points), max(points)))
    return f"{plot.title}: {axis.label} runs from {low} to {high}."


def _repeat(result: Result) -> Callable[[], Repeat]:
    setup = result.setup
    # A code is named after its file, and a file's name cannot hold every character.
    stems = {code.name: PurePath(repeat.sheet_name(code)).stem for code in setup.drawn}
    codes = [stems.get(name, name) for name in named_codes(setup.options)]
    words = ["lab", result.experiment, *repeat.settings_flags(setup.settings, setup.seed)]
    for name, value in with_codes(setup.options, codes).items():
        if text := show(value) if isinstance(value, bool) else str(value):
            words.append(f"--{name.replace('_', '-')}={text}")  # or -2 would pass for a flag
    return repeat.of_command(words, setup.drawn)


def result_figures(result: Result, outdated: bool = False, sign: int = 0) -> list[Figure]:
    """Each chart, and then the table. The first and the last have the headline.

    Charts with marks make two figures: the scorecard, and the chart at the place `sign`.
    """
    experiment, findings = get_experiment(result.experiment), result.findings
    settings, name = result.setup.settings, f"lab-{result.experiment}"
    warning = "Made under earlier settings." if outdated else ""
    warning = warning if result.repeatable else "Made by an earlier version."
    table = Figure(
        f"{name}-table",
        findings.headline,
        f"A table of {', '.join(map(str, findings.table[0]))}.",
        Table("", findings.table),
        f"{experiment.in_words(result.setup)}.",
        " ".join(dict.fromkeys(f"{source.credit}." for source in findings.sources)),
        settings={**settings.record(), "options": dict(result.setup.options)},
        caveat=sentences(warning, fitted_caveat(settings), findings.caveat),
        repeat=_repeat(result) if result.repeatable else None,
        details="\n".join(filter(None, [findings.detail, experiment.method, *findings.all_notes])),
    )

    def drawn(place: int) -> Figure:
        chart = findings.charts[place]
        title = f"{chart.title}: {chart.mark.judgement}" if chart.mark else chart.title
        return replace(
            table,
            name=f"{name}-{place + 1}",
            title=title,
            description=" ".join(map(_extremes, chart.plots)),
            content=_arranged([_in_plain_words(plot) for plot in chart.plots]),
            key=_key(chart),
            details=f"Our rule: {chart.rule}.\n{chart.mark.text}" if chart.mark else table.details,
        )

    if marks := findings.marks:
        # A tile has only its remark. People's figure and the network's are a click away.
        tiles = [
            replace(mark, text="\n".join(mark.text.splitlines()[2:]), pick=place)
            for place, mark in enumerate(marks)
        ]
        said = " ".join(f"{mark.title}: {mark.judgement}." for mark in marks)
        content = Group("tiles", tiles, tile_shape=1.4)
        card = replace(table, name=f"{name}-card", description=said, content=content)
        first, *others = card, drawn(sign % len(marks))
    else:
        first, *others = map(drawn, range(len(findings.charts)))
    return [replace(first, title=findings.headline), *others, table]
