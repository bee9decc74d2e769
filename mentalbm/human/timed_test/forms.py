"""The equations of "Take the test", in the one order that everybody gets.

A result code holds answers without their equations, so a form must never change. Add a new one.

Every problem comes once true, and once off by 1 or 2. Half of those keep the sum's parity, so that
odd or even does not give the answer away. None is the product, which misleads, or too small to be
a sum, which is seen at a glance. What was just seen is answered faster, so no problem comes again
within three trials, nor a sum twice running. At most four in a row are true, or false.
"""

import re
from typing import NamedTuple

from mentalbm.errors import unknown_name

FORMS = {"short": "Short form", "full": "Whole table"}
_REST_OVER = 100  # trials; a longer form has a rest in the middle
_TYPICAL_RT_MS = 1600
_EQUATIONS = {
    # The problems of the built-in table. Going up the sums, the larger operand takes turns.
    "short": """
        5+2=8 9+9=18 2+9=12 5+8=13 3+9=13 9+9=20 8+9=16 3+6=8 5+5=10 5+3=10 8+2=11 3+3=6 9+7=16
        5+3=8 8+2=10 8+8=14 3+9=12 8+3=9 4+4=9 8+7=17 2+3=4 3+4=7 4+2=6 7+6=13 7+7=12 5+5=12
        4+9=13 4+4=8 6+9=15 3+4=5 4+5=9 7+4=10 5+2=7 5+8=11 6+6=14 8+9=17 8+4=10 4+5=11 9+7=17
        7+2=9 6+8=15 6+9=14 9+5=16 4+6=10 3+3=8 6+6=12 9+5=14 7+5=11 2+2=5 8+4=12 7+3=10 2+3=5
        2+6=8 4+6=9 8+8=16 7+4=11 4+9=14 4+2=5 2+2=4 8+7=15 2+6=7 7+2=8 7+5=12 5+6=11 3+6=9 2+9=11
        7+6=12 6+8=14 5+6=13 7+7=14 7+3=8 8+3=11
    """,
    "full": """
        5+5=10 8+1=9 9+1=11 8+3=13 8+2=12 4+9=14 9+2=11 1+9=11 4+5=11 6+9=17 2+5=8 7+9=16 1+8=10
        5+3=8 5+8=11 3+9=10 4+7=13 6+6=12 3+5=10 2+7=8 7+7=15 8+9=16 6+9=15 8+4=11 3+8=10 9+5=14
        7+6=15 5+6=12 4+4=9 3+8=11 5+7=14 5+6=11 1+7=10 8+2=10 1+6=7 7+9=18 1+3=4 4+8=11 5+4=9
        2+2=5 3+3=6 8+6=14 2+3=5 6+1=7 6+2=7 3+9=12 9+1=10 9+6=14 7+5=10 8+5=14 6+4=8 6+8=14
        5+5=11 2+1=5 2+8=10 3+1=4 9+9=19 2+1=3 9+2=12 6+2=8 9+7=14 9+4=13 8+3=11 2+4=7 9+8=19
        4+4=8 9+6=15 3+2=5 3+6=9 4+3=6 6+4=10 9+3=14 2+4=6 4+8=12 2+2=4 7+2=8 5+8=13 1+2=5 9+3=12
        7+2=9 7+5=12 4+7=11 5+4=10 7+7=14 4+6=12 1+5=8 4+1=5 8+5=13 3+2=4 5+9=14 8+8=17 7+6=13
        3+7=9 7+1=8 7+8=15 3+4=5 5+1=6 5+2=9 2+8=9 6+6=13 8+7=15 3+3=7 4+6=10 8+6=12 7+8=16 8+1=11
        3+5=8 3+6=8 1+3=6 8+4=12 1+9=10 1+7=8 9+4=11 2+6=7 4+2=6 8+8=16 1+2=3 1+4=5 1+6=9 5+3=6
        6+5=9 6+3=9 7+4=11 4+3=7 3+1=6 4+9=13 7+1=10 3+7=10 5+9=13 9+8=17 1+1=2 6+1=8 8+7=13 1+4=7
        4+5=9 7+3=10 2+9=11 9+7=16 2+3=7 9+9=18 2+6=8 5+2=7 1+5=6 6+3=7 6+8=16 2+5=7 1+8=9 5+1=8
        1+1=3 8+9=17 5+7=12 7+4=10 4+1=7 2+9=10 6+7=13 9+5=13 2+7=9 6+5=11 7+3=9 3+4=7 6+7=12
        4+2=5
    """,
}


class Pace(NamedTuple):
    """In milliseconds."""

    fixation: int = 500
    blank: int = 400  # after the key, before the next fixation
    feedback: int = 1100  # after a practice trial, in place of the blank
    correction: int = 2200  # the feedback on a wrong answer, which takes longer to read


class Item(NamedTuple):
    a: int
    b: int
    shown: int

    @property
    def true(self) -> bool:
        return self.a + self.b == self.shown

    @property
    def text(self) -> str:
        return f"{self.a} + {self.b} = {self.shown}"


def _items(equations: str) -> tuple[Item, ...]:
    return tuple(Item(*map(int, re.split("[+=]", equation))) for equation in equations.split())


# Each has a 1 or a 10, so that no problem of the short form is rehearsed.
PRACTICE = _items("1+3=4 6+1=9 10+4=13 8+1=9 5+10=15 1+4=6 10+7=17 2+10=14")
_ITEMS = {form: _items(equations) for form, equations in _EQUATIONS.items()}


def form_items(form: str) -> tuple[Item, ...]:
    """The equations that count."""
    if form not in FORMS:
        raise unknown_name("form of the test", form, FORMS)
    return _ITEMS[form]


def minutes(form: str) -> float:
    """About how long a form takes, without the practice."""
    return len(form_items(form)) * (Pace().fixation + _TYPICAL_RT_MS + Pace().blank) / 60_000


def rest_after(form: str) -> int | None:
    """After how many trials that count there is a rest; None if there is none."""
    count = len(form_items(form))
    return count // 2 if count > _REST_OVER else None
