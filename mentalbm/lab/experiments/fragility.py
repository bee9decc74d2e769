"""Change one thing at a time, and see whether numerosity's size effect survives."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from mentalbm.analysis.study import Study
from mentalbm.analysis.summary import PARTIAL, STRONG_ABOVE
from mentalbm.charts import Rule
from mentalbm.jobs.steps import Steps
from mentalbm.lab import conditions, plots, training
from mentalbm.lab.conditions import Condition, listing, percent_text
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import NETWORKS, NO_TUTOR, mean_field_only
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.codes import Code, get_code
from mentalbm.model.drawn import NUMBERS, drawn_code
from mentalbm.model.settings import SETTINGS, Settings, Value

NUMEROSITY = get_code("numerosity")
UNCHANGED, MIRRORED, DIMMED = "No change", "Mirrored code", "Units at 0.95, not 1"
_FIRST_CHART = "Changing the code or recall"
Changes = Mapping[str, Value]
RECALL: tuple[Changes, ...] = (
    *({"settle_rate": rate} for rate in (0.25, 0.5, 1)),
    *({"threshold": threshold} for threshold in (0.1, 0.003)),
    {"change_measure": "max", "threshold": 0.003},
    *({"start_activity": activity} for activity in (0.5, 1)),
)


def _learning(settings: Settings) -> Iterator[Changes]:
    """Sizes and rates are scaled, since what is reasonable depends on the machine."""
    for name, factors in (("hidden_units", (0.25, 0.5, 2)), ("learning_rate", (0.3, 3))):
        present, (lowest, highest) = getattr(settings, name), SETTINGS[name].limits
        for factor in factors:
            yield {name: type(present)(min(max(round(present * factor, 6), lowest), highest))}
    for name in ("hidden_links", "stop_at_mastery"):
        yield {name: not getattr(settings, name)}
    others: dict[str, Sequence[Value]] = {
        "visible_links": SETTINGS["visible_links"].choices,
        "hidden_bias": (0, -2),
        "visible_bias": (0, -3),
        "initial_weights": (0.1,),
        "weight_decay": (0, 0.003),
        "max_epochs": (1500,),
    }
    yield from ({name: value} for name, values in others.items() for value in values)


def _codes(settings: Settings) -> dict[str, Code]:
    codes = {UNCHANGED: NUMEROSITY, MIRRORED: get_code("mirrored")}
    if settings.operation == "addition":  # as for every drawn code
        codes[DIMMED] = drawn_code(DIMMED, 0.95 * NUMEROSITY.patterns(NUMBERS))
    return codes


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    return mean_field_only(settings, options).updated(NO_TUTOR)


def _work(setup: Setup) -> Steps[Findings]:
    settings = setup.settings
    plans = {label: training.plan(setup, codes=[code]) for label, code in _codes(settings).items()}
    ends = []  # of each chart's rows
    for family in (RECALL, _learning(settings)):
        for changes in family:
            made = settings.updated(changes).changes(since=settings)
            if made:  # named after the first setting; a second one only qualifies it
                values = ", ".join(SETTINGS[name].say(value) for name, value in made.items())
                label = f"{SETTINGS[next(iter(made))].label}: {values}"
                plans[label] = training.plan(setup, changes, [NUMEROSITY])
        ends.append(len(plans))

    @cache
    def row(label: str, study: Study) -> Condition:
        return replace(training.conditions(study)[0], label=label, colour=NUMEROSITY.name)

    def so_far(*studies: Study) -> Findings | None:
        """The first chart, with the rows that have a network."""
        begun = [
            row(*pair) for pair in zip(plans, studies[: ends[0]], strict=False) if pair[1].groups
        ]
        return Findings("", "", [[]], [_chart(_FIRST_CHART, begun)]) if begun else None

    studies = yield from training.try_training(list(plans.values()), so_far)
    rows = [row(label, study) for label, study in zip(plans, studies, strict=True)]
    return Findings(
        headline(rows[1:]),
        _detail({row.label: row for row in rows}),
        conditions.table("change", rows, conditions.COLUMNS),
        (
            _chart(_FIRST_CHART, rows[: ends[0]]),
            _chart("Changing the network or learning", [rows[0], *rows[ends[0] :]]),
        ),
        (conditions.GRADES, conditions.PARTIAL_NOTE),
        conditions.NO_TUTOR_CAVEAT,
    )


def _chart(title: str, rows: Sequence[Condition]) -> Chart:
    strong = [Rule("x", STRONG_ABOVE, "strong from here")]
    plot = conditions.compare(title, rows, plots.SIZE_R, lambda row: row.size_r, "Change", strong)
    return Chart(title, [plot])


def headline(changes: Sequence[Condition]) -> str:
    if not any(row.fair for row in changes):
        return conditions.TOO_FEW
    survived = sum(row.fair and row.slows for row in changes)
    return f"Numerosity learns the table and slows down under {survived} of {len(changes)} changes."


def _detail(rows: Mapping[str, Condition]) -> str:
    unchanged, *changes = rows.values()
    grades = Counter(PARTIAL if row.partial else row.grade for row in changes)
    counts = listing(f"“{grade}” under {count}" for grade, count in grades.most_common())
    parts = [f"With no change, r is {unchanged.r_text}. The effect is graded {counts}."]
    parts += (
        f"“{label}” gets {percent_text(rows[label].right)} right, with r = {rows[label].r_text}."
        for label in (MIRRORED, DIMMED)
        if label in rows
    )
    if DIMMED in rows and rows[DIMMED].partial and not unchanged.partial:
        parts.append(
            "So it needs units that are fully on or off, and the two number lines, whose units "
            "are graded, start with a handicap."
        )
    return " ".join(parts)


EXPERIMENT = Experiment(
    name="fragility",
    order=10,
    title="Break it",
    question="Does numerosity still slow down on large sums if we choose otherwise?",
    method="The paper's first sections leave many choices open, and we made ours so that the "
    "effect would appear. Here new networks are trained with one choice changed at a time. One "
    "change mirrors the code, swapping 1 with 18 and so on, and one dims its units a little.",
    options=(NETWORKS,),
    work=_work,
    prepare=_prepare,
)
