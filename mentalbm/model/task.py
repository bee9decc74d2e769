"""The task: a table of facts, the fields that show one, and what can be asked about it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.settings import Settings, whole_number
from mentalbm.model.verification import Equation

# A fact has three slots. A problem leaves one of them open, or is an Equation to be judged.
FIRST, SECOND, RESULT = range(3)
FIELD_NAMES = ("first operand", "second operand", "result")
Problem = tuple[int | None, int | None, int | None]

# Ways to measure the size of a problem, from its operands.
PREDICTORS: dict[str, Callable[[Array, Array], Array]] = {
    "sum": lambda a, b: a + b,
    "sum²": lambda a, b: (a + b) ** 2,
    "min": np.minimum,
    "product": lambda a, b: a * b,
}


class Subtraction(NamedTuple):
    """15 − 7, asked as 7 + ? = 15: the sum and one operand are clamped."""

    taken: int
    difference: None
    whole: int


_SLOT = r"\s*(-?[0-9]{1,9}|\?)\s*"
_PROBLEM = re.compile(rf"{_SLOT}([-−–+x×*]){_SLOT}(?:=\s*(.*?)[\s?]*)?", re.IGNORECASE)


def to_recall(problem: Problem) -> Problem:
    """What the network settles on: 7 + 8 for the equation 7 + 8 = 16, else the problem itself."""
    return (problem.first, problem.second, None) if isinstance(problem, Equation) else problem


@dataclass(frozen=True, eq=False)
class Task:
    operation: str
    facts: Array  # (facts, 3): a, b and their result
    frequencies: Array  # (facts,) how often each is practised; 0 for one left out

    @property
    def sign(self) -> str:
        return OPERATIONS[self.operation].sign

    @property
    def trained(self) -> Array:
        return self.frequencies > 0

    @property
    def operands(self) -> Array:
        """(facts, 2): a and b."""
        return self.facts[:, :RESULT]

    @property
    def sums(self) -> Array:
        """The size of each problem, whatever the operation."""
        return self.operands.sum(axis=1)

    def span(self, slot: int) -> tuple[int, int]:
        return int(self.facts[:, slot].min()), int(self.facts[:, slot].max())

    def can_judge(self, equations: Array) -> Array:
        """A mask (equations,): true where each number of (equations, 3) has a pattern."""
        return ((equations >= 1) & (equations <= self.facts.max(axis=0))).all(axis=1)

    def check_proposed(self, given: object) -> int:
        """A proposed answer, or the text for one."""
        return whole_number("The proposed answer", given, 1, self.span(RESULT)[1])

    def fact_index(self, problem: Problem) -> int:
        """The fact that the problem asks for. Refuses a problem that is not in the table."""
        if isinstance(problem, Equation):
            self.check_proposed(problem.proposed)
            problem = to_recall(problem)
        if sum(number is None for number in problem) != 1:
            raise InputError(f"Leave exactly one number open, as in 7 {self.sign} 8 = ?")
        matches = np.ones(len(self.facts), bool)
        for slot, number in enumerate(problem):
            if number is None:
                continue
            lowest, highest = self.span(slot)
            if not (lowest <= number <= highest or isinstance(problem, Subtraction)):
                kind = "results" if slot == RESULT else "operands"
                raise InputError(
                    f"{number} is outside the table: {kind} run from {lowest} to {highest}."
                )
            matches &= self.facts[:, slot] == number
        if not matches.any():
            lowest, highest = self.span(FIRST)
            raise InputError(
                f"{self.describe(problem)} is outside the table: "
                f"no operand from {lowest} to {highest} fits."
            )
        return int(matches.argmax())

    def problem(self, index: int, open_slot: int = RESULT) -> Problem:
        a, b, c = (None if i == open_slot else int(n) for i, n in enumerate(self.facts[index]))
        return a, b, c

    def describe(self, problem: Problem) -> str:
        """ "7 + 8", "3 + ? = 8", "7 + 8 = 16" or "15 − 7"."""
        if isinstance(problem, Subtraction):
            return f"{problem.whole} − {problem.taken}"
        a, b, c = ("?" if number is None else number for number in problem)
        return f"{a} {self.sign} {b}" + ("" if problem[RESULT] is None else f" = {c}")

    def parse(self, text: str) -> Problem:
        """Read "7+8", "7 + 8 = ?", "3+?=8", "7+8=16" or, in addition, "15-7"."""
        if not (match := _PROBLEM.fullmatch(text)):
            raise InputError(
                f"Cannot read the problem {text!r}. "
                f"Write it like 7{self.sign}8, 3{self.sign}?=9 for a missing operand, "
                f"or 7{self.sign}8=16 for true or false."
            )
        a, b = (None if part == "?" else int(part) for part in match.group(1, 3))
        sign, rest = match[2].lower(), match[4]
        subtracts = self.operation == "addition" and sign in OPERATIONS["subtraction"].signs
        problem: Problem
        if subtracts and a is not None and b is not None and not rest:
            problem = Subtraction(b, None, a)
        elif sign not in OPERATIONS[self.operation].signs:
            raise InputError(f"This network learnt {self.operation}, so ask with {self.sign}.")
        elif a is not None and b is not None and rest:
            problem = Equation(a, b, self.check_proposed(rest))
        else:
            problem = a, b, whole_number("The result", rest, *self.span(RESULT)) if rest else None
        self.fact_index(problem)
        return problem


@cache
def full_table(operation: str, lowest: int = 1, highest: int = 9) -> Task:
    """Every fact, equally often, with a varying slowest."""
    a, b = np.mgrid[lowest : highest + 1, lowest : highest + 1].reshape(2, -1)
    facts = np.column_stack([a, b, OPERATIONS[operation].result(a, b)])
    return Task(operation, frozen(facts, np.int64), frozen(np.ones(len(facts))))


def make_task(settings: Settings, seed: int) -> Task:
    table = full_table(settings.operation)
    a, b = table.operands.T
    frequencies = np.where(a == b, settings.tie_weight, 1.0)
    if settings.frequency == "small-facts":
        frequencies *= np.interp(a + b, [table.sums.min(), table.sums.max()], [7, 1])
    if settings.held_out:
        frequencies[_left_out(table, settings.held_out, seed)] = 0
    return replace(table, frequencies=frozen(frequencies))


def _left_out(table: Task, share: float, seed: int) -> Array:
    pairs, pair_of_fact = np.unique(np.sort(table.operands, axis=1), axis=0, return_inverse=True)
    # Not the network's own generator: with one seed, every code must miss the same facts.
    generator = np.random.default_rng([seed, 1])
    chosen = generator.permutation(len(pairs))[: round(share * len(pairs))]
    return np.isin(pair_of_fact.ravel(), chosen)


def practice(task: Task, epoch: int = 0, small_first_epochs: int = 0) -> Array:
    """Each fact's share of the epoch after `epoch`. The shares add up to 1."""
    frequencies = task.frequencies
    if epoch < small_first_epochs:
        sums = task.sums[task.trained]
        largest = sums.min() + np.ptp(sums) * (epoch + 1) / small_first_epochs
        frequencies = frequencies * (task.sums <= largest)
    return frequencies / frequencies.sum()
