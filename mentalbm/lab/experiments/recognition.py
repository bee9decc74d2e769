"""Judge a proposed answer by its free energy, beside producing the answer by settling."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.statistics import Estimate
from mentalbm.analysis.study import Group
from mentalbm.arrays import Array
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel, Series, numbers, percent_axis
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    GROUP,
    codes_option,
    mean_field_only,
    networks_option,
    under_connected,
)
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, train
from mentalbm.model.protocol import Inspectable, Network
from mentalbm.model.settings import Setting, Settings, Value, whole_number
from mentalbm.model.task import FIRST, RESULT, Task, full_table

# Far from the right result the energy climbs so high that it would flatten the valley on a chart.
NEARBY = 3
_TUTOR_NOTE = (
    "The tutor drills recall and not recognition, which favours recall in tutored networks. "
    "With tutor_epochs=0 you see what reading alone stores."
)


def candidates(task: Task) -> Array:
    """Every number that the result field can show, and so that recall could give."""
    return np.arange(1, task.span(RESULT)[1] + 1)


def energies(network: Network) -> Array:
    """(facts, candidates): the free energy with the operands and that result all clamped."""
    assert isinstance(network, Inspectable)
    results = candidates(network.task)
    equations = np.repeat(network.task.facts, len(results), axis=0)
    equations[:, RESULT] = np.resize(results, len(equations))
    return network.free_energy(network.layout.encode(equations)).reshape(-1, len(results))


@dataclass(frozen=True, eq=False)
class Judge:
    """One code's networks, with their energies. Measures are percentages."""

    group: Group
    energy: Array  # (networks, facts, candidates)

    @property
    def chosen(self) -> Array:
        """(networks, facts): the candidate of lowest energy."""
        return candidates(self.group.task)[self.energy.argmin(axis=2)]

    @property
    def recognises(self) -> Array:
        return self.chosen == self.group.task.facts[:, RESULT]

    def recalled(self) -> Estimate:
        return report.percent_of(self.group.correct)

    def recognised(self) -> Estimate:
        return report.percent_of(self.recognises)

    def gain(self) -> Estimate:
        return report.percent_of(self.recognises.astype(int) - self.group.correct)

    def above_right(self) -> Array:
        """(networks, facts, candidates): the energies, less that of each fact's right result."""
        results = self.group.task.facts[:, RESULT]
        return self.energy - self.energy[:, np.arange(len(results)), results - 1][..., None]

    def rejected(self, split: int) -> Estimate:
        """False results this far from the right one that have the higher energy of the two."""
        task = self.group.task
        false = np.abs(candidates(task) - task.facts[:, RESULT, None]) == split
        return report.percent_of(self.above_right()[:, false] > 0)


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    top = candidates(full_table(settings.operation))[-1]
    whole_number(f"In {settings.operation}, the proposed answer", options["proposed"], 1, int(top))
    return mean_field_only(settings, options)


def _work(setup: Setup) -> Steps[Findings]:
    (study,) = yield from train([plan(setup, setup.listed("codes"))], share=0.95)
    networks = [each.network for each in study.outcomes]
    measured = yield from part(for_each(energies, networks), 0.95, 0.05)
    by_code = np.split(np.array(measured), len(study.groups))
    judges = {g.code: Judge(g, e) for g, e in zip(study.groups.values(), by_code, strict=True)}
    task, proposed = networks[0].task, setup["proposed"]
    problem = (setup["first"], setup["second"], None)
    fact, equation = task.fact_index(problem), f"{task.describe(problem)} = {proposed}"
    accepting = {c: int((judge.chosen[:, fact] == proposed).sum()) for c, judge in judges.items()}
    partial = [code for code, judge in judges.items() if report.is_partial(judge.recalled())]
    rows = (
        [
            code,
            report.percent_text(judge.recalled(), interval=True),
            report.percent_text(judge.recognised(), interval=True),
            *(report.percent_text(judge.rejected(split)) for split in (1, 3)),
            f"{accepting[code]} of {setup.networks}",
            report.warning(code in partial),
        ]
        for code, judge in judges.items()
    )
    header = ["code", "recalled", "recognised", "rejects ±1", "rejects ±3", f"accept {equation}"]
    tutored = report.tutoring_caveat(study.groups.values())
    truth = "true" if task.facts[fact, RESULT] == proposed else "false"
    return Findings(
        f"{_sentence(judges, setup.networks)} The {truth} equation {equation} is accepted by "
        f"{sum(accepting.values())} of the {len(study.outcomes)} networks.",
        table([*header, "note"], rows),
        (_landscape_chart(judges, fact, proposed, partial), _table_chart(judges)),
        (
            "A result is recognised, or accepted, if no other has a lower free energy. Rejects: "
            "how often a false result that far off has a higher energy than the right one. "
            "All results compete, though the chart shows only those nearby. " + report.INTERVALS,
            report.PARTIAL_NOTE,
            *([_TUTOR_NOTE] if tutored else []),
        ),
        warning_column=True,
        caveat=tutored,
    )


def _sentence(judges: dict[str, Judge], networks: int) -> str:
    gains = {code: judge.gain() for code, judge in judges.items()}
    widest = max(gains, key=lambda code: abs(gains[code].value))
    gap = (
        f"the {widest} code recognises {report.percent_text(judges[widest].recognised())} of the "
        f"facts and recalls {report.percent_text(judges[widest].recalled())}."
    )
    if networks < report.FEWEST_NETWORKS:
        return f"There are too few networks to say, but {gap}"
    easier = [code for code, gain in gains.items() if gain.low > 0]
    harder = [code for code, gain in gains.items() if gain.high < 0]
    verdict = f"Recognising is clearly easier for {report.listing(easier or ['no code'])}"
    verdict += f", and harder for {report.listing(harder)}" if harder else ""
    return f"{verdict}; {'at the widest, ' if len(judges) > 1 else ''}{gap}"


def _landscape_chart(
    judges: dict[str, Judge], fact: int, proposed: int, partial: list[str]
) -> Chart:
    task = next(iter(judges.values())).group.task
    results, right = candidates(task), int(task.facts[fact, RESULT])
    shown = (results >= min(right - NEARBY, proposed)) & (results <= max(right + NEARBY, proposed))
    results = results[shown]
    landscapes, answers = [], []
    for code, judge in judges.items():
        title, flags = report.title_of(code), [code in partial] * len(results)
        heights = [report.over_networks(each) for each in judge.above_right()[:, fact, shown].T]
        landscapes.append(Series.of(title, heights, results, code, flags))
        answers.append(numbers(100 * (judge.group.answers[:, fact] == n).mean() for n in results))
    x = Axis("Result", reference=float(proposed), reference_label=f"proposed: {proposed}")
    height = Axis(f"Free energy, above that of {right}", reference=0)
    return Chart(
        f"Is {task.describe(task.problem(fact))} = {proposed}?",
        (
            Panel("lines", "Recognising: lower fits better", x, height, tuple(landscapes)),
            Panel(
                "heat map",
                "Recalling: the answer given",
                Axis("Result", categories=tuple(map(str, results))),
                report.code_axis(reversed(judges)),
                cells=tuple(reversed(answers)),
                colour=percent_axis("Networks"),
            ),
        ),
    )


def _table_chart(judges: dict[str, Judge]) -> Chart:
    recalled = {code: judge.recalled() for code, judge in judges.items()}
    recognised = {code: judge.recognised() for code, judge in judges.items()}
    return Chart(
        "Over all facts",
        (
            report.code_bars("Recalled", recalled, report.RIGHT_AXIS),
            report.code_bars("Recognised", recognised, report.RIGHT_AXIS),
        ),
    )


_OPERANDS = full_table("addition").span(FIRST)

EXPERIMENT = Experiment(
    name="recognition",
    order=60,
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
        networks_option(10),
    ),
    work=_work,
    prepare=_prepare,
    usual=under_connected(),
)
