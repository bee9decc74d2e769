"""MATHNET with and without its schedule and its frequencies."""

from mentalbm.analysis.runner import run_earlier_models
from mentalbm.charts import NOT_CODES
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import conditions, plots
from mentalbm.lab.conditions import Condition, compare
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import TEN_NETWORKS, ignore_settings
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.earlier.registry import MATHNET_VARIANTS

PRACTICE = {
    "mathnet": "Schedule and frequencies",
    "mathnet-frequencies": "Frequencies only",
    "mathnet-schedule": "Schedule only",
    "mathnet-plain": "Neither",
}


def _work(setup: Setup) -> Steps[Findings]:
    groups = yield from part(run_earlier_models([*PRACTICE], setup.seeds), 0, 1)
    rows = [*map(Condition.of, PRACTICE.values(), groups, NOT_CODES)]
    columns: conditions.Columns = {
        **conditions.COLUMNS,
        "steps a unit of the sum": lambda row: plots.cell(row.group.times.slope(), plots.STEPS),
        "fit to people (r)": lambda row: plots.cell(row.people_r(), plots.PEOPLE_R),
    }
    effects = (
        compare("Size effect", rows, plots.SIZE_R, lambda row: row.size_r, "Practice"),
        compare("Fit to people", rows, plots.PEOPLE_R, Condition.people_r, "Practice"),
    )
    curves = (plots.curve(row.label, row.group.times, row.colour, row.partial) for row in rows)
    times = plots.line_plot("Multiplication", plots.SUM, plots.STEPS, curves)
    return Findings(
        headline(rows[0], rows[-1]),
        f"Its r is {'; '.join(f'{row.r_text} with {row.label.lower()}' for row in rows)}.",
        conditions.table("practice", rows, columns),
        (Chart("What MATHNET owes to its practice", effects), Chart("Its times", [times])),
        [conditions.GRADES],
        conditions.OWN_CONSTANTS,
        [conditions.source(conditions.default_people(rows[0]))],
    )


def headline(both: Condition, neither: Condition) -> str:
    """The paper says that there is an effect, and that it goes when the practice is made even."""
    if not (both.fair and neither.fair):
        return conditions.TOO_FEW
    if not both.slows:
        return "Not here: even as it was taught, MATHNET does not clearly slow down."
    if both.size_r.low <= neither.size_r.high:
        return "Not shown here: with even practice, MATHNET does not slow down clearly less."
    if neither.size_r.low > 0:
        return "Partly: MATHNET slows down less with even practice, but it still does."
    return "Yes: with even practice, MATHNET no longer slows down as numbers grow."


EXPERIMENT = Experiment(
    name="mathnet",
    order=90,
    title="MATHNET's size effect",
    question="Does MATHNET owe its size effect to the way it was taught?",
    method="MATHNET met the times tables in order (the schedule), and then practised small facts "
    "up to seven times as often as large ones (the frequencies). The paper puts its size effect "
    "down to these two. Here it is trained with both, with each alone, and with neither.",
    options=(TEN_NETWORKS,),
    work=_work,
    prepare=ignore_settings,
    watchable=lambda setup: MATHNET_VARIANTS.values(),
)
