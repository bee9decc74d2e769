"""The figures of the Numbers page."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentalbm.analysis.inspection import unit_labels
from mentalbm.charts import DRAWN, Edge, Figure, Grid, Pattern, Scale, code_colour, column, tiles
from mentalbm.model.codes import CODES, Code, neighbour_similarity, similarity
from mentalbm.model.task import RESULT, full_table

from .naming import code_word, counting_edge

LARGEST_NUMBER = full_table("addition").span(RESULT)[1]  # the patterns are those of the result
_KINDS = ("cardinal", "ordinal", "symbolic")
CARD_ORDER = sorted(CODES, key=lambda name: _KINDS.index(CODES[name].kind))
YOUR_OWN = ""  # what the last card picks; no code has this name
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


def _invitation(card: Pattern | None) -> Pattern:
    if card is None:
        hint = "Click to draw a code, and race it against these five."
        card = Pattern("Your own", "", "", np.zeros(LARGEST_NUMBER), DRAWN[0], hint=hint)
    else:
        card = replace(card, title=f"Your own: {card.title}", hint="Click to edit it, or add one.")
    return replace(card, pick=YOUR_OWN)


def cards_figure(
    number: int, chosen: Code, own: Sequence[Code] = (), invite: bool = False
) -> Figure:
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
        column(*cards[: len(CARD_ORDER)], _invitation(drawn)) if invite else column(*cards),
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


def similarity_figure(code: Code) -> Figure:
    grid = replace(_overlap(code), note=code.title, swatch=code_colour(code), square=True)
    neighbours = neighbour_similarity(code.patterns(LARGEST_NUMBER))
    description = f"In {code_word(code)}, neighbours have a mean similarity of {neighbours:.2f}."
    return Figure(f"{code.name}-similarity", grid.title, description, grid, _COSINE)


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
