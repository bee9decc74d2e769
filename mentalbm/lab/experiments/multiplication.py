"""The paper's network on the times tables, beside people who multiplied."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from mentalbm.analysis.curves import Times, match_people
from mentalbm.analysis.statistics import Cell, signed
from mentalbm.human.builtin import builtin_table
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Steps
from mentalbm.lab import conditions, plots
from mentalbm.lab.conditions import Condition, compare, listing, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import TEN_NETWORKS, as_supervised, codes_option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network
from mentalbm.model.settings import Settings, Value

PEOPLE = {"People (typed)": "multiplication_soh", "Children": "multiplication_children"}


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    return as_supervised(settings).updated({"operation": "multiplication"})


def _watchable(setup: Setup) -> Iterator[Model]:
    for code in map(setup.code, setup.listed("codes")):
        create = partial(create_network, code, setup.settings)
        yield Model(code.name, code.title, create)


def _fit_cell(people: HumanTable, row: Condition) -> Cell:
    return plots.cell(row.people_r(people), plots.PEOPLE_R)


def _work(setup: Setup) -> Steps[Findings]:
    rows = yield from train(setup)
    tables = {title: builtin_table(name) for title, name in PEOPLE.items()}
    columns = {f"r with {who.lower()}": partial(_fit_cell, table) for who, table in tables.items()}
    title, adults = next(iter(tables.items()))
    fits = [compare("Size effect", rows, plots.SIZE_R, lambda row: row.size_r)] + [
        compare(who, rows, plots.PEOPLE_R, partial(Condition.people_r, people=table))
        for who, table in tables.items()
    ]
    ours = (
        plots.curve(row.label, match_people(row.group.times, adults).model, row.colour, row.partial)
        for row in rows
    )
    theirs = [plots.curve(title, Times.of_people(adults), "text")]
    curves = (
        plots.line_plot("Networks", plots.SUM, plots.STEPS, ours),
        plots.line_plot(title, plots.SUM, plots.MILLISECONDS, theirs),
    )
    figures = (
        f"{row.label} learns {percent_text(row.right)}, slows with size at r = {row.r_text} and "
        f"fits adults at {signed(row.people_r().value)}."
        for row in rows
    )
    return Findings(
        headline(rows),
        f"{' '.join(figures)} Of these, {conditions.best_fit(rows)}.",
        conditions.table("code", rows, {**conditions.COLUMNS, **columns}),
        (Chart("Networks against people", fits), Chart("Times on the same problems", curves)),
        (
            f"{conditions.GRADES} Slowing with size covers operands 1 to 9; r with people covers "
            "only the problems that they were given, none of which has a 1.",
            conditions.PARTIAL_NOTE,
        ),
        "These networks were taught the answers, which is not the paper's rule.",
        [*map(conditions.source, tables.values())],
    )


def headline(rows: Sequence[Condition]) -> str:
    """For addition, the paper finds that numerosity slows down and that its rivals do not."""
    fair = {row.group.code: row for row in rows if row.fair}
    if not (numerosity := fair.pop("numerosity", None)) or not fair:
        return f"{conditions.TOO_FEW[:-1]}, of numerosity and of a rival."
    slowing = listing([row.label for row in fair.values() if row.slows] or [""])
    if numerosity.slows and slowing:
        return f"In multiplication numerosity slows down as numbers grow, but so can {slowing}."
    if numerosity.slows:
        return "As in the paper's addition, only numerosity slows down as numbers grow."
    reversal = "Multiplication reverses the paper's result"
    if slowing:
        return f"{reversal}: {slowing} can slow down as numbers grow, and numerosity does not."
    at_best = numerosity.people_r().high
    if better := [row.label for row in fair.values() if row.people_r().low > at_best]:
        return f"{reversal}: numerosity fits people worse than {listing(better)}."
    return "In multiplication, no code clearly slows down as numbers grow."


EXPERIMENT = Experiment(
    name="multiplication",
    order=100,
    title="Multiplication",
    question="Does the account of addition carry over to the times tables?",
    method="The network is taught the answers to the 81 products, since reading the table teaches "
    "it only part of them. Its reaction times are compared with those of adults and of children. "
    "By default there is one code of each kind.",
    options=(codes_option("numerosity", "symbolic", "bar"), TEN_NETWORKS),
    work=_work,
    prepare=_prepare,
    watchable=_watchable,
)
