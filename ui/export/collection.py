"""Every figure that the work has so far, whichever pages have been opened."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mentalbm.analysis.comparison import Comparison
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps, part

from ..figures.compare import VIEWS
from ..figures.course import course_figure
from ..figures.diagram import diagram_figure
from ..figures.epoch import PHASES, epoch_figure
from ..figures.numbers import cards_figure, code_figure
from ..figures.recall import times_figure
from ..figures.repeat import file_name
from ..figures.settled import SettledProblem
from ..figures.spec import Figure
from ..figures.training import curves_figure, table_figure, weights_figure
from ..workspace import Workspace
from .formats import Sheet, save_figure


@dataclass(frozen=True)
class Collection:
    figures: list[Figure]
    comparison: Comparison | None


def collector(workspace: Workspace) -> Steps[Collection]:
    """Notes the state now. The steps that it returns are slow, and safe on a worker."""
    state, own, fact = workspace.state, workspace.codes.own, workspace.training.fact
    code, number = state.codes[state.code], state.number
    history, others, network = (
        workspace.training.history,
        workspace.training.others(),
        workspace.training.network,
    )
    asked, problem = workspace.settling.intact, workspace.settling.problem
    study, options = workspace.studies.study, workspace.studies.options
    lab = [figure for name in workspace.lab.results for figure in workspace.lab.figures(name)]
    compare, own_people = workspace.studies.comparing(), workspace.people.figure_maker()

    def collect() -> Steps[Collection]:
        figures = [cards_figure(number, code, own)]
        figures += [code_figure(each, number) for each in dict.fromkeys([code, *own])]
        if history.network.epoch:
            figures += [
                table_figure(network, network.recall()),
                curves_figure(history, others, network.epoch),
                weights_figure(network),
                epoch_figure(network, fact, len(PHASES) - 1),
            ]
        if asked.epoch:
            settled = SettledProblem(asked, asked.settle(problem), asked.recall())
            end = settled.last_frame
            figures += [
                diagram_figure([settled], end, None),
                course_figure(settled, end),
                times_figure(settled),
            ]
        comparison = (yield from part(compare, 0, 1)).comparison if study and study.groups else None
        if comparison:
            builders = dict.fromkeys(view.build for view in VIEWS.values())
            figures += [build(comparison, options) for build in builders]
        return Collection(figures + own_people() + lab, comparison)

    return collect()


def save_all(figures: list[Figure], parent: Path, ending: str, workspace: Workspace) -> Steps[None]:
    """Into a new folder, so that nothing is overwritten."""
    names = (f"MentalBM figures {number}" for number in count(1))
    folder = parent / next(name for name in names if not (parent / name).exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"Cannot make a folder in {parent}: {error.strerror}.") from error
    for number, figure in enumerate(figures, start=1):
        save_figure(figure, folder / f"{number:02}-{file_name(figure.name)}.{ending}", Sheet())
        yield Progress(number / len(figures))
    workspace.state.tell(f"Saved {len(figures)} figures in {folder}")
