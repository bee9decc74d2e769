"""Let networks judge equations true or false, which is what the people in our tables did."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import match_people
from mentalbm.analysis.likeness import COST, FAR, SIZE, judging_traits
from mentalbm.analysis.statistics import Cell, Estimate
from mentalbm.analysis.summary import people_and_task
from mentalbm.analysis.verification import SPLITS, Performance, every_equation
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Plot, Rule, Series
from mentalbm.errors import InputError
from mentalbm.human.builtin import COURSE, builtin_table
from mentalbm.jobs.steps import Steps, part
from mentalbm.lab import judging, plots
from mentalbm.lab.conditions import Condition, listing, percent_text, tutoring_caveat
from mentalbm.lab.experiment import Experiment
from mentalbm.lab.options import GROUP, NETWORKS, codes_option, mean_field_only
from mentalbm.lab.result import Chart, Citation, Findings, Setup
from mentalbm.lab.training import train
from mentalbm.model.settings import Setting, Settings, Value, show

_ACCEPTED, _REJECTED = Axis("Called true (%)"), Axis("Called false (%)")


@dataclass(frozen=True, eq=False)
class Judge:
    """People, or one code's networks at one level of noise."""

    label: str
    judged: Performance
    code: Condition | None = None
    dashed: bool = False

    @property
    def size_r(self) -> float:
        times = self.judged.problem_times(true=True)
        return float(stats.pearson(times.sizes(), times.means))

    @property
    def people_r(self) -> float:
        if self.code is None:
            return np.nan
        match = match_people(self.judged.problem_times(true=True), builtin_table(COURSE))
        return float(stats.pearson(match.people, match.model.means))

    def series(self, values: Sequence[float], places: Sequence[float]) -> Series:
        colour, partial = (self.code.colour, self.code.partial) if self.code else ("text", False)
        line = plots.series(self.label, [*map(Estimate, values)], colour, places, partial)
        return replace(line, low=None, high=None)

    def by_split(self, values: Array) -> Series:
        line = self.series(values.tolist(), SPLITS.tolist())
        return replace(line, line="dashed", marker="none") if self.dashed else line

    def cells(self) -> list[Cell]:
        digits, unit = (1, "steps") if self.code else (0, "ms")
        rejected = self.judged.rejected
        return [
            self.label,
            plots.cell(self.size_r, plots.SIZE_R),
            plots.cell(self.people_r, plots.PEOPLE_R),
            stats.Quantity("n/a" if np.isnan(rejected) else f"{rejected:.1%}", rejected),
            f"{_listed(judging.percent_accepted(self.judged), 1)}%",
            f"{_listed(self.judged.cost().tolist(), digits)} {unit}",
        ]


def _listed(values: Sequence[float], digits: int) -> str:
    return ", ".join("n/a" if np.isnan(value) else f"{value:z.{digits}f}" for value in values)


def finding(judge: Judge, code: Condition) -> str:
    """What matches people and what does not, in one sentence."""
    if code.partial:
        return f"{code.label} gets only {percent_text(code.right)} right: too little to judge by."
    judged, effects = judge.judged, judging_traits(judge.judged)
    traits = (
        (effects[SIZE].low > 0, "slows down on large sums", "does not slow down on large sums"),
        (
            effects[COST].low > 0,
            "takes longer on false equations",
            "takes no longer on false equations",
        ),
        (
            judging.fooled_by_near_misses(judged),
            "is fooled more by near misses",
            "is not fooled more by near misses",
        ),
        (
            effects[FAR].low > 0,
            "rejects far misses faster",
            "does not reject far misses faster",
        ),
        (judged.accepted()[-1] > 0, "accepts some far misses", "never accepts a far miss"),
    )
    sides = {
        "like": [has for present, has, _ in traits if present],
        "unlike": [lacks for present, _, lacks in traits if not present],
    }
    clauses = [f"{side} people, it {listing(found)}" for side, found in sides.items() if found]
    sentence = "; ".join(clauses).replace(" it ", f" {code.label} ", 1)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _charts(people: Judge, networks: Sequence[Judge]) -> tuple[Chart, Chart]:
    everyone = [people, *networks]

    def costs(title: str, unit: str, judges: Sequence[Judge]) -> Plot:
        lines = [judge.by_split(judge.judged.cost()) for judge in judges]
        up = Axis(f"Extra time ({unit})")
        return plots.line_plot(title, judging.OFF_BY, up, lines, [Rule("y", 0.0)])

    def rows(title: str, axis: Axis, measure: Callable[[Judge], float]) -> Plot:
        marks = [judge.series([measure(judge)], [row]) for row, judge in enumerate(everyone)]
        names = plots.categories("Who", (judge.label for judge in everyone))
        return plots.row_plot(title, names, axis, marks)

    fooled = [judge.by_split(100 * judge.judged.accepted()) for judge in everyone]
    false = (
        plots.line_plot("Fooled", judging.OFF_BY, _ACCEPTED, fooled),
        costs("Cost for people", "ms", [people]),
        costs("Cost for networks", "steps", networks),
    )
    true = (
        rows("The size effect", plots.SIZE_R, lambda judge: judge.size_r),
        rows("Beside people", plots.PEOPLE_R, lambda judge: judge.people_r),
        rows("Errors", _REJECTED, lambda judge: 100 * judge.judged.rejected),
    )
    return Chart("False equations", false), Chart("True equations", true)


def _prepare(settings: Settings, options: Mapping[str, Value]) -> Settings:
    if settings.operation != "addition":
        raise InputError(f"These people judged addition, not {settings.operation}.")
    return mean_field_only(settings, options).updated({"input_noise": 0})  # added after training


def _work(setup: Setup) -> Steps[Findings]:
    codes = yield from train(setup, share=0.5)
    levels, findings = sorted({0, setup["noise"]}), []
    judges: list[Judge] = []
    share = 0.5 / len(codes) / len(levels)
    for code in codes:
        networks = [outcome.network for outcome in code.group.outcomes]
        for noise in levels:
            work = judging.judge_every_fact(networks, setup["trials"], noise)
            judged = yield from part(work, 0.5 + share * len(judges), share)
            label = f"{code.label}, noise {show(noise)}" if noise else code.label
            judges.append(Judge(label, judged, code, dashed=noise < levels[-1]))
        findings.append(finding(judges[-1], code))
    people, task = Judge("People", judging.adults_judging()), codes[0].group.task
    asked, off_by = task.can_judge(every_equation(task)), f"off by {SPLITS[0]} to {SPLITS[-1]}"
    adults = builtin_table(COURSE)
    header = ["who", "slows with size (r)", "fit to people (r)", "true ones rejected"]
    header += [f"false ones accepted, {off_by}", f"cost, {off_by}"]
    return Findings(
        findings[0],
        " ".join(findings[1:]),
        [header, *(judge.cells() for judge in (people, *judges))],
        _charts(people, judges),
        (
            f"Networks judge every fact shown true, and {off_by} in both directions: "
            f"{asked.sum()} equations. Another {(~asked).sum()} propose an answer that has no "
            "pattern, and are left out. The cost is the time of a false equation, less that of "
            "the same problem shown true. Figures are means over equations; r is of the true ones.",
            f"Our rules, at noise {show(levels[-1])}. An effect on time counts if its whole 95% "
            "interval over equations is above 0, as on the People page. Fooled more by near "
            f"misses: {judging.NEAR_RULE}. {tutoring_caveat(codes)}".strip(),
        ),
        "The rule for judging is ours, and errors depend much on its pull and on the tutor, so "
        "this supports no verdict on the paper.",
        (Citation(adults.credit, f"{people_and_task(adults)}. {adults.credit}."),),
    )


EXPERIMENT = Experiment(
    name="verification",
    order=55,
    title="True or false?",
    question="Does the network judge 7 + 8 = 16 as people do?",
    method="The network settles on 7 + 8 as usual, while the 16 pulls faintly on its result. It "
    "says “true” if it comes to rest on 16. People are fooled most by near misses, and reject far "
    "ones faster. We measure the same in networks, with and without noise on their input.",
    options=(
        codes_option("numerosity"),
        Setting("noise", 0.1, GROUP, "Noise", "On each trial's input.", limits=(0, 1)),
        Setting("trials", 20, GROUP, "Trials", "Of each network and equation.", (1, 100)),
        NETWORKS,
    ),
    work=_work,
    prepare=_prepare,
)
