"""A study's reaction times against problem size: a panel for each code, or all on one plot."""

import math
from dataclasses import replace

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.statistics import PREDICTORS, percent, signed
from mentalbm.analysis.summary import ABSENT, PARTIAL_BELOW, REVERSED, STRONG, WEAK, effect_word
from mentalbm.analysis.verdicts import FAVOURITE
from mentalbm.charts import Figure, Plot, Series, legend_entry, tiles

from .. import size_effect
from ..naming import sentences
from ..size_effect import ONLY_PART, LabelledTimes, size_axis
from .frame import (
    NOT_YET,
    PEOPLE,
    Options,
    colour_of,
    has_tutor,
    label_of,
    short_caveat,
    shown_codes,
    study_figure,
    title_of,
    trained_codes,
    waiting_plot,
)

_RIGHT_KEY = legend_entry("share right", "outline", bars="up")
_MOST_SINGLE_NETWORKS = 40
_MOST_WITH_DETAILS = 8  # panels; more have no room for more lines of text or a strip
_USUAL_STEPS = (5, 40)  # the least range under `connected` as it comes, set before any result
_STRIDE = 5  # steps by which the range grows during a run
_END_OPERANDS = np.array([1, 9])
_TRENDS = {
    STRONG: "slows with size",
    WEAK: "slows a little",
    ABSENT: "no clear slowing",
    REVERSED: "speeds up",
}


def _ties_apart(c: Comparison) -> bool:
    """A model with people's tie effect is drawn as people are, or its line too is a sawtooth."""
    return c.study.plan.settings.origin.dual_code and not c.leave_out_ties


def _source(c: Comparison, code: str, times: Times, label: str) -> LabelledTimes:
    return LabelledTimes(label, colour_of(c, code), times, c.people.operation)


def _single_networks(c: Comparison, code: str, predictor: str) -> list[Series]:
    sizes, rows = c.times(code).rows_by_size(predictor)
    outcomes = c.study.groups[code].outcomes[:_MOST_SINGLE_NETWORKS]
    return [
        Series(f"seed {outcome.network.seed}", sizes, row, colour_of(c, code), "faint")
        for outcome, row in zip(outcomes, rows, strict=False)
    ]


def _source_beside(c: Comparison, code: str, matched: bool = False) -> LabelledTimes | None:
    """The same code in the other study. If `matched`, on the problems that people did."""
    if not (c.beside and (group := c.group_beside(code))):
        return None
    times = match_people(group.times, c.people).model if matched else group.times
    name = c.beside.name + f", {ONLY_PART}" * bool(group.accuracy < PARTIAL_BELOW)
    return _source(c, code, times.without_ties(c.leave_out_ties), name)


def _ghost(mean: Series) -> Series:
    return replace(mean, line="dashed", marker="none", low=None, high=None)


def _with_beside(c: Comparison, figure: Figure) -> Figure:
    """The key names the other study, and its caveat travels with its curves."""
    if not c.beside:
        return figure
    plan = c.beside.study.plan
    entry = legend_entry(f"{c.beside.name}: {plan.in_words()}", "muted", line="dashed")
    theirs = short_caveat(plan.settings)
    caveat = figure.caveat if theirs in figure.caveat else sentences(figure.caveat, theirs)
    return replace(figure, key=[entry, *figure.key], caveat=caveat)


def _learnt(c: Comparison, code: str) -> list[str]:
    """Two short lines on how well it knows the table, and how it came to."""
    summary = c.summaries[code]
    right = f"{percent(summary.accuracy)} right"
    if not has_tutor(c):
        return [" " if summary.partial else right, " "]  # a partial table is told first
    tutor = f"tutor: {summary.tutored_epochs:.0f} epochs" if summary.tutored else "no tutor"
    short = f", {right}" * (summary.accuracy < 1 and not summary.partial)
    return [f"reading: {percent(summary.right_after_reading)} right", tutor + short]


def _waiting(c: Comparison, code: str, plot: Plot, ghost: list[Series], detailed: bool) -> Plot:
    """With a heading as tall as the others'. Its words go up there if a ghost needs the axes."""
    lines = [" "] * (4 if detailed else 2)
    if ghost:
        plot, lines[0] = replace(plot, series=ghost, empty=""), NOT_YET.lower()
    return replace(plot, note="\n".join(lines))


def _code_plot(c: Comparison, code: str, options: Options, detailed: bool) -> Plot:
    predictor, x, y = options.predictor, size_axis(options.predictor), size_effect.STEPS
    series, before = [], ""
    if other := _source_beside(c, code):
        series.append(_ghost(size_effect.size_series(other, predictor, _ties_apart(c))[0]))
        before = f" (vs {signed(other.times.size_r(predictor).value)})"
    if code not in c.study.groups:
        return _waiting(c, code, waiting_plot(c, code, x, y), series, detailed)
    times, summary, title = c.times(code), c.summaries[code], title_of(c, code)
    if options.single_networks:
        series += _single_networks(c, code, predictor)
    source = _source(c, code, times, title)
    mean, fit, *ties = size_effect.size_series(source, predictor, _ties_apart(c))
    series += [mean, *ties] if c.beside else [mean, fit, *ties]  # one kind of dashed line
    r = times.size_r(predictor)
    trend = " " if math.isnan(r.low) else _TRENDS[effect_word(r)]
    if summary.partial:
        trend = f"knows only {percent(summary.accuracy)}"
    lines = [trend, f"r = {signed(r.value)}{before}", *_learnt(c, code)]
    if _ties_apart(c):
        lines[-1] = f"r = {signed(times.without_ties().size_r(predictor).value)} without ties"
    note = "\n".join(lines if detailed else lines[:2])
    return Plot(title, x, y, series, note=note, swatch=source.colour, headline=True)


def _steps_span(c: Comparison, plots: list[Plot]) -> tuple[float, float] | None:
    """It covers every curve and tie, and moves as seldom as it can while results arrive."""
    marks = [each for plot in plots for each in plot.series if each.colour != "muted"]
    settings = c.study.plan.settings
    usual = settings.preset == "connected" and settings.changes().keys() <= {"forced_tutor_epochs"}
    # The band of the first few networks is wide and soon narrows, so it may run off the scale.
    banded = marks if c.study.complete and not usual else []
    bands = (end for each in banded for end in (each.low, each.high) if end is not None)
    steps = np.concatenate([_USUAL_STEPS if usual else [], *(each.y for each in marks), *bands])
    if np.isnan(steps).all():
        return None
    low, high = np.nanmin(steps), np.nanmax(steps)
    if usual or not c.study.complete:
        return _STRIDE * math.floor(low / _STRIDE), _STRIDE * math.ceil(high / _STRIDE)
    return low, high


def _on_one_scale(c: Comparison, plots: list[Plot], predictor: str) -> list[Plot]:
    y = replace(size_effect.STEPS, span=_steps_span(c, plots), shared=True)
    if not y.span:
        return [replace(plot, y=y) for plot in plots]
    # A plot that has no curve yet gets the sizes alone, so that its axes are drawn.
    drawn = (each.x for plot in plots for each in plot.series)
    sizes = next(drawn, PREDICTORS[predictor](_END_OPERANDS, _END_OPERANDS))
    blank = [Series("", sizes, np.full(len(sizes), np.nan), derived=True)]
    return [replace(plot, y=y, series=plot.series or blank) for plot in plots]


def _people_plot(c: Comparison, predictor: str, detailed: bool) -> Plot:
    plot = size_effect.people_plot(c.people, predictor, c.leave_out_ties, between="\n")
    series = [each for each in plot.series if each.line != "dashed" or not c.beside]
    lines = [*plot.note.splitlines(), " ", " "][:2] + ["in ms, not in steps", " "] * detailed
    return replace(plot, series=series, note="\n".join(lines))


def _with_strip(c: Comparison, code: str, plot: Plot, predictor: str) -> Plot:
    if code not in c.study.groups:
        return plot
    right = c.right(code, predictor)
    return replace(plot, strip=Series("right", right.sizes, right.by_size))


def curves_figure(c: Comparison, options: Options) -> Figure:
    predictor, codes = options.predictor, shown_codes(c, options)
    people, trained = PEOPLE not in options.hidden, trained_codes(c, options)
    detailed = len(codes) + people <= _MOST_WITH_DETAILS
    plots = _on_one_scale(c, [_code_plot(c, code, options, detailed) for code in codes], predictor)
    key = [size_effect.BAND_KEY] * bool(trained) + [size_effect.FIT_KEY] * (not c.beside)
    if detailed and any(c.summaries[code].partial for code in trained):
        plots = [_with_strip(c, *each, predictor) for each in zip(codes, plots, strict=True)]
        key.append(_RIGHT_KEY)
    if people:
        plots.append(_people_plot(c, predictor, detailed))
        key += [] if c.leave_out_ties else [size_effect.TIES_KEY]
    findings = [
        f"{label_of(c, code)} r = {signed(c.times(code).size_r(predictor).value)}"
        for code in trained
    ]
    # Tall panels in one row make a slope steep enough to be seen from afar.
    content = replace(tiles(plots), tile_shape=0.5 if detailed else 0.9)
    figure = study_figure(c, "rt-curves", size_effect.TITLE, findings, content, people, key)
    return _with_beside(c, figure)


def overlay_figure(c: Comparison, options: Options) -> Figure:
    predictor, codes = options.predictor, trained_codes(c, options)
    people = options.z_scores and PEOPLE not in options.hidden  # steps and ms share no axis
    strong = [FAVOURITE] if FAVOURITE in codes and len(codes) > 2 else codes[:2]
    ties_apart = people or options.mark_ties

    def lines(source: LabelledTimes) -> list[Series]:
        series = size_effect.overlay_series([source], predictor, options.z_scores, ties_apart)
        return series if options.mark_ties else series[:1]

    sources, series = [], list[Series]()
    for code in codes:
        times = c.match(code).model if people else c.times(code)
        sources.append(_source(c, code, times, label_of(c, code)))
        mean, *ties = lines(sources[-1])
        if code not in strong:  # first, so that the strong lines lie over it
            series.insert(0, replace(mean, line="faint", marker="none", low=None, high=None))
            continue
        series += [mean, *ties]
        if other := _source_beside(c, code, matched=people):
            ghost = _ghost(lines(other)[0])
            series.append(replace(ghost, label=f"{title_of(c, code)}, {other.label}"))
    notes = ["Each on its own scale"] if options.z_scores else []
    if people:
        theirs = LabelledTimes.of_people(c.people, c.leave_out_ties)
        if sources:
            theirs = replace(theirs, times=theirs.times.shared_with(sources[0].times.operands))
            notes.append(f"the {len(theirs.times.operands)} problems that both have")
        sources.append(theirs)
        series += lines(replace(theirs, label="People"))
    if ties_apart and not c.leave_out_ties:
        notes.append("the lines leave out ties")
    x, y = size_axis(predictor), size_effect.Z_SCORES if options.z_scores else size_effect.STEPS
    note, empty = "; ".join(notes), "" if sources else NOT_YET
    note = note[:1].upper() + note[1:]
    plot = Plot(size_effect.TITLE, x, y, series, note=note, end_labels=True, empty=empty)
    findings = [f"{s.label} r = {signed(s.times.size_r(predictor).value)}" for s in sources]
    key = [size_effect.TIES_KEY] * (options.mark_ties and not c.leave_out_ties)
    return _with_beside(c, study_figure(c, "rt-overlay", plot.title, findings, plot, people, key))
