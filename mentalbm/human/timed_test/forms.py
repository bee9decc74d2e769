"""The equations of "Take the test", in the one order that everybody gets.

A result code holds answers without their equations, so a form must never change. Add a new one.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product

from mentalbm.errors import unknown_name

FORMS = {"short": "Short form", "full": "Whole table"}
FIXATION_MS = 500
BLANK_MS = 400  # after the key, before the next fixation
FEEDBACK_MS = 1100  # after a practice trial, in place of the blank
_REST_OVER = 100  # trials; a longer form has a rest in the middle
_TYPICAL_RT_MS = 1600
_LONGEST_STREAK = 4  # of true, or of false, equations
# Near misses. Half keep the sum's parity, so that odd or even does not give the answer away.
_MISSES = (1, -2, -1, 2)


@dataclass(frozen=True)
class Pace:
    """In milliseconds."""

    fixation: int = FIXATION_MS
    blank: int = BLANK_MS
    feedback: int = FEEDBACK_MS

    @property
    def correction(self) -> int:
        """The feedback on a wrong answer, which takes longer to read."""
        return 2 * self.feedback


@dataclass(frozen=True)
class Item:
    a: int
    b: int
    shown: int

    @property
    def true(self) -> bool:
        return self.a + self.b == self.shown

    @property
    def text(self) -> str:
        return f"{self.a} + {self.b} = {self.shown}"


# Each has a 1 or a 10, so that no problem of the short form is rehearsed.
PRACTICE = (
    Item(1, 3, 4), Item(6, 1, 9), Item(10, 4, 13), Item(8, 1, 9),
    Item(5, 10, 15), Item(1, 4, 6), Item(10, 7, 17), Item(2, 10, 14),
)  # fmt: skip


@cache
def form_items(form: str) -> tuple[Item, ...]:
    """Every problem comes once as a true equation and once as a false one."""
    if form not in FORMS:
        raise unknown_name("form of the test", form, FORMS)
    if form == "full":
        problems = [(a, b) for a, b in product(range(1, 10), repeat=2)]
    else:
        # The problems of the built-in table. Going up the sums, the larger operand takes turns.
        pairs = sorted(combinations_with_replacement(range(2, 10), 2), key=sum)
        unequal = [(a, b) for a, b in pairs if a != b]
        problems = [(b, a) if i % 4 in (1, 2) else (a, b) for i, (a, b) in enumerate(unequal)]
        problems += [(a, b) for a, b in pairs if a == b]
    problems.sort(key=sum)
    items = [Item(a, b, a + b) for a, b in problems]
    items += [_false(a, b, turn) for turn, (a, b) in enumerate(problems)]
    return _shuffled(items)


def minutes(form: str) -> float:
    """About how long a form takes, without the practice."""
    return len(form_items(form)) * (FIXATION_MS + _TYPICAL_RT_MS + BLANK_MS) / 60_000


def rest_after(form: str) -> int | None:
    """After how many trials that count there is a rest; None if there is none."""
    count = len(form_items(form))
    return count // 2 if count > _REST_OVER else None


def _false(a: int, b: int, turn: int) -> Item:
    """Never the product, which misleads, nor too small to be a sum, which is seen at a glance."""
    answers = (a + b + _MISSES[(turn + skip) % len(_MISSES)] for skip in range(len(_MISSES)))
    return Item(a, b, next(shown for shown in answers if max(a, b) < shown != a * b))


def _shuffled(items: list[Item]) -> tuple[Item, ...]:
    generator = random.Random(0)  # random() alone is promised to stay the same in every Python
    while True:
        waiting = sorted(items, key=lambda _: generator.random())
        order: list[Item] = []
        while item := next((other for other in waiting if _may_follow(order, other)), None):
            waiting.remove(item)
            order.append(item)
        if not waiting:
            return tuple(order)


def _may_follow(order: Sequence[Item], item: Item) -> bool:
    """A problem, or a sum, that was just seen is answered faster."""
    if any({item.a, item.b} == {past.a, past.b} for past in order[-3:]):
        return False
    if order and order[-1].a + order[-1].b == item.a + item.b:
        return False
    return sum(past.true == item.true for past in order[-_LONGEST_STREAK:]) < _LONGEST_STREAK
