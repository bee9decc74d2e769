"""Judge a proposed answer by its free energy, beside producing the answer by settling."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import CodeGroup
from mentalbm.analysis.verdicts import FEWEST_NETWORKS
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Rule
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab import conditions, plots
from mentalbm.lab.conditions import Condition, compare, listing, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import over_networks, percent_of
from mentalbm.lab.options import GROUP, NETWORKS, codes_option, mean_field_only
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Setting, Settings, Value, whole_number
from mentalbm.model.task import FIRST, RESULT, Task, full_table

# Far from the right result the energy climbs so high that it would flatten the valley on a chart.
NEARBY = 3
_OPERANDS = full_table("addition").span(FIRST)


def candidates(task: Task) -> Array:
    """Every number that the result field can show, and so that recall could give."""
    return np.arange(1, task.span(RESULT)[1] + 1)


def energies(network: Network) -> Array:
    """(facts, candidates): the free energy with the operands and that result all held fixed."""
    assert isinstance(network, Inspectable)
    results = candidates(network.task)
    equations = np.repeat(network.task.facts, len(results), axis=0)
    equations[:, RESULT] = np.resize(results, len(equations))
    return network.free_energy(network.layout.encode(equations)).reshape(-1, len(results))


@dataclass(frozen=True, eq=False)
class Landscapes:
    """One code's networks, with their energies. Measures are percentages."""

    group: CodeGroup
    energy: Array  # (networks, facts, candidates)

    @property
    def chosen(self) -> Array:
        """(networks, facts): the candidate of lowest energy."""
        return candidates(self.group.task)[self.energy.argmin(axis=2)]

    def recognised(self) -> Estimate:
        return percent_of(self.chosen == self.group.task.facts[:, RESULT])

    def above_right(self) -> Array:
        """(networks, facts, candidates): the energies, less that of each fact's right result."""
        results = self.group.task.facts[:, RESULT]
        return self.energy - self.energy[:, np.arange(len(results)), results - 1][..., None]

    def rejected(self, split: int) -> float:
        """False results this far from the right one that have the higher energy of the two."""
        task = self.group.task
        false = np.abs(candidates(task) - task.facts[:, RESULT, None]) == split
        return percent_of(self.above_right() > 0, false).value


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    top = candidates(full_table(settings.operation))[-1]
    whole_number(f"In {settings.operation}, the proposed answer", options["proposed"], 1, int(top))
    return mean_field_only(settings, options)


def _work(setup: Setup) -> Steps[Findings]:
    rows = yield from train(setup, share=0.95)
    networks = [outcome.network for row in rows for outcome in row.group.outcomes]
    measured = yield from part(for_each(energies, networks), 0.95, 0.05)
    by_code = zip(rows, np.split(np.array(measured), len(rows)), strict=True)
    found = {row: Landscapes(row.group, energy) for row, energy in by_code}
    task, proposed = networks[0].task, setup["proposed"]
    problem = (setup["first"], setup["second"], None)
    fact, equation = task.fact_index(problem), f"{task.describe(problem)} = {proposed}"
    accepting = {row: int((found[row].chosen[:, fact] == proposed).sum()) for row in rows}
    columns: conditions.Columns = {
        "recalled": lambda row: plots.cell(row.right),
        "recognised": lambda row: plots.cell(found[row].recognised()),
        "rejects if off by 1": lambda row: plots.cell(found[row].rejected(1)),
        "rejects if off by 3": lambda row: plots.cell(found[row].rejected(3)),
        f"accept {equation}": lambda row: f"{accepting[row]} of {row.networks}",
    }
    overall = (
        compare("Recalled", rows, plots.RIGHT, lambda row: row.right),
        compare("Recognised", rows, plots.RIGHT, lambda row: found[row].recognised()),
    )
    widest = max(rows, key=lambda row: abs(found[row].recognised().value - row.right.value))
    truth = "true" if task.facts[fact, RESULT] == proposed else "false"
    return Findings(
        _headline(found) if setup.networks >= FEWEST_NETWORKS else conditions.TOO_FEW,
        f"{widest.label} recognises {percent_text(found[widest].recognised())} of the facts and "
        f"recalls {percent_text(widest.right)}. The {truth} equation {equation} is accepted by "
        f"{sum(accepting.values())} of the {len(networks)} networks.",
        conditions.table("code", rows, columns),
        (_one_equation(f"Is {equation}?", found, fact, proposed), Chart("Over all facts", overall)),
        (
            "A result is recognised, or accepted, if no other has a lower free energy. Rejects: "
            "how often a false result that far off has a higher energy than the right one. "
            f"All results compete, though only those nearby are drawn. {conditions.INTERVALS}",
            "A tutor drills recall and not recognition, so it favours recall. Turn it off to see "
            f"what reading alone stores. {conditions.PARTIAL_NOTE}",
        ),
        conditions.tutoring_caveat(rows),
    )


def _headline(found: Mapping[Condition, Landscapes]) -> str:
    """A gap is clear if the two intervals on show are apart."""
    easier = [row.label for row, its in found.items() if its.recognised().low > row.right.high]
    harder = [row.label for row, its in found.items() if its.recognised().high < row.right.low]
    ways = {"easier": easier, "harder": harder}
    if gaps := [f"{way} for {listing(codes)}" for way, codes in ways.items() if codes]:
        return f"Beside recalling, recognising is {', but '.join(gaps)}."
    return "Recognising is neither clearly easier nor harder than recalling."


def _one_equation(
    title: str, found: Mapping[Condition, Landscapes], fact: int, proposed: int
) -> Chart:
    task = next(iter(found)).group.task
    results, right = candidates(task), int(task.facts[fact, RESULT])
    shown = (results >= min(right - NEARBY, proposed)) & (results <= max(right + NEARBY, proposed))
    valleys, answers = [], []
    for row, its in found.items():
        heights = [*map(over_networks, its.above_right()[:, fact, shown].T)]
        valleys.append(plots.series(row.label, heights, row.colour, results[shown], row.partial))
        given = [Estimate(100 * (row.group.answers[:, fact] == n).mean()) for n in results[shown]]
        answers.append(plots.series(row.label, given, row.colour, partial=row.partial))
    x, y = Axis("Result", whole=True), Axis(f"Free energy, above that of {right}")
    rules = Rule("x", float(proposed), f"proposed: {proposed}"), Rule("y", 0.0)
    problem = task.describe(task.problem(fact))
    recognising = plots.line_plot(f"Recognising {problem}: lower is better", x, y, valleys, rules)
    rows = plots.categories("Result", map(str, results[shown]))
    share = Axis("Networks (%)", plots.PERCENT)
    return Chart(title, (recognising, plots.row_plot(f"Recalling {problem}", rows, share, answers)))


EXPERIMENT = Experiment(
    name="recognition",
    order=110,
    title="Recall or recognise?",
    question="Is it easier to recognise the right answer than to recall it?",
    method="To recall, a network is given the operands and settles on a result. To recognise, it "
    "is given a whole equation, and its free energy says how well that fits what it has learnt. "
    "Trying every result gives a landscape, whose lowest point is the network's choice.",
    options=(
        Setting("first", 7, GROUP, "First operand", "Of the equation to judge.", _OPERANDS),
        Setting("second", 8, GROUP, "Second operand", "Of the equation to judge.", _OPERANDS),
        Setting(
            "proposed",
            14,
            GROUP,
            "Proposed answer",
            "The result to judge, right or wrong.",
            limits=(1, full_table("multiplication").span(RESULT)[1]),
        ),
        codes_option(),
        NETWORKS,
    ),
    work=_work,
    prepare=_prepare,
    offered=False,  # `verification` gives the timed yes or no that people give
)
