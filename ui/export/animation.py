"""Settling and training as animated GIFs."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from mentalbm.analysis.history import History
from mentalbm.errors import InputError
from mentalbm.files import write_atomically
from mentalbm.jobs.steps import Progress, Steps

from ..figures.course import course_figure
from ..figures.diagram import diagram_figure
from ..figures.race import race_figure
from ..figures.settled import SettledProblem
from ..figures.spec import Figure, column, row
from ..figures.training import curves_figure, table_figure, weights_figure
from ..workspace import Workspace
from .formats import Sheet, image, record

SHEET = Sheet(1280, 720)
_MOST_PICTURES = 120
_LAST_PICTURE_MS = 2500


@dataclass(frozen=True)
class Film:
    pictures: Sequence[Callable[[], Figure]]
    milliseconds: int  # for each picture


def settling_film(settled: Sequence[SettledProblem]) -> Film:
    if not settled:
        raise InputError("There is no settling to film. Ask a problem on the Settle page first.")
    last = max(each.last_frame for each in settled)
    per_frame = min(_MOST_PICTURES // last, 3) or 1 / math.ceil(last / _MOST_PICTURES)

    def picture(position: float) -> Figure:
        diagram = diagram_figure(settled, position, None)
        if len(settled) > 1:
            content = row(diagram.content, race_figure(settled, position).content, weights=(9, 5))
        else:
            course = course_figure(settled[0], position).content
            content = column(diagram.content, course, weights=(3, 2))
        return replace(diagram, content=content, title="")

    positions = [*(np.arange(math.ceil(last * per_frame)) / per_frame).tolist(), last]
    pictures = [partial(picture, at) for at in positions]
    return Film(pictures, min(round(270 / per_frame), 150))


def training_film(history: History) -> Film:
    if history.network.epoch == 0:
        raise InputError("There is no training to film. Train a network first.")

    def picture(index: int) -> Figure:
        network = history.checkpoints[index]
        so_far = tuple(each for each in history.measures if each.epoch <= network.epoch)
        then = replace(history, network=network, measures=so_far or history.measures[:1])
        table = table_figure(network, network.recall())
        right = column(
            curves_figure(then, [], network.epoch).content, weights_figure(network).content
        )
        return replace(table, content=row(table.content, right, weights=(5, 9)), title="")

    pictures = [partial(picture, index) for index in range(len(history.checkpoints))]
    return Film(pictures, 200)


def save_film(film: Film, path: Path, workspace: Workspace, sheet: Sheet = SHEET) -> Steps[None]:
    from PIL import Image  # slow to import; rarely needed

    frames = []
    for number, make in enumerate(film.pictures):
        figure = make()
        picture = image(figure, sheet)
        size, pixels = (sheet.width, sheet.height), bytes(picture.constBits())
        frame = Image.frombytes("RGB", size, pixels, "raw", "BGRX")
        frames.append(frame.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
        yield Progress(number / len(film.pictures))

    def write() -> None:
        content = io.BytesIO()
        durations = [film.milliseconds] * (len(frames) - 1) + [_LAST_PICTURE_MS]
        frames[0].save(
            content, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0,
            comment=record(figure), optimize=False,
        )  # fmt: skip
        write_atomically(path, content.getvalue())

    workspace.worker.compute(path, write, lambda _: workspace.state.tell(f"Saved {path}"))
