"""Leave facts out of training, then ask for them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from mentalbm.analysis.statistics import Cell, Estimate
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Rule
from mentalbm.jobs.steps import Steps
from mentalbm.lab import conditions, plots
from mentalbm.lab.conditions import Condition, compare, listing, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import percent_of
from mentalbm.lab.options import GROUP, NETWORKS, codes_option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.settings import Setting, Settings, Value
from mentalbm.model.task import RESULT

MISSES = {1: "Off by 1", 2: "Off by 2", 3: "Further", 4: "No answer"}
_UNSEEN = Axis("Unseen facts (%)", plots.PERCENT)


def _taught(row: Condition) -> Array:
    """A mask (networks, facts)."""
    return np.array([outcome.network.task.trained for outcome in row.group.outcomes])


def _unseen(row: Condition, miss: int = 0) -> Estimate:
    """The percentage of the unseen facts that are right, or else one of the `MISSES`."""
    distances = np.abs(row.group.answers - row.group.task.facts[:, RESULT]).clip(max=3)
    return percent_of(np.where(row.group.answers == NO_ANSWER, 4, distances) == miss, ~_taught(row))


def _miss_cell(miss: int, row: Condition) -> Cell:
    return plots.cell(_unseen(row, miss).value)


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    return settings.updated({"held_out": options["share"]})


def _work(setup: Setup) -> Steps[Findings]:
    trained = yield from train(setup)
    rows = [replace(row, right=percent_of(row.group.correct, _taught(row))) for row in trained]
    results = rows[0].group.task.facts[:, RESULT]
    guess = percent_of(results == np.bincount(results).argmax(), ~_taught(rows[0]))
    columns: conditions.Columns = {
        "taught facts right": lambda row: plots.cell(row.right.value),
        "unseen right": lambda row: plots.cell(_unseen(row)),
        **{name.lower(): partial(_miss_cell, miss) for miss, name in MISSES.items()},
    }
    guessing = [Rule("x", guess.value, "guessing")]
    rights = (
        compare("Taught", rows, plots.RIGHT, lambda row: row.right),
        compare("Never seen", rows, plots.RIGHT, _unseen, rules=guessing),
    )
    misses = [compare(MISSES[miss], rows, _UNSEEN, partial(_unseen, miss=miss)) for miss in MISSES]
    better = listing([row.label for row in rows if _unseen(row).low > guess.value] or ["No code"])
    best = max(rows, key=lambda row: _unseen(row).value)
    return Findings(
        f"{better} can clearly beat guessing on facts that were never taught."
        if setup.networks >= FEWEST_NETWORKS
        else conditions.TOO_FEW,
        f"{best.label} gets {percent_text(_unseen(best))} of the facts it never saw, against "
        f"{percent_text(best.right)} of those it was taught. Guessing gets {percent_text(guess)}.",
        conditions.table("code", rows, columns),
        (Chart("Taught and unseen facts", rights), Chart("How far off are the others?", misses)),
        (
            f"{conditions.INTERVALS} Each network leaves out other facts, the same for every code. "
            "Guessing is always giving the table's commonest result, scored on the unseen facts.",
            conditions.PARTIAL_NOTE,
        ),
        conditions.tutoring_caveat(rows),
    )


EXPERIMENT = Experiment(
    name="unseen",
    order=65,
    title="Unseen facts",
    question="Can a network answer facts that it was never taught?",
    method="Some facts are left out of training, both orders together, so that 3 + 5 cannot give "
    "5 + 3 away. Then the networks are asked for them. A network that has only memorised does "
    "no better than guessing.",
    options=(
        Setting(
            "share",
            0.2,
            GROUP,
            "Facts left out",
            "Share of the facts that is never trained.",
            limits=(0.05, 0.9),
        ),
        codes_option(),
        NETWORKS,
    ),
    work=_work,
    prepare=_prepare,
)
