"""Train the models that came before the paper's, and compare them with it."""

from collections.abc import Iterator, Sequence

import numpy as np

from mentalbm.analysis.runner import run_earlier_models
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.charts import Axis, series_colour
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab.conditions import TOO_FEW, Condition, best_fit, listing, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import over_networks
from mentalbm.lab.measures import FIT, RIGHT, SIZE_R, USUAL, Measure, report
from mentalbm.lab.options import choice, split_items
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import OWN_CONSTANTS
from mentalbm.model.earlier.registry import MODELS, cost_of_learning
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.task import RESULT

PAPERS_RULE = "cd-batch"
_TITLES = {name: model.title for name, model in MODELS.items()}


def _cost(model: Condition) -> Estimate:
    """Costs are skewed, so this is their geometric mean."""
    logs = over_networks(np.log([cost_of_learning(one) / 1e6 for one in model.group.networks]))
    return Estimate(*np.exp([logs.value, logs.low, logs.high]).tolist())


COST = Measure(
    "cost",
    _cost,
    Axis("Signals sent (millions)", log=True),
    brief=True,
    note="Cost: how often activity crossed a link before training stopped, in millions; it is the "
    "same on any computer. A model that did not learn the table stopped at its limit. Compare "
    "models of one operation: addition (+) has 81 facts and multiplication (×) 64.",
)


def _work(setup: Setup) -> Steps[Findings]:
    groups = yield from part(run_earlier_models(split_items(setup["models"]), setup.seeds), 0, 1)
    by_operation: dict[str, list[Condition]] = {}
    rows = []
    for group in groups:
        label = f"{_TITLES[group.code]} ({group.task.sign})"
        rows.append(Condition.of("Model", label, series_colour(0), group))
        by_operation.setdefault(group.task.operation, []).append(rows[-1])
    fits = (f"For {name}, {best_fit(its)}." for name, its in by_operation.items())
    fair, slowing = sum(row.fair for row in rows), sum(row.slows for row in rows)
    panels = (
        RIGHT.plot("Does it learn?", rows),
        COST.plot("How much work is learning?", rows),
        SIZE_R.plot("Does it slow down?", rows),
        FIT.plot("Is it slow where people are?", rows),
    )
    return report(
        f"{slowing} of the {fair} models that learn their table slow down" if fair else TOO_FEW,
        " ".join([*_costs(by_operation.get("addition", [])), *_misses(rows), *fits]),
        rows,
        (*USUAL, COST, FIT),
        Chart("The paper's rule beside earlier models", panels),
        caveat=OWN_CONSTANTS,
        people=[its[0].people for its in by_operation.values()],
    )


def _costs(adders: Sequence[Condition]) -> Iterator[str]:
    by_name = {row.group.code: _cost(row).value for row in adders}
    if (papers := by_name.pop(PAPERS_RULE, None)) and by_name:
        others = (f"{cost / papers:,.1f} for {_TITLES[name]}" for name, cost in by_name.items())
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
    question="Did earlier models also slow down as numbers grow?",
    method="Four ways of learning the same sums in the same network lead from the stochastic "
    "Boltzmann machine to the paper's rule (contrastive divergence). MATHNET and "
    "Brain-State-in-a-Box learn multiplication, as their originals did.",
    work=_work,
    options=(choice("models", ",".join(MODELS), "The models to train.", _TITLES, several=True),),
    prepare=None,
    watchable=lambda setup: [MODELS[name] for name in split_items(setup["models"])],
)
