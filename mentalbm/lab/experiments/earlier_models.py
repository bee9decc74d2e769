"""Train the models that came before the paper's, and compare them with it."""

import numpy as np

from mentalbm.analysis.runner import run_models
from mentalbm.analysis.statistics import Estimate, percent
from mentalbm.charts import Axis, series_colour
from mentalbm.jobs.steps import Steps
from mentalbm.lab.conditions import TOO_FEW, Condition
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import over_networks
from mentalbm.lab.measures import FIT, RIGHT, SIZE_R, USUAL, Measure, report
from mentalbm.lab.options import choice, split_items
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import OWN_CONSTANTS
from mentalbm.model.earlier.registry import MODELS, Model, cost_of_learning
from mentalbm.model.protocol import NO_ANSWER
from mentalbm.model.task import RESULT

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


def _chosen(setup: Setup) -> list[Model]:
    return [MODELS[name] for name in split_items(setup["models"])]


def _work(setup: Setup) -> Steps[Findings]:
    rows = [
        Condition.of("Model", f"{group.code} ({group.task.sign})", series_colour(0), group)
        for group in (yield from run_models(_chosen(setup), setup.seeds))
    ]
    fair, slowing = sum(row.fair for row in rows), sum(row.slows for row in rows)
    panels = (
        RIGHT.plot("Does it learn?", rows),
        COST.plot("How much work is learning?", rows),
        SIZE_R.plot("Does it slow down?", rows),
        FIT.plot("Is it slow where people are?", rows),
    )
    return report(
        f"{slowing} of the {fair} models that learn their table slow down" if fair else TOO_FEW,
        rows,
        (*USUAL, COST, FIT),
        Chart("The paper's rule beside earlier models", panels),
        detail=" ".join(_misses(row) for row in rows if row.partial),
        caveat=OWN_CONSTANTS,
        people=dict.fromkeys(row.people for row in rows),
    )


def _misses(row: Condition) -> str:
    answers, results = row.group.answers, row.group.task.facts[:, RESULT]
    misses = np.abs(answers / results - 1)[(answers != results) & (answers != NO_ANSWER)]
    if not len(misses):
        return ""
    return f"The wrong answers of {row.label} are a median of {percent(np.median(misses))} off."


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
    watchable=_chosen,
)
