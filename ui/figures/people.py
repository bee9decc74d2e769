"""The figures of the People page. They take a moment to compute, so a worker builds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis.curves import MOST_PROBLEMS, MOST_RESAMPLED, Times, match_people
from mentalbm.analysis.effects import Networks, agreement, effects, narrowed, people_effects
from mentalbm.analysis.own_effects import OwnEffects
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.analysis.summary import describe_people, people_and_task
from mentalbm.charts import Axis, Figure, Group, Plot, Series, column, row
from mentalbm.human.table import HumanTable, several_formats
from mentalbm.human.timed_test.run import Run
from mentalbm.model.codes import Code
from mentalbm.model.operations import OPERATIONS

from ..style.theme import series_colour
from . import size_effect
from .naming import code_colour, code_title, counted, fitted_caveat, sentences
from .size_effect import TITLE, LabelledTimes, code_label, size_axis, size_series

ARRANGEMENTS = {"beside": "Side by side", "overlay": "On one plot", "alone": "People alone"}
NETWORKS, GROUPS = "", "\0groups"  # what a table is compared with, besides other tables' names
_YOU = "You"  # not the nickname, which would reach projectors and exported files
_MEASURES = ("Slows with size (r)", "Slope", "Ties against the rest", "Like people (r)")
_WITHOUT_TIES = "The r and the slope leave out ties."
_MOST_PREVIEWED = 3
_TOO_FEW = "too few trials"
_LONGEST_IN_TABLE = 28  # characters of a name


@dataclass(frozen=True)
class Options:
    arrangement: str = "beside"
    predictor: str = "sum"
    leave_out_ties: bool = False
    against: str = NETWORKS


@dataclass(frozen=True, eq=False)
class Shown:
    figure: Figure
    numbers: Sequence[Sequence[str]] = ()  # a row for each measure, under a row of names


@dataclass(frozen=True)
class _Column:
    """The _MEASURES of people or of networks. A text stands in for an estimate."""

    name: str
    cells: Sequence[Estimate | str]
    unit: str = "ms"  # of the slope and the tie effect
    digits: int = 0  # of the same two
    resampled: str = "people"  # what its intervals are over

    @staticmethod
    def of_networks(code: Code, *cells: Estimate) -> "_Column":
        return _Column(code_title(code), cells, "steps", 2, "networks")

    @property
    def has_interval(self) -> bool:
        return any(isinstance(cell, Estimate) and np.isfinite(cell.low) for cell in self.cells)

    def texts(self) -> list[str]:
        r, time = (2, ""), (self.digits, self.unit)
        formats = zip(self.cells, (r, time, time, r), strict=False)
        return [cell if isinstance(cell, str) else cell.text(*how) for cell, how in formats]

    def finding(self) -> str:
        measured = zip(_MEASURES, self.texts(), strict=False)
        return f"{self.name}: {'; '.join(f'{name.lower()}: {text}' for name, text in measured)}."


def short_name(name: str) -> str:
    return name if len(name) <= _LONGEST_IN_TABLE else name[: _LONGEST_IN_TABLE - 1] + "…"


def _shown(
    name: str,
    content: Plot | Group,
    columns: list[_Column],
    credit: str,
    key: list[Series],
    networks: Networks | None = None,
) -> Shown:
    """The page has the columns in a table, and an export has them in its caption."""
    over = " or ".join(dict.fromkeys(each.resampled for each in columns if each.has_interval))
    brackets = f"Brackets are 95% intervals over {over}." if over else ""
    findings = sentences(*(each.finding() for each in columns), _WITHOUT_TIES, brackets)
    figure = Figure(name, TITLE, f"{TITLE}. {findings}", content, findings, credit, key)
    if networks:
        settings, caption = networks.settings, f"{findings} Networks: {networks.origin}."
        figure = replace(
            figure, caption=caption, settings=settings.record(), caveat=fitted_caveat(settings)
        )
    corner = f"[95% over {over}]" if over else ""
    measures = [f"{name}, no ties" for name in _MEASURES[:2]] + list(_MEASURES[2:])
    named = ([short_name(each.name), *each.texts()] for each in columns)
    return Shown(figure, list(zip([corner, *measures], *named, strict=False)))


def _key(times: Sequence[Times], ties: bool, fit: bool = True) -> list[Series]:
    band = any(len(each.rows) > 1 for each in times)
    wanted = {size_effect.BAND_KEY: band, size_effect.FIT_KEY: fit, size_effect.TIES_KEY: ties}
    return [entry for entry, drawn in wanted.items() if drawn]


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
    note = f"{percent(networks.accuracy)} right; {_named(networks)}"
    x, y = size_axis(options.predictor), size_effect.STEPS
    plot = Plot(source.label, x, y, note=note, swatch=source.colour)
    if np.isnan(times.rows).all():
        return replace(plot, empty="No right answer to these problems")
    return replace(plot, series=size_series(source, options.predictor))


def _people_plot(table: HumanTable, options: Options) -> Plot:
    plot = size_effect.people_plot(table, options.predictor, options.leave_out_ties)
    return replace(plot, x=_size_axis([table], options.predictor), note=_how_many(table))


def _side_by_side(*plots: Plot) -> Group:
    """In a row, over the same sizes."""
    sizes = np.concatenate([np.empty(0), *(series.x for plot in plots for series in plot.series)])
    span = (float(sizes.min()), float(sizes.max())) if len(sizes) else None
    return row(*(replace(plot, x=replace(plot.x, span=span)) for plot in plots))


def _how_many(table: HumanTable, comma: str = "; ") -> str:
    people = {None: "Means", 1: "1 person"}.get(table.people, f"{table.people} people")
    return f"{people}{comma}{counted(len(table.operands), 'problem')}"


def _band_note(table: HumanTable) -> str:
    """What the band is over, or why there is none."""
    if table.by_person is None:
        return "The table holds only means, so people have no band."
    if len(table.by_person) > MOST_RESAMPLED:
        return f"Over {MOST_RESAMPLED:,} people get no band."
    if len(table.by_person) == 1:
        return "One person has no band."
    return "The people's band is a 95% interval over them."


def _draws_ties(times: Times, options: Options) -> bool:
    return len(times.ties().operands) > 0 and not options.leave_out_ties


def _people_alone(table: HumanTable, options: Options, remark: str = "") -> Shown:
    plot = _people_plot(table, options)
    credit = sentences(remark, f"{people_and_task(table)}. {table.credit}.")
    if len(table.operands) > MOST_PROBLEMS:
        return Shown(Figure("people", TITLE, f"{plot.empty}.", plot, credit=credit))
    times = Times.of_people(table)
    columns = [_Column(table.title, people_effects(times, options.predictor))]
    key = _key([times], _draws_ties(times, options))
    return _shown("people", plot, columns, f"{credit} {_band_note(table)}", key)


def show_table(table: HumanTable, networks: Networks | None, options: Options) -> Shown:
    """A table of people, with the networks on the problems that both have."""
    if not OPERATIONS[table.operation].learnable:
        return _people_alone(table, options, f"No network learns {table.operation}.")
    if networks is None or options.arrangement == "alone":
        return _people_alone(table, options)
    model, predictor = match_people(networks.times, table).model, options.predictor
    if not len(model.operands):
        return _people_alone(table, options, "The networks know none of these problems.")
    whole, table = table, narrowed(table, model.operands)
    overlay = options.arrangement == "overlay"
    content: Plot | Group
    if overlay:
        theirs = LabelledTimes.of_people(table, options.leave_out_ties)
        content = Plot(
            "People and networks", size_axis(predictor), size_effect.Z_SCORES,
            size_effect.overlay_series([theirs, _labelled(networks, model, options)], predictor),
            note=f"Each on its own scale. {_how_many(table)}. {_named(networks)}.", legend=True,
        )  # fmt: skip
    else:
        plots = _people_plot(table, options), _networks_plot(networks, model, options)
        content = _side_by_side(*plots)
    people = Times.of_people(table)
    match = match_people(networks.times, table, options.leave_out_ties)
    columns = [
        _Column(
            table.title, [*people_effects(people, predictor), f"over {counted(match.n, 'problem')}"]
        ),
        _Column.of_networks(networks.code, *effects(model, predictor), match.r()),
    ]
    credit = f"{describe_people(table)} {table.credit}. {_band_note(table)}"
    if dropped := len(whole.operands) - len(table.operands):
        credit += f" Left out, as the networks never learn them: {counted(dropped, 'problem')}."
    key = _key([people, model], _draws_ties(people, options), fit=not overlay)
    return _shown("people-and-networks", content, columns, credit, key, networks)


def show_tables(tables: Sequence[HumanTable], options: Options, name: str = "people") -> Shown:
    """Several tables of people, or one table's groups, on one scale of milliseconds."""
    if options.arrangement == "alone":
        return _people_alone(tables[0], options)
    if large := [table for table in tables if len(table.operands) > MOST_PROBLEMS]:
        return _people_alone(large[0], options)
    sources = [
        replace(LabelledTimes.of_people(table, options.leave_out_ties), colour=series_colour(place))
        for place, table in enumerate(tables)
    ]
    overlay, predictor = options.arrangement == "overlay", options.predictor
    x = _size_axis(tables, predictor)
    content: Plot | Group
    if overlay:
        counts = "; ".join(f"{short_name(each.title)}: {_how_many(each, ', ')}" for each in tables)
        series = size_effect.overlay_series(sources, predictor, z_scores=False)
        content = Plot(TITLE, x, size_effect.MILLISECONDS, series, note=counts, end_labels=True)
    else:
        drawn = [size_series(source, predictor) for source in sources]
        y = replace(size_effect.MILLISECONDS, span=_span([s for each in drawn for s in each]))
        plots = (
            Plot(table.title, x, y, series, note=_how_many(table), swatch=source.colour)
            for table, source, series in zip(tables, sources, drawn, strict=True)
        )
        content = _side_by_side(*plots)
    times = [Times.of_people(table) for table in tables]
    columns = [
        _Column(table.title, people_effects(its, predictor))
        for table, its in zip(tables, times, strict=True)
    ]
    credit = sentences(_agreement(tables), *_sources(tables))
    key = _key(times, any(_draws_ties(each, options) for each in times), fit=not overlay)
    if overlay and len(tables) > size_effect.MOST_BANDS:
        key = [each for each in key if each is not size_effect.BAND_KEY]
    return _shown(name, content, columns, credit, key)


def show_groups(table: HumanTable, options: Options) -> Shown:
    roster = table.roster
    if not roster or options.arrangement == "alone":
        return _people_alone(table, options)
    groups = [
        replace(table.with_roster(roster.only_group(group)), title=group)
        for group in roster.group_names
    ]
    return show_tables(groups, options, "groups")


def _span(series: Sequence[Series]) -> tuple[float, float] | None:
    parts = [part for each in series for part in (each.y, each.low, each.high) if part is not None]
    values = np.concatenate([np.empty(0), *parts])
    return None if np.isnan(values).all() else (np.nanmin(values), np.nanmax(values))


def _agreement(tables: Sequence[HumanTable]) -> str:
    if len(tables) != 2 or tables[0].operation != tables[1].operation:
        return ""
    match = agreement(*tables)
    if np.isnan((r := match.r()).value):
        return ""
    return f"Over the {match.n} problems that both have, their times correlate {r.text()}."


def _sources(tables: Sequence[HumanTable]) -> list[str]:
    """What the people did, said once if they all did the same, and each credit once."""
    tasks = [f"{table.title}: {table.task}." for table in tables]
    if len({table.task for table in tables}) == 1:
        tasks = [f"All {tables[0].task}."]
    return [*tasks, *dict.fromkeys(f"{table.credit}." for table in tables)]


def _trials_plot(own: OwnEffects) -> Plot:
    def dots(label: str, part: Times) -> Series:
        names = size_effect.problem_names(part, "addition")
        return Series(label, part.sizes(), part.means, line="none", marker="filled", names=names)

    trials, count = Times(own.operands, own.rt_ms[None]), len(own.rt_ms)
    ties = replace(dots("ties", trials.ties()), marker="hollow")
    series = [dots("trials", trials.without_ties()), ties]
    if own.slope:
        _, fit, *_ = size_series(LabelledTimes(_YOU, "text", trials, "addition"), "sum")
        series.insert(0, fit)
    return Plot(
        _YOU, size_axis("sum"), size_effect.MILLISECONDS, series if count else [],
        note=f"{counted(count, 'trial')}, a dot for each", swatch="text",
        empty="" if count else "No trial counts yet",
    )  # fmt: skip


def show_run(run: Run, own: OwnEffects, networks: Networks | None) -> Shown:
    """One student's trials, and the networks on the problems of the same form."""
    found = [each or _TOO_FEW for each in (own.size_r, own.slope, own.tie_effect)]
    columns, plots = [_Column(_YOU, found, resampled="trials")], [_trials_plot(own)]
    credit = "Only right answers to true equations count."
    if networks:
        model = networks.times.shared_with(np.array([(item.a, item.b) for item in run.items]))
        plots.append(_networks_plot(networks, model, Options()))
        columns.append(_Column.of_networks(networks.code, *effects(model)))
        credit += " You verified answers; the networks produce them."
    key = _key([networks.times] if networks else [], ties=True)
    return _shown("my-times", _side_by_side(*plots), columns, credit, key, networks)


def preview_figure(tables: Sequence[HumanTable]) -> Figure:
    """What an import would add."""
    plots = []
    for table in tables[:_MOST_PREVIEWED]:
        title = table.operation.capitalize() + f" ({table.format})" * several_formats(tables)
        plots.append(replace(_people_plot(table, Options()), title=title))
    description = "; ".join(f"{plot.title}: {plot.note}" for plot in plots)
    return Figure(
        "import", TITLE, f"{TITLE} in the files. {description}.", column(*plots),
        credit=f"{tables[0].credit}.", key=_key([Times.of_people(t) for t in tables], ties=True),
    )  # fmt: skip
