"""The figures of the Compare page. They take a moment to compute, so a worker builds them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.curves import Times
from mentalbm.analysis.effects import among
from mentalbm.analysis.study import CURVE_EPOCHS
from mentalbm.analysis.summary import PARTIAL, describe_people, summary_table, table_notes
from mentalbm.model.settings import DUAL_PRESETS

from .facts import fact_grid, times_scale, times_texts
from .naming import code_title, counted, fact_name, fitted_caveat
from .size_effect import (
    BAND_KEY,
    FIT_KEY,
    TIES_KEY,
    curve_series,
    people_plot,
    problem_names,
    size_axis,
    ties_series,
)
from .spec import Axis, Figure, Group, Panel, Plot, Series, Table, tiles

PEOPLE = "people"  # in `Options.hidden`, beside the codes
_RIGHT_KEY = Series("share right", np.empty(0), np.empty(0), "outline", bars="up")
_MOST_BANDS = 3  # more of them hide each other and the lines
_WAITING = "Not trained yet"


@dataclass(frozen=True)
class Options:
    view: str = "curves"
    predictor: str = "sum"
    leave_out_ties: bool = False
    single_networks: bool = False
    z_scores: bool = True
    hidden: frozenset[str] = frozenset()


def _codes(c: Comparison, options: Options, finished: bool = True) -> list[str]:
    codes = c.study.groups if finished else c.study.plan.names
    return [code for code in codes if code not in options.hidden]


def _label(c: Comparison, code: str) -> str:
    return code_title(code) + (f" ({PARTIAL})" if c.summaries[code].partial else "")


def _figure(
    c: Comparison,
    name: str,
    title: str,
    findings: list[str],
    content: Panel | Group,
    people: bool = False,
    key: tuple[Series, ...] = (),
) -> Figure:
    plan = c.study.plan
    counts = sorted({len(group.outcomes) for group in c.study.groups.values()})
    caption = (
        f"{plan.describe()}; {' to '.join(map(str, counts[:1] + counts[1:][-1:]))} networks a code"
    )
    caption += ("" if c.study.complete else ", unfinished") + "; ties left out" * c.leave_out_ties
    credit = f"{describe_people(c.people)} {c.people.credit}." if people else ""
    return Figure(
        name,
        title,
        f"{title}: {'; '.join(findings) or 'no networks yet'}.",
        content,
        caption + "." if counts else "",
        credit,
        key,
        plan.settings.record(),
        fitted_caveat(plan.settings),
    )


def _waiting(code: str, x: Axis, y: Axis) -> Plot:
    return Plot(code_title(code), x, y, swatch=code, note=" ", empty=_WAITING)


def _accuracy(c: Comparison, code: str) -> Times:
    """Right and wrong, as 1 and 0, in the place of times."""
    group = c.study.groups[code]
    right = Times(group.task.operands, group.correct.astype(float))
    return right.without_ties() if c.leave_out_ties else right


def _curves(c: Comparison, options: Options) -> Figure:
    predictor, x, y = options.predictor, size_axis(options.predictor), Axis("time (steps)")
    panels, findings = [], []
    for code in _codes(c, options, finished=False):
        if code not in c.study.groups:
            panels.append(_waiting(code, x, y))
            continue
        times, right = c.times(code), _accuracy(c, code)
        # A model with people's tie effect is drawn as people are, or its line too is a sawtooth.
        apart = c.study.plan.settings.preset in DUAL_PRESETS
        line = times.without_ties() if apart else times
        series = list(curve_series(line, predictor, code_title(code), code))
        if apart:
            series.append(ties_series(times, predictor, code_title(code), code, c.people.operation))
        if options.single_networks:
            sizes, singles = stats.by_level(times.sizes(predictor), times.rows[:40])
            seeds = [outcome.network.seed for outcome in c.study.groups[code].outcomes]
            series[:0] = [
                Series(f"seed {seed}", sizes, single, code, "faint")
                for seed, single in zip(seeds, singles, strict=False)
            ]
        r = times.size_r(predictor)
        strip = Series("right", *stats.by_level(right.sizes(predictor), right.means))
        size = r.text()
        if apart and not c.leave_out_ties:  # as in the people's panel beside it
            no_ties = line.size_r(predictor)
            size = f"{stats.signed(r.value)}; {stats.signed(no_ties.value)} without ties"
        note = f"r = {size}; {stats.percent(c.summaries[code].accuracy)} right"
        panels.append(Plot(_label(c, code), x, y, series, note=note, swatch=code, strip=strip))
        findings.append(f"{_label(c, code)} r = {stats.signed(r.value)}")
    key = [BAND_KEY, FIT_KEY, _RIGHT_KEY] if findings else [FIT_KEY]
    people = PEOPLE not in options.hidden
    if people:
        panels.append(people_plot(c.people, predictor, c.leave_out_ties))
        key += [] if c.leave_out_ties else [TIES_KEY]
    title = "Reaction time by problem size"
    return _figure(c, "rt-curves", title, findings, tiles(panels), people, tuple(key))


def _overlay(c: Comparison, options: Options) -> Figure:
    predictor, codes = options.predictor, _codes(c, options)
    people = options.z_scores and PEOPLE not in options.hidden  # steps and ms share no axis
    lines = [
        (_label(c, code), code, c.match(code).model if people else c.times(code)) for code in codes
    ]
    note = "Each on its own scale" if options.z_scores else ""
    if people:
        theirs = Times.of_people(c.people)
        theirs = theirs.without_ties() if c.leave_out_ties else theirs
        if codes:
            theirs = theirs.only(among(theirs.operands, lines[0][2].operands))
            note += f"; the {len(theirs.operands)} problems that both have"
        lines.append((c.people.title, "text", theirs))
    if len(lines) > _MOST_BANDS:
        note += "; " * bool(note) + f"95% bands are drawn for up to {_MOST_BANDS} curves"
    series, findings = [], []
    for label, colour, times in lines:
        findings.append(f"{label} r = {stats.signed(times.size_r(predictor).value)}")
        times = times.z_scores() if options.z_scores else times
        line = times.without_ties() if people else times
        mean = curve_series(line, predictor, label, colour)[0]
        series.append(mean if len(lines) <= _MOST_BANDS else replace(mean, low=None, high=None))
        if people:
            series.append(ties_series(times, predictor, label, colour, c.people.operation))
    if people and not c.leave_out_ties:
        series.append(TIES_KEY)
    y = Axis("time (z-score)" if options.z_scores else "time (steps)")
    title, empty = "Reaction time by problem size", "" if lines else _WAITING
    plot = Plot(title, size_axis(predictor), y, series, note=note, legend=True, empty=empty)
    title += f" ({note[:1].lower()}{note[1:]})" if people else ""
    return _figure(c, "rt-overlay", title, findings, plot, people)


def _learning(c: Comparison, options: Options) -> Figure:
    last = max((each.network.epoch for each in c.study.outcomes), default=CURVE_EPOCHS[-1])
    epochs = [epoch for epoch in CURVE_EPOCHS if epoch < last] + [last]
    places, series, findings = np.arange(len(epochs)), [], []
    for code in _codes(c, options):
        right, summary = c.study.groups[code].accuracy_at(epochs), c.summaries[code]
        low, high = stats.interval(stats.resampled_means(right))
        label = f"{code_title(code)}: {summary.mastered} of {summary.networks} mastered"
        series.append(
            Series(label, places, right.mean(0), code, marker="filled", low=low, high=high)
        )
        findings.append(label)
    plot = Plot(
        "Learning the table",
        Axis("epoch (unevenly spaced)", names=tuple(enumerate(map(str, epochs)))),
        Axis("facts right", (0, 1), percent=True),
        series,
        note="Mean and 95% band; a network that has stopped keeps its last score",
        legend=True,
        empty="" if series else _WAITING,
    )
    return _figure(c, "learning-curves", plot.title, findings, plot)


def _errors(c: Comparison, options: Options) -> Figure:
    predictor, x = options.predictor, size_axis(options.predictor)
    y = Axis("errors", (0, 1), percent=True)
    panels, findings = [], []
    for code in _codes(c, options, finished=False):
        if code not in c.study.groups:
            panels.append(_waiting(code, x, y))
            continue
        right = _accuracy(c, code)
        sizes, errors = stats.by_level(right.sizes(predictor), 1 - right.means)
        note = f"{stats.percent(1 - right.rows.mean())} wrong or unanswered"
        empty = "" if errors.any() else f"No errors in {counted(right.rows.size, 'answer')}"
        bars = Series(code_title(code), sizes, errors, code, "none", bars="up")
        panels.append(Plot(code_title(code), x, y, [bars], note=note, swatch=code, empty=empty))
        findings.append(f"{code_title(code)} {note}")
    people = PEOPLE not in options.hidden and not np.isnan(c.people.error_rate).all()
    if people:
        wrong = Times(c.people.operands, c.people.error_rate[None])
        wrong = wrong.without_ties() if c.leave_out_ties else wrong
        sizes, errors = stats.by_level(wrong.sizes(predictor), wrong.means)
        bars = Series(c.people.title, sizes, errors, "text", "none", bars="up")
        note = f"{stats.percent(float(stats.mean(wrong.means)))} wrong; note the scale"
        own_scale = Axis("errors", percent=True)
        panels.append(Plot(c.people.title, x, own_scale, [bars], note=note, swatch="text"))
    return _figure(c, "errors", "Errors by problem size", findings, tiles(panels), people)


def _against_people(c: Comparison, options: Options) -> Figure:
    x, y = Axis("people (ms)"), Axis("networks (steps)")
    panels, findings = [], []
    for code in _codes(c, options, finished=False):
        if code not in c.study.groups:
            panels.append(_waiting(code, x, y))
            continue
        match, summary = c.match(code), c.summaries[code]
        ends = np.array([f(match.people) for f in (np.nanmin, np.nanmax) if match.n])
        line = stats.fitted(match.people, match.model.means, ends)
        series = [Series("fitted line", ends, line, "muted", "dashed")]
        for ties in (False, True):
            which = stats.is_tie(match.model.operands) == ties
            part = match.model.only(which)
            series.append(
                Series(
                    "ties" if ties else "other problems", match.people[which], part.means, code,
                    "none", "hollow" if ties else "filled",
                    names=problem_names(part, c.people.operation),
                    picks=[(code, a, b) for a, b in part.operands.tolist()],
                )
            )  # fmt: skip
        note = f"r = {summary.people_r.text()}; n = {summary.people_n}"
        panels.append(Plot(_label(c, code), x, y, series, note=note, swatch=code))
        findings.append(f"{_label(c, code)} r = {stats.signed(summary.people_r.value)}")
    title, key = "Networks against people, fact by fact", () if c.leave_out_ties else (TIES_KEY,)
    return _figure(c, "against-people", title, findings, tiles(panels), True, key)


def _map(c: Comparison, code: str) -> Panel:
    group = c.study.groups[code]
    task, means, right = group.task, group.times.means, group.correct.sum(axis=0)

    def readout(index: int) -> str:
        time = f"{means[index]:.1f} steps, " if right[index] else ""
        return f"{fact_name(task, index)}: {time}right in {right[index]} of {len(group.outcomes)}"

    return fact_grid(
        task, _label(c, code), means, times_scale(means), readout, times_texts(means),
        pick=lambda index: (code, *task.operands[index].tolist()), swatch=code,
    )  # fmt: skip


def _maps(c: Comparison, options: Options) -> Figure:
    panels = [
        _map(c, code) if code in c.study.groups else _waiting(code, Axis(""), Axis(""))
        for code in _codes(c, options, finished=False)
    ]
    scales = {code: times_scale(c.study.groups[code].times.means) for code in _codes(c, options)}
    findings = [f"{_label(c, k)} {s.low:.0f} to {s.high:.0f} steps" for k, s in scales.items()]
    return _figure(c, "rt-maps", "Reaction time for each fact", findings, tiles(panels))


def _table(c: Comparison, options: Options) -> Figure:
    header, *rows = summary_table(list(c.summaries.values()))
    # The last column holds only the mark of a partial table, which fits under the code's name.
    rows = [[code_title(r[0]) + (f" [{r[-1]}]" if r[-1] else ""), *r[1:-1]] for r in rows]
    title = "The study in numbers"
    table = Table(title, [header[:-1], *rows], list(c.summaries), table_notes(None)[0])
    findings = [f"{row[0]} {row[1]} right" for row in rows]
    return _figure(c, "table", title, findings, table, True)


@dataclass(frozen=True)
class View:
    title: str
    build: Callable[[Comparison, Options], Figure]
    uses: tuple[str, ...]  # the options that matter to it


_BY_SIZE = ("predictor", "people", "leave_out_ties", "hidden")
VIEWS = {
    "curves": View("RT curves", _curves, (*_BY_SIZE, "single_networks")),
    "overlay": View("Overlay", _overlay, (*_BY_SIZE, "z_scores")),
    "learning": View("Learning", _learning, ("hidden",)),
    "errors": View("Errors", _errors, _BY_SIZE),
    "people": View("Fit to people", _against_people, ("people", "leave_out_ties", "hidden")),
    "maps": View("RT maps", _maps, ("hidden",)),
    "table": View("Table", _table, ("people", "leave_out_ties")),
    "verdict": View("Verdict", _table, ("people", "leave_out_ties")),
}
