"""The figures of the Compare page. They take a moment to compute, so a worker builds them."""

from collections.abc import Callable
from dataclasses import dataclass

from mentalbm.analysis.comparison import Comparison
from mentalbm.charts import Figure

from .curves import curves_figure, overlay_figure
from .facts import errors_figure, maps_figure, people_figure
from .frame import PEOPLE, Options
from .learning import learning_figure
from .table import table_figure
from .verdict import verdict_figure

__all__ = ["PEOPLE", "VIEWS", "Options"]


@dataclass(frozen=True)
class View:
    title: str
    build: Callable[[Comparison, Options], Figure]
    uses: tuple[str, ...]  # the options that matter to it


_BY_SIZE = ("predictor", "people", "leave_out_ties", "hidden")
VIEWS = {
    "curves": View("Time curves", curves_figure, (*_BY_SIZE, "single_networks", "beside")),
    "overlay": View("Overlay", overlay_figure, (*_BY_SIZE, "z_scores", "mark_ties", "beside")),
    "learning": View("Learning", learning_figure, ("hidden",)),
    "errors": View("Errors", errors_figure, _BY_SIZE),
    "people": View("Fit to people", people_figure, ("people", "leave_out_ties", "hidden")),
    "maps": View("Time maps", maps_figure, ("hidden",)),
    "table": View("Table", table_figure, ("people", "leave_out_ties")),
    "verdict": View("Verdict", verdict_figure, ("people", "leave_out_ties")),
}
