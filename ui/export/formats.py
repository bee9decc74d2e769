"""A figure as PNG, SVG, PDF, CSV or Excel. A picture is laid out afresh for its size."""

import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from mentalbm import __version__
from mentalbm.charts import Figure, Panel, with_panels
from mentalbm.errors import InputError, unknown_name
from mentalbm.files import check_writable, csv_bytes, write_atomically, xlsx_bytes

from ..drawing.painter import SMALL, UNPRINTABLE
from ..drawing.scene import FigureScene
from ..style.theme import LIGHT, Theme
from .numbers import figure_rows

SMALLEST, LARGEST = 200, 8000  # pixels on a side
TEXT_SIZES = (60, 250)  # percent
SOFTWARE = f"MentalBM {__version__}"
SCENE_DPI = 96
_LAYOUT_AREA = 1120 * 630  # every size is laid out on about this many points, then scaled
_EM = 16
_POINTS_IN_INCH = 72
_METRES_IN_INCH = 0.0254


@dataclass(frozen=True)
class Sheet:
    """What a figure is exported onto."""

    width: int = 1920
    height: int = 1080
    theme: Theme = LIGHT
    caption: bool = True
    text: int = 100  # percent; lines and markers grow with it
    grey: bool = False
    transparent: bool = False
    dpi: int = 0  # for print; 0 states no size
    title: str | None = None  # None gives the usual one

    def __post_init__(self) -> None:
        if not SMALLEST <= min(self.width, self.height) <= max(self.width, self.height) <= LARGEST:
            raise InputError(f"An export's sides must be from {SMALLEST} to {LARGEST} pixels.")
        if not (TEXT_SIZES[0] <= self.text <= TEXT_SIZES[1] and 0 <= self.dpi <= LARGEST):
            raise InputError("An export's text size or resolution is out of range.")

    @property
    def inks(self) -> Theme:
        return (self.theme.in_grey() if self.grey else self.theme).sized(_EM)

    @property
    def ground(self) -> QColor:
        return QColor(0, 0, 0, 0) if self.transparent else QColor(self.inks["surface"])

    @property
    def scale(self) -> float:
        return math.sqrt(self.width * self.height / _LAYOUT_AREA) * self.text / 100

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, round(self.width / self.scale), round(self.height / self.scale))


def usual_title(figure: Figure) -> str:
    return f"{figure.study}: {figure.title}" if figure.study else figure.title


def _titled(figure: Figure, sheet: Sheet) -> Figure:
    """Under the export's own title, which a panel does not repeat."""
    title = usual_title(figure) if sheet.title is None else sheet.title

    def untitled(panel: Panel) -> Panel:
        return replace(panel, title="") if panel.title == figure.title else panel

    return replace(with_panels(figure, untitled), title=title)


@contextmanager
def laid_out(figure: Figure, sheet: Sheet) -> Iterator[FigureScene]:
    """The figure in a pyqtgraph scene of its own, whose coordinates are `sheet.area`."""
    view = pg.GraphicsView(useOpenGL=False, background=sheet.ground)
    view.resize(sheet.area.size().toSize())
    view.resizeEvent(None)  # a view that is never shown gets none, and would keep its old scale
    drawing = FigureScene(view.scene(), exporting=True)
    try:
        inside = sheet.area.adjusted(_EM, _EM, -_EM, -_EM)
        caption = figure.caption if sheet.caption else ""
        drawing.show(_titled(figure, sheet), inside, sheet.inks, caption)
        view.scene().prepareForPaint()
        yield drawing
    finally:
        drawing.clear()
        view.close()
        view.deleteLater()


def label_points(figure: Figure, sheet: Sheet) -> float:
    """The size of the ticks and notes on paper, for a sheet that states its resolution."""
    with laid_out(figure, sheet) as drawing:
        return SMALL * drawing.em * sheet.scale / sheet.dpi * _POINTS_IN_INCH


def paint(painter: QPainter, figure: Figure, sheet: Sheet) -> None:
    """Paint the figure as vectors over `sheet.area`."""
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # or heat maps change colour
    if not sheet.transparent:
        painter.fillRect(sheet.area, sheet.ground)
    with laid_out(figure, sheet) as drawing:
        for item in drawing.scene.items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"painter": painter, "antialias": True})
        drawing.scene.render(painter, sheet.area, sheet.area)


def record(figure: Figure) -> str:
    """For a file's metadata: how the figure was made, as JSON."""
    texts = {"caveat": figure.caveat, "credit": figure.credit, "details": figure.details}
    given = {name: text for name, text in texts.items() if text}
    return json.dumps({"software": SOFTWARE, "run": figure.caption, **given, **figure.settings})


def image(figure: Figure, sheet: Sheet) -> QImage:
    kinds = QImage.Format
    kind = kinds.Format_ARGB32_Premultiplied if sheet.transparent else kinds.Format_RGB32
    picture = QImage(sheet.width, sheet.height, kind)
    picture.fill(sheet.ground)
    picture.setDevicePixelRatio(sheet.scale)  # a transform would not scale pyqtgraph's markers
    with QPainter(picture) as painter:
        paint(painter, figure, replace(sheet, theme=sheet.theme.at_density(sheet.scale)))
    picture.setDevicePixelRatio(1)
    if sheet.dpi:
        picture.setDotsPerMeterX(round(sheet.dpi / _METRES_IN_INCH))
        picture.setDotsPerMeterY(picture.dotsPerMeterX())
    title = sheet.title or usual_title(figure)
    texts = {"Title": title, "Description": figure.description, "Software": SOFTWARE}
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
    options = {"width": width, "height": height, "background": sheet.ground}
    with laid_out(figure, sheet) as drawing:
        text = generateSvg(drawing.scene, {**options, "scaling stroke": True})
    # Slides are opened on computers that lack this one's font.
    text = re.sub(r'font-family="([^"]*)"', r'font-family="\1, sans-serif"', text)
    across, down = (
        f"{side / sheet.dpi:.3f}in" if sheet.dpi else side for side in (sheet.width, sheet.height)
    )
    title = escape(sheet.title or usual_title(figure))
    head = (
        f' width="{across}" height="{down}">\n<title>{title}</title>\n'
        f"<desc>{escape(figure.description)}</desc>\n<metadata>{escape(record(figure))}</metadata>"
    )
    start, end = text.index(">\n<title>"), text.index("</desc>") + len("</desc>")
    return (text[:start] + UNPRINTABLE.sub(" ", head) + text[end:]).encode()


def pdf(figure: Figure, sheet: Sheet) -> bytes:
    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        resolution = max(round(sheet.dpi / sheet.scale), 1) if sheet.dpi else SCENE_DPI
        writer.setResolution(resolution)
        points: QSizeF = sheet.area.size() * (72 / resolution)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
        writer.setPageMargins(QMarginsF())
        writer.setTitle(sheet.title or usual_title(figure))
        writer.setCreator(record(figure))
        with QPainter(writer) as painter:
            paint(painter, figure, sheet)

    return written(write)


def csv(figure: Figure, sheet: Sheet) -> bytes:
    return csv_bytes(figure_rows(figure))


def xlsx(figure: Figure, sheet: Sheet) -> bytes:
    return xlsx_bytes(figure_rows(figure))


FORMATS = {"png": png, "svg": svg, "pdf": pdf, "csv": csv, "xlsx": xlsx}


def save_figure(figure: Figure, path: Path, sheet: Sheet) -> None:
    """The ending of the file's name chooses the format."""
    ending = path.suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise unknown_name("file ending", ending, FORMATS)
    check_writable(path)
    write_atomically(path, FORMATS[ending](figure, sheet))
