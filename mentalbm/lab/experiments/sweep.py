"""Train networks at several values of any one setting."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from mentalbm.analysis.statistics import Cell, Quantity
from mentalbm.charts import Axis, Plot, Rule
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.lab import plots
from mentalbm.lab.conditions import Condition, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.measures import RIGHT, SIZE_R, TUTORING, USUAL, Measure, TableColumn, report
from mentalbm.lab.options import TextOption, choice, codes_option, split_items
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import train_each_way
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value

MAX_VALUES = 12  # more would not fit on an axis
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d?),(\d{3})(?=, |$)")  # as in "500, 1,500"
_ONE_OR_TWO = re.compile(r"(?<![\d.])[1-9],\d{3}\b")  # as in "500,1,500", but not in "10,100"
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


def _typed(text: str, setting: Setting) -> list[str]:
    """Where a space follows the commas between values, one without it parts thousands."""
    if ", " in text:
        text = _THOUSANDS.sub(r"\1\2", text)
    decimals = re.findall(r"[\d.]+,[\d.]+" if ", " in text else r"\d+,0\d+", text)
    fitting = [n for n in _ONE_OR_TWO.findall(text) if int(n.replace(",", "")) <= setting.limits[1]]
    if doubtful := decimals + fitting:
        raise InputError(
            f"“{doubtful[0]}” could be one value or two. Write one as 1500 or 0.05, and put a "
            "space after a comma between two."
        )
    return split_items(text)


def values_to_try(setup: Setup) -> list[Value]:
    """The values given, or else a spread that includes the present one. Numbers are in order."""
    setting = SETTINGS[setup["setting"]]
    given = _typed(setup["values"], setting) or _spread(setting, setup.settings)
    try:
        values = list(dict.fromkeys(map(setting.check, given)))
    except InputError as error:
        allowed = f"one of: {', '.join(setting.titles)}" if setting.titles else setting.allowed
        raise InputError(f"Each value of “{setting.label}” must be {allowed}.") from error
    if not 2 <= len(values) <= MAX_VALUES:
        raise InputError(f"Give 2 to {MAX_VALUES} values of “{setting.label}”.")
    return sorted(values, key=float) if _is_numeric(setting) else values


def _is_numeric(setting: Setting) -> bool:
    return not (setting.choices or isinstance(setting.default, bool))


def _spread(setting: Setting, settings: Settings) -> list[Value]:
    if not _is_numeric(setting):
        return [*setting.choices] or [False, True]
    present = getattr(settings, setting.name)
    ladder = _LADDERS.get(setting.name) or [(present or 1) * 2.0**n for n in range(-2, 3)]
    return [present, *map(setting.nearest, ladder)]


def _prepare(setup: Setup) -> Settings:
    values_to_try(setup)
    return setup.settings


def _work(setup: Setup) -> Steps[Findings]:
    setting, values = SETTINGS[setup["setting"]], values_to_try(setup)
    names = [setting.say(value) for value in values]
    places = [float(value) for value in values] if _is_numeric(setting) else None
    variants: Sequence[Cell] = [*map(Quantity, names, places)] if places else names
    ways = dict(zip(variants, [{setting.name: value} for value in values], strict=True))
    codes = yield from train_each_way(setup, ways, may_diverge=True)
    rows = [row for code in codes for row in code]

    def plot(title: str, measure: Measure) -> Plot:
        lines = [measure.series(code[0], code, places) for code in codes]
        if not places:
            choices = plots.categories(setting.label, names)
            return plots.row_plot(title, choices, measure.axis, lines)
        present, (low, *_, high) = float(getattr(setup.settings, setting.name)), places
        rules = [Rule("x", present, "as set")] if low <= present <= high else []
        x = Axis(setting.label, log=low > 0 and high / low >= _LOG_FROM)
        return plots.line_plot(title, x, measure.axis, lines, rules)

    varied = TableColumn(setting.label.lower(), lambda row: row.variant)
    tutoring = tutoring_caveat(replace(row, label=f"at {row.variant}") for row in rows)
    panels = plot("The size effect", SIZE_R), plot("Accuracy", RIGHT)
    return report(
        _headline(setting, codes[0]),
        rows,
        (varied, *TUTORING, *USUAL) if tutoring else (varied, *USUAL),
        Chart(f"{setting.label}: what depends on it?", panels),
        caveat=tutoring,
    )


def _headline(setting: Setting, code: Sequence[Condition]) -> str:
    known = [row for row in code if not row.partial and not math.isnan(row.size_r.value)]
    if len(known) < 2:
        return f"{code[0].label} gets too few facts right to show what “{setting.label}” does"
    least, *_, most = (row.variant for row in sorted(known, key=lambda row: row.size_r.value))
    return f"{code[0].label} slows down most with “{setting.label}” at {most}, and least at {least}"


_LABELS = {name: setting.label for name, setting in SETTINGS.items()}
EXPERIMENT = Experiment(
    name="sweep",
    order=60,
    title="Vary one setting",
    question="How do the size effect and accuracy depend on one setting?",
    method="New networks are trained at each value of the setting, from the same start and with "
    "all else unchanged.",
    work=_work,
    options=(
        choice("setting", "hidden_units", "The setting to vary.", _LABELS),
        TextOption("values", "", "Lab", "Values", "The values to try; with none, a usual spread."),
        codes_option("numerosity"),
    ),
    prepare=_prepare,
)
