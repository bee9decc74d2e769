"""Train the models that came before the paper's, and compare them with it."""

from collections.abc import Iterator, Sequence

import numpy as np

from mentalbm.analysis.runner import run_earlier_models
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.charts import Axis
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import conditions, plots
from mentalbm.lab.conditions import Condition, compare, listing, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import over_networks
from mentalbm.lab.options import GROUP, NETWORKS, ListOption, ignore_settings
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.earlier.registry import MODELS, cost_of_learning
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.task import RESULT

PAPERS_RULE = "cd-batch"
_COST = Axis("Million crossings", log=True)
_COST_NOTE = (
    "Cost: how often activity crossed a link before training stopped, in millions; it is the same "
    "on any computer. A model that did not learn the table stopped at its limit. Compare models of "
    "one operation: addition has 81 facts and multiplication 64."
)


def cost(model: Condition) -> Estimate:
    """In millions of crossings of a link. Costs are skewed, so this is their geometric mean."""
    costs = [cost_of_learning(outcome.network) / 1e6 for outcome in model.group.outcomes]
    logs = over_networks(np.log(costs))
    return Estimate(*np.exp([logs.value, logs.low, logs.high]).tolist())


def _work(setup: Setup) -> Steps[Findings]:
    groups = yield from part(run_earlier_models(setup.listed("models"), setup.seeds), 0, 1)
    rows = [Condition.of(f"{MODELS[its.code].title} ({its.task.sign})", its) for its in groups]
    by_operation: dict[str, list[Condition]] = {}
    for row in rows:
        by_operation.setdefault(row.group.task.operation, []).append(row)
    fits = (f"For {name}, {conditions.best_fit(its)}." for name, its in by_operation.items())
    columns: conditions.Columns = {
        **conditions.COLUMNS,
        "cost": lambda row: plots.cell(cost(row).value, _COST),
        "fit to people (r)": lambda row: plots.cell(row.people_r(), plots.PEOPLE_R),
    }
    panels = (
        compare("Accuracy", rows, plots.RIGHT, lambda row: row.right, "Model"),
        compare("Cost of learning", rows, _COST, cost, "Model"),
        compare("Size effect", rows, plots.SIZE_R, lambda row: row.size_r, "Model"),
        compare("Fit to people", rows, plots.PEOPLE_R, Condition.people_r, "Model"),
    )
    return Findings(
        _headline(rows),
        " ".join([*_costs(by_operation.get("addition", [])), *_misses(rows), *fits]),
        conditions.table("model", rows, columns),
        [Chart("The paper's rule beside earlier models", panels)],
        (conditions.GRADES, _COST_NOTE, conditions.PARTIAL_NOTE),
        conditions.OWN_CONSTANTS,
        [conditions.source(conditions.default_people(its[0])) for its in by_operation.values()],
    )


def _headline(rows: Sequence[Condition]) -> str:
    if not (fair := [row for row in rows if row.fair]):
        return conditions.TOO_FEW
    slowing = listing([row.label for row in fair if row.slows] or ["none"])
    return f"Of the models that learn their table, time clearly rises with size in {slowing}."


def _costs(adders: Sequence[Condition]) -> Iterator[str]:
    by_name = {row.group.code: cost(row).value for row in adders}
    if (papers := by_name.pop(PAPERS_RULE, None)) and by_name:
        others = (f"{its / papers:,.1f} for {MODELS[name].title}" for name, its in by_name.items())
        yield f"Against 1 for the paper's rule, the sums cost {listing(others)}."


def _misses(rows: Sequence[Condition]) -> Iterator[str]:
    for row in (row for row in rows if row.partial):
        yield f"{row.label} gets only {percent_text(row.right)} right."
        answers, results = row.group.answers, row.group.task.facts[:, RESULT]
        misses = np.abs(answers / results - 1)[(answers != results) & (answers != NO_ANSWER)]
        if len(misses):
            yield f"Its wrong answers are a median of {percent(np.median(misses))} off."


EXPERIMENT = Experiment(
    name="earlier-models",
    order=50,
    title="Earlier models",
    question="How does the paper's model compare with those that came before it?",
    method="Four ways of learning the same sums in the same network lead from the stochastic "
    "Boltzmann machine to the paper's rule, contrastive divergence (CD). MATHNET and "
    "Brain-State-in-a-Box learn multiplication, as their originals did.",
    options=(
        ListOption("models", ",".join(MODELS), GROUP, "Models", "The models to train.").adding(
            {name: model.title for name, model in MODELS.items()}
        ),
        NETWORKS,
    ),
    work=_work,
    prepare=ignore_settings,
    watchable=lambda setup: [MODELS[name] for name in setup.listed("models")],
)
