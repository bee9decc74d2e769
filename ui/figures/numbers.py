"""The codes themselves: one number in each of them, and all the patterns of one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mentalbm.analysis.inspection import unit_labels
from mentalbm.charts import Edge, Figure, Grid, Pattern, Scale, code_colour, column, tiles
from mentalbm.model.codes import CODES, Code, similarity
from mentalbm.model.task import RESULT, full_table

from .naming import code_word, counting_edge

LARGEST_NUMBER = full_table("addition").span(RESULT)[1]  # the patterns are those of the result
_KINDS = ("cardinal", "ordinal", "symbolic")


def _card(code: Code, number: int, chosen: Code) -> Pattern:
    activity, digits = code.patterns(LARGEST_NUMBER)[number - 1], unit_labels(code, LARGEST_NUMBER)
    card = Pattern(code.title, code.kind, code.theory, activity, code_colour(code), labels=digits)
    return replace(card, selected=code == chosen, pick=code.name)


def cards_figure(number: int, chosen: Code, own: Sequence[Code] = ()) -> Figure:
    """The built-in codes, and one of the user's: the chosen one, or else the latest."""
    codes = sorted(CODES.values(), key=lambda code: _KINDS.index(code.kind))
    codes += [chosen] if chosen in own else own[-1:]
    cards = [_card(code, number, chosen) for code in codes]
    title = f"The number {number} in {'six' if own else 'five'} codes"
    active = ", ".join(f"{c.title} {np.count_nonzero(c.activity >= 0.5)}" for c in cards)
    description = f"{title}; units at least half on: {active}."
    caption = "The kinds of code are the paper's; the built-in formulas are ours."
    return Figure("codes", title, description, column(*cards), caption)


def code_figure(code: Code, number: int) -> Figure:
    top, word = LARGEST_NUMBER, code_word(code)
    rows, digits, numbers = code.patterns(top), unit_labels(code, top), counting_edge("number", top)
    grid = partial(Grid, selected=[(number - 1, None)], pick=lambda row, _: row + 1)
    units = Edge("digit", digits) if digits else counting_edge("unit", rows.shape[1])
    patterns = grid(f"{code.title}: every pattern", rows, numbers, units, Scale("activity", 0, 1))
    alike, neighbour = similarity(rows), number + 1 if number < top else number - 1

    def readout(i: int, j: int) -> str:
        return f"{i + 1} and {j + 1}: cosine similarity {alike[i, j]:.2f}"

    scale = Scale("similarity", 0, 1)
    overlap = grid("How alike are two numbers?", alike, numbers, numbers, scale, readout=readout)
    return Figure(
        f"{code.name}-patterns",
        f"The {word} code",
        f"The {word} patterns of 1 to {top}. {readout(number - 1, neighbour - 1)}.",
        tiles([patterns, overlap]),
        caption="Similarity is the cosine between two patterns.",
    )
