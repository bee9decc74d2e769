"""Practise some facts more, or earlier, and see whether that alone makes a size effect."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mentalbm.analysis.statistics import Cell
from mentalbm.charts import Axis, Plot, Rule, series_colour
from mentalbm.jobs.steps import Steps
from mentalbm.lab import plots
from mentalbm.lab.conditions import TOO_FEW, Condition, Row, listing, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.measures import SIZE_R, USUAL, Measure, TableColumn, report
from mentalbm.lab.options import codes_option, option
from mentalbm.lab.result import Chart, Findings, Setup
from mentalbm.lab.training import Changes, as_supervised, train_each_way
from mentalbm.model.settings import MAX_EPOCHS, SETTINGS, Settings

EVEN, OFTEN = "Even practice", "Small facts more often"
FIRST, TIES = "Small facts first", "Ties more often"
_COLOURS = {EVEN: "muted", OFTEN: series_colour(0), FIRST: series_colour(3), TIES: series_colour(2)}
_TIE_AXIS = Axis("Ties minus rest (steps)")
_TIE_EFFECT = Measure(_TIE_AXIS.label.lower(), lambda row: row.group.times.tie_effect(), _TIE_AXIS)


class Ways(NamedTuple):
    """One code, under each kind of practice."""

    even: Condition
    often: Condition
    first: Condition
    ties: Condition

    @property
    def telling(self) -> bool:
        """A code that has the effect anyway, or knows part of the table, shows nothing."""
        return self.even.fair and not self.even.slows


def _prepare(setup: Setup) -> Settings:
    settings = as_supervised(setup.settings) if setup["supervised"] else setup.settings
    return settings.updated({"frequency": "uniform", "tie_weight": 1, "small_first_epochs": 0})


def _way(row: Condition) -> Row:
    """Named and coloured by its practice, in place of its code."""
    return replace(row, label=str(row.variant), colour=_COLOURS[str(row.variant)])


def _work(setup: Setup) -> Steps[Findings]:
    ways: dict[Cell, Changes] = {
        EVEN: {},
        OFTEN: {"frequency": "small-facts"},
        FIRST: {"small_first_epochs": setup["small_first_epochs"]},
        TIES: {"tie_weight": setup["tie_weight"]},
    }
    trained = yield from train_each_way(setup, ways)
    codes, rows = [Ways(*code) for code in trained], [row for code in trained for row in code]
    even, often, first, ties = zip(*codes, strict=True)

    def beside_even(uneven: Sequence[Condition], measure: Measure, *rules: Rule) -> Plot:
        marks = [measure.series(_way(those[0]), those) for those in (even, uneven)]
        names = plots.categories("Code", (row.label for row in even))
        return plots.row_plot(marks[1].label, names, measure.axis, marks, rules)

    effects = [beside_even(often, SIZE_R), beside_even(first, SIZE_R)]
    effects.append(beside_even(ties, _TIE_EFFECT, Rule("x", 0.0)))
    return report(
        headline(codes),
        rows,
        (TableColumn("practice", lambda row: row.variant), *USUAL, _TIE_EFFECT),
        Chart("What practice alone does", effects),
        Chart("Times by practice", [_curves(codes)]),
        caveat=tutoring_caveat(rows) or "We chose how uneven the practice is.",
    )


def headline(codes: Sequence[Ways]) -> str:
    """Practice has made an effect where there was none, if the two intervals are apart."""
    pairs = [(code.even, way) for code in codes if code.telling for way in (code.often, code.first)]
    if not any(way.fair for _, way in pairs):
        return f"{TOO_FEW}, and do not slow down under even practice"
    made = (even.label for even, way in pairs if way.slows and way.size_r.low > even.size_r.high)
    if names := listing(dict.fromkeys(made)):
        return f"Yes: favouring small facts is enough to make {names} slow down with size"
    return "Not here: favouring small facts makes no code clearly slow down with size"


def _curves(codes: Sequence[Ways]) -> Plot:
    def promise(code: Ways) -> tuple[bool, float]:
        return code.telling, max(-1, code.often.size_r.value, code.first.size_r.value)

    code = max(codes, key=promise)
    curves = (_way(row).curve(row.group.times) for row in (code.even, code.often, code.first))
    title = f"{code.even.label} code" + (" (the best case)" if len(codes) > 1 else "")
    return plots.line_plot(title, plots.SUM, plots.STEPS, curves)


EXPERIMENT = Experiment(
    name="practice",
    order=30,
    title="Practice",
    question="Can practice alone make large sums slower?",
    method="Each code is trained four ways: all facts alike; small facts up to seven times as "
    "often; small facts first; and ties more often. If a code with no size effect gains one, the "
    "effect is no proof of how numbers are represented.",
    work=_work,
    options=(
        option("supervised", True, "Let every code learn", "Teach the networks the answers."),
        option("small_first_epochs", 200, FIRST, "Rounds until all facts join.", (1, MAX_EPOCHS)),
        replace(SETTINGS["tie_weight"], default=4.0),
        # Supervised epochs are dear, and the linear and log lines both need many: one must do.
        codes_option("numerosity", "symbolic", "bar", "log"),
    ),
    prepare=_prepare,
    mean_field_only=True,
)
