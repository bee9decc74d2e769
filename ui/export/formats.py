"""A figure as PNG, SVG, PDF or CSV. Each is laid out afresh for the size that was asked for."""

import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from mentalbm import __version__
from mentalbm.errors import InputError, unknown_name
from mentalbm.files import check_writable, csv_text, write_atomically

from ..drawing.painter import UNPRINTABLE
from ..drawing.scene import FigureScene
from ..figures.spec import Figure
from ..style.theme import LIGHT, Theme
from .numbers import figure_rows

SMALLEST, LARGEST = 200, 8000  # pixels on a side
SOFTWARE = f"MentalBM {__version__}"
SCENE_DPI = 96
_LAYOUT_AREA = 1120 * 630  # every size is laid out on about this many points, then scaled
_EM = 16


@dataclass(frozen=True)
class Sheet:
    """What a figure is exported onto."""

    width: int = 1920
    height: int = 1080
    theme: Theme = LIGHT
    caption: bool = True

    def __post_init__(self) -> None:
        if not SMALLEST <= min(self.width, self.height) <= max(self.width, self.height) <= LARGEST:
            raise InputError(f"An export's sides must be from {SMALLEST} to {LARGEST} pixels.")

    @property
    def scale(self) -> float:
        return math.sqrt(self.width * self.height / _LAYOUT_AREA)

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, round(self.width / self.scale), round(self.height / self.scale))


@contextmanager
def laid_out(figure: Figure, sheet: Sheet) -> Iterator[Any]:
    """The figure in a pyqtgraph scene of its own, whose coordinates are `sheet.area`."""
    view = pg.GraphicsView(useOpenGL=False, background=sheet.theme["surface"])
    view.resize(sheet.area.size().toSize())
    view.resizeEvent(None)  # a view that is never shown gets none, and would keep its old scale
    drawing = FigureScene(view.scene(), exporting=True)
    try:
        inside = sheet.area.adjusted(_EM, _EM, -_EM, -_EM)
        drawing.show(figure, inside, sheet.theme.sized(_EM), figure.caption * sheet.caption)
        view.scene().prepareForPaint()
        yield view.scene()
    finally:
        drawing.clear()
        view.close()
        view.deleteLater()


def paint(painter: QPainter, figure: Figure, sheet: Sheet) -> None:
    """Paint the figure as vectors over `sheet.area`."""
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # or heat maps change colour
    painter.fillRect(sheet.area, QColor(sheet.theme["surface"]))
    with laid_out(figure, sheet) as scene:
        for item in scene.items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"painter": painter, "antialias": True})
        scene.render(painter, sheet.area, sheet.area)


def record(figure: Figure) -> str:
    """For a file's metadata: how the figure was made, as JSON."""
    caveat = {"caveat": figure.caveat} if figure.caveat else {}
    return json.dumps({"software": SOFTWARE, "run": figure.caption, **caveat, **figure.settings})


def image(figure: Figure, sheet: Sheet) -> QImage:
    picture = QImage(sheet.width, sheet.height, QImage.Format.Format_RGB32)
    picture.fill(QColor(sheet.theme["surface"]))
    picture.setDevicePixelRatio(sheet.scale)  # a transform would not scale pyqtgraph's markers
    with QPainter(picture) as painter:
        paint(painter, figure, replace(sheet, theme=sheet.theme.at_density(sheet.scale)))
    picture.setDevicePixelRatio(1)
    texts = {"Title": figure.title, "Description": figure.description, "Software": SOFTWARE}
    for key, text in {**texts, "Comment": record(figure)}.items():
        picture.setText(key, text)
    return picture


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def png(figure: Figure, sheet: Sheet) -> bytes:
    return written(lambda buffer: image(figure, sheet).save(buffer, "PNG"))  # type: ignore[call-overload]


def svg(figure: Figure, sheet: Sheet) -> bytes:
    from pyqtgraph.exporters.SVGExporter import generateSvg  # slow to import; rarely needed

    width, height = sheet.area.width(), sheet.area.height()
    options = {"width": width, "height": height, "background": QColor(sheet.theme["surface"])}
    with laid_out(figure, sheet) as scene:
        text = generateSvg(scene, {**options, "scaling stroke": True})
    # Slides are opened on computers that lack this one's font.
    text = re.sub(r'font-family="([^"]*)"', r'font-family="\1, sans-serif"', text)
    head = (
        f' width="{sheet.width}" height="{sheet.height}">\n<title>{escape(figure.title)}</title>\n'
        f"<desc>{escape(figure.description)}</desc>\n<metadata>{escape(record(figure))}</metadata>"
    )
    start, end = text.index(">\n<title>"), text.index("</desc>") + len("</desc>")
    return (text[:start] + UNPRINTABLE.sub(" ", head) + text[end:]).encode()


def pdf(figure: Figure, sheet: Sheet) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setResolution(SCENE_DPI)
        points: QSizeF = sheet.area.size() * (72 / SCENE_DPI)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setTitle(figure.title)
        writer.setCreator(record(figure))
        with QPainter(writer) as painter:
            paint(painter, figure, sheet)

    return written(write)


def csv(figure: Figure, sheet: Sheet) -> bytes:
    return csv_text(figure_rows(figure)).encode("utf-8-sig")  # the mark tells Excel it is UTF-8


FORMATS = {"png": png, "svg": svg, "pdf": pdf, "csv": csv}


def save_figure(figure: Figure, path: Path, sheet: Sheet) -> None:
    """The ending of the file's name chooses the format."""
    ending = path.suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise unknown_name("file ending", ending, FORMATS)
    check_writable(path)
    write_atomically(path, FORMATS[ending](figure, sheet))
