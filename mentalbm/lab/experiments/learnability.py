"""Set two possible reasons for a code's learnability against how well it is learnt."""

import math
from collections.abc import Sequence

import numpy as np

from mentalbm.analysis.statistics import Estimate, pearson, signed
from mentalbm.charts import Axis, Plot
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.lab import plots
from mentalbm.lab.conditions import Condition, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.intervals import percent_from
from mentalbm.lab.measures import LEARNING, RIGHT, Measure, report
from mentalbm.lab.options import codes_option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import NO_TUTOR, NO_TUTOR_CAVEAT, train_each_way
from mentalbm.model.codes import mean_similarity
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

# Final accuracy cannot rank codes that all reach 100%, so learning is measured on the way.
EARLY = 100  # epochs; one of a study's CURVE_EPOCHS


def _early(row: Condition) -> Estimate:
    return percent_from(row.group.accuracy_at([EARLY])[:, 0], len(row.group.task.facts))


def _prepare(setup: Setup) -> Settings:
    if not setup.settings.hidden_units:
        raise InputError("This experiment takes the hidden units away, so it needs some to begin.")
    return setup.settings.updated(NO_TUTOR)


def _work(setup: Setup) -> Steps[Findings]:
    # With no hidden units, the links between the fields are all that can learn.
    links = {"visible_links": "between-fields"} if setup.settings.visible_links == "none" else {}
    codes = yield from train_each_way(setup, {"without": {"hidden_units": 0, **links}, "with": {}})
    bare = {row: without for without, row in codes}
    rows, when = [*bare], f"after {min(EARLY, setup.settings.max_epochs)} rounds"
    top = rows[0].group.task.span(RESULT)[1]
    overlaps = {code.name: mean_similarity(code.patterns(top)) for code in setup.codes}
    alike = Axis("Overlap of patterns", (0.0, 1.0))
    overlap = Measure("overlap", lambda row: Estimate(overlaps[row.group.code]), alike)
    without = Axis("Right with no hidden units (%)", plots.PERCENT)
    direct = Measure("no hidden units", lambda row: bare[row].right, without, brief=True)
    early = Measure(f"right {when}", _early, Axis(f"Right {when} (%)", plots.PERCENT))

    def against(title: str, reason: Measure) -> Plot:
        points = (row.line([_early(row)], [reason.of(row).value]) for row in rows)
        return plots.line_plot(title, reason.axis, early.axis, map(plots.scatter, points))

    def correlations(among: str, those: Sequence[Condition]) -> str:
        numbers = [[measure.of(row).value for row in those] for measure in (early, overlap, direct)]
        with_overlap, with_direct = pearson(np.array(numbers[0]), np.array(numbers[1:])).tolist()
        if math.isnan(with_overlap + with_direct):
            return ""
        return (
            f"{among}, fast learning goes with overlap at r = {signed(with_overlap)}, and with "
            f"success without hidden units at {signed(with_direct)}."
        )

    reasons = against("Shared units?", overlap), against("Simple?", direct)
    hidden = RIGHT.plot("Without them", [*bare.values()]), RIGHT.plot("With them", rows)
    best, *others = sorted(rows, key=lambda row: -_early(row).value)
    among = {"Over the codes": rows, f"Leaving out {best.label}": others}
    return report(
        f"{best.label} {'leads with' if others else 'has'} {percent_text(_early(best))} right "
        f"{when} of practice, and gets {direct.cell(best)} with no hidden units",
        rows,
        (overlap, direct, early, *LEARNING),
        Chart("What goes with fast learning?", reasons),
        Chart("Who needs hidden units?", hidden),
        detail=" ".join(filter(None, map(correlations, among, among.values()))),
        note="Overlap: how alike the patterns of two results are (their mean cosine); 0 is no unit "
        "in common. No hidden units: facts right at the end of the same training without them. "
        + NO_TUTOR_CAVEAT,
        caveat="A correlation over a handful of codes is a hint, not a test.",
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
    work=_work,
    options=(codes_option(),),
    prepare=_prepare,
    mean_field_only=True,
)
