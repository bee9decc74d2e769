"""The figures of the People page. They take a moment to compute, so a worker builds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.effects import (
    MOST_PROBLEMS,
    MOST_RESAMPLED,
    Effects,
    Networks,
    among,
    effects,
    narrowed,
    people_effects,
    people_times,
)
from mentalbm.analysis.own_effects import OwnEffects
from mentalbm.analysis.summary import PARTIAL, describe_people
from mentalbm.human.table import HumanTable
from mentalbm.human.timed_test.run import Run

from .naming import code_title, counted, fitted_caveat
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
from .spec import Axis, Figure, Group, Plot, Series, column, row

ARRANGEMENTS = {"beside": "Side by side", "overlay": "On one plot", "alone": "People alone"}
_TITLE = "Reaction time by problem size"
_MEASURES = ("Size r, no ties", "Slope, no ties", "Ties against the line", "r with people")
_TOO_FEW = "too few trials"
_LONGEST_IN_TABLE = 18  # characters of a name


@dataclass(frozen=True)
class Options:
    arrangement: str = "beside"
    predictor: str = "sum"
    leave_out_ties: bool = False


@dataclass(frozen=True, eq=False)
class Shown:
    figure: Figure
    numbers: Sequence[Sequence[str]] = ()  # a row for each measure, under a row of names


def _label(networks: Networks) -> str:
    return code_title(networks.code) + f" ({PARTIAL})" * networks.partial


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_IN_TABLE else name[: _LONGEST_IN_TABLE - 1] + "…"


def _cells(found: Effects, unit: str) -> list[str]:
    digits = 0 if unit == "ms" else 2
    measured = (found.slope, found.tie_effect)
    texts = [each.text(digits) for each in measured]
    with_units = [t if t == "n/a" else f"{t} ".replace(" ", f" {unit} ", 1).strip() for t in texts]
    return [found.size_r.text(), *with_units]


def _shown(
    name: str,
    content: Plot | Group,
    columns: list[list[str]],
    credit: str,
    key: list[Series],
    networks: Networks | None = None,
) -> Shown:
    """Each column is a name and its measures. An export has them in its caption."""
    findings = " ".join(
        f"{who}: "
        + "; ".join(f"{m.lower()}: {c}" for m, c in zip(_MEASURES, cells, strict=False))
        + "."
        for who, *cells in columns
    )
    caption = f"{findings} Networks: {networks.origin}." if networks else findings
    recorded = networks.settings.record() if networks else {}
    caveat = fitted_caveat(networks.settings) if networks else ""
    description = f"{_TITLE}. {findings}"
    figure = Figure(name, _TITLE, description, content, caption, credit, key, recorded, caveat)
    named = [[_short(who), *cells] for who, *cells in columns]
    corner = "[95% interval]" if any("[" in cell for each in columns for cell in each[1:]) else ""
    return Shown(figure, list(zip([corner, *_MEASURES], *named, strict=False)))


def _key(ties: bool, band: bool, fit: bool = True) -> list[Series]:
    return [BAND_KEY] * band + [FIT_KEY] * fit + [TIES_KEY] * ties


def _series(times: Times, options: Options, label: str, colour: str, op: str) -> list[Series]:
    """The mean, the fitted line, and the ties unless they are left out."""
    curve = curve_series(times.without_ties(), options.predictor, label, colour)
    ties = ties_series(times, options.predictor, label, colour, op)
    return [*curve, *[ties] * (not options.leave_out_ties)]


def _networks_plot(networks: Networks, times: Times, options: Options) -> Plot:
    label = _label(networks)
    series = _series(times, options, label, networks.code, networks.settings.operation)
    empty = "No right answer to these problems" if np.isnan(times.rows).all() else ""
    return Plot(
        label, size_axis(options.predictor), Axis("time (steps)"), [] if empty else series,
        note=f"{networks.name}; {stats.percent(networks.accuracy)} right",
        swatch=networks.code, empty=empty,
    )  # fmt: skip


def _same_span(*plots: Plot) -> Group:
    """Side by side, over the same sizes."""
    sizes = np.concatenate([np.empty(0), *(series.x for plot in plots for series in plot.series)])
    span = (float(sizes.min()), float(sizes.max())) if len(sizes) else None
    return row(*(replace(plot, x=replace(plot.x, span=span)) for plot in plots))


def _who(table: HumanTable) -> str:
    people = {None: "Means", 1: "1 person"}.get(table.people, f"{table.people} people")
    return f"{people}; {counted(len(table.operands), 'problem')}"


def _band(table: HumanTable) -> str:
    """What the band is over, or why there is none."""
    if table.by_person is None:
        return "The table holds only means, so people have no band."
    if len(table.by_person) > MOST_RESAMPLED:
        return f"Over {MOST_RESAMPLED:,} people get no band."
    return (
        "One person has no band."
        if len(table.by_person) == 1
        else "The people's band is a bootstrap over them."
    )


def _plot(table: HumanTable, options: Options) -> Plot:
    plot = people_plot(table, options.predictor, options.leave_out_ties)
    return replace(plot, note=_who(table))


def _has_ties(times: Times, options: Options) -> bool:
    return bool(stats.is_tie(times.operands).any()) and not options.leave_out_ties


def _alone(table: HumanTable, options: Options, remark: str = "") -> Shown:
    plot = _plot(table, options)
    credit = f"{remark} {describe_people(table).partition(';')[0]}. {table.credit}.".strip()
    if len(table.operands) > MOST_PROBLEMS:
        return Shown(Figure("people", _TITLE, f"{plot.empty}.", plot, credit=credit))
    times = people_times(table)
    columns = [[table.title, *_cells(people_effects(times, options.predictor), "ms")]]
    key = _key(_has_ties(times, options), len(times.rows) > 1)
    return _shown("people", plot, columns, f"{credit} {_band(table)}", key)


def show_table(table: HumanTable, networks: Networks | None, options: Options) -> Shown:
    if networks is None or options.arrangement == "alone":
        return _alone(table, options)
    model = match_people(networks.times, table).model
    if not len(model.operands):
        return _alone(table, options, "The networks know none of these problems.")
    whole, table = table, narrowed(table, model.operands)
    people, label = people_times(table), _label(networks)
    match = match_people(networks.times, table, options.leave_out_ties)
    remark = ""
    if dropped := len(whole.operands) - len(table.operands):
        remark = f" Left out, as the networks never learn them: {counted(dropped, 'problem')}."
    overlay = options.arrangement == "overlay"
    plots: Plot | Group
    if overlay:
        series = []
        for times, name, colour in ((people, table.title, "text"), (model, label, networks.code)):
            times = times.without_ties() if options.leave_out_ties else times
            mean, _, *ties = _series(times.z_scores(), options, name, colour, table.operation)
            series += [mean, *ties]
        plots = Plot(
            "People and networks", size_axis(options.predictor), Axis("time (z-score)"), series,
            note=f"Each on its own scale. {_who(table)}. {networks.name}.", legend=True,
        )  # fmt: skip
    else:
        plots = _same_span(_plot(table, options), _networks_plot(networks, model, options))
    columns = [
        [table.title, *_cells(people_effects(people, options.predictor), "ms")],
        [code_title(networks.code), *_cells(effects(model, options.predictor), "steps")],
    ]
    columns[0].append(f"n = {match.n}")
    columns[1].append(match.r().text())
    credit = f"{describe_people(table)} {table.credit}. {_band(table)}{remark}"
    key = _key(_has_ties(people, options), max(len(people.rows), len(model.rows)) > 1, not overlay)
    return _shown("people-and-networks", plots, columns, credit, key, networks)


def _trials_plot(nickname: str, own: OwnEffects) -> Plot:
    trials = Times(own.operands, own.rt_ms[None])
    series = []
    for part, label in ((trials.without_ties(), "trials"), (trials.ties(), "ties")):
        names = problem_names(part, "addition")
        marks = Series(label, part.sizes(), part.means, line="none", names=names)
        series.append(replace(marks, marker="hollow" if label == "ties" else "filled"))
    if own.slope:
        series.insert(0, curve_series(trials.without_ties(), "sum", nickname, "text")[1])
    count = len(own.rt_ms)
    return Plot(
        nickname, size_axis("sum"), Axis("time (ms)"), series if count else [],
        note=f"{counted(count, 'trial')}, a dot for each", swatch="text",
        empty="" if count else "No trial counts yet",
    )  # fmt: skip


def show_run(run: Run, own: OwnEffects, networks: Networks | None) -> Shown:
    """One student's trials, and the networks on the problems of the same form."""
    found = (own.size_r, own.slope, own.tie_effect)
    cells = _cells(Effects(*(each or stats.Estimate(np.nan) for each in found)), "ms")
    columns = [[run.nickname, *(c if e else _TOO_FEW for c, e in zip(cells, found, strict=True))]]
    plots = [_trials_plot(run.nickname, own)]
    credit = "Only right answers to true equations count."
    if networks:
        asked = np.array([(item.a, item.b) for item in run.items])
        model = networks.times.only(among(networks.times.operands, asked))
        plots.append(_networks_plot(networks, model, Options()))
        columns.append([code_title(networks.code), *_cells(effects(model), "steps")])
        credit += " You verified answers; the networks produce them."
    key = _key(True, networks is not None and len(networks.times.rows) > 1)
    return _shown("my-times", _same_span(*plots), columns, credit, key, networks)


def preview_figure(tables: Sequence[HumanTable]) -> Figure:
    """What an import would add."""
    plots = [replace(_plot(each, Options()), title=each.operation.capitalize()) for each in tables]
    description = "; ".join(f"{plot.title}: {plot.note}" for plot in plots)
    band = any(len(people_times(each).rows) > 1 for each in tables)
    return Figure(
        "import", _TITLE, f"{_TITLE} in the files. {description}.", column(*plots),
        credit=f"{tables[0].credit}.", key=_key(True, band),
    )  # fmt: skip
