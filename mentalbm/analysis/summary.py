"""A study in numbers: one row a code, as Compare shows it and `mentalbm study` prints it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mentalbm.analysis.curves import Match, match_people
from mentalbm.analysis.statistics import Cell, Estimate, Quantity, percent, signed
from mentalbm.analysis.study import CodeGroup, Study
from mentalbm.human.table import HumanTable
from mentalbm.model.protocol import NO_ANSWER

PARTIAL_BELOW = 0.9  # accuracy; under it, RT statistics rest on a biased part of the table
PARTIAL = "partial table"
STRONG, WEAK, UNCLEAR, REVERSED = "strong", "weak", "not clear", "reversed"
STRONG_ABOVE, WEAK_ABOVE = 0.5, 0.2
_UNKNOWN = Estimate(math.nan)


def effect_word(r: Estimate) -> str:
    """The grade that the whole interval of a correlation earns."""
    if r.low > WEAK_ABOVE:
        return STRONG if r.low > STRONG_ABOVE else WEAK
    return REVERSED if r.high < -WEAK_ABOVE else UNCLEAR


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
    match: Match | None = field(default=None, repr=False, compare=False)

    @property
    def size_r_over_facts(self) -> Estimate:
        """`size_r`, whose one interval is over facts too."""
        return self.size_r

    @property
    def people_r_over_facts(self) -> Estimate:
        return self.people_r

    @property
    def partial(self) -> bool:
        return self.accuracy < PARTIAL_BELOW

    @property
    def size_effect(self) -> str:
        """As the API grades it, where an effect that is neither strong nor weak is absent."""
        return self.size_word if self.size_word in (STRONG, WEAK) else "absent"

    @property
    def size_word(self) -> str:
        """As the verdicts and the Lab grade it."""
        return effect_word(self.size_r)


def summarise(group: CodeGroup, people: HumanTable | None, leave_out_ties: bool = False) -> Summary:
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
        match=match,
    )


def _share(share: float) -> Quantity:
    return Quantity(percent(share), share)


def _count(value: float) -> Quantity:
    return Quantity("n/a" if math.isnan(value) else f"{value:.0f}", value)


Columns = dict[str, Callable[[Summary], Cell]]
_TUTORING: Columns = {
    "right after reading": lambda summary: _share(summary.right_after_reading),
    "epochs of tutoring": lambda summary: _count(summary.tutored_epochs),
}
_LEARNING: Columns = {
    "right": lambda summary: _share(summary.accuracy),
    "mastered": lambda summary: Quantity(
        f"{summary.mastered} of {summary.networks}", summary.mastered
    ),
    "epochs": lambda summary: _count(summary.median_epochs),
}
_TIMES: Columns = {
    "size r": lambda summary: Quantity.of(summary.size_r),
    "slope": lambda summary: Quantity.of(summary.slope),
    "tie effect": lambda summary: Quantity(
        signed(summary.tie_effect.value), summary.tie_effect.value
    ),
    "r with people": lambda summary: Quantity.of(summary.people_r),
    "n": lambda summary: _count(summary.people_n),
}
INTERVALS = (
    "Brackets are 95% intervals: a slope's is over networks, and an r's is over facts, stretched "
    "where the networks are few and noisy."
)


def summary_tables(summaries: Sequence[Summary]) -> list[list[list[Cell]]]:
    """Two tables, on learning and on times. Each has a header, then a row for each code."""
    tutoring = _TUTORING if any(summary.tutored for summary in summaries) else {}
    return [
        [
            ["code", *columns],
            *(
                [summary.code, *(cell(summary) for cell in columns.values())]
                for summary in summaries
            ),
        ]
        for columns in (tutoring | _LEARNING, _TIMES)
    ]


def table_notes(people: HumanTable, summaries: Sequence[Summary]) -> list[str]:
    notes = [
        f"{INTERVALS} Epochs: median of those that mastered. Epochs of tutoring: median of all. "
        "Slope: steps per unit of the sum. Tie effect: steps for ties minus the rest.",
        f"{describe_people(people)} n: problems that both have. {people.credit}.",
    ]
    if partial := [summary.code for summary in summaries if summary.partial]:
        notes.append(
            f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right) has times only for the facts that it "
            f"got right: {', '.join(partial)}."
        )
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
        results = np.array([(r.answers, r.correct, r.steps) for r in outcome.recalls])
        for fact, trials in zip(facts, results.transpose(2, 0, 1).tolist(), strict=True):
            for trial, (answer, correct, steps) in enumerate(trials, start=1):
                if steps == NO_ANSWER:
                    answer = steps = None
                yield [*who, *fact, answer, correct, steps, network.tutored_epochs, trial]
