"""A study's reaction times against problem size: a panel for each code, or all on one plot.

Every line leaves out the ties, the networks' as well as the people's. They are drawn as marks.
"""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import INTERVALS, Summary, summarise
from mentalbm.analysis.verdicts import FAVOURITE
from mentalbm.charts import Figure, Group, Plot, Series, code_colour, legend_entry
from mentalbm.model.codes import Code
from mentalbm.model.task import PREDICTORS

from .. import size_effect
from ..naming import sentences
from ..size_effect import ONLY_PART, STEPS, TRENDS, LabelledTimes, overlay_series, size_axis
from .frame import (
    NOT_YET,
    PEOPLE,
    CompareOptions,
    colour_of,
    label_of,
    shown_codes,
    study_figure,
    which_codes,
)

_MOST_SINGLE_NETWORKS = 40
_MOST_IN_ONE_ROW = 8  # panels
_STRIDE = 5  # steps by which the range grows, so that it seldom moves while results arrive
_END_OPERANDS = np.array([1, 9])
_METHOD = "The lines leave out ties such as 7 + 7; r counts them unless they are switched off."


def _graded(c: Comparison, options: CompareOptions) -> list[Summary]:
    """The codes on show, with their r by the chosen measure of size."""
    codes = shown_codes(c, options)
    if options.predictor == "sum":
        return codes
    return [replace(code, size_r=code.times.size_r(options.predictor)) for code in codes]


def _can_be_timed(code: Summary) -> bool:
    return not (code.partial or math.isnan(code.size_r.low))


def _finding(c: Comparison, codes: list[Summary]) -> str:
    growing = "as sums grow" if c.people.operation == "addition" else "as problems grow"
    if not codes:
        return f"Which code slows down {growing}?"
    if not (timed := list(filter(_can_be_timed, codes))):
        return "No code here knows enough of the table to be timed"
    text = f"{which_codes('slow', timed, lambda code: code.slows)} down {growing}"
    if untimed := len(codes) - len(timed):
        text = f"{text}; {untimed} of the {len(codes)} did not learn the table"
    return text if c.study.complete else f"{text} (so far)"


def _figure(
    c: Comparison, options: CompareOptions, name: str, codes: list[Summary], plots: list[Plot]
) -> Figure:
    found = [f"{label_of(code)} r = {code.size_r.text()}" for code in codes]
    if shows_people := PEOPLE not in options.hidden:
        r = size_effect.r_with_and_without_ties(_people(c).times, options.predictor)
        found.append(f"{c.people.title} {r}")
    # Tall panels in one row make a slope steep enough to be seen from afar.
    content = Group("tiles", plots, tile_shape=0.5 if len(plots) <= _MOST_IN_ONE_ROW else 0.9)
    causes = [code.why_failed for code in codes if code.why_failed]
    details = f"{'; '.join(found)}.\n{sentences(_METHOD, INTERVALS, *causes[1:])}"
    figure = study_figure(c, name, _finding(c, codes), found, content, details, shows_people)
    key = size_effect.key_to(plots)
    caveat = sentences(*causes[:1], figure.caveat)
    if c.beside:  # the key names the other study, and its caveat travels with its curves
        theirs = c.beside.study.plan.settings
        key.insert(0, legend_entry(f"{c.beside.name}: {theirs.in_words()}", "muted", line="dashed"))
        caveat = sentences(caveat, "" if theirs.origin.caveat in caveat else theirs.origin.caveat)
    repeat = figure.repeat if options.predictor == "sum" else None  # the command knows no other
    return replace(figure, key=key, caveat=caveat, repeat=repeat)


def _people(c: Comparison) -> LabelledTimes:
    return LabelledTimes.of_people(c.people, c.leave_out_ties)


def _lines(code: Summary, predictor: str, like_people: bool = False) -> list[Series]:
    """Its mean, and then its ties. If `like_people`, on their problems and as z-scores."""
    times = code.match.model if like_people and code.match else code.times
    source = LabelledTimes(label_of(code), colour_of(code), times, code.group.task.operation)
    return overlay_series([source], predictor, z_scores=like_people)


def _ghost(c: Comparison, name: str, predictor: str, like_people: bool = False) -> list[Series]:
    """The same code in the other study, if there is one."""
    if not (c.beside and (group := c.beside.study.groups.get(name))):
        return []
    mean = _lines(summarise(group, c.people, c.leave_out_ties), predictor, like_people)[0]
    label = f"{mean.label}, {c.beside.name}"
    return [Series(label, mean.x, mean.y, code_colour(c.study.code(name)), "dashed")]


def _single_networks(code: Summary, predictor: str) -> list[Series]:
    sizes, rows = code.times.without_ties().rows_by_size(predictor)
    return [
        Series(f"network {network.seed}", sizes, row, colour_of(code), "faint")
        for network, row in zip(code.group.networks, rows[:_MOST_SINGLE_NETWORKS], strict=False)
    ]


def _code_plot(c: Comparison, code: Code, summary: Summary | None, options: CompareOptions) -> Plot:
    predictor, series = options.predictor, _ghost(c, code.name, options.predictor)
    plot = Plot(code.title, size_axis(predictor), STEPS, series, swatch=code_colour(code))
    if summary is None:
        return replace(plot, note=" \n ", empty="" if series else NOT_YET)
    singles = _single_networks(summary, predictor) if options.single_networks else []
    trend = TRENDS[summary.size_word] if _can_be_timed(summary) else " "
    learnt = f"{percent(summary.accuracy)} right"
    if c.study.plan.settings.longest_tutoring and summary.accuracy == 1:
        learnt = "was tutored" if summary.tutored else "needed no tutor"
    note = f"{ONLY_PART if summary.partial else trend}\n{learnt}"
    series = [*series, *singles, *_lines(summary, predictor)]
    return replace(plot, series=series, note=note, headline=True)


def _on_one_scale(plots: list[Plot], predictor: str) -> list[Plot]:
    steps = np.concatenate([[], *(series.y for plot in plots for series in plot.series)])
    if np.isnan(steps).all():
        return plots
    low, high = math.floor(np.nanmin(steps) / _STRIDE), math.ceil(np.nanmax(steps) / _STRIDE)
    y = replace(STEPS, span=(_STRIDE * low, _STRIDE * max(high, low + 1)), shared=True)
    # A plot that has no curve yet gets the sizes alone, so that its axes are drawn.
    sizes = PREDICTORS[predictor](_END_OPERANDS, _END_OPERANDS)
    blank = [Series("", sizes, np.full(len(sizes), np.nan), derived=True)]
    return [replace(plot, y=y, series=plot.series or blank) for plot in plots]


def curves_figure(c: Comparison, options: CompareOptions) -> Figure:
    codes = {summary.code: summary for summary in _graded(c, options)}
    planned = (code for code in c.study.plan.codes if code.name not in options.hidden)
    plots = [_code_plot(c, code, codes.get(code.name), options) for code in planned]
    plots = _on_one_scale(plots, options.predictor)
    if PEOPLE not in options.hidden:
        plot = size_effect.size_plot(_people(c), options.predictor)
        series = [series for series in plot.series if series.line != "dashed"]
        note = f"{c.people.title}\nin ms, not steps"
        plots.append(replace(plot, title="People", series=series, note=note))
    return _figure(c, options, "rt-curves", list(codes.values()), plots)


def overlay_figure(c: Comparison, options: CompareOptions) -> Figure:
    """Steps and milliseconds share no axis, so with people each line is on a scale of its own."""
    codes, predictor, people = _graded(c, options), options.predictor, PEOPLE not in options.hidden
    names = [code.code for code in codes]
    strong = [FAVOURITE] if FAVOURITE in names and len(names) > 2 else names[:2]
    series, note = list[Series](), ""
    for code in sorted(codes, key=lambda code: code.code in strong):  # the strong lie on top
        mean, *ties = _lines(code, predictor, people)
        if code.code in strong:
            series += [mean, *ties, *_ghost(c, code.code, predictor, people)]
        else:
            series.append(Series(mean.label, mean.x, mean.y, mean.colour, "faint"))
    if people:
        times = _people(c).times
        if codes and codes[0].match:
            times = times.shared_with(codes[0].match.model.operands)
        theirs = replace(_people(c), label="People", times=times)
        series += overlay_series([theirs], predictor, z_scores=True)
        note = f"Each on its own scale, over the {len(times.operands)} problems that all did"
    y, empty = size_effect.Z_SCORES if people else STEPS, "" if series else NOT_YET
    plot = Plot("", size_axis(predictor), y, series, note=note, end_labels=True, empty=empty)
    return _figure(c, options, "rt-overlay", codes, [plot])
