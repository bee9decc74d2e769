"""The figures of the Compare page. They take a moment to compute, so a worker builds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mentalbm.analysis.comparison import Comparison
from mentalbm.analysis.statistics import is_tie, percent, signed
from mentalbm.analysis.summary import PARTIAL, describe_people, summary_table, table_notes
from mentalbm.model.settings import DUAL_PRESETS

from . import size_effect
from .facts import fact_grid, times_scale, times_texts
from .naming import code_title, counted, fact_name, fitted_caveat
from .size_effect import LabelledTimes, code_label, size_axis
from .spec import Axis, Figure, Group, Panel, Plot, Series, Table, legend_entry, tiles

PEOPLE = "people"  # in `Options.hidden`, beside the codes
_RIGHT_KEY = legend_entry("share right", "outline", bars="up")
_MOST_SINGLE_NETWORKS = 40
_WAITING = "Not trained yet"


@dataclass(frozen=True)
class Options:
    view: str = "curves"
    predictor: str = "sum"
    leave_out_ties: bool = False
    single_networks: bool = False
    z_scores: bool = True
    hidden: frozenset[str] = frozenset()


def _trained_codes(c: Comparison, options: Options) -> list[str]:
    return [code for code in c.study.groups if code not in options.hidden]


def _label(c: Comparison, code: str) -> str:
    return code_label(code, c.summaries[code].partial)


def _panel_for_each_code(
    c: Comparison, options: Options, draw: Callable[[str], tuple[Panel, str]], x: Axis, y: Axis
) -> tuple[list[Panel], list[str]]:
    """The panels and findings that `draw` gives. A code with no network yet has empty axes."""
    drawn = {code: draw(code) for code in _trained_codes(c, options)}
    waiting = Plot("", x, y, note=" ", empty=_WAITING)
    panels = [
        drawn[code][0] if code in drawn else replace(waiting, title=code_title(code), swatch=code)
        for code in c.study.plan.names
        if code not in options.hidden
    ]
    return panels, [finding for _, finding in drawn.values()]


def _figure(
    c: Comparison,
    name: str,
    title: str,
    findings: list[str],
    content: Panel | Group,
    shows_people: bool = False,
    key: Sequence[Series] = (),
) -> Figure:
    plan = c.study.plan
    counts = sorted({len(group.outcomes) for group in c.study.groups.values()})
    networks = " to ".join(map(str, counts[:1] + counts[1:][-1:]))
    unfinished = "" if c.study.complete else ", unfinished"
    ties = "; ties left out" if c.leave_out_ties else ""
    return Figure(
        name,
        title,
        f"{title}: {'; '.join(findings) or 'no networks yet'}.",
        content,
        f"{plan.describe()}; {networks} networks a code{unfinished}{ties}." if counts else "",
        f"{describe_people(c.people)} {c.people.credit}." if shows_people else "",
        key,
        plan.settings.record(),
        fitted_caveat(plan.settings),
    )


def _single_networks(c: Comparison, code: str, predictor: str) -> list[Series]:
    sizes, rows = c.times(code).rows_by_size(predictor)
    outcomes = c.study.groups[code].outcomes[:_MOST_SINGLE_NETWORKS]
    return [
        Series(f"seed {outcome.network.seed}", sizes, row, code, "faint")
        for outcome, row in zip(outcomes, rows, strict=False)
    ]


def _curves(c: Comparison, options: Options) -> Figure:
    predictor, x, y = options.predictor, size_axis(options.predictor), size_effect.STEPS
    # A model with people's tie effect is drawn as people are, or its line too is a sawtooth.
    ties_apart = c.study.plan.settings.preset in DUAL_PRESETS and not c.leave_out_ties

    def draw(code: str) -> tuple[Plot, str]:
        times, label = c.times(code), _label(c, code)
        source = LabelledTimes(code_title(code), code, times, c.people.operation)
        series = _single_networks(c, code, predictor) if options.single_networks else []
        series += size_effect.size_series(source, predictor, ties_apart)
        r, right = times.size_r(predictor), c.right(code, predictor)
        r_text = size_effect.r_with_and_without_ties(times, predictor) if ties_apart else r.text()
        note = f"r = {r_text}; {percent(c.summaries[code].accuracy)} right"
        strip = Series("right", right.sizes, right.by_size)
        plot = Plot(label, x, y, series, note=note, swatch=code, strip=strip)
        return plot, f"{label} r = {signed(r.value)}"

    panels, findings = _panel_for_each_code(c, options, draw, x, y)
    key = [size_effect.BAND_KEY, size_effect.FIT_KEY, _RIGHT_KEY]
    key = key if findings else [size_effect.FIT_KEY]
    people = PEOPLE not in options.hidden
    if people:
        panels.append(size_effect.people_plot(c.people, predictor, c.leave_out_ties))
        key += [] if c.leave_out_ties else [size_effect.TIES_KEY]
    return _figure(c, "rt-curves", size_effect.TITLE, findings, tiles(panels), people, key)


def _overlay(c: Comparison, options: Options) -> Figure:
    predictor, title = options.predictor, size_effect.TITLE
    people = options.z_scores and PEOPLE not in options.hidden  # steps and ms share no axis
    sources = [
        LabelledTimes(
            _label(c, code), code, c.match(code).model if people else c.times(code),
            c.people.operation,
        )
        for code in _trained_codes(c, options)
    ]  # fmt: skip
    notes = ["Each on its own scale"] if options.z_scores else []
    if people:
        theirs = LabelledTimes.of_people(c.people, c.leave_out_ties)
        if sources:
            theirs = replace(theirs, times=theirs.times.shared_with(sources[0].times.operands))
            notes.append(f"the {len(theirs.times.operands)} problems that both have")
        sources.append(theirs)
    if len(sources) > size_effect.MOST_BANDS:
        notes.append(f"95% bands are drawn for up to {size_effect.MOST_BANDS} curves")
    series = size_effect.overlay_series(sources, predictor, options.z_scores, ties_apart=people)
    if people and not c.leave_out_ties:
        series.append(size_effect.TIES_KEY)
    x, y = size_axis(predictor), size_effect.Z_SCORES if options.z_scores else size_effect.STEPS
    note, empty = "; ".join(notes), "" if sources else _WAITING
    plot = Plot(title, x, y, series, note=note, legend=True, empty=empty)
    findings = [f"{s.label} r = {signed(s.times.size_r(predictor).value)}" for s in sources]
    title = f"{title} ({note.lower()})" if people else title
    return _figure(c, "rt-overlay", title, findings, plot, people)


def _learning(c: Comparison, options: Options) -> Figure:
    epochs, series = c.learning_epochs, []
    places = np.arange(len(epochs))
    for code in _trained_codes(c, options):
        (mean, low, high), summary = c.learning_curve(code), c.summaries[code]
        label = f"{code_title(code)}: {summary.mastered} of {summary.networks} mastered"
        series.append(Series(label, places, mean, code, marker="filled", low=low, high=high))
    plot = Plot(
        "Learning the table",
        Axis("epoch (unevenly spaced)", names=tuple(enumerate(map(str, epochs)))),
        Axis("facts right", (0, 1), percent=True),
        series,
        note="Mean and 95% band; a network that has stopped keeps its last score",
        legend=True,
        empty="" if series else _WAITING,
    )
    return _figure(c, "learning-curves", plot.title, [each.label for each in series], plot)


def _errors(c: Comparison, options: Options) -> Figure:
    x, y = size_axis(options.predictor), Axis("errors", (0, 1), percent=True)

    def draw(code: str) -> tuple[Plot, str]:
        title, errors = code_title(code), c.errors(code, options.predictor)
        note = f"{percent(errors.overall)} wrong or unanswered"
        answers = counted(c.times(code).rows.size, "answer")
        empty = "" if errors.by_size.any() else f"No errors in {answers}"
        bars = Series(title, errors.sizes, errors.by_size, code, "none", bars="up")
        return Plot(title, x, y, [bars], note=note, swatch=code, empty=empty), f"{title} {note}"

    panels, findings = _panel_for_each_code(c, options, draw, x, y)
    theirs = None if PEOPLE in options.hidden else c.people_errors(options.predictor)
    if theirs:
        bars = Series(c.people.title, theirs.sizes, theirs.by_size, line="none", bars="up")
        note, own_scale = f"{percent(theirs.overall)} wrong; note the scale", replace(y, span=None)
        panels.append(Plot(c.people.title, x, own_scale, [bars], note=note, swatch="text"))
    return _figure(c, "errors", "Errors by problem size", findings, tiles(panels), bool(theirs))


def _against_people(c: Comparison, options: Options) -> Figure:
    x, y = Axis("people (ms)"), Axis("networks (steps)")

    def draw(code: str) -> tuple[Plot, str]:
        match, summary, label = c.match(code), c.summaries[code], _label(c, code)
        series = [Series("fitted line", *match.fitted_line(), "muted", "dashed")]
        for ties in (False, True):
            which = is_tie(match.model.operands) == ties
            part = match.model.only(which)
            dots = Series(
                "ties" if ties else "other problems", match.people[which], part.means, code,
                "none", "hollow" if ties else "filled",
                names=size_effect.problem_names(part, c.people.operation),
                picks=[(code, a, b) for a, b in part.operands.tolist()],
            )  # fmt: skip
            series.append(dots)
        note = f"r = {summary.people_r.text()}; n = {summary.people_n}"
        plot = Plot(label, x, y, series, note=note, swatch=code)
        return plot, f"{label} r = {signed(summary.people_r.value)}"

    panels, findings = _panel_for_each_code(c, options, draw, x, y)
    title = "Networks against people, fact by fact"
    key = [] if c.leave_out_ties else [size_effect.TIES_KEY]
    return _figure(c, "against-people", title, findings, tiles(panels), True, key)


def _map(c: Comparison, code: str) -> tuple[Panel, str]:
    group, label = c.study.groups[code], _label(c, code)
    task, means, right = group.task, group.times.means, group.correct.sum(axis=0)
    scale = times_scale(means)

    def readout(index: int) -> str:
        time = f"{means[index]:.1f} steps, " if right[index] else ""
        return f"{fact_name(task, index)}: {time}right in {right[index]} of {len(group.outcomes)}"

    grid = fact_grid(
        task, label, means, scale, readout, times_texts(means),
        pick=lambda index: (code, *task.operands[index].tolist()), swatch=code,
    )  # fmt: skip
    return grid, f"{label} {scale.low:.0f} to {scale.high:.0f} steps"


def _maps(c: Comparison, options: Options) -> Figure:
    panels, findings = _panel_for_each_code(c, options, partial(_map, c), Axis(""), Axis(""))
    return _figure(c, "rt-maps", "Reaction time for each fact", findings, tiles(panels))


def _table(c: Comparison, options: Options) -> Figure:
    summaries = list(c.summaries.values())
    # The last column holds only the mark of a partial table, which fits under the code's name.
    header, *rows = (row[:-1] for row in summary_table(summaries))
    findings = []
    for row, summary in zip(rows, summaries, strict=True):
        row[0] = code_title(summary.code) + (f" [{PARTIAL}]" if summary.partial else "")
        findings.append(f"{row[0]} {percent(summary.accuracy)} right")
    table = Table("The study in numbers", [header, *rows], list(c.summaries), table_notes(None)[0])
    return _figure(c, "table", table.title, findings, table, True)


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
