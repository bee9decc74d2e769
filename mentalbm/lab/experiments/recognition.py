"""Judge a proposed answer by its free energy, beside producing the answer by settling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Plot, Rule
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab import plots
from mentalbm.lab.conditions import TOO_FEW, Condition, listing, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import over_networks, percent_of
from mentalbm.lab.measures import Measure, TableColumn, report
from mentalbm.lab.options import codes_option, option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Settings, whole_number
from mentalbm.model.task import FIRST, RESULT, full_table

# Far from the right result the energy climbs so high that it would flatten the valley on a chart.
NEARBY = 3
_OPERANDS = full_table("addition").span(FIRST)
_RESULTS = 1, full_table("multiplication").span(RESULT)[1]


def energies(network: Network) -> Array:
    """(facts, results from 1 up): the free energy with the operands and that result held fixed."""
    assert isinstance(network, Inspectable)
    results = np.arange(1, network.task.span(RESULT)[1] + 1)
    equations = np.repeat(network.task.facts, len(results), axis=0)
    equations[:, RESULT] = np.resize(results, len(equations))
    return network.free_energy(network.layout.encode(equations)).reshape(-1, len(results))


@dataclass(frozen=True, eq=False, kw_only=True)
class Landscapes(Condition):
    energy: Array  # (networks, facts, results)

    @property
    def chosen(self) -> Array:
        """(networks, facts): the result of lowest energy."""
        return self.energy.argmin(axis=2) + 1

    @property
    def above_right(self) -> Array:
        """The energies, less that of each fact's right result."""
        right = self.group.task.facts[:, RESULT]
        return self.energy - self.energy[:, np.arange(len(right)), right - 1][..., None]

    def recognised(self) -> Estimate:
        return percent_of(self.chosen == self.group.task.facts[:, RESULT])

    def rejected(self, split: int) -> Estimate:
        """False results this far from the right one that have the higher energy of the two."""
        misses = np.arange(self.energy.shape[2]) + 1 - self.group.task.facts[:, RESULT, None]
        return percent_of(self.above_right > 0, np.abs(misses) == split)


def _prepare(setup: Setup) -> Settings:
    operation = setup.settings.operation
    top = full_table(operation).span(RESULT)[1]
    whole_number(f"In {operation}, the proposed answer", setup["proposed"], 1, top)
    return setup.settings


def _work(setup: Setup) -> Steps[Findings]:
    codes = yield from train(setup, share=0.95)
    networks = [network for code in codes for network in code.group.networks]
    measured = yield from part(for_each(energies, networks), 0.95, 0.05)
    by_code = zip(codes, np.split(np.array(measured), len(codes)), strict=True)
    rows = [Landscapes(**vars(code), energy=energy) for code, energy in by_code]
    task, proposed = networks[0].task, setup["proposed"]
    problem = (setup["first"], setup["second"], None)
    fact, equation = task.fact_index(problem), f"{task.describe(problem)} = {proposed}"
    accepting = {row: (row.chosen[:, fact] == proposed).sum() for row in rows}
    recalled = Measure("recalled", lambda row: row.right)
    recognised = Measure("recognised", Landscapes.recognised)
    rejects = (
        Measure(f"rejects if off by {split}", partial(Landscapes.rejected, split=split), brief=True)
        for split in (1, 3)
    )
    accept = TableColumn(f"accept {equation}", lambda row: f"{accepting[row]} of {row.networks}")
    overall = recalled.plot("Recalled", rows), recognised.plot("Recognised", rows)
    return report(
        _headline(rows) if setup.networks >= FEWEST_NETWORKS else TOO_FEW,
        rows,
        (recalled, recognised, *rejects, accept),
        Chart(f"Is {equation}?", _one_equation(rows, fact, proposed)),
        Chart("Over all facts", overall),
        note="A result is recognised, or accepted, if no other has a lower free energy. Rejects: "
        "how often a false result that far off has a higher energy than the right one. All results "
        "compete, though only those nearby are drawn. A tutor drills recall and not recognition, "
        "so it favours recall. Turn it off to see what reading alone stores.",
        caveat=tutoring_caveat(rows),
    )


def _headline(rows: Sequence[Landscapes]) -> str:
    """A gap is clear if the two intervals on show are apart."""
    easier = listing(row.label for row in rows if row.recognised().low > row.right.high)
    harder = listing(row.label for row in rows if row.recognised().high < row.right.low)
    ways = {"easier": easier, "harder": harder}
    if gaps := [f"{way} for {codes}" for way, codes in ways.items() if codes]:
        return f"Beside recalling, recognising is {', but '.join(gaps)}"
    return "Recognising is neither clearly easier nor harder than recalling"


def _one_equation(rows: Sequence[Landscapes], fact: int, proposed: int) -> tuple[Plot, Plot]:
    task = rows[0].group.task
    right, problem = int(task.facts[fact, RESULT]), task.describe(task.problem(fact))
    near = np.clip([right - NEARBY, right + NEARBY, proposed], 1, task.span(RESULT)[1])
    shown, valleys, answers = np.arange(near.min(), near.max() + 1), [], []
    for row in rows:
        heights = [*map(over_networks, row.above_right[:, fact, shown - 1].T)]
        valleys.append(row.line(heights, shown))
        given = row.group.answers[:, fact]
        answers.append(row.line([Estimate(100 * (given == result).mean()) for result in shown]))
    x, y = Axis("Result", whole=True), Axis(f"Free energy, above that of {right}")
    rules = Rule("x", float(proposed), f"proposed: {proposed}"), Rule("y", 0.0)
    results = plots.categories("Result", map(str, shown))
    share = Axis("Networks (%)", plots.PERCENT)
    return (
        plots.line_plot(f"Recognising {problem}: lower is better", x, y, valleys, rules),
        plots.row_plot(f"Recalling {problem}", results, share, answers),
    )


EXPERIMENT = Experiment(
    name="recognition",
    order=110,
    title="Recall or recognise?",
    question="Is it easier to recognise the right answer than to recall it?",
    method="To recall, a network is given the operands and settles on a result. To recognise, it "
    "is given a whole equation, and its free energy says how well that fits what it has learnt. "
    "Trying every result gives a landscape, whose lowest point is the network's choice.",
    work=_work,
    options=(
        option("first", 7, "First operand", "Of the equation to judge.", _OPERANDS),
        option("second", 8, "Second operand", "Of the equation to judge.", _OPERANDS),
        option("proposed", 14, "Proposed answer", "The result to judge, right or wrong.", _RESULTS),
        codes_option(),
    ),
    prepare=_prepare,
    mean_field_only=True,
    offered=False,  # `verification` gives the timed yes or no that people give
)
