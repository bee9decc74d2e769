"""People and networks on the very same true and false equations."""

from dataclasses import replace

import numpy as np

from mentalbm.analysis import likeness
from mentalbm.analysis.curves import size_curve
from mentalbm.analysis.effects import Networks
from mentalbm.analysis.likeness import COST, FAR, FOOLED, SIZE, Traits, judging_traits
from mentalbm.analysis.statistics import percent
from mentalbm.analysis.verification import SPLITS, Performance, SameTest, same_test
from mentalbm.arrays import Array
from mentalbm.charts import Axis, Figure, Group, Plot, Series, Table, code_colour, column, row
from mentalbm.human.builtin import HEADINGS
from mentalbm.human.table import HumanTable
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.task import Task

from .likeness import DOINGS, awaited, headline, the_people
from .naming import counted, listed, sentences
from .size_effect import code_label

NOISE = 0.1  # of the input, when the user asks for some
_NOISY_TRIALS, _FEWEST_TRIALS = 50, 5  # of all networks together, and of each
_MOST_HARD = 5
_NO_TIES = "The curves leave out ties such as 7 + 7."
_OURS = "How the network judges is our rule, not the paper's"
_TUNED = ", and we chose its strength so that with noise it errs about as often as people"


def sit_together(table: HumanTable, networks: Networks) -> SameTest | None:
    """None if these networks cannot judge, or know none of the equations."""
    members, people = networks.members, likeness.performance_of(table)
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
        for place in likeness.hard_for_both(test)[:_MOST_HARD]
    ]
    note = "" if rows else "No equation was among the slowest third for both."
    return Table("Hard for both of you", [["Equation", "You", "Network"], *rows], note=note)


def _plots(performance: Performance, who: str, colour: str, in_ms: bool, most: float) -> Group:
    """Time is never plotted against the distance, since the distances hold different problems.

    `most` is the top of the scale of errors.
    """
    unit, scale, extra = ("seconds", 1000, "ms") if in_ms else ("steps", 1, "steps")
    true, false = (size_curve(performance.problem_times(t).without_ties()) for t in (True, False))
    lines = [
        Series("true", true.sizes, true.means / scale, colour),
        Series("false", false.sizes, false.means / scale, colour, "dashed"),
    ]
    size, time = Axis("sum", whole=True), Axis("", name=unit)
    times = Plot(f"{who}, in {unit}", size, time, lines, swatch=colour, end_labels=True)
    # Only the distances that were asked, so that a missing bar always means none.
    asked = np.intersect1d(np.minimum(performance.splits, SPLITS[-1]), SPLITS).tolist()
    names = tuple((split, f"{split}+" if split == SPLITS[-1] else str(split)) for split in asked)
    span = min(asked, default=1) - 0.6, max(asked, default=1) + 0.6
    distance = Axis("how far off it is", span, names=names)

    def bars(title: str, y: Axis, heights: Array) -> Plot:
        nothing = "Not known" if np.isnan(heights).all() else "None at all"
        series = Series(who, SPLITS, heights, colour, "none", bars="up")
        return Plot(title, distance, y, [series], empty="" if np.nansum(abs(heights)) else nothing)

    share = Axis("", (0, most), name="share", percent=True)
    fooled = bars("False ones called true", share, performance.accepted())
    cost = bars(f"Extra {extra} if false", Axis("", name=extra), performance.cost())
    return row(times, fooled, cost, weights=(4, 3, 3))


def _most_fooled(*sides: Performance) -> float:
    return 1.1 * float(np.nanmax([0.05, *(share for side in sides for share in side.accepted())]))


def _why_none(table: HumanTable) -> str:
    if table.name in HEADINGS:
        return "Of the built-in tables, only the two of 301 adults have them."
    return (
        "Its files did not say which false answer was shown, or mixed those trials into their "
        "means. If it was saved by an earlier MentalBM, import its files again."
    )


def _left_out(equations: Array, task: Task) -> str:
    others = equations[~task.can_judge(equations)]
    answers, why = np.unique(others[:, 2]), "with numbers that the network never learnt"
    if len(answers) <= 3 and (answers > task.facts[:, 2].max()).all():
        why = f"proposing {' or '.join(map(str, answers))}, which the network cannot hold"
    return f"Left out: {counted(len(others), 'equation')} {why}." if len(others) else ""


def show_same_test(table: HumanTable, networks: Networks | str, noisy: bool = False) -> Figure:
    """A text in the place of the networks says why there are none."""
    if not table.false_trials:
        title, why = "This table has no false equations for the network to judge.", _why_none(table)
        plot, credit = awaited(why, ""), f"{table.credit}."
        return Figure("same-test", title, f"{title} {why}", plot, credit=credit)
    if isinstance(networks, str):
        return _people_alone(table, networks)
    if noisy:
        noise = min(networks.settings.input_noise + NOISE, 1)
        networks = replace(networks, settings=networks.settings.updated({"input_noise": noise}))
    if not (test := sit_together(table, networks)):
        return _people_alone(table, "This model cannot judge these equations.")

    settings, most = networks.settings, _most_fooled(*test)
    who = code_label(networks.code, networks.partial)
    who += " with noise" if settings.input_noise else ""
    content = column(
        _plots(test.people, table.title, "text", True, most),
        _plots(test.networks, who, code_colour(networks.code), False, most),
    )
    theirs, ours = map(judging_traits, test)
    title = headline([(the_people(table), theirs), (networks.subject, ours)], networks)
    judged = f"Both judged the same {counted(len(test.people.equations), 'equation')}."
    hard = [_written(test.people, place) for place in likeness.hard_for_both(test)[:_MOST_HARD]]
    hardest = f"Hard for both: {listed(hard)}." if hard and table.people == 1 else ""
    left_out = _left_out(likeness.performance_of(table).equations, networks.members[0].task)
    raised = f"; input noise raised by {NOISE}" if noisy else ""
    orders = "These people's orders are pooled, so the networks took both." if table.pooled else ""
    return Figure(
        "same-test", title, f"{title} {judged}", content,
        caption=f"Networks: {networks.origin}{raised}.",
        credit=sentences(hardest, left_out, _NO_TIES, f"{table.credit}."),
        settings=settings.record(), caveat=f"{_OURS}{_TUNED if settings.input_noise else ''}.",
        details=sentences(judged, orders, _details(test, theirs, ours)),
    )  # fmt: skip


def _people_alone(table: HumanTable, why: str) -> Figure:
    people, credit = likeness.performance_of(table), f"{_NO_TIES} {table.credit}."
    title = headline([(the_people(table), judging_traits(people))])
    content = column(_plots(people, table.title, "text", True, _most_fooled(people)), awaited(why))
    return Figure("same-test", title, sentences(title, why), content, credit=credit)


def _details(test: SameTest, theirs: Traits, ours: Traits) -> str:
    measures = (
        f"{DOINGS[trait].capitalize()}: {theirs[trait].text()} and {ours[trait].text()}."
        for trait in (SIZE, COST, FAR)
    )
    return sentences(
        "Each pair gives people, then networks. True equations rejected:",
        f"{percent(test.people.rejected)} and {percent(test.networks.rejected)}.",
        "Near misses, off by 1 or 2, accepted:",
        f"{percent(theirs[FOOLED].value)} and {percent(ours[FOOLED].value)}.",
        *measures,
        "The extra time is that of a false equation less that of the same problem shown true, in "
        "ms or steps; the others are r, with the sum or with how near the miss is. The headline "
        "names those with the whole 95% interval, over the equations, above 0.",
    )
