"""The figures of the People page. They take a moment to compute, so a worker builds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from mentalbm.analysis.curves import MOST_PROBLEMS, MOST_RESAMPLED, Match, Times, match_people
from mentalbm.analysis.effects import Networks, agreement, effects, narrowed
from mentalbm.analysis.likeness import SIZE, TIES, Traits, answering_traits
from mentalbm.analysis.own_effects import OwnEffects
from mentalbm.analysis.statistics import Cell, Estimate, Quantity, is_tie, percent
from mentalbm.analysis.summary import (
    REVERSED,
    STRONG,
    UNCLEAR,
    WEAK,
    describe_people,
    effect_word,
    people_and_task,
)
from mentalbm.arrays import Array
from mentalbm.charts import (
    Axis,
    Figure,
    Group,
    Plot,
    Series,
    Table,
    code_colour,
    column,
    panels_of,
    row,
    series_colour,
)
from mentalbm.human.table import HumanTable, several_formats
from mentalbm.human.timed_test.run import Run
from mentalbm.model.operations import OPERATIONS

from . import size_effect
from .likeness import headline, the_networks, the_people
from .naming import code_title, counted, fitted_caveat, sentences
from .same_test import hard_table, sit_together
from .size_effect import TITLE, LabelledTimes, code_label, size_axis, size_series

ARRANGEMENTS = {
    "beside": "Side by side",
    "overlay": "On one plot",
    "fit": "Fact by fact",
    "alone": "People alone",
}
NETWORKS, GROUPS = "", "\0groups"  # what a table is compared with, besides other tables' names
_YOU = "You"  # not the nickname, which would reach projectors and exported files
_MEASURES = ("Slows with size (r)", "Slope", "Ties against the rest")
_LIKENESS = {
    STRONG: "The networks are slow on the same facts as people",
    WEAK: "The networks are slow on some of the same facts as people",
    UNCLEAR: "The networks are not clearly slow on the same facts as people",
    REVERSED: "The networks are quick where people are slow",
}
_METHOD = (
    "The r and the slope leave out ties. The table sets ties against the fitted line, and the "
    "headline against the curve. It names what has its whole interval on one side of 0."
)
_UNKNOWN = Estimate(np.nan)
_MOST_PREVIEWED = 3
_LONGEST_NAME = 36  # characters


@dataclass(frozen=True)
class Options:
    arrangement: str = "beside"
    predictor: str = "sum"
    leave_out_ties: bool = False
    against: str = NETWORKS


class _Measured(NamedTuple):
    """The _MEASURES of people or of networks."""

    name: str
    subject: str  # of a sentence
    effects: Sequence[Estimate | None]  # None where there are too few trials
    traits: Traits
    over: str = "people"  # what the intervals of the slope and the ties are over

    def cells(self) -> list[Cell]:
        time = (2, "steps") if self.over == "networks" else (0, "ms")
        return [
            replace(Quantity.of(effect), text=effect.text(*form)) if effect else "too few trials"
            for effect, form in zip(self.effects, [(2, ""), time, time], strict=True)
        ]


def short_name(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _figure(
    name: str,
    content: Plot | Group,
    measured: list[_Measured],
    credit: str,
    details: str = "",
    networks: Networks | None = None,
) -> Figure:
    """Headed by what they have in common, with all the measures behind Details."""
    plots = [panel for panel in panels_of(content) if isinstance(panel, Plot)]
    title = headline([(who.subject, who.traits) for who in measured], networks)
    over = {who.over for who in measured if (slope := who.effects[1]) and np.isfinite(slope.low)}
    others = f", and for the rest over {' or '.join(sorted(over))}" if over else ""
    brackets = f"Brackets are 95% intervals: for r over the problems{others}."
    rows: list[list[Cell]] = [[short_name(who.name), *who.cells()] for who in measured]
    numbers = Table("", [["Who", *_MEASURES], *rows], height=1.8 * (len(rows) + 1) + 0.6)
    spoken = (f"{who}: r {r}, slope {slope}, ties {ties}." for who, r, slope, ties in rows)
    figure = Figure(
        name, title, sentences(f"{TITLE}.", *spoken), content, credit=credit, key=_key(plots),
        details=sentences(_METHOD, brackets, details),
        detail_panels=numbers,
    )  # fmt: skip
    if networks is None:
        return figure
    caption, settings = f"Networks: {networks.origin}.", networks.settings
    return replace(
        figure, caption=caption, settings=settings.record(), caveat=fitted_caveat(settings)
    )


def _key(plots: Sequence[Plot]) -> list[Series]:
    return size_effect.key_to([line for plot in plots for line in plot.series])


def _labelled(networks: Networks, times: Times, options: Options) -> LabelledTimes:
    label = code_label(networks.code, networks.partial)
    drawn = times.without_ties(options.leave_out_ties)
    return LabelledTimes(label, code_colour(networks.code), drawn, networks.settings.operation)


def _named(networks: Networks) -> str:
    changes = networks.settings.changes_in_words()
    return f"{networks.name} ({changes})" if changes else networks.name


def _size_axis(tables: Sequence[HumanTable], predictor: str) -> Axis:
    axis = size_axis(predictor)
    subtracting = [table.operation == "subtraction" for table in tables]
    if not any(subtracting):
        return axis
    if all(subtracting) and predictor == "sum":
        return replace(axis, label="first number")
    return replace(axis, label=f"{axis.label} (15 − 8 counts as 7 + 8)")


def _networks_plot(networks: Networks, times: Times, options: Options) -> Plot:
    source = _labelled(networks, times, options)
    note = f"{_named(networks)}, {percent(networks.accuracy)} right"
    x, y = size_axis(options.predictor), size_effect.STEPS
    plot = Plot(source.label, x, y, note=note, swatch=source.colour)
    if np.isnan(times.rows).all():
        return replace(plot, empty="No right answer to these problems")
    return replace(plot, series=size_series(source, options.predictor))


def _people_plot(table: HumanTable, options: Options) -> Plot:
    x, y = _size_axis([table], options.predictor), size_effect.MILLISECONDS
    plot = Plot(table.title, x, y, note=_how_many(table), swatch="text")
    if len(table.operands) > MOST_PROBLEMS:
        return replace(plot, empty=f"Over {MOST_PROBLEMS:,} problems are too many to plot")
    people = LabelledTimes.of_people(table, options.leave_out_ties)
    return replace(plot, series=size_series(people, options.predictor))


def _fit_plot(table: HumanTable, networks: Networks, options: Options) -> Plot:
    """A dot for each problem: are the networks slow on the same ones as people?"""
    match = match_people(networks.times, table, options.leave_out_ties)
    source = _labelled(networks, match.model, options)
    series = [Series("fitted line", *match.fitted_line(), "muted", "dashed")]
    ties = is_tie(match.model.operands)
    for label, which in (("other problems", ~ties), ("ties", ties)):
        part = match.model.only(which)
        dots = Series(label, match.people[which], part.means, source.colour, "none", "filled")
        names = size_effect.problem_names(part, table.operation)
        series.append(replace(dots, names=names, marker="hollow" if which is ties else "filled"))
    x, y = Axis(f"{short_name(table.title)} (ms)"), Axis("networks (steps)")
    return Plot(source.label, x, y, series, note=_named(networks), swatch=source.colour)


def _side_by_side(*plots: Plot) -> Group:
    """In a row, over the same sizes."""
    span = _span([series.x for plot in plots for series in plot.series])
    return row(*(replace(plot, x=replace(plot.x, span=span)) for plot in plots))


def _span(arrays: Sequence[Array | None]) -> tuple[float, float] | None:
    values = np.concatenate([np.empty(0), *(array for array in arrays if array is not None)])
    return None if np.isnan(values).all() else (float(np.nanmin(values)), float(np.nanmax(values)))


def _how_many(table: HumanTable) -> str:
    people = {None: "Means", 1: "1 person"}.get(table.people, f"{table.people} people")
    return f"{people}, {counted(len(table.operands), f'{table.operation} problem')}"


def _band_note(table: HumanTable) -> str:
    if table.by_person is None:
        return "The table holds only means, so people have no band."
    if 1 < len(table.by_person) <= MOST_RESAMPLED:
        return "The people's band is a 95% interval over them."
    return f"A band needs 2 to {MOST_RESAMPLED:,} people."


def _measure(table: HumanTable, options: Options) -> _Measured:
    times, size = Times.of_people(table), options.predictor
    return _Measured(
        table.title, the_people(table), effects(times, size), answering_traits(times, size)
    )


def _measure_networks(networks: Networks, times: Times, size: str = "sum") -> _Measured:
    measures = effects(times, size), answering_traits(times, size)
    return _Measured(code_title(networks.code), the_networks(networks), *measures, "networks")


def _awaited(why: str) -> Plot:
    return Plot("The network", Axis(""), Axis(""), empty=why)


def _people_alone(table: HumanTable, options: Options, remark: str = "") -> Figure:
    plot = _people_plot(table, options)
    credit = sentences(remark, f"{people_and_task(table)}. {table.credit}.")
    if len(table.operands) > MOST_PROBLEMS:
        return Figure("people", TITLE, f"{plot.empty}.", plot, credit=credit)
    return _figure("people", plot, [_measure(table, options)], credit, _band_note(table))


def show_table(table: HumanTable, networks: Networks | str, options: Options) -> Figure:
    """With the networks on the problems that both have, or with a text on why they are to come."""
    if not OPERATIONS[table.operation].learnable:
        return _people_alone(table, options, f"No network learns {table.operation}.")
    if not networks or options.arrangement == "alone":
        return _people_alone(table, options)
    if isinstance(networks, str):
        alone = _people_alone(table, options)
        return replace(alone, content=row(alone.content, _awaited(networks)))
    model, predictor = match_people(networks.times, table).model, options.predictor
    if not len(model.operands):
        return _people_alone(table, options, "The networks know none of these problems.")
    whole, table = table, narrowed(table, model.operands)
    content: Plot | Group
    if options.arrangement == "overlay":
        theirs = LabelledTimes.of_people(table, options.leave_out_ties)
        content = Plot(
            "People and networks", size_axis(predictor), size_effect.Z_SCORES,
            size_effect.overlay_series([theirs, _labelled(networks, model, options)], predictor),
            note=f"Each on its own scale. {_how_many(table)}. {_named(networks)}.", legend=True,
        )  # fmt: skip
    elif options.arrangement == "fit":
        content = _fit_plot(table, networks, options)
    else:
        plots = _people_plot(table, options), _networks_plot(networks, model, options)
        content = _side_by_side(*plots)
    credit = f"{describe_people(table)} {table.credit}."
    if dropped := len(whole.operands) - len(table.operands):
        credit += f" Left out, as the networks never learn them: {counted(dropped, 'problem')}."
    match = match_people(networks.times, table, options.leave_out_ties)
    details = sentences(_agreement(match), _band_note(table))
    measured = [_measure(table, options), _measure_networks(networks, model, predictor)]
    figure = _figure("people-and-networks", content, measured, credit, details, networks)
    if options.arrangement == "fit":
        return replace(figure, name="against-people", title=_LIKENESS[effect_word(match.r())])
    return figure


def show_tables(tables: Sequence[HumanTable], options: Options, name: str = "people") -> Figure:
    """Several tables of people, or one table's groups, on one scale of milliseconds."""
    large = [table for table in tables if len(table.operands) > MOST_PROBLEMS]
    if large or options.arrangement == "alone":
        return _people_alone((large or tables)[0], options)
    if len({table.operation for table in tables}) > 1:
        tables = [replace(t, title=f"{short_name(t.title)} ({t.operation})") for t in tables]
    sources = [
        replace(LabelledTimes.of_people(table, options.leave_out_ties), colour=series_colour(place))
        for place, table in enumerate(tables)
    ]
    x, y = _size_axis(tables, options.predictor), size_effect.MILLISECONDS
    content: Plot | Group
    if options.arrangement == "overlay":
        counts = "; ".join(f"{short_name(table.title)}: {_how_many(table)}" for table in tables)
        series = size_effect.overlay_series(sources, options.predictor, z_scores=False)
        content = Plot(TITLE, x, y, series, note=counts, end_labels=True)
    else:
        drawn = [size_series(source, options.predictor) for source in sources]
        lines = [line for series in drawn for line in series]
        y = replace(y, span=_span([ys for line in lines for ys in (line.y, line.low, line.high)]))
        plots = (
            Plot(table.title, x, y, series, note=_how_many(table), swatch=source.colour)
            for table, source, series in zip(tables, sources, drawn, strict=True)
        )
        content = _side_by_side(*plots)
    tasks = [f"{table.title}: {table.task}." for table in tables]
    if len({table.task for table in tables}) == 1:
        tasks = [f"All {tables[0].task}."]
    credit = sentences(*tasks, *dict.fromkeys(f"{table.credit}." for table in tables))
    is_pair = len(tables) == 2 and tables[0].operation == tables[1].operation
    details = _agreement(agreement(*tables)) if is_pair else ""
    measured = [_measure(t, options)._replace(subject=f"“{short_name(t.title)}”") for t in tables]
    return _figure(name, content, measured, credit, details)


def show_groups(table: HumanTable, options: Options) -> Figure:
    roster = table.roster
    if not roster or options.arrangement == "alone":
        return _people_alone(table, options)
    groups = [
        replace(table.with_roster(roster.only_group(group)), title=group)
        for group in roster.group_names
    ]
    return show_tables(groups, options, "groups")


def _agreement(match: Match) -> str:
    if np.isnan((r := match.r()).value):
        return ""
    return f"Over the {match.n} problems that both have, their times correlate {r.text()}."


def _trials_plot(own: OwnEffects) -> Plot:
    def dots(label: str, part: Times, marker: Literal["filled", "hollow"]) -> Series:
        names = size_effect.problem_names(part, "addition")
        return Series(label, part.sizes(), part.means, line="none", marker=marker, names=names)

    trials, count = Times(own.operands, own.rt_ms[None]), len(own.rt_ms)
    series = [
        dots("trials", trials.without_ties(), "filled"),
        dots("ties", trials.ties(), "hollow"),
    ]
    if own.slope:
        _, fit, *_ = size_series(LabelledTimes(_YOU, "text", trials, "addition"), "sum")
        series.insert(0, fit)
    return Plot(
        _YOU, size_axis("sum"), size_effect.MILLISECONDS, series if count else [],
        note=f"{counted(count, 'trial')}, a dot for each", swatch="text",
        empty="" if count else "No trial counts yet",
    )  # fmt: skip


def show_run(
    run: Run, own: OwnEffects, table: HumanTable | None, networks: Networks | str
) -> Figure:
    """One student's trials, the networks on the same problems, and what was hard for both."""
    tie, size = own.tie_effect or _UNKNOWN, own.size_r or _UNKNOWN
    traits = {SIZE: size, TIES: Estimate(-tie.value, -tie.high, -tie.low)}
    measured = [_Measured(_YOU, "you", (own.size_r, own.slope, own.tie_effect), traits, "trials")]
    mine, details = _trials_plot(own), sentences(own.size_sentence, own.tie_sentence)
    credit = "Only right answers to true equations are plotted."
    if isinstance(networks, str):
        figure = _figure("my-times", row(mine, _awaited(networks)), measured, credit, details)
    else:
        model = networks.times.shared_with(np.array([(item.a, item.b) for item in run.items]))
        measured.append(_measure_networks(networks, model))
        content = _side_by_side(mine, _networks_plot(networks, model, Options()))
        credit += " The network's curve is that of producing the answers."
        if table and (test := sit_together(table, networks)):
            content = row(*content.parts, hard_table(test), weights=(4, 4, 3))
        figure = _figure("my-times", content, measured, credit, details, networks)
    return figure if own.slope else replace(figure, title="Too few trials to say how you did.")


def preview_figure(tables: Sequence[HumanTable]) -> Figure:
    """What an import would add."""
    plots = []
    for table in tables[:_MOST_PREVIEWED]:
        kind = f" ({table.format})" if several_formats(tables) else ""
        plots.append(replace(_people_plot(table, Options()), title=table.operation.title() + kind))
    description = "; ".join(f"{plot.title}: {plot.note}" for plot in plots)
    return Figure(
        "import", TITLE, f"{TITLE} in the files. {description}.", column(*plots),
        credit=f"{tables[0].credit}.", key=_key(plots),
    )  # fmt: skip
