"""Train networks at several values of any one setting."""

from collections.abc import Mapping

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Steps
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Kind, Panel, Series
from mentalbm.lab.conditions import (
    COLUMN_NOTES,
    COLUMNS,
    TUTOR_COLUMNS,
    Condition,
    ranked_by_r,
    size_r_series,
)
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    GROUP,
    ListOption,
    codes_option,
    networks_option,
    split_items,
    under_connected,
)
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, try_training
from mentalbm.model.settings import SETTINGS, Setting, Settings, Value, get_setting, show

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
    values = list(dict.fromkeys(map(setting.check, given)))
    if len(values) < 2:
        raise InputError(
            f"Give at least two different values of {setting.name}, with commas between."
        )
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


def _work(setup: Setup) -> Steps[Findings]:
    setting, codes = get_setting(setup["setting"]), setup.listed("codes")
    values = values_to_try(setup.settings, setup.options)
    studies = yield from try_training([plan(setup, codes, **{setting.name: v}) for v in values])
    tried = list(zip(map(show, values), studies, strict=True))
    found = {
        code: [Condition.of(label, study.groups[code] if study else None) for label, study in tried]
        for code in codes
    }
    tutored = [
        label for label, study in tried if study and report.tutoring_caveat(study.groups.values())
    ]
    header = ["code", setting.name, *(TUTOR_COLUMNS if tutored else ()), *COLUMNS, "note"]
    rows = (
        [code, each.label, *(each.tutor_cells() if tutored else ()), *each.cells(), each.warning]
        for code in codes
        for each in found[code]
    )
    sentences = [_sentence(setting, code, found[code]) for code in codes]
    if diverged := [label for label, study in tried if study is None]:
        sentences.append(f"Training diverged at {report.listing(diverged)}.")
    caveat = (
        f"Networks were also tutored at {setting.name}={report.listing(tutored)}."
        if tutored
        else ""
    )
    return Findings(
        " ".join(sentences),
        table(header, rows),
        (_chart(setting, values, getattr(setup.settings, setting.name), found),),
        (COLUMN_NOTES, report.PARTIAL_NOTE),
        warning_column=True,
        caveat=caveat,
    )


def _sentence(setting: Setting, code: str, conditions: list[Condition]) -> str:
    ranked = ranked_by_r(conditions)
    if len(ranked) < 2:
        return f"The {code} code has a size r at {len(ranked)} of the {len(conditions)} values."
    lowest, highest = ranked[0], ranked[-1]
    rights = sorted(
        (each.right for each in conditions if each.summary.networks), key=lambda e: e.value
    )
    right = " to ".join(dict.fromkeys(map(report.percent_text, (rights[0], rights[-1]))))
    return (
        f"The {code} code's size r runs from {report.size_r_text(lowest.summary)} at "
        f"{setting.name}={lowest.label} to {report.size_r_text(highest.summary)} at "
        f"{setting.name}={highest.label}, with {right} of the facts right."
    )


def _chart(
    setting: Setting, values: list[Value], present: Value, found: dict[str, list[Condition]]
) -> Chart:
    label = setting.label + ("" if setting.unit in setting.label else f" ({setting.unit})")
    kind: Kind = "dots"
    x, places = Axis(label, categories=tuple(map(show, values))), None
    if _is_numeric(setting):
        kind, places = "lines", [float(value) for value in values]
        log = places[0] > 0 and places[-1] / places[0] >= _LOG_FROM
        mark = float(present) if places[0] <= float(present) <= places[-1] else None
        x = Axis(label, log=log, reference=mark, reference_label="as set")
    effects, rights = [], []
    for code, conditions in found.items():
        title = report.title_of(code)
        effects.append(size_r_series(title, conditions, places, code))
        rights.append(Series.of(title, [each.right for each in conditions], places, code))
    return Chart(
        f"{setting.label}: what depends on it?",
        (
            Panel(kind, "The size effect", x, report.SIZE_R_AXIS, tuple(effects)),
            Panel(kind, "Accuracy", x, report.RIGHT_AXIS, tuple(rights)),
        ),
    )


EXPERIMENT = Experiment(
    name="sweep",
    order=20,
    title="Sweep one setting",
    question="How do the size effect and accuracy depend on one setting?",
    method="New networks are trained at each value of the setting, from the same seeds and with "
    "all else unchanged.",
    options=(
        Setting(
            "setting",
            "hidden_units",
            GROUP,
            "Setting",
            "The setting to vary.",
            choices=tuple(SETTINGS),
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
        networks_option(8),
    ),
    work=_work,
    prepare=_prepare,
    usual=under_connected(),
)
