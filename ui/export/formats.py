"""A figure as PNG, SVG, PDF, CSV or Excel. A picture is laid out afresh for its size."""

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from mentalbm import __version__
from mentalbm.charts import Figure
from mentalbm.errors import InputError, unknown_name
from mentalbm.files import check_writable, csv_bytes, write_atomically, xlsx_bytes

from ..drawing.figure import FigureDrawing
from ..drawing.painter import SMALL, UNPRINTABLE
from ..style.theme import THEMES, Theme
from .numbers import figure_rows

SIDES = (200, 8000)  # pixels
TEXT_SIZES = (60, 250)  # percent
SOFTWARE = f"MentalBM {__version__}"
_SCREEN_DPI = 96
_LAYOUT_AREA = 1120 * 630  # every size is laid out on about this many points, then scaled
_EM, _MARGIN = 16, 20
_POINTS_IN_INCH = 72
_METRES_IN_INCH = 0.0254
_SVG = "http://www.w3.org/2000/svg"

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


@dataclass(frozen=True)
class ExportOptions:
    """The size and the look of an exported picture."""

    width: int = 1920
    height: int = 1080
    theme: str = "light"
    caption: bool = True
    text: int = 100  # percent; lines and markers grow with it
    grey: bool = False
    transparent: bool = False
    dpi: int = 0  # for print; 0 states no size
    title: str | None = None  # None gives the usual one

    def __post_init__(self) -> None:
        if not all(SIDES[0] <= side <= SIDES[1] for side in (self.width, self.height)):
            raise InputError(f"An export's sides must be from {SIDES[0]} to {SIDES[1]} pixels.")
        sized = TEXT_SIZES[0] <= self.text <= TEXT_SIZES[1] and 0 <= self.dpi <= SIDES[1]
        if not (sized and self.theme in THEMES):
            raise InputError("An export's text size, resolution or background is out of range.")

    @property
    def inks(self) -> Theme:
        theme = THEMES[self.theme].sized(_EM)
        return theme.in_grey() if self.grey else theme

    @property
    def scale(self) -> float:
        return math.sqrt(self.width * self.height / _LAYOUT_AREA) * self.text / 100

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, round(self.width / self.scale), round(self.height / self.scale))


def usual_title(figure: Figure) -> str:
    return f"{figure.study}: {figure.title}" if figure.study else figure.title


def _laid_out(figure: Figure, options: ExportOptions) -> FigureDrawing:
    inside = options.area.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    figure = figure if options.caption else replace(figure, caption="")
    title = usual_title(figure) if options.title is None else options.title
    return FigureDrawing(figure, inside, options.inks, exporting=True, title=title)


def label_points(figure: Figure, options: ExportOptions) -> float:
    """The size of the ticks and notes on paper, for options that state a resolution."""
    pixels = SMALL * _laid_out(figure, options).theme.em * options.scale
    return pixels / options.dpi * _POINTS_IN_INCH


def paint(painter: QPainter, figure: Figure, options: ExportOptions) -> None:
    """Paint the figure over `options.area`. Every format of picture is made by this."""
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # or heat maps change colour
    if not options.transparent:
        painter.fillRect(options.area, QColor(options.inks["surface"]))
    _laid_out(figure, options).paint(painter)


def record(figure: Figure) -> str:
    """For a file's metadata: how the figure was made, as JSON."""
    texts = {"caveat": figure.caveat, "credit": figure.credit, "details": figure.details}
    given = {name: text for name, text in texts.items() if text}
    return json.dumps({"software": SOFTWARE, "run": figure.caption, **given, **figure.settings})


def image(figure: Figure, options: ExportOptions) -> QImage:
    kinds = QImage.Format
    kind = kinds.Format_ARGB32_Premultiplied if options.transparent else kinds.Format_RGB32
    picture = QImage(options.width, options.height, kind)
    picture.fill(QColor("transparent" if options.transparent else options.inks["surface"]))
    with QPainter(picture) as painter:
        painter.scale(options.scale, options.scale)
        paint(painter, figure, options)
    if options.dpi:
        picture.setDotsPerMeterX(round(options.dpi / _METRES_IN_INCH))
        picture.setDotsPerMeterY(picture.dotsPerMeterX())
    title = options.title or usual_title(figure)
    texts = {"Title": title, "Description": figure.description, "Software": SOFTWARE}
    for key, text in {**texts, "Comment": record(figure)}.items():
        picture.setText(key, text)
    return picture


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def png(figure: Figure, options: ExportOptions) -> bytes:
    buffer = open_buffer()
    image(figure, options).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(figure: Figure, options: ExportOptions) -> bytes:
    buffer = open_buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first that can clip
    generator.setOutputDevice(buffer)
    generator.setViewBox(options.area)
    generator.setTitle(UNPRINTABLE.sub(" ", options.title or usual_title(figure)))
    generator.setDescription(UNPRINTABLE.sub(" ", figure.description))
    with QPainter(generator) as painter:
        paint(painter, figure, options)
    root = ElementTree.fromstring(bytes(buffer.data().data()))
    for name, side in (("width", options.width), ("height", options.height)):
        root.set(name, f"{side / options.dpi:.3f}in" if options.dpi else str(side))
    ElementTree.SubElement(root, f"{{{_SVG}}}metadata").text = record(figure)
    for element in root.iter():
        # Qt leaves an empty group for each change of pen or brush.
        element[:] = [child for child in element if len(child) or child.tag != f"{{{_SVG}}}g"]
        if family := element.get("font-family"):
            # Unquoted, a name such as .AppleSystemUIFont voids the whole list, and gives a serif.
            element.set("font-family", f"{json.dumps(family, ensure_ascii=False)}, sans-serif")
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))


def pdf(figure: Figure, options: ExportOptions) -> bytes:
    buffer = open_buffer()
    writer = QPdfWriter(buffer)
    writer.setResolution(max(round(options.dpi / options.scale), 1) if options.dpi else _SCREEN_DPI)
    inches: QSizeF = options.area.size() * (1 / writer.resolution())
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(options.title or usual_title(figure))
    writer.setCreator(record(figure))
    with QPainter(writer) as painter:
        paint(painter, figure, options)
    return bytes(buffer.data().data())


def csv(figure: Figure, options: ExportOptions) -> bytes:
    return csv_bytes(figure_rows(figure))


def xlsx(figure: Figure, options: ExportOptions) -> bytes:
    return xlsx_bytes(figure_rows(figure))


FORMATS = {"png": png, "svg": svg, "pdf": pdf, "csv": csv, "xlsx": xlsx}


def save_figure(figure: Figure, path: Path, options: ExportOptions) -> None:
    """The ending of the file's name chooses the format."""
    ending = path.suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise unknown_name("file ending", ending, FORMATS)
    check_writable(path)
    write_atomically(path, FORMATS[ending](figure, options))
