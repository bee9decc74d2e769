"""A Lab result's charts and its table as figures. One set of rules draws every experiment."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import PurePath

import numpy as np

from mentalbm.analysis.statistics import percent, signed
from mentalbm.analysis.summary import PARTIAL, PARTIAL_BELOW
from mentalbm.charts import (
    Axis,
    Edge,
    Figure,
    Grid,
    Group,
    Panel,
    Plot,
    Repeat,
    Rule,
    Scale,
    Series,
    Table,
    code_colour,
    column,
    row,
    series_colour,
)
from mentalbm.lab import charts
from mentalbm.lab.options import join_items, named_codes
from mentalbm.lab.registry import get_experiment
from mentalbm.lab.reporting import title_of
from mentalbm.lab.result import Findings, Mark, Result, Setup
from mentalbm.model.settings import show

from . import repeat
from .lab_words import plain_heading, plain_plan, plain_text, plain_value, typed_cell
from .naming import fitted_caveat, sentences
from .scorecard import Score, Scorecard, Side

EXPORT_WIDTH = 68.0  # ems
_NARROWEST_ROWS, _NARROWEST_PLOT = 9.0, 19.0  # ems for one panel, beside any shared names
_LETTER = 0.5  # the usual width of one, in ems
_DODGE = 0.3  # of a row, between the series that share it
_HUES = tuple(map(series_colour, range(5)))  # for series that are not codes
_OUTDATED = "Made under earlier settings."
_MARKS = {"shown": ("✓", "good"), "not shown": ("✗", "bad"), "built in": ("=", "warning")}
_NOTHING = np.empty(0)
_PARTIAL_KEY = Series(
    f"hollow: {PARTIAL} (under {PARTIAL_BELOW:.0%} right)",
    _NOTHING, _NOTHING, "text", "none", "hollow",
)  # fmt: skip


def _in_rows(panel: charts.Panel) -> bool:
    return panel.kind in ("bars", "dots")


def _for_the_window(chart: charts.Chart, setup: Setup) -> charts.Chart:
    """With each drawn code as the role of its colour, and a swept setting's values in words."""
    roles = {code.name: code_colour(code) for code in setup.drawn}

    def translated(panel: charts.Panel) -> charts.Panel:
        series = (replace(s, code=roles.get(s.code or "", s.code)) for s in panel.series)
        names = (plain_value(setup.options.get("setting"), each) for each in panel.x.categories)
        return replace(panel, series=tuple(series), x=replace(panel.x, categories=tuple(names)))

    return replace(chart, panels=tuple(map(translated, chart.panels)))


def _colours(chart: charts.Chart) -> dict[str, str]:
    """By label, so that a series looks the same in every panel."""
    series = {each.label: each for panel in chart.panels for each in panel.series}
    others = [label for label, each in series.items() if not (each.code or each.muted)]
    hues = dict(zip(others, cycle(_HUES)))
    hues |= {label: "text" for label, each in series.items() if each.people}
    return {label: each.code or hues.get(label, "muted") for label, each in series.items()}


def _axis(axis: charts.Axis, values: Sequence[float] = ()) -> Axis:
    if axis.categories:
        span = (-0.25, len(axis.categories) - 0.75)
        return Axis(axis.label, span, names=tuple(enumerate(axis.categories)))
    whole = len(set(values)) > 2 and all(value.is_integer() for value in values)
    return Axis(axis.label, axis.range, axis.log, whole)


def _rules(across: charts.Axis, up: charts.Axis) -> list[Rule]:
    rules = []
    if across.reference is not None:
        rules.append(Rule("x", across.reference, across.reference_label))
    if up.reference is not None:
        rules.append(Rule("y", up.reference, up.reference_label))
    return rules


def _series(each: charts.Series, colour: str) -> Series:
    names = each.names or (each.label,) * len(each.x)
    if any(each.partial):
        marked = zip(names, each.partial, strict=True)
        names = tuple(f"{name} ({PARTIAL})" if partial else name for name, partial in marked)
    low, high = (np.array(end) if end else None for end in (each.low, each.high))
    return Series(
        each.label, np.array(each.x), np.array(each.y), colour,
        "dashed" if each.muted else "solid", "filled",
        low=low, high=high, names=names, hollow=each.partial,
    )  # fmt: skip


def _tag(value: float, axis: charts.Axis) -> str:
    if math.isnan(value):
        return ""
    if axis.unit == "percent":
        return percent(value / 100)
    if axis.unit == "r":
        return signed(value).replace("-", "−")
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:z.3g}").replace("-", "−")


def _rows_plot(panel: charts.Panel, colours: dict[str, str], named: bool) -> Plot:
    """Bars or dots: a row for each category, the first at the top."""
    places = [at for each in panel.series for at in each.x]
    shared, count = len(set(places)) < len(places), len(panel.series)
    series = []
    for index, each in enumerate(panel.series):
        drawn = _series(each, colours[each.label])
        drawn = replace(drawn, x=drawn.y, y=drawn.x, line="none", interval="across")
        if shared:
            step = min(_DODGE, 0.7 / count)
            drawn = replace(drawn, shift=(index - (count - 1) / 2) * step)
        else:
            drawn = replace(drawn, tags=[_tag(value, panel.y) for value in each.y])
        if panel.kind == "bars" and not shared:
            drawn = replace(drawn, bars="across", marker="none")
        series.append(drawn)
    names = tuple(enumerate(panel.x.categories))
    down = Axis("", (len(names) - 0.7, -0.3), names=names, quiet=not named)
    return Plot(panel.title, _axis(panel.y), down, series, _rules(panel.y, panel.x))


def _plot(panel: charts.Panel, colours: dict[str, str]) -> Plot:
    series = [_series(each, colours[each.label]) for each in panel.series]
    x = _axis(panel.x, [at for each in panel.series for at in each.x])
    if panel.kind == "scatter":
        named = all(each.names or len(each.x) == 1 for each in panel.series)
        series = [replace(s, line="none", interval="whiskers", show_names=named) for s in series]
    if panel.kind == "columns":
        series = [replace(s, line="none", marker="none", bars="up") for s in series]
        x = replace(x, span=(-0.5, len(x.names) - 0.5))
    rules, empty = _rules(panel.x, panel.y), "" if series else panel.whole_note
    return Plot(panel.title, x, _axis(panel.y), series, rules, panel.whole_note, empty=empty)


def _heat_map(panel: charts.Panel) -> Grid:
    cells, scale = np.array(panel.cells), panel.colour or panel.y
    known = cells[np.isfinite(cells)]
    low, high = scale.range or (known.min(initial=0), known.max(initial=1))
    marks = [(int(y), int(x)) for s in panel.series for x, y in zip(s.x, s.y, strict=True)]
    return Grid(
        panel.title,
        cells,
        Edge(panel.y.label, panel.y.categories),
        Edge(panel.x.label, panel.x.categories),
        Scale(scale.label, low, high),
        texts=[[_tag(value, scale) if value else "" for value in line] for line in panel.cells],
        selected=marks,
        rows_rise=True,
    )


def _panel(chart: charts.Chart, panel: charts.Panel, named: bool = True) -> Plot | Grid:
    if panel.kind == "heat map":
        return _heat_map(panel)
    colours = _colours(chart)
    plot = _rows_plot(panel, colours, named) if _in_rows(panel) else _plot(panel, colours)
    # In all of a chart's panels or in none, so that they stay level.
    across = (each.y if _in_rows(each) else each.x for each in chart.panels)
    labelled = (axis.reference is not None and axis.reference_label for axis in across)
    return replace(plot, headroom=any(labelled))


def _naming_gaps(panel: charts.Panel) -> charts.Panel:
    """An empty row says that it is no oversight."""
    if not _in_rows(panel):
        return panel
    filled = {x for s in panel.series for x, y in zip(s.x, s.y, strict=True) if not math.isnan(y)}
    names = (n if at in filled else f"{n} (no result)" for at, n in enumerate(panel.x.categories))
    return replace(panel, x=replace(panel.x, categories=tuple(names)))


def _arranged(chart: charts.Chart, width: float) -> Panel | Group:
    """Side by side as far as the width allows. Rows that are alike are named once in a line."""
    panels = chart.panels
    if len(panels) == 1:  # an export of one panel has no title but the panel's own
        return replace(
            _panel(chart, _naming_gaps(panels[0])), title=chart.title, note=panels[0].title
        )
    alike = all(_in_rows(each) and each.x.categories == panels[0].x.categories for each in panels)
    names = _LETTER * max(map(len, panels[0].x.categories)) if alike else 0
    room = max(width - names, _NARROWEST_ROWS)
    most = max(int(room // (_NARROWEST_ROWS if alike else _NARROWEST_PLOT)), 2 if alike else 1)
    across = math.ceil(len(panels) / math.ceil(len(panels) / most))
    lines = []
    for start in range(0, len(panels), across):
        line = panels[start : start + across]
        parts = [_panel(chart, each, not (alike and i)) for i, each in enumerate(line)]
        weights = [room / len(line) + (0 if i else names) for i in range(len(line))]
        lines.append(row(*parts, weights=weights))
    return column(*lines)


def _key(chart: charts.Chart) -> list[Series]:
    """The series that nothing else names, and the mark of a partial table if there is one."""
    entries, colours = {}, _colours(chart)
    for panel in chart.panels:
        places = [at for each in panel.series for at in each.x]
        shared = len(set(places)) < len(places)
        if panel.note and len(panel.series) == 1:
            continue  # a row of a card, where the panel's title names it
        if panel.kind == "lines" or (_in_rows(panel) and shared):
            for each in panel.series:
                entry = _series(each, colours[each.label])
                entries[each.label] = (
                    replace(entry, line="none", low=None) if _in_rows(panel) else entry
                )
    partial = any(any(each.partial) for panel in chart.panels for each in panel.series)
    return [*entries.values(), *[_PARTIAL_KEY] * partial]


def _extremes(panel: charts.Panel) -> str:
    """For a description: what a panel shows, with its lowest and its highest point."""
    points = [
        (y, each.label if len(each.x) == 1 else f"{each.label} at {_place(panel.x, x)}")
        for each in panel.series
        for x, y in zip(each.x, each.y, strict=True)
        if not math.isnan(y)
    ]
    if not points:
        return f"{panel.title}: {panel.y.label} by {panel.x.label}."
    low, high = (f"{_tag(y, panel.y)} ({where})" for y, where in (min(points), max(points)))
    return f"{panel.title}: {panel.y.label} runs from {low} to {high}."


def _place(axis: charts.Axis, at: float) -> str:
    return axis.categories[int(at)] if axis.categories else f"{at:g}"


def _table(findings: Findings, title: str) -> Table:
    header, *body = findings.table
    if findings.warning_column and len(header) > 1:  # beside the name, a warning is not missed
        header = header[:-1]
        body = [(name + f" [{note}]" * bool(note), *cells) for name, *cells, note in body]
    if findings.marks and len(header) > 2:  # what is in square brackets can take a second line
        square = str.maketrans("()", "[]")
        header = header[:-1]
        body = [
            (*(cell.translate(square) for cell in cells), mark + f" [{caveat}]" * bool(caveat))
            for *cells, mark, caveat in body
        ]
    # Notes on people are long, and the figure credits them anyway.
    on_people = {source.note for source in findings.sources}
    notes = (note for note in findings.notes if note not in on_people)
    worded = (map(plain_value, header, line) for line in body)
    rows = [(name, *map(typed_cell, cells)) for name, *cells in worded]
    return Table(title, [[*map(plain_heading, header)], *rows], note=plain_text(" ".join(notes)))


def _score(chart: charts.Chart, mark: Mark) -> Score:
    sides = [
        Side(_plot(p, _colours(chart)), p.note, p.detail, p.x.short, p.y.short)
        for p in chart.panels
    ]
    symbol, tone = _MARKS[mark.result]
    return Score(
        chart.title, sides, mark.result, symbol, tone, mark.caveat, f"Our rule: {mark.rule}."
    )


def _card_figures(
    whole: Figure, result: Result, drawn: Sequence[charts.Chart], sign: int
) -> list[Figure]:
    """The card, and then one of its rows in full."""
    scores = list(map(_score, drawn, result.findings.marks))
    code = title_of(str(result.setup.options.get("code")))
    header = ["", "People", f"Network: {code}", "Does it show it?"]
    card = replace(
        whole,
        name=f"lab-{result.experiment}-card",
        title=get_experiment(result.experiment).title,
        description=" ".join(f"{each.title}: {each.mark}." for each in scores),
        content=Scorecard(get_experiment(result.experiment).title, [header], scores=scores),
    )
    sign = min(sign, len(scores) - 1)
    chart, score = drawn[sign], scores[sign]
    people, network = (side.plot for side in score.sides)
    reason = f"{score.mark.capitalize()}{score.caveat and '; '}{score.caveat}. {score.rule}"
    row_in_full = replace(
        whole,
        name=f"lab-{result.experiment}-{sign + 1}",
        title=chart.title,
        description=f"{chart.title}. People: {people.note}. Network: {network.note}. {reason}",
        content=row(people, replace(network, title=header[2])),
        key=_key(chart),
        caveat=sentences(reason, whole.caveat),
    )
    return [card, row_in_full]


def _repeat(result: Result) -> Callable[[], Repeat]:
    setup = result.setup
    # A code is named after its file, and a file's name cannot hold every character.
    stems = {code.name: PurePath(repeat.sheet_name(code)).stem for code in setup.drawn}
    codes = [stems.get(name, name) for name in named_codes(setup.options)]
    words = ["lab", result.experiment, *repeat.settings_flags(setup.settings, setup.seed)]
    for name, value in setup.options.items():
        text = show(value) if isinstance(value, bool) else str(value)
        text = {"code": "".join(codes), "codes": join_items(codes)}.get(name, text)
        if text:  # joined by "=", or a value with a minus sign would pass for a flag
            words.append(f"--{name.replace('_', '-')}={text}")
    return repeat.of_command(words, setup.drawn)


def result_figures(
    result: Result, width: float = EXPORT_WIDTH, outdated: bool = False, sign: int = 0
) -> list[Figure]:
    """Each chart, laid out for a width in ems, and then the table.

    The charts of a card make two figures: the card, and its row at the place `sign`.
    """
    experiment = get_experiment(result.experiment)
    findings, settings = result.findings, result.setup.settings
    caption = f"{plain_plan(result.experiment, result.setup)}."
    caption += " Intervals are 95%, over networks." * (not findings.marks)
    recorded = {
        "preset": settings.preset,
        **settings.values(),
        "options": dict(result.setup.options),
    }
    table = _table(findings, experiment.question)
    whole = Figure(
        f"lab-{experiment.name}-table",
        table.title,
        f"A table of {', '.join(map(str, table.rows[0]))}. {plain_text(findings.sentence)}",
        table,
        caption,
        " ".join(dict.fromkeys(f"{source.credit}." for source in findings.sources)),
        settings=recorded,
        caveat=sentences(
            _OUTDATED * outdated, fitted_caveat(settings), plain_text(findings.caveat)
        ),
        repeat=_repeat(result),
    )
    drawn = [_for_the_window(chart, result.setup) for chart in findings.charts]
    if findings.marks:
        return [*_card_figures(whole, result, drawn, sign), whole]
    figures = (
        replace(
            whole,
            name=f"lab-{experiment.name}-{number}",
            title=chart.title,
            description=" ".join(map(_extremes, chart.panels)),
            content=_arranged(chart, width),
            key=_key(chart),
        )
        for number, chart in enumerate(drawn, start=1)
    )
    return [*figures, whole]
