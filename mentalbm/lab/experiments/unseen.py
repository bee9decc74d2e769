"""Leave facts out of training, then ask for them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.analysis.study import Group
from mentalbm.analysis.summary import PARTIAL
from mentalbm.jobs.steps import Steps
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Chart, percent_axis
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import GROUP, codes_option, networks_option, under_connected
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, train
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.settings import Setting, Settings, Value
from mentalbm.model.task import RESULT

MISSES = ("right", "off by 1", "off by 2", "further", "no answer")


@dataclass(frozen=True)
class Transfer:
    """How well one code's networks answer trained and unseen facts, in percent."""

    code: str
    trained: Estimate
    misses: list[Estimate]  # of the unseen facts, by `MISSES`
    guess: float  # of the unseen facts, by always giving the table's commonest result

    @property
    def unseen(self) -> Estimate:
        return self.misses[0]

    @property
    def partial(self) -> bool:
        return report.is_partial(self.trained)


def transfer(group: Group) -> Transfer:
    trained = np.array([each.network.task.trained for each in group.outcomes])
    answers, results = group.answers, group.task.facts[:, RESULT]
    miss = np.where(answers == NO_ANSWER, 4, np.minimum(np.abs(answers - results), 3))
    return Transfer(
        group.code,
        report.percent_of(group.correct, trained),
        [report.percent_of(miss == kind, ~trained) for kind in range(len(MISSES))],
        report.percent_of(results == np.bincount(results).argmax(), ~trained).value,
    )


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    return settings.updated({"held_out": options["share"]})


def _work(setup: Setup) -> Steps[Findings]:
    (study,) = yield from train([plan(setup, setup.listed("codes"))])
    codes = [transfer(group) for group in study.groups.values()]
    rows = [
        [
            each.code,
            report.percent_text(each.trained),
            report.percent_text(each.unseen, interval=True),
            *map(report.percent_text, each.misses[1:]),
            report.warning(each.partial),
        ]
        for each in codes
    ]
    return Findings(
        _sentence(codes, setup.networks),
        table(["code", "trained right", "unseen right", *MISSES[1:], "note"], rows),
        (_accuracy_chart(codes), _miss_chart(codes)),
        (
            f"{report.INTERVALS} Each seed leaves out other facts, the same for every code. "
            "Guessing is always giving the table's commonest result, scored on the unseen facts.",
            report.PARTIAL_NOTE,
        ),
        warning_column=True,
        caveat=report.tutoring_caveat(study.groups.values()),
    )


def _sentence(codes: list[Transfer], networks: int) -> str:
    best = max(codes, key=lambda each: each.unseen.value)
    lead = "does best, with" if len(codes) > 1 and best.unseen.value else "gets"
    sentence = (
        f"The {best.code} code {lead} {report.percent_text(best.unseen)} of the facts it never "
        f"saw, against {report.percent_text(best.trained)} of those it was trained on"
        f"{f' (a {PARTIAL})' if best.partial else ''}. Guessing gets {percent(best.guess / 100)}"
    )
    if networks < report.FEWEST_NETWORKS:
        return f"{sentence}; there are too few networks to say which codes beat that."
    better = [each.code for each in codes if each.unseen.low > each.guess]
    return f"{sentence}, which is clearly beaten by {report.listing(better or ['no code'])}."


def _accuracy_chart(codes: list[Transfer]) -> Chart:
    partial = [each.code for each in codes if each.partial]
    guessing = percent_axis("Facts right", codes[0].guess, "guessing")
    return Chart(
        "Trained and unseen facts",
        (
            report.code_bars(
                "Trained", {c.code: c.trained for c in codes}, report.RIGHT_AXIS, partial
            ),
            report.code_bars("Never seen", {c.code: c.unseen for c in codes}, guessing, partial),
        ),
    )


def _miss_chart(codes: list[Transfer]) -> Chart:
    partial, y = [c.code for c in codes if c.partial], percent_axis("Unseen facts")
    panels = (
        report.code_bars(name.capitalize(), {c.code: c.misses[kind] for c in codes}, y, partial)
        for kind, name in enumerate(MISSES)
        if kind
    )
    return Chart("How far off are the others?", tuple(panels))


EXPERIMENT = Experiment(
    name="unseen",
    order=40,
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
        networks_option(20),
    ),
    work=_work,
    prepare=_prepare,
    usual=under_connected(),
)
