"""Train networks at several values of any one setting."""

import math
from collections.abc import Callable, Mapping, Sequence

from mentalbm.analysis.statistics import Cell, Quantity
from mentalbm.charts import Axis, Plot, Rule
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.lab import conditions, plots, training
from mentalbm.lab.conditions import Condition, listing, percent_text, series
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    GROUP,
    NETWORKS,
    ChoiceOption,
    ListOption,
    codes_option,
    split_items,
)
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value, get_setting

_LOG_FROM = 20  # values that span this ratio get a log axis
# For the settings where halving and doubling the present value would miss what matters.
_LADDERS: dict[str, tuple[float, ...]] = {
    "hidden_units": (0, 16, 32, 48, 64, 96),
    "visible_bias": (-4, -2, 0, 2),
    "hidden_bias": (-4, -2, 0, 2),
    "learning_rate": (0.1, 0.3, 1, 3),
    "momentum": (0, 0.25, 0.5, 0.75, 0.9),
    "weight_decay": (0, 0.0005, 0.001, 0.002, 0.003),
    "max_epochs": (20, 50, 100, 200, 500, 1500),
    "tutor_epochs": (0, 50, 200, 600, 1500),
    "forced_tutor_epochs": (0, 100, 300, 500),
    "input_noise": (0, 0.05, 0.1, 0.2, 0.3),
    "settle_rate": (0.1, 0.25, 0.5, 0.75, 1),
    "threshold": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3),
    "start_activity": (0, 0.25, 0.5, 0.75, 1),
    "max_steps": (15, 20, 30, 50, 100),
    "tie_weight": (1, 2, 4, 8),
    "small_first_epochs": (0, 50, 100, 200, 400),
    "held_out": (0, 0.1, 0.2, 0.4, 0.6),
}


def _is_numeric(setting: Setting) -> bool:
    return not (setting.choices or isinstance(setting.default, bool))


def values_to_try(settings: Settings, options: Mapping[str, Value]) -> list[Value]:
    """The values given, or else a spread that includes the present one. Numbers are in order."""
    setting = get_setting(str(options["setting"]))
    given = split_items(str(options["values"])) or _spread(setting, settings)
    try:
        values = list(dict.fromkeys(map(setting.check, given)))
    except InputError as error:
        allowed = f"one of: {', '.join(setting.titles)}" if setting.titles else setting.allowed
        raise InputError(f"Each value of “{setting.label}” must be {allowed}.") from error
    if len(values) < 2:
        raise InputError(f"Give two or more values of “{setting.label}”, with commas between.")
    return sorted(values, key=float) if _is_numeric(setting) else values


def _spread(setting: Setting, settings: Settings) -> list[Value]:
    if not _is_numeric(setting):
        return [*setting.choices] or [False, True]
    present = getattr(settings, setting.name)
    ladder = _LADDERS.get(setting.name) or [(present or 1) * 2.0**n for n in range(-2, 3)]
    lowest, highest = setting.limits
    return [present, *(type(present)(min(max(value, lowest), highest)) for value in ladder)]


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    values_to_try(settings, options)
    return settings


def _after_reading(row: Condition) -> Cell:
    return plots.cell(100 * row.group.right_after_reading.mean() if row.networks else math.nan)


def _work(setup: Setup) -> Steps[Findings]:
    setting, values = get_setting(setup["setting"]), values_to_try(setup.settings, setup.options)
    plans = [training.plan(setup, {setting.name: value}) for value in values]
    studies = yield from training.try_training(plans)
    names = [setting.say(value) for value in values]
    numeric = _is_numeric(setting)
    places = [float(value) for value in values] if numeric else None
    variants: Sequence[Cell] = [*map(Quantity, names, places)] if places else names
    codes = list(zip(*map(training.conditions, studies, variants), strict=True))
    rows = [row for code in codes for row in code]

    def plot(title: str, axis: Axis, measure: conditions.Measure) -> Plot:
        lines = [series(its[0].label, its, measure, its[0].colour, places) for its in codes]
        if not places:
            return plots.row_plot(title, plots.categories(setting.label, names), axis, lines)
        present, (low, *_, high) = float(getattr(setup.settings, setting.name)), places
        rules = [Rule("x", present, "as set")] if low <= present <= high else []
        x = Axis(setting.label, log=low > 0 and high / low >= _LOG_FROM)
        return plots.line_plot(title, x, axis, lines, rules)

    columns: dict[str, Callable[[Condition], Cell]] = {}
    columns[setting.label.lower()] = lambda row: row.variant
    caveat = ""
    if tutored := dict.fromkeys(str(row.variant) for row in rows if row.group.tutored_epochs.any()):
        caveat = f"After reading the table, a tutor had to help at {listing(tutored)}."
        columns["right after reading"] = _after_reading
        columns["rounds of tutoring"] = lambda row: conditions.median_cell(row.group.tutored_epochs)
    first, *others = (_summary(setting, code) for code in codes)
    if diverged := dict.fromkeys(str(row.variant) for row in rows if not row.networks):
        others.append(f"Training diverged at {listing(diverged)}.")
    rights = sorted((row.right for row in rows if row.networks), key=lambda right: right.value)
    if rights:
        ends = dict.fromkeys(map(percent_text, (rights[0], rights[-1])))
        others.append(f"{' to '.join(ends)} of the facts are right.")
    panels = (
        plot("The size effect", plots.SIZE_R, lambda row: row.size_r),
        plot("Accuracy", plots.RIGHT, lambda row: row.right),
    )
    return Findings(
        first,
        " ".join(others),
        conditions.table("code", rows, {**columns, **conditions.COLUMNS}),
        [Chart(f"{setting.label}: what depends on it?", panels)],
        (conditions.GRADES, conditions.PARTIAL_NOTE),
        caveat,
    )


def _summary(setting: Setting, code: Sequence[Condition]) -> str:
    known = [row for row in code if not math.isnan(row.size_r.value)]
    if len(known) < 2:
        return f"{code[0].label} gets too few facts right to show what “{setting.label}” does."
    lowest, *_, highest = sorted(known, key=lambda row: row.size_r.value)
    return (
        f"{lowest.label} slows down most with “{setting.label}” at {highest.variant}, where r is "
        f"{highest.r_text}, and least at {lowest.variant}, where it is {lowest.r_text}."
    )


EXPERIMENT = Experiment(
    name="sweep",
    order=60,
    title="Vary one setting",
    question="How do the size effect and accuracy depend on one setting?",
    method="New networks are trained at each value of the setting, from the same start and with "
    "all else unchanged.",
    options=(
        ChoiceOption("setting", "hidden_units", GROUP, "Setting", "The setting to vary.").adding(
            {name: setting.label for name, setting in SETTINGS.items()}
        ),
        ListOption(
            "values",
            "",
            GROUP,
            "Values",
            "The values to try; with none, a usual spread.",
            belongs_to="setting",
        ),
        codes_option("numerosity"),
        NETWORKS,
    ),
    work=_work,
    prepare=_prepare,
)
