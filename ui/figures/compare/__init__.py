"""The figures of the Compare page. They take a moment to compute, so a worker builds them."""

from collections.abc import Callable
from typing import NamedTuple

from mentalbm.analysis.comparison import Comparison
from mentalbm.charts import Figure

from .curves import curves_figure, overlay_figure
from .frame import PEOPLE, CompareOptions
from .learning import learning_figure
from .maps import maps_figure
from .verdict import verdict_figure

__all__ = ["PEOPLE", "TABS", "VIEWS", "CompareOptions"]


class View(NamedTuple):
    tab: str
    title: str
    build: Callable[[Comparison, CompareOptions], Figure]


TABS = {"curves": "Curves", "learning": "Learning", "verdict": "Verdict"}
VIEWS = {
    "curves": View("curves", "Side by side", curves_figure),
    "overlay": View("curves", "On one plot", overlay_figure),
    "maps": View("curves", "Fact by fact", maps_figure),
    "learning": View("learning", "Learning", learning_figure),
    "verdict": View("verdict", "Verdict", verdict_figure),
}
