"""People's times beside those of networks or of other people. A worker builds these figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mentalbm import charts
from mentalbm.analysis.curves import MOST_PROBLEMS, MOST_RESAMPLED, Match, Times, match_people
from mentalbm.analysis.effects import FEWEST_NON_TIES, FEWEST_SUMS, FEWEST_TIES, Networks, effects
from mentalbm.analysis.likeness import answering_traits, personal_traits
from mentalbm.analysis.statistics import Cell, Quantity, is_tie, percent
from mentalbm.analysis.summary import REVERSED, STRONG, UNCLEAR, WEAK, effect_word, people_and_task
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Figure, Plot, Series, Table, column, row
from mentalbm.human.table import HumanTable, several_formats
from mentalbm.model.operations import OPERATIONS

from . import size_effect
from .likeness import YOU, awaited, headline, the_people
from .naming import counted, fitted_caveat, sentences
from .same_test import hard_table, sit_together
from .size_effect import TITLE, LabelledTimes, code_label, problem_names, size_axis, size_plot

ARRANGEMENTS = {
    "beside": "Side by side",
    "overlay": "On one plot",
    "fit": "Fact by fact",
    "alone": "People alone",
}
NETWORKS, GROUPS = "", "\0groups"  # what a table is compared with, besides other tables' names
EVERYONE = ""
_LIKENESS = {
    STRONG: "The networks are slow on the same facts as people",
    WEAK: "The networks are slow on some of the same facts as people",
    UNCLEAR: "The networks are not clearly slow on the same facts as people",
    REVERSED: "The networks are quick where people are slow",
}
_METHOD = (
    "The r and the slope leave out ties. The table sets ties against the fitted line. The headline "
    "does so for one person, else against the curve, and names what has its interval clear of 0. "
    "Brackets are 95% intervals: for r over the problems, and else as the last column says. "
    f"Over problems they need {FEWEST_NON_TIES} on {FEWEST_SUMS} sums, and {FEWEST_TIES} ties. "
    f"A band is one over networks, or over 2 to {MOST_RESAMPLED:,} people; means have none."
)
_MOST_PREVIEWED = 3
_LONGEST_NAME = 36  # characters


@dataclass(frozen=True)
class Options:
    arrangement: str = "beside"
    predictor: str = "sum"
    leave_out_ties: bool = False
    against: str = NETWORKS
    who: str | int = EVERYONE  # took the same test: or a group's name, or a place in the roster
    noisy: bool = False  # the networks take that test with noise


def short_name(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _people(table: HumanTable, shared: Array | None = None) -> LabelledTimes:
    """On all their problems, or only on those that are `shared` (problems, 2)."""
    source, subject = LabelledTimes.of_people(table), the_people(table)
    times = source.times if shared is None else source.times.shared_with(shared)
    people = {None: "Means", 1: "1 person"}.get(table.people, f"{table.people} people")
    note = f"{people}, {counted(len(times.operands), f'{table.operation} problem')}"
    return replace(source, times=times, note=note, subject=subject, singly=table.people == 1)


def _networks(networks: Networks, times: Times) -> LabelledTimes:
    label, colour = code_label(networks.code, networks.partial), charts.code_colour(networks.code)
    changes = networks.settings.changes_in_words()
    name = f"{networks.name} ({changes})" if changes else networks.name
    source = LabelledTimes(label, colour, times, networks.settings.operation)
    note = f"{name}, {percent(networks.accuracy)} right"
    return replace(source, note=note, subject=networks.subject)


def _span(arrays: Sequence[Array | None]) -> tuple[float, float] | None:
    values = np.concatenate([np.empty(0), *(array for array in arrays if array is not None)])
    return None if np.isnan(values).all() else (float(np.nanmin(values)), float(np.nanmax(values)))


def _plots(sources: Sequence[LabelledTimes], options: Options) -> list[Plot]:
    """One for all or one for each, on the same sizes. People share a scale of time too."""
    size, only_people = options.predictor, all(source.are_people for source in sources)
    drawn = [replace(s, times=s.times.without_ties(options.leave_out_ties)) for s in sources]
    x = size_axis(size)
    if any(source.operation == "subtraction" for source in sources):
        x = replace(x, label=f"{x.label} (15 − 8 counts as 7 + 8)")
    if options.arrangement == "overlay" and len(sources) > 1:
        series = size_effect.overlay_series(drawn, size, z_scores=not only_people)
        y = size_effect.MILLISECONDS if only_people else size_effect.Z_SCORES
        note = "; ".join(f"{short_name(source.label)}: {source.note}" for source in sources)
        title = TITLE if only_people else "Each on its own scale"
        return [Plot(title, x, y, series, note=note, end_labels=True)]
    plots = [size_plot(source, size) for source in drawn]
    lines = [line for plot in plots for line in plot.series]
    x = replace(x, span=_span([line.x for line in lines]))
    times = _span([y for line in lines for y in (line.y, line.low, line.high)])
    return [replace(p, x=x, y=replace(p.y, span=times if only_people else None)) for p in plots]


def _fact_by_fact(table: HumanTable, networks: LabelledTimes, match: Match) -> Plot:
    """A dot for each problem: are the networks slow on the same ones as people?"""
    ties, names = is_tie(match.model.operands), problem_names(match.model, table.operation)
    dots = Series("problems", match.people, match.model.means, networks.colour, "none", "filled")
    series = [
        Series("fitted line", *match.fitted_line(), "muted", "dashed"),
        replace(dots, names=names, hollow=ties.tolist()),
    ]
    x, y = Axis(f"{short_name(table.title)} (ms)"), Axis("networks (steps)")
    return Plot(networks.label, x, y, series, note=networks.note, swatch=networks.colour)


def _measures(source: LabelledTimes, predictor: str) -> list[Cell]:
    size_r, *in_time = effects(source.times, predictor)
    digits, unit, rows = (0, "ms", "people") if source.are_people else (2, "steps", "networks")
    cells = [replace(Quantity.of(effect), text=effect.text(digits, unit)) for effect in in_time]
    over = rows if len(source.times.rows) > 1 else "problems"
    return [short_name(source.label), Quantity.of(size_r), *cells, over]


def _figure(
    sources: Sequence[LabelledTimes],
    plots: Sequence[Plot],
    options: Options,
    credit: str,
    match: Match | None = None,
    networks: Networks | None = None,
) -> Figure:
    """Headed by what they have in common, with all the measures behind Details."""
    traits = []
    for source in sources:
        measure = personal_traits if source.singly else answering_traits
        traits.append((source.subject, measure(source.times, options.predictor)))
    rows = [_measures(source, options.predictor) for source in sources]
    header: list[Cell] = ["Who", "Slows with size (r)", "Slope", "Ties against the rest", "Over"]
    numbers = Table("", [header, *rows], height=1.8 * (len(rows) + 1) + 0.6)
    spoken = (f"{who}: r {r}, slope {slope}, ties {ties}." for who, r, slope, ties, _ in rows)
    details = _METHOD
    if match and not np.isnan((r := match.r()).value):
        details += f" Over the {match.n} problems that both have, their times correlate {r.text()}."
    key = size_effect.key_to(plots)
    title, description = headline(traits, networks), sentences(f"{TITLE}.", *spoken)
    name = "people-and-networks" if networks else "people"
    figure = Figure(name, title, description, row(*plots), credit=credit, key=key)
    if networks:
        caption, settings = f"Networks: {networks.origin}.", networks.settings.record()
        caveat = fitted_caveat(networks.settings)
        figure = replace(figure, caption=caption, settings=settings, caveat=caveat)
    return replace(figure, details=details, detail_panels=numbers)


def show_tables(tables: Sequence[HumanTable], options: Options, remark: str = "") -> Figure:
    """One table of people, several, or one table's groups, on one scale of milliseconds."""
    sources, match = [_people(table) for table in tables], None
    tasks = [people_and_task(tables[0])]
    if len(tables) > 1:
        several_operations = len({table.operation for table in tables}) > 1
        for place, table in enumerate(tables):
            name = short_name(table.title) + (f" ({table.operation})" if several_operations else "")
            colour = charts.series_colour(place)
            sources[place] = replace(sources[place], label=name, colour=colour, subject=f"“{name}”")
        tasks = [f"{table.title}: {table.task}" for table in tables]
        if len({table.task for table in tables}) == 1:
            tasks = [f"All {tables[0].task}"]
    credits = dict.fromkeys(table.credit for table in tables)
    credit = sentences(remark, *(f"{text}." for text in (*tasks, *credits)))
    for source in sources:
        if len(source.times.operands) > MOST_PROBLEMS:
            plot = size_plot(source, options.predictor)
            return Figure("people", TITLE, f"{plot.empty}.", plot, credit=credit)
    if len(tables) == 2 and tables[0].operation == tables[1].operation:
        first, second = sorted(tables, key=lambda table: table.pooled)  # if one pools, both do
        match = match_people(Times(first.operands, first.rt_ms[None]), second)
    return _figure(sources, _plots(sources, options), options, credit, match)


def show_table(table: HumanTable, networks: Networks | str, options: Options) -> Figure:
    """With the networks on the problems that both have, or with a text on why they are to come."""
    if not OPERATIONS[table.operation].learnable:
        return show_tables([table], options, f"No network learns {table.operation}.")
    if not networks or options.arrangement == "alone":
        return show_tables([table], options)
    if isinstance(networks, str):
        alone = show_tables([table], options)
        return replace(alone, content=row(alone.content, awaited(networks)))
    model = match_people(networks.times, table).model
    if not len(model.operands):
        return show_tables([table], options, "The networks know none of these problems.")
    sources = _people(table, model.operands), _networks(networks, model)
    credit = f"{people_and_task(table)}; the networks produce answers. {table.credit}."
    if dropped := len(table.operands) - len(model.operands):
        credit += f" Left out, as the networks never learn them: {counted(dropped, 'problem')}."
    match = match_people(networks.times, table, options.leave_out_ties)
    if options.arrangement != "fit":
        return _figure(sources, _plots(sources, options), options, credit, match, networks)
    plot = _fact_by_fact(table, sources[1], match)
    figure = _figure(sources, [plot], options, credit, match, networks)
    return replace(figure, name="against-people", title=_LIKENESS[effect_word(match.r())])


def show_run(table: HumanTable | None, networks: Networks | str) -> Figure:
    """One student's trials, the networks on the same problems, and what was hard for both."""
    too_few = "Too few trials to say how you did."
    if table is None:
        return Figure("my-times", too_few, too_few, awaited("No trial counts yet", YOU))
    figure = show_table(replace(table, title=YOU), networks, Options())
    if not isinstance(networks, str) and (test := sit_together(table, networks)):
        figure = replace(figure, content=row(figure.content, hard_table(test), weights=(8, 3)))
    title = figure.title if np.isfinite(effects(Times.of_people(table)).slope.low) else too_few
    credit = f"Only right answers to true equations in a usual time are plotted. {figure.credit}"
    return replace(figure, name="my-times", title=title, credit=credit)


def preview_figure(tables: Sequence[HumanTable]) -> Figure:
    """What an import would add."""
    plots = []
    for table in tables[:_MOST_PREVIEWED]:
        kind = f" ({table.format})" if several_formats(tables) else ""
        plots += _plots([replace(_people(table), label=table.operation.title() + kind)], Options())
    description = "; ".join(f"{plot.title}: {plot.note}" for plot in plots)
    key = size_effect.key_to(plots)
    figure = Figure("import", TITLE, f"{TITLE} in the files. {description}.", column(*plots))
    return replace(figure, credit=f"{tables[0].credit}.", key=key)
