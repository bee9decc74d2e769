"""MATHNET with and without its schedule and its frequencies."""

from mentalbm.analysis.runner import run_models
from mentalbm.charts import NOT_CODES
from mentalbm.jobs.steps import Steps
from mentalbm.lab import plots
from mentalbm.lab.conditions import TOO_FEW, Condition
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.measures import FIT, SIZE_R, USUAL, Measure, report
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import OWN_CONSTANTS
from mentalbm.model.earlier.registry import mathnet_with

PRACTICE = {  # whether it has the schedule, and the frequencies
    "Schedule and frequencies": (True, True),
    "Frequencies only": (False, True),
    "Schedule only": (True, False),
    "Neither": (False, False),
}
_MODELS = [mathnet_with(label, *has) for label, has in PRACTICE.items()]
_SLOPE = Measure("steps a unit of the sum", lambda row: row.group.times.slope(), plots.STEPS)


def _work(setup: Setup) -> Steps[Findings]:
    groups = yield from run_models(_MODELS, setup.seeds)
    named = zip(PRACTICE, NOT_CODES, groups, strict=False)
    rows = [Condition.of("Practice", label, colour, group) for label, colour, group in named]
    effects = SIZE_R.plot("Size effect", rows), FIT.plot("Fit to people", rows)
    curves = (row.curve(row.group.times) for row in rows)
    return report(
        headline(rows[0], rows[-1]),
        rows,
        (*USUAL, _SLOPE, FIT),
        Chart("What MATHNET owes to its practice", effects),
        Chart("Its times", [plots.line_plot("Multiplication", plots.SUM, plots.STEPS, curves)]),
        caveat=OWN_CONSTANTS,
        people=[rows[0].people],
    )


def headline(both: Condition, neither: Condition) -> str:
    """The paper says that there is an effect, and that it goes when the practice is made even."""
    if not (both.fair and neither.fair):
        return TOO_FEW
    if not both.slows:
        return "Not here: even as it was taught, MATHNET does not clearly slow down"
    if both.size_r.low <= neither.size_r.high:
        return "Not shown here: with even practice, MATHNET does not slow down clearly less"
    if neither.size_r.low > 0:
        return "Partly: MATHNET slows down less with even practice, but it still does"
    return "Yes: with even practice, MATHNET no longer slows down as numbers grow"


EXPERIMENT = Experiment(
    name="mathnet",
    order=90,
    title="MATHNET's size effect",
    question="Does MATHNET owe its size effect to the way it was taught?",
    method="MATHNET met the times tables in order (the schedule), and then practised small facts "
    "up to seven times as often as large ones (the frequencies). The paper puts its size effect "
    "down to these two. Here it is trained with both, with each alone, and with neither.",
    work=_work,
    networks=10,  # they differ much by seed
    prepare=None,
    watchable=lambda setup: _MODELS,
)
