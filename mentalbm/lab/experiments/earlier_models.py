"""Train the models that came before the paper's, and compare them with it."""

from collections.abc import Sequence

import numpy as np

from mentalbm.analysis.runner import run_earlier_models
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart
from mentalbm.lab.conditions import COLUMN_NOTES, COLUMNS, Condition, dots
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import GROUP, ListOption, ignore_settings, networks_option
from mentalbm.lab.people import PEOPLE_AXIS, best_fit, default_people, source
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.model.earlier.registry import MODELS, cost_of_learning
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.task import RESULT

PAPERS_RULE = "cd-batch"
COST_NOTE = (
    "Cost: how often activity crossed a link before training stopped, in millions, as a mean over "
    "networks; it is the same on any computer. A model that did not master the table stopped at "
    "its limit. Compare models of one operation: addition has 81 facts and multiplication 64."
)


def cost(model: Condition) -> Estimate:
    """In millions of crossings of a link."""
    costs = [cost_of_learning(each.network) for each in model.group.outcomes]
    return report.over_networks(np.array(costs) / 1e6)


def _work(setup: Setup) -> Steps[Findings]:
    groups = yield from part(run_earlier_models(setup.listed("models"), setup.seeds), 0, 1)
    rows = [
        Condition.of(f"{MODELS[g.code].title} ({g.task.sign})", g, default_people(g))
        for g in groups
    ]
    cells = (
        [
            each.label,
            *each.cells(),
            f"{cost(each).value:,.0f}",
            each.summary.people_r.text(),
            each.warning,
        ]
        for each in rows
    )
    sources = {group.task.operation: source(default_people(group)) for group in groups}
    return Findings(
        " ".join([*_cost_sentence(rows), *_miss_sentences(rows), *_people_sentences(rows)]),
        table(["model", *COLUMNS, "cost", "r with people", "note"], cells),
        (_chart(rows),),
        (
            COLUMN_NOTES,
            COST_NOTE,
            *(each.note for each in sources.values()),
            "A partial table (hollow marks) has times only for the facts that it got right. "
            + report.OWN_CONSTANTS,
        ),
        tuple(sources[operation] for operation in sorted(sources)),
        warning_column=True,
    )


def _cost_sentence(rows: Sequence[Condition]) -> list[str]:
    paper = next((each for each in rows if each.group.code == PAPERS_RULE), None)
    others = [
        f"{cost(each).value / cost(paper).value:,.1f} for {MODELS[each.group.code].title}"
        for each in rows
        if paper and each is not paper and each.group.task.operation == paper.group.task.operation
    ]
    if not others:
        return []
    return [f"Against 1 for the paper's rule, the sums cost {report.listing(others)}."]


def _miss_sentences(rows: Sequence[Condition]) -> list[str]:
    sentences = []
    for each in (row for row in rows if row.summary.partial):
        answers, results = each.group.answers, each.group.task.facts[:, RESULT]
        misses = np.abs(answers / results - 1)[(answers != results) & (answers != NO_ANSWER)]
        how_far = (
            f"; its wrong answers are a median of {percent(np.median(misses))} off"
            if len(misses)
            else ""
        )
        title = MODELS[each.group.code].title
        sentences.append(f"{title} gets only {report.percent_text(each.right)} right{how_far}.")
    return sentences


def _people_sentences(rows: Sequence[Condition]) -> list[str]:
    operations = dict.fromkeys(each.group.task.operation for each in rows)
    return [
        f"For {name}, {best_fit([m for m in rows if m.group.task.operation == name])}."
        for name in operations
    ]


def _chart(rows: Sequence[Condition]) -> Chart:
    measures = (
        ("Accuracy", [each.right for each in rows], report.RIGHT_AXIS),
        ("Cost of learning", [cost(each) for each in rows], Axis("Million crossings", log=True)),
        ("Size effect", [each.summary.size_r for each in rows], report.SHORT_SIZE_R_AXIS),
        ("Fit to people", [each.summary.people_r for each in rows], PEOPLE_AXIS),
    )
    panels = (dots(title, rows, values, y, "Model") for title, values, y in measures)
    return Chart("The paper's rule beside earlier models", tuple(panels))


EXPERIMENT = Experiment(
    name="earlier-models",
    order=80,
    title="Earlier models",
    question="How does the paper's model compare with those that came before it?",
    method="Four ways of learning the same sums in the same network lead from the stochastic "
    "Boltzmann machine to the paper's rule, contrastive divergence (CD). MATHNET and "
    "Brain-State-in-a-Box learn multiplication, as their originals did.",
    options=(
        ListOption(
            "models", ",".join(MODELS), GROUP, "Models", "The models to train.", choices=(*MODELS,)
        ),
        networks_option(5),
    ),
    work=_work,
    prepare=ignore_settings,
    watchable=lambda setup: [MODELS[name] for name in setup.listed("models")],
)
