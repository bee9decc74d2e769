"""Every figure that the work has so far, whichever pages have been opened."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mentalbm.analysis.comparison import Comparison
from mentalbm.errors import InputError

from ..figures.compare import VIEWS
from ..figures.epoch import PHASES, epoch_figure
from ..figures.numbers import cards_figure, code_figure
from ..figures.settling import SettledProblem, course_figure, diagram_figure, times_figure
from ..figures.spec import Figure
from ..figures.training import curves_figure, table_figure, weights_figure
from ..workspace import Workspace
from .formats import Sheet, save_figure
from .progress_dialog import Steps


@dataclass(frozen=True)
class Collection:
    figures: list[Figure]
    comparison: Comparison | None


def collector(w: Workspace) -> Generator[None, None, Collection]:
    """Notes the state now. The steps that it returns are slow, and safe on a worker."""
    code, number, fact = w.code, w.number, w.training.fact
    history, others, network = w.training.history, w.training.others(), w.training.network
    asked, problem = w.settling.intact, w.settling.problem
    study, options = w.studies.study, w.studies.options
    lab = [figure for name in w.lab.results for figure in w.lab.figures(name)]
    compare, own_people = w.studies.comparer(), w.people.figure_maker()

    def collect() -> Generator[None, None, Collection]:
        figures = [cards_figure(number, code), code_figure(code, number)]
        if history.network.epoch:
            figures += [
                table_figure(network, network.recall()),
                curves_figure(history, others, network.epoch),
                weights_figure(network),
                epoch_figure(network, fact, len(PHASES) - 1),
            ]
        if asked.epoch:
            runner = SettledProblem(asked, asked.settle(problem), asked.recall())
            end = runner.last_frame
            figures += [
                diagram_figure([runner], end, None),
                course_figure(runner, end),
                times_figure(runner),
            ]
        comparison = (yield from compare).comparison if study and study.groups else None
        if comparison:
            builders = dict.fromkeys(view.build for view in VIEWS.values())
            figures += [build(comparison, options) for build in builders]
        return Collection(figures + own_people() + lab, comparison)

    return collect()


def save_all(figures: list[Figure], parent: Path, ending: str, workspace: Workspace) -> Steps:
    """Into a new folder, so that nothing is overwritten."""
    names = (f"MentalBM figures {number}" for number in count(1))
    folder = parent / next(name for name in names if not (parent / name).exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"Cannot make a folder in {parent}: {error.strerror}.") from error
    for number, figure in enumerate(figures, start=1):
        save_figure(figure, folder / f"{number:02}-{figure.name}.{ending}", Sheet())
        yield number / len(figures)
    workspace.tell(f"Saved {len(figures)} figures in {folder}")
