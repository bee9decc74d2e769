"""Change one thing at a time, and see whether numerosity's size effect survives."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from mentalbm.jobs.steps import Steps
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel
from mentalbm.lab.conditions import (
    COLUMN_NOTES,
    COLUMNS,
    Condition,
    ranked_by_r,
    size_r_series,
)
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    CONNECTED,
    NO_TUTOR,
    mean_field_only,
    networks_option,
    under_connected,
)
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, try_training
from mentalbm.model.settings import Settings, Value

CODE, MIRROR = "numerosity", "mirrored"
UNCHANGED, MIRRORED = "No change", "Mirrored code"
_ON_PART = "measured on a partial table"

Changes = dict[str, dict[str, Value]]  # by label
RECALL: Changes = {
    "Settling rate 0.5": {"settle_rate": 0.5},
    "Settling rate 1": {"settle_rate": 1},
    "Threshold 0.1": {"threshold": 0.1},
    "Threshold 0.003": {"threshold": 0.003},
    "Largest change under 0.003": {"change_measure": "max", "threshold": 0.003},
    "Units start half on": {"start_activity": 0.5},
    "Units start on": {"start_activity": 1},
}
LEARNING: Changes = {
    "16 hidden units": {"hidden_units": 16},
    "64 hidden units": {"hidden_units": 64},
    "Hidden units linked": {"hidden_links": True},
    "All visible units linked": {"visible_links": "all"},
    "No visible units linked": {"visible_links": "none"},
    "No weight decay": {"weight_decay": 0},
    "Weight decay 0.003": {"weight_decay": 0.003},
    "Learning rate 0.3": {"learning_rate": 0.3},
    "Learning rate 3": {"learning_rate": 3},
    "Training past mastery": {"stop_at_mastery": False},
}
# The connected machine starts from other values, and depends on other choices.
CONNECTED_RECALL: Changes = {"Settling rate 0.25": {"settle_rate": 0.25}, **RECALL}
CONNECTED_LEARNING: Changes = {
    "16 hidden units": {"hidden_units": 16},
    "32 hidden units": {"hidden_units": 32},
    "128 hidden units": {"hidden_units": 128},
    "Hidden units not linked": {"hidden_links": False},
    "No links within a number": {"visible_links": "between-fields"},
    "No visible units linked": {"visible_links": "none"},
    "Hidden bias 0": {"hidden_bias": 0},
    "Hidden bias -2": {"hidden_bias": -2},
    "Visible bias 0": {"visible_bias": 0},
    "Visible bias -3": {"visible_bias": -3},
    "Initial weights 0.1": {"initial_weights": 0.1},
    "No weight decay": {"weight_decay": 0},
    "Weight decay 0.003": {"weight_decay": 0.003},
    "Learning rate 0.03": {"learning_rate": 0.03},
    "Learning rate 0.3": {"learning_rate": 0.3},
    "Stopping at mastery": {"stop_at_mastery": True},
    "Reading for 1,500 epochs": {"max_epochs": 1500},
}


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    return mean_field_only(settings, options).updated(NO_TUTOR)


def _work(setup: Setup) -> Steps[Findings]:
    connected = setup.settings.preset == CONNECTED
    recall, learning = (CONNECTED_RECALL, CONNECTED_LEARNING) if connected else (RECALL, LEARNING)
    plans = {UNCHANGED: plan(setup, [CODE]), MIRRORED: plan(setup, [MIRROR])}
    for label, changes in (recall | learning).items():
        if setup.settings.updated(changes) != setup.settings:
            plans[label] = plan(setup, [CODE], **changes)
    studies = yield from try_training(list(plans.values()))
    found = {
        label: Condition.of(label, study.groups[study.plan.names[0]] if study else None)
        for label, study in zip(plans, studies, strict=True)
    }
    rows = ([each.label, *each.cells(), each.warning] for each in found.values())

    def chart(title: str, labels: list[str]) -> Chart:
        return _chart(title, [found[each] for each in (UNCHANGED, *labels) if each in found])

    return Findings(
        _sentence(list(found.values())),
        table(["change", *COLUMNS, "note"], rows),
        (
            chart("Changing the code or recall", [MIRRORED, *recall]),
            chart("Changing the network or learning", list(learning)),
        ),
        (COLUMN_NOTES, report.PARTIAL_NOTE, *report.reading_only(setup.settings)),
        warning_column=True,
    )


def _chart(title: str, conditions: list[Condition]) -> Chart:
    x = Axis("Change", categories=tuple(each.label for each in conditions))
    y = replace(report.SIZE_R_AXIS, reference=0.5, reference_label="strong from here")
    series = size_r_series(report.title_of(CODE), conditions, code=CODE)
    return Chart(title, (Panel("dots", "Does the size effect survive?", x, y, (series,)),))


def _sentence(conditions: list[Condition]) -> str:
    unchanged, mirrored, *_ = conditions
    changes = conditions[1:]
    parts = [f"With no change, numerosity's size r is {report.size_r_text(unchanged.summary)}."]
    grades = Counter(_ON_PART if each.summary.partial else each.grade for each in changes)
    if grades[report.CANNOT_TELL] < len(changes):
        names = {report.CANNOT_TELL: "ungraded"}
        counts = [
            f"{names.get(grade, grade)} under {grades[grade]}"
            for grade in ("strong", "weak", *report.NO_EFFECT, _ON_PART, *names)
            if grades[grade]
        ]
        parts.append(f"Of {len(changes)} changes, the effect is {report.listing(counts)}.")
    if ranked := ranked_by_r(changes):
        lowest = ranked[0]
        parts.append(f"It is lowest for “{lowest.label}”, at {report.size_r_text(lowest.summary)}.")
    mirror = f"The mirrored code gives {report.size_r_text(mirrored.summary)}"
    if mirrored.summary.mastered and unchanged.summary.mastered:
        epochs = (each.summary.median_epochs for each in (mirrored, unchanged))
        mirror += ", and is learnt in {:.0f} epochs against {:.0f}".format(*epochs)
    return " ".join([*parts, f"{mirror}."])


EXPERIMENT = Experiment(
    name="fragility",
    order=10,
    title="How fragile is the effect?",
    question="Does numerosity's size effect survive other reasonable choices?",
    method="The paper's first sections leave many choices open, and we made ours so that the "
    "effect would appear. Here new networks are trained with one choice changed at a time. One "
    "change mirrors the code, so that smaller numbers have more units switched on.",
    options=(networks_option(8),),
    work=_work,
    prepare=_prepare,
    usual=under_connected(),
)
