"""The figures of the Numbers page."""

import numpy as np

from mentalbm.model.codes import CODES, get_code, similarity
from mentalbm.model.task import RESULT, full_table

from .naming import counting_edge
from .spec import Figure, Grid, Pattern, Scale, column, tiles

LARGEST_NUMBER = full_table("addition").span(RESULT)[1]  # the patterns are those of the result
_KINDS = ("cardinal", "ordinal", "symbolic")
CARD_ORDER = sorted(CODES, key=lambda name: _KINDS.index(CODES[name].kind))


def cards_figure(number: int, chosen: str) -> Figure:
    cards = [
        Pattern(
            code.title,
            code.kind,
            code.theory,
            code.patterns(LARGEST_NUMBER)[number - 1],
            code.name,
            selected=code.name == chosen,
            pick=code.name,
        )
        for code in (CODES[name] for name in CARD_ORDER)
    ]
    active = ", ".join(f"{c.title} {np.count_nonzero(c.activity >= 0.5)}" for c in cards)
    return Figure(
        "codes",
        f"The number {number} in five codes",
        f"The number {number} in five codes; units at least half on: {active}.",
        column(*cards),
        caption="The kinds of code are the paper's; the formulas are ours.",
    )


def code_figure(name: str, number: int) -> Figure:
    top = LARGEST_NUMBER
    rows, title = get_code(name).patterns(top), CODES[name].title
    alike = similarity(rows)
    numbers = counting_edge("number", top)
    every_pattern = Grid(
        f"{title}: every pattern",
        rows,
        numbers,
        counting_edge("unit", rows.shape[1]),
        Scale("activity", 0, 1),
        selected=[(number - 1, None)],
        pick=lambda row, _: row + 1,
    )
    overlap = Grid(
        "How alike are two numbers?",
        alike,
        numbers,
        numbers,
        Scale("similarity", 0, 1),
        selected=[(number - 1, None)],
        readout=lambda i, j: f"{i + 1} and {j + 1}: cosine similarity {alike[i, j]:.2f}",
        pick=lambda row, _: row + 1,
    )
    neighbour = number + 1 if number < top else number - 1
    return Figure(
        f"{name}-patterns",
        f"The {title.lower()} code",
        f"The {title.lower()} patterns of 1 to {top} and their similarities; {number} and "
        f"{neighbour} have a similarity of {alike[number - 1, neighbour - 1]:.2f}.",
        tiles([every_pattern, overlap]),
        caption="Similarity is the cosine between two patterns.",
    )
