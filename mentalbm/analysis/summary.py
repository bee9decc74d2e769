"""A study in numbers: one row a code, as Compare shows it and `mentalbm study` prints it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mentalbm.analysis.curves import Match, match_people
from mentalbm.analysis.statistics import Cell, Estimate, Quantity, percent, signed
from mentalbm.analysis.study import Group, Study
from mentalbm.human.table import HumanTable
from mentalbm.model.protocol import NO_ANSWER

PARTIAL_BELOW = 0.9  # accuracy; under it, RT statistics rest on a biased part of the table
PARTIAL = "partial table"
STRONG, WEAK, ABSENT, REVERSED = "strong", "weak", "absent", "reversed"
STRONG_ABOVE, WEAK_ABOVE = 0.5, 0.2
# Networks of this preset hardly differ by seed, so it is judged by intervals over facts.
JUDGED_OVER_FACTS = "connected"
_UNKNOWN = Estimate(math.nan)


def effect_word(r: Estimate) -> str:
    """The grade that the whole interval of a correlation earns."""
    if r.low > WEAK_ABOVE:
        return STRONG if r.low > STRONG_ABOVE else WEAK
    return REVERSED if r.high < -WEAK_ABOVE else ABSENT


@dataclass(frozen=True)
class Summary:
    code: str
    networks: int
    accuracy: float
    mastered: int
    median_epochs: float  # of the networks that mastered; NaN if none did
    size_r: Estimate
    slope: Estimate  # steps for each unit of the sum
    tie_effect: Estimate  # steps
    people_r: Estimate
    people_n: int  # the problems that people_r rests on
    right_after_reading: float = math.nan  # the accuracy before any tutoring
    tutored: int = 0  # how many networks were
    tutored_epochs: float = 0  # the median of all the networks
    size_r_over_facts: Estimate = _UNKNOWN
    people_r_over_facts: Estimate = _UNKNOWN
    over_facts: bool = False  # are those the intervals that it is judged by?
    match: Match | None = field(default=None, repr=False, compare=False)

    @property
    def judged_size_r(self) -> Estimate:
        return self.size_r_over_facts if self.over_facts else self.size_r

    @property
    def judged_people_r(self) -> Estimate:
        return self.people_r_over_facts if self.over_facts else self.people_r

    @property
    def partial(self) -> bool:
        return self.accuracy < PARTIAL_BELOW

    @property
    def size_effect(self) -> str:
        """As the API grades it, where a reversed effect is absent."""
        return effect_word(self.size_r).replace(REVERSED, ABSENT)

    @property
    def size_word(self) -> str:
        """As the verdicts and the Lab grade it."""
        return effect_word(self.judged_size_r)


def summarise(group: Group, people: HumanTable | None, leave_out_ties: bool = False) -> Summary:
    """A table of another operation than the group's is not compared with it."""
    times = group.times
    sized = times.without_ties(leave_out_ties)
    epochs = group.mastery_epochs[~np.isnan(group.mastery_epochs)]
    match = None
    if people is not None and people.operation == group.task.operation:
        match = match_people(times, people, leave_out_ties)
    return Summary(
        code=group.code,
        networks=len(group.outcomes),
        accuracy=float(group.accuracy),
        mastered=len(epochs),
        median_epochs=float(np.median(epochs)) if len(epochs) else math.nan,
        size_r=sized.size_r(),
        slope=sized.slope(),
        tie_effect=times.tie_effect(),
        people_r=match.r() if match else _UNKNOWN,
        people_n=match.n if match else 0,
        right_after_reading=float(group.right_after_reading.mean()),
        tutored=int(np.count_nonzero(group.tutored_epochs)),
        tutored_epochs=float(np.median(group.tutored_epochs)),
        size_r_over_facts=sized.size_r_over_facts(),
        people_r_over_facts=match.r_over_facts() if match else _UNKNOWN,
        over_facts=group.outcomes[0].network.settings.preset == JUDGED_OVER_FACTS,
        match=match,
    )


def _share(share: float) -> Quantity:
    return Quantity(percent(share), share)


def _count(value: float) -> Quantity:
    return Quantity("n/a" if math.isnan(value) else f"{value:.0f}", value)


def _interval(estimate: Estimate) -> Quantity:
    """Written without its value, which stands in the column before."""
    text = "n/a" if math.isnan(estimate.low) else estimate.interval_text()
    return Quantity(text, estimate.value, estimate.low, estimate.high)


Columns = dict[str, Callable[[Summary], Cell]]
_TUTORING: Columns = {
    "right after reading": lambda each: _share(each.right_after_reading),
    "epochs of tutoring": lambda each: _count(each.tutored_epochs),
}
_LEARNING: Columns = {
    "right": lambda each: _share(each.accuracy),
    "mastered": lambda each: Quantity(f"{each.mastered} of {each.networks}", each.mastered),
    "epochs": lambda each: _count(each.median_epochs),
}
_TIMES: Columns = {
    "size r": lambda each: Quantity.of(each.size_r),
    "size r over facts": lambda each: _interval(each.size_r_over_facts),
    "slope": lambda each: Quantity.of(each.slope),
    "tie effect": lambda each: Quantity(signed(each.tie_effect.value), each.tie_effect.value),
}
_PEOPLE: Columns = {
    "r with people": lambda each: Quantity.of(each.people_r),
    "people r over facts": lambda each: _interval(each.people_r_over_facts),
    "n": lambda each: _count(each.people_n),
}
_NOTE: Columns = {"note": lambda each: PARTIAL if each.partial else ""}


def _has_tutor(summaries: Sequence[Summary]) -> bool:
    return any(each.tutored or each.over_facts for each in summaries)


def _cells(summaries: Sequence[Summary], columns: Columns) -> list[list[Cell]]:
    if not any(each.over_facts for each in summaries):
        columns = {name: cell for name, cell in columns.items() if "over facts" not in name}
    rows = [[each.code, *(cell(each) for cell in columns.values())] for each in summaries]
    return [["code", *columns], *rows]


def summary_cells(summaries: Sequence[Summary]) -> list[list[Cell]]:
    """The header, then a row for each code."""
    tutoring = _TUTORING if _has_tutor(summaries) else {}
    return _cells(summaries, tutoring | _LEARNING | _TIMES | _PEOPLE | _NOTE)


def _as_text(cells: list[list[Cell]]) -> list[list[str]]:
    return [[str(cell) for cell in row] for row in cells]


def summary_table(summaries: Sequence[Summary]) -> list[list[str]]:
    return _as_text(summary_cells(summaries))


def summary_tables(summaries: Sequence[Summary]) -> list[list[list[str]]]:
    """For a terminal: that table, in three parts if a tutor's columns make it too wide."""
    if not _has_tutor(summaries):
        return [summary_table(summaries)]
    parts = (_TUTORING | _LEARNING, _TIMES, _PEOPLE)
    return [_as_text(_cells(summaries, columns | _NOTE)) for columns in parts]


def table_notes(people: HumanTable | None, summaries: Sequence[Summary] = ()) -> list[str]:
    notes = [
        "Brackets are 95% intervals over networks. Epochs: median of those that mastered. "
        "Slope: steps per unit of the sum. Tie effect: steps for ties minus the rest. "
        f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right) has times only for the facts it got right."
    ]
    if _has_tutor(summaries):
        notes[0] += " Epochs of tutoring: median of all the networks."
    if any(each.over_facts for each in summaries):
        notes[0] += " These networks hardly differ, so the verdicts use the intervals over facts."
    if people is not None:
        notes.append(f"{describe_people(people)} n: problems that both have. {people.credit}.")
    return notes


def people_and_task(table: HumanTable) -> str:
    """Such as "33 people verified answers", with no full stop."""
    who = {None: "People", 1: "One person"}.get(table.people, f"{table.people} people")
    orders = ", both operand orders pooled" if table.pooled else ""
    return f"{who} {table.task}{orders}"


def describe_people(table: HumanTable) -> str:
    return f"{people_and_task(table)}; the networks produce answers."


def fact_rows(study: Study) -> Iterator[list[object]]:
    """The header, then a row for each network, fact and trial."""
    yield [
        "code", "preset", "operation", "seed", "epochs",
        "a", "b", "trained", "answer", "correct", "steps", "tutored_epochs", "trial",
    ]  # fmt: skip
    for outcome in study.outcomes:
        network, task = outcome.network, outcome.network.task
        who = [network.code, network.settings.preset, task.operation, network.seed, network.epoch]
        facts = np.column_stack([task.operands, task.trained]).tolist()
        results = np.array([(each.answers, each.correct, each.steps) for each in outcome.recalls])
        for fact, trials in zip(facts, results.transpose(2, 0, 1).tolist(), strict=True):
            for trial, (answer, correct, steps) in enumerate(trials, start=1):
                if steps == NO_ANSWER:
                    answer = steps = None
                yield [*who, *fact, answer, correct, steps, network.tutored_epochs, trial]
