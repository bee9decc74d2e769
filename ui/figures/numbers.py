"""The codes themselves: one number in each of them, and all the patterns of one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.inspection import unit_labels
from mentalbm.charts import Edge, Figure, Grid, Pattern, Scale, code_colour, column, tiles
from mentalbm.model.codes import CODES, Code, similarity
from mentalbm.model.task import RESULT, full_table

from .naming import code_word, counting_edge

LARGEST_NUMBER = full_table("addition").span(RESULT)[1]  # the patterns are those of the result
_KINDS = ("cardinal", "ordinal", "symbolic")
CARD_ORDER = sorted(CODES, key=lambda name: _KINDS.index(CODES[name].kind))
_COSINE = "Similarity is the cosine between two patterns."


def _card(code: Code, number: int, chosen: Code) -> Pattern:
    activity = code.patterns(LARGEST_NUMBER)[number - 1]
    return Pattern(
        code.title,
        code.kind,
        code.theory,
        activity,
        code_colour(code),
        code == chosen,
        code.name,
        unit_labels(code, LARGEST_NUMBER),
    )


def cards_figure(number: int, chosen: Code, own: Sequence[Code] = ()) -> Figure:
    """The built-in codes, and one of the user's: the chosen one, or else the latest."""
    cards = [_card(CODES[name], number, chosen) for name in CARD_ORDER]
    drawn = _card(chosen if chosen in own else own[-1], number, chosen) if own else None
    cards += [drawn] if drawn else []
    title = f"The number {number} in {'six' if drawn else 'five'} codes"
    active = ", ".join(f"{c.title} {np.count_nonzero(c.activity >= 0.5)}" for c in cards)
    return Figure(
        "codes",
        title,
        f"{title}; units at least half on: {active}.",
        column(*cards),
        caption="The kinds of code are the paper's; the built-in formulas are ours.",
    )


def _overlap(code: Code) -> Grid:
    alike = similarity(code.patterns(LARGEST_NUMBER))
    numbers = counting_edge("number", LARGEST_NUMBER)
    return Grid(
        "How alike are two numbers?",
        alike,
        numbers,
        numbers,
        Scale("similarity", 0, 1),
        readout=lambda i, j: f"{i + 1} and {j + 1}: cosine similarity {alike[i, j]:.2f}",
        pick=lambda row, _: row + 1,
    )


def code_figure(code: Code, number: int) -> Figure:
    top, word = LARGEST_NUMBER, code_word(code)
    rows, overlap = code.patterns(top), replace(_overlap(code), selected=[(number - 1, None)])
    digits = unit_labels(code, top)
    every_pattern = Grid(
        f"{code.title}: every pattern",
        rows,
        overlap.rows,
        Edge("digit", digits) if digits else counting_edge("unit", rows.shape[1]),
        Scale("activity", 0, 1),
        selected=overlap.selected,
        pick=overlap.pick,
    )
    neighbour = number + 1 if number < top else number - 1
    return Figure(
        f"{code.name}-patterns",
        f"The {word} code",
        f"The {word} patterns of 1 to {top} and their similarities; {number} and "
        f"{neighbour} have a similarity of {overlap.values[number - 1, neighbour - 1]:.2f}.",
        tiles([every_pattern, overlap]),
        caption=_COSINE,
    )
