"""From a study and the choices on the Compare page to its figure. This runs on the worker."""

from dataclasses import dataclass, replace

from mentalbm.analysis.comparison import Beside, Comparison, remeasured
from mentalbm.analysis.study import Study
from mentalbm.analysis.verdicts import Verdict
from mentalbm.charts import Figure
from mentalbm.human.table import HumanTable
from mentalbm.jobs.steps import Steps, part
from mentalbm.model.settings import Settings

from ..figures.compare import VIEWS, CompareOptions


@dataclass(frozen=True)
class Request:
    name: str
    study: Study
    settings: Settings  # the study's own, or those to measure its networks again with
    people: HumanTable
    options: CompareOptions
    beside: Beside | None

    @property
    def labels(self) -> object:
        """What the page's controls say of the figure. A running study's progress is no part."""
        return self.name, self.study.plan, self.people, self.options


@dataclass(frozen=True)
class Shown:
    """What the worker has made of a request."""

    request: Request
    comparison: Comparison  # of the study, or of the study measured again
    figure: Figure
    verdicts: list[Verdict]

    @property
    def source(self) -> Study:
        return self.request.study


def prepare(request: Request, last: Shown | None) -> Steps[Shown]:
    source, settings, options = request.study, request.settings, request.options
    if last and last.source is source and last.request.settings == settings:
        study = last.comparison.study
    elif source.plan.settings == settings:
        study = source
    else:
        study = yield from part(remeasured(source, settings), 0, 1)
    comparison = Comparison(
        study,
        request.people,
        options.leave_out_ties,
        request.name,
        request.beside,
        source.plan.settings,
    )
    if last and last.comparison == comparison:
        comparison = last.comparison  # it has its statistics already
    elif last:
        comparison = comparison.following(last.comparison)
    figure = VIEWS[options.view].build(comparison, options)
    if options.predictor != "sum":  # the only measure of size that the command knows
        figure = replace(figure, repeat=None)
    return Shown(request, comparison, figure, comparison.verdicts)
