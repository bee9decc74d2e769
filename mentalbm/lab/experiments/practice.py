"""Practise some facts more, or earlier, and see whether that alone makes a size effect."""

from collections.abc import Mapping
from dataclasses import replace

from mentalbm.analysis.statistics import signed
from mentalbm.jobs.steps import Steps
from mentalbm.lab import reporting as report
from mentalbm.lab.charts import Axis, Chart, Panel, Series
from mentalbm.lab.conditions import COLUMN_NOTES, COLUMNS, Condition, size_r_series
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import (
    GROUP,
    as_supervised,
    codes_option,
    mean_field_only,
    networks_option,
)
from mentalbm.lab.result import Findings, Setup, table
from mentalbm.lab.training import plan, train
from mentalbm.model.settings import MAX_EPOCHS, SETTINGS, Setting, Settings, Value

EVEN, OFTEN, FIRST, TIES = (
    "Even practice",
    "Small facts more often",
    "Small facts first",
    "Ties more often",
)
Found = dict[str, dict[str, Condition]]  # by code, then by kind of practice


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    settings = mean_field_only(settings, options)
    if options["supervised"]:
        settings = as_supervised(settings)
    return settings.updated({"frequency": "uniform", "tie_weight": 1, "small_first_epochs": 0})


def _work(setup: Setup) -> Steps[Findings]:
    codes = setup.listed("codes")
    regimes: dict[str, dict[str, Value]] = {
        EVEN: {},
        OFTEN: {"frequency": "small-facts"},
        FIRST: {"small_first_epochs": setup["small_first_epochs"]},
        TIES: {"tie_weight": setup["tie_weight"]},
    }
    trained = yield from train([plan(setup, codes, **changes) for changes in regimes.values()])
    studies = dict(zip(regimes, trained, strict=True))
    found = {
        c: {name: Condition.of(name, studies[name].groups[c]) for name in regimes} for c in codes
    }
    rows = (
        [code, name, *each.cells(), each.summary.tie_effect.text(1), each.warning]
        for code in codes
        for name, each in found[code].items()
    )
    tutored = report.tutoring_caveat(g for study in trained for g in study.groups.values())
    return Findings(
        f"{_size_sentence(found)} {_tie_sentence(found, setup['tie_weight'])}",
        table(["code", "practice", *COLUMNS, "tie effect", "note"], rows),
        (_effects_chart(found), _curves_chart(found)),
        (COLUMN_NOTES, f"Tie effect: steps for ties minus the rest. {report.PARTIAL_NOTE}"),
        warning_column=True,
        caveat=tutored,
    )


def _fair(*conditions: Condition) -> bool:
    return all(not c.summary.partial and c.grade != report.CANNOT_TELL for c in conditions)


def _size_sentence(found: Found) -> str:
    """Practice has made an effect where there was none, if the two intervals are apart."""
    tested, raised, made = [], 0, []
    for code, its in found.items():
        uneven = [its[name] for name in (OFTEN, FIRST) if _fair(its[EVEN], its[name])]
        if not uneven or its[EVEN].grade not in report.NO_EFFECT:
            continue
        tested.append(code)
        best = max(uneven, key=lambda each: each.summary.size_r.low)
        higher = best.summary.size_r.low > its[EVEN].summary.size_r.high
        raised += higher
        if higher and best.grade not in report.NO_EFFECT:
            change = f"r from {signed(its[EVEN].r)} to {signed(best.r)}"
            made.append(f"a {best.grade} effect in {code} ({change} with {best.label.lower()})")
    if not tested:
        return (
            "Can't tell: that needs a code that learns the table, in enough networks, and has no "
            "size effect under even practice."
        )
    return (
        f"{'Yes' if made else 'Not here'}. Among the codes that learn the table with no size "
        f"effect ({', '.join(tested)}), favouring small facts clearly raises r in {raised} of "
        f"{len(tested)}, and makes {report.listing(made or ['an effect in none'])}."
    )


def _tie_sentence(found: Found, weight: float) -> str:
    fair = [its for its in found.values() if _fair(its[EVEN], its[TIES])]
    if not fair:
        return "Ties cannot be judged."
    faster = sum(i[TIES].summary.tie_effect.high < i[EVEN].summary.tie_effect.low for i in fair)
    return (
        f"Practising ties {weight:g} times as often clearly speeds them up, against the other "
        f"facts, in {faster} of {len(fair)} codes."
    )


def _effects_chart(found: Found) -> Chart:
    def of(name: str) -> list[Condition]:
        return [its[name] for its in found.values()]

    def ties(label: str, name: str) -> Series:
        summaries = [each.summary for each in of(name)]
        effects, partial = [s.tie_effect for s in summaries], [s.partial for s in summaries]
        return Series.of(label, effects, partial=partial, muted=name == EVEN)

    # The panels' titles name the kind of practice, so one legend serves all three.
    x, uneven = report.code_axis(found), "Uneven practice"
    even = size_r_series(EVEN, of(EVEN), muted=True)
    panels = [
        Panel("dots", name, x, report.SHORT_SIZE_R_AXIS, (even, size_r_series(uneven, of(name))))
        for name in (OFTEN, FIRST)
    ]
    tie_axis = Axis("Tie effect (steps)", reference=0)
    panels.append(Panel("dots", TIES, x, tie_axis, (ties(EVEN, EVEN), ties(uneven, TIES))))
    return Chart("What practice alone does", tuple(panels))


def _curves_chart(found: Found) -> Chart:
    def highest_r(code: str) -> tuple[bool, float]:
        its = found[code]
        # A code that has the effect anyway, or knows part of the table, shows less.
        telling = its[EVEN].grade in report.NO_EFFECT and not its[EVEN].summary.partial
        return telling, max(-1, its[OFTEN].r, its[FIRST].r)

    code = max(found, key=highest_r)
    series = []
    for name in (EVEN, OFTEN, FIRST):
        each = found[code][name]
        curve = report.curve_series(name, each.group.times, each.summary.partial)
        series.append(replace(curve, muted=name == EVEN))
    title = f"{report.title_of(code)} code" + (" (the best case)" if len(found) > 1 else "")
    panel = Panel("lines", title, Axis("Sum"), Axis("Reaction time (steps)"), tuple(series))
    return Chart("Reaction times by practice", (panel,))


EXPERIMENT = Experiment(
    name="practice",
    order=50,
    title="Practice or representation?",
    question="Can practice alone make a size effect?",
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
            help="Facts join the training in order of their sum over this many epochs.",
            limits=(1, MAX_EPOCHS),
        ),
        replace(SETTINGS["tie_weight"], default=4.0, group=GROUP),
        # Supervised epochs are dear, and the linear and log lines both need many: one must do.
        codes_option("numerosity", "symbolic", "bar", "log"),
        networks_option(5),
    ),
    work=_work,
    prepare=_prepare,
)
