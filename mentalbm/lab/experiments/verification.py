"""Let networks judge equations true or false, which is what the people in our tables did."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis.curves import match_people
from mentalbm.analysis.likeness import COST, FAR, SIZE, judging_traits, performance_of
from mentalbm.analysis.statistics import Estimate, Quantity, pearson
from mentalbm.analysis.verification import SPLITS, Performance, every_equation
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Plot, Rule, Series
from mentalbm.human.builtin import COURSE, builtin_table
from mentalbm.jobs.steps import Steps, in_turn, part
from mentalbm.lab import judging, plots
from mentalbm.lab.conditions import Condition, Row, listing, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.measures import Measure, TableColumn, report
from mentalbm.lab.options import codes_option, option
from mentalbm.lab.result import Chart, Citation, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.settings import show

_OFF_BY, _DISTANCES = Axis("Off by", whole=True), f"off by {SPLITS[0]} to {SPLITS[-1]}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Judge(Row):
    """People, or one code's networks at one level of noise."""

    judged: Performance
    unit: str = "steps"
    dashed: bool = False

    def size_r(self) -> Estimate:
        times = self.judged.problem_times(true=True)
        return Estimate(float(pearson(times.sizes(), times.means)))

    def people_r(self) -> Estimate:
        match = match_people(self.judged.problem_times(true=True), builtin_table(COURSE))
        r = float(pearson(match.people, match.model.means))
        return Estimate(np.nan if self.unit == "ms" else r)  # people would fit themselves

    def rejected(self) -> Quantity:
        return Quantity(f"{_listed([100 * self.judged.rejected], 1)}%", self.judged.rejected)

    def accepted(self) -> str:
        return f"{_listed(judging.percent_accepted(self.judged), 1)}%"

    def cost(self) -> str:
        return f"{_listed(self.judged.cost(), 0 if self.unit == 'ms' else 1)} {self.unit}"

    def by_split(self, values: Array) -> Series:
        line = self.line([*map(Estimate, values)], SPLITS)
        return replace(line, line="dashed", marker="none") if self.dashed else line


def _listed(values: Iterable[float], digits: int) -> str:
    return ", ".join("n/a" if np.isnan(value) else f"{value:z.{digits}f}" for value in values)


_SIZE_R = Measure("slows with size (r)", Judge.size_r, plots.SIZE_R)
_FIT = Measure("fit to people (r)", Judge.people_r, plots.PEOPLE_R)
_ERRORS = Measure("", lambda row: Estimate(100 * row.judged.rejected), Axis("Called false (%)"))
_COLUMNS = (
    _SIZE_R,
    _FIT,
    TableColumn("true ones rejected", Judge.rejected),
    TableColumn(f"false ones accepted, {_DISTANCES}", Judge.accepted),
    TableColumn(f"cost, {_DISTANCES}", Judge.cost),
)


def finding(code: Condition, judged: Performance) -> str:
    """What matches people and what does not, in one sentence."""
    if code.partial:
        return f"{code.label} gets only {percent_text(code.right)} right: too little to judge by"
    effects, fooled = judging_traits(judged), judging.fooled_by_near_misses(judged)
    traits = (
        (effects[SIZE].low > 0, "slows down on large sums", "does not slow down on large sums"),
        (effects[COST].low > 0, "takes longer on false equations", "takes no longer on false ones"),
        (fooled, "is fooled more by near misses", "is not fooled more by near misses"),
        (effects[FAR].low > 0, "rejects far misses faster", "does not reject far misses faster"),
        (judged.accepted()[-1] > 0, "accepts some far misses", "never accepts a far miss"),
    )
    sides = {
        "like": listing(has for present, has, _ in traits if present),
        "unlike": listing(lacks for present, _, lacks in traits if not present),
    }
    clauses = [f"{side} people, it {found}" for side, found in sides.items() if found]
    sentence = "; ".join(clauses).replace(" it ", f" {code.label} ", 1)
    return sentence[0].upper() + sentence[1:]


def _costs(title: str, *judges: Judge) -> Plot:
    lines = [judge.by_split(judge.judged.cost()) for judge in judges]
    up = Axis(f"Extra time ({judges[0].unit})")
    return plots.line_plot(title, _OFF_BY, up, lines, [Rule("y", 0.0)])


def _judge(code: Condition, noise: float, setup: Setup) -> Steps[Judge]:
    judged = yield from judging.judge_every_fact(code.group.networks, setup["trials"], noise)
    label = f"{code.label}, noise {show(noise)}" if noise else code.label
    quieter = noise < setup["noise"]
    return Judge("Who", label, code.colour, code.warning, judged=judged, dashed=quieter)


def _work(setup: Setup) -> Steps[Findings]:
    codes = yield from train(setup, share=0.5)
    adults, most = builtin_table(COURSE), setup["noise"]
    tests = [_judge(code, noise, setup) for code in codes for noise in sorted({0, most})]
    rows = [Judge("Who", "People", "text", judged=performance_of(adults), unit="ms")]
    rows += yield from part(in_turn(tests), 0.5, 0.5)
    noisiest = [row.judged for row in rows[1:] if not row.dashed]
    headline, *others = map(finding, codes, noisiest)
    fooled = [row.by_split(100 * row.judged.accepted()) for row in rows]
    false = (
        plots.line_plot("Fooled", _OFF_BY, Axis("Called true (%)"), fooled),
        _costs("Cost for people", rows[0]),
        _costs("Cost for networks", *rows[1:]),
    )
    true = {"The size effect": _SIZE_R, "Beside people": _FIT, "Errors": _ERRORS}
    asked = codes[0].group.task.can_judge(every_equation(codes[0].group.task))
    found = report(
        headline,
        rows,
        _COLUMNS,
        Chart("False equations", false),
        Chart("True equations", [measure.plot(title, rows) for title, measure in true.items()]),
        detail=" ".join(f"{sentence}." for sentence in others),
        note=f"Networks judge every fact shown true, and {_DISTANCES} in both directions: "
        f"{asked.sum()} equations. Another {(~asked).sum()} propose an answer that has no pattern, "
        "and are left out. The cost is the time of a false equation, less that of the same "
        "problem shown true. Figures are means over equations; r is of the true ones. Our rules, "
        f"at noise {show(most)}: an effect on time counts if its whole 95% interval over "
        "equations is above 0, as on the People page. Fooled more by near misses: "
        f"{judging.NEAR_RULE}. {tutoring_caveat(codes)}".strip(),
        caveat="The rule for judging is ours, and errors depend much on its pull and on the tutor, "
        "so this supports no verdict on the paper.",
    )
    return replace(found, sources=[Citation.of(adults)])


EXPERIMENT = Experiment(
    name="verification",
    order=55,
    title="True or false?",
    question="Does the network judge 7 + 8 = 16 as people do?",
    method="The network settles on 7 + 8 as usual, while the 16 pulls faintly on its result. It "
    "says “true” if it comes to rest on 16. People are fooled most by near misses, and reject far "
    "ones faster. We measure the same in networks, with and without noise on their input.",
    work=_work,
    options=(
        codes_option("numerosity"),
        option("noise", 0.1, "Noise", "On each trial's input.", (0, 1)),
        option("trials", 20, "Trials", "Of each network and equation.", (1, 100)),
    ),
    prepare=lambda setup: setup.settings.updated({"input_noise": 0}),  # it is added after training
    mean_field_only=True,
    addition_only=True,
)
