"""A PDF handout: the student's name, predictions, answers and wins, and the figures picked."""

import json
from datetime import date
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF
from PySide6.QtGui import (
    QColor,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)

from mentalbm.charts import Figure
from mentalbm.files import write_atomically
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.lessons.notebook import Bookmark

from ..style.theme import LIGHT
from ..workspace import Workspace
from .formats import SOFTWARE, ExportOptions, paint

FIGURE = ExportOptions(1120, 630)  # at this resolution it is as wide as the text, with no scaling
_DPI = 160
_MARGINS_MM = QMarginsF(16, 14, 16, 14)
_BODY = 21  # pixels: about 9.5 points
_PAPER = (
    "The model follows Stoianov, Zorzi, Becker and Umiltà (2002), Associative Arithmetic with "
    "Boltzmann Machines: The Role of Number Representations. The learning rule, recall by settling "
    "and the three claims are the paper's. The codes' formulas, the tutor and all settings are "
    "MentalBM's."
)


class _Pages:
    """Writes down the page, and turns it when it is full. All text is plain text."""

    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter, self._y = writer, painter, 0.0

    def need(self, height: float) -> None:
        if self._y + height > self._writer.height():
            self._writer.newPage()
            self._y = 0

    def text(self, text: str, size: float = 1, bold: bool = False, role: str = "text") -> None:
        font = QFont()
        font.setPixelSize(round(size * _BODY))
        font.setBold(bold)
        wrapping = QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        for paragraph in text.splitlines():
            layout = QTextLayout(paragraph, font, self._writer)
            layout.setTextOption(wrapping)
            layout.beginLayout()
            while (line := layout.createLine()).isValid():
                line.setLineWidth(FIGURE.width)
            layout.endLayout()
            for line in map(layout.lineAt, range(layout.lineCount())):
                self.need(line.height())
                self._painter.setPen(QColor(LIGHT[role]))
                line.draw(self._painter, QPointF(0, self._y))
                self._y += 1.1 * line.height()
        self._y += 0.4 * _BODY

    def heading(self, text: str) -> None:
        self._y += 0.5 * _BODY
        self.need(8 * _BODY)
        self.text(text, 1.35, bold=True, role="accent")

    def figure(self, figure: Figure) -> None:
        self.need(FIGURE.height)
        self._painter.save()
        self._painter.translate(0, self._y)
        paint(self._painter, figure, FIGURE)
        self._painter.restore()
        self._y += FIGURE.height + _BODY


def _answer_kind(bookmark: Bookmark, place: int) -> str:
    if place in bookmark.locked:
        return "Prediction, locked before the run"
    return "Answer" if bookmark.lesson.steps[place].on_try is None else "Not locked before the run"


def _write_lesson(pages: _Pages, bookmark: Bookmark) -> None:
    pages.heading(bookmark.lesson.title)
    for place, step in enumerate(bookmark.lesson.steps):
        if step.question:
            pages.need(4 * _BODY)
            pages.text(f"{place + 1}. {step.question}", bold=True)
            if answer := bookmark.answers.get(place, "").strip():
                pages.text(f"{_answer_kind(bookmark, place)}: {answer}")
            else:
                pages.text("(no answer)", role="muted")
        if standing := bookmark.standing(place):
            pages.need(4 * _BODY)
            pages.text(f"Challenge: {step.title}", bold=True)
            pages.text(standing)


def save_handout(figures: list[Figure], path: Path, workspace: Workspace) -> Steps[None]:
    notebook = workspace.notebook
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setPageSize(QPageSize.PageSizeId.A4)
    writer.setPageMargins(_MARGINS_MM, QPageLayout.Unit.Millimeter)
    writer.setTitle("MentalBM handout")
    writer.setCreator(json.dumps({"software": SOFTWARE, **workspace.state.settings.record()}))
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter)
        pages.text(notebook.student or "(no name)", 1.7, bold=True)
        pages.text(f"{date.today()} · {SOFTWARE}. {_PAPER}", 0.8, role="muted")
        for bookmark in notebook.begun:
            if bookmark.has_work:
                _write_lesson(pages, bookmark)
        for number, figure in enumerate(figures):
            pages.figure(figure)
            yield Progress(number / len(figures))
    write_atomically(path, bytes(buffer.data().data()))
    workspace.state.tell(f"Saved {path}")
