"""Settling and training as animated GIFs."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mentalbm.analysis.history import History
from mentalbm.charts import Figure, column, row
from mentalbm.errors import InputError
from mentalbm.files import write_atomically
from mentalbm.jobs.steps import Progress, Steps

from ..figures.course import course_figure
from ..figures.diagram import diagram_figure
from ..figures.facts import answers_figure
from ..figures.learning import curves_figure
from ..figures.settled import SettledProblem
from ..figures.training import SAMPLE, TUTOR, finding, learner_figure
from ..figures.why import why_figure
from ..workspace import Workspace
from .formats import ExportOptions, image, record

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

_COLOURS = 127
_MOST_PICTURES = 120
_LAST_PICTURE_MS = 2500


@dataclass(frozen=True)
class GifSize:
    title: str
    options: ExportOptions
    most_bytes: float = math.inf


SIZES = {
    "small": GifSize("640 × 360, under 1 MB", ExportOptions(640, 360), 1e6),
    "usual": GifSize("960 × 540, under 2 MB", ExportOptions(960, 540), 2e6),
    "large": GifSize("1280 × 720", ExportOptions(1280, 720)),
    "largest": GifSize("1920 × 1080", ExportOptions(1920, 1080)),
}


@dataclass(frozen=True)
class Animation:
    pictures: Sequence[Callable[[], Figure]]
    milliseconds: int  # for each picture

    @property
    def durations(self) -> list[int]:
        # A GIF counts in hundredths of a second.
        return [round(self.milliseconds, -1)] * (len(self.pictures) - 1) + [_LAST_PICTURE_MS]


def settling_animation(settled: Sequence[SettledProblem]) -> Animation:
    if not settled:
        raise InputError("There is no settling to animate. Ask a problem on the Settle page first.")
    last = max(problem.last_frame for problem in settled)
    per_frame = min(_MOST_PICTURES // last, 3) or 1 / math.ceil(last / _MOST_PICTURES)

    def picture(position: float) -> Figure:
        if len(settled) > 1:
            return why_figure(settled, position)
        diagram, course = diagram_figure(settled[0], position), course_figure(settled[0], position)
        content = column(diagram.content, course.content, weights=(3, 2))
        return replace(diagram, content=content, title="")

    positions = [*(np.arange(math.ceil(last * per_frame)) / per_frame).tolist(), last]
    pictures = [partial(picture, at) for at in positions]
    return Animation(pictures, min(round(270 / per_frame), 150))


def training_animation(history: History) -> Animation:
    if history.network.epoch == 0:
        raise InputError("There is no training to animate. Train a network first.")

    def picture(index: int) -> Figure:
        network = history.checkpoints[index]
        so_far = tuple(measure for measure in history.measures if measure.epoch <= network.epoch)
        then = replace(history, network=network, measures=so_far or history.measures[:1])
        asked = SettledProblem(network)
        table, curve = answers_figure(asked), curves_figure(then, [], network.epoch)
        side = column(table.content, curve.content, weights=(3, 2))
        content = row(learner_figure(asked).content, side, weights=(5, 3))
        title, _ = finding(history, network)
        caveat = f"{SAMPLE} {TUTOR}" if history.tutoring else SAMPLE
        return replace(table, content=content, title=title, caveat=caveat)

    pictures = [partial(picture, index) for index in range(len(history.checkpoints))]
    return Animation(pictures, 200)


def save_animation(
    animation: Animation, path: Path, workspace: Workspace, size: GifSize
) -> Steps[None]:
    from PIL import Image  # slow to import; rarely needed

    frames = []
    for number, make in enumerate(animation.pictures):
        figure = make()
        picture = image(figure, size.options)
        pixels, sides = bytes(picture.constBits()), (picture.width(), picture.height())
        frames.append(Image.frombytes("RGB", sides, pixels, "raw", "BGRX"))
        yield Progress(number / len(animation.pictures))

    def write() -> str:
        content = gif(frames, animation.durations, record(figure), size.most_bytes)
        write_atomically(path, content)
        return f"Saved {path} ({len(content) / 1e6:.1f} MB)"

    workspace.worker.compute(path, write, workspace.state.tell)


def gif(frames: list["Picture"], durations: list[int], comment: str, most_bytes: float) -> bytes:
    """While it is too large, every other picture is left out. It lasts as long all the same."""
    from PIL import Image

    # With one palette for all, whatever stands still is stored only once.
    samples = [frames[len(frames) * part // 4] for part in range(4)] + [frames[-1]]
    sample = Image.fromarray(np.vstack([np.asarray(frame) for frame in samples]))
    palette = sample.quantize(_COLOURS, Image.Quantize.MEDIANCUT, kmeans=2)
    ground = frames[0].crop((0, 0, 1, 1)).tobytes()
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    # Pillow's match is rough, and a nearly white ground would show as a box on a white slide.
    colours, at = bytearray(palette.getpalette() or []), 3 * frames[0].tobytes()[0]
    colours[at : at + 3] = ground
    for frame in frames:
        frame.putpalette(colours)
    while True:
        content = io.BytesIO()
        frames[0].save(
            content, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0,
            comment=comment,
        )  # fmt: skip
        if content.tell() < most_bytes or len(frames) <= 2:
            return content.getvalue()
        kept = [*range(0, len(frames) - 1, 2), len(frames) - 1]
        frames = [frames[index] for index in kept]
        durations = np.add.reduceat(durations, kept).tolist()
