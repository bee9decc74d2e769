"""A study in numbers: one row a code, as Compare shows it and `mentalbm study` prints it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mentalbm.analysis.curves import match_people
from mentalbm.analysis.statistics import Estimate, percent, signed
from mentalbm.analysis.study import Group, Study
from mentalbm.human.table import HumanTable
from mentalbm.model.protocol import NO_ANSWER

PARTIAL_BELOW = 0.9  # accuracy; under it, RT statistics rest on a biased part of the table
PARTIAL = "partial table"
STRONG, WEAK, ABSENT, REVERSED = "strong", "weak", "absent", "reversed"
STRONG_ABOVE, WEAK_ABOVE = 0.5, 0.2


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
        return effect_word(self.size_r)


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
        accuracy=float(group.correct.mean()),
        mastered=len(epochs),
        median_epochs=float(np.median(epochs)) if len(epochs) else math.nan,
        size_r=sized.size_r(),
        slope=sized.slope(),
        tie_effect=times.tie_effect(),
        people_r=match.r() if match else Estimate(math.nan),
        people_n=match.n if match else 0,
    )


def summary_table(summaries: Sequence[Summary]) -> list[list[str]]:
    """The header, then a row of text for each code."""
    header = ["code", "right", "mastered", "epochs", "size r", "slope", "tie effect"]
    rows = [[*header, "r with people", "n", "note"]]
    for each in summaries:
        rows.append([
            each.code,
            percent(each.accuracy),
            f"{each.mastered} of {each.networks}",
            f"{each.median_epochs:.0f}" if each.mastered else "n/a",
            each.size_r.text(),
            each.slope.text(),
            signed(each.tie_effect.value),
            each.people_r.text(),
            str(each.people_n),
            PARTIAL if each.partial else "",
        ])  # fmt: skip
    return rows


def table_notes(people: HumanTable | None) -> list[str]:
    notes = [
        "Brackets are 95% intervals over networks. Epochs: median of those that mastered. "
        "Slope: steps per unit of the sum. Tie effect: steps for ties minus the rest. "
        f"A {PARTIAL} (under {PARTIAL_BELOW:.0%} right) has times only for the facts it got right."
    ]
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
    """The header, then a row for each network and fact."""
    yield [
        "code", "preset", "operation", "seed", "epochs",
        "a", "b", "trained", "answer", "correct", "steps",
    ]  # fmt: skip
    for outcome in study.outcomes:
        network, recall, task = outcome.network, outcome.recall, outcome.network.task
        who = [network.code, network.settings.preset, task.operation, network.seed, network.epoch]
        columns = [*task.operands.T, task.trained, recall.answers, recall.correct, recall.steps]
        for a, b, trained, answer, correct, steps in np.column_stack(columns).tolist():
            if steps == NO_ANSWER:
                answer = steps = None
            yield [*who, a, b, trained, answer, correct, steps]
