"""People and networks on the very same true and false equations."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import size_curve
from mentalbm.analysis.effects import Networks
from mentalbm.analysis.likeness import (
    COST,
    FAR,
    FOOLED,
    SIZE,
    Traits,
    hard_for_both,
    judging_traits,
    performance_of,
)
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.verification import SPLITS, Performance, SameTest, same_test
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Figure, Plot, Series, Table, code_colour, column, row
from mentalbm.human.builtin import HEADINGS
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS

from .likeness import DOINGS, headline, the_networks, the_people
from .naming import counted, listed, sentences
from .size_effect import code_label

NOISE = 0.1  # of the input, when the user asks for some
_NOISY_TRIALS, _FEWEST_TRIALS = 50, 5  # of all networks together, and of each
_MOST_HARD = 5
_OURS = "How the network judges is our rule, not the paper's"
_TUNED = ", and we chose its strength so that with noise it errs about as often as people"


def sit_together(table: HumanTable, networks: Networks) -> SameTest | None:
    """None if these networks cannot judge, or know none of the equations."""
    members, people = networks.members, performance_of(table)
    if not (members[0].can_judge and members[0].task.can_judge(people.equations).any()):
        return None
    settings = networks.settings
    trials = max(_NOISY_TRIALS // len(members), _FEWEST_TRIALS) if settings.input_noise else 1
    return same_test(people, [one.with_settings(settings) for one in members], trials, table.pooled)


def _written(performance: Performance, place: int) -> str:
    a, b, proposed = performance.equations[place].tolist()
    return f"{OPERATIONS[performance.operation].written(a, b)} = {proposed}"


def hard_table(test: SameTest) -> Table:
    """For a student who has just taken the test."""

    def effort(side: Performance, place: int, scale: float, unit: str) -> str:
        return "wrong" if side.error_rate[place] > 0.5 else unit.format(side.times[place] / scale)

    rows = [
        [
            _written(test.people, place),
            effort(test.people, place, 1000, "{:.1f} s"),
            effort(test.networks, place, 1, "{:.0f} steps"),
        ]
        for place in hard_for_both(test)[:_MOST_HARD]
    ]
    note = "" if rows else "No equation was among the slowest third for both."
    return Table("Hard for both of you", [["Equation", "You", "Network"], *rows], note=note)


def _by_distance(performance: Performance, values: Array) -> Array:
    """(SPLITS,): the mean of values (equations,). The last takes in all that are farther off."""
    splits = np.minimum(performance.splits, SPLITS[-1])
    return stats.mean(np.where(splits == SPLITS[:, None], values, np.nan))


def _distance_axis(performance: Performance) -> Axis:
    """Only the distances that were asked, so that a missing bar always means none."""
    asked = np.unique(performance.splits[performance.splits > 0]).tolist()
    names = {min(split, SPLITS[-1]): str(split) for split in asked}
    if max(asked, default=0) > SPLITS[-1]:
        names[SPLITS[-1]] = f"{SPLITS[-1]}+"
    span = min(names, default=1) - 0.6, max(names, default=1) + 0.6
    return Axis("how far off it is", span, names=tuple(names.items()))


def _plots(performance: Performance, who: str, colour: str, unit: str) -> list[Plot]:
    """Time is never plotted against the distance, since the distances hold different problems."""
    lines = []
    for true in (True, False):
        curve = size_curve(performance.problem_times(true).without_ties())
        means = curve.means / 1000 if unit == "seconds" else curve.means
        line = Series("true", curve.sizes, means, colour)
        lines.append(line if true else replace(line, label="false", line="dashed"))
    size, time = Axis("sum", whole=True), Axis("", name=unit)
    distance = _distance_axis(performance)

    def bars(title: str, y: Axis, values: Array) -> Plot:
        series = Series(who, SPLITS, _by_distance(performance, values), colour, "none", bars="up")
        nothing = "Not known" if np.isnan(series.y).all() else "None at all"
        empty = "" if np.nan_to_num(series.y).any() else nothing
        return Plot(title, distance, y, [series], empty=empty)

    extra = "ms" if unit == "seconds" else unit
    return [
        Plot(f"{who}, in {unit}", size, time, lines, swatch=colour, end_labels=True),
        bars(
            "False ones called true", Axis("", name="share", percent=True), performance.error_rate
        ),
        bars(f"Extra {extra} if false", Axis("", name=extra), performance.costs),
    ]


def _aligned(rows: list[list[Plot]]) -> list[list[Plot]]:
    """On the same sums and the same scale of errors, with the lowest row naming the axes."""
    sums = np.concatenate([line.x for plots in rows for line in plots[0].series])
    span = (float(sums.min()), float(sums.max())) if len(sums) else None
    most = np.nanmax([0.05, *(share for plots in rows for share in plots[1].series[0].y)])
    for plots in rows:
        plots[0] = replace(plots[0], x=replace(plots[0].x, span=span))
        plots[1] = replace(plots[1], y=replace(plots[1].y, span=(0, 1.1 * float(most))))
    *upper, lowest = rows
    quiet = [[replace(p, x=replace(p.x, label="", name=p.x.label)) for p in ps] for ps in upper]
    return [*quiet, lowest]


def _why_none(table: HumanTable) -> str:
    if table.name in HEADINGS:
        return "Of the built-in tables, only the two of 301 adults have them."
    return (
        "Its files did not say which false answer was shown, or mixed those trials into their "
        "means. If it was saved by an earlier MentalBM, import its files again."
    )


def _left_out(table: HumanTable, networks: Networks) -> str:
    equations, task = performance_of(table).equations, networks.members[0].task
    others = equations[~task.can_judge(equations)]
    if not len(others):
        return ""
    why = "with numbers that the network never learnt"
    answers = np.unique(others[:, 2])
    if len(answers) <= 3 and (answers > task.facts[:, 2].max()).all():
        why = f"proposing {' or '.join(map(str, answers))}, which the network cannot hold"
    return f"Left out: {counted(len(others), 'equation')} {why}."


def show_same_test(table: HumanTable, networks: Networks | str, noisy: bool = False) -> Figure:
    """A text in the place of the networks says why there are none."""
    credit = f"{table.credit}."
    if not table.false_trials:
        title = "This table has no false equations for the network to judge."
        plot = Plot("", Axis(""), Axis(""), empty=_why_none(table))
        return Figure("same-test", title, f"{title} {plot.empty}", plot, credit=credit)
    if noisy and not isinstance(networks, str):
        noise = min(networks.settings.input_noise + NOISE, 1)
        networks = replace(networks, settings=networks.settings.updated({"input_noise": noise}))
    test = None if isinstance(networks, str) else sit_together(table, networks)
    people = test.people if test else performance_of(table)
    takers = [(the_people(table), judging_traits(people))]
    rows = [_plots(people, table.title, "text", "seconds")]
    credit = f"The curves leave out ties such as 7 + 7. {credit}"
    if isinstance(networks, str) or test is None:
        why = networks if isinstance(networks, str) else "This model cannot judge these equations."
        waiting = Plot("The network", Axis(""), Axis(""), empty=why)
        title, content = headline(takers), column(row(*_aligned(rows)[0]), waiting)
        return Figure("same-test", title, sentences(title, why), content, credit=credit)

    settings = networks.settings
    takers.append((the_networks(networks), judging_traits(test.networks)))
    who = code_label(networks.code, networks.partial) + (
        " with noise" if settings.input_noise else ""
    )
    rows.append(_plots(test.networks, who, code_colour(networks.code), "steps"))
    content = column(
        *(row(*plots, weights=(4, 3, 3)) for plots in _aligned(rows)), weights=(1, 1.1)
    )
    hard = [_written(people, place) for place in hard_for_both(test)[:_MOST_HARD]]
    hardest = f"Hard for both: {listed(hard)}." if hard and table.people == 1 else ""
    raised = f"; input noise raised by {NOISE}" if noisy else ""
    title, count = headline(takers, networks), counted(len(people.equations), "equation")
    return Figure(
        "same-test", title, f"{title} Both judged the same {count}.", content,
        caption=f"Networks: {networks.origin}{raised}.",
        credit=sentences(hardest, _left_out(table, networks), credit),
        settings=settings.record(), caveat=f"{_OURS}{_TUNED if settings.input_noise else ''}.",
        details=_details(test, takers, table.pooled),
    )  # fmt: skip


def _details(test: SameTest, takers: list[tuple[str, Traits]], pooled: bool) -> str:
    (_, theirs), (_, ours) = takers
    measures = (
        f"{DOINGS[trait].capitalize()}: {theirs[trait].text()} and {ours[trait].text()}."
        for trait in (SIZE, COST, FAR)
    )
    return sentences(
        f"Both judged {counted(len(test.people.equations), 'equation')}.",
        "These people's orders are pooled, so the networks took both." if pooled else "",
        "Each pair gives people, then networks. True equations rejected:",
        f"{percent(test.people.rejected)} and {percent(test.networks.rejected)}.",
        "Near misses, off by 1 or 2, accepted:",
        f"{percent(theirs[FOOLED].value)} and {percent(ours[FOOLED].value)}.",
        *measures,
        "The extra time is that of a false equation less that of the same problem shown true, in "
        "ms or steps; the others are r, with the sum or with how near the miss is. The headline "
        "names those with the whole 95% interval, over the equations, above 0.",
    )
