"""Every hidden unit as a small picture of its response to the table, and what they have learnt."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from mentalbm.analysis.hidden_units import FLAT, FOLLOWS, hidden_units
from mentalbm.charts import Figure, Gallery
from mentalbm.model.protocol import Inspectable, Unit
from mentalbm.model.task import SECOND

from .naming import fact_name, sentences
from .settled import SettledProblem, settle_figure

_DOING = {  # what several units do, and what one does
    "falls": ("fade as the answer grows", "fades as the answer grows"),
    "rises": ("light up as the answer grows", "lights up as the answer grows"),
    "tuned": ("pick out certain answers", "picks out certain answers"),
    "first": ("follow the first number", "follows the first number"),
    "second": ("follow the second number", "follows the second number"),
    "parity": ("tell odd from even", "tells odd from even"),
    "mixed": ("follow no simple rule", "follows no simple rule"),
    "flat": ("hardly tell the facts apart", "hardly tells the facts apart"),
}
_METHOD = (
    "Each fact is shown whole, with its answer, so a unit may simply be reading that. A unit "
    f"hardly tells facts apart if its activity spans under {FLAT}. It follows a number, or odd "
    f"and even, if that explains {FOLLOWS:.0%} of its variance (adjusted R²). The limits are ours."
)
_units_of = lru_cache(maxsize=2)(hidden_units)


def _finding(kinds: list[str]) -> str:
    """Names the two commonest kinds."""
    (kind, count), *others = Counter(kinds).most_common(2)
    who = f"{count} of {len(kinds)}" if others or count == 1 else f"All {count}"
    rest = "".join(f", and {some} {_DOING[other][some == 1]}" for other, some in others)
    return f"{who} hidden units {_DOING[kind][count == 1]}{rest}"


def has_hidden_units(settled: SettledProblem) -> bool:
    return isinstance(settled.network, Inspectable) and settled.trajectory.hidden.size > 0


def hidden_figure(settled: SettledProblem, selected: Unit | None = None) -> Figure:
    network = settled.network
    assert isinstance(network, Inspectable)
    units, (lowest, highest) = _units_of(network), network.task.span(SECOND)
    side, title = highest - lowest + 1, _finding(units.kinds)
    fact = fact_name(network.task, settled.fact)
    gallery = Gallery(
        "",
        f"Each unit's activity across the table. The dot is {fact}.",
        units.responses.reshape(len(units.kinds), -1, side),
        units.order,
        [_DOING[kind][1] for kind in units.kinds],
        settled.colour,
        divmod(settled.fact, side),
        selected[1] if selected and selected[0] == "hidden" else None,
    )
    counts = (f"{n} {_DOING[kind][n == 1]}" for kind, n in Counter(units.kinds).most_common())
    figure = settle_figure([settled.without_question], "hidden", title, f"{title}.", gallery)
    return replace(figure, details=sentences(f"{'; '.join(counts)}.", _METHOD))
