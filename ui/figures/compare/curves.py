"""A study's reaction times against problem size: a panel for each code, or all on one plot.

Every line leaves out the ties, the networks' as well as the people's. They are drawn as marks.
"""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.curves import match_people
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.summary import INTERVALS, PARTIAL_BELOW, STRONG, WEAK, effect_word
from mentalbm.analysis.verdicts import FAVOURITE
from mentalbm.charts import Figure, Plot, Series, legend_entry, tiles
from mentalbm.model.drawn import likely_handicap
from mentalbm.model.task import PREDICTORS

from .. import size_effect
from ..naming import code_word, listed, sentences
from ..size_effect import ONLY_PART, STEPS, TRENDS, LabelledTimes, size_axis
from .frame import (
    NOT_YET,
    PEOPLE,
    CompareOptions,
    colour_of,
    has_tutor,
    label_of,
    shown_codes,
    study_figure,
    title_of,
    trained_codes,
    waiting_plot,
)

_MOST_SINGLE_NETWORKS = 40
_MOST_IN_ONE_ROW = 8  # panels
_STRIDE = 5  # steps by which the range grows, so that it seldom moves while results arrive
_END_OPERANDS = np.array([1, 9])
_METHOD = "The lines leave out ties such as 7 + 7; r counts them unless they are switched off."


def _trend(c: Comparison, code: str, predictor: str) -> str:
    """As `effect_word` grades it; empty where the code's times cannot be graded."""
    r = c.size_r(code, predictor)
    return "" if c.summaries[code].partial or math.isnan(r.low) else effect_word(r)


def _finding(c: Comparison, codes: list[str], predictor: str) -> str:
    trends = {code: trend for code in codes if (trend := _trend(c, code, predictor))}
    slowing = [code_word(c.code(code)) for code in trends if trends[code] in (STRONG, WEAK)]
    growing = "as sums grow" if c.people.operation == "addition" else "as problems grow"
    if not codes:
        return f"Which code slows down {growing}?"
    if not trends:
        return "No code here knows enough of the table to be timed"
    if slowing:
        only = "only " if len(slowing) == 1 < len(trends) else ""
        verb = "slows" if len(slowing) == 1 else "slow"
        text = f"{only}{listed(slowing)} {verb} down {growing}"
    elif len(trends) == 1:
        text = f"{code_word(c.code(next(iter(trends))))} does not slow down {growing}"
    else:
        text = f"no code slows down {growing}"
    if untimed := len(codes) - len(trends):
        text += f"; {untimed} of the {len(codes)} did not learn the table"
    return text[0].upper() + text[1:] + ("" if c.study.complete else " (so far)")


def _figure(
    c: Comparison, options: CompareOptions, name: str, plots: list[Plot], shows_people: bool
) -> Figure:
    codes, predictor = trained_codes(c, options), options.predictor
    found = [f"{label_of(c, code)} r = {c.size_r(code, predictor).text()}" for code in codes]
    if shows_people:
        people = LabelledTimes.of_people(c.people, c.leave_out_ties).times
        found.append(f"{c.people.title} {size_effect.r_with_and_without_ties(people, predictor)}")
    drawn = [series for plot in plots for series in plot.series]
    key = size_effect.key_to(drawn)
    # Tall panels in one row make a slope steep enough to be seen from afar.
    content = replace(tiles(plots), tile_shape=0.5 if len(plots) <= _MOST_IN_ONE_ROW else 0.9)
    figure = study_figure(c, name, _finding(c, codes, predictor), found, content, shows_people, key)
    failed = [c.code(code) for code in codes if _trend(c, code, predictor) not in (STRONG, WEAK)]
    causes = [
        f"“{code.name}”: {cause}"
        for code in failed
        if code.matrix and (cause := likely_handicap(code))
    ]
    details = "\n".join([figure.description.partition(": ")[2], f"{_METHOD} {INTERVALS}"])
    figure = replace(figure, details=details, caveat=sentences(*causes[:1], figure.caveat))
    return _with_beside(c, replace(figure, details=sentences(details, *causes[1:])))


def _with_beside(c: Comparison, figure: Figure) -> Figure:
    """The key names the other study, and its caveat travels with its curves."""
    if not c.beside:
        return figure
    plan = c.beside.study.plan
    entry = legend_entry(f"{c.beside.name}: {plan.settings.in_words()}", "muted", line="dashed")
    theirs = plan.settings.origin.caveat
    caveat = figure.caveat if theirs in figure.caveat else sentences(figure.caveat, theirs)
    return replace(figure, key=[entry, *figure.key], caveat=caveat)


def _source(c: Comparison, code: str, matched: bool = False) -> LabelledTimes:
    """If `matched`, on the problems that people did."""
    times = c.match(code).model if matched else c.times(code)
    return LabelledTimes(label_of(c, code), colour_of(c, code), times, c.people.operation)


def _lines(source: LabelledTimes, options: CompareOptions, z_scores: bool = False) -> list[Series]:
    """Its mean, and then its ties."""
    return size_effect.overlay_series([source], options.predictor, z_scores)


def _ghost(
    c: Comparison, code: str, options: CompareOptions, matched: bool = False, z_scores: bool = False
) -> list[Series]:
    """The same code in the other study, if there is one."""
    if not (c.beside and (group := c.group_beside(code))):
        return []
    times = match_people(group.times, c.people).model if matched else group.times
    label = f"{title_of(c, code)}, {c.beside.name}"
    if group.accuracy < PARTIAL_BELOW:
        label += f", {ONLY_PART}"
    source = LabelledTimes(label, colour_of(c, code), times, c.people.operation)
    mean = _lines(source, options, z_scores)[0]
    return [replace(mean, line="dashed", marker="none", low=None, high=None)]


def _single_networks(c: Comparison, code: str, predictor: str) -> list[Series]:
    sizes, rows = c.times(code).without_ties().rows_by_size(predictor)
    outcomes = c.study.groups[code].outcomes[:_MOST_SINGLE_NETWORKS]
    return [
        Series(f"network {outcome.network.seed}", sizes, row, colour_of(c, code), "faint")
        for outcome, row in zip(outcomes, rows, strict=False)
    ]


def _code_plot(c: Comparison, code: str, options: CompareOptions) -> Plot:
    x, series = size_axis(options.predictor), _ghost(c, code, options)
    if code not in c.study.groups:
        waiting = replace(waiting_plot(c, code, x, STEPS), note=" \n ")
        return replace(waiting, series=series, empty="") if series else waiting
    if options.single_networks:
        series += _single_networks(c, code, options.predictor)
    series += _lines(_source(c, code), options)
    summary = c.summaries[code]
    trend = TRENDS.get(_trend(c, code, options.predictor), ONLY_PART if summary.partial else " ")
    learnt = f"{percent(summary.accuracy)} right"
    if has_tutor(c) and summary.accuracy == 1:
        learnt = "was tutored" if summary.tutored else "needed no tutor"
    title, note = title_of(c, code), f"{trend}\n{learnt}"
    return Plot(title, x, STEPS, series, note=note, swatch=colour_of(c, code), headline=True)


def _on_one_scale(plots: list[Plot], predictor: str) -> list[Plot]:
    drawn = [series for plot in plots for series in plot.series]
    steps = np.concatenate([np.empty(0), *(series.y for series in drawn)])
    if np.isnan(steps).all():
        return plots
    low, high = math.floor(np.nanmin(steps) / _STRIDE), math.ceil(np.nanmax(steps) / _STRIDE)
    y = replace(STEPS, span=(_STRIDE * low, _STRIDE * max(high, low + 1)), shared=True)
    # A plot that has no curve yet gets the sizes alone, so that its axes are drawn.
    sizes = PREDICTORS[predictor](_END_OPERANDS, _END_OPERANDS)
    blank = [Series("", sizes, np.full(len(sizes), np.nan), derived=True)]
    return [replace(plot, y=y, series=plot.series or blank) for plot in plots]


def _people_plot(c: Comparison, options: CompareOptions) -> Plot:
    plot = size_effect.people_plot(c.people, options.predictor, c.leave_out_ties)
    series = [series for series in plot.series if series.line != "dashed"]
    return replace(plot, title="People", series=series, note=f"{c.people.title}\nin ms, not steps")


def curves_figure(c: Comparison, options: CompareOptions) -> Figure:
    plots = [_code_plot(c, code, options) for code in shown_codes(c, options)]
    plots, people = _on_one_scale(plots, options.predictor), PEOPLE not in options.hidden
    if people:
        plots.append(_people_plot(c, options))
    return _figure(c, options, "rt-curves", plots, people)


def overlay_figure(c: Comparison, options: CompareOptions) -> Figure:
    """Steps and milliseconds share no axis, so with people each line is on a scale of its own."""
    codes, people = trained_codes(c, options), PEOPLE not in options.hidden
    strong = [FAVOURITE] if FAVOURITE in codes and len(codes) > 2 else codes[:2]
    faint, series = list[Series](), list[Series]()
    for code in codes:
        mean, *ties = _lines(_source(c, code, matched=people), options, z_scores=people)
        if code in strong:
            series += [mean, *ties, *_ghost(c, code, options, matched=people, z_scores=people)]
        else:
            faint.append(replace(mean, line="faint", marker="none", low=None, high=None))
    note = ""
    if people:
        theirs = replace(LabelledTimes.of_people(c.people, c.leave_out_ties), label="People")
        if codes:
            shared = theirs.times.shared_with(c.match(codes[0]).model.operands)
            theirs = replace(theirs, times=shared)
        series += _lines(theirs, options, z_scores=True)
        note = f"Each on its own scale, over the {len(theirs.times.operands)} problems that all did"
    x, y = size_axis(options.predictor), size_effect.Z_SCORES if people else STEPS
    empty = "" if series else NOT_YET
    plot = Plot("", x, y, faint + series, note=note, end_labels=True, empty=empty)
    return _figure(c, options, "rt-overlay", [plot], people)
