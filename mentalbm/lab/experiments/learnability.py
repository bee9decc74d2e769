"""Set two possible reasons for a code's learnability against how well it is learnt."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mentalbm.analysis.statistics import Estimate, pearson, signed
from mentalbm.charts import Axis, Plot
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.lab import conditions, plots, training
from mentalbm.lab.conditions import Condition, compare, percent_text, series
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import percent_from
from mentalbm.lab.options import NETWORKS, NO_TUTOR, codes_option, mean_field_only
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.codes import Code, get_code, mean_similarity
from mentalbm.model.settings import Settings, Value
from mentalbm.model.task import RESULT

# Final accuracy cannot rank codes that all reach 100%, so learning is measured on the way.
EARLY = 100  # epochs; one of a study's CURVE_EPOCHS
_OVERLAP = Axis("Overlap of patterns", (0.0, 1.0))
_DIRECT = Axis("Right with no hidden units (%)", plots.PERCENT)


def overlap(code: str | Code, top: int) -> float:
    """The mean cosine between the patterns of two different numbers up to `top`."""
    return mean_similarity(get_code(code).patterns(top))


def _early(row: Condition) -> Estimate:
    return percent_from(row.group.accuracy_at([EARLY])[:, 0], len(row.group.task.facts))


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    if not mean_field_only(settings, options).hidden_units:
        raise InputError("This experiment takes the hidden units away, so it needs some to begin.")
    return settings.updated(NO_TUTOR)


def _work(setup: Setup) -> Steps[Findings]:
    # With no hidden units, the links between the fields are all that can learn.
    links = {"visible_links": "between-fields"} if setup.settings.visible_links == "none" else {}
    plans = [training.plan(setup, {"hidden_units": 0, **links}), training.plan(setup)]
    bare, rows = map(training.conditions, (yield from training.train_plans(plans)))
    top = rows[0].group.task.span(RESULT)[1]
    overlaps = {row: overlap(setup.code(row.group.code), top) for row in rows}
    direct = {row: without.right.value for row, without in zip(rows, bare, strict=True)}
    when = f"after {min(EARLY, setup.settings.max_epochs)} rounds"

    def against(title: str, axis: Axis, places: Mapping[Condition, float]) -> Plot:
        points = (series(row.label, [row], _early, row.colour, [places[row]]) for row in rows)
        early = Axis(f"Right {when} (%)", plots.PERCENT)
        return plots.line_plot(title, axis, early, map(plots.scatter, points))

    def correlations(among: str, those: Sequence[Condition]) -> str:
        numbers = [(_early(row).value, overlaps[row], direct[row]) for row in those]
        early, *reasons = np.reshape(numbers, (-1, 3)).T
        with_overlap, with_direct = (float(pearson(early, reason)) for reason in reasons)
        if math.isnan(with_overlap + with_direct):
            return ""
        return (
            f" {among}, fast learning goes with overlap at r = {signed(with_overlap)}, and with "
            f"success without hidden units at {signed(with_direct)}."
        )

    columns: conditions.Columns = {
        "overlap": lambda row: plots.cell(overlaps[row], _OVERLAP),
        "no hidden units": lambda row: plots.cell(direct[row]),
        f"right {when}": lambda row: plots.cell(_early(row)),
        **conditions.LEARNING,
    }
    reasons = against("Shared units?", _OVERLAP, overlaps), against("Simple?", _DIRECT, direct)
    hidden = [
        compare(title, those, plots.RIGHT, lambda row: row.right)
        for title, those in (("Without them", bare), ("With them", rows))
    ]
    best, *others = sorted(rows, key=lambda row: -_early(row).value)
    return Findings(
        f"{best.label} {'leads with' if others else 'has'} {percent_text(_early(best))} right "
        f"{when} of practice, and gets {plots.cell(direct[best])} with no hidden units.",
        f"Its overlap is {overlaps[best]:.2f}.{correlations('Over the codes', rows)}"
        + correlations(f"Leaving out {best.label}", others),
        conditions.table("code", rows, columns),
        (Chart("What goes with fast learning?", reasons), Chart("Who needs hidden units?", hidden)),
        (
            "Overlap: how alike the patterns of two results are (their mean cosine); 0 is no unit "
            "in common. No hidden units: facts right at the end of the same training without them. "
            f"{conditions.NO_TUTOR_CAVEAT} {conditions.INTERVALS}",
        ),
        "A correlation over a handful of codes is a hint, not a test.",
    )


EXPERIMENT = Experiment(
    name="learnability",
    order=70,
    title="Why is a code learnable?",
    question="What makes one code easier to learn than another?",
    method="Two explanations are set against how fast each code is learnt. One is overlap: "
    "numbers that share units share what is learnt about them. The other is that the code makes "
    "the table so simple that direct links can hold it, which a network with no hidden units "
    "puts to the test.",
    options=(codes_option(), NETWORKS),
    work=_work,
    prepare=_prepare,
)
