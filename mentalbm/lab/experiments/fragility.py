"""Change one thing at a time, and see whether numerosity's size effect survives."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from mentalbm.analysis.study import Plan, Study
from mentalbm.jobs.steps import Progress, Steps, relay
from mentalbm.lab import training
from mentalbm.lab.conditions import TOO_FEW, Condition
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.measures import SIZE_R, USUAL, TableColumn, report
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.codes import get_code
from mentalbm.model.drawn import NUMBERS, drawn_code
from mentalbm.model.settings import SETTINGS, Settings

NUMEROSITY = get_code("numerosity")
UNCHANGED, MIRRORED, DIMMED = "No change", "Numbers back to front", "Units a little dimmer (95%)"
_HANDICAP = (
    "Numerosity needs units that are fully on or off, so the two number lines, whose units are "
    "graded, start with a handicap."
)
RECALL: dict[str, training.Changes] = {
    "Thinks in small steps": {"settle_rate": 0.25},
    "Thinks in medium steps": {"settle_rate": 0.5},
    "Thinks in big steps": {"settle_rate": 1},
    "Answers hastily": {"threshold": 0.1},
    "Answers patiently": {"threshold": 0.003},
    "Waits for every single unit": {"change_measure": "max", "threshold": 0.003},
    "Starts with its units half on": {"start_activity": 0.5},
    "Starts with its units fully on": {"start_activity": 1},
}
# Sizes and rates are scaled, since what is reasonable depends on the machine.
SCALED = {
    "Far fewer hidden units": ("hidden_units", 0.25),
    "Fewer hidden units": ("hidden_units", 0.5),
    "More hidden units": ("hidden_units", 2),
    "Learns in smaller steps": ("learning_rate", 0.3),
    "Learns in bigger steps": ("learning_rate", 3),
}
LEARNING: dict[str, training.Changes] = {
    "No links among hidden units": {"hidden_links": False},
    "Links among hidden units": {"hidden_links": True},
    "Reads on when it knows the table": {"stop_at_mastery": False},
    "Stops when it knows the table": {"stop_at_mastery": True},
    "No links within a number": {"visible_links": "between-fields"},
    "No links among number units": {"visible_links": "none"},
    "Links among all number units": {"visible_links": "all"},
    "Hidden units begin undecided": {"hidden_bias": 0},
    "Hidden units begin mostly off": {"hidden_bias": -2},
    "Number units begin undecided": {"visible_bias": 0},
    "Number units begin mostly off": {"visible_bias": -3},
    "Links begin medium strong": {"initial_weights": 0.1},
    "Links never fade": {"weight_decay": 0},
    "Links fade fast": {"weight_decay": 0.003},
    "Reads for up to 1,500 rounds": {"max_epochs": 1500},
}


def _scaled(settings: Settings, name: str, factor: float) -> training.Changes:
    return {name: SETTINGS[name].nearest(round(getattr(settings, name) * factor, 6))}


def _plans(setup: Setup) -> dict[str, Plan]:
    """By label. A change that comes to the same as none, or as an earlier one, is left out."""
    codes = {UNCHANGED: NUMEROSITY, MIRRORED: get_code("mirrored")}
    if setup.settings.operation == "addition":  # as for every drawn code
        codes[DIMMED] = drawn_code(DIMMED, 0.95 * NUMEROSITY.patterns(NUMBERS))
    plans = {label: training.plan(setup, {}, [code]) for label, code in codes.items()}
    scaled = {label: _scaled(setup.settings, *how) for label, how in SCALED.items()}
    for label, changes in (RECALL | scaled | LEARNING).items():
        plan = training.plan(setup, changes, [NUMEROSITY])
        if plan not in plans.values():
            plans[label] = plan
    return plans


def _charts(rows: Sequence[Condition]) -> list[Chart]:
    first = [row for row in rows if row.label in (UNCHANGED, MIRRORED, DIMMED, *RECALL)]
    second = [row for row in rows if row.label == UNCHANGED or row not in first]
    sides = {"Change its code or how it answers": first, "Change how it learns": second}
    return [Chart(title, [SIZE_R.plot(title, side)]) for title, side in sides.items() if side]


def _work(setup: Setup) -> Steps[Findings]:
    plans = _plans(setup)

    @cache  # as most studies stay the same from one report to the next
    def row(label: str, study: Study) -> Condition:
        changes = study.plan.settings.changes_in_words(setup.settings)
        found = training.condition(study, study.plan.codes[0], changes)
        broken = found.partial or (found.fair and not found.slows)
        colour = "bad" if broken else NUMEROSITY.name
        return replace(found, heading="Change", label=label, colour=colour)

    @cache
    def so_far(*studies: Study) -> Findings | None:
        begun = [row(*pair) for pair in zip(plans, studies, strict=False) if pair[1].groups]
        return Findings("", "", [[]], _charts(begun)) if begun else None

    def with_charts(progress: Progress[list[Study]]) -> Progress[Findings]:
        return Progress(progress.fraction, so_far(*(progress.partial or ())))

    studies = yield from relay(training.try_studies([*plans.values()]), with_charts)
    rows = [*map(row, plans, studies)]
    failing = [row.label for row in rows if row.partial]
    return report(
        headline(rows[1:]),
        rows,
        (*USUAL, TableColumn("settings", lambda row: row.variant)),
        *_charts(rows),
        detail=_HANDICAP if DIMMED in failing and UNCHANGED not in failing else "",
        caveat=training.NO_TUTOR_CAVEAT,
    )


def headline(changes: Sequence[Condition]) -> str:
    if not any(row.fair for row in changes):
        return TOO_FEW
    survived = sum(row.slows for row in changes)
    return f"Numerosity slows down on large sums under {survived} of {len(changes)} changes"


EXPERIMENT = Experiment(
    name="fragility",
    order=10,
    title="Break it",
    question="We change one thing at a time. Does the numerosity network still slow down?",
    method="The paper's first sections leave many choices open, and we made ours so that the "
    "effect would appear. Here new networks are trained with one choice changed at a time. One "
    "change mirrors the code, swapping 1 with 18 and so on, and one dims its units a little.",
    work=_work,
    prepare=lambda setup: setup.settings.updated(training.NO_TUTOR),
    mean_field_only=True,
)
