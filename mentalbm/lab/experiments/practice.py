"""Practise some facts more, or earlier, and see whether that alone makes a size effect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mentalbm.analysis.statistics import Estimate
from mentalbm.charts import Axis, Plot, Rule, series_colour
from mentalbm.jobs.steps import Steps
from mentalbm.lab import conditions, plots, training
from mentalbm.lab.conditions import Condition, listing
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import GROUP, NETWORKS, as_supervised, codes_option, mean_field_only
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.model.settings import MAX_EPOCHS, SETTINGS, Setting, Settings, Value

EVEN, OFTEN = "Even practice", "Small facts more often"
FIRST, TIES = "Small facts first", "Ties more often"
_COLOURS = {EVEN: "muted", OFTEN: series_colour(0), FIRST: series_colour(3), TIES: series_colour(2)}
_TIE_EFFECT = Axis("Ties minus rest (steps)")
Ways = Mapping[str, Condition]  # one code, by kind of practice


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    settings = mean_field_only(settings, options)
    if options["supervised"]:
        settings = as_supervised(settings)
    return settings.updated({"frequency": "uniform", "tie_weight": 1, "small_first_epochs": 0})


def _tie_effect(row: Condition) -> Estimate:
    return row.group.times.tie_effect()


def _work(setup: Setup) -> Steps[Findings]:
    ways: dict[str, dict[str, Value]] = {
        EVEN: {},
        OFTEN: {"frequency": "small-facts"},
        FIRST: {"small_first_epochs": setup["small_first_epochs"]},
        TIES: {"tie_weight": setup["tie_weight"]},
    }
    studies = yield from training.train_plans([training.plan(setup, way) for way in ways.values()])
    by_code = zip(*map(training.conditions, studies, ways), strict=True)
    codes = [dict(zip(ways, its, strict=True)) for its in by_code]
    rows = [row for code in codes for row in code.values()]
    columns: conditions.Columns = {
        "practice": lambda row: row.variant,
        **conditions.COLUMNS,
        _TIE_EFFECT.label.lower(): lambda row: plots.cell(_tie_effect(row), _TIE_EFFECT),
    }

    def beside_even(way: str, axis: Axis, measure: conditions.Measure) -> Plot:
        marks = []
        for name in (EVEN, way):
            those = [code[name] for code in codes]
            marks.append(conditions.series(name, those, measure, _COLOURS[name]))
        names = plots.categories("Code", (code[EVEN].label for code in codes))
        return plots.row_plot(way, names, axis, marks, [Rule("x", 0.0)] if way == TIES else [])

    effects = [beside_even(way, plots.SIZE_R, lambda row: row.size_r) for way in (OFTEN, FIRST)]
    effects.append(beside_even(TIES, _TIE_EFFECT, _tie_effect))
    return Findings(
        headline(codes),
        _detail(codes, setup["tie_weight"]),
        conditions.table("code", rows, columns),
        (Chart("What practice alone does", effects), Chart("Times by practice", [_curves(codes)])),
        (conditions.GRADES, conditions.PARTIAL_NOTE),
        conditions.tutoring_caveat(rows) or "We chose how uneven the practice is.",
    )


def _tested(codes: Sequence[Ways]) -> list[tuple[Condition, Condition]]:
    """The codes with no effect under even practice: that, and their best uneven practice."""
    return [
        (code[EVEN], max(uneven, key=lambda row: row.size_r.low))
        for code in codes
        if code[EVEN].fair and not code[EVEN].slows
        if (uneven := [code[way] for way in (OFTEN, FIRST) if code[way].fair])
    ]


def headline(codes: Sequence[Ways]) -> str:
    """Practice has made an effect where there was none, if the two intervals are apart."""
    if not (tested := _tested(codes)):
        return f"{conditions.TOO_FEW[:-1]}, and do not slow down under even practice."
    made = [
        even.label for even, best in tested if best.slows and best.size_r.low > even.size_r.high
    ]
    if made:
        return f"Yes: favouring small facts is enough to make {listing(made)} slow down with size."
    return "Not here: favouring small facts makes no code clearly slow down with size."


def _detail(codes: Sequence[Ways], tie_weight: float) -> str:
    parts = [
        f"{even.label}: r goes from {even.r_text} to {best.r_text} with “{best.variant}”."
        for even, best in _tested(codes)
    ]
    if fair := [code for code in codes if code[EVEN].fair and code[TIES].fair]:
        faster = sum(_tie_effect(code[TIES]).high < _tie_effect(code[EVEN]).low for code in fair)
        parts.append(
            f"Practising ties {tie_weight:g} times as often clearly speeds them up, against the "
            f"other facts, in {faster} of {len(fair)} codes."
        )
    return " ".join(parts)


def _curves(codes: Sequence[Ways]) -> Plot:
    def promise(code: Ways) -> tuple[bool, float]:
        # A code that has the effect anyway, or knows part of the table, shows less.
        telling = code[EVEN].fair and not code[EVEN].slows
        return telling, max(-1, code[OFTEN].size_r.value, code[FIRST].size_r.value)

    code = max(codes, key=promise)
    curves = (
        plots.curve(way, code[way].group.times, _COLOURS[way], code[way].partial)
        for way in (EVEN, OFTEN, FIRST)
    )
    title = f"{code[EVEN].label} code" + (" (the best case)" if len(codes) > 1 else "")
    return plots.line_plot(title, plots.SUM, plots.STEPS, curves)


EXPERIMENT = Experiment(
    name="practice",
    order=30,
    title="Practice",
    question="Can practice alone make large sums slower?",
    method="Each code is trained four ways: all facts alike; small facts up to seven times as "
    "often; small facts first; and ties more often. If a code with no size effect gains one, the "
    "effect is no proof of how numbers are represented.",
    options=(
        Setting(
            "supervised",
            True,
            GROUP,
            "Let every code learn",
            "Teach the networks the answers. With neither that nor a tutor, most codes learn "
            "only part of the table.",
        ),
        replace(
            SETTINGS["small_first_epochs"],
            default=200,
            group=GROUP,
            help="Facts join the training in order of their sum over this many rounds.",
            limits=(1, MAX_EPOCHS),
        ),
        replace(SETTINGS["tie_weight"], default=4.0, group=GROUP),
        # Supervised epochs are dear, and the linear and log lines both need many: one must do.
        codes_option("numerosity", "symbolic", "bar", "log"),
        NETWORKS,
    ),
    work=_work,
    prepare=_prepare,
)
