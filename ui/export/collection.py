"""Every figure that the work has so far, whichever pages have been opened."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from mentalbm.charts import Figure
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps

from ..figures.compare import VIEWS
from ..figures.course import course_figure
from ..figures.diagram import diagram_figure
from ..figures.epoch import ADJUST, epoch_figure
from ..figures.facts import answers_figure, times_figure
from ..figures.learning import curves_figure
from ..figures.numbers import cards_figure, code_figure
from ..figures.repeat import file_name
from ..figures.settled import SettledProblem
from ..figures.training import architecture_figure, learner_figure
from ..figures.trials import trials_figure
from ..figures.units import has_hidden_units, hidden_figure
from ..figures.why import race_figure, why_figure
from ..workspace import Workspace
from ..workspace.settling import SMALL, Settling
from ..workspace.training import Training
from .formats import ExportOptions, save_figure


def collector(workspace: Workspace) -> Steps[list[Figure]]:
    """Notes the state now. The steps that it returns are slow, and safe on a worker."""
    state, own, compare = workspace.state, workspace.codes.own, workspace.compare
    code, study = state.codes[state.code], workspace.studies.study
    options = replace(compare.options, details=False)  # Details make figures of their own
    figures = [cards_figure(state.number, code, own)]
    figures += [code_figure(shown, state.number) for shown in dict.fromkeys([code, *own])]
    figures += _of_training(workspace.training) if workspace.training.history.network.epoch else []
    figures += _of_settling(workspace.settling) if workspace.settling.intact.epoch else []
    lab = [figure for name in workspace.lab.results for figure in workspace.lab.figures(name)]
    gallery = [compare.class_codes.figure()] if compare.class_codes.files else []
    preparing, own_people = compare.preparing(), workspace.people.figure_maker()

    def collect() -> Steps[list[Figure]]:
        if study and study.groups:
            comparison = (yield from preparing).comparison
            figures.extend(view.build(comparison, options) for view in VIEWS.values())
        return list(_with_details(figures + gallery + own_people() + lab))

    return collect()


def _with_details(figures: list[Figure]) -> Iterator[Figure]:
    """The panels behind a figure's Details follow it, as a figure of their own."""
    for figure in figures:
        yield figure
        if panels := figure.detail_panels:
            name, title = f"{figure.name}-details", f"Details: {figure.title}"
            yield replace(figure, name=name, title=title, content=panels, detail_panels=None)


def _of_training(training: Training) -> Iterator[Figure]:
    yield answers_figure(training.asked)
    yield curves_figure(training.history, training.others(), training.network.epoch, training.ghost)
    yield learner_figure(training.asked)
    yield epoch_figure(training.asked, ADJUST, training.tutoring)


def _of_settling(settling: Settling) -> Iterator[Figure]:
    network, question, shown = settling.intact, settling.question, settling.settled
    one, racing = SettledProblem(network, question.problem), question.rival and len(shown) > 1
    pair = shown if racing else [one, SettledProblem(network, SMALL)]
    end = max(settled.last_frame for settled in pair)
    yield architecture_figure(network)
    yield diagram_figure(one, one.last_frame)
    yield course_figure(one, one.last_frame)
    yield times_figure(one)
    if has_hidden_units(network):
        yield hidden_figure(one)
    if racing:
        yield race_figure(pair, end)
    if racing or one.problem != SMALL:
        yield why_figure(pair, end)
    if shown and shown[0].damage:
        yield answers_figure(shown[0])
    if shown and question.view == "trials":
        yield trials_figure(shown[0], shown[0].last_frame)


def save_all(
    figures: list[Figure], parent: Path, ending: str, options: ExportOptions, workspace: Workspace
) -> Steps[None]:
    """Into a new folder, so that nothing is overwritten."""
    names = (f"MentalBM figures {number}" for number in count(1))
    folder = parent / next(name for name in names if not (parent / name).exists())
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f"Cannot make a folder in {parent}: {error.strerror}.") from error
    for number, figure in enumerate(figures, start=1):
        save_figure(figure, folder / f"{number:02}-{file_name(figure.name)}.{ending}", options)
        yield Progress(number / len(figures))
    workspace.state.tell(f"Saved {len(figures)} figures in {folder}")
