"""MATHNET with and without its schedule and its frequencies."""

from collections.abc import Mapping

from mentalbm.analysis.runner import run_earlier_models
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel
from mentalbm.lab.conditions import COLUMN_NOTES, COLUMNS, Condition, dots
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import ignore_settings, networks_option
from mentalbm.lab.people import PEOPLE_AXIS, default_people, source
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.model.earlier.registry import MATHNET_VARIANTS

PRACTICE = {
    "mathnet": "Schedule and frequencies",
    "mathnet-frequencies": "Frequencies only",
    "mathnet-schedule": "Schedule only",
    "mathnet-plain": "Neither",
}


def _work(setup: Setup) -> Steps[Findings]:
    groups = yield from part(run_earlier_models([*PRACTICE], setup.seeds), 0, 1)
    people = default_people(groups[0])
    found = {group.code: Condition.of(PRACTICE[group.code], group, people) for group in groups}
    rows = list(found.values())
    cells = (
        [
            each.label,
            *each.cells(),
            each.summary.slope.text(),
            each.summary.people_r.text(),
            each.warning,
        ]
        for each in rows
    )
    size_r = [each.summary.size_r for each in rows]
    people_r = [each.summary.people_r for each in rows]
    effects = (
        dots("Size effect", rows, size_r, report.SHORT_SIZE_R_AXIS, "Practice"),
        dots("Fit to people", rows, people_r, PEOPLE_AXIS, "Practice"),
    )
    curves = tuple(report.curve_series(m.label, m.group.times, m.summary.partial) for m in rows)
    axes = Axis("Sum of the operands"), Axis("Reaction time (steps)")
    return Findings(
        sentence(found),
        table(["practice", *COLUMNS, "slope", "r with people", "note"], cells),
        (
            Chart("What MATHNET owes to its practice", effects),
            Chart("MATHNET's reaction times", (Panel("lines", "Multiplication", *axes, curves),)),
        ),
        (
            f"{COLUMN_NOTES} Slope: steps per unit of the sum.",
            source(people).note,
            report.OWN_CONSTANTS,
        ),
        (source(people),),
        warning_column=True,
    )


def sentence(found: Mapping[str, Condition]) -> str:
    """The paper says that there is an effect, and that it goes when the practice is made even."""
    summaries = {name: each.summary for name, each in found.items()}
    both, neither = summaries["mathnet"], summaries["mathnet-plain"]
    grades = report.grade(both), report.grade(neither)
    if report.CANNOT_TELL in grades or both.partial or neither.partial:
        verdict = f"Can't tell: that needs {report.FEWEST_NETWORKS} networks that learn the table."
    elif grades[0] in report.NO_EFFECT:
        verdict = "Not here: even with both, there is no clear size effect to explain."
    elif both.size_r.low <= neither.size_r.high:
        verdict = "Not shown here: the size effect is not clearly smaller without them."
    elif neither.size_r.low > 0:
        verdict = "Partly: they clearly raise the size effect, but some of it is there without."
    else:
        verdict = f"Yes: its size effect is {grades[0]} with both, and absent with neither."
    figures = (
        f"{report.size_r_text(each)} with {PRACTICE[name].lower()}"
        for name, each in summaries.items()
    )
    return f"{verdict} Size r is {'; '.join(figures)}."


EXPERIMENT = Experiment(
    name="mathnet",
    order=90,
    title="MATHNET's size effect",
    question="Does MATHNET owe its size effect to the way it was taught?",
    method="MATHNET met the times tables in order (the schedule), and then practised small facts "
    "up to seven times as often as large ones (the frequencies). The paper puts its size effect "
    "down to these two. Here it is trained with both, with each alone, and with neither.",
    options=(networks_option(10),),
    work=_work,
    prepare=ignore_settings,
    watchable=lambda setup: MATHNET_VARIANTS.values(),
)
