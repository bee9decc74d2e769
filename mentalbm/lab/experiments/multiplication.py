"""The paper's network on the times tables, beside people who multiplied."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mentalbm.analysis.curves import Times, match_people
from mentalbm.human.builtin import builtin_table
from mentalbm.jobs.steps import Steps
from mentalbm.lab import plots
from mentalbm.lab.conditions import TOO_FEW, Condition, Row, listing
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.measures import SIZE_R, USUAL, fit_to, report
from mentalbm.lab.options import codes_option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import as_supervised, train
from mentalbm.model.earlier.registry import Model
from mentalbm.model.families import create_network

_TYPED = "People (typed)"


def _work(setup: Setup) -> Steps[Findings]:
    rows = yield from train(setup)
    adults, children = map(builtin_table, ("multiplication_soh", "multiplication_children"))
    people = {_TYPED: adults, "Children": children}
    fits = {who: fit_to(f"r with {who.lower()}", table) for who, table in people.items()}
    effects = [its.plot(title, rows) for title, its in {"Size effect": SIZE_R, **fits}.items()]
    ours = (row.curve(match_people(row.group.times, adults).model) for row in rows)
    theirs = replace(Row("Who", _TYPED, "text").curve(Times.of_people(adults)), hollow=())
    curves = (
        plots.line_plot("Networks", plots.SUM, plots.STEPS, ours),
        plots.line_plot(_TYPED, plots.SUM, plots.MILLISECONDS, [theirs]),
    )
    return report(
        headline(rows),
        rows,
        (*USUAL, *fits.values()),
        Chart("Networks against people", effects),
        Chart("Times on the same problems", curves),
        note="Slowing with size covers operands 1 to 9; r with people covers only the problems "
        "that they were given, none of which has a 1.",
        caveat="These networks were taught the answers, which is not the paper's rule.",
        people=people.values(),
    )


def headline(rows: Sequence[Condition]) -> str:
    """For addition, the paper finds that numerosity slows down and that its rivals do not."""
    fair = {row.group.code: row for row in rows if row.fair}
    if not (numerosity := fair.pop("numerosity", None)) or not fair:
        return f"{TOO_FEW}, of numerosity and of a rival"
    slowing = listing(row.label for row in fair.values() if row.slows)
    if numerosity.slows and slowing:
        return f"In multiplication numerosity slows down as numbers grow, but so can {slowing}"
    if numerosity.slows:
        return "As in the paper's addition, only numerosity slows down as numbers grow"
    reversal = "Multiplication reverses the paper's result"
    if slowing:
        return f"{reversal}: {slowing} can slow down as numbers grow, and numerosity does not"
    at_best = numerosity.people_r().high
    if better := listing(row.label for row in fair.values() if row.people_r().low > at_best):
        return f"{reversal}: numerosity fits people worse than {better}"
    return "In multiplication, no code clearly slows down as numbers grow"


EXPERIMENT = Experiment(
    name="multiplication",
    order=100,
    title="Multiplication",
    question="Does the account of addition carry over to the times tables?",
    method="The network is taught the answers to the 81 products, since reading the table teaches "
    "it only part of them. Its reaction times are compared with those of adults and of children. "
    "By default there is one code of each kind.",
    work=_work,
    options=(codes_option("numerosity", "symbolic", "bar"),),
    networks=10,  # they differ much by seed
    prepare=lambda setup: as_supervised(setup.settings).updated({"operation": "multiplication"}),
    watchable=lambda setup: [
        Model(code.title, partial(create_network, code, setup.settings)) for code in setup.codes
    ],
)
