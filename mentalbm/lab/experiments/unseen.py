"""Leave facts out of training, then ask for them."""

from functools import partial

import numpy as np

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Rule
from mentalbm.jobs.steps import Steps
from mentalbm.lab import plots
from mentalbm.lab.conditions import TOO_FEW, Condition, listing, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import percent_of
from mentalbm.lab.measures import Measure, report
from mentalbm.lab.options import codes_option, option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.task import RESULT


def _taught(row: Condition) -> Array:
    """A mask (networks, facts)."""
    return np.array([network.task.trained for network in row.group.networks])


def _unseen(row: Condition, miss: int = 0) -> Estimate:
    """The percentage of the unseen facts that are right, or else one of the `_MISSES`."""
    distances = np.abs(row.group.answers - row.group.task.facts[:, RESULT]).clip(max=3)
    return percent_of(np.where(row.group.answers == NO_ANSWER, 4, distances) == miss, ~_taught(row))


_TAUGHT = Measure("taught facts right", lambda row: row.right, brief=True)
_UNSEEN = Measure("unseen right", _unseen)
_MISSES = [
    Measure(name, partial(_unseen, miss=miss), Axis("Unseen facts (%)", plots.PERCENT), brief=True)
    for miss, name in enumerate(("off by 1", "off by 2", "further", "no answer"), start=1)
]


def _work(setup: Setup) -> Steps[Findings]:
    codes = yield from train(setup)
    rows = [Condition.of("Code", row.label, row.colour, row.group, _taught(row)) for row in codes]
    results = rows[0].group.task.facts[:, RESULT]
    guess = percent_of(results == np.bincount(results).argmax(), ~_taught(rows[0]))
    guessing = [Rule("x", guess.value, "guessing")]
    rights = _TAUGHT.plot("Taught", rows), _UNSEEN.plot("Never seen", rows, guessing)
    misses = [miss.plot(miss.heading.capitalize(), rows) for miss in _MISSES]
    better = listing(row.label for row in rows if _unseen(row).low > guess.value) or "No code"
    headline = f"{better} can clearly beat guessing on facts that were never taught"
    return report(
        headline if setup.networks >= FEWEST_NETWORKS else TOO_FEW,
        rows,
        (_TAUGHT, _UNSEEN, *_MISSES),
        Chart("Taught and unseen facts", rights),
        Chart("How far off are the others?", misses),
        note="Each network leaves out other facts, the same for every code. Guessing is always "
        f"giving the table's commonest result, which gets {percent_text(guess)} of those.",
        caveat=tutoring_caveat(rows),
    )


EXPERIMENT = Experiment(
    name="unseen",
    order=65,
    title="Unseen facts",
    question="Can a network answer facts that it was never taught?",
    method="Some facts are left out of training, both orders together, so that 3 + 5 cannot give "
    "5 + 3 away. Then the networks are asked for them. A network that has only memorised does "
    "no better than guessing.",
    work=_work,
    options=(
        option("share", 0.2, "Facts left out", "The share that is never trained.", (0.05, 0.9)),
        codes_option(),
    ),
    prepare=lambda setup: setup.settings.updated({"held_out": setup["share"]}),
)
